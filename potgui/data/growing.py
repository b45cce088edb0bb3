"""Reading a file again while an instrument appends to it."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import replace

from potgui.data.dataset import Dataset
from potgui.data.reading.files import decoded, opened
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.lazy import pd


class Replaced(PotguiError):
    """The file is no longer the table with more rows."""


def grown(data: Dataset, progress: Callable[[float], None] | None = None) -> Dataset:
    """With the lines that are complete by now, and the same roles and edits.

    It is `data` itself if there are no new ones.
    """
    reading = data.source.reading
    assert reading
    fresh = data.reloaded(progress)[0] if reading.sheets else _from_whole_lines(data, progress)
    old, new = data.source.frame, fresh.source.frame
    # The last row may have been half written when the file was opened.
    if list(old.columns) != list(new.columns) or not _starts_with(new, old.iloc[:-1]):
        raise Replaced(f"{data.source.name} no longer starts with the rows that are shown here.")
    # A last line without its line end is not in `new`, but may well be complete.
    return data if len(new) < len(old) or new.equals(old) else fresh


def _from_whole_lines(data: Dataset, progress: Callable[[float], None] | None) -> Dataset:
    reading = data.source.reading
    assert reading
    with opened(reading.paths[0]) as file:
        content = file.read()
    width = 2 if "16" in (reading.used.encoding or "") else 1  # bytes in a line end
    whole = len(content) - len(content) % width
    end = max(content.rfind(mark, 0, whole) for mark in (b"\n", b"\r")) + 1
    end += end % width
    with decoded(io.BytesIO(content[:end]), reading.asked.encoding) as stream:
        text, encoding = stream.read(), stream.encoding
    # Read as a paste, the lines cannot change between being counted and being parsed.
    pasted = replace(data.source, reading=replace(reading, paths=()))
    fresh = replace(data, source=pasted, pasted=text).reloaded(progress)[0]

    def of_file(table: Table) -> Table:
        assert table.reading
        used = replace(table.reading.used, encoding=encoding)
        with_path = replace(table.reading, paths=reading.paths, used=used)
        return replace(table, name=data.source.name, reading=with_path)

    return replace(fresh, source=of_file(fresh.source), table=of_file(fresh.table), pasted="")


def _starts_with(frame: pd.DataFrame, start: pd.DataFrame) -> bool:
    top = frame.iloc[: len(start)]
    if len(top) < len(start):
        return False
    return bool(((top == start) | (top.isna() & start.isna())).all(axis=None))
