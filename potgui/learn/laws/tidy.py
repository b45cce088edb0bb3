"""One way to write each shape, with nothing in it that another part could absorb."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from potgui.learn.laws.cost import COLUMN, EXPONENT, FITTED_NUMBER, exponent_cost, term_form
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import (
    BRACKET,
    WAVES,
    Factor,
    Shape,
    Term,
    base,
    constant,
    scaled,
    spliced,
    values,
)

ODD = ("sin", "tan", "tanh", "sinh", "asin", "atan")
ROUNDING = 1e-9
NEARLY = 0.05  # an exponent this near a whole number is likely to settle there


def tidy(shape: Shape, rows: Rows) -> Shape:
    """The same function of the columns on these rows.

    Raises ArithmeticError or ValueError if a constant is undefined or beyond a float.
    """
    coefficients: dict[tuple, float] = {}
    for term in shape:
        for part in _tidy_term(term, rows):
            coefficients[part[1:]] = coefficients.get(part[1:], 0.0) + part.coefficient
    terms = [Term(value, *rest) for rest, value in coefficients.items() if value]
    return tuple(sorted(terms, key=order) if len(terms) > 1 else terms)


def order(term: Term) -> tuple:
    factors, powers = term_form(term)
    return len(factors), sum(map(abs, powers)), [-power for power in powers], factors


def _tidy_term(term: Term, rows: Rows) -> Shape:
    if not term.factors:
        return (term._replace(powers=tuple(map(exact, term.powers))),)
    whole, waiting = term.having(), list(term.factors)
    powers: dict[tuple[str, Shape], float] = {}
    exponent: Shape = ()
    while waiting:
        function, inner, power = waiting.pop()
        if not power:
            continue
        if function == "exp":
            for part in scaled(inner, power):
                match part.factors:
                    case [Factor("log", argument, 1)] if not any(part.powers):
                        waiting.append(Factor(BRACKET, argument, part.coefficient))
                    case _:
                        exponent += (part,)
            continue
        inner = tidy(inner, rows)
        if all(part.is_constant for part in inner):
            value = base(function, np.array(sum(part.coefficient for part in inner)))
            whole = whole.scaled(math.pow(value, power))
        elif function == BRACKET and len(inner) == 1 and _can_raise(inner[0], power, rows):
            freed = raised(inner[0], power)
            whole = whole.times(freed.having())
            waiting += freed.factors
        else:
            whole, factor = _standard(whole, Factor(function, inner, power), rows)
            powers[factor[:2]] = powers.get(factor[:2], 0.0) + factor.power
    factors = [Factor(*key, exact(power)) for key, power in powers.items() if exact(power)]
    exponent = tidy(exponent, rows)
    if exponent and exponent[0].is_constant:
        whole, exponent = whole.scaled(math.exp(exponent[0].coefficient)), exponent[1:]
    factors += [Factor("exp", exponent)] * bool(exponent)
    if len(factors) > 1:
        factors.sort(key=lambda factor: term_form(whole.having(factor)))
    match factors:
        case [Factor("", inner, 1)] if not any(whole.powers) and not _has_tie(inner):
            return scaled(inner, whole.coefficient)
    return (Term(whole.coefficient, tuple(map(exact, whole.powers)), tuple(factors)),)


def _has_tie(shape: Shape) -> bool:
    """Whether terms share a coefficient, which makes a bracket worth keeping: a (1 - exp(u))."""
    return all(abs(term.coefficient) == 1 for term in shape)


def exact(power: float) -> float:
    """Without the rounding error of adding thirds."""
    if power in EXPONENT:
        return power
    nearest = round(power * 12) / 12
    return nearest if abs(power - nearest) < ROUNDING else power


def raised(term: Term, power: float) -> Term:
    return Term(
        math.pow(term.coefficient, power),
        tuple(own * power for own in term.powers),
        tuple(factor._replace(power=factor.power * power) for factor in term.factors),
    )


def _can_raise(term: Term, power: float, rows: Rows) -> bool:
    """The root of a square is not always the number itself."""
    unsure = [own for own, sure in zip(term.powers, rows.positive, strict=True) if own and not sure]
    unsure += [factor.power for factor in term.factors]
    return power % 1 == 0 or (term.coefficient > 0 and all(own % 2 for own in unsure))


def _standard(host: Term, factor: Factor, rows: Rows) -> tuple[Term, Factor]:
    """The factor in its standard form, and the term that has taken up the difference."""
    if factor.function == BRACKET:
        return unit_lead(*_cheapest_powers(host, factor, rows), rows)
    function, inner, power = factor
    if power % 1:
        return host, factor
    if function in (*ODD, "cos") and inner[-1].coefficient < 0:
        inner = scaled(inner, -1)
        host = host.scaled(math.pow(-1, power) if function in ODD else 1)
    if function in WAVES and inner[0].is_constant:
        quarters = round(inner[0].coefficient / (math.pi / 2))
        inner = spliced(inner, 0, constant(inner[0].coefficient - quarters * math.pi / 2, host))
        turned = (quarters + WAVES.index(function)) % 4
        function, host = WAVES[turned % 2], host.scaled(math.pow(-1, power) if turned > 1 else 1)
    if function == "log" and len(inner) == 1 and not inner[0].factors:
        sizes = [abs(own) for own in inner[0].powers]
        if 1 not in sizes or max(inner[0].powers) <= 0:
            lead = inner[0].powers[sizes.index(max(sizes))]
            inner = (raised(inner[0], 1 / lead),)
            host = host.scaled(lead**power)
    return host, Factor(function, inner, power)


def _cheapest_powers(host: Term, factor: Factor, rows: Rows) -> tuple[Term, Factor]:
    """Move powers of each column into or out of a bracket, wherever they cost least."""
    _, inner, power = factor
    shifts = []
    columns = zip(*(term.powers for term in inner), strict=True)
    for outer, owns, sure in zip(host.powers, columns, rows.positive, strict=True):
        if not any(owns):
            shifts.append(0.0)
            continue
        options = [min(owns), *owns, -outer / power]
        if not sure:  # it may be zero or negative: make no new root of it, or division by it
            options = [0.0, *[min(owns)] * (power % 1 == 0 and min(owns) * power > 0)]
        costs = {
            shift: _hope(outer + shift * power) + sum(_hope(own - shift) for own in owns)
            for shift in dict.fromkeys(options)
        }
        shifts.append(min(costs, key=costs.__getitem__))
    return shifted_out(host, factor, shifts) if any(shifts) else (host, factor)


def shifted_out(host: Term, factor: Factor, shifts: Sequence[float]) -> tuple[Term, Factor]:
    """With these powers of the columns taken out of the bracket."""
    divisor = Term(1.0, tuple(-shift for shift in shifts))
    parts = (term.times(divisor) for term in factor.inner)
    inner = sorted((t._replace(powers=tuple(map(exact, t.powers))) for t in parts), key=order)
    return host.times(raised(divisor, -factor.power)), factor._replace(inner=tuple(inner))


def _hope(power: float) -> float:
    """What an exponent is likely to cost once it has settled."""
    if power in EXPONENT:
        return COLUMN + EXPONENT[power]
    if abs(power - round(power)) < NEARLY:
        return exponent_cost(round(power)) + COLUMN
    return exponent_cost(exact(power))


def unit_lead(host: Term, factor: Factor, rows: Rows) -> tuple[Term, Factor]:
    """Scale a bracket so that as many coefficients as can be are one: K + x, 1 - x²/y²."""
    _, inner, power = factor
    sizes = [abs(term.coefficient) for term in inner]

    def merit(term: Term) -> float:
        used = [pair for pair in zip(term.powers, host.powers, strict=True) if pair[0]]
        is_column = not term.factors and len(used) == 1 and used[0][0] in (1, used[0][1])
        equals = sum(math.isclose(size, abs(term.coefficient), rel_tol=ROUNDING) for size in sizes)
        return FITTED_NUMBER * equals + 2 * is_column + term.is_constant

    lead = max(inner, key=merit).coefficient
    if power % 1:
        lead = abs(lead)
    elif min(inner)[0] < 0 and (values(inner, rows.some) * lead).max() < 0:
        lead = -lead  # a bracket above zero reads better, and can take any power
    ratios = [term.coefficient / lead for term in inner]
    ratios = [math.copysign(1, r) if abs(abs(r) - 1) < ROUNDING else r for r in ratios]
    inner = tuple(Term(ratio, *term[1:]) for ratio, term in zip(ratios, inner, strict=True))
    return host.scaled(math.pow(lead, power)), Factor(BRACKET, inner, power)
