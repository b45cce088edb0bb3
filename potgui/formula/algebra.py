"""Terms as products of powers: comparing them and multiplying them out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from potgui.errors import PotguiError
from potgui.formula.tree import (
    ONE,
    Column,
    Expr,
    Level,
    Number,
    Power,
    Product,
    Scalar,
    Sum,
    add,
    as_power,
    column_names,
    evaluate,
    factors,
    multiply,
    operands,
    walk,
    with_operands,
)

Signature = frozenset[tuple[Expr, Scalar]]
MOST_PRODUCTS = 20_000  # in one multiplication; nobody reads more, and it takes under a second
_ANY_VALUE = Number(1.0, free=True)


def shifted(column: Expr, centre: float, digits: int | None = None) -> Expr:
    return add(column, Number(-centre, digits)) if centre else column


def centred_like(terms: Sequence[Expr], product: Expr) -> Expr:
    """A product of two columns, shifted as they are in `terms`, if that makes the same fit."""
    parts = [
        base for base, times in map(as_power, factors(product)) for _ in range(min(int(times), 3))
    ]
    have = set(map(signature, terms))
    if (
        len(parts) != 2
        or multiply(*parts) != product
        or not have >= {*map(signature, (ONE, *parts))}
    ):
        return product
    bases = (as_power(factor)[0] for term in terms for factor in factors(term))
    shifts = {signature(base): base for base in bases if isinstance(base, Sum)}
    return multiply(*(shifts.get(signature(part), part) for part in parts))


def signature(term: Expr) -> Signature:
    """What makes two terms the same term: their factors, in any order, less any shift.

    Methods centre their inputs differently, and a pruned x4·x5 must not return as
    (x4 - 0.51)·(x5 - 0.49). The values of free numbers do not count either.
    """
    exponents: dict[Expr, Scalar] = defaultdict(int)
    for base, exponent in (as_power(f) for f in factors(term) if not isinstance(f, Number)):
        match base:
            case Sum((inner, Number(free=False))) if isinstance(exponent, int) and exponent > 0:
                base = inner
        exponents[_form(base)] += exponent
    return frozenset(exponents.items())


def _form(expr: Expr) -> Expr:
    """With its free numbers blanked, and its sums and products in a fixed order."""
    if not (parts := [_form(part) for part in operands(expr)]):
        return _ANY_VALUE if isinstance(expr, Number) and expr.free else expr
    return with_operands(expr, sorted(parts, key=repr) if type(expr) in (Sum, Product) else parts)


def contains(term: Expr, part: Expr) -> bool:
    """Whether `term` is a multiple of `part`, or has one anywhere inside it."""
    needed = signature(part)
    match tuple(needed):
        case ((Column(name), 1),):
            return name in column_names(term)
    return any(
        all(exponents.get(base, 0) / exponent >= 1 for base, exponent in needed)
        for exponents in (dict(signature(node)) for node in walk(term))
    )


def without_coefficient(term: Expr) -> Expr:
    return multiply(*(factor for factor in factors(term) if column_names(factor)))


def multiplied_out(expr: Expr) -> dict[Expr, float]:
    """The coefficient of each product, once brackets are gone. Functions stay whole."""
    if not column_names(expr):
        return {ONE: float(evaluate(expr, {}, 1)[0])}
    match expr:
        case Sum(terms):
            total: dict[Expr, float] = defaultdict(float)
            for part in terms:
                for term, coefficient in multiplied_out(part).items():
                    total[term] += coefficient
            return dict(total)
        case Product(parts):
            return _product([multiplied_out(part) for part in parts])
        case Power(Sum() as base, Number(int(times))) if 0 < times < 100:
            return _product([multiplied_out(base)] * times)
    return {expr: 1.0}


def _product(sums: list[dict[Expr, float]]) -> dict[Expr, float]:
    total: dict[Expr, float] = {ONE: 1.0}
    for other in sums:
        if len(total) * len(other) > MOST_PRODUCTS:
            raise PotguiError("Multiplied out, this formula has too many terms to show.")
        grown: dict[Expr, float] = defaultdict(float)
        for left, a in total.items():
            for right, b in other.items():
                grown[multiply(*sorted((*factors(left), *factors(right)), key=_rank))] += a * b
        total = grown
    return dict(total)


def _rank(factor: Expr) -> tuple[int, str]:
    """A fixed order of factors, in which x2 comes before x10."""
    text = repr(as_power(factor)[0])
    return len(text), text


def degree(term: Expr) -> float:
    return sum(abs(float(exponent)) for _, exponent in signature(term))


def is_monomial(term: Expr) -> bool:
    """Whether it is just a product of inputs, shifted or not. Anything more is a law."""
    return all(
        isinstance(base, Column | Level) and isinstance(times, int) and times > 0
        for base, times in signature(term)
    )
