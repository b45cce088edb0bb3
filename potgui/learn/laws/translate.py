"""Between shapes and formulas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from potgui.formula.algebra import without_coefficient
from potgui.formula.tree import (
    Call,
    Expr,
    Number,
    Power,
    Product,
    Sum,
    add,
    column_names,
    evaluate,
    free_numbers,
    multiply,
    negate,
    power,
    summands,
    walk,
    with_free_numbers,
)
from potgui.learn.laws.cost import EXPONENT, is_plain
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, WAVES, Factor, Shape, Term, all_terms, applied, scaled
from potgui.learn.laws.tidy import exact, order, shifted_out, unit_lead


def to_terms(shape: Shape, atoms: Sequence[Expr], rows: Rows) -> list[Expr]:
    """The outermost terms without their coefficients, as a person would write them."""
    ordered = sorted(shape, key=lambda term: (order(term), _sizes_inside(term)))
    terms = [without_coefficient(_product(_cleared(term, rows), atoms)) for term in ordered]
    return list(map(_with_ties, terms))


def _sizes_inside(term: Term) -> list[float]:
    return [abs(part.coefficient) for part in all_terms((term,))][1:]


def _with_ties(term: Expr) -> Expr:
    """The exponent that stands twice in x^n / (K + x^n) is one constant, so it needs a name."""
    powers = [node for node in walk(term) if isinstance(node, Power)]
    twice = {node.exponent for node in powers if powers.count(node) > 1}
    named = (replace(n, name=f"n {n.value}") if n in twice else n for n in free_numbers(term))
    return with_free_numbers(term, named)


def _cleared(term: Term, rows: Rows) -> Term:
    cleared = term.having()
    for factor in term.factors:
        inner = tuple(_cleared(part, rows) for part in factor.inner)
        cleared, factor = _without_fractions(cleared, factor._replace(inner=inner), rows)
        cleared = cleared.having(*cleared.factors, factor)
    return cleared


def _product(term: Term, atoms: Sequence[Expr]) -> Expr:
    powers = zip(atoms, map(exact, term.powers), strict=True)
    parts = [_raised(atom, own) for atom, own in powers if own]
    for function, inner, own in sorted(term.factors, key=lambda f: f.function in WAVES):
        # A sum reads best when it does not start with a minus, and x - 3 better than -3 + x.
        is_wave = function in WAVES  # whose phase comes last
        ordered = sorted(inner, key=lambda t: (t.coefficient < 0, is_wave and t.is_constant))
        total = add(*(multiply(_coefficient(t, function), _product(t, atoms)) for t in ordered))
        total = _folded(total)
        parts.append(_raised(Call(function, total) if function else total, own))
    return multiply(*parts)


def _folded(total: Expr) -> Expr:
    """A shifted column brings a number of its own: x - 37 - 1.2 is x - 38.2."""
    numbers = [part for part in summands(total) if isinstance(part, Number)]
    if len(numbers) < 2:
        return total
    value = float(sum(number.value for number in numbers))
    rest = (part for part in summands(total) if not isinstance(part, Number))
    return add(*rest, Number(value, free=any(number.free for number in numbers)))


def _without_fractions(host: Term, factor: Factor, rows: Rows) -> tuple[Term, Factor]:
    """x / (K + x) is longer than 1 / (1 + K/x), but it is how the law is known."""
    if factor.function != BRACKET or factor.power != -1:
        return host, factor
    lowest = (min(own) for own in zip(*(term.powers for term in factor.inner), strict=True))
    is_pair = len(factor.inner) == 2 and any(term.is_constant for term in factor.inner)
    shifts = [
        own if own < 0 and (own % 1 == 0 or (is_pair and not outer)) else 0.0
        for own, outer in zip(lowest, host.powers, strict=True)
    ]
    if not any(shifts):
        return host, factor
    return unit_lead(*shifted_out(host, factor, shifts), rows)


def _coefficient(term: Term, function: str) -> Number:
    if is_plain(term, function):
        return _fraction(term.coefficient)
    return Number(term.coefficient, free=True)


def _raised(base: Expr, exponent: float) -> Expr:
    if exponent not in EXPONENT:
        return Power(base, Number(exponent, free=True))
    if abs(exponent) == 0.5:
        return power(Call("sqrt", base), _fraction(2 * exponent))
    if isinstance(base, Product) and exponent % 1 == 0:  # a column turned over: (-x)² is x²
        sign = Number((-1) ** abs(int(exponent)))
        return multiply(sign, power(negate(base), _fraction(exponent)))
    return power(base, _fraction(exponent))


def _fraction(value: float) -> Number:
    return Number(Fraction(value).limit_denominator(12) if value % 1 else int(value))


def to_shape(expr: Expr, atoms: Sequence[Expr]) -> Shape:
    """Any formula over the atoms, untidied. Every number in it becomes one that can be fitted."""
    nothing = (0.0,) * len(atoms)
    if not column_names(expr):
        return (Term(float(evaluate(expr, {}, 1)[0]), nothing),)
    if expr in atoms:
        return (Term(1.0, tuple(float(atom == expr) for atom in atoms)),)
    match expr:
        case Sum(parts):
            return tuple(term for part in parts for term in to_shape(part, atoms))
        case Product(parts):
            factors = (applied(BRACKET, to_shape(part, atoms)).factors[0] for part in parts)
            return (Term(1.0, nothing, tuple(factors)),)
        case Power(base, exponent) if column_names(exponent):
            return to_shape(Call("exp", multiply(exponent, Call("log", base))), atoms)
        case Power(base, exponent):
            own = float(evaluate(exponent, {}, 1)[0])
            return (applied(BRACKET, to_shape(base, atoms), own),)
        case Call("sqrt", argument):
            return (applied(BRACKET, to_shape(argument, atoms), 0.5),)
        case Call(function, argument):
            return (applied(function, to_shape(argument, atoms)),)
    return scaled(to_shape(negate(expr), atoms), -1)
