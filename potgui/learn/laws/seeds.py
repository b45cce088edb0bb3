"""The shapes that a search starts from: power laws, and sums inside an outer function.

Growth is slow to build a long sum, because each partial sum fits worse than a shorter shape that
merely bends the right way. So sums are also built on their own, for y, 1/y, y², log y and so on.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from potgui.learn.descent import SLOPES
from potgui.learn.laws.cost import operations
from potgui.learn.laws.growth import best_summand
from potgui.learn.laws.pieces import BEND, Pieces
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.settle import Law, law
from potgui.learn.laws.shape import BRACKET, Shape, Term, applied, constant
from potgui.learn.laws.sparse import Products, curved_columns, power_law, simple_curves

OUTER_POWERS = (1.0, -1.0, 0.5, -0.5)
# The inverse of each outer function, and the range of the target in which it holds.
INVERSES = {
    "asin": (np.sin, -math.pi / 2, math.pi / 2),
    "acos": (np.cos, 0, math.pi),
    "atan": (np.tan, -math.pi / 2, math.pi / 2),
}
LEAST_ANGLE = 0.5  # radians; over less, those functions are as good as straight
STEEPEST = 3  # times their usual slope; rows at the ends of asin would take all the weight
MOST_COMPONENTS = 4
WORTH_A_COMPONENT = 0.8  # of the error left
NEAR_BEST = 3  # a sum is passed on unless a cheaper one has this many times less error


@dataclass(frozen=True)
class Outer:
    function: str
    power: float
    rows: Rows  # whose target is what the function is applied to

    def around(self, inner: Shape) -> Shape:
        return (applied(self.function, inner, self.power),)


def first_shapes(rows: Rows) -> Iterator[Shape]:
    """The constant, and the power law that a regression of logs suggests."""
    yield (Term(1.0, (0.0,) * len(rows.columns)),)
    powers = power_law(rows)
    for own in (np.round(powers), np.where(rows.positive, powers, np.round(powers))):
        yield (Term(float(np.exp(-own @ rows.centres)), tuple(own.tolist())),)


def sum_shapes(rows: Rows, pieces: Pieces) -> Iterator[Shape]:
    """An empty shape means only that some work has been done."""
    outers, found = list(_outers(rows)), list[Law]()
    plain = Products(rows, [])
    for outer in outers:
        yield from map(outer.around, plain.sums(outer.rows))
    for outer in outers:
        for one in _mixtures(outer.rows, pieces):
            is_beaten = any(o.cost <= one.cost and NEAR_BEST * o.rss < one.rss for o in found)
            found.append(one)
            yield () if is_beaten else outer.around(one.shape)
    # Curves come last, because they mimic powers well enough to lead a regression astray.
    curved = Products(rows, simple_curves(rows))
    for outer in outers:
        yield from map(outer.around, curved.sums(outer.rows))


def _outers(rows: Rows) -> Iterator[Outer]:
    """Rows are weighted by the function's slope, so that errors are still those of y."""
    y, size = rows.target, np.abs(rows.target)
    options = [(BRACKET, p, y ** (1 / p), abs(p) * size ** (1 - 1 / p)) for p in OUTER_POWERS]
    options.insert(1, ("exp", 1.0, np.log(size), size))
    if y.min() < 0 < y.max():
        options = [option for option in options if option[0] == BRACKET and option[1] % 1 == 0]
    for function, (inverse, low, high) in INVERSES.items():
        if low <= y.min() and y.max() <= high and np.ptp(y) > LEAST_ANGLE:
            slope = np.abs(SLOPES[function](inverse(y), y))
            options.append((function, 1.0, inverse(y), np.fmin(slope, STEEPEST * np.median(slope))))
    for function, power, inner, slope in options:
        if operations((applied(function, (Term(1.0, ()),), power),)) <= rows.operations:
            yield Outer(function, power, rows.with_target(inner, slope))


def _mixtures(rows: Rows, pieces: Pieces) -> Iterator[Law]:
    """Sums of one family of curves: of decays, of peaks, of waves. Each is longer than the last."""
    front = Term(1.0, tuple(np.where(curved_columns(rows), 0, np.round(power_law(rows))).tolist()))
    for family in pieces.families:
        last = law((front,), rows) or law((constant(1.0, front),), rows)
        for _ in range(MOST_COMPONENTS * (family != BEND)):
            summand = last and best_summand(last.fit, front, pieces, family)
            longer = last and summand and law((*last.shape, summand), rows)
            if not (last and longer and longer.rss < WORTH_A_COMPONENT * last.rss):
                break
            yield (last := longer)
            if last.rss <= rows.floor:
                return
