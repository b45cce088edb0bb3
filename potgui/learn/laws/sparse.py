"""Sums of products with whole exponents, found by linear regression."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

import numpy as np

from potgui.learn.laws import curves
from potgui.learn.laws.cost import COLUMN, FITTED_NUMBER, SUMMAND, cost, operations
from potgui.learn.laws.fit import PAST_EXACT
from potgui.learn.laws.pieces import simplest_powers
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Shape, Term, scaled, values
from potgui.learn.laws.tidy import raised
from potgui.learn.least_squares import regress, standardised
from potgui.learn.polynomial.selection import Market
from potgui.learn.polynomial.span import Span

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


def power_law(rows: Rows) -> np.ndarray:
    """The exponents that a regression of logs gives."""
    y = rows.target
    usable = (y != 0) & rows.columns[rows.graded].all(axis=0)
    design = np.vstack([rows.logs * rows.graded[:, None], np.ones(rows.count)])[:, usable]
    powers = np.linalg.lstsq(design.T, np.log(np.abs(y[usable])))[0][:-1]
    return np.where(rows.positive, powers, np.maximum(powers, 0))


def curved_columns(rows: Rows) -> np.ndarray:
    """Which columns are more than a power law in front: log y bends with them."""
    y = rows.target
    first, second = np.triu_indices(len(rows.columns))
    logs, usable = standardised(rows.logs), y != 0
    design = np.vstack([logs[first] * logs[second], logs, np.ones(rows.count)])[:, usable]
    bends = np.zeros((len(logs), len(logs)))
    bends[first, second] = np.linalg.lstsq(design.T, np.log(np.abs(y[usable])))[0][: len(first)]
    strengths = np.linalg.norm(bends + bends.T, axis=0)
    return (strengths > STRAIGHT * strengths.max()) | ~np.array(rows.positive)


def simple_curves(rows: Rows) -> list[Term]:
    plain = [(Term(1.0, tuple(own)),) for own in np.eye(len(rows.columns))[rows.graded].tolist()]
    angles = [u for u in plain if np.ptp(values(u, rows.columns)) < WIDEST_ANGLE]
    extra = [wave(u, 1.0) for u in angles for wave in (curves.sin, curves.cos)]
    extra += [curves.cos(u + scaled(v, -1), 1.0) for u, v in combinations(angles, 2)]
    extra += [
        curves.log(u, 1.0, p)
        for u in plain
        if values(u, rows.columns).min() > 0
        for p in (1.0, 2.0, 3.0)
    ]
    return [curve for curve in extra if operations((curve,)) <= rows.operations]


class Products:
    """A product is a row of exponents: of the columns, then of a few curves of them."""

    def __init__(self, rows: Rows, extra: list[Term]) -> None:
        self.rows, self.width = rows, len(rows.columns)
        self.curves, self.curved = extra, curved_columns(rows)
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

    def sums(self, rows: Rows) -> Iterator[Shape]:
        """Ever better sums for the target, each from the neighbours of the last one's terms."""
        weights, response = rows.weights, rows.y
        origins = np.zeros((3, len(self.logs)))
        origins[1:, : self.width] = np.round(power_law(rows))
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
            total = float(response @ response)
            floor = rows.floor * PAST_EXACT
            most = min(MOST_TERMS, rows.count // 2)
            market = Market(costs, 0, trust, total, floor, most, lambda: rows.meter.charge(300))
            span = Span.of(columns, start, response)
            span = market.improved(span, market.price(span))[0]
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
        factors = (raised(curve, power).factors[0] for curve, power in of_curves if power)
        return Term(float(coefficient), tuple(powers[: self.width].tolist()), tuple(factors))
