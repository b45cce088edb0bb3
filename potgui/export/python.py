"""A Python module with one function. The user's text appears only as quoted literals."""

from __future__ import annotations

from potgui.export.names import identifiers
from potgui.formula.printing import Notation
from potgui.formula.tree import FUNCTIONS, Expr, column_names, summands
from potgui.learn.problem import Problem

_WORDS = {name: f"np.{getattr(function, '__name__', name)}" for name, function in FUNCTIONS.items()}


def python_module(formula: Expr, problem: Problem) -> str:
    used = set(column_names(formula))
    names = identifiers([name for name in problem.columns if name in used], {"np", "float", "str"})
    notation = Notation(
        name=names.__getitem__,
        level=lambda node: f"np.where({names[node.name]} == {node.level!r}, 1.0, 0.0)",
        words={**_WORDS, "pi": "np.pi"},
    )
    first, *rest = summands(formula)
    lines = [
        '"""A formula fitted by potgui."""',
        "",
        "import numpy as np",
        "",
        "",
        f"def predict({', '.join(names.values())}):",
        f"    # Returns {_described(problem.target, problem)}",
        *(_argument(identifier, name, problem) for name, identifier in names.items()),
        "    return (",
        f"        {notation.write(first)}",
        *(f"        {notation.signed(term)}" for term in rest),
        "    )",
    ]
    return "\n".join(lines) + "\n"


def _argument(identifier: str, name: str, problem: Problem) -> str:
    values = problem.columns[name]
    if values.dtype == object:
        return f"    {identifier} = np.asarray({identifier}, dtype=str)  # {name!r}"
    fitted = f"fitted from {values.min():.10g} to {values.max():.10g}"
    converted = f"{identifier} = np.asarray({identifier}, dtype=float)"
    return f"    {converted}  # {_described(name, problem)}, {fitted}"


def _described(name: str, problem: Problem) -> str:
    return repr(name) + (f" in {problem.units[name]!r}" if name in problem.units else "")
