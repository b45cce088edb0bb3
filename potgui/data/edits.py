"""The changes that a user can make to a dataset. None touches the source file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np

from potgui.data.dataset import Dataset, sentinels_in
from potgui.data.reading.numerals import typed_number
from potgui.data.roles import MOST_GUESSED_LEVELS, Role, Roles, guess_roles
from potgui.data.table import Table, is_text
from potgui.data.values import column_values, date_origins
from potgui.errors import PotguiError
from potgui.formula.parser import parse
from potgui.formula.rewriting import renamed
from potgui.formula.tree import Expr, column_names, evaluate
from potgui.lazy import pd

Value = TypeVar("Value")
_ONE_OF_A_KIND = (Role.TARGET, Role.WEIGHT, Role.DEVIATION)


class _ColumnEdit:
    def for_rows(self, unchanged: np.ndarray) -> Self:
        return self


@dataclass(frozen=True)
class SetRole(_ColumnEdit):
    names: tuple[str, ...]
    role: Role
    label = "change of role"

    def apply(self, data: Dataset) -> Dataset:
        roles = dict(data.roles.of)
        for name in self.names:
            role, holds_text = self.role, is_text(data.table.column(name))
            if holds_text and role is Role.INPUT:
                role = Role.CATEGORY
            if role in _ONE_OF_A_KIND:
                if holds_text:
                    raise PotguiError(
                        f"“{name}” holds text, and the {role} must be numbers. Choose a column "
                        "of numbers."
                    )
                roles |= {other: Role.IGNORED for other in roles if roles[other] is role}
            if role is Role.TARGET:
                roles |= _around_new_target(data, name)
            roles[name] = role
        reasons = {n: why for n, why in data.roles.reasons.items() if n not in self.names}
        truth = data.truth if Roles(roles).target == data.roles.target else None
        return replace(data, roles=Roles(roles, reasons), truth=truth)


@dataclass(frozen=True)
class Rename(_ColumnEdit):
    old: str
    new: str
    label = "rename"

    def apply(self, data: Dataset) -> Dataset:
        data.table.column(self.old)
        _check_new_name(data, self.new)
        table = replace(
            data.table,
            frame=data.table.frame.rename(columns={self.old: self.new}),
            units=self._keys(data.table.units),
            marks=self._keys(data.table.marks),
            unnamed=data.table.unnamed - {self.old},
        )
        derived = {name: renamed(expr, self.old, self.new) for name, expr in data.derived.items()}
        return replace(
            data,
            table=table,
            roles=Roles(self._keys(data.roles.of), self._keys(data.roles.reasons)),
            derived=self._keys(derived),
            sentinels=self._keys(data.sentinels),
            truth=renamed(data.truth, self.old, self.new) if data.truth else None,
        )

    def _keys(self, by_name: Mapping[str, Value]) -> dict[str, Value]:
        return {self.new if name == self.old else name: value for name, value in by_name.items()}


@dataclass(frozen=True)
class SetUnit(_ColumnEdit):
    name: str
    unit: str
    label = "change of unit"

    def apply(self, data: Dataset) -> Dataset:
        data.table.column(self.name)
        units = {
            name: unit for name, unit in {**data.table.units, self.name: self.unit}.items() if unit
        }
        return replace(data, table=replace(data.table, units=units))


@dataclass(frozen=True)
class Derive(_ColumnEdit):
    """A new input, computed from other columns and kept up to date with them."""

    name: str
    formula: str
    label = "new column"

    def parsed(self, data: Dataset) -> Expr:
        dtypes = data.table.frame.dtypes
        return parse(
            self.formula, [str(name) for name, dtype in dtypes.items() if dtype.kind != "O"]
        )

    def apply(self, data: Dataset) -> Dataset:
        expr, frame = self.parsed(data), data.table.frame
        _check_new_name(data, self.name)
        roles = replace(data.roles, of={**data.roles.of, self.name: Role.INPUT})
        if data.roles.target in data.sources(column_names(expr)):
            # As an input it would explain the target with the target.
            roles = roles.ignoring([self.name], "made from the target")
        data = _with_frame(replace(data, derived={**data.derived, self.name: expr}), frame)
        if data.table.frame[self.name].isna().all():
            raise PotguiError("That formula is undefined in every row. Check it.")
        return replace(data, roles=roles)


@dataclass(frozen=True)
class TreatAsGap(_ColumnEdit):
    name: str
    value: float
    label = "treating a value as a gap"

    def apply(self, data: Dataset) -> Dataset:
        column = data.table.column(self.name)
        hits = (column == self.value).to_numpy()
        marks = dict.fromkeys(np.flatnonzero(hits).tolist(), f"{self.value:g}")
        marks |= data.table.marks.get(self.name, {})
        return _with_column(data, self.name, column.mask(hits), marks)


@dataclass(frozen=True)
class FillDown(_ColumnEdit):
    """Give each gap the value above it."""

    name: str
    label = "filling down"

    @staticmethod
    def suits(column: pd.Series) -> bool:
        """Whether it names each group once, on the group's first row."""
        if not is_text(column) or not column.iloc[:1].count():
            return False
        return 1 < column.count() <= min(MOST_GUESSED_LEVELS, len(column) / 2)

    def apply(self, data: Dataset) -> Dataset:
        return _with_column(data, self.name, data.table.column(self.name).ffill(), {})


