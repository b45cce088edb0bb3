"""A Python module with one function. The user's text appears only as quoted literals."""

from __future__ import annotations

from potgui.export.function import Function
from potgui.export.names import PYTHON_KEYWORDS, in_python
from potgui.formula.printing import Notation
from potgui.formula.tree import FUNCTIONS, Expr
from potgui.learn.problem import Problem

_WORDS = {name: f"np.{getattr(function, '__name__', name)}" for name, function in FUNCTIONS.items()}


def python_module(formula: Expr, problem: Problem) -> str:
    function = Function(formula, problem, {*PYTHON_KEYWORDS, "np", "float", "str"}, in_python)
    names = function.names
    notation = Notation(
        name=names.__getitem__,
        level=lambda node: f"np.where({names[node.name]} == {node.level!r}, 1.0, 0.0)",
        words={**_WORDS, "pi": "np.pi"},
    )
    known = "".join(
        f" * np.where(np.isin({name}, {list(each.levels)!r}), 1.0, np.nan)"
        for name, each in function.categories.items()
    )
    lines = [
        '"""A formula fitted by potgui."""',
        "",
        "import numpy as np",
        "",
        "",
        f"def predict({', '.join(function.arguments)}):",
        *(f"    # {comment}" for comment in function.comments()),
        *(
            f"    {name} = np.asarray({name}, dtype={'str' if each.is_text else 'float'})"
            for name, each in function.arguments.items()
        ),
        *(f"    {name} = {value}" for name, value in function.assignments(notation)),
        "    return (",
        *(f"        {term}" for term in function.terms(notation)),
        f"    ){known}",
    ]
    return "\n".join(lines) + "\n"
