"""From a sheet of an xlsx, xls or ods workbook to rows."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, BinaryIO

from potgui.data.reading.cells import Row, StoredNumber, count_values
from potgui.data.reading.grid import RAW_LINES, Grid, pattern_within
from potgui.data.reading.report import Progress, quoted
from potgui.data.table import ReadOptions
from potgui.errors import PotguiError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MOST_UNPACKED_BYTES = 1024**3
MOST_CELLS = 25_000_000
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ROWS_PER_REPORT = 1_000


def is_workbook(file: BinaryIO) -> bool:
    return _signature(file) in (_ZIP, _COMPOUND_FILE)


def _signature(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(len(_ZIP))


def sheet_grid(file: BinaryIO, asked: ReadOptions, progress: Progress) -> Grid:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _blaming_the_workbook():
        _check_unpacked_size(file)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in found)
    if asked.sheet is not None and asked.sheet not in names:
        listed = ", ".join(map(quoted, names))
        raise PotguiError(f"There is no sheet {quoted(asked.sheet)}. The sheets are {listed}.")
    visible = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible]
    tried = [asked.sheet] if asked.sheet is not None else visible or names
    best: tuple[int, str, list[Row], int] = (-1, "", [], 0)
    for name in tried:
        with _blaming_the_workbook():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = list(_rows(sheet, progress))
        left = sheet.start[1] if sheet.start else 0
        best = max(best, (_rank(rows), name, rows, left), key=lambda found: found[0])
        if best[0] == _A_TABLE:
            break
    _, name, rows, left = best
    raw_lines = tuple("\t".join(row.cells).rstrip("\t") for row in rows[:RAW_LINES])
    settled = replace(asked, sheet=name, separator=None, encoding=None)
    pattern = pattern_within(rows, asked)
    return Grid(rows, pattern, raw_lines, settled, sheets=names, first_column=left)


_NO_NUMBERS, _SOME_NUMBERS, _A_COLUMN, _A_TABLE = range(4)
_FEWEST_ROWS = 3  # fewer rows of numbers are settings on a cover sheet


def _rank(rows: list[Row]) -> int:
    """The first sheet with a table is read; failing that, the first that comes nearest."""
    values = [count_values(row.kinds) for row in rows]
    if sum(count > 1 for count in values) >= _FEWEST_ROWS:
        return _A_TABLE
    if sum(count > 0 for count in values) >= _FEWEST_ROWS:
        return _A_COLUMN
    return _SOME_NUMBERS if any(values) else _NO_NUMBERS


@contextmanager
def _blaming_the_workbook() -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    try:
        yield
    except PasswordError as error:
        raise PotguiError("The workbook has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError, UnicodeError) as error:
        raise PotguiError(
            f"It cannot be read as a workbook ({error}). It may be damaged, too large, or an"
            " archive or document of another kind."
        ) from error


def _check_unpacked_size(file: BinaryIO) -> None:
    if _signature(file) == _ZIP:
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MOST_UNPACKED_BYTES:
            raise PotguiError(
                f"The workbook unpacks to {size / 1024**3:.1f} GB; the limit is"
                f" {MOST_UNPACKED_BYTES / 1024**3:g} GB. Save the sheet as CSV."
            )


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[Row]:
    if sheet.end is None:
        return
    if (cells := sheet.height * sheet.width) > MOST_CELLS:
        raise PotguiError(
            f"The sheet spans {cells:,} cells; the limit is {MOST_CELLS:,}. Save it as CSV."
        )
    for line, values in enumerate(sheet.iter_rows(), 1):
        if line % _ROWS_PER_REPORT == 0:
            progress(line / (sheet.end[0] + 1))
        yield Row.of(line, [_cell(value) for value in values])


def _cell(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return StoredNumber(repr(value).removesuffix(".0"))
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(value).strip()
