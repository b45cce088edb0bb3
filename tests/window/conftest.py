import gc

import pytest
from driver import Driver
from PySide6.QtWidgets import QMessageBox

from potgui.gui.jobs import Job
from potgui.gui.window import Window


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)
    gc.disable()  # as in the program: a collection on a worker can destroy Qt objects there
    window = Window(tmp_path / "home")
    qtbot.addWidget(window, before_close_func=Window.abandon)
    window.showNormal()
    window.resize(1280, 720)
    qtbot.waitUntil(window.isActiveWindow)
    yield Driver(window, qtbot, tmp_path)
    assert not any(job.isRunning() for job in window.findChildren(Job))
    gc.enable()
