"""The shapes that a search starts from."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from potgui.learn.laws import curves
from potgui.learn.laws.cost import COLUMN, FITTED_NUMBER, SUMMAND, cost, operations
from potgui.learn.laws.descent import SLOPES
from potgui.learn.laws.pieces import simplest_powers
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Shape, Term, applied, scaled, values
from potgui.learn.least_squares import regress, standardised
from potgui.learn.polynomial.selection import Market
from potgui.learn.polynomial.span import Span

OUTER_POWERS = (1.0, -1.0, 0.5, -0.5)
# The inverse of each outer function, and the range of the target in which it holds.
INVERSES = {
    "asin": (np.sin, -math.pi / 2, math.pi / 2),
    "acos": (np.cos, 0, math.pi),
    "atan": (np.tan, -math.pi / 2, math.pi / 2),
}
STRAIGHT = 0.15  # of the strongest bend
MOST_TERMS = 12
MOST_CURVES = 2  # in one term
NEAR = 200  # the simplest power laws, by which a term is multiplied to give its neighbours
POOL_CELLS = 600_000  # candidates times rows
# Terms get cheaper from cycle to cycle: some pay only together, and the spare ones leave then.
TRUSTS = (60, 200, 600, 2000, 2000, 2000, 2000)
WIDEST_ANGLE = 20  # radians; a column that spans more is no angle
STALLED = 0.5  # a full sum that leaves more than this share of its last error is given up
WORTH_GROWING = 0.2  # a sum is passed on if it leaves less than this share of the last one's error


def first_shapes(rows: Rows) -> Iterator[Shape]:
    """The constant, and the power law that a regression of logs suggests."""
    yield (Term(1.0, (0.0,) * len(rows.columns)),)
    powers = _power_law(rows, rows.problem.y)
    for own in (np.round(powers), np.where(rows.positive, powers, np.round(powers))):
        yield (Term(float(np.exp(-own @ rows.centres)), tuple(own.tolist())),)


def _power_law(rows: Rows, y: np.ndarray) -> np.ndarray:
    usable = (y != 0) & rows.columns[rows.graded].all(axis=0)
    design = np.vstack([rows.logs * rows.graded[:, None], np.ones(rows.count)])[:, usable]
    powers = np.linalg.lstsq(design.T, np.log(np.abs(y[usable])))[0][:-1]
    return np.where(rows.positive, powers, np.maximum(powers, 0))


def _curved(rows: Rows, y: np.ndarray) -> np.ndarray:
    """Which columns are more than a power law in front: log y bends with them."""
    first, second = np.triu_indices(len(rows.columns))
    logs, usable = standardised(rows.logs), y != 0
    design = np.vstack([logs[first] * logs[second], logs, np.ones(rows.count)])[:, usable]
    bends = np.zeros((len(logs), len(logs)))
    bends[first, second] = np.linalg.lstsq(design.T, np.log(np.abs(y[usable])))[0][: len(first)]
    strengths = np.linalg.norm(bends + bends.T, axis=0)
    return (strengths > STRAIGHT * strengths.max()) | ~np.array(rows.positive)


def sparse_shapes(rows: Rows) -> Iterator[Shape]:
    """Sums with whole exponents for y, 1/y, y², log y and so on, each inside its inverse.

    These are linear regressions, which find long sums that growth would take many steps over.
    """
    y = rows.problem.y
    size = np.abs(y)
    outers = [(BRACKET, p, y ** (1 / p), p * size ** (1 - 1 / p)) for p in OUTER_POWERS]
    outers.append(("exp", 1.0, np.log(size), size))
    if y.min() < 0 < y.max():
        outers = outers[:2]
    for function, (inverse, low, high) in INVERSES.items():
        if low <= y.min() and y.max() <= high and np.ptp(y) > 0.5:
            slope = np.abs(SLOPES[function](inverse(y), y))
            outers.append((function, 1.0, inverse(y), np.minimum(slope, 3 * np.median(slope))))
    # Curves come second, because they mimic powers well enough to lead the regression astray.
    spaces = _Products(rows, []), _Products(rows, _simple_curves(rows))
    for products, (function, power, inner_target, slope) in product(spaces, outers):
        outer = applied(function, (Term(1.0, ()),), power)
        if operations((outer,)) <= rows.operations:
            usable = np.isfinite(inner_target * slope)
            weights = np.where(usable, np.abs(slope) * rows.weights, 0)
            for inner in products.sums(np.where(usable, inner_target, 0), weights):
                yield (applied(function, inner, power),)


def _simple_curves(rows: Rows) -> list[Term]:
    plain = [(Term(1.0, tuple(own)),) for own in np.eye(len(rows.columns))[rows.graded].tolist()]
    angles = [u for u in plain if np.ptp(values(u, rows.columns)) < WIDEST_ANGLE]
    extra = [wave(u, 1.0) for u in angles for wave in (curves.sin, curves.cos)]
    extra += [curves.cos(u + scaled(v, -1), 1.0) for u, v in combinations(angles, 2)]
    extra += [curves.log(u, 1.0) for u in plain if values(u, rows.columns).min() > 0]
    return [curve for curve in extra if operations((curve,)) <= rows.operations]


class _Products:
    """A product is a row of exponents: of the columns, then of a few curves of them."""

    def __init__(self, rows: Rows, extra: list[Term]) -> None:
        self.rows, self.width = rows, len(rows.columns)
        self.curves, self.curved = extra, _curved(rows, rows.problem.y)
        table = np.vstack([rows.columns, *(values((c,), rows.columns) for c in self.curves)])
        self.negative = (table < 0).astype(float)
        self.logs = np.log(np.abs(table) + 1e-100)
        self.centres = np.median(self.logs, axis=1)
        self.logs -= self.centres[:, None]
        self.costs = np.array([COLUMN] * self.width + [cost((c,), BRACKET) for c in self.curves])
        can_divide = np.array(rows.positive + [False] * len(self.curves))
        self.lowest = np.where(can_divide & ("division" in rows.operations), -np.inf, 0)
        near = simplest_powers(rows, 4 * NEAR)
        near = near[(near % 1 == 0).all(axis=1)][:NEAR]
        near = np.hstack([near, np.zeros((len(near), len(self.curves)))])
        units = np.eye(len(table))
        with_curve = (near[: 1 + 2 * self.width, None] + units[self.width :]).reshape(
            -1, len(table)
        )
        self.steps = np.vstack([near, -units]), with_curve

    def sums(self, target: np.ndarray, weights: np.ndarray) -> Iterator[Shape]:
        """Ever better sums for the target, each from the neighbours of the last one's terms."""
        rows, response = self.rows, target * weights
        origins = np.zeros((3, len(self.logs)))
        origins[1:, : self.width] = np.round(_power_law(rows, target))
        origins[2, np.flatnonzero(self.curved)] = 0
        members, rss = origins[:1], math.inf
        # Squared differences pay only as a whole, so begin with every quadratic term.
        units = np.vstack([origins[0], np.eye(len(self.logs))[np.flatnonzero(self.curved)]])
        quadratic = np.array([a + b for a, b in combinations_with_replacement(units, 2)])
        if len(quadratic) < rows.count / 4 and rows.graded[self.curved].all():
            members = origins[2] + quadratic
        shown = math.inf
        for trust in TRUSTS:
            pool = self._neighbours(members, origins)
            columns = self._values(pool) * weights
            lengths = np.linalg.norm(columns, axis=1)
            columns = np.nan_to_num(columns / lengths[:, None], posinf=0, neginf=0)
            start = tuple(regress(columns[: len(members)], response).kept.tolist())
            if not start:
                return
            costs = FITTED_NUMBER + SUMMAND + (pool != 0) @ self.costs + np.abs(pool).sum(axis=1)
            floor = 1e-24 * float(response @ response)
            most = min(MOST_TERMS, rows.count // 2)
            market = Market(costs, 0, trust, floor, most, lambda: rows.meter.charge(300))
            span = market.improved(Span.of(columns, start, response))[0]
            rows.meter.charge(1000 + columns.size / 50)
            if not span.members or (len(start) == most and span.rss > STALLED * rss):
                return
            chosen, rss = list(span.members), span.rss
            members = pool[chosen]
            coefficients = span.inverse @ span.fitted / lengths[chosen]
            if rss < WORTH_GROWING * shown:
                shown = rss
                yield tuple(map(self._term, coefficients / np.exp(members @ self.centres), members))
            if rss <= floor:
                return

    def _neighbours(self, members: np.ndarray, origins: np.ndarray) -> np.ndarray:
        """The members first, then all that lies a step from one of them or from an origin."""
        stems = np.vstack([members, origins])
        plain, with_curve = (
            (steps[:, None] + stems).reshape(-1, len(self.logs)) for steps in self.steps
        )
        room = POOL_CELLS // self.rows.count
        pool = np.vstack([plain[: room * 2 // 3], with_curve])
        pool = np.vstack([members, pool[(pool >= self.lowest).all(axis=1)]])
        pool = pool[pool[:, self.width :].sum(axis=1) <= MOST_CURVES]
        fingerprints = pool @ np.sqrt(np.arange(len(self.logs)) + math.pi)
        return pool[np.sort(np.unique(fingerprints.round(9), return_index=True)[1])[:room]]

    def _values(self, pool: np.ndarray) -> np.ndarray:
        odd = (pool @ self.negative).astype(np.int8) & 1
        return np.exp(np.maximum(pool @ self.logs, -100)) * (1 - 2 * odd)

    def _term(self, coefficient: float, powers: np.ndarray) -> Term:
        of_curves = zip(self.curves, powers[self.width :].tolist(), strict=True)
        factors = (curve.factors[0]._replace(power=power) for curve, power in of_curves if power)
        return Term(float(coefficient), tuple(powers[: self.width].tolist()), tuple(factors))
