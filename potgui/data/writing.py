"""Saving files, and tables in them."""

from __future__ import annotations

import io
import os
import secrets
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from potgui.data.table import Table, is_text
from potgui.errors import PotguiError
from potgui.lazy import pd

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class FileExists(PotguiError):
    """The caller may ask the user, and save again with `replace`."""


def write_file(
    path: Path, content: bytes, *, sources: Iterable[Path] = (), replace: bool = False
) -> None:
    """All or nothing: a full disk or a kill leaves any old file whole.

    `sources` are never replaced, and another file only with `replace`.
    """
    try:
        check_replaceable(path, sources, replace)
        _write_atomically(path.resolve(), content)  # a link stays a link
    except OSError as error:
        raise PotguiError(
            f"Cannot save {path.name}: {error.strerror}. Try another folder."
        ) from error


def check_replaceable(path: Path, sources: Iterable[Path], replace: bool) -> None:
    if not os.path.exists(path):  # noqa: PTH110  (it never raises)
        return
    if any(source.exists() and path.samefile(source) for source in sources):
        raise PotguiError(
            f"{path.name} is the source file, which is never changed. Use a new name."
        )
    if not path.is_file():
        raise PotguiError(f"{path} is a folder or a device. Give the name of a file.")
    if not replace:
        raise FileExists(f"{path.name} exists already. Use a new name, or ask to replace it.")
    if not os.access(path, os.W_OK):
        raise PotguiError(f"{path.name} is read-only. Use a new name.")


def _write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".potgui-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                with suppress(OSError):  # a memory stick has no permissions to keep
                    shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    # The new name outlasts a power cut once its folder is flushed, which Windows cannot do.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def source_paths(table: Table) -> tuple[Path, ...]:
    return table.reading.paths if table.reading else ()


def write_csv(
    table: Table, path: Path, excluded: Collection[int] = (), replace: bool = False
) -> None:
    content = csv_bytes(with_units(table).drop(index=list(excluded)))
    write_file(path, content, sources=source_paths(table), replace=replace)


def with_units(table: Table) -> pd.DataFrame:
    return table.frame.rename(columns=lambda name: headed(name, table.units.get(name)))


def headed(name: str, unit: str | None) -> str:
    """A header from which the reader gets the name and the unit back."""
    return f"{name} [{unit}]" if unit else name


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """At full precision. Headers may repeat."""
    header = [_as_text(name) for name in frame.columns]
    file = io.BytesIO()
    as_cells(frame.set_axis(range(len(header)), axis=1)).to_csv(file, index=False, header=header)
    content = file.getvalue()
    # The byte-order mark tells Excel that this is UTF-8.
    return content if content.isascii() else "\ufeff".encode() + content


def as_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """With text that a spreadsheet will keep as text."""
    frame = frame.copy(deep=False)
    for name in frame.columns:
        if is_text(frame[name]):
            frame[name] = frame[name].map(_as_text, na_action="ignore")
    return frame


def _as_text(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
