"""Random starting values that have the right size for their place in the formula."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from potgui.formula.tree import (
    Call,
    Column,
    Expr,
    Number,
    Power,
    Product,
    Sum,
    add,
    column_names,
    evaluate,
    multiply,
    walk,
)
from potgui.learn.problem import Problem

# The decades within which sizes are drawn.
ARGUMENT = (-1.5, 1.7)  # of a function: from nearly linear to far into its tail
PHASE = (-0.5, 2.8)  # of a sine: up to a hundred turns
RATIO = (-2, 1.5)  # of one summand to the others
LARGEST_EXPONENT = 5


class Starts:
    """Each start picks a row, and sets the constants so that in this row the summands are of like
    size and the functions' arguments are moderate. So no unit or scale needs to be known."""

    def __init__(self, problem: Problem, formula: Expr, names: Collection[str], count: int) -> None:
        self.count, self.random = count, np.random.default_rng(0)
        rows, other_rows = self.random.integers(len(problem), size=(2, count))
        self.values = {name: column[rows] for name, column in problem.columns.items()}
        self.elsewhere = {name: column[other_rows] for name, column in problem.columns.items()}
        self.open = set(names)
        self._aim(formula, problem.y[rows])

    def _aim(self, expr: Expr, wanted: np.ndarray) -> None:
        """Set the open constants of `expr` so that it is about `wanted`."""
        if not self._is_open(expr):
            return
        match expr:
            case Column(name):
                self.values[name] = wanted
                self.open.remove(name)
            case Sum(parts):
                self._balance(parts, wanted)
            case Product(parts):
                # The simplest open factor is the one that can make up the size.
                *others, last = sorted(filter(self._is_open, parts), key=_intricacy, reverse=True)
                for part in others:
                    self._aim(part, np.ones(self.count))
                if self._is_open(last):
                    rest = multiply(*(part for part in parts if part is not last))
                    self._aim(last, wanted / self._value(rest))
            case Power(base, exponent):
                if self._is_open(exponent):
                    # In x^n the exponent is small; in 10^(a - b/T) it is like an argument.
                    varies = set(column_names(exponent)) & self.elsewhere.keys()
                    small = self.random.uniform(-LARGEST_EXPONENT, LARGEST_EXPONENT, self.count)
                    self._aim(exponent, self._sizes(ARGUMENT) if varies else small)
                root = np.abs(wanted) ** (1 / self._value(exponent))
                is_odd = isinstance(exponent, Number) and exponent.value % 2 == 1
                self._aim(base, np.copysign(root, wanted) if is_odd else root)
            case Call("sqrt", argument):
                self._aim(argument, wanted**2)
            case Call(function, argument):
                sizes = self._sizes(PHASE if function in ("sin", "cos") else ARGUMENT)
                self._aim(argument, np.tanh(sizes) if function in ("asin", "acos") else sizes)

    def _balance(self, parts: tuple[Expr, ...], wanted: np.ndarray) -> None:
        for place, part in enumerate(sorted(parts, key=_intricacy, reverse=True)):
            settled = add(*(other for other in parts if not self._is_open(other)))
            if settled == Number(0):
                self._aim(part, wanted * (self._sizes(RATIO) if place else 1))
                continue
            like = self._value(settled) * self._sizes(RATIO)
            # In x - c, the constant may be a centre: the value of x in another row.
            centre = -evaluate(settled, {**self.values, **self.elsewhere}, self.count)
            is_centre = (self.random.random(self.count) < 0.5) & bool(column_names(settled))
            self._aim(part, np.where(is_centre, centre, like))

    def _sizes(self, decades: tuple[float, float]) -> np.ndarray:
        signs = self.random.choice([-1, 1], self.count)
        return signs * 10 ** self.random.uniform(*decades, self.count)

    def _is_open(self, expr: Expr) -> bool:
        return not self.open.isdisjoint(column_names(expr))

    def _value(self, expr: Expr) -> np.ndarray:
        return evaluate(expr, self.values, self.count)


def _intricacy(expr: Expr) -> int:
    return sum(1 for _ in walk(expr))
