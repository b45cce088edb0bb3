"""A copy of unsaved work, which outlives a crash and is offered back."""

from __future__ import annotations

import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from potgui import project
from potgui.errors import PotguiError
from potgui.gui.jobs import Worker
from potgui.workspace import Workspace

PAUSE_MS = 2000  # from a change to its copy
IDLE_SHARE = 20  # a large table waits this many times as long as its last copy took


class Draft:
    """A file that one window owns, for as long as its process lives."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its owner frees it
        self.is_ours = self._lock.tryLock(0)

    @property
    def title(self) -> str:
        return self.path.stem.partition(" ")[2]

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.release()


class Drafts(QObject):
    """Keeps a draft of each piece of work that `unsaved` gives."""

    def __init__(
        self,
        parent: QObject,
        folder: Path,
        unsaved: Callable[[], list[Workspace]],
        report: Callable[[BaseException], None],
    ) -> None:
        super().__init__(parent)
        self._folder, self._unsaved, self._report = folder, unsaved, report
        self._kept: dict[object, tuple[Draft, Workspace | None]] = {}
        self._worker = Worker(self, self._failed)
        self._has_failed = False
        self.timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.timer.timeout.connect(self._copy_in_background)

    def abandoned(self) -> Iterator[Draft]:
        """Those of windows that have gone, newest first."""
        paths = sorted(self._folder.glob(f"*{project.SUFFIX}"), reverse=True)
        return (draft for draft in map(Draft, paths) if draft.is_ours)

    def adopt(self, draft: Draft, workspace: Workspace) -> None:
        self._kept[workspace.work] = draft, workspace

    def notice_change(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def close(self, keep: bool) -> None:
        self.timer.stop()
        if self._worker.job:
            self._worker.job.wait()
        if keep:
            with suppress(PotguiError, OSError):  # there is nobody left to tell
                self._copy(self._unsaved())
        for draft, _ in self._kept.values():
            (draft.release if keep else draft.discard)()
        self._kept.clear()

    def _copy_in_background(self) -> None:
        if self._worker.job:
            self.timer.start()
            return
        unsaved = self._unsaved()
        self._worker.run(lambda _: self._copy(unsaved), self._copied)

    def _copy(self, unsaved: list[Workspace]) -> float:
        """Returns the seconds that it took."""
        began = time.perf_counter()
        for work in self._kept.keys() - {workspace.work for workspace in unsaved}:
            self._kept.pop(work)[0].discard()
        for workspace in unsaved:
            if workspace.work not in self._kept:
                self._kept[workspace.work] = self._new_draft(workspace), None
            draft, copied = self._kept[workspace.work]
            if copied is not workspace:
                project.save(workspace, draft.path, replace=True)
                self._kept[workspace.work] = draft, workspace
        return time.perf_counter() - began

    def _new_draft(self, workspace: Workspace) -> Draft:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # the data may be private
        title = re.sub(r"[^\w.-]+", " ", workspace.data.table.name if workspace.data else "")[:50]
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]} {title}{project.SUFFIX}"
        return Draft(self._folder / name)

    def _copied(self, seconds: float) -> None:
        self._has_failed = False
        self.timer.setInterval(max(PAUSE_MS, round(1000 * IDLE_SHARE * seconds)))

    def _failed(self, error: BaseException) -> None:
        if not self._has_failed:
            self._report(PotguiError(f"Unsaved work would not outlive a crash. {error}"))
        self._has_failed = True
