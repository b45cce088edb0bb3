"""The columns behind a formula, traced through derived columns to those of the source."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from potgui.data.values import column_values, date_origins
from potgui.formula.tree import Expr, column_names
from potgui.learn.problem import Problem


@dataclass(frozen=True)
class Input:
    """A category has levels; any other column has the range that was fitted."""

    name: str
    unit: str | None
    levels: tuple[str | float, ...] = ()
    span: tuple[float, float] | None = None
    origin: pd.Timestamp | None = None  # a date counts seconds from it

    @property
    def is_text(self) -> bool:
        return any(isinstance(level, str) for level in self.levels)


def steps(formula: Expr, problem: Problem) -> dict[str, Expr]:
    """The derived columns that the formula needs, each after those that it is made from."""
    needed: dict[str, Expr] = {}
    for name in column_names(formula):
        if name in problem.derived:
            needed |= {**steps(problem.derived[name], problem), name: problem.derived[name]}
    return needed


def inputs(formula: Expr, problem: Problem) -> list[Input]:
    """The source's own columns that the formula needs, in the table's order."""
    derived, frame = steps(formula, problem), problem.table.frame
    used = {name for expr in (formula, *derived.values()) for name in column_names(expr)}
    names = [name for name in frame.columns if name in used and name not in derived]
    unfitted = [name for name in names if name not in problem.columns]
    origins = {**date_origins(frame, unfitted), **problem.origins}
    columns = dict(problem.columns)
    for name, values in column_values(frame, unfitted, origins).items():
        columns[name] = values[problem.rows]
    return [_input(name, columns[name], origins, problem) for name in names]


def _input(
    name: str, values: np.ndarray, origins: Mapping[str, pd.Timestamp], problem: Problem
) -> Input:
    origin = origins.get(name)
    unit = problem.units.get(name) if origin is None else f"s since {origin}"
    levels = tuple(node.level for node in problem.levels if node.name == name)
    span = None if levels else (float(np.nanmin(values)), float(np.nanmax(values)))
    return Input(name, unit, levels, span, origin)