@dataclass(frozen=True)
class SetCell:
    name: str
    row: int
    text: str
    label = "cell edit"

    def apply(self, data: Dataset) -> Dataset:
        if self.name in data.derived:
            raise PotguiError(f"“{self.name}” is computed. Edit the columns that it is made from.")
        column = data.table.column(self.name)
        column = column.astype(float) if column.dtype.kind in "iub" else column.copy()
        column.iloc[self.row] = self._value(column)
        marks = dict(data.table.marks.get(self.name, {}))
        marks.pop(self.row, None)
        return _with_column(data, self.name, column, marks)

    def _value(self, column: pd.Series) -> Any:
        text, is_date = self.text.strip(), column.dtype.kind == "M"
        if not text or is_text(column):
            return text or None
        try:
            if is_date:
                return pd.to_datetime(text, format="ISO8601").as_unit(column.dt.unit)
            return typed_number(text)
        except ValueError:
            wanted = "a date such as 2024-03-31 14:05:00" if is_date else "a number such as 1.5e-3"
            raise PotguiError(f"“{text}” is not {wanted}. Clear the cell for a gap.") from None

    def for_rows(self, unchanged: np.ndarray) -> Self | None:
        return self if unchanged[self.row] else None


@dataclass(frozen=True)
class Exclude:
    """Leave rows out of the fit, or with `excluded` false, take them back."""

    rows: frozenset[int]
    excluded: bool = True

    @property
    def label(self) -> str:
        return "excluding rows" if self.excluded else "restoring rows"

    def apply(self, data: Dataset) -> Dataset:
        if strays := [row + 1 for row in self.rows if not 0 <= row < len(data.table.frame)]:
            raise PotguiError(
                f"There is no row {min(strays)}: the table has {len(data.table.frame):,}."
            )
        rows = data.excluded | self.rows if self.excluded else data.excluded - self.rows
        return replace(data, excluded=rows)

    def for_rows(self, unchanged: np.ndarray) -> Self:
        return replace(self, rows=frozenset(row for row in self.rows if unchanged[row]))


def _check_new_name(data: Dataset, name: str) -> None:
    if not name.strip():
        raise PotguiError("A column needs a name. Type one.")
    if name in data.table.frame:
        raise PotguiError(f"There is already a column “{name}”. Choose another name.")


def _around_new_target(data: Dataset, target: str) -> dict[str, Role]:
    """The old target becomes an input, as when x and y are swapped. But the target is never
    explained by a column that was computed from it, or by the old target that it came from."""
    changes = dict.fromkeys(data.made_from(target), Role.IGNORED)
    if (old := data.roles.target) and old not in data.sources([target]):
        changes.setdefault(old, Role.INPUT)
    return changes


def _with_column(data: Dataset, name: str, column: pd.Series, marks: dict[int, str]) -> Dataset:
    frame = data.table.frame.copy(deep=False)
    frame[name] = column
    table = replace(data.table, marks={**data.table.marks, name: marks})
    sentinels = {other: value for other, value in data.sentinels.items() if other != name}
    sentinels |= sentinels_in(Table(column.to_frame(name)))
    data = _with_frame(replace(data, table=table, sentinels=sentinels), frame)
    if name in data.roles.reasons and name not in data.derived:
        # The reason to ignore it may have gone with the edit.
        settled = {other: role for other, role in data.roles.of.items() if other != name}
        guess = guess_roles(data.table, settled)
        reasons = {other: why for other, why in data.roles.reasons.items() if other != name}
        return replace(data, roles=Roles(guess.of, {**reasons, **guess.reasons}))
    return data


def _with_frame(data: Dataset, frame: pd.DataFrame) -> Dataset:
    """With this frame, and its derived columns computed afresh."""
    frame = frame.copy(deep=False)
    for name, expr in data.derived.items():
        names = column_names(expr)
        values = evaluate(expr, column_values(frame, names, date_origins(frame, names)), len(frame))
        frame[name] = np.where(np.isfinite(values), values, np.nan)
    return replace(data, table=replace(data.table, frame=frame))
