"""Saving a table."""

from __future__ import annotations

import tempfile
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from potgui.data.roles import is_text
from potgui.data.table import Table
from potgui.errors import PotguiError

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(table: Table, path: Path, excluded: Collection[int] = ()) -> None:
    """At full precision, with units in the header. A failure leaves any old file whole."""
    sources = table.reading.paths if table.reading else ()
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise PotguiError(
            f"{path.name} is the source file, which is never changed. Use a new name."
        )
    frame = as_cells(table.frame.drop(index=list(excluded)))
    header = [_as_text(f"{n} [{table.units[n]}]" if n in table.units else n) for n in frame.columns]
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "table.csv")
            # The byte-order mark tells Excel that this is UTF-8.
            encoding = "utf-8" if all(map(str.isascii, header)) else "utf-8-sig"
            frame.to_csv(draft, index=False, header=header, encoding=encoding)
            draft.replace(path)
    except OSError as error:
        raise PotguiError(
            f"Cannot save {path.name}: {error.strerror}. Try another folder."
        ) from error


def as_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """With text that a spreadsheet will keep as text."""
    frame = frame.copy(deep=False)
    for name in frame.columns:
        if is_text(frame[name]):
            frame[name] = frame[name].map(_as_text, na_action="ignore")
    return frame


def _as_text(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
