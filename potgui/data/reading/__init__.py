"""From a file or a paste to a table. docs/files.md describes what is understood.

A source is cut into rows of cells (`text`, `workbooks`). The make-up of most rows (`pattern`)
shows where the table lies (`layout`), and its cells are converted and named (`assembly`).
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from potgui.data.reading.assembly import assemble
from potgui.data.reading.files import decoded, opened
from potgui.data.reading.grid import Grid
from potgui.data.reading.report import Progress, stage
from potgui.data.reading.stacking import stack
from potgui.data.reading.text import text_grid
from potgui.data.reading.workbooks import is_workbook, sheet_grid
from potgui.data.table import AmbiguousFile, ReadOptions, Table
from potgui.errors import PotguiError

__all__ = ["read_table", "read_text"]

AnyPath = str | PathLike[str]
_QUICK_BYTES = 1_000_000_000  # are read in about a second, which needs no progress
_CUTTING_SHARE = 0.8  # of the time of a large read


def read_table(
    source: AnyPath | Sequence[AnyPath], *, progress: Progress | None = None, **options: Any
) -> Table:
    """Read a file, or stack several. The options are the fields of `ReadOptions`.

    `progress` is called with the fraction done, and may raise to cancel.
    """
    asked, progress = _options(options), progress or _ignore
    paths = [Path(path) for path in ([source] if isinstance(source, str | PathLike) else source)]
    if not paths:
        raise PotguiError("No file was given.")
    tables = [
        _read_file(path, asked, stage(progress, at / len(paths), (at + 1) / len(paths)))
        for at, path in enumerate(paths)
    ]
    return tables[0] if len(tables) == 1 else stack(tables, paths)


def read_text(
    text: str, *, name: str = "Pasted data", progress: Progress | None = None, **options: Any
) -> Table:
    """Read a table from text, such as a paste from a spreadsheet."""
    asked, progress = _options(options), progress or _ignore
    stream = io.StringIO(text, newline="")
    grid = text_grid(stream, asked, lambda: progress(_CUTTING_SHARE * stream.tell() / len(text)))
    return assemble(grid, asked, name, stage(progress, _CUTTING_SHARE, 1))


def _read_file(path: Path, asked: ReadOptions, progress: Progress) -> Table:
    try:
        progress(0)
        grid = _file_grid(path, asked, stage(progress, 0, _CUTTING_SHARE))
        table = assemble(grid, asked, path.name, stage(progress, _CUTTING_SHARE, 1))
    except AmbiguousFile as doubt:
        text = f"{path.name}: {doubt.question.text}"
        raise AmbiguousFile(replace(doubt.question, text=text)) from None
    except PotguiError as error:
        error.args = (f"{path.name or path}: {error}",)
        raise
    return replace(table, reading=table.reading and replace(table.reading, paths=(path,)))


def _file_grid(path: Path, asked: ReadOptions, progress: Progress) -> Grid:
    with opened(path) as file:
        if is_workbook(file):
            return sheet_grid(file, asked, progress)
        size = file.seek(0, io.SEEK_END)
        is_quick = size <= _QUICK_BYTES and path.is_file() and _ends_in_number(file, size)
        with decoded(file, asked.encoding) as stream:
            asked = replace(asked, encoding=stream.encoding)
            return text_grid(
                stream, asked, lambda: progress(file.tell() / size), path if is_quick else None
            )


def _ends_in_number(file: BinaryIO, size: int) -> bool:
    """If not, there is a footer, at which reading the file in one call would fail."""
    file.seek(max(size - 3, 0))
    return file.read().removesuffix(b"\n").removesuffix(b"\r")[-1:].isdigit()


def _options(given: dict[str, Any]) -> ReadOptions:
    known = [option.name for option in fields(ReadOptions)]
    if unknown := sorted(given.keys() - set(known)):
        raise PotguiError(f"There is no option {unknown[0]!r}. They are: {', '.join(known)}.")
    return ReadOptions(**given)


def _ignore(fraction: float) -> None:
    pass
