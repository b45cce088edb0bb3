"""Working back from a measured target to the input that gives it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from potgui.analysis.prediction import Predictor, Setting
from potgui.analysis.uncertainty import t_quantile
from potgui.errors import PotguiError
from potgui.lazy import special
from potgui.result import Result

BEYOND = 1.0  # ranges on either side of the data, within which answers and intervals may lie
GRID = 1001
DISCORDANT = 0.005  # readings go by their own scatter if the fit's would give it this seldom


@dataclass(frozen=True)
class Solution:
    value: float
    low: float  # infinite where the data set no limit
    high: float
    outside: bool  # the data
    discordant: bool  # the readings scatter more than the data did, which widens the interval


def solve(
    result: Result | Predictor,
    readings: float | Sequence[float],
    name: str | None = None,
    at: Mapping[str, Setting] | None = None,
    level: float = 0.95,
) -> list[Solution]:
    """The values of the input `name` at which the formula gives the mean of these readings.

    The other inputs are `at` these settings, or else their usual ones. An interval holds the values
    whose prediction interval holds the readings. Solutions outside the data's range are given only
    if there is none inside.
    """
    predictor = result if isinstance(result, Predictor) else Predictor(result, level)
    name, settings = _unknown(predictor, name), predictor.settings(at)
    measured = np.atleast_1d(np.asarray(readings, float))
    if not (len(measured) and np.isfinite(measured).all()):
        raise PotguiError("Give at least one reading of the target, as a number.")

    own_scatter = _own_scatter(predictor, measured, level)

    def miss(x: np.ndarray) -> np.ndarray:
        return predictor.value({**settings, name: x}) - measured.mean()

    def excess(x: np.ndarray) -> np.ndarray:
        """Positive where the readings would be a surprise."""
        at = predictor.band({**settings, name: x})
        scatter = np.maximum(own_scatter, at.scatter)
        return np.abs(miss(x)) - replace(at, scatter=scatter).prediction(len(measured))

    unknown = predictor.inputs[name]
    grid = _grid(*unknown.range)
    roots = _crossings(miss, grid)
    # A sign also changes across a pole.
    roots = roots[np.abs(miss(roots)) <= 1e-6 * np.ptp(predictor.result.problem.y)]
    ends = _crossings(excess, np.union1d(grid, roots))
    is_exact = predictor.fit.rss <= predictor.fit.negligible and not own_scatter
    solutions = []
    for root in roots.tolist():
        low, high = ends[ends <= root].max(initial=-np.inf), ends[ends >= root].min(initial=np.inf)
        if is_exact or not predictor.fit.freedom:
            low = high = root if predictor.fit.freedom else math.nan
        outside = bool(predictor.is_outside({**settings, name: root})[0])
        solutions.append(Solution(root, float(low), float(high), outside, own_scatter > 0))
    return [one for one in solutions if not unknown.is_outside(one.value)] or solutions


def _own_scatter(predictor: Predictor, measured: np.ndarray, level: float) -> float:
    """The half-width that the readings' scatter calls for, or 0 if the fit's explains it."""
    spare, freedom = len(measured) - 1, predictor.fit.freedom
    if not (spare and freedom and (own := measured.std(ddof=1))):
        return 0.0
    usual = max(float(predictor.deviations(measured.mean(keepdims=True))[0]), 1e-100 * own)
    is_discordant = special.fdtrc(spare, freedom, (own / usual) ** 2) < DISCORDANT
    return float(t_quantile(spare, level) * own) if is_discordant else 0.0


def _unknown(predictor: Predictor, name: str | None) -> str:
    names = [one.name for one in predictor.inputs.values() if not one.choices]
    if not names:
        raise PotguiError("The formula has no numeric input to solve for.")
    if name in names or (name is None and len(names) == 1):
        return name or names[0]
    raise PotguiError(f"Name one of the formula's inputs to solve for: {', '.join(names)}.")


def _grid(low: float, high: float) -> np.ndarray:
    margin = BEYOND * (high - low)
    parts = [np.linspace(low, high, GRID), np.linspace(low - margin, high + margin, GRID)]
    if low >= 0:  # a dilution series has most of its detail near zero
        parts.append(np.geomspace((low or 1e-3 * high) / 1e3, high or 1, GRID))
    return np.unique(np.concatenate(parts))


@np.errstate(all="ignore")
def _crossings(function: Callable[[np.ndarray], np.ndarray], grid: np.ndarray) -> np.ndarray:
    """Where the sign changes, by bisecting all such cells at once."""
    signs = np.sign(function(grid))
    cells = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    left, right = grid[cells], grid[cells + 1]
    for _ in range(45 if len(cells) else 0):
        middle = left / 2 + right / 2
        is_left = np.sign(function(middle)) == signs[cells]
        left, right = np.where(is_left, middle, left), np.where(is_left, right, middle)
    is_new_zero = (signs == 0) & (np.r_[1, signs[:-1]] != 0)
    return np.union1d(left / 2 + right / 2, grid[is_new_zero])
