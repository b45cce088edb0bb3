"""The least-squares surface that predicts most nearly as the average of all surfaces does."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.learn.surface.averaging import Average, average
from potgui.learn.surface.effects import Effects
from potgui.learn.task import Task

MOST_ROWS = 200  # with more, each real effect pays for itself in the search for sparse polynomials
MOST_INPUTS = 60
SPARE_ROWS = 3  # are left to estimate the error from
WORTH = 0.3  # error variances, summed over the rows, by which a product must bring it nearer
RIDGE = 1e-10  # lets collinear effects be solved for, and so be recognised:
COLLINEAR = 1e6  # one has this many times the variance that it would have alone
STARTS = 3
UNCONVINCING = 0.5  # about one table of pure noise in twenty-five has a lower price


@dataclass(frozen=True)
class Surface:
    terms: list[Expr]
    cost: float  # added to rows × log(error variance), it gives the price of the average


def surface(task: Task, pinned: list[Expr]) -> Surface | None:
    """None where the table or the user's choices do not suit one, or the data show none."""
    problem, given = task.problem, list(dict.fromkeys([ONE, *pinned]))
    most = min(len(problem) - SPARE_ROWS, task.settings.max_terms) - len(given)
    is_small = len(problem) <= MOST_ROWS and len(task.inputs) <= MOST_INPUTS
    if not (is_small and most > 0 and task.steering.allows(ONE)):
        return None
    effects = Effects(task, given)
    if not effects.effects:
        return None
    mean = average(effects, task.checkpoint)
    if mean.price > UNCONVINCING or not (chosen := _nearest(effects, mean, most)).any():
        return None
    error = effects.target - _coefficients(effects, chosen[None])[0] @ effects.columns
    cost = mean.price - len(problem) * math.log(max(error @ error, RIDGE))
    return Surface([*given, *effects.written(chosen)], cost)


def _coefficients(effects: Effects, choices: np.ndarray) -> np.ndarray:
    """By least squares, for each row of `choices`; NaN where the chosen effects are collinear."""
    gram = effects.columns @ effects.columns.T
    masked = gram * choices[:, None] * choices[:, :, None]
    inverses = np.linalg.inv(masked + RIDGE * np.diag(gram.diagonal()))
    inflations = np.diagonal(inverses, axis1=1, axis2=2) * gram.diagonal() * choices
    coefficients = np.vecdot(inverses, (effects.columns @ effects.target * choices)[:, None])
    return np.where(inflations.max(axis=1, keepdims=True) < COLLINEAR, coefficients, np.nan)


def _nearest(effects: Effects, mean: Average, most: int) -> np.ndarray:
    """Which effects to keep: from the best few starts, take one in or out while that helps."""
    worths = (WORTH * mean.unexplained * effects.is_product + RIDGE) / effects.freedom**2

    def losses(choices: np.ndarray) -> np.ndarray:
        gaps, counts = _coefficients(effects, choices) - mean.coefficients, choices.sum(axis=1)
        distances = np.vecdot(gaps @ effects.metric, gaps)
        return np.where((counts > most) | np.isnan(distances), np.inf, distances + choices @ worths)

    def descended(choice: np.ndarray) -> np.ndarray:
        while True:
            near = np.vstack([choice, choice ^ np.eye(len(choice), dtype=bool)])
            if not (best := losses(near).argmin()):
                return choice
            choice = near[best]

    sizes = np.square(mean.coefficients) * effects.metric.diagonal()
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    starts = ranks < np.arange(min(len(ranks), most) + 1)[:, None]
    ends = np.array([descended(start) for start in starts[np.argsort(losses(starts))[:STARTS]]])
    return ends[losses(ends).argmin()]
