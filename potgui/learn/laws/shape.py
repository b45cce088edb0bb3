"""The search's own form of a law: a sum of power laws, each times functions of further sums.

Products, quotients and roots are all exponents here, so a fit can move between them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from potgui.formula.tree import FUNCTIONS

BRACKET = ""  # the function that does nothing
WAVES = ("sin", "cos")

T = TypeVar("T")
Powers = tuple[float, ...]  # an exponent for each column of the search


class Factor(NamedTuple):
    function: str
    inner: Shape
    power: float = 1.0


class Term(NamedTuple):
    coefficient: float
    powers: Powers
    factors: tuple[Factor, ...] = ()

    @property
    def is_constant(self) -> bool:
        return not (self.factors or any(self.powers))

    def scaled(self, by: float) -> Term:
        return Term(self.coefficient * by, self.powers, self.factors)

    def times(self, other: Term) -> Term:
        powers = tuple(a + b for a, b in zip(self.powers, other.powers, strict=True))
        return Term(self.coefficient * other.coefficient, powers, self.factors + other.factors)

    def having(self, *factors: Factor) -> Term:
        return Term(self.coefficient, self.powers, factors)


Shape = tuple[Term, ...]
Put = Callable[[Shape], Shape]  # the whole shape, with another sum in one place


def constant(value: float, like: Term) -> Term:
    return Term(value, (0.0,) * len(like.powers))


def applied(function: str, inner: Shape, power: float = 1.0) -> Term:
    return constant(1.0, inner[0]).having(Factor(function, inner, power))


def scaled(shape: Shape, by: float) -> Shape:
    return tuple(term.scaled(by) for term in shape)


def plus(value: float, shape: Shape) -> Shape:
    return (constant(value, shape[0]), *shape)


def spliced(parts: tuple[T, ...], place: int, *new: T) -> tuple[T, ...]:
    return (*parts[:place], *new, *parts[place + 1 :])


def sums(shape: Shape, put: Put = lambda whole: whole) -> Iterator[tuple[Shape, Put]]:
    """Every sum in the shape, outermost first, with the way to replace it."""
    yield shape, put
    for i, term in enumerate(shape):
        for j, factor in enumerate(term.factors):
            yield from sums(factor.inner, partial(_put_inner, put, shape, i, j))


def _put_inner(put: Put, shape: Shape, i: int, j: int, inner: Shape) -> Shape:
    factors = shape[i].factors
    changed = spliced(factors, j, factors[j]._replace(inner=inner))
    return put(spliced(shape, i, shape[i].having(*changed)))


def all_terms(shape: Shape) -> Iterator[Term]:
    yield from shape
    for term in shape:
        for factor in term.factors:
            yield from all_terms(factor.inner)


def values(shape: Shape, columns: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """The shape at these columns. Coefficients may be arrays, to try many at once."""
    total = np.zeros(())
    for term in shape:
        product = np.asarray(term.coefficient)
        for column, power in zip(columns, term.powers, strict=True):
            if power:
                product = product * column**power
        for factor in term.factors:
            product = product * base(factor.function, values(factor.inner, columns)) ** factor.power
        total = total + product
    return total


def base(function: str, argument: np.ndarray) -> np.ndarray:
    return FUNCTIONS[function](argument) if function else argument
