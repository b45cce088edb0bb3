"""A typed formula at some values of its constants, in the form that the descent needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import numpy as np

from potgui.formula.calculus import derivative
from potgui.formula.tree import Expr, column_names, evaluate
from potgui.learn.least_squares import regress
from potgui.learn.problem import Problem, power_of_two


class Form:
    """The formula is linear in its first `linear` constants, which are solved for, not searched."""

    def __init__(
        self,
        formula: Expr,
        limits: Mapping[str, tuple[float, float]],
        checkpoint: Callable[[], None],
    ) -> None:
        self.formula, self.checkpoint = formula, checkpoint
        slopes = {name: derivative(formula, name) for name in limits}
        linear: list[str] = []
        for name, slope in slopes.items():
            if not {name, *linear} & set(column_names(slope)):
                linear.append(name)
        self.linear = len(linear)
        self.names = [*linear, *(name for name in limits if name not in linear)]
        self.slopes = [slopes[name] for name in self.names]
        self.low, self.high = np.array([limits[name] for name in self.names]).reshape(-1, 2).T


class Point:
    def __init__(self, problem: Problem, form: Form, values: np.ndarray) -> None:
        form.checkpoint()
        self.problem, self.form, self.linear = problem, form, form.linear
        self.values = np.clip(values, form.low, form.high)
        self.values[: self.linear] = 0
        self.residual = problem.response - self._rows([form.formula])[0]
        self.scales = np.ones(len(values))  # of the slopes, which keeps their squares finite
        self.rss = math.inf
        columns = self._rows(form.slopes[: self.linear])
        if not (np.isfinite(columns).all() and np.isfinite(self.residual).all()):
            return
        if self.linear:
            sizes = power_of_two(np.abs(columns).max(axis=1))
            fit = regress(columns / sizes[:, None], self.residual)
            self.values[fit.kept] = fit.coefficients / sizes[fit.kept]
            self.values = np.clip(self.values, form.low, form.high)
            self.residual = self.residual - self.values[: self.linear] @ columns
        self.rss = float(
            np.nan_to_num(self.residual @ self.residual, nan=math.inf, posinf=math.inf)
        )

    def slopes(self) -> np.ndarray:
        # Where a root or a power meets zero, its value does not move with the constants.
        slopes = np.nan_to_num(self._rows(self.form.slopes), posinf=0, neginf=0)
        self.scales = power_of_two(np.abs(slopes).max(axis=1, initial=0))
        return slopes / self.scales[:, None]

    def moved(self, step: np.ndarray) -> Point:
        return Point(self.problem, self.form, self.values + step / self.scales)

    def _rows(self, formulas: list[Expr]) -> np.ndarray:
        problem = self.problem
        known = {**problem.columns, **dict(zip(self.form.names, self.values, strict=True))}
        rows = np.array([evaluate(formula, known, len(problem)) for formula in formulas])
        return rows.reshape(-1, len(problem)) / problem.y_scale * problem.root_weights
