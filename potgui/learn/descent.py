"""Levenberg-Marquardt descent, and the slopes of the functions that it descends through."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, Self, TypeVar

import numpy as np

from potgui.lazy import linalg

# Each function's derivative, from its argument and its value.
SLOPES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "sqrt": lambda x, value: 0.5 / value,
    "exp": lambda x, value: value,
    "log": lambda x, value: 1 / x,
    "sin": lambda x, value: np.cos(x),
    "cos": lambda x, value: -np.sin(x),
    "tan": lambda x, value: 1 + value**2,
    "asin": lambda x, value: (1 - x**2) ** -0.5,
    "acos": lambda x, value: -((1 - x**2) ** -0.5),
    "atan": lambda x, value: 1 / (1 + x**2),
    "sinh": lambda x, value: np.cosh(x),
    "cosh": lambda x, value: np.sinh(x),
    "tanh": lambda x, value: 1 - value**2,
    "abs": lambda x, value: np.sign(x),
}
FIRST_DAMPING = 1e-4
PROMISING = 100  # a small gain is no reason to stop while this many times more is in sight
LEAST_DAMPING = 1e-14  # keeps the normal equations solvable when two constants do the same
MOST_DAMPING = 1e3  # a step this short that still fails means that there is no way down


class Point(Protocol):
    """A model at some values of its constants, with the best coefficients for those values."""

    residual: np.ndarray
    rss: float  # infinite where the model is undefined
    linear: int  # this many of the first constants are coefficients

    def slopes(self) -> np.ndarray:
        """The model's derivative by each constant, a row each."""

    def moved(self, step: np.ndarray) -> Self: ...


P = TypeVar("P", bound=Point)


def descend(point: P, steps: int, enough: float, floor: float = 0.0) -> P:
    """Go down until a step gains less than the share `enough`, or the error is below `floor`.

    Coefficients are not damped and each point solves for them anew: variable projection.
    """
    damping, fresh = FIRST_DAMPING, True
    while steps > 0 and floor < point.rss < np.inf and damping < MOST_DAMPING:
        if fresh:
            slopes = point.slopes()
            if len(slopes) == point.linear:
                break
            gram, pull = slopes @ slopes.T, slopes @ point.residual
            lengths = gram.diagonal() + 1e-300
            least = lengths * LEAST_DAMPING
            lengths[: point.linear] = 0
        triangle, step, failed = linalg.lapack.dposv(
            gram + np.diag(least + damping * lengths), pull
        )
        trial = point if failed else point.moved(step)
        if not failed and point.rss <= trial.rss < np.inf:
            if step @ pull < enough * point.rss:
                break
            # The valley may bend: take out what the straight step did beyond its prediction.
            bend = trial.residual - point.residual + step @ slopes
            trial = point.moved(step + linalg.lapack.dpotrs(triangle, slopes @ bend)[0])
        gain = 1 - trial.rss / point.rss
        fresh = gain > 0
        # A step that halves the error is free, so that a fit that is becoming exact gets there.
        steps -= not gain > 0.5
        if fresh:
            if gain < enough and _promise(gram, least, pull) < PROMISING * enough * point.rss:
                return trial
            point, damping = trial, damping / 10
        else:
            damping = max(damping * 10, 1e-11)
    return point


def _promise(gram: np.ndarray, least: np.ndarray, pull: np.ndarray) -> float:
    """The error that an undamped step would remove, if the model were linear."""
    return linalg.lapack.dposv(gram + np.diag(least), pull)[1] @ pull
