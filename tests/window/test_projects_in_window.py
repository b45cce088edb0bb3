import subprocess
import sys

import pytest
from driver import Driver
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from tables import table

import potgui
from potgui.data.edits import SetCell
from potgui.gui.window import Window

Answer = QMessageBox.StandardButton
FRAME = table("1 + 2*a*b + 3*c")


@pytest.fixture
def answers(monkeypatch, tmp_path):
    """What the user says to the questions on closing, in turn. Projects go to work.potgui."""
    queue = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: queue.pop(0))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "work"), ""))
    return queue


def next_start(user):
    window = Window(user.folder / "home")
    user.bot.addWidget(window, before_close_func=Window.abandon)
    window.show()
    window.projects.offer_drafts()
    return Driver(window, user.bot, user.folder)


def test_save_reopen_and_continue(user, answers):
    user.fitted(FRAME)
    user.select_term("c")
    user.press("Prune")
    user.press("Save")
    assert user.window.windowTitle() == "work.potgui – potgui"
    formula, splitter = user.formula, user.window.area
    splitter.setSizes([300, 600, 380])
    sizes = splitter.saveState()
    assert user.window.close()  # with no question
    (user.folder / "run.csv").unlink()

    again = next_start(user)
    assert not again.notices
    recent = again.window.file_commands.recent
    recent.aboutToShow.emit()
    assert [action.text() for action in recent.actions()[:2]] == ["work.potgui", "run.csv"]
    recent.actions()[0].trigger()
    again.wait()
    assert again.window.area.saveState() == sizes
    assert again.formula == formula and again.terms[-1] == "Pruned (1)"
    again.press("Continue")
    assert "c" not in again.terms and again.window.windowTitle() == "work.potgui * – potgui"


def test_closing_asks_about_unsaved_work(user, answers):
    user.fitted(FRAME)
    answers += [Answer.Cancel, Answer.Save]
    assert not user.window.close() and user.window.isVisible()
    user.window.close()
    user.bot.waitUntil(user.window.isHidden)
    assert potgui.open_project(user.folder / "work.potgui").export() == "y = 1 + 3*c + 2*a*b"


def test_edits_to_an_earlier_table_are_asked_about_too(user, answers):
    user.open(FRAME)
    user.document.edit_data(SetCell("a", 0, "7"))
    user.drop(user.file(FRAME, "second.csv"))
    answers.append(Answer.Discard)
    assert user.window.close() and not answers
    assert not next_start(user).notices


def test_closing_asks_about_each_table_once_or_about_none(user, answers):
    for name in "abc":
        user.drop(user.file(FRAME, f"{name}.csv"))
        user.document.edit_data(SetCell("a", 0, "7"))
    answers += [Answer.Discard, Answer.Cancel]
    assert not user.window.close() and not answers
    answers += [Answer.Discard, Answer.Save, Answer.NoToAll]
    user.window.close()
    user.bot.waitUntil(user.window.isHidden)
    assert not answers and (user.folder / "work.potgui").exists()


def test_a_failed_save_keeps_the_window_and_the_work(user, answers):
    (user.folder / "work.potgui").write_text("somebody's")
    user.fitted(FRAME)
    answers.append(Answer.Save)
    user.window.close()
    user.wait()
    assert "exists already" in user.notices and user.window.isVisible()
    user.drop(user.folder / "work.potgui")
    assert "damaged" in user.notices and user.formula == "y = 1 + 3·c + 2·a·b"


CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from potgui.data.edits import SetCell
from potgui.gui.window import Window

app, home = QApplication([]), Path(sys.argv[1], "home")
window = Window(home)
window.projects.drafts.timer.setInterval(50)
window.document.opened.connect(lambda: window.document.edit_data(SetCell("a", 0, "7")))
window.projects.open([Path(sys.argv[1], "run.csv")])
watch = QTimer(interval=20)
watch.timeout.connect(lambda: any(home.glob("unsaved/*.potgui")) and os.kill(os.getpid(), 9))
watch.start()
app.exec()
"""


def test_work_is_offered_back_after_a_kill(user, answers):
    user.file(FRAME)
    assert subprocess.run([sys.executable, "-c", CRASH, user.folder], timeout=60).returncode
    again = next_start(user)
    assert "unsaved work on “run.csv”" in again.notices
    assert not next_start(user).notices  # the first window has it in hand
    again.press("Restore it")
    assert again.document.data.table.frame["a"][0] == 7 and not again.notices
    answers.append(Answer.Discard)
    assert again.window.close() and not list(user.folder.glob("home/unsaved/*"))


def test_the_copy_menu_has_every_format_and_the_script(user):
    user.fitted(FRAME)
    menu = {action.text(): action for action in user.window.area.formula.copy.menu().actions()}
    menu["Excel formula"].trigger()
    assert QApplication.clipboard().text() == user.document.result.export("excel")
    menu["Copy as &Script"].trigger()
    assert f"potgui.read_table({str(user.folder / 'run.csv')!r})" in QApplication.clipboard().text()
    user.press("Export")
    assert user.button("Save…").window().windowTitle() == "Export"
