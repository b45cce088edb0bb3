"""Plain text, at full precision by default. The right-hand side can be typed back in."""

from __future__ import annotations

from dataclasses import replace

from potgui.export.presenting import legend, to_digits
from potgui.formula.printing import TEXT, quoted, rounded
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem


def equation(formula: Expr, problem: Problem, digits: int | None = None) -> str:
    # Typed back in, pi would be a column of that name.
    full = replace(TEXT, words={"pi": "π"}) if "pi" in problem.table.frame else TEXT
    notation = full if digits is None else replace(full, number=rounded)
    lines = [f"{quoted(problem.target)} = {notation.write(to_digits(formula, digits))}"]
    for name, meaning in legend(formula, problem).items():
        said = f"in {meaning}" if isinstance(meaning, str) else f"= {full.write(meaning)}"
        lines.append(f"with {quoted(name)} {said}")
    return "\n".join(lines)
