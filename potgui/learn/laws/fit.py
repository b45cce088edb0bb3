"""Fitting a shape's constants. Its terms are laid out in arrays, since this is the inner loop."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from potgui.lazy import linalg
from potgui.learn.descent import LEAST_DAMPING, SLOPES, descend
from potgui.learn.laws.cost import EXPONENT, is_plain
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Factor, Shape, Term, base

STEPS = 14
ENOUGH = 2e-3  # a step that removes less of the error than this changes no ranking
PAST_EXACT = 1e-6  # of the floor: an exact fit goes on to here, so that settling can stay below it


def fit(shape: Shape, rows: Rows, relaxed: bool = False, steps: int = STEPS) -> Fit:
    """The best constants near the shape's own. If `relaxed`, the settled ones move too."""
    layout = Layout(shape, rows, relaxed)
    enough = min(ENOUGH, 0.3 / rows.count)
    return descend(Fit(layout, layout.start), steps, enough, rows.floor * PAST_EXACT)


class Layout:
    """Terms are numbered sum by sum, outermost first, and so are factors.

    The constants are one vector: the coefficients, the columns' exponents term by term, and the
    factors' powers. A coefficient is held for columns in units of their typical size, so that it
    need not change when an exponent does.
    """

    def __init__(self, shape: Shape, rows: Rows, relaxed: bool) -> None:
        self.form, self.rows, self.relaxed = shape, rows, relaxed
        self.terms: list[Term] = []
        self.within: list[str | None] = []  # the function around each term
        self.factors: list[tuple[Factor, int, slice]] = []  # with its term, and its inner terms
        self._number(shape, None)
        count, width = len(self.terms), len(rows.columns)
        powers = np.array([term.powers for term in self.terms]).reshape(count, width)
        self.units = np.exp(powers @ rows.centres)
        coefficients = np.array([term.coefficient for term in self.terms]) * self.units
        of_factors = [factor.power for factor, _, _ in self.factors]
        self.start = np.concatenate([coefficients, powers.ravel(), of_factors])
        self.exponents = slice(count, count + powers.size)
        self.signs: np.ndarray | None = None
        if rows.signed.any():
            self.signs = 1 - 2 * (powers @ rows.negative % 2)
            self.signs[(powers[:, rows.signed] % 1).any(axis=1)] = np.nan
        # A coefficient beside an exponential or alone in a log acts by its own log, so it moves so.
        self.geometric = np.array([any(f[0] == "exp" for f in t.factors) for t in self.terms])
        for factor, _, inner in self.factors:
            self.geometric[inner] |= factor.function == "log" and len(factor.inner) == 1
        self._free(powers)
        self.work = 22 + (count + 4 * len(self.factors)) * (0.6 + rows.count / 400)

    def _number(self, shape: Shape, function: str | None) -> None:
        first = len(self.terms)
        self.terms += shape
        self.within += [function] * len(shape)
        for place, term in enumerate(shape, first):
            for factor in term.factors:
                inner = slice(len(self.terms), len(self.terms) + len(factor.inner))
                self.factors.append((factor, place, inner))
                self._number(factor.inner, factor.function)

    def _free(self, powers: np.ndarray) -> None:
        """Choose the constants that move."""
        rows, count = self.rows, len(self.terms)
        exponents = np.array([power not in EXPONENT for power in powers.ravel().tolist()], bool)
        exponents = exponents.reshape(powers.shape)
        plain = np.array(list(map(is_plain, self.terms, self.within)))
        coefficients = ~plain | exponents.any(axis=1) | self.relaxed
        if self.relaxed:
            exponents |= rows.positive | ((powers != 0) & ~rows.signed)
        self.free_factors = []
        for place, (factor, _, inner) in enumerate(self.factors):
            if factor.function == BRACKET:
                # One term holds still, or the bracket could trade any power law with its host.
                lead = inner.start + int(plain[inner].argmax())
                coefficients[lead] = False
                exponents[lead] = [power not in EXPONENT for power in self.terms[lead].powers]
            if factor.power not in EXPONENT or (self.relaxed and factor.function == BRACKET):
                self.free_factors.append(place)
        self.free_terms = np.flatnonzero(coefficients)
        self.exponent_terms, columns = np.nonzero(exponents)
        self.exponent_logs = rows.logs[columns]
        self.free = np.concatenate(
            [
                self.free_terms,
                count + np.flatnonzero(exponents),
                self.exponents.stop + np.array(self.free_factors, int),
            ]
        )
        self.free_geometric = self.geometric[self.free_terms]

    def shape(self, constants: np.ndarray) -> Shape:
        count = len(self.terms)
        powers = constants[self.exponents].reshape(count, -1)
        coefficients = constants[:count] / np.exp(powers @ self.rows.centres)
        # A plain coefficient must come back exactly, whatever the units did to it.
        halves = np.round(2 * coefficients) / 2
        coefficients = np.where(np.abs(halves / coefficients - 1) < 1e-14, halves, coefficients)
        terms = zip(coefficients.tolist(), map(tuple, powers.tolist()), strict=True)
        return _filled(self.form, terms, iter(constants[self.exponents.stop :].tolist()))


