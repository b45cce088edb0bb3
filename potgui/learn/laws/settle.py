"""Settling a fit: exponents to simple values, coefficients to zero or one, while that pays."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from potgui.lazy import linalg
from potgui.learn.laws import cost as costs
from potgui.learn.laws.fit import STEPS, Fit, fit
from potgui.learn.laws.rewrites import SHORTER, exchanged, rewritten
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import Shape
from potgui.learn.laws.tidy import tidy

RIDGE = 1e-13  # gives a finite variance to constants that the data cannot tell apart
UNDETERMINED = 0.01 / RIDGE
DISTANCE = 3.0  # per squared change of an exponent: far moves are predicted badly
# A coefficient further than this from a plain value is a measurement, or in a log a choice of unit.
NEAR_ONE = 0.03
ROUNDS = 4
WORTH_SETTLING = 60  # a law this near the best price may overtake it once settled
CHEAPER = 0.1  # a smaller fall in price is rounding

_VALUES = np.array(list(costs.EXPONENT))
_SAVINGS = costs.FITTED_EXPONENT - np.array(list(costs.EXPONENT.values()))


@dataclass(frozen=True)
class Law:
    """A tidy shape with fitted constants."""

    shape: Shape
    rss: float
    cost: float
    fit: Fit

    def price(self, trust: float) -> float:
        return self.fit.layout.rows.price(self.rss, self.cost, trust)


def law(shape: Shape, rows: Rows, relaxed: bool = False, steps: int = STEPS) -> Law | None:
    """The shape fitted, or None if it is undefined on these rows."""
    try:
        if not (shape := shape if relaxed else tidy(shape, rows)):
            return None
        fitted = fit(shape, rows, relaxed, steps)
        if fitted.rss == math.inf:
            return None
        shape = tidy(fitted.shape, rows)
    except (ArithmeticError, ValueError):
        return None
    rows.meter.charge(120 + (40 + 4 * len(rows.columns)) * len(fitted.terms))
    return Law(shape, fitted.rss, costs.cost(shape), fitted) if shape else None


def settled(start: Law, trust: float, patient: bool = False, steps: int = STEPS) -> Law:
    """Make the moves that are predicted to pay. If they do not, a `patient` search tries fewer."""
    best, rows = start, start.fit.layout.rows
    for _ in range(ROUNDS * (1 + 2 * patient)):
        shapes = _simpler(best.fit, trust)
        counts = {len(shapes), len(shapes) // 2, *([1] if patient else [])}
        for count in sorted((count for count in counts if 0 < count <= len(shapes)), reverse=True):
            trial = law(_shape(best.fit, shapes[:count]), rows, steps=steps)
            if trial and trial.price(trust) < best.price(trust):
                best = trial
                break
        else:
            break
    return best


def shortened(start: Law, allows: Callable[[Shape], bool], work: float) -> Law:
    """Rewrite the law while that lowers its price, for at most this much work."""
    best, rows = start, start.fit.layout.rows
    rules = SHORTER if best.rss <= rows.floor else (*SHORTER, exchanged)
    end = rows.meter.work + work
    shapes = rewritten(best.shape, rows, rules)
    while rows.meter.work < end and (shape := next(shapes, None)):
        trial = law(shape, rows)
        if trial and trial.price(rows.count) < best.price(rows.count) + WORTH_SETTLING:
            trial = settled(trial, rows.count)
            if trial.price(rows.count) < best.price(rows.count) - CHEAPER and allows(trial.shape):
                best, shapes = trial, rewritten(trial.shape, rows, rules)
    return best


Move = tuple[int, float, np.ndarray]  # a constant, its new value, and the step of all so far


def _simpler(fitted: Fit, trust: float) -> list[Move]:
    """The moves that pay, best first, each with the others' constants following to first order."""
    layout = fitted.layout
    rows, given, count = layout.rows, len(layout.rows.given), len(layout.free_terms)
    slopes = fitted.slopes()
    gram = slopes @ slopes.T
    lengths = np.sqrt(gram.diagonal()) + 1e-150
    unit = gram / lengths / lengths[:, None] + RIDGE * np.eye(len(gram))
    _, inverse, failed = linalg.lapack.dposv(unit, np.eye(len(gram)))
    if failed:
        return []
    covariance = inverse / lengths / lengths[:, None]

    # For each constant: the values that it may take, the steps to them, and the cost saved.
    targets = np.tile(_VALUES, (len(gram), 1))
    present = np.concatenate([np.zeros(given), fitted.constants[layout.free]])
    gaps = targets - present[:, None]
    savings = _SAVINGS - DISTANCE * gaps**2
    savings[: given + count] = -np.inf
    if not layout.relaxed:
        for row, place in enumerate(layout.free_terms.tolist(), given):
            for option, (value, saving) in enumerate(_coefficient_options(fitted, place)):
                targets[row, option], savings[row, option] = value, saving
                ratio = value / present[row] * layout.units[place]
                gaps[row, option] = (
                    np.log(ratio) if value and layout.geometric[place] else ratio - 1
                )

    rows.meter.charge(100 + 10 * len(gram))
    moves: list[Move] = []
    step, rss = np.zeros(len(gram)), fitted.rss
    while True:
        variances = np.abs(covariance.diagonal()) + 1e-300
        if fitted.rss <= rows.floor:  # beside no error at all, even the ridge would hold them
            variances[variances * lengths**2 > UNDETERMINED] = np.inf
        errors = rss + (gaps - step[:, None]) ** 2 / variances[:, None]
        gains = savings - trust * np.log(np.maximum(errors, rows.floor) / max(rss, rows.floor))
        row, option = divmod(int(np.argmax(np.fmax(gains, -1))), len(_VALUES))
        rows.meter.charge(20 + 1.2 * len(gram))
        if not gains[row, option] > 0:
            return moves
        follow = covariance[row] / covariance[row, row]
        step = step + follow * (gaps[row, option] - step[row])
        covariance -= np.outer(follow, covariance[row])
        rss, savings[row] = errors[row, option], -np.inf
        moves.append((int(layout.free[row - given]), float(targets[row, option]), step))


def _coefficient_options(fitted: Fit, place: int) -> list[tuple[float, float]]:
    """Values for a term's coefficient in the user's units, each with the cost that it saves."""
    layout = fitted.layout
    term, function = layout.terms[place], layout.within[place]
    options = []
    if len(layout.terms) > 1 and (function is not None or len(layout.form) > 1):
        options.append((0.0, costs.cost((term,), function) + costs.SUMMAND))
    if function is not None and all(power in costs.EXPONENT for power in term.powers):
        value = fitted.constants[place] / layout.units[place]
        options += [
            (math.copysign(size, value), costs.FITTED_NUMBER - (size != 1))
            for size in costs.plain_sizes(function)
            if abs(abs(value) / size - 1) < NEAR_ONE
            or (function == "log" and layout.geometric[place])
        ]
    return options


def _shape(fitted: Fit, moves: list[Move]) -> Shape:
    constants = fitted.after(moves[-1][2])
    for place, value, _ in moves:
        is_coefficient = place < len(fitted.terms)
        constants[place] = value * fitted.layout.units[place] if is_coefficient else value
    return fitted.layout.shape(constants)
