"""Choosing a format or a document, seeing it, and copying or saving it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from potgui.analysis import constants
from potgui.analysis.findings import Findings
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
from potgui.gui.jobs import Progress, Worker
from potgui.gui.notice import Notice
from potgui.gui.widgets import Label, Panel, RoomyRows, button, column, described, row
from potgui.parallel import Checkpoint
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
        self._list("Documents", DOCUMENTS)
        self._list("The formula", FORMATS)
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 40)
        self.kinds.setCurrentRow(1)
        self.tip, self.outcome = Label(wrap=True), Label(bold=True, wrap=True)
        self.preview, self.options = ExportPreview(document), ExportOptions()
        self.copy = button("Copy", "Put it on the clipboard.", self._copy)
        self.save = button("Save…", "Save it as a file.", self._save)
        self.cancel = button("Cancel", "Stop; nothing is written.", lambda: self._end("Cancelled."))
        self._hurry = Event()
        self.now = button("Save now", "Without the held-out error.", self._hurry.set)
        for waiting in (self.cancel, self.now):
            waiting.hide()
        # Its own, so that nothing that is done in the window meanwhile can drop a file.
        self.worker, self._can_export = Worker(document, self._failed), False
        right = column(self.tip, self.preview, self.options, grow=self.preview)
        buttons = row(
            self.outcome,
            self.now,
            self.cancel,
            self.copy,
            self.save,
            button("Close", "", close),
            grow=self.outcome,
        )
        self.setLayout(column(row(self.kinds, right, spacing=12), buttons, spacing=10))
        self.kinds.currentRowChanged.connect(self.refresh)
        self.options.changed.connect(self._show_preview)
        document.checks.changed.connect(self._catch_up)
        for signal in (self.kinds.currentRowChanged, self.options.changed, document.changed):
            signal.connect(self._forget_outcome)
        self.preview.settled.connect(self._settled)
        document.closing.connect(self._finish)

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

    def _forget_outcome(self) -> None:
        if not self.worker.job:
            self.outcome.clear()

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
        known["answers"] = self.document.answers
        known["edits"] = fitted.edits if fitted else ()
        wishes = {name: known[name] for name in KINDS[self.kind].options if name in known}
        return wishes | (
            {"multiply_out": self.document.multiply_out} if self.kind in FORMATS else {}
        )

    def _show_preview(self) -> None:
        self.preview.make(partial(_preview, self.document.result, self.kind, self._wishes()))

    def _settled(self, can_export: bool) -> None:
        self._can_export = can_export
        self._enable()

    def _enable(self) -> None:
        is_ready = self._can_export and not self.worker.job
        self.copy.setEnabled(is_ready and self.kind not in FILES_ONLY)
        self.save.setEnabled(is_ready)
        self.cancel.setVisible(self.worker.job is not None)
        self.now.setVisible(self.now.isVisible() and self.worker.job is not None)
        (self.save if self.kind in FILES_ONLY else self.copy).setDefault(True)

    def _copy(self) -> None:
        use = saving.tabbed if KINDS[self.kind].suffix == ".csv" else bytes
        self._work(use, partial(saving.copy, format=self.kind), "Copied.")

    def _save(self) -> None:
        # MATLAB knows a function by the name of its file.
        table = Path(self.document.data.table.name).stem if self.document.data else ""
        stem = NAME if self.kind in FORMATS else f"{table} {self.kind.replace('xlsx', 'workbook')}"
        if answer := saving.ask_path(self, self.document, stem, KINDS[self.kind].suffix):
            path, replace = answer
            write = partial(
                write_file, path, sources=saving.sources(self.document), replace=replace
            )
            self._work(write, lambda _: None, f"Saved {path.name}.")

    def _work(self, use: Callable[[bytes], Any], then: Callable[[Any], None], done: str) -> None:
        """`use` gets the export on the worker, and `then` its outcome on the window's thread."""
        result, kind, wishes = self.document.result, self.kind, self._wishes()
        if not result:
            return

        is_waiting = kind == "report" and self.document.checks.job
        self.now.setVisible(bool(is_waiting))
        self._hurry.clear()
        check = partial(_checked, self.document.checks.stages(result), self._hurry)

        def finish(outcome: object) -> None:
            then(outcome)
            self._end(done)
            self.document.done.emit(done)

        self.worker.run(
            lambda progress: use(_content(result, kind, wishes, check, progress)), finish
        )
        self.outcome.setText("Finishing the checks first…" if is_waiting else "Working…")
        self._enable()

    def _end(self, outcome: str) -> None:
        self.worker.cancel()
        self.outcome.setText(outcome)
        self._enable()

    def _failed(self, error: Exception) -> None:
        self._end(Notice.of(error).text)
        if not self.isVisible():
            self.document.report(error)

    def _finish(self) -> None:
        self._hurry.set()
        if self.worker.job:
            self.worker.job.wait()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.worker.job:
            self.document.done.emit("The export goes on, and will be saved when it is ready.")


class _Hurried(Exception):
    pass


def _checked(
    stages: Callable[[Checkpoint], Iterator[Findings]], hurry: Event, progress: Progress
) -> Findings:
    """All the findings; or once the user is in a hurry, those so far."""

    def checkpoint() -> None:
        progress(0)
        if hurry.is_set():
            raise _Hurried

    found: list[Findings] = []
    with suppress(_Hurried):
        found.extend(stages(checkpoint))
    return found[-1]


def _content(
    result: Result,
    kind: str,
    wishes: dict[str, Any],
    check: Callable[[Progress], Findings],
    progress: Progress,
) -> bytes:
    if kind in FORMATS:
        content = as_bytes(result.export(kind, **wishes))
    elif kind == "report":
        content = make_document(result, kind, **wishes, findings=check(progress))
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
            formula = (
                result.export("text", digits=digits)
                if (digits := wishes["digits"])
                else repr(result)
            )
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
