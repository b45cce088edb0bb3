"""The main job in an installed potgui's window: open, fit, copy, and look in the manual.

It leaves files in the current folder, so `check_install.py` runs it in a temporary one.
"""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction

from potgui.gui.application import Application
from potgui.gui.help import HelpWindow
from potgui.gui.window import Window


def finish(window: Window, *commands: QAction) -> None:
    """Run each in turn, and wait for the work that it starts."""
    events = QEventLoop()
    for command in commands:
        command.trigger()
        while True:
            QTimer.singleShot(50, events.quit)
            events.exec()  # the checks of a fit advance only while the window rests
            if not (window.document.runner.job or window.document.checks.job):
                break


def main() -> None:
    app = Application(Path("home"))
    window = app.window
    window.show()
    finish(window, window.file_commands.examples.actions()[0], window.commands.fit)
    window.commands.copy_text.trigger()
    print(app.clipboard().text())
    manual = HelpWindow(window)
    manual.show_page("potentials")
    window.abandon()
    assert "catalyst*pressure" in app.clipboard().text()
    assert "potential" in manual.browser.toPlainText()


if __name__ == "__main__":
    main()
