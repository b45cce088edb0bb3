"""Whether a formula can be trusted between its rows and a little outside, where new rows lie.

Terms that cancel, that rest on a few far rows, or that vanish at the rows as a wave in step with
them does, fit well and make predictions there unsure.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from potgui.formula.tree import Column, Columns, Expr, inputs_of
from potgui.learn.problem import Problem

STRETCH = 0.25  # the rows are moved so much further from their middle
GOLDEN = (math.sqrt(5) - 1) / 2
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


def between(values: np.ndarray) -> np.ndarray:
    """Each moved some of the way to the next higher one, by shares that no wave keeps step with."""
    if not is_graded(values):
        return values
    levels, places = np.unique(values, return_inverse=True)
    shares = 0.2 + 0.6 * (np.arange(len(values)) * GOLDEN % 1)
    return values + shares * np.diff(levels, append=levels[-1])[places]


def wildness(variance: float, constants: int, rows: int) -> float:
    """What a price gains if the moved rows' predictions have this many error variances."""
    return rows * math.log1p(max(variance - TAME * constants, 0) / rows)


def moved_columns(
    problem: Problem, formula: Expr, move: Callable[[np.ndarray], np.ndarray]
) -> Columns:
    """The problem's columns, with the quantities that the formula reads moved."""
    quantities = (node.name for node in inputs_of([formula]) if isinstance(node, Column))
    return {**problem.columns, **{name: move(problem.columns[name]) for name in quantities}}
