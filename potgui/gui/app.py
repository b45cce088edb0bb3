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

    from potgui.gui.application import Application

    app = Application()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: app.window.abandon())
    sys.excepthook = lambda kind, error, trace: app.window.document.report(error)
    app.start(paths, example)
    return app.exec()
