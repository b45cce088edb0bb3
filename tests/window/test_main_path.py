import itertools
import threading
import time
from dataclasses import replace

import pytest
from driver import LEFT
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel
from tables import table

import potgui
from potgui.data.examples import EXAMPLES, FIGURE_3
from potgui.gui.runner import Activity
from potgui.gui.work_area import EXPLORE, TRUST
from potgui.learn.search import METHODS

TRUTH = "y = 2 + 3·x1·x2 + 4·x3·x4·x5"
FRAME = table("2 + 3*x1*x2 + 4*x3*x4*x5", distractors=4)


@pytest.fixture
def hanging(monkeypatch):
    """`auto` gives two real cycles, then works on a third until it is told to stop."""
    reached = threading.Event()

    def method(task):
        linear = replace(task, settings=replace(task.settings, max_degree=1))
        yield from itertools.islice(METHODS["polynomial"](linear), 2)
        reached.set()
        while True:
            task.checkpoint()
            time.sleep(0.001)

    monkeypatch.setitem(METHODS, "auto", method)
    return reached


def start_hanging(user, hanging):
    user.open(FRAME)
    user.press("Fit", wait=False)
    user.bot.waitUntil(hanging.is_set)


def open_example(user, example):
    user.window.file_commands.examples.actions()[EXAMPLES.index(example)].trigger()
    user.wait()


def test_open_fit_prune_continue_undo_copy(user, monkeypatch):
    path = str(user.file(FRAME))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([path], ""))
    user.press("Open")
    user.choose(user.window.area.settings.method, "Polynomial")
    user.press("Fit")
    assert user.formula == TRUTH
    assert "run.csv · 200 rows used" in user.status and "exact" in user.status

    user.select_term("x1·x2")
    user.press("Prune")
    assert user.terms == ["constant", "x3·x4·x5", "Pruned (1)"]
    assert "After pruning x1·x2: R² 1 → 0." in user.window.area.formula.remark.text()
    pruned = user.formula

    user.press("Continue")
    assert "x1·x2" not in user.terms and len(user.terms) > 3
    user.press("Undo")
    assert user.formula == pruned
    user.press("Undo")
    assert user.copied() == "y = 2 + 3*x1*x2 + 4*x3*x4*x5"
    user.window.commands.copies["python"].trigger()
    assert "def predict(x1, x2, x3, x4, x5):" in QApplication.clipboard().text()
    user.press("Redo")
    assert user.formula == pruned


def test_stop_keeps_the_best_so_far_and_the_search_can_go_on(user, hanging, monkeypatch):
    start_hanging(user, hanging)
    user.press("Stop")
    best = potgui.fit(FRAME, method="polynomial", max_cycles=2, max_degree=1)
    assert user.copied() == best.export()
    assert "cycle 2 · stopped" in user.status
    monkeypatch.setitem(METHODS, "auto", METHODS["polynomial"])
    user.press("Continue")
    assert user.formula == TRUTH


def test_pause_and_step(user):
    open_example(user, FIGURE_3)
    user.press("Fit", wait=False)
    user.document.pause()
    user.wait()
    assert "cycle 1" in user.status and "paused" in user.status
    user.press("Step")
    assert "cycle 2" in user.status and "x4·x5" in user.terms
    assert next(iter(user.window.area.search_tab.candidates.shown)) == "x3·x4·x5"
    user.press("Continue")
    assert user.terms == ["constant", "x3·x4·x5", "x1·x2", "Spent (10)"]
    assert "none missed, none added" in user.window.area.formula.truth.text()


def test_closing_during_a_fit(user, hanging):
    start_hanging(user, hanging)
    job = user.document.runner.job
    assert user.window.close() and job.isFinished()


def test_opening_another_file_during_a_fit(user, hanging):
    start_hanging(user, hanging)
    user.drop(user.file("t,v\n1,2\n2,4\n4,8\n", "other.csv"))
    user.bot.wait(50)
    assert user.formula == "Press Fit to find a formula for “v”."
    user.press("Undo")
    assert "run.csv" in user.status and "stopped" in user.status


def test_pruning_during_a_fit_stops_it(user, hanging):
    start_hanging(user, hanging)
    user.bot.waitUntil(lambda: len(user.terms) > 1)
    user.select_term(victim := user.terms[-1])
    user.press("Prune")
    assert user.document.runner.activity is Activity.IDLE and victim not in user.terms


def test_clicking_a_cycle_shows_it(user):
    open_example(user, FIGURE_3)
    user.press("Fit")
    QApplication.processEvents()
    plot = user.window.area.search_tab.cycles
    spot = plot.canvas.getViewBox().mapViewToScene(QPointF(2, plot.curve.yData[1]))
    user.bot.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.canvas.mapFromScene(spot))
    assert user.window.area.formula.state.text() == "Showing cycle 2 of 4."
    assert user.terms[-1] == "x4·x5" and user.copied().endswith("*x4*x5")
    assert next(iter(user.window.area.search_tab.potentials.shown)) == "x4·x5"
    user.press("Back to the latest")
    assert user.formula == "y = 2 + 4·x3·x4·x5 + 3·x1·x2"


