"""The running program: its window, and how it shares Python with its workers."""

from __future__ import annotations

import gc
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from potgui import lazy
from potgui.data.examples import EXAMPLES
from potgui.gui import files
from potgui.gui.jobs import Worker
from potgui.gui.window import Window

SWITCH_SECONDS = 0.0005  # the window waits at most this long for a worker's Python loop


class Application(QApplication):
    def __init__(self, home: Path | None = None) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("potgui")
        self.setDesktopFileName("potgui")
        self.setStyle("Fusion")
        # A collection on a worker thread can destroy Qt objects there, which crashes.
        self._collector = GarbageCollector(interval=1.0)
        self.aboutToQuit.connect(self._collector.timer.stop)
        sys.setswitchinterval(SWITCH_SECONDS)
        usual = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.AppLocalDataLocation
        )
        self.window = Window(home or Path(usual))
        self.aboutToQuit.connect(self.window.document.close)  # a timer may have started a job since

    def start(self, paths: list[Path], example: bool = False) -> None:
        self.window.show()
        self.window.projects.offer_drafts()
        if paths:
            self.window.projects.open(paths)
        elif example:
            files.open_example(self.window.document, EXAMPLES[0])
        worker = Worker(self.window.document, self.window.document.report)
        QTimer.singleShot(0, lambda: worker.run(_warm_up, lambda _: None))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS passes a double-clicked file
            self.window.projects.open([Path(event.file())])
        return super().event(event)


def _warm_up(progress: object) -> None:
    lazy.load_all()
    gc.freeze()  # the libraries' objects last for ever, and would slow every collection
