"""All that least squares needs to know of any number of rows, in a fixed amount of memory."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.lazy import linalg
from potgui.learn.least_squares import Regression, neatened, regress, shown_digits
from potgui.learn.paper.selection import CHANCE_GAIN, helpful, negligible
from potgui.learn.problem import power_of_two
from potgui.learn.records import Feature, Model
from potgui.learn.task import Task

# A stream tests a new feature in every batch, so the bar is higher: chance clears it once in 1e5.
STREAM_GAIN = 2 * CHANCE_GAIN


class Tally:
    """The triangular factor of the terms and the target. It regresses as the rows would."""

    def __init__(self, terms: Sequence[Expr]) -> None:
        self.rows = 0
        self._columns: dict[Expr, np.ndarray] = {term: np.zeros(0) for term in (ONE, *terms)}
        self._y = np.zeros(0)

    def __contains__(self, term: Expr) -> bool:
        return term in self._columns

    def add(self, columns: Mapping[Expr, np.ndarray], y: np.ndarray, rows: int) -> None:
        old = np.array([*self._columns.values(), self._y])
        new = np.array([*(columns[term] for term in self._columns), y])
        *factor, self._y = compressed(np.hstack([old, new]))
        self._columns = dict(zip(self._columns, factor, strict=True))
        self.rows += rows

    def admit(self, term: Expr) -> None:
        """A term that was zero in all rows so far."""
        self._columns[term] = np.zeros_like(self._y)

    def drop(self, term: Expr) -> None:
        self._columns.pop(term, None)

    def needs(self, task: Task, term: Expr, terms: Sequence[Expr]) -> bool:
        """Whether `term`, beside the other `terms`, removes more error than chance would."""
        fit = self._regression([*(other for other in terms if other != term), term])[0]
        if len(terms) - 1 not in fit.kept or self.rows < 2 * len(terms):  # too few to judge by
            return False
        gain = fit.coefficients[-1] ** 2 / fit.variances[-1]
        return gain > max(self._chance(fit), negligible(task) * self._total)

    def model(self, task: Task, terms: Sequence[Expr]) -> Model:
        """The regression on those of `terms` that help."""
        if (fit := self._regression(terms)[0]).kept.size:
            terms = helpful(task, terms, fit, self._chance(fit), self._total)
        fit, to_user = self._regression(terms)
        total, freedom = self._total or 1, max(self.rows - len(terms), 1)
        coefficients = (fit.coefficients * to_user).tolist()
        if fit.rss <= task.exact * total:
            coefficients = neatened(coefficients).tolist()
        std_errors = np.sqrt(fit.variances * fit.rss / freedom) * to_user
        importances = fit.coefficients**2 / fit.variances / total
        lengths = np.array([linalg.norm(self._columns[terms[place]]) for place in fit.kept])
        # The digits depend on shares of the total alone, so any problem's total will do.
        share = task.problem.total / total
        effects = np.abs(coefficients) * lengths / self._y_scale * math.sqrt(share)
        digits = shown_digits(effects, fit.rss * share, task.problem)
        facts = fit.kept, std_errors, importances, digits
        features = tuple(
            Feature(terms[place], coefficient, *rest)
            for coefficient, place, *rest in zip(
                coefficients, *(array.tolist() for array in facts), strict=True
            )
        )
        rmse = math.sqrt(fit.rss) * self._y_scale / linalg.norm(self._columns[ONE])
        return Model(features, fit.rss / total, rmse)

    @property
    def _y_scale(self) -> float:
        return float(power_of_two(np.abs(self._y).max()))

    @property
    def _total(self) -> float:
        return self._regression([ONE])[0].rss

    def _chance(self, fit: Regression) -> float:
        return STREAM_GAIN * fit.rss / max(self.rows - len(fit.kept), 1)

    def _regression(self, terms: Sequence[Expr]) -> tuple[Regression, np.ndarray]:
        """In scales at which squares are safe, with the factors that give the user's units."""
        columns = np.array([self._columns[term] for term in terms])
        scales = power_of_two(np.abs(columns).max(axis=1))
        fit = regress(columns / scales[:, None], self._y / self._y_scale)
        return fit, self._y_scale / scales[fit.kept]


def compressed(columns: np.ndarray) -> np.ndarray:
    """Columns, a row each, that are no longer than they are many but have the same products."""
    return linalg.qr(columns.T, mode="raw", overwrite_a=True, check_finite=False)[1].T