def _filled(shape: Shape, terms: Iterator[tuple], powers: Iterator[float]) -> Shape:
    heads = [next(terms) for _ in shape]
    filled = []
    for term, (coefficient, exponents) in zip(shape, heads, strict=True):
        factors = []
        for factor in term.factors:
            power = next(powers)
            factors.append(Factor(factor.function, _filled(factor.inner, terms, powers), power))
        filled.append(Term(coefficient, exponents, tuple(factors)))
    return tuple(filled)


class Fit:
    """A shape at some constants, with the outermost coefficients solved for."""

    def __init__(self, layout: Layout, constants: np.ndarray) -> None:
        self.layout, self.constants = layout, constants
        rows, count, outermost = layout.rows, len(layout.terms), len(layout.form)
        rows.meter.charge(layout.work)
        terms = np.exp(constants[layout.exponents].reshape(count, -1) @ rows.logs)
        terms *= constants[:count, None]
        if layout.signs is not None:
            terms *= layout.signs
        self.powers = constants[layout.exponents.stop :].tolist()
        self.inside: list[tuple[np.ndarray, np.ndarray]] = []  # each factor's argument and base
        for (factor, host, inner), power in zip(
            layout.factors[::-1], self.powers[::-1], strict=True
        ):
            argument = np.add.reduce(terms[inner]) if len(factor.inner) > 1 else terms[inner.start]
            value = base(factor.function, argument)
            terms[host] *= value if power == 1 else value**power
            self.inside.append((argument, value))
        self.inside.reverse()
        self.terms = terms

        columns = terms[:outermost] * rows.weights
        if len(rows.given):
            columns = np.vstack([rows.given, columns])
        self.linear = len(columns)
        gram = columns @ columns.T
        gram.flat[:: self.linear + 1] *= 1 + LEAST_DAMPING
        _, solution, failed = linalg.lapack.dposv(gram, columns @ rows.y)
        self.residual = rows.y - solution @ columns
        rss = float(self.residual @ self.residual)
        self.rss = rss if rss < math.inf and not failed else math.inf
        constants[:outermost] *= solution[-outermost:]
        terms[:outermost] *= solution[-outermost:, None]

    @cached_property
    def shape(self) -> Shape:
        return self.layout.shape(self.constants)

    def pulls(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """How the weighted model moves with the log of each term, and with each sum."""
        layout = self.layout
        of_terms = self.terms * layout.rows.weights
        of_sums = [layout.rows.weights]
        for (factor, host, inner), power, (argument, value) in zip(
            layout.factors, self.powers, self.inside, strict=True
        ):
            pull = of_terms[host]
            if factor.function != "exp":
                pull = pull / value
                if factor.function:
                    pull *= SLOPES[factor.function](argument, value)
            of_sums.append(pull if power == 1 else pull * power)
            np.multiply(self.terms[inner], of_sums[-1], out=of_terms[inner])
        return of_terms, of_sums

    def slopes(self) -> np.ndarray:
        """By the pinned terms, the logs of the free coefficients, and the free exponents."""
        layout = self.layout
        pulls, _ = self.pulls()
        parts = [layout.rows.given, pulls[layout.free_terms]]
        if len(layout.exponent_terms):
            parts.append(pulls[layout.exponent_terms] * layout.exponent_logs)
        for place in layout.free_factors:
            # A negative base has no slope here, which holds its power at a whole number.
            slope = pulls[layout.factors[place][1]] * np.log(self.inside[place][1] + 1e-300)
            parts.append(slope[None] if math.isfinite(slope.sum()) else np.zeros((1, len(slope))))
        slopes = np.concatenate(parts)
        layout.rows.meter.charge(layout.work + len(slopes) * (0.3 + layout.rows.count / 600))
        if not math.isfinite(slopes.sum()):  # zero over zero, in rows where a factor vanishes
            slopes[~np.isfinite(slopes)] = 0
        return slopes

    def after(self, step: np.ndarray) -> np.ndarray:
        """The constants after a step along the slopes."""
        layout, constants = self.layout, self.constants.copy()
        step, count = step[len(layout.rows.given) :], len(layout.free_terms)
        growth = step[:count]
        constants[layout.free_terms] *= np.where(layout.free_geometric, np.exp(growth), 1 + growth)
        constants[layout.free[count:]] += step[count:]
        return constants

    def moved(self, step: np.ndarray) -> Fit:
        return Fit(self.layout, self.after(step))
