"""What the exports to programming languages share: a function of the source's own columns."""

from __future__ import annotations

from collections.abc import Callable, Collection

from potgui.export.names import identifiers, in_ascii
from potgui.export.sources import Input, inputs, steps
from potgui.formula.printing import TEXT, Notation
from potgui.formula.tree import Expr, summands
from potgui.learn.problem import Problem

NAME = "fitted_formula"  # `predict` would hide a function that MATLAB and R already have


class Function:
    def __init__(
        self,
        formula: Expr,
        problem: Problem,
        reserved: Collection[str],
        spell: Callable[[str], str] = in_ascii,
    ) -> None:
        self._formula, self._problem = formula, problem
        self._steps = steps(formula, problem)
        needed = inputs(formula, problem)
        self.names = identifiers([*(i.name for i in needed), *self._steps], reserved, spell)
        self.arguments = {self.names[each.name]: each for each in needed}
        # Like `Result.predict`, a function gives NaN for a level that was never fitted.
        self.categories = {name: each for name, each in self.arguments.items() if each.levels}

    def comments(self) -> list[str]:
        """Users' text is quoted and escaped, so it can neither end a comment nor continue it."""
        problem = self._problem
        returns = f"Returns {_named(problem.target, problem.target_unit)}"
        if problem.target in problem.derived:
            returns += f", which is {TEXT.write(problem.derived[problem.target])!r}"
        return [returns, *(f"{name}: {_described(i)}" for name, i in self.arguments.items())]

    def assignments(self, notation: Notation) -> list[tuple[str, str]]:
        return [(self.names[name], notation.write(expr)) for name, expr in self._steps.items()]

    def terms(self, notation: Notation) -> list[str]:
        """A line for each summand, with its sign."""
        first, *rest = summands(self._formula)
        return [notation.write(first), *map(notation.signed, rest)]


def _described(each: Input) -> str:
    if each.span is None:
        return f"{each.name!r}, one of {', '.join(map(repr, each.levels))}"
    low, high = each.span
    return f"{_named(each.name, each.unit)}, fitted from {low:.10g} to {high:.10g}"


def _named(name: str, unit: str | None) -> str:
    return f"{name!r} in {unit!r}" if unit else repr(name)
