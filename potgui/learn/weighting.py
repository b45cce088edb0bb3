"""Errors that are proportional to the target."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from potgui.learn.problem import Problem, normalised

BLENDS = (1e9, 1.0, 0.03)  # constant errors, relative ones, and a mixture
WIDEST = 1e60  # ratio of sizes; the squares of wider weights would leave the range of a float
TRUSTED_RATIO = 2  # a fit further from the target than this says little about its size


def sizes(y: np.ndarray, fitted: np.ndarray | None = None) -> np.ndarray:
    """What each row's error is proportional to. A zero counts as the smallest other value.

    Fitted values are better than measured ones, which give low readings too much weight.
    """
    size = np.abs(y)
    size = np.maximum(size, max(size[size > 0].min(initial=size.max() or 1), size.max() / WIDEST))
    if fitted is None:
        return size
    return np.clip(np.abs(fitted), size / TRUSTED_RATIO, size * TRUSTED_RATIO)


def reweighted(problem: Problem, spreads: np.ndarray) -> Problem:
    """The problem whose errors are in proportion to `spreads`, on top of the user's weights."""
    roots = problem.root_weights * (spreads.min() / spreads)
    return replace(problem, root_weights=normalised(roots))


def weighted_for(problem: Problem, errors: str) -> Problem:
    return reweighted(problem, sizes(problem.y)) if errors == "relative" else problem


@np.errstate(all="ignore")
def misfit(problem: Problem, fitted: np.ndarray, spreads: np.ndarray, exact: float) -> float:
    """Minus twice the log likelihood of a row, if errors are in proportion to `spreads`."""
    spreads = np.maximum(spreads, sizes(problem.y).min() / TRUSTED_RATIO)
    typical = np.exp(np.mean(np.log(spreads)))
    error = problem.errors(fitted) * (typical / spreads)
    rss = float(error @ error)
    return math.log(max(rss, exact * problem.total)) if rss < math.inf else math.inf


def likeliest_blend(problem: Problem, fitted: np.ndarray) -> float:
    """Which of BLENDS describes these errors best."""
    return min(BLENDS, key=lambda b: misfit(problem, fitted, blended(problem.y, b, fitted), 1e-99))


def blended(y: np.ndarray, blend: float, fitted: np.ndarray | None = None) -> np.ndarray:
    """Spreads that are relative for large values, and constant below `blend` times the median."""
    return np.hypot(y if fitted is None else fitted, blend * np.median(sizes(y)))
