"""A source cut into rows, ready for the table to be found in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from potgui.data.reading.cells import Row, count_values
from potgui.data.reading.layout import no_rows
from potgui.data.reading.pattern import Pattern, find_pattern
from potgui.data.table import ReadOptions
from potgui.errors import PotguiError

RAW_LINES = 1_000
MOST_COLUMNS = 20_000  # beyond the 16,384 of a spreadsheet


@dataclass
class Block:
    """Plain rows that were parsed in bulk. A column holds floats, or the texts of its cells."""

    lines: np.ndarray
    columns: list[np.ndarray]


@dataclass
class Grid:
    rows: list[Row]
    pattern: Pattern
    raw_lines: tuple[str, ...]
    settled: ReadOptions  # what cutting the source has decided
    blocks: list[Block] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    first_column: int = 0  # rows leave out the empty columns at the left of a sheet


def pattern_within(rows: Sequence[Row], asked: ReadOptions) -> Pattern:
    """The pattern of the rows that were asked for."""
    first = max(asked.first_row or 1, (asked.header_row or 0) + 1)
    chosen = [row for row in rows if first <= row.line <= (asked.last_row or row.line)]
    if asked.header_row and not asked.last_row:
        chosen = _first_paragraph(chosen)
    pattern = find_pattern(chosen)
    if pattern is None:
        raise no_rows(asked)
    return pattern


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise PotguiError(f"There are {columns:,} columns; the limit is {MOST_COLUMNS:,}.")


def _first_paragraph(rows: list[Row]) -> list[Row]:
    """The rows down to where words follow a blank line, since a larger table may start there."""
    has_numbers = after_blank = False
    for at, row in enumerate(rows):
        values = count_values(row.kinds)
        if has_numbers and after_blank and row.kinds and not values:
            return rows[:at]
        has_numbers, after_blank = has_numbers or values > 0, not row.kinds
    return rows
