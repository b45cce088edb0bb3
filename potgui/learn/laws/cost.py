"""What a shape costs, in the units of the price: rows × log(error variance) + cost.

A cost is about twice the log of the number of choices that were made, so that a part must remove
more error than the best of its rivals would by chance.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence

from potgui.formula.algebra import signature
from potgui.formula.tree import Call, Column, Expr, Level, Number, Power, factors, summands
from potgui.learn.laws.shape import BRACKET, WAVES, Shape, Term, all_terms

FITTED_NUMBER = 8.0
FITTED_EXPONENT = 11.0
FREQUENCY = 4.0  # more for a fitted frequency: each turn of a scan is another chance
SUMMAND = 2.0
COLUMN = 3.0  # at each use, before its exponent
RARE_FUNCTION = 9.0
FUNCTION = {BRACKET: 2.5, "exp": 4.0, "log": 5.0, "sin": 6.0, "cos": 6.0, "tanh": 8.0}

_SIZES = {1: 0.0, 2: 1.5, 1 / 2: 2.0, 3: 3.0, 4: 4.0, 3 / 2: 4.5, 1 / 3: 6.0, 2 / 3: 6.5}
_SIZES |= {5 / 2: 6.5, 1 / 4: 7.0, 3 / 4: 7.5, 4 / 3: 8.0, 5 / 3: 8.0, 7 / 2: 8.0}
_SIZES |= {5: 5.5, 6: 5.5} | dict.fromkeys(range(7, 15), 7.5)
# An exponent with one of these values is settled, and any other is fitted.
EXPONENT = {0.0: -COLUMN} | {
    float(sign * size): cost + 0.5 * (sign < 0) for size, cost in _SIZES.items() for sign in (1, -1)
}
_SETTLED = {power: power for power in EXPONENT}


def exponent_cost(power: float) -> float:
    """Of a column with this exponent."""
    return COLUMN + EXPONENT.get(power, FITTED_EXPONENT)


def plain_sizes(function: str) -> tuple[float, ...]:
    """The coefficients inside this function that are part of its form: x - y, sin(2 x)."""
    return (1.0, 2.0, 0.5) if function in WAVES else (1.0,)


def is_plain(term: Term, function: str | None) -> bool:
    """Whether the coefficient is settled. Those of the outermost sum (None) never are."""
    return function is not None and abs(term.coefficient) in plain_sizes(function)


def cost(shape: Shape, function: str | None = None) -> float:
    total = -SUMMAND
    for term in shape:
        total += SUMMAND + sum(exponent_cost(power) for power in term.powers if power)
        total += (abs(term.coefficient) != 1) if is_plain(term, function) else FITTED_NUMBER
        if function in WAVES and not (term.is_constant or is_plain(term, function)):
            total += FREQUENCY
        for name, inner, power in term.factors:
            total += FUNCTION.get(name, RARE_FUNCTION) + EXPONENT.get(power, FITTED_EXPONENT)
            total += cost(inner, name)
    return total


def expr_cost(terms: Sequence[Expr]) -> float:
    """The same for a formula that is no shape, such as a polynomial or the user's own."""
    return sum(FITTED_NUMBER + SUMMAND + _factors_cost(term) for term in terms) - SUMMAND


def _factors_cost(term: Expr) -> float:
    total = 0.0
    for base, times in signature(term):
        if isinstance(base, Call) and base.function == "sqrt":
            base, times = base.argument, times / 2
        if isinstance(base, Power):
            base, times = base.base, math.inf
        total += EXPONENT.get(float(times), FITTED_EXPONENT)
        if isinstance(base, Column | Level):
            total += COLUMN
            continue
        name, inner = (base.function, base.argument) if isinstance(base, Call) else (BRACKET, base)
        total += FUNCTION.get(name, RARE_FUNCTION) - SUMMAND
        for part in summands(inner):
            first = factors(part)[0]
            is_fitted = isinstance(first, Number) and isinstance(first.value, float)
            total += SUMMAND + FITTED_NUMBER * is_fitted + _factors_cost(part)
    return total


def fitted_numbers(shape: Shape, function: str | None = None) -> int:
    return sum(
        (not is_plain(term, function))
        + sum(power not in EXPONENT for power in term.powers)
        + sum((p not in EXPONENT) + fitted_numbers(inner, name) for name, inner, p in term.factors)
        for term in shape
    )


def size(shape: Shape) -> int:
    """Columns, functions and fitted numbers, counted at each use."""
    return fitted_numbers(shape) + sum(
        sum(map(bool, term.powers)) + sum(factor.function != BRACKET for factor in term.factors)
        for term in all_terms(shape)
    )


def operations(shape: Shape) -> set[str]:
    """Those that it uses, by the names of `settings.OPERATIONS`."""
    used: set[str] = set()
    for term in all_terms(shape):
        used.update(factor.function for factor in term.factors if factor.function)
        for power in (*term.powers, *(factor.power for factor in term.factors)):
            if power < 0:
                used.add("division")
            if power % 1:
                used.add("roots" if power in EXPONENT else "free powers")
    return used


def summand_count(shape: Shape) -> int:
    """One more than its plus and minus signs, at any depth."""
    return len(shape) + sum(summand_count(f.inner) - 1 for term in shape for f in term.factors)


def polynomial_degree(shape: Shape) -> float:
    """Or zero, if the shape is no polynomial."""
    return 0 if operations(shape) else _degree(shape)


def _degree(shape: Shape) -> float:
    return max(sum(t.powers) + sum(f.power * _degree(f.inner) for f in t.factors) for t in shape)


def form(shape: Shape) -> Hashable:
    """What is left of a shape without the values of its coefficients and fitted exponents."""
    return tuple(map(term_form, shape))


def term_form(term: Term) -> tuple[tuple, tuple]:
    factors = [(name, _SETTLED.get(p, math.inf), form(inner)) for name, inner, p in term.factors]
    return tuple(factors), tuple([_SETTLED.get(power, math.inf) for power in term.powers])
