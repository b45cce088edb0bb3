"""Commands at any moment leave the formula, the tree, the plots and Copy in agreement.

POTGUI_WALK_STEPS asks for a longer walk.
"""

import gc
import os
import random
from contextlib import contextmanager

import numpy as np
import pytest
from driver import Driver
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QButtonGroup,
    QFileDialog,
    QTreeWidgetItemIterator,
)
from tables import table

import potgui
from potgui import analysis
from potgui.data.edits import Derive, Exclude, Rename, SetCell, SetRole
from potgui.data.roles import Role
from potgui.gui.jobs import Job
from potgui.gui.term_tree import term_label
from potgui.gui.window import Window
from potgui.learn.search import METHODS
from potgui.learn.typed.records import TypedModel

STEPS = int(os.environ.get("POTGUI_WALK_STEPS", "150"))
SEED = int(os.environ.get("POTGUI_WALK_SEED", "0"))
SITTING = 1000  # steps at most, between starting a window and closing it
MOST_GROWTH = 1.15  # in live objects, from the first closed window to the last


def moves(user, pick, paths):
    window, document = user.window, user.document
    commands, files = window.commands, window.file_commands

    def name():
        return pick.choice(list(document.data.roles.of))

    def edit_term():
        if items := [place.value() for place in QTreeWidgetItemIterator(window.area.terms.tree)]:
            window.area.terms.tree.setCurrentItem(item := pick.choice(items))
            item.setExpanded(True)
            pick.choice(window.area.terms.tree.actions()).trigger()

    def view_cycle():
        if result := document.workspace.result:
            document.view_cycle(pick.randint(1, len(result.cycles)))

    def turn_page():
        window.area.tabs.setCurrentWidget(
            tab := pick.choice([window.area.trust_tab, window.area.explore_tab])
        )
        pick.choice(tab.findChild(QButtonGroup).buttons()).click()

    def use_page():
        user.bot.wait(20)
        shown = [b for b in window.area.tabs.findChildren(QAbstractButton) if b.isVisible()]
        if buttons := [b for b in shown if not b.text().endswith("…")]:  # those open dialogs
            pick.choice(buttons).click()

    def return_to_a_fit():
        if fits := document.workspace.fits:
            document.return_to(pick.choice(fits))

    def edit_data():
        edits = [
            SetRole((name(),), pick.choice(list(Role))),
            Rename(name(), f"n{pick.randrange(99)}"),
            SetCell(name(), pick.randrange(30), pick.choice(["", "1.5", "x"])),
            Exclude(frozenset({pick.randrange(30)})),
            Derive(f"d{pick.randrange(99)}", f"1/`{name()}`"),
        ]
        document.edit_data(pick.choice(edits))

    actions = [
        *(commands.fit, commands.fit, commands.fit, commands.step, commands.pause, commands.stop),
        *(commands.undo, commands.redo, commands.longer, commands.start_over, commands.copy_script),
        *(files.reload, files.save),
    ]
    return [
        *(action.trigger for action in actions),
        *[edit_term] * 4,
        *[turn_page, use_page] * 2,
        *(view_cycle, return_to_a_fit, edit_data, window.area.terms.origin.click),
        lambda: pick.choice(list(commands.copies.values())).trigger(),
        lambda: window.projects.open([pick.choice(paths)]),
        lambda: document.set_settings(method=pick.choice(["auto", "auto", *METHODS])),
        lambda: document.set_multiply_out(pick.random() < 0.5),
        lambda: document.fit_typed(TypedModel(f"p*exp(q*`{name()}`) + r")),
        lambda: (
            window.area.terms.typed.isEnabled()
            and user.type(window.area.terms.typed.line, "log(a)*b")
        ),
        lambda: window.area.tabs.setCurrentIndex(pick.randrange(window.area.tabs.count())),
    ]


def check_agreement(user):
    window, document = user.window, user.document
    assert not (document.notice and document.notice.details), document.notice.details
    document.changed.emit()  # cycles are otherwise drawn a moment later
    if not (result := document.result):
        return
    labels = list(map(term_label, result.model.terms))
    assert user.terms[: len(labels)] == labels
    if not document.multiply_out:
        window.commands.copy_text.trigger()
        assert QApplication.clipboard().text() == result.export()
        assert user.formula == repr(result)
    if (plot := window.area.search_tab.agreement).isVisible():
        drawn = plot.points.yData
        if plot.title.text() == "The formula and the data":
            drawn = np.interp(plot.points.xData, plot.guide.xData, plot.guide.yData)
        np.testing.assert_allclose(drawn, result.problem.values(result.formula), rtol=1e-9)
    if not (document.workspace.is_stale or document.viewed_cycle):
        assert result.problem.table is document.data.table
        assert result.problem.excluded == document.data.excluded
        assert result.problem.roles.of == document.data.roles.of
    elif not document.viewed_cycle:
        assert window.area.formula.state.text().startswith("Out of date")
    assert document.checks.current is None or document.checks.current.result is result


@contextmanager
def started_anew(user, path):
    (window := Window(user.folder / "home")).show()
    try:
        (user := Driver(window, user.bot, user.folder)).drop(path)
        yield user
    finally:
        window.close()
        assert not any(job.isRunning() for job in window.findChildren(Job))
        window.deleteLater()


@pytest.mark.parametrize("seed", [SEED, SEED + 1])
def test_random_walk(user, seed, monkeypatch):
    pick, project = random.Random(seed), user.folder / "work.potgui"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(project), ""))
    tables = [
        table("1 + a*b + 2*c", noise=0.02, rows=40).assign(batch=["A", "B"] * 20),
        table("3*a*exp(-b)/(1 + c)", 1, 3, rows=30),
    ]
    paths = [*(user.file(frame, f"{place}.csv") for place, frame in enumerate(tables)), project]
    user.drop(paths[0])
    user.press("Save")
    user.window.close()
    line = potgui.fit(tables[0], "y", terms=["1", "a"])
    assert line.export("png") and analysis.optimise(line)  # their libraries load once, and stay
    left, alive = STEPS, []
    while left:
        with started_anew(user, pick.choice(paths)) as sitter:
            for _ in range(min(left, pick.randint(1, min(SITTING, STEPS)))):
                pick.choice(moves(sitter, pick, paths))()
                user.bot.wait(pick.choice([0, 2, 40]))
                check_agreement(sitter)
                left -= 1
        del sitter
        user.bot.wait(20)
        gc.collect()
        alive.append(len(gc.get_objects()))
    assert alive[-1] < MOST_GROWTH * alive[0], alive
