"""The predictions and the constants as tables."""

from __future__ import annotations

import numpy as np

from potgui.analysis import constants, predict
from potgui.data.roles import Role
from potgui.data.values import source_names
from potgui.data.writing import csv_bytes, headed
from potgui.export.sources import steps
from potgui.formula.tree import Column, add, column_names
from potgui.lazy import pd
from potgui.learn.new_rows import new_columns
from potgui.learn.problem import Problem
from potgui.result import Result

GAP, WEIGHTLESS, EXCLUDED = "has a gap", "has weight 0", "excluded"


def coefficients_csv(result: Result) -> bytes:
    return csv_bytes(constants(result).rename(columns={"low": "low_95", "high": "high_95"}))


def predictions_csv(result: Result) -> bytes:
    return csv_bytes(predictions(result))


def predictions(result: Result, most_rows: int | None = None) -> pd.DataFrame:
    """Every row of the table, with those that the fit left out."""
    problem = result.problem
    frame, unit = problem.table.frame.iloc[:most_rows], problem.target_unit
    names = needed_columns(result)
    made = predict(result, frame).drop(columns="outside")
    made.insert(1, "residual", measured(problem)[:most_rows] - made["predicted"])
    parts = [
        pd.DataFrame({"row": np.arange(1, len(frame) + 1)}, frame.index),
        frame[names].rename(columns=lambda name: headed(name, problem.table.units.get(name))),
        made.rename(columns=lambda name: headed(name, unit)),
        pd.DataFrame({"left_out": left_out(problem)[:most_rows]}, frame.index),
    ]
    return pd.concat(parts, axis=1)


def measured(problem: Problem) -> np.ndarray:
    """In every row of the table."""
    return new_columns(problem, problem.table, [problem.target])[0][problem.target]


def needed_columns(result: Result) -> list[str]:
    """The target and the inputs, with all that they are derived from, in the table's order."""
    problem = result.problem
    both = add(Column(problem.target), result.formula)
    used = {*source_names(column_names(both), problem.derived), *steps(both, problem)}
    return [name for name in problem.table.frame.columns if name in used]


def left_out(problem: Problem) -> np.ndarray:
    """For each row of the table, why it was not fitted; empty if it was."""
    frame, roles = problem.table.frame, problem.roles
    unfitted = np.setdiff1d(np.arange(len(frame)), problem.rows, assume_unique=True)
    used = frame.iloc[unfitted][roles.used]
    has_gap = (used.isna() | used.isin([np.inf, -np.inf])).any(axis=1)
    is_weightless = (used[roles.having(Role.WEIGHT)] == 0).any(axis=1)
    reasons = np.full(len(frame), "", object)
    reasons[unfitted] = np.select([has_gap, is_weightless], [GAP, WEIGHTLESS], EXCLUDED)
    return reasons
