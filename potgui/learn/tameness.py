"""Whether a formula can be trusted a little outside its rows, where new rows often lie.

Terms that cancel, or that rest on a few far rows, fit well and make predictions there unsure.
"""

from __future__ import annotations

import math

import numpy as np

STRETCH = 0.25  # the rows are moved so much further from their middle
TAME = 3.0  # error variances that each constant may add to the predictions there, in all


def is_graded(values: np.ndarray) -> np.ndarray:
    """Whether there are more than two different values, along the last axis."""
    low, high = values.min(axis=-1, keepdims=True), values.max(axis=-1, keepdims=True)
    return ((low < values) & (values < high)).any(axis=-1)


def stretched(values: np.ndarray) -> np.ndarray:
    """A column keeps its sign, and one with two values stays as it is."""
    if not is_graded(values):
        return values
    low, high = values.min(), values.max()
    moved = values + STRETCH * (values - values.mean())
    return np.clip(moved, values / 2 if low >= 0 else None, values / 2 if high <= 0 else np.inf)


def wildness(variance: float, constants: int, rows: int) -> float:
    """What a price gains if the stretched rows' predictions have this many error variances."""
    return rows * math.log1p(max(variance - TAME * constants, 0) / rows)
