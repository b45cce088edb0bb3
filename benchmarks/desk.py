"""The real program in this process, worked from outside, with a clock on its event loop."""

from __future__ import annotations

import atexit
import time
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton

from benchmarks.measuring import Work
from potgui.gui.application import Application

SETTLING_MS = 60  # for the redraw that follows a job


class Desk:
    def __init__(self) -> None:
        self._home = TemporaryDirectory()
        self.app = Application(Path(self._home.name))
        self.window, self.document = self.app.window, self.app.window.document
        self.freeze = 0.0  # the longest time without an event, during the last `timed`
        self.app.start([])
        self.rest(1500)
        atexit.register(self.window.abandon)

    def timed(self, start: Work, is_done: Callable[[], object] | None = None) -> float:
        """The seconds until the job is over, or `is_done`, and the window has been drawn."""
        is_done = is_done or (lambda: not self.document.runner.job)
        loop, began = QEventLoop(), time.perf_counter()
        ticks: list[float] = []

        def tick() -> None:
            ticks.append(time.perf_counter())
            if is_done():
                loop.quit()

        clock = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        clock.timeout.connect(tick)
        clock.start()
        start()
        loop.exec()
        clock.stop()
        for _ in range(2):  # a layout, then its paint
            self.app.processEvents()
        ticks = [began, *ticks, time.perf_counter()]
        self.freeze = max(later - earlier for earlier, later in pairwise(ticks))
        if notice := self.document.notice:
            raise RuntimeError(notice.details or notice.text)
        return ticks[-1] - began

    def rest(self, milliseconds: int = SETTLING_MS) -> None:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def wait_for_checks(self) -> None:
        self.timed(lambda: None, lambda: not self.document.checks.job)

    def in_background(self, work: Work) -> None:
        """As the window does after its file dialog."""
        self.document.work(lambda _: work(), lambda _: self.document.tell(None))

    def press(self, text: str) -> None:
        buttons = self.window.findChildren(QAbstractButton)
        next(one for one in buttons if one.isVisible() and one.text() == text).click()

    def turn_to(self, tab: str, page: str | None = None) -> float:
        tabs = self.window.area.tabs

        def turn() -> None:
            tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index(tab))
            if page:
                self.press(page)

        return self.timed(turn)


the_desk = cache(Desk)  # a process has one application
