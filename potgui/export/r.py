"""An R function of vectors."""

from __future__ import annotations

from potgui.export.function import NAME, Function
from potgui.formula.printing import Notation
from potgui.formula.tree import FUNCTIONS, Expr
from potgui.learn.problem import Problem

# R looks past a variable when it calls a function, so c and T are free.
_KEYWORDS = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA pi"
_RESERVED = {*_KEYWORDS.split(), *FUNCTIONS}


def r_function(formula: Expr, problem: Problem) -> str:
    function = Function(formula, problem, _RESERVED)
    names = function.names
    notation = Notation(
        name=names.__getitem__,
        level=lambda node: f"({names[node.name]} == {_literal(node.level)})",
        raised="^",
    )
    known = "".join(
        f" * ifelse({name} %in% c({', '.join(map(_literal, each.levels))}), 1, NA)"
        for name, each in function.categories.items()
    )
    body = [
        *(f"# {comment}" for comment in function.comments()),
        # Products of integers overflow, and a factor's codes are not its values.
        *(
            f"{name} <- as.{'character' if each.is_text else 'double'}"
            + (f"(as.vector({name}))" if each.levels and not each.is_text else f"({name})")
            for name, each in function.arguments.items()
        ),
        *(f"{name} <- {value}" for name, value in function.assignments(notation)),
        "(",
        *(f"  {term}" for term in function.terms(notation)),
        f"){known}",
    ]
    head = f"{NAME} <- function({', '.join(function.arguments)}) {{"
    return "\n  ".join([head, *body]) + "\n}\n"


def _literal(level: str | float) -> str:
    """In ASCII, which means the same in every locale."""
    if not isinstance(level, str):
        return repr(level)
    plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in level)
    return f'"{"".join(plain)}"'
