"""Reading a text file of any size, a piece at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from potgui.data.reading import read_text
from potgui.data.reading.files import decoded
from potgui.data.reading.text import rest_of_record
from potgui.data.reading.workbooks import is_workbook
from potgui.data.table import Table
from potgui.errors import PotguiError

CHUNK = 4_000_000  # characters


def read_chunks(source: str | PathLike[str], **options: Any) -> Iterator[Table]:
    """The start of the file settles how it is read. Each later piece is read under its heading."""
    path = Path(source)
    if options.get("last_row"):
        raise PotguiError("A file that is read in chunks is read to its end. Leave last_row out.")
    try:
        with path.open("rb") as file:
            if is_workbook(file):
                raise PotguiError("A workbook cannot be read in chunks. Export it as CSV.")
            with decoded(file, options.get("encoding")) as stream:
                yield from _tables(_pieces(stream), path.name, options)
    except OSError as error:
        raise PotguiError(f"{path.name}: The file cannot be read: {error.strerror}.") from error


def _tables(pieces: Iterator[str], name: str, options: dict[str, Any]) -> Iterator[Table]:
    start = next(pieces, "")
    first = read_text(start, name=name, **options)
    assert first.reading and first.reading.used.first_row
    used = replace(first.reading.used, last_row=None)
    above = first.reading.used.first_row - 1
    heading = "".join(line + "\n" for line in re.split(r"\r*\n|\r", start, maxsplit=above)[:above])
    yield first
    for piece in pieces:
        yield read_text(heading + piece, name=name, **asdict(used))


def _pieces(stream: TextIO) -> Iterator[str]:
    """Whole records. A short last piece joins the one before, since it may be only a footer."""
    piece = _piece(stream)
    while len(following := _piece(stream)) >= CHUNK:
        yield piece
        piece = following
    yield piece + following


def _piece(stream: TextIO) -> str:
    text = stream.read(CHUNK)
    return text + rest_of_record(stream, text)
