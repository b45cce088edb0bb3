"""Rows and inputs that deserve a second look."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from potgui.analysis.uncertainty import linearised
from potgui.formula.digits import significant
from potgui.formula.tree import column_names
from potgui.lazy import pd, special
from potgui.learn.least_squares import standardised
from potgui.learn.linearised import Linearised
from potgui.learn.outliers import gross_outliers
from potgui.learn.problem import Problem
from potgui.result import Result

INFLUENTIAL = 0.8  # Cook's distance; without such a row, the constants move by about their errors
NEAR_COPY = 0.998  # correlation
COPY_ROWS = 2000  # are enough to see a copy
LONE = {50: 1, 10: 4}  # from so many rows, a value is lone at so many ranges from the others
TAIL = 4  # times the median
FEWEST_COPY_ROWS = 6  # with fewer, chance makes copies


@dataclass(frozen=True)
class Copy:
    """An input that is nearly another column, perhaps in other units."""

    name: str
    original: str
    correlation: float
    of_target: bool

    def __str__(self) -> str:
        risk = (
            "If it was computed from the target, it explains nothing."
            if self.of_target
            else "The data can hardly tell which of the two matters."
        )
        alike = f"correlation {self.correlation:.4f}"
        return f"“{self.name}” is nearly a copy of “{self.original}” ({alike}). {risk}"


@dataclass(frozen=True)
class Lone:
    """A value of the target that is far from all others."""

    row: int
    value: float
    others: tuple[float, float]

    def __str__(self) -> str:
        value, low, high = (significant(x, 4) for x in (self.value, *self.others))
        return (
            f"The formula rests on row {self.row + 1} alone: the target is {value} there, and "
            f"{low} to {high} in all other rows. Check that it is a measurement."
        )


def diagnostics(result: Result, fit: Linearised | None = None) -> pd.DataFrame:
    """A row for each fitted row, indexed by its place in the table, from zero."""
    problem, fit = result.problem, fit or linearised(result)
    t, leverages = fit.studentised, fit.leverages
    in_all_rows = t**2 * fit.freedom / np.maximum(fit.freedom - 1 + t**2, 1)
    influence = in_all_rows * leverages / np.maximum(1 - leverages, 1e-9) / max(fit.constants, 1)
    ranks = np.empty(len(t))
    ranks[np.argsort(t)] = np.arange(len(t))
    outlier = np.zeros(len(t), bool)
    outlier[gross_outliers(problem, result.model)] = True
    table = {
        "measured": problem.y,
        "fitted": fit.fitted,
        "residual": problem.y - fit.fitted,
        "studentised": t,
        "normal_quantile": special.ndtri((ranks + 0.625) / (len(t) + 0.25)),  # Blom's places
        "leverage": leverages,
        "influence": influence,
        "influential": influence > INFLUENTIAL,
        "outlier": outlier,
    }
    return pd.DataFrame(table, index=problem.rows)


def lone_value(problem: Problem, outliers: Collection[int]) -> Lone | None:
    """A law can bend to reach it, and then it is no outlier. A tail of many decades has none."""
    y = problem.y
    place = int(np.abs(y - np.median(y)).argmax())
    others = np.delete(y, place)
    sizes = np.abs(others)
    ranges = next((far for rows, far in LONE.items() if len(y) >= rows), np.inf)
    is_far = np.ptp(others) and np.abs(others - y[place]).min() > ranges * np.ptp(others)
    is_tail = sizes.max() > TAIL * np.median(sizes)
    if not is_far or is_tail or problem.rows[place] in outliers:
        return None
    return Lone(int(problem.rows[place]), float(y[place]), (others.min(), others.max()))


def near_copies(result: Result) -> list[Copy]:
    """Those that bear on the formula. A sole input may follow the target as closely as it likes."""
    problem = result.problem.sample(COPY_ROWS)
    numbers = {name: values for name, values in problem.columns.items() if values.dtype != object}
    used = [name for name in column_names(result.formula) if name in numbers]
    if len(problem.columns) < 2 or len(problem) < FEWEST_COPY_ROWS:
        return []
    numbers[problem.target] = problem.y
    names, table = list(numbers), np.array(list(numbers.values()))
    table = standardised(table / (np.abs(table).max(axis=1, keepdims=True) + 1e-300))
    correlations = table[[names.index(name) for name in used]] @ table.T / len(problem)
    return [
        Copy(used[i], names[j], float(correlations[i, j]), names[j] == problem.target)
        for i, j in np.argwhere(np.abs(correlations) > NEAR_COPY).tolist()
        if names[j] not in used[: i + 1]
    ]
