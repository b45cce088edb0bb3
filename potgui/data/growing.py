"""Reading a file again while an instrument appends to it."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import asdict, replace

from potgui.data.dataset import Dataset, unchanged_rows
from potgui.data.reading import read_text
from potgui.data.reading.files import decoded, opened
from potgui.data.table import Reading, Table
from potgui.errors import PotguiError


class Replaced(PotguiError):
    """The file is no longer the table with more rows."""


def grown(data: Dataset, progress: Callable[[float], None] | None = None) -> Dataset:
    """With the lines that are complete by now, and the same roles and edits.

    It is `data` itself if there are no new ones.
    """
    reading = data.source.reading
    assert reading
    if reading.sheets:
        fresh, _ = data.reloaded(progress)
    else:
        fresh, _ = data.carried_to(_whole_lines(reading, progress))
    old, new = data.source.frame, fresh.source.frame
    # The last row may have been half written when the file was opened.
    if list(old) != list(new) or not unchanged_rows(data.source, fresh.source)[:-1].all():
        raise Replaced(f"{data.source.name} no longer starts with the rows that are shown here.")
    # A last line without its line end is not in `new`, but may well be complete.
    return data if len(new) < len(old) or new.equals(old) else fresh


def _whole_lines(reading: Reading, progress: Callable[[float], None] | None) -> Table:
    with opened(reading.paths[0]) as file:
        content = file.read()
    width = 2 if "16" in (reading.used.encoding or "") else 1  # bytes in a line end
    whole = len(content) - len(content) % width
    end = max(content.rfind(mark, 0, whole) for mark in (b"\n", b"\r")) + 1
    end += end % width
    with decoded(io.BytesIO(content[:end]), reading.asked.encoding) as stream:
        text, encoding = stream.read(), stream.encoding
    # Read as a paste, the lines cannot change between being counted and being parsed.
    table = read_text(text, name=reading.paths[0].name, progress=progress, **asdict(reading.asked))
    assert table.reading
    used = replace(table.reading.used, encoding=encoding)
    return replace(table, reading=replace(table.reading, paths=reading.paths, used=used))
