"""The numbers that a method learns from: the complete rows of the chosen columns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from potgui.data.roles import Role, Roles, is_text
from potgui.data.table import Table
from potgui.data.values import column_values, date_origins, is_present, source_names, with_derived
from potgui.errors import PotguiError
from potgui.formula.parser import parse, unknown_column
from potgui.formula.tree import Column, Columns, Expr, Level, evaluate, walk
from potgui.lazy import pd

FEWEST_ROWS = 3
MOST_LEVELS = 200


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
    def ignored(self) -> Mapping[str, str]:
        """The reasons, for the columns that were not wanted by default."""
        return self.roles.reasons

    @property
    def target_unit(self) -> str:
        return self.units.get(self.target, "")

    @cached_property
    def deviations(self) -> np.ndarray | None:
        """The target's standard deviation in each row, if a column states it."""
        return next(map(self.column, self.roles.having(Role.DEVIATION)), None)

    def column(self, name: str) -> np.ndarray:
        """Any column of the table, in the problem's rows."""
        frame = self.table.frame
        if name in self.columns:
            return self.columns[name]
        if name not in frame:
            raise unknown_column(name, list(frame.columns))
        return column_values(frame, [name], date_origins(frame, [name]))[name][self.rows]

    def new_columns(self, table: Table, names: list[str]) -> tuple[Columns, np.ndarray]:
        """These inputs in other rows, and which of those have no gap or unknown level.

        A derived column that is missing is computed.
        """
        frame = table.frame
        missing = {name: expr for name, expr in self.derived.items() if name not in frame}
        sources = source_names(names, missing)
        for name in sources:
            if name not in frame:
                raise unknown_column(name, list(frame.columns))
            if (unit := table.units.get(name)) and unit != self.table.units.get(name, unit):
                raise PotguiError(
                    f"“{name}” is in {unit} here, but was in {self.table.units[name]} in the fit."
                )
        origins = date_origins(self.table.frame, list({*sources} - {*self.columns}))
        columns = column_values(frame, sources, {**self.origins, **origins})
        known = np.ones(len(frame), bool)
        for name, values in columns.items():
            if (values.dtype == object) != is_text(self.table.frame[name]):
                raise PotguiError(f"“{name}” must hold what it held in the fit: numbers or text.")
            levels = [node.level for node in self.levels if node.name == name]
            known &= pd.Series(values).isin(levels).to_numpy() if levels else is_present(values)
        return with_derived(columns, names, missing, len(frame)), known

    def new_root_weights(self, frame: pd.DataFrame) -> np.ndarray:
        """Of other rows, on the scale of the problem's own; NaN where they state none."""
        names = self.roles.having(Role.WEIGHT, Role.DEVIATION)
        if any(name not in frame or is_text(frame[name]) for name in names):
            return np.full(len(frame), np.nan)
        own = stated_roots({n: self.column(n) for n in names}, self.roles, np.ones(len(self), bool))
        roots = stated_roots(column_values(frame, names, {}), self.roles, np.ones(len(frame), bool))
        return roots * (self.root_weights[0] / own[0])

    @cached_property
    def levels(self) -> list[Level]:
        return [node for node in self.inputs if isinstance(node, Level)]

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

    def sample(self, count: int) -> Problem:
        """The same `count` rows on every call."""
        return self.only(np.sort(np.random.default_rng(0).choice(len(self), count, replace=False)))

    def only(self, keep: np.ndarray) -> Problem:
        """With the rows at these places."""
        return replace(
            self,
            y=self.y[keep],
            columns={name: values[keep] for name, values in self.columns.items()},
            root_weights=_normalised(self.root_weights[keep]),
            rows=self.rows[keep],
        )


def power_of_two(size: np.ndarray) -> np.ndarray:
    """A scale near `size` that divides without rounding."""
    return np.ldexp(0.5, np.frexp(size)[1])


