"""Asking where to save, and putting things on the clipboard."""

from __future__ import annotations

import atexit
import csv
import io
import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from potgui.data.writing import source_paths
from potgui.errors import PotguiError
from potgui.export import FORMATS, as_bytes
from potgui.gui.document import Document

# What each kind is called on the clipboard besides plain text. Word looks for the last two.
_CLIPBOARD_TYPES = {
    "png": ["image/png"],
    "svg": ["image/svg+xml"],
    "mathml": [
        "application/mathml+xml",
        'application/x-qt-windows-mime;value="MathML"',
        'application/x-qt-windows-mime;value="MathML Presentation"',
    ],
}


def copy_export(document: Document, format: str) -> None:
    """The formula on screen, with the format's usual options."""
    if not (result := document.result):
        return
    options = {"locale": system_locale()} if "locale" in FORMATS[format].options else {}
    export = partial(result.export, format, document.multiply_out, **options)
    if format in ("png", "svg"):  # a long formula takes seconds to draw
        document.work(lambda _: export(), partial(copied, document, format))
        return
    try:
        copy(export(), format)
        document.done.emit(f"Copied the formula: {FORMATS[format].title}.")
    except PotguiError as error:
        document.report(error)


def copied(document: Document, format: str, content: str | bytes) -> None:
    """The end of a job that made something to copy."""
    copy(content, format)
    document.done.emit("Copied.")


def tabbed(table: bytes) -> bytes:
    """A CSV table with tabs, which is what a spreadsheet pastes into separate cells."""
    rows = csv.reader(io.StringIO(table.decode("utf-8-sig"), newline=""))
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def system_locale() -> str:
    """How a spreadsheet on this computer most likely writes its formulas."""
    locale = QLocale.system()
    if locale.decimalPoint() == ",":
        return "comma"
    return "swiss" if locale.territory() == QLocale.Country.Switzerland else "point"


def copy(content: str | bytes, format: str) -> None:
    """In the way that the programs which take this format expect it."""
    if format not in _CLIPBOARD_TYPES:
        QApplication.clipboard().setText(as_bytes(content).decode())
        return
    data = QMimeData()
    for kind in _CLIPBOARD_TYPES[format]:
        data.setData(kind, as_bytes(content))
    if format == "png":
        data.setImageData(QImage.fromData(as_bytes(content)))
    else:
        data.setText(as_bytes(content).decode())
    QApplication.clipboard().setMimeData(data)
    if QApplication.platformName() == "offscreen":  # whose clipboard outlives Python, and crashes
        atexit.register(QApplication.clipboard().clear)


def sources(document: Document) -> tuple[Path, ...]:
    """The files that nothing may replace: a result that is out of date has its own."""
    tables = [
        document.data and document.data.table,
        document.result and document.result.problem.table,
    ]
    return tuple(path for table in tables if table for path in source_paths(table))


def ask_path(
    parent: QWidget, document: Document, stem: str, suffix: str, beside: Path | None = None
) -> tuple[Path, bool] | None:
    """Where to save, and whether the user has agreed to replace a file there."""
    folder = next((path.parent for path in (beside, *sources(document)) if path), Path.home())
    name = re.sub(r"\W+", "_", stem).strip("_")[:80] + suffix
    kind = f"{suffix} files (*{suffix})"
    typed, _ = QFileDialog.getSaveFileName(parent, "Save", str(folder / name), kind)
    if not typed:
        return None
    # The dialog has asked before replacing only the name that was typed.
    path = Path(typed)
    return (path, True) if path.suffix.lower() == suffix.lower() else (Path(typed + suffix), False)
