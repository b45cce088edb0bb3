"""An equation and its legend as lines of mathematical markup."""

from __future__ import annotations

from abc import abstractmethod

from potgui.export.presenting import legend, to_digits
from potgui.formula.layout import Layout
from potgui.formula.printing import LABEL
from potgui.formula.tree import Expr, summands
from potgui.learn.problem import Problem

LINE_LENGTH = 70  # characters of plain text that fill a page's line when they are typeset


class Mathematics(Layout[str]):
    @abstractmethod
    def words(self, text: str) -> str: ...

    def lines(
        self, formula: Expr, problem: Problem, digits: int | None, length: float = LINE_LENGTH
    ) -> list[tuple[str, str]]:
        """The equation and its legend, as what stands left of each = and what stands from it on.

        Lines break between summands, and one that continues has nothing on its left.
        """
        first, *rest = summands(to_digits(formula, digits))
        rows = [(self.name(problem.target), [self.sign("="), self.write(first)])]
        used = len(problem.target) + len(LABEL.write(first))
        for term in rest:
            size = len(LABEL.signed(term)) + 1
            used += size
            if used > length:
                rows.append(("", []))
                used = len(problem.target) + size
            rows[-1][1].extend(self.signed(term))
        for name, meaning in legend(formula, problem).items():
            left = self.row(self.words("with "), self.name(name))
            if isinstance(meaning, str):
                rows.append((left, [self.words(f" in {meaning}")]))
            else:
                rows.append((left, [self.sign("="), self.write(meaning)]))
        return [(left, "".join(right)) for left, right in rows]