def make_problem(
    table: Table,
    roles: Roles,
    excluded: frozenset[int] = frozenset(),
    derived: Mapping[str, Expr] | None = None,
) -> Problem:
    """Raises a PotguiError if these columns cannot be fitted."""
    frame, target = table.frame, roles.target
    if target is None:
        raise PotguiError("No column of varying numbers could be the target. Check the table.")
    used = [name for name, role in roles.of.items() if role is not Role.IGNORED]
    origins = date_origins(frame, used)
    values = column_values(frame, used, origins)
    for name in used:
        if values[name].dtype == object and roles.of[name] is not Role.CATEGORY:
            raise _text_error(name, roles.of[name], values[name])

    present = {name: is_present(column) for name, column in values.items()}
    complete = np.logical_and.reduce(list(present.values()))
    wanted = np.ones(len(frame), bool)
    wanted[list(excluded)] = False
    root_weights = stated_roots(values, roles, complete & wanted)
    rows = np.flatnonzero(complete & wanted & (root_weights > 0))
    if len(rows) < FEWEST_ROWS:
        raise _too_few_rows(len(rows), len(frame), present)
    if len(rows) < len(frame):
        values = {name: column[rows] for name, column in values.items()}
    y = values[target]
    if y.min() == y.max():
        raise PotguiError(
            f"The target “{target}” is constant: it is {y[0]:g} in every row that is used, so "
            "there is nothing to explain. Choose another target."
        )
    columns = {name: values[name] for name in roles.having(Role.INPUT, Role.CATEGORY)}
    inputs: list[Column | Level] = []
    for name, column in columns.items():
        inputs += [Column(name)] if roles.of[name] is Role.INPUT else _levels(name, column)
    return Problem(
        target=target,
        y=y,
        inputs=tuple(inputs),
        columns=columns,
        root_weights=_normalised(root_weights[rows]),
        rows=rows,
        rows_with_gaps=int((wanted & ~complete).sum()),
        units={**table.units, **{name: f"s since {start}" for name, start in origins.items()}},
        origins=origins,
        table=table,
        roles=roles,
        excluded=excluded,
        derived=derived or {},
    )


def stated_roots(values: Columns, roles: Roles, counted: np.ndarray) -> np.ndarray:
    roots = np.ones(len(counted))
    for name in roles.having(Role.WEIGHT, Role.DEVIATION):
        column, is_weight = np.where(counted, values[name], 1), roles.of[name] is Role.WEIGHT
        if len(wrong := np.flatnonzero(column < 0 if is_weight else column <= 0)):
            raise PotguiError(
                f"“{name}” is {column[wrong[0]]:g} in row {wrong[0] + 1}, which cannot be a "
                f"{roles.of[name]}. Correct or exclude that row, or give the column another role."
            )
        roots *= np.sqrt(column) if is_weight else 1 / column
    return roots


def _normalised(root_weights: np.ndarray) -> np.ndarray:
    relative = root_weights / root_weights.max()
    return relative / np.sqrt(np.mean(relative**2))


def _levels(name: str, column: np.ndarray) -> list[Level]:
    levels = sorted(pd.unique(column).tolist())
    if len(levels) > MOST_LEVELS:
        raise PotguiError(
            f"“{name}” has {len(levels):,} different values, and a category can have at most "
            f"{MOST_LEVELS}. Give it another role."
        )
    return [Level(name, level) for level in levels]


def _text_error(name: str, role: Role, column: np.ndarray) -> PotguiError:
    is_word = pd.notna(column) & pd.isna(pd.to_numeric(column, errors="coerce"))
    row = int(is_word.argmax())
    return PotguiError(
        f"“{name}” holds text, such as “{column[row]}” in row {row + 1}, and the {role} must be "
        "numbers. Choose a column of numbers."
    )


def _too_few_rows(usable: int, rows: int, present: Mapping[str, np.ndarray]) -> PotguiError:
    emptiest = min(present, key=lambda name: present[name].sum())
    gaps = rows - present[emptiest].sum()
    advice = f"“{emptiest}” has {gaps} gaps: fill them or leave it out." if gaps else "Add rows."
    return PotguiError(
        f"Too few rows: {usable} of {rows} can be used, and a fit needs {FEWEST_ROWS}. {advice}"
    )
