"""The numbers that a method learns from: the complete rows of the chosen columns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from potgui.data.roles import Role, Roles
from potgui.data.table import Table
from potgui.data.values import column_values, date_origins
from potgui.errors import PotguiError
from potgui.formula.parser import parse
from potgui.formula.tree import Column, Columns, Expr, Level, evaluate, walk
from potgui.lazy import pd
from potgui.wording import with_unit


@dataclass(frozen=True, eq=False)
class Problem:
    target: str
    y: np.ndarray
    inputs: tuple[Column | Level, ...]
    columns: Columns  # in the table's order
    root_weights: np.ndarray  # their squares average one
    rows: np.ndarray  # where the rows stand in the table
    rows_with_gaps: int
    excluded: frozenset[int]  # the rows of the table that the user has left out
    units: Mapping[str, str]
    origins: Mapping[str, pd.Timestamp]  # a date counts seconds from its origin
    table: Table
    roles: Roles
    derived: Mapping[str, Expr]  # the formulas of the table's computed columns

    def __len__(self) -> int:
        return len(self.y)

    def values(self, expr: Expr) -> np.ndarray:
        return evaluate(expr, self.columns, len(self))

    @property
    def target_unit(self) -> str:
        return self.units.get(self.target, "")

    def title(self, name: str) -> str:
        return with_unit(name, self.units.get(name))

    @cached_property
    def deviations(self) -> np.ndarray | None:
        """The target's standard deviation in each row, if a column states it."""
        return next(map(self.column, self.roles.having(Role.DEVIATION)), None)

    def column(self, name: str) -> np.ndarray:
        """Any column of the table, in the problem's rows."""
        if name in self.columns:
            return self.columns[name]
        frame = self.table.column(name).to_frame()
        return column_values(frame, [name], date_origins(frame, [name]))[name][self.rows]

    @cached_property
    def levels(self) -> list[Level]:
        return [node for node in self.inputs if isinstance(node, Level)]

    def levels_of(self, name: str) -> tuple[str | float, ...]:
        """None, unless the column is a category."""
        return tuple(node.level for node in self.levels if node.name == name)

    @cached_property
    def baselines(self) -> set[Level]:
        """The first level of each category. The constant stands for it, as is usual."""
        return set({node.name: node for node in reversed(self.levels)}.values())

    def parse(self, text: str, constants: bool = False) -> Expr:
        """A typed formula over the inputs."""
        categories = {node.name for node in self.levels}
        expr = parse(text, [*self.columns, self.target], self.levels, constants)
        for node in walk(expr):
            if node == Column(self.target):
                raise PotguiError(f"“{self.target}” is the target, and cannot explain itself.")
            if isinstance(node, Column) and node.name in categories:
                example = next(level for level in self.levels if level.name == node.name)
                raise PotguiError(f"“{node.name}” is a category. Use a level, as in {example!r}.")
        return expr

    @cached_property
    def y_scale(self) -> float:
        return float(power_of_two(np.abs(self.y).max()))

    @cached_property
    def response(self) -> np.ndarray:
        """The target as the regressions see it: weighted, and scaled so that squares are safe."""
        return self.y / self.y_scale * self.root_weights

    @cached_property
    def total(self) -> float:
        """The response's sum of squares about its mean."""
        mean = self.response @ self.root_weights / len(self)
        return float(np.square(self.response - mean * self.root_weights).sum())

    @cached_property
    def rounding(self) -> float:
        """A sum of squared errors this small is the arithmetic's own."""
        return float(self.response @ self.response) * (16 * np.finfo(float).eps) ** 2

    def errors(self, fitted: np.ndarray) -> np.ndarray:
        """What these values leave of the response."""
        return (self.y - fitted) / self.y_scale * self.root_weights

    def sample(self, count: int) -> Problem:
        """At most `count` rows, the same on every call."""
        if len(self) <= count:
            return self
        return self.only(np.sort(np.random.default_rng(0).choice(len(self), count, replace=False)))

    def only(self, keep: np.ndarray) -> Problem:
        """With the rows at these places."""
        return replace(
            self,
            y=self.y[keep],
            columns={name: values[keep] for name, values in self.columns.items()},
            root_weights=normalised(self.root_weights[keep]),
            rows=self.rows[keep],
        )

    def without(self, places: tuple[int, ...]) -> Problem:
        return self.only(np.delete(np.arange(len(self)), places)) if places else self


def power_of_two(size: np.ndarray) -> np.ndarray:
    """A scale near `size` that divides without rounding."""
    return np.ldexp(0.5, np.frexp(size)[1])


def normalised(root_weights: np.ndarray) -> np.ndarray:
    relative = root_weights / root_weights.max()
    return relative / np.sqrt(np.mean(relative**2))
