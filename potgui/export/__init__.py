"""A fitted formula as text for somewhere else. One module for each format."""

from __future__ import annotations

from collections.abc import Callable

from potgui.errors import PotguiError
from potgui.export.python import python_module
from potgui.export.sympy import sympy_expression
from potgui.export.text import equation
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem

FORMATS: dict[str, Callable[[Expr, Problem], str]] = {
    "text": equation,
    "python": python_module,
    "sympy": sympy_expression,
}


def export(formula: Expr, problem: Problem, format: str) -> str:
    if format not in FORMATS:
        raise PotguiError(f"There is no format “{format}”. Use one of {', '.join(FORMATS)}.")
    return FORMATS[format](formula, problem)
