"""Plain text at full precision. The right-hand side can be typed back in."""

from __future__ import annotations

from potgui.formula.printing import TEXT, quoted
from potgui.formula.tree import Expr, column_names
from potgui.learn.problem import Problem


def equation(formula: Expr, problem: Problem) -> str:
    dates = [name for name in column_names(formula) if name in problem.origins]
    legend = "".join(f"\nwith {quoted(name)} in {problem.units[name]}" for name in dates)
    return f"{quoted(problem.target)} = {TEXT.write(formula)}{legend}"
