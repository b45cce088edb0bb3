"""Shapes near a fitted one that are no larger: with a part left out, regrouped or exchanged."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import combinations, permutations

import numpy as np

from potgui.learn.descent import SLOPES
from potgui.learn.laws import curves
from potgui.learn.laws.cost import form
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import (
    BRACKET,
    WAVES,
    Factor,
    Shape,
    Term,
    all_terms,
    applied,
    base,
    constant,
    plus,
    scaled,
    spliced,
    sums,
    values,
)
from potgui.learn.laws.tidy import raised

Rule = Callable[[Shape, Rows], Iterator[Shape]]  # from one sum to others
TIED = 0.05  # coefficients this close may be one
ALIKE = 0.3  # and so may factors whose constants are this close
MOST_PRODUCTS = 8  # in a common denominator
BENDS = ("sin", "tanh", "asin", "atan")  # each is close to its argument near zero


def rewritten(shape: Shape, rows: Rows, rules: tuple[Rule, ...]) -> Iterator[Shape]:
    for rule in rules:
        for inner, put in sums(shape):
            try:
                yield from map(put, rule(inner, rows))
            except (ArithmeticError, ValueError):
                continue  # a constant beyond a float, or the root of a negative one


def _each_factor(shape: Shape) -> Iterator[tuple[Factor, Callable[..., Shape]]]:
    """Each factor, with the way to put a product of terms in its place."""
    for i, term in enumerate(shape):
        for j, factor in enumerate(term.factors):

            def put(*parts: Term, i: int = i, j: int = j) -> Shape:
                product = shape[i].having(*spliced(shape[i].factors, j))
                for part in parts:
                    product = product.times(part)
                return spliced(shape, i, product)

            yield factor, put


def typical(shape: Shape, rows: Rows) -> float:
    """A middle value among those that are defined."""
    some = np.sort(values(shape, rows.some), axis=None)
    return float(some[np.isfinite(some).sum() // 2 % len(some)])


def without_term(shape: Shape, rows: Rows) -> Iterator[Shape]:
    if len(shape) > 1:
        yield from (spliced(shape, i) for i in range(len(shape)))


def without_factor(shape: Shape, rows: Rows) -> Iterator[Shape]:
    for factor, put in _each_factor(shape):
        yield put(constant(typical((applied(*factor),), rows), shape[0]))


def without_column(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """A power of a column that the functions beside it may be able to take over."""
    for i, term in enumerate(shape):
        for j in np.flatnonzero(term.powers).tolist() if term.factors else ():
            size = math.exp(term.powers[j] * rows.centres[j])
            if any(part.powers[j] for part in all_terms((term,)) if part is not term):
                yield spliced(
                    shape, i, term._replace(powers=spliced(term.powers, j, 0.0)).scaled(size)
                )


def gathered(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """What terms have in common, taken out in front of a bracket."""
    everything = tuple(range(len(shape)))
    for group in dict.fromkeys([everything, *combinations(everything, 2)]):
        terms = [shape[i] for i in group]
        if len(terms) < 2:
            continue
        columns = zip(*(term.powers for term in terms), strict=True)
        powers = tuple(min(own, key=abs) if min(own) * max(own) > 0 else 0.0 for own in columns)
        shared = tuple(
            factor
            for factor in terms[0].factors
            if all(any(_alike(factor, own) for own in term.factors) for term in terms[1:])
        )
        if shared or any(powers):
            inner = tuple(_divided(term, powers, shared) for term in terms)
            rest = (term for i, term in enumerate(shape) if i not in group)
            yield (*rest, Term(1.0, powers, (*shared, Factor(BRACKET, inner))))


def tied(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """Two terms with one coefficient between them."""
    for a, b in combinations(shape, 2):
        if abs(a.coefficient) != 1 and abs(abs(b.coefficient / a.coefficient) - 1) < TIED:
            pair = tuple(t._replace(coefficient=math.copysign(1, t.coefficient)) for t in (a, b))
            rest = (term for term in shape if term is not a and term is not b)
            yield (*rest, applied(BRACKET, pair).scaled(abs(a.coefficient)))


def _alike(a: Factor, b: Factor) -> bool:
    """Whether they could be the same function of the same sum, once refitted."""
    return (
        a.function == b.function
        and form(a.inner) == form(b.inner)
        and all(
            math.isclose(s.coefficient, t.coefficient, rel_tol=ALIKE)
            for s, t in zip(a.inner, b.inner, strict=True)
        )
    )


def _divided(term: Term, powers: tuple[float, ...], shared: tuple[Factor, ...]) -> Term:
    factors = list(term.factors)
    for factor in shared:
        i = next(i for i, own in enumerate(factors) if _alike(factor, own))
        factors[i] = factors[i]._replace(power=factors[i].power - factor.power)
    return term.having(*factors).times(raised(Term(1.0, powers), -1))


def distributed(shape: Shape, rows: Rows) -> Iterator[Shape]:
    for i, term in enumerate(shape):
        for j, (function, inner, power) in enumerate(term.factors):
            if function == BRACKET and power in (1, 2):
                rest = term.having(*spliced(term.factors, j))
                parts = inner if power == 1 else _product(inner, inner)
                yield spliced(shape, i, *map(rest.times, parts))


def split_log(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """log(c u) as log(c) + log(u), two terms that can then go their own ways."""
    for (function, inner, power), put in _each_factor(shape):
        if function == "log" and len(inner) == 1 and (scale := abs(inner[0].coefficient)) != 1:
            parts = plus(math.log(scale), (applied("log", scaled(inner, 1 / scale)),))
            yield put(applied(BRACKET, parts, power))


def squared(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """Complete a square: a u² + b u v = a (u + b v / 2a)² - b² v² / 4a."""
    for i, j in permutations(range(len(shape)), 2):
        square, cross = shape[i], shape[j]
        if any(
            own == 2 * other != 0
            for own, other in zip(_degrees(square), _degrees(cross), strict=True)
        ):
            ratio = cross.times(raised(square, -1)).scaled(0.5)
            rest = (term for k, term in enumerate(shape) if k not in (i, j))
            whole = square.times(applied(BRACKET, plus(1.0, (ratio,)), 2.0))
            yield (*rest, whole, square.times(raised(ratio, 2)).scaled(-1))


def _degrees(term: Term) -> list[float]:
    """How often the term holds each column, and any log."""
    return [*term.powers, sum(f.power for f in term.factors if f.function == "log")]


def merged(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """Two factors of one term as a power of one, or two brackets multiplied into one."""
    for i, term in enumerate(shape):
        for a, b in combinations(term.factors, 2):
            rest = [factor for factor in term.factors if factor is not a and factor is not b]
            if _alike(a, b):
                yield spliced(shape, i, term.having(*rest, a._replace(power=a.power + b.power)))
            elif a.function == b.function == BRACKET and a.power == b.power:
                product = _product(a.inner, b.inner)
                yield spliced(shape, i, term.having(*rest, a._replace(inner=product)))


def turned_over(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """A bracket divided by one of its exponentials, which may cancel one outside."""
    for (function, inner, power), put in _each_factor(shape):
        for factor in (own for term in inner for own in term.factors):
            if function == BRACKET and factor.function == "exp":
                divided = tuple(term.times(applied("exp", factor.inner, -1.0)) for term in inner)
                yield put(applied("exp", factor.inner, power), applied(BRACKET, divided, power))


def over_one_bar(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """A sum of fractions as one fraction."""
    one = (constant(1.0, shape[0]),)
    above: Shape = ()
    below: Shape = one
    for term in shape:
        divisors = [f for f in term.factors if (f.function, f.power) == (BRACKET, -1)][:1]
        own = divisors[0].inner if divisors else one
        rest = term.having(*(factor for factor in term.factors if factor not in divisors))
        above, below = _product(above, own) + _product((rest,), below), _product(below, own)
    if len(shape) > 1 and 1 < len(below) <= MOST_PRODUCTS:
        yield (applied(BRACKET, above).times(applied(BRACKET, below, -1.0)),)


def _product(left: Shape, right: Shape) -> Shape:
    return tuple(a.times(b) for a in left for b in right)


def straightened(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """A function replaced by its tangent, in case it barely bends."""
    for (function, inner, power), put in _each_factor(shape):
        if function:
            at = np.array(typical(inner, rows))
            value = base(function, at)
            slope = float(SLOPES[function](at, value))
            offset = 0.0 if function in BENDS else float(value - slope * at)
            yield put(applied(BRACKET, plus(offset, scaled(inner, slope)), power))


def half_angles(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """Between cos(2u) and the squares of sin(u) and cos(u)."""
    for (function, inner, power), put in _each_factor(shape):
        if function in WAVES and power % 2 == 0:
            double = applied("cos", scaled(inner, 2)).scaled(0.5 if function == "cos" else -0.5)
            yield put(applied(BRACKET, plus(0.5, (double,)), power / 2))
        elif function == "cos" and power == 1:
            for wave, sign in ("cos", 1.0), ("sin", -1.0):
                square = applied(wave, scaled(inner, 0.5), 2.0).scaled(2 * sign)
                yield put(applied(BRACKET, plus(-sign, (square,))))


def exchanged(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """A factor replaced by another that starts out the same way."""
    for factor, put in _each_factor(shape):
        function, inner, power = factor
        options: list[Term] = []
        if function == "exp":
            options += _starting_as(inner)
            options += [applied(BRACKET, plus(1.0, scaled(inner, 1 / p)), p) for p in (-1.0, 1.0)]
        elif function == BRACKET and len(inner) == 2:
            for lead, other in permutations(inner):
                ratio = (other.times(raised(lead, -1)),)
                front = raised(lead.scaled(math.copysign(1, lead.coefficient)), power)
                options.append(front.times(applied("exp", scaled(ratio, power))))
                flipped = applied(BRACKET, plus(1.0, scaled(ratio, -1)), -power)
                options.append(front.times(flipped))
                options += map(front.times, _starting_as(scaled(ratio, power)))
        elif function in BENDS:
            options += [applied(other, inner, power) for other in BENDS if other != function]
            options.append(
                applied(
                    BRACKET, plus(1.0, (applied("exp", scaled(inner, -1.5)).scaled(-1),)), power
                )
            )
        if function in WAVES:
            options.append(applied(function, plus(0.1, inner), power))
            options += [applied(wave, scaled(inner, 0.5), 2 * power) for wave in WAVES]
        if function != "exp":
            options += [applied(function, inner, p) for p in (2 * power, power / 2)]
        for option in options:
            yield put(option.scaled(typical((applied(*factor),), rows) / typical((option,), rows)))


def _starting_as(small: Shape) -> list[Term]:
    """Curves that start out as a multiple of 1 + `small`."""
    options = [raised(curves.rise_bend(small, 2 / power), power) for power in (1.0, -1.0)]
    if len(small) == 1 and not small[0].factors and not any(own % 2 for own in small[0].powers):
        size, root = small[0].coefficient, (raised(small[0]._replace(coefficient=1.0), 0.5),)
        for power in (math.copysign(1, -size), math.copysign(2, -size)):
            options.append(raised(curves.sin_bend(root, math.sqrt(-6 * size / power)), power))
            options.append(raised(curves.cos(root, math.sqrt(-2 * size / power)), power))
    return options


def bent(shape: Shape, rows: Rows) -> Iterator[Shape]:
    """A sum, or one of its terms, passed through a function that is straight near zero."""
    parts = [(shape, ())] + [((t,), spliced(shape, i)) for i, t in enumerate(shape)] * (
        len(shape) > 1
    )
    for part, rest in parts:
        if all(term.is_constant for term in part):
            continue
        size = float(np.abs(values(part, rows.columns)).max())
        small = scaled(part, 0.8 / size)
        curves = [applied(function, small) for function in BENDS]
        curves.append(applied("log", plus(1.0, small)))
        for curve in curves:
            yield (*rest, curve.scaled(size / 0.8))
        for sign in (1.0, -1.0):
            rise = plus(-1.0, (applied("exp", scaled(small, sign)),))
            yield (*rest, *scaled(rise, sign * size / 0.8))
        if len(part) > 1:
            yield (applied(BRACKET, part, 0.99),)


SHORTER: tuple[Rule, ...] = (
    without_term,
    without_factor,
    without_column,
    gathered,
    tied,
    distributed,
    split_log,
    squared,
    merged,
    turned_over,
    over_one_bar,
    half_angles,
    straightened,
)
SIDEWAYS: tuple[Rule, ...] = (exchanged, bent)
