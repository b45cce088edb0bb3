"""A table as the user has prepared it: roles, corrections, exclusions and derived columns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from potgui.data.reading import read_table, read_text
from potgui.data.reading.sentinels import suspected_sentinel
from potgui.data.roles import Role, Roles, guess_roles
from potgui.data.synthesis import Recipe
from potgui.data.table import Table
from potgui.data.values import is_filled
from potgui.errors import PotguiError
from potgui.formula.tree import Expr, column_names
from potgui.wording import rows_named


class Edit(Protocol):
    @property
    def label(self) -> str:
        """What Undo calls it."""

    def apply(self, data: Dataset) -> Dataset: ...

    def for_rows(self, unchanged: np.ndarray) -> Edit | None:
        """What still applies to a reloaded file in which only these rows are as they were."""


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Table  # as it was read
    table: Table  # with the edits
    roles: Roles
    excluded: frozenset[int] = frozenset()
    derived: Mapping[str, Expr] = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()
    sentinels: Mapping[str, float] = field(default_factory=dict)  # values that may mean a gap
    pasted: str = ""  # the source, if it is not a file
    truth: Expr | None = None  # the formula that a simulated target came from
    recipe: Recipe | None = None  # for more draws like it

    @classmethod
    def of(cls, table: Table, chosen: Mapping[str, Role] | None = None) -> Dataset:
        _ = table.copies  # found now, off the window's thread
        return cls(table, table, guess_roles(table, chosen), sentinels=sentinels_in(table))

    def edited(self, edit: Edit) -> Dataset:
        return replace(edit.apply(self), edits=(*self.edits, edit))

    @cached_property
    def row_counts(self) -> tuple[int, int]:
        """How many rows a fit would use, and how many it would leave out for their gaps."""
        counted = np.ones(len(self.table.frame), bool)
        counted[list(self.excluded)] = False
        wanted = int(counted.sum())
        for name in self.roles.used:
            counted &= is_filled(self.table.frame[name])
        return int(counted.sum()), wanted - int(counted.sum())

    def sources(self, names: list[str]) -> set[str]:
        """These columns, and all that they are derived from."""
        deeper = (self.sources(column_names(self.derived[n])) for n in names if n in self.derived)
        return set(names).union(*deeper)

    def made_from(self, name: str) -> list[str]:
        """The derived columns that would explain this one with itself."""
        return [other for other in self.derived if other != name and name in self.sources([other])]

    @property
    def used_sentinels(self) -> dict[str, float]:
        return {n: v for n, v in self.sentinels.items() if self.roles.of[n] is not Role.IGNORED}

    @cached_property
    def copies_doubt(self) -> str | None:
        if not (rows := sorted(self.source.copies - self.excluded)):
            return None
        return (
            f"Earlier rows are repeated exactly, in {rows_named(rows, most=3)}. Unless they were "
            "measured again, exclude them: copies add false terms and narrow the intervals."
        )

    def poses_same_problem(self, other: Dataset) -> bool:
        same_rows = self.table is other.table and self.excluded == other.excluded
        return same_rows and self.roles.of == other.roles.of

    def reloaded(
        self, progress: Callable[[float], None] | None = None, **changes: Any
    ) -> tuple[Dataset, list[Edit]]:
        """The same roles and edits on a fresh reading, with these changes to its options."""
        reading = self.source.reading
        assert reading
        options = {**asdict(reading.asked), **changes}
        if reading.paths:
            table = read_table(reading.paths, progress=progress, **options)
        else:
            table = read_text(self.pasted, progress=progress, **options)
        return self.carried_to(table, is_read_alike=not changes)

    def carried_to(self, table: Table, is_read_alike: bool = True) -> tuple[Dataset, list[Edit]]:
        """With this table as the source, and the edits that had to be dropped."""
        # A column that is new in the file does not take over as the target.
        target = guess_roles(self.source).target if is_read_alike else None
        keeps_target = target and target in table.frame and table.frame[target].dtype.kind in "fi"
        data = Dataset.of(table, {str(target): Role.TARGET} if keeps_target else None)
        unchanged = unchanged_rows(self.source, table)
        # With another date order, say, the values differ but the rows are the same.
        unchanged |= not is_read_alike and _lines_of(self.source) == _lines_of(table)
        dropped = []
        for edit in self.edits:
            before = data
            if remaining := edit.for_rows(unchanged):
                with suppress(PotguiError):  # its column is gone
                    data = data.edited(remaining)
            if data is before or remaining != edit:
                dropped.append(edit)
        return replace(data, pasted=self.pasted), dropped


def sentinels_in(table: Table) -> dict[str, float]:
    numeric = ((str(name), c) for name, c in table.frame.items() if c.dtype.kind in "fi")
    suspects = {name: suspected_sentinel(column.to_numpy(float)) for name, column in numeric}
    return {name: value for name, value in suspects.items() if value is not None}


def sentinel_doubt(name: str, value: float) -> str:
    return f"“{name}” holds {value:g}, which instruments often write for a missing value."


def _lines_of(table: Table) -> object:
    reading = table.reading
    assert reading
    return reading.raw_lines, reading.used.first_row, reading.used.last_row, len(table.frame)


def unchanged_rows(old: Table, new: Table) -> np.ndarray:
    """For each old row, whether the same place in the new table holds the same values."""
    names = [name for name in old.frame if name in new.frame]
    count = min(len(old.frame), len(new.frame))
    same = np.zeros(len(old.frame), bool)
    same[:count] = bool(names)
    for name in names:
        before, after = old.frame[name].iloc[:count], new.frame[name].iloc[:count]
        same[:count] &= ((before == after) | (before.isna() & after.isna())).to_numpy(bool)
    return same
