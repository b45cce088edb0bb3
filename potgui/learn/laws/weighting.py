"""Errors that are proportional to the target."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from potgui.learn.problem import Problem

TRUSTED_RATIO = 2  # a fit further from the target than this says little about its size


def sizes(y: np.ndarray, fitted: np.ndarray | None = None) -> np.ndarray:
    """What each row's error is proportional to. A zero counts as the smallest other value.

    Fitted values are better than measured ones, which give low readings too much weight.
    """
    size = np.abs(y)
    size = np.maximum(size, size[size > 0].min(initial=size.max() or 1))
    if fitted is None:
        return size
    return np.clip(np.abs(fitted), size / TRUSTED_RATIO, size * TRUSTED_RATIO)


def reweighted(problem: Problem, spreads: np.ndarray) -> Problem:
    """The problem whose errors are in proportion to `spreads`, on top of the user's weights."""
    roots = problem.root_weights * (spreads.min() / spreads)
    return replace(problem, root_weights=roots / np.sqrt(np.mean(roots**2)))
