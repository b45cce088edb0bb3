"""A fitted formula as a linear function of its constants, which it is near their best values."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from potgui.formula.tree import Columns, Expr, free_numbers
from potgui.learn.least_squares import regress
from potgui.learn.problem import Problem, power_of_two
from potgui.learn.refit import number_slopes
from potgui.learn.weighting import sizes

RESOLUTION = 1e-9  # of the target's spread; smaller errors are rounding, and mean nothing
ALONE = 1 - 1e-9  # a row of this leverage settles a constant by itself, and has no error


class Linearised:
    """The constants are the formula's free numbers.

    An error is measured in its row's `spread`, which is the same in all rows unless errors are
    relative, and is then weighted.
    """

    def __init__(self, problem: Problem, formula: Expr, errors: str) -> None:
        self.problem, self.formula, self.is_relative = problem, formula, errors == "relative"
        self.fitted = problem.values(formula)
        spreads = sizes(problem.y, self.fitted) if self.is_relative else np.array(problem.y_scale)
        self._least_spread = spreads.min()
        self.roots = problem.root_weights / spreads
        self.errors = (problem.y - self.fitted) * self.roots
        self.rss = float(self.errors @ self.errors)
        slopes = self._slopes(problem.columns, self.roots)
        self._scales = power_of_two(np.abs(slopes).max(axis=1, keepdims=True))
        self._fit = regress(slopes / self._scales, self.errors)
        self.constants = len(self._fit.kept)  # that the data can tell apart
        self.freedom = len(problem) - self.constants
        self.deviation = math.sqrt(self.rss / self.freedom) if self.freedom else math.nan

    def spreads(self, predicted: np.ndarray) -> np.ndarray:
        return np.fmax(np.abs(predicted) * self.is_relative, self._least_spread)

    def variances(self, columns: Columns, roots: np.ndarray) -> np.ndarray:
        """Of the formula times `roots` at these inputs, as a multiple of one error's variance."""
        slopes = (self._slopes(columns, roots) / self._scales)[self._fit.kept]
        return np.square(self._fit.inverse.T @ slopes).sum(axis=0)

    @cached_property
    def leverages(self) -> np.ndarray:
        """How far each row pulls the fit towards itself, from 0 to 1."""
        return np.minimum(self.variances(self.problem.columns, self.roots), 1)

    @cached_property
    def studentised(self) -> np.ndarray:
        """Each error in the standard deviations that the other rows would expect of it."""
        own = self.errors / np.sqrt(np.where(self.leverages < ALONE, 1 - self.leverages, np.inf))
        others = np.maximum(self.rss - own**2, self.negligible) / max(self.freedom - 1, 1)
        return own / np.sqrt(others) * (self.freedom > 1)

    @cached_property
    def negligible(self) -> float:
        """A sum of squared errors that is as good as none."""
        y = self.problem.y
        variation = np.maximum(np.abs(y - np.median(y)), 1e-5 * np.abs(y)) * self.roots
        return RESOLUTION**2 * float(variation @ variation) or math.ulp(0)

    @np.errstate(all="ignore")
    def _slopes(self, columns: Columns, roots: np.ndarray) -> np.ndarray:
        """A row for each constant. Free numbers of one name are one constant."""
        by_constant: dict[object, np.ndarray] = {}
        slopes = number_slopes(self.formula, roots, columns)
        for number, slope in zip(free_numbers(self.formula), slopes, strict=True):
            key = number.name or object()
            by_constant[key] = by_constant.get(key, 0) + slope * float(number.multiple)
        rows = np.reshape(list(by_constant.values()), (len(by_constant), len(roots)))
        # Where a root or a power meets zero, its value does not move with the constants.
        return np.nan_to_num(rows, copy=False, posinf=0, neginf=0)
