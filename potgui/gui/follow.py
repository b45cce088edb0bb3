"""Follow file: keeps the table and its fit up to date while an instrument appends rows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QApplication

from potgui.data.dataset import Dataset
from potgui.data.growing import Replaced, grown
from potgui.errors import PotguiError
from potgui.gui import files
from potgui.gui.document import Document
from potgui.gui.jobs import Progress, Worker
from potgui.gui.notice import Notice
from potgui.workspace import Workspace

POLL_MS = 1000
Stamp = tuple[int, int, int]


class Follower(QObject):
    """An update is no step of undo: it only adds rows to whatever is on screen.

    It has a job of its own, which gives way to anything that the user does.
    """

    switched = Signal(bool)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.path: Path | None = None
        self._worker = Worker(self, self._failed)
        self._seen: tuple[Stamp | None, Dataset | None] = None, None  # the last that were compared
        self._basis = document.workspace
        self._notice: Notice | None = None
        self.timer = QTimer(self, interval=POLL_MS)
        self.timer.timeout.connect(self._look)
        document.changed.connect(self._give_way)

    def follow(self, on: bool) -> None:
        self.path = sole_file(self._document.data) if on else None
        self._cancel()
        (self.timer.start if self.path else self.timer.stop)()
        self.switched.emit(self.path is not None)
        if not self.path:
            self._tell(None)

    def _give_way(self) -> None:
        document = self._document
        if self.path and self.path != sole_file(document.data):
            self.follow(False)
        elif self._worker.job and (document.runner.job or document.workspace is not self._basis):
            self._cancel()

    def _cancel(self) -> None:
        self._worker.cancel()
        self._seen = None, None

    def _look(self) -> None:
        document = self._document
        if not self.path or self._worker.job or self._is_in_use():
            return
        if (state := (_stamp(self.path), document.data)) == self._seen:
            return
        self._seen, self._basis = state, document.workspace
        self._worker.run(partial(_updated, self._basis), self._delivered)

    def _is_in_use(self) -> bool:
        """Whether an update would pull something from under the user's hands."""
        focus = QApplication.focusWidget()
        area = focus.parentWidget() if focus else None
        edits_cell = area is not None and isinstance(area.parentWidget(), QAbstractItemView)
        is_held = QApplication.activePopupWidget() or QApplication.mouseButtons()
        return bool(
            self._document.runner.job or self._document.viewed_cycle or edits_cell or is_held
        )

    def _delivered(self, outcome: tuple[Workspace, PotguiError | None]) -> None:
        if self._is_in_use():
            self._cancel()
            return
        workspace, error = outcome
        self._seen = self._seen[0], workspace.data
        self._document.history.now = workspace
        self._tell(Notice(f"The new rows are in, but not fitted. {error}") if error else None)

    def _failed(self, error: Exception) -> None:
        notice = Notice.of(error)
        if isinstance(error, PotguiError):
            reload = {"Reload it": partial(files.reread, self._document)}
            text = f"Follow file is waiting, and your work is kept. {error}"
            notice = Notice(text, reload if isinstance(error, Replaced) else {})
        self._tell(notice)

    def _tell(self, notice: Notice | None) -> None:
        """Takes back the follower's last notice, but not one from elsewhere."""
        others = None if self._document.notice == self._notice else self._document.notice
        self._notice = notice
        self._document.tell(notice or others)


def sole_file(data: Dataset | None) -> Path | None:
    paths = data.source.reading.paths if data and data.source.reading else ()
    return paths[0] if len(paths) == 1 else None


def _stamp(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except OSError:
        return 0, 0, 0
    return facts.st_ino, facts.st_size, facts.st_mtime_ns


def _updated(before: Workspace, progress: Progress) -> tuple[Workspace, PotguiError | None]:
    """With the new rows, and the same kind of fit on them; or why that fit has failed."""
    assert before.data
    now = replace(before, data=grown(before.data, progress))
    if now.data is before.data or not now.result:
        return now, None
    checkpoint = partial(progress, 0)
    try:
        if now.result.typed:
            fitted = now.fit_typed(now.result.typed.model, checkpoint)
        else:
            fitted = now.showing(now.run().finished(checkpoint))
    except PotguiError as error:
        return now, error
    return replace(fitted, earlier=before.earlier), None  # it is the same fit, not one more
