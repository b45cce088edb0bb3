"""Asking where to save, and putting things on the clipboard."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from potgui.data.writing import source_paths
from potgui.export import as_bytes
from potgui.gui.document import Document
from potgui.result import Result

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


def copy_export(result: Result, format: str, multiply_out: bool = False, **options: Any) -> None:
    """Raises a PotguiError if the formula cannot be put in that format."""
    copy(result.export(format, multiply_out, **options), format)


def copy(content: str | bytes, format: str) -> None:
    """In the way that the programs which take this format expect it."""
    if format not in _CLIPBOARD_TYPES:
        QApplication.clipboard().setText(as_bytes(content).decode("utf-8-sig"))
        return
    data = QMimeData()
    for kind in _CLIPBOARD_TYPES[format]:
        data.setData(kind, as_bytes(content))
    if format == "png":
        data.setImageData(QImage.fromData(as_bytes(content)))
    else:
        data.setText(as_bytes(content).decode())
    QApplication.clipboard().setMimeData(data)


def sources(document: Document) -> tuple[Path, ...]:
    """The files that nothing may replace: a result that is out of date has its own."""
    tables = [
        document.data and document.data.table,
        document.result and document.result.problem.table,
    ]
    return tuple(path for table in tables if table for path in source_paths(table))


def ask_path(
    parent: QWidget, document: Document, stem: str, suffix: str
) -> tuple[Path, bool] | None:
    """Where to save, and whether the user has agreed to replace a file there."""
    folder = next((path.parent for path in sources(document)), Path.home())
    name = re.sub(r"\W+", "_", stem).strip("_")[:80] + suffix
    kind = f"{suffix[1:].upper()} (*{suffix})"
    typed, _ = QFileDialog.getSaveFileName(parent, "Save", str(folder / name), kind)
    if not typed:
        return None
    # The dialog has asked before replacing only the name that was typed.
    path = Path(typed)
    return (path, True) if path.suffix else (path.with_suffix(suffix), False)
