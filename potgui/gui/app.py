"""Starting the program."""

from __future__ import annotations

import gc
import signal
import sys
from pathlib import Path

from potgui.gui.libraries import check_system


def run(paths: list[Path], example: bool) -> int:
    check_system()  # before Qt is imported, which would fail without saying what to do
    gc.disable()  # imports make no garbage, and later a timer collects it

    from PySide6.QtCore import QTimer

    from potgui.gui.application import Application

    app = Application()
    for ending in (signal.SIGINT, signal.SIGTERM):
        # A handler interrupts some slot, which might go on to start a job after the close.
        signal.signal(ending, lambda *_: QTimer.singleShot(0, app.window.abandon))
    sys.excepthook = lambda kind, error, trace: app.window.document.report(error)
    app.start(paths, example)
    return app.exec()
