"""The rows that shapes are fitted to, and the count of the work done on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from potgui.formula.tree import Expr
from potgui.learn.problem import Problem
from potgui.learn.refit import number_slopes
from potgui.learn.tameness import is_graded
from potgui.learn.task import Task

LOG_OF_ZERO = -150.0  # below the column's typical log: any root of it is lost in rounding


@dataclass
class Meter:
    """Work is counted in units of about a microsecond, but from sizes and never from a clock."""

    checkpoint: Callable[[], None]
    work: float = 0.0

    def charge(self, work: float) -> None:
        self.work += work
        self.checkpoint()


class Rows:
    """The search's columns (`atoms`) with their logs, and the weighted target."""

    def __init__(
        self,
        problem: Problem,
        atoms: Sequence[Expr],
        pinned: Sequence[Expr],
        task: Task,
        meter: Meter,
    ) -> None:
        self.meter, self.count = meter, len(problem)
        self.operations = task.settings.functions
        self.target, self.y = problem.y, problem.response
        self.weights = problem.root_weights / problem.y_scale
        # An error that counts as none.
        self.floor = max(task.exact * problem.total, problem.rounding)
        self.columns = np.array([problem.values(atom) for atom in atoms]).reshape(-1, self.count)
        self.positive: list[bool] = [bool(column.min() > 0) for column in self.columns]
        self.some = self.columns[:, :: max(self.count // 12, 1)]  # enough rows to tell a sign by
        # Every curve through two values is a line, so only graded columns get curves.
        self.graded = is_graded(self.columns)
        self.negative = self.columns < 0
        self.signed = self.negative.any(axis=1)
        present = self.columns != 0
        logs = np.log(np.abs(np.where(present, self.columns, 1)))
        self.centres = logs.sum(axis=1) / np.maximum(present.sum(axis=1), 1)
        self.logs = np.where(present, logs - self.centres[:, None], LOG_OF_ZERO)
        # Pinned terms are in every fit, beside the shape. Their slopes let their constants follow.
        ones = np.ones(self.count)
        parts = [problem.values(term) for term in pinned]
        parts += [slope for term in pinned for slope in number_slopes(term, ones, problem.columns)]
        given = np.nan_to_num(parts, posinf=0, neginf=0).reshape(-1, self.count)
        given = given[given.any(axis=1)]
        given /= np.abs(given).max(axis=1, keepdims=True)
        self.given = given * problem.root_weights

    def with_target(self, target: np.ndarray, slope: np.ndarray) -> Rows:
        """For a function of y. `slope` is how fast y changes with it."""
        other, usable = copy(self), np.isfinite(target * slope)
        other.target = np.where(usable, target, 0)
        other.weights = np.where(usable, slope * self.weights, 0)
        other.y, other.given = other.target * other.weights, self.given[:0]
        return other

    def price(self, rss: float, cost: float, trust: float) -> float:
        """`trust` is how many rows the error is believed to speak for."""
        return trust * math.log(max(rss, self.floor)) + cost
