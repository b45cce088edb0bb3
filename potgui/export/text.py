"""Plain text at full precision. The right-hand side can be typed back in."""

from __future__ import annotations

from potgui.formula.printing import TEXT, quoted
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem


def equation(formula: Expr, problem: Problem) -> str:
    return f"{quoted(problem.target)} = {TEXT.write(formula)}"
