"""Work that runs off the window's thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from threading import Event, Semaphore
from typing import Any

from PySide6.QtCore import QAbstractEventDispatcher, QObject, QThread, Signal

from potgui.run import Run

Progress = Callable[[float], None]
LONGEST_WAIT = 0.1  # seconds that a job gives way at a time


class Cancelled(Exception):
    pass


class Job(QThread):
    delivered = Signal(object, object)
    failed = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.cancelled = False
        self._window_rests = Event()
        events = QAbstractEventDispatcher.instance()
        events.awake.connect(self._hold)
        events.aboutToBlock.connect(self._release)

    def work(self) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        self.cancelled = True
        self._release()

    def checkpoint(self) -> None:
        """End here if cancelled, and give way while the window has work.

        Python runs one thread at a time, so a busy worker would slow every redraw.
        """
        if not (
            self.cancelled or self._window_rests.is_set() or self._window_rests.wait(LONGEST_WAIT)
        ):
            self._release()
        if self.cancelled:
            raise Cancelled

    def _hold(self) -> None:
        self._window_rests.clear()

    def _release(self) -> None:
        self._window_rests.set()

    def run(self) -> None:
        try:
            self.work()
        except Cancelled:
            pass
        except Exception as error:  # whatever it is, the window shows it
            self.failed.emit(self, error)


class SingleJob(Job):
    """Runs a function that takes a callback for its progress, from 0 to 1."""

    def __init__(self, function: Callable[[Progress], object]) -> None:
        super().__init__()
        self._function = function
        self.fraction = 0.0

    def work(self) -> None:
        self.delivered.emit(self, self._function(self._progress))

    def _progress(self, fraction: float) -> None:
        self.checkpoint()
        self.fraction = fraction


class StagedJob(Job):
    """Delivers what a generator yields, and then None."""

    def __init__(self, stages: Callable[[Callable[[], None]], Iterable]) -> None:
        super().__init__()
        self._stages = stages

    def work(self) -> None:
        self.checkpoint()
        for stage in self._stages(self.checkpoint):
            self.delivered.emit(self, stage)
            self.checkpoint()
        self.delivered.emit(self, None)


class FitJob(Job):
    """Runs one cycle each time it is asked to. Pausing is not asking."""

    def __init__(self, make_run: Callable[[], Run]) -> None:
        super().__init__()
        self._make_run = make_run
        self._requests = Semaphore(0)
        self.is_asked = False  # read and written on the window's thread alone

    def ask(self) -> None:
        if not self.is_asked:
            self.is_asked = True
            self._requests.release()

    def cancel(self) -> None:
        super().cancel()
        self._requests.release()

    def work(self) -> None:
        run = self._make_run()
        while (
            self._requests.acquire()
            and not self.cancelled
            and (result := run.advance(self.checkpoint))
        ):
            self.delivered.emit(self, result)


class Worker(QObject):
    """Has one job at a time. What a cancelled job still delivers is dropped.

    Its parent is the document or a child of that, which waits for all jobs on closing.
    """

    def __init__(self, parent: QObject, on_failure: Callable[[Exception], object]) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self._on_delivery: Callable[[Any], object]
        self._on_failure = on_failure

    def run(self, function: Callable[[Progress], object], then: Callable[[Any], object]) -> None:
        """Run `function` on a thread, and `then` with its outcome on the window's."""

        def finish(outcome: object) -> None:
            self.cancel()
            then(outcome)

        self.start(SingleJob(function), finish)

    def start(self, job: Job, on_delivery: Callable[[Any], object]) -> None:
        self.cancel()
        self.job, self._on_delivery = job, on_delivery
        job.setParent(self)
        job.delivered.connect(self._delivered)
        job.failed.connect(self._failed)
        job.finished.connect(job.deleteLater)
        job.start()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None

    @property
    def percent(self) -> int:
        """Done of the job; 0 if it does not say."""
        return round(100 * self.job.fraction) if isinstance(self.job, SingleJob) else 0

    def _delivered(self, job: Job, outcome: object) -> None:
        if job is self.job:
            self._on_delivery(outcome)

    def _failed(self, job: Job, error: Exception) -> None:
        if job is self.job:
            self.job = None
            self._on_failure(error)