def test_prune_with_multiples_restore_add_and_pin(user):
    user.fitted(FRAME)
    user.select_term("x1")
    user.press("Prune with all that contains it")
    assert user.terms == ["constant", "x3·x4·x5", "Pruned (1)"]
    user.select_term("all with x1")
    user.press("Restore")
    user.type(user.window.area.terms.typed.line, "x9^2")
    user.press("Continue")
    assert "x9²" in user.terms
    user.select_term("x9²")
    user.press("Unpin")
    user.press("Fit")
    assert user.formula == TRUTH


def test_a_prune_outlives_a_change_of_settings_but_not_start_over(user):
    user.fitted(FRAME)
    user.select_term("x1·x2")
    user.press("Prune")
    user.choose(user.window.area.settings.method, "Polynomial")
    assert "Out of date" in user.window.area.formula.state.text()
    user.press("Fit")
    assert "x1·x2" not in user.terms and not user.window.area.formula.state.isVisible()
    user.window.commands.start_over.trigger()
    user.wait()
    assert user.formula == TRUTH


def test_a_setting_that_is_typed_but_not_entered_counts(user):
    user.open(FRAME)
    user.press("Advanced")
    user.document.set_settings(method="polynomial")
    spin = user.window.area.settings.spins["max_terms"]
    spin.setFocus()
    spin.selectAll()
    user.bot.keyClicks(spin, "2")
    user.press("Fit")
    assert len(user.terms) == 2


def test_multiplied_out_is_a_view(user):
    user.open(table("5 + 2*a*b", 1, 3))
    user.choose(user.window.area.settings.method, "Joint potentials (1991)")
    user.press("Fit")
    assert "(a − 2." in user.formula
    user.press("Multiply out")
    assert user.formula == "y = 5 + 2·a·b"


def test_bad_input_keeps_the_work(user):
    user.fitted(FRAME)
    user.drop(user.file("", "empty.csv"))
    assert "empty" in user.notices
    user.type(user.window.area.terms.typed.line, "x1 +* 2")
    assert "out of place" in user.notices
    user.press("None")
    user.press("Fit")
    assert "no input" in user.notices and user.formula == TRUTH


def test_a_crash_on_the_worker_shows_with_details(user, monkeypatch):
    user.fitted(FRAME)
    monkeypatch.setitem(METHODS, "auto", lambda task: 1 / 0)
    user.press("Fit")
    assert "ZeroDivisionError" in user.notices and user.formula == TRUTH
    user.press("Copy details")
    assert "Traceback" in QApplication.clipboard().text()


def test_synthesize_and_save(user, monkeypatch):
    user.press("Synthesize")
    dialog = user.window.findChild(QDialog)
    dialog.noise.setValue(0)
    user.type(dialog.formula.line, "log(-p)")
    assert "undefined" in dialog.problem.text()
    dialog.ranges.item(0, 1).setText("7")
    user.type(dialog.formula.line, "4 - p^2*q")
    assert not dialog.isVisible()
    user.press("Fit")
    assert user.formula == "y = 4 − p²·q"
    user.select_term("p²·q")
    user.press("Prune")
    assert "missed p²·q" in user.window.area.formula.truth.text()

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(user.folder / "s.csv"), ""))
    user.window.file_commands.save_table.trigger()
    user.wait()
    saved = potgui.read_table(user.folder / "s.csv").frame
    assert list(saved) == ["p", "q", "x1", "x2", "y"] and 6.5 < saved["p"].max() < 7


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_every_example_finds_its_truth(user, example):
    open_example(user, example)
    user.press("Fit")
    assert user.window.area.formula.truth.text().startswith("✓")


def test_names_stay_text(user):
    user.fitted(table("2*a").set_axis(["<img src=x>", "<b>y</b>"], axis=1))
    assert user.formula == "<b>y</b> = 2·<img src=x>"
    assert "&lt;img" in user.window.area.search_tab.agreement.canvas.getAxis("bottom").labelText
    labels = [label for label in user.window.findChildren(QLabel) if "<" in label.text()]
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_it_fits_a_small_screen_and_follows_a_dark_palette(user):
    user.fitted(FRAME)
    user.press("Advanced")
    least = user.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 680
    light = QApplication.palette()
    try:
        QApplication.setPalette(QPalette(QColor("#303030")))
        QApplication.processEvents()
        picture = user.window.area.search_tab.cycles.canvas.grab().toImage()
        assert picture.pixelColor(picture.width() - 2, 1).lightness() < 100
    finally:
        QApplication.setPalette(light)


def test_no_part_flashes_up_as_a_window_of_its_own(user):
    strays = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                strays.append(type(watched).__name__)
            return False

    QApplication.instance().installEventFilter(watcher := Watcher())
    user.fitted(FRAME)
    for tab, pages in {"Trust": TRUST, "Explore": EXPLORE}.items():
        for page in pages:
            user.page(tab, page)
    QApplication.instance().removeEventFilter(watcher)
    assert strays == []
