"""Where a formula's inputs stand in a spreadsheet, and how their cells become its numbers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from itertools import count

from potgui.data.table import Place, Table
from potgui.errors import PotguiError
from potgui.export.sources import inputs
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
DAY_ZERO = datetime(1899, 12, 30)  # a spreadsheet counts days from it
_LETTERS = re.compile("[A-Z]{1,3}")


def default_cells(formula: Expr, problem: Problem) -> dict[str, str]:
    """The column of each input in the source: "B", or "A+B" for a day and a time."""
    known = source_places(problem.table)
    needed = (each.name for each in inputs(formula, problem))
    return {name: "+".join(map(letters, known[name].columns)) for name in needed}


def default_first_row(problem: Problem) -> int:
    reading = problem.table.reading
    return (reading and reading.used.first_row) or 2


def source_places(table: Table) -> dict[str, Place]:
    """Columns that are in no source come after those that are, as in a table that is saved."""
    known = table.reading.places if table.reading else ()
    free = count(max((at + 1 for place in known for at in place.columns), default=0))
    names = list(table.frame.columns)
    return dict(zip(names, [*known, *(Place((next(free),)) for _ in names)], strict=False))


def moved(places: Mapping[str, Place], cells: Mapping[str, str]) -> dict[str, Place]:
    """With these columns, given as letters, for some of the names."""
    changed = dict(places)
    for name, text in cells.items():
        if name not in places:
            raise PotguiError(f"There is no column “{name}” to give a cell to.")
        columns = tuple(_number(part.strip().upper()) for part in text.split("+"))
        if not all(0 <= column < SHEET_COLUMNS for column in columns):
            raise PotguiError(f"“{name}” needs a column's letters, such as B, and not “{text}”.")
        changed[name] = replace(places[name], columns=columns)
    return changed


def letters(column: int) -> str:
    """A for 0, AA for 26."""
    return "" if column < 0 else letters(column // 26 - 1) + chr(ord("A") + column % 26)


def _number(text: str) -> int:
    if not _LETTERS.fullmatch(text):
        return -1
    return 26 * (_number(text[:-1]) + 1) + ord(text[-1]) - ord("A")
