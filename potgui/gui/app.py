"""Starting the program."""

from __future__ import annotations

import signal
import sys
from pathlib import Path

from potgui.gui.libraries import check_system


def run(paths: list[Path], example: bool) -> int:
    check_system()  # before Qt is imported, which would fail without saying what to do

    from pyqtgraph.util.garbage_collector import GarbageCollector
    from PySide6.QtCore import QStandardPaths
    from PySide6.QtWidgets import QApplication

    from potgui.data.examples import EXAMPLES
    from potgui.gui import files
    from potgui.gui.window import Window

    app = QApplication(sys.argv[:1])
    app.setApplicationName("potgui")
    app.setStyle("Fusion")
    # A collection on a worker thread can destroy Qt objects there, which crashes.
    collector = GarbageCollector(interval=1.0)
    sys.setswitchinterval(0.001)  # lets the window repaint while a worker runs Python loops

    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = Window(Path(home))
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: window.abandon())
    sys.excepthook = lambda kind, error, trace: window.document.report(error)
    window.show()
    window.projects.offer_drafts()
    if paths:
        window.projects.open(paths)
    elif example:
        files.open_example(window.document, EXAMPLES[0])
    status = app.exec()
    collector.timer.stop()
    return status
