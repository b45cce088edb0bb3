"""Making a formula zero where all its numeric inputs are zero."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.algebra import without_coefficient
from potgui.formula.printing import LABEL
from potgui.formula.tree import (
    ONE,
    Column,
    Expr,
    Level,
    Number,
    Product,
    Sum,
    add,
    column_names,
    evaluate,
    free_numbers,
    multiply,
    negate,
    operands,
    walk,
    with_free_numbers,
    with_operands,
)
from potgui.learn.pruning import Cut

ZERO = Number(0)


@dataclass(frozen=True)
class Origin(Cut):
    """A ban on the constant, and on every other term that is not zero at the origin."""

    def covers(self, term: Expr) -> bool:
        return bool(_height(term) != 0)


def through_origin(terms: Sequence[Expr]) -> Origin:
    """Each term less its own value at the origin: exp(-k·t) becomes exp(-k·t) - 1."""
    removed = tuple(term for term in terms if _height(term) != 0)
    remains = []
    for place, term in enumerate(removed):
        if not np.isfinite(_height(term)):
            raise PotguiError(f"{LABEL.write(term)} has no value at the origin. Prune it first.")
        if any(isinstance(node, Column) for node in walk(term)):
            # A constant that is used twice needs a name.
            numbers = enumerate(free_numbers(term))
            named = (
                n if n.name else replace(n, name=f"{place}.{i}", multiple=1) for i, n in numbers
            )
            term = with_free_numbers(term, named)
            remains.append(_less(term, _at_zero(term)))
    return Origin(ONE, removed=removed, remains=tuple(remains))


def _less(term: Expr, height: Expr) -> Expr:
    if isinstance(term, Sum) and term.terms[-1] == height:  # (x - 5) + 5 is x
        return without_coefficient(add(*term.terms[:-1]))
    return add(term, negate(height))


def _at_zero(expr: Expr) -> Expr:
    if _height(expr) == 0:
        return ZERO
    parts = [_at_zero(part) for part in operands(expr)]
    if isinstance(expr, Sum):
        expr = add(*(part for part in parts if part != ZERO))
    else:
        expr = multiply(*parts) if isinstance(expr, Product) else with_operands(expr, parts)
    if column_names(expr) or free_numbers(expr) or isinstance(expr, Number):
        return expr
    value = float(evaluate(expr, {}, 1)[0])
    return Number(int(value) if value in (1, -1) else value, digits=6)


def _height(expr: Expr) -> float:
    """Its value at the origin, in a row that has all its levels."""
    return float(evaluate(_zeroed(expr), {}, 1)[0])


def _zeroed(expr: Expr) -> Expr:
    if isinstance(expr, Column | Level):
        return ZERO if isinstance(expr, Column) else ONE
    return with_operands(expr, [_zeroed(part) for part in operands(expr)])
