"""Choosing a format or a document, seeing it, and copying or saving it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from potgui.analysis import constants
from potgui.analysis.validation import Validation
from potgui.data.writing import write_file
from potgui.documents import DOCUMENTS, make_document
from potgui.documents.tables import predictions
from potgui.documents.wording import methods_paragraph
from potgui.documents.workbook import workbook_columns
from potgui.errors import PotguiError
from potgui.export import FORMATS, Format, as_bytes
from potgui.export.function import NAME
from potgui.gui import saving, theme
from potgui.gui.document import Document
from potgui.gui.export_options import ExportOptions
from potgui.gui.export_preview import Content, ExportPreview
from potgui.gui.jobs import Progress
from potgui.gui.widgets import Label, Panel, RoomyRows, button, column, described, row
from potgui.result import Result

KINDS = {**FORMATS, **DOCUMENTS}
PREVIEW_ROWS = 30
FILES_ONLY = ("report", "xlsx")


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.panel = ExportPanel(document, self.reject)
        self.setLayout(column(self.panel, margin=12))
        self.resize(860, 520)


class ExportPanel(Panel):
    def __init__(self, document: Document, close: Callable[[], None]) -> None:
        super().__init__(document)
        self.kinds = described(QListWidget(), name="Format")
        self.kinds.setItemDelegate(RoomyRows(self.kinds))
        self._list("The formula", FORMATS)
        self._list("Documents", DOCUMENTS)
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 40)
        self.kinds.setCurrentRow(1)
        self.tip, self.outcome = Label(wrap=True), Label(bold=True, wrap=True)
        self.preview, self.options = ExportPreview(document), ExportOptions()
        self.copy = button("Copy", "Put it on the clipboard.", self._copy)
        self.save = button("Save…", "Save it as a file.", self._save)
        right = column(self.tip, self.preview, self.options, grow=self.preview)
        buttons = row(
            self.outcome, self.copy, self.save, button("Close", "", close), grow=self.outcome
        )
        self.setLayout(column(row(self.kinds, right, spacing=12), buttons, spacing=10))
        self.kinds.currentRowChanged.connect(self.refresh)
        self.options.changed.connect(self._show_preview)
        document.checks.changed.connect(self._catch_up)
        for signal in (self.kinds.currentRowChanged, self.options.changed):
            signal.connect(self.outcome.clear)
        self.preview.settled.connect(self._enable)

    @property
    def kind(self) -> str:
        return self.kinds.currentItem().data(Qt.ItemDataRole.UserRole)

    def sources(self) -> tuple[object, ...]:
        document = self.document
        return document.workspace, document.viewed_cycle, document.multiply_out, self._validation()

    def refresh(self) -> None:
        stale = " The formula is out of date: this is the fit as it was made."
        self.tip.setText(KINDS[self.kind].tip + stale * self.document.workspace.is_stale)
        self.options.setVisible(bool(result := self.document.result))
        if result:
            self.options.offer(result, KINDS[self.kind].options)
        self._show_preview()

    def _validation(self) -> Validation | None:
        result = self.document.result
        return self.document.checks.validation_of(result) if result else None

    def _list(self, heading: str, formats: dict[str, Format]) -> None:
        title = QListWidgetItem(heading, self.kinds)
        title.setFlags(Qt.ItemFlag.NoItemFlags)
        title.setForeground(theme.muted())
        for kind, format in formats.items():
            item = QListWidgetItem(f"   {format.title}", self.kinds)
            item.setData(Qt.ItemDataRole.UserRole, kind)

    def _wishes(self) -> dict[str, Any]:
        fitted = self.document.workspace.fitted
        known = {**self.options.values(), "validation": self._validation()}
        known["edits"] = fitted.edits if fitted else ()
        wishes = {name: known[name] for name in KINDS[self.kind].options if name in known}
        return wishes | (
            {"multiply_out": self.document.multiply_out} if self.kind in FORMATS else {}
        )

    def _show_preview(self) -> None:
        self.preview.make(partial(_preview, self.document.result, self.kind, self._wishes()))

    def _enable(self, can_export: bool) -> None:
        self.copy.setEnabled(can_export and self.kind not in FILES_ONLY)
        self.save.setEnabled(can_export)
        (self.copy if self.copy.isEnabled() else self.save).setDefault(True)

    def _copy(self) -> None:
        use = saving.tabbed if KINDS[self.kind].suffix == ".csv" else bytes
        self._work(use, partial(saving.copy, format=self.kind), "Copied.")

    def _save(self) -> None:
        # MATLAB knows a function by the name of its file.
        stem = NAME if self.kind in FORMATS else self.kind.replace("xlsx", "workbook")
        if answer := saving.ask_path(self, self.document, stem, KINDS[self.kind].suffix):
            path, replace = answer
            write = partial(
                write_file, path, sources=saving.sources(self.document), replace=replace
            )
            self._work(write, lambda _: None, f"Saved {path.name}.")

    def _work(self, use: Callable[[bytes], Any], then: Callable[[Any], None], done: str) -> None:
        """`use` gets the export on the worker, and `then` its outcome on the window's thread."""
        result, kind, wishes = self.document.result, self.kind, self._wishes()
        self.outcome.clear()
        if not result:
            return

        def attempt(progress: Progress) -> object:
            try:
                return use(_content(result, kind, wishes, progress))
            except PotguiError as error:
                return error

        def finish(outcome: object) -> None:
            if not isinstance(outcome, PotguiError):
                then(outcome)
            self.outcome.setText(str(outcome) if isinstance(outcome, PotguiError) else done)

        self.document.work(attempt, finish)


def _content(result: Result, kind: str, wishes: dict[str, Any], progress: Progress) -> bytes:
    if kind in FORMATS:
        content = as_bytes(result.export(kind, **wishes))
    else:
        watched = {"progress": progress} if "progress" in DOCUMENTS[kind].options else {}
        content = make_document(result, kind, **wishes, **watched)
    progress(1)  # if the user has stopped meanwhile, no file is written
    return content


def _preview(result: Result | None, kind: str, wishes: dict[str, Any]) -> Content:
    """The export itself, or as much of a document as is quick to make."""
    if not result:
        raise PotguiError("Fit a formula, and it will show here.")
    match kind:
        case "svg":
            return result.export("png", **wishes)
        case "mathml":
            with suppress(PotguiError):  # a name that pictures cannot show
                return result.export("png", **wishes)
        case "report":
            formula = result.export("text", digits=wishes["digits"] or 4)
            return f"{formula}\n\n{methods_paragraph(result, wishes['validation'])}"
        case "xlsx":
            workbook_columns(result)  # refuses a table that is too large
            table = predictions(result, PREVIEW_ROWS)
            return table.iloc[:, 1:-5]  # without the row's number and the intervals
        case "predictions":
            return predictions(result, PREVIEW_ROWS)
        case "coefficients":
            return constants(result)
    return result.export(kind, **wishes)
