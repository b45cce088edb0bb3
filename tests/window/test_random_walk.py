"""Commands at any moment leave the formula, the tree and Copy in agreement."""

import os
import random

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QButtonGroup, QTreeWidgetItemIterator
from tables import table

from potgui.data.edits import Derive, Exclude, Rename, SetCell, SetRole
from potgui.data.roles import Role
from potgui.gui import files
from potgui.gui.term_tree import term_label
from potgui.learn.search import METHODS
from potgui.learn.typed.records import TypedModel

STEPS = int(os.environ.get("POTGUI_WALK_STEPS", "150"))


@pytest.mark.parametrize("seed", range(2))
def test_random_walk(user, seed):
    pick, window, document = random.Random(seed), user.window, user.document
    tables = [
        table("1 + a*b + 2*c", noise=0.02, rows=40).assign(batch=["A", "B"] * 20),
        table("3*a*exp(-b)/(1 + c)", 1, 3, rows=30),
    ]
    paths = [user.file(frame, f"{place}.csv") for place, frame in enumerate(tables)]
    user.drop(paths[0])

    def name():
        return pick.choice(list(document.data.roles.of))

    def edit_term():
        items = [place.value() for place in QTreeWidgetItemIterator(window.terms.tree)]
        if items:
            window.terms.tree.setCurrentItem(pick.choice(items))
            pick.choice(window.terms.tree.actions()).trigger()

    def view_cycle():
        if result := document.workspace.result:
            document.view_cycle(pick.randint(1, len(result.cycles)))

    def turn_page():
        window.tabs.setCurrentWidget(tab := pick.choice([window.trust_tab, window.explore_tab]))
        pick.choice(tab.findChild(QButtonGroup).buttons()).click()

    def use_page():
        user.bot.wait(20)
        shown = [b for b in window.tabs.findChildren(QAbstractButton) if b.isVisible()]
        if buttons := [b for b in shown if not b.text().endswith("…")]:  # those open dialogs
            pick.choice(buttons).click()

    def adopt():
        if fits := document.workspace.fits:
            document.return_to(pick.choice(fits))

    commands = window.commands
    moves = [
        *(a.trigger for a in (commands.fit, commands.fit, commands.step, commands.pause)),
        *(
            a.trigger
            for a in (commands.stop, commands.undo, commands.redo, window.file_commands.reload)
        ),
        *(a.trigger for a in (commands.longer, commands.start_over)),
        *[edit_term] * 4,
        view_cycle,
        adopt,
        *[turn_page, use_page] * 2,
        window.terms.origin.click,
        lambda: files.open_files(document, [pick.choice(paths)]),
        lambda: document.set_settings(method=pick.choice(list(METHODS))),
        lambda: document.set_multiply_out(pick.random() < 0.5),
        lambda: document.fit_typed(TypedModel(f"p*exp(q*`{name()}`) + r")),
        lambda: window.terms.typed.isEnabled() and user.type(window.terms.typed.line, "log(a)*b"),
        lambda: window.tabs.setCurrentIndex(pick.randrange(window.tabs.count())),
        lambda: document.edit_data(
            pick.choice(
                [
                    SetRole((name(),), pick.choice(list(Role))),
                    Rename(name(), f"n{pick.randrange(99)}"),
                    SetCell(name(), pick.randrange(30), pick.choice(["", "1.5", "x"])),
                    Exclude(frozenset({pick.randrange(30)})),
                    Derive(f"d{pick.randrange(99)}", f"1/`{name()}`"),
                ]
            )
        ),
    ]
    for _ in range(STEPS):
        pick.choice(moves)()
        user.bot.wait(pick.choice([0, 2, 40]))
        assert not (document.notice and document.notice.details), document.notice.details
        document.changed.emit()  # cycles are otherwise drawn a moment later
        if result := document.result:
            labels = list(map(term_label, result.model.terms))
            assert user.terms[: len(labels)] == labels
            if not document.multiply_out:
                commands.copy_text.trigger()
                assert QApplication.clipboard().text() == result.export()
                assert user.formula == repr(result)
