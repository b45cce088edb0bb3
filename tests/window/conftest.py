import gc

import pytest
from driver import Driver

from potgui.gui.jobs import Job
from potgui.gui.window import Window


@pytest.fixture
def user(qtbot, tmp_path):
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
