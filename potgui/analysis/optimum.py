"""The settings that give the highest, the lowest or a wanted value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real

import numpy as np

from potgui.analysis.prediction import Input, Predictor, Setting
from potgui.errors import PotguiError
from potgui.learn.typed.records import Bounds
from potgui.result import Result

GOALS = {"max": -1, "min": 1}
CENTRAL = 1e-3  # of the many settings that hit a value, this much pull picks those in the middle
HIT = 1e-4  # of the target's spread
RIM = 1.25  # of remoteness. A search finds the places where a formula is wrong, so it stays close
STRAYING = 1e3  # the loss for going beyond that
AT_BOUND = 1e-4  # of an input's range


@dataclass(frozen=True)
class Optimum:
    settings: dict[str, Setting]
    predicted: float
    confidence: tuple[float, float]
    prediction: tuple[float, float]
    at_bounds: tuple[str, ...]  # the inputs that a bound holds back
    outside: bool  # the data
    restrained: bool  # it would be better at a combination that no row resembles
    reached: bool  # false if no settings within the bounds give the wanted value


def optimise(
    result: Result | Predictor,
    goal: str | float = "max",
    bounds: Mapping[str, Bounds] | None = None,
    fixed: Mapping[str, Setting] | None = None,
    level: float = 0.95,
    checkpoint: Callable[[], None] = lambda: None,
) -> Optimum:
    """`goal` is "max", "min" or a value.

    The settings stay among the data, unless a bound or a fixed value lies outside its range.
    """
    from scipy.optimize import differential_evolution  # slow to import, and seldom needed

    if goal not in GOALS and not (isinstance(goal, Real) and np.isfinite(goal)):
        raise PotguiError(f"The goal must be “max”, “min” or a number, not “{goal}”.")
    predictor = result if isinstance(result, Predictor) else Predictor(result, level)
    bounds, fixed = bounds or {}, fixed or {}
    held = predictor.settings({**dict.fromkeys(bounds, 0.0), **fixed})
    free = [_Dial(one, bounds.get(n)) for n, one in predictor.inputs.items() if n not in fixed]
    if not free:
        raise PotguiError("The formula has no input that is free to change.")
    spread = np.ptp(predictor.result.problem.y)
    asked = [*fixed.items(), *((name, end) for name, ends in bounds.items() for end in ends)]
    may_stray = any(
        predictor.inputs[name].is_outside(value)
        for name, value in asked
        if name in predictor.inputs and value is not None
    )

    def settings(turns: np.ndarray) -> dict[str, Setting | np.ndarray]:
        return {**held, **{d.name: d.at(turn) for d, turn in zip(free, turns, strict=True)}}

    def loss(turns: np.ndarray) -> np.ndarray:
        checkpoint()
        turns = turns.reshape(len(free), -1)
        values = predictor.value(settings(turns))
        if isinstance(goal, str):
            losses = GOALS[goal] * (values - predictor.result.problem.y[0]) / spread
        else:
            losses = np.abs(values - goal) / spread + CENTRAL * np.square(turns - 0.5).mean(axis=0)
        if not may_stray:
            losses += STRAYING * np.log(np.fmax(predictor.remoteness(settings(turns)) / RIM, 1))
        return np.nan_to_num(losses, nan=1e30, posinf=1e30, neginf=1e30)

    box, limits = [(0, 1)] * len(free), {"maxiter": 600, "tol": 0, "atol": 1e-11}
    with np.errstate(all="ignore"):
        best = differential_evolution(
            loss, box, seed=0, vectorized=True, updating="deferred", popsize=25, **limits
        ).x
    best = np.where(np.abs(best - 0.5) > 0.5 - AT_BOUND, best.round(), best)
    chosen = {n: np.ravel(value).tolist()[0] for n, value in settings(best[:, None]).items()}
    band = predictor.band(chosen)
    value, sure, new = (float(part[0]) for part in (band.value, band.confidence, band.prediction()))
    if not np.isfinite(value):
        raise PotguiError("The formula has no value within these bounds. Widen them.")
    dials = zip(free, best.tolist(), strict=True)
    return Optimum(
        settings=chosen,
        predicted=value,
        confidence=(value - sure, value + sure),
        prediction=(value - new, value + new),
        at_bounds=tuple(d.name for d, turn in dials if turn in (0, 1) and not d.choices),
        outside=bool(predictor.is_outside(chosen)[0]),
        restrained=not may_stray and bool(predictor.remoteness(chosen)[0] > 0.99 * RIM),
        reached=isinstance(goal, str) or bool(abs(value - goal) <= HIT * spread),
    )


class _Dial:
    """An input as a number from 0 to 1."""

    def __init__(self, one: Input, bounds: Bounds | None) -> None:
        self.name, self.choices = one.name, [] if bounds else one.choices
        if not self.choices:
            ends = zip(bounds or (None, None), one.range, strict=True)
            self.low, self.high = (usual if end is None else end for end, usual in ends)
            if not -np.inf < self.low <= self.high < np.inf:
                raise PotguiError(f"The bounds of “{one.name}” must be numbers, the lower first.")

    def at(self, turns: np.ndarray) -> np.ndarray:
        if self.choices:
            return np.take(self.choices, (turns * len(self.choices)).astype(int), mode="clip")
        return self.low * (1 - turns) + self.high * turns
