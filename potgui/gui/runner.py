"""What the user is waiting for: a search that can be paused, or one piece of work."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QObject, QTimer, Signal

from potgui.formula.tree import column_names
from potgui.gui.jobs import FitJob, Worker
from potgui.result import Result
from potgui.run import Run

REDRAW_MS = 150  # cycles can come faster than anyone can see them


class Activity(Enum):
    IDLE = auto()
    BUSY = auto()  # with a job that cannot be paused
    RUNNING = auto()
    PAUSED = auto()


class Runner(Worker):
    cycled = Signal(object, bool)  # each result of a search, and whether it is the first
    progressed = Signal()  # as often as is worth drawing

    def __init__(self, parent: QObject, on_failure: Callable[[Exception], object]) -> None:
        super().__init__(parent, on_failure)
        self.is_paused = False
        self.latest: Result | None = None  # of the search that is going on
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.progressed)

    @property
    def activity(self) -> Activity:
        if isinstance(self.job, FitJob):
            return Activity.PAUSED if self.is_paused else Activity.RUNNING
        return Activity.BUSY if self.job else Activity.IDLE

    def search(self, make_run: Callable[[], Run], one_cycle: bool) -> None:
        """Go on with the search that is paused, or start this one."""
        if not isinstance(job := self.job, FitJob):
            self.start(job := FitJob(make_run), self._cycled)
        self.is_paused = one_cycle
        job.ask()

    def cancel(self) -> None:
        super().cancel()
        self.latest = None
        self._redraw.stop()

    def _cycled(self, result: Result) -> None:
        job = self.job
        assert isinstance(job, FitJob)
        before, self.latest, job.is_asked = self.latest, result, False
        self.cycled.emit(result, before is None)
        if result.stop:
            self.cancel()
        if self.activity is not Activity.RUNNING:
            self.progressed.emit()
            return
        job.ask()
        if column_names(result.formula) and not (before and column_names(before.formula)):
            self._redraw.start()
            self.progressed.emit()  # the first news is worth showing at once
        elif not self._redraw.isActive():
            self._redraw.start()
