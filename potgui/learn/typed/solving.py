"""The best values of a typed formula's constants, from many starts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.tree import column_names, summands
from potgui.learn.descent import descend
from potgui.learn.least_squares import ROUNDING_ALLOWANCE
from potgui.learn.problem import Problem
from potgui.learn.typed.point import Form, Point
from potgui.learn.typed.starts import Starts

STARTS_PER_CONSTANT = 300  # of those that are searched
MOST_STARTS = 1500
RESTARTS = 200  # of one summand
SAMPLE_ROWS = 1000
# The best so many starts take so many steps, and the best of those go on.
ROUNDS = ((80, 6), (20, 25), (6, 300))
RESTART_ROUNDS = ((12, 6), (3, 100))
PROGRESSING = 1e-6  # a step that removes less of the error ends a round
CONVERGED = 1e-14
SAME_FIT = 1e-7  # errors that differ by this share are those of one curve, written in two ways
BETTER = 0.999  # a restart that leaves more of the error has found the same minimum


def solve(problem: Problem, form: Form, given: Mapping[str, float]) -> Point:
    """With a start for every searched constant, this is the minimum nearest to it."""
    sample = problem.sample(SAMPLE_ROWS) if len(problem) > 2 * SAMPLE_ROWS else problem
    unknown = [name for name in form.names[form.linear :] if name not in given]
    starts = _starts(sample, form, given, min(STARTS_PER_CONSTANT * len(unknown), MOST_STARTS) or 1)
    points = _raced(sample, form, starts, ROUNDS)
    while better := _restarted(points[0], starts, unknown):
        points = [better]
    if sample is not problem:
        points = [Point(problem, form, point.values) for point in points[:2]]
    points = [descend(point, 100, CONVERGED, problem.rounding) for point in points]
    least = min(point.rss for point in points)
    if least == math.inf:
        raise PotguiError(
            "The formula is undefined in some row for every value of the constants that was "
            "tried. Check for a division by zero, or a root or log of a negative number; or give "
            "starting values."
        )
    tied = least * (1 + SAME_FIT) + ROUNDING_ALLOWANCE * problem.rounding
    equals = [point for point in points if point.rss <= tied]
    return min(equals, key=lambda point: point.rss) if given else _plainest(equals, tied)


def _starts(problem: Problem, form: Form, given: Mapping[str, float], count: int) -> np.ndarray:
    drawn = Starts(problem, form.formula, form.names, count)
    starts = np.array([drawn.values[name] for name in form.names]).reshape(-1, count)
    for values, name, low, high in zip(starts, form.names, form.low, form.high, strict=True):
        if name in given:
            values[:] = given[name]
        elif math.isfinite(high - low):
            outside = ~((low <= values) & (values <= high))
            values[outside] = drawn.random.uniform(low, high, outside.sum())
    return np.nan_to_num(starts.T, nan=1, posinf=1, neginf=-1)


def _raced(
    problem: Problem, form: Form, starts: np.ndarray, rounds: tuple[tuple[int, int], ...]
) -> list[Point]:
    """Best first."""
    points = [Point(problem, form, values) for values in starts]
    for count, steps in rounds:
        best = sorted(points, key=lambda point: point.rss)[:count]
        points = [descend(point, steps, PROGRESSING, problem.rounding) for point in best]
    return sorted(points, key=lambda point: point.rss)


def _restarted(best: Point, starts: np.ndarray, unknown: list[str]) -> Point | None:
    """A better fit from starting one summand again. Three peaks are seldom all hit at once."""
    form = best.form
    for summand in summands(form.formula) if best.rss > best.problem.rounding else ():
        own = [name for name in unknown if name in column_names(summand)]
        if 0 < len(own) < len(unknown):
            mixed = np.where(np.isin(form.names, own), starts[:RESTARTS], best.values)
            rival = _raced(best.problem, form, mixed, RESTART_ROUNDS)[0]
            if rival.rss < BETTER * best.rss:
                return rival
    return None


def _plainest(equals: list[Point], tied: float) -> Point:
    """Of the ways to write one curve, people expect positive constants, the lowest frequency, and
    phases between -π and π."""
    first = equals[0]
    searched = np.arange(len(first.values)) >= first.linear
    units = np.eye(len(searched))

    def at(values: np.ndarray) -> Point:
        return Point(first.problem, first.form, values)

    def is_period(step: np.ndarray) -> bool:
        return at(first.values + step).rss <= tied < at(first.values + step / 8).rss

    is_phase = searched & np.array([is_period(math.tau * unit) for unit in units], bool)

    def oddness(point: Point) -> tuple[int, float]:
        negatives = np.count_nonzero(point.values[~is_phase] < 0)
        return int(negatives), float(np.abs(point.values[searched]).sum())

    def rewritings(values: np.ndarray) -> Iterator[np.ndarray]:
        for unit in units[searched]:
            flipped = values * (1 - 2 * unit)
            for moved in (flipped, np.where(is_phase, -flipped, flipped), values):
                for turn in (0, math.pi) if is_phase.any() else (0,):
                    yield np.where(is_phase, (moved + turn + math.pi) % math.tau - math.pi, moved)

    best = min(equals, key=oddness)
    for _ in range(2 * len(units)):
        same = (point for point in map(at, rewritings(best.values)) if point.rss <= tied)
        if (plainer := min([best, *same], key=oddness)) is best:
            break
        best = plainer
    return best
