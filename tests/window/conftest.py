import gc

import pytest
from driver import Driver
from PySide6.QtWidgets import QMessageBox

from potgui.gui.jobs import Job
from potgui.gui.window import Window


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton.Discard)
    gc.disable()  # as in the program: a collection on a worker can destroy Qt objects there
    window = Window()
    qtbot.addWidget(window)
    window.showNormal()
    window.resize(1280, 720)
    qtbot.waitUntil(window.isActiveWindow)
    yield Driver(window, qtbot, tmp_path)
    window.close()
    assert not any(job.isRunning() for job in window.findChildren(Job))
    gc.enable()
