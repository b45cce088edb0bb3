"""The columns behind a formula, traced through derived columns to those of the source."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from potgui.data.values import source_names
from potgui.formula.tree import Expr, column_names
from potgui.learn.problem import Problem

if TYPE_CHECKING:
    from pandas import Timestamp


@dataclass(frozen=True)
class Input:
    """A category has levels; any other column has the range that was fitted."""

    name: str
    unit: str | None
    levels: tuple[str | float, ...] = ()
    span: tuple[float, float] | None = None
    origin: Timestamp | None = None  # a date counts seconds from it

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
    used = set(source_names(column_names(formula), problem.derived))
    return [described(name, problem) for name in problem.table.frame.columns if name in used]


def described(name: str, problem: Problem) -> Input:
    column = problem.table.frame[name]
    origin = problem.origins.get(name, column.min()) if column.dtype.kind == "M" else None
    unit = problem.units.get(name) if origin is None else f"s since {origin}"
    if levels := problem.levels_of(name):
        return Input(name, unit, levels, None, origin)
    values = problem.column(name)
    return Input(name, unit, (), (float(np.nanmin(values)), float(np.nanmax(values))), origin)
