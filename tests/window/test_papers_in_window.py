import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from tables import table

from potgui.data.edits import SetCell, SetRole
from potgui.data.examples import FIGURE_3
from potgui.data.roles import Role
from potgui.gui import files
from potgui.gui.compare_dialog import CompareDialog
from potgui.learn.typed.records import TypedModel


def open_figure_3(user):
    files.open_example(user.document, FIGURE_3)
    user.wait()


@pytest.mark.parametrize("method", ["LMS networks (1991)", "Incremental (1991)", "Full expansion"])
def test_a_further_method_is_fitted_pruned_undone_and_copied(user, method):
    user.open(table("2 + 3*a*b", -1, 1, rows=1000, standardised=True))
    user.press("Advanced")
    user.choose(user.window.area.settings.more, method)
    assert user.window.area.settings.method.currentText() == method
    user.press("Fit")
    assert user.copied() == "y = 2 + 3*a*b"
    user.select_term("a·b")
    user.press("Prune")
    user.press("Continue")
    assert "a·b" not in user.terms and user.window.area.search_tab.potentials.shown
    user.press("Undo")
    user.press("Undo")
    assert "a·b" in user.terms


def test_options_show_where_they_apply_and_a_pruned_feature_comes_back(user):
    user.open(table("a*b", noise=0.1, standardised=True))
    user.press("Advanced")
    settings = user.window.area.settings
    assert not settings.auto_prune.isVisible()
    user.choose(settings.method, "Joint potentials (1991)")
    user.press("Prune automatically")
    user.press("Fit")
    assert user.terms[0] == "a·b" and user.terms[1].startswith("Spent")
    user.select_term("a²·b²")
    user.press("Pin")
    assert "a²·b²" in user.terms


def test_too_large_an_expansion_is_said_before_fitting(user):
    open_figure_3(user)
    settings = user.window.area.settings
    user.choose(settings.more, "Full expansion")
    assert "55 terms" in settings.size_of_expansion.text()
    settings.spins["expansion_degree"].setValue(3)
    assert "220 columns, more than the 200 rows" in settings.size_of_expansion.text()


def test_methods_are_compared_on_many_draws_and_that_can_be_cancelled(user):
    open_figure_3(user)
    user.window.file_commands.compare.trigger()
    dialog = user.window.findChild(CompareDialog)
    user.press("Many draws")
    dialog.draws.setValue(1000)
    user.press("Compare")
    user.press("Cancel")
    assert dialog.worker.job is dialog.comparison is None
    dialog.draws.setValue(3)
    user.press("Auto")
    user.press("Compare")
    user.bot.waitUntil(lambda: dialog.worker.job is None, timeout=30_000)
    assert list(dialog.curves.numbers()["RMSE"]) == [
        *np.concatenate([*dialog.comparison.curves.values()])
    ]
    assert len(dialog.curves.canvas.listDataItems()) == dialog.table.rowCount() == 3
    user.press("Copy table")
    assert QApplication.clipboard().text().splitlines()[1].endswith("exact\t3 of 3")
    dialog.draws.setValue(1000)
    user.press("Compare")  # closing the window must end it


class Instrument:
    """Writes a file that the window follows."""

    def __init__(self, user, frame, rows):
        self.user, self.lines = user, frame.to_csv(index=False).splitlines(keepends=True)
        self.path = user.file("".join(self.lines[: rows + 1]))
        user.drop(self.path)
        user.window.file_commands.follower.timer.setInterval(10)
        user.window.area.tabs.setCurrentWidget(user.window.area.data_tab)
        user.press("Follow file")

    def write(self, rows, half=""):
        self.user.file("".join(self.lines[: rows + 1]) + half)
        self.user.bot.waitUntil(lambda: len(self.user.document.data.table.frame) == rows)


def test_following_keeps_roles_edits_prunes_and_undo(user):
    instrument = Instrument(user, table("2 + 3*a*b + c", distractors=1, noise=0.01), 50)
    document = user.document
    document.edit_data(SetRole(("x1",), Role.IGNORED), SetCell("a", 3, ""))
    user.choose(user.window.area.settings.method, "Polynomial")
    user.press("Fit")
    user.select_term("c")
    user.press("Prune")
    steps, fits = len(document.history.past), len(document.workspace.fits)
    for rows in (60, 90, 120):
        instrument.write(rows, half="0.5,0.5,0.5,0.5,9")
        assert len(document.result.problem) == rows - 1 and not document.workspace.is_stale
    assert (len(document.history.past), len(document.workspace.fits)) == (steps, fits)
    assert "c" not in user.terms and "x1" not in document.result.problem.columns
    user.press("Undo")
    user.bot.waitUntil(lambda: len(document.result.problem) == 119)
    assert "c" in user.terms and document.history.future


def test_following_refits_a_typed_model_and_waits_while_the_file_is_another(user):
    instrument = Instrument(user, table("2*a", noise=0.01), 20)
    user.document.fit_typed(TypedModel("k*a", {}, {}, {}))
    user.wait()
    kept = user.document.result
    for spoil, cause in (
        (instrument.path.unlink, "no such file"),
        (lambda: user.file(table("3*a", seed=1)), "no longer starts with"),
    ):
        spoil()
        user.bot.waitUntil(lambda cause=cause: cause in user.notices)
        assert user.document.result is kept and not user.document.workspace.is_stale
    instrument.write(40)
    assert user.document.result.typed and len(user.document.result.problem) == 40
    assert not user.notices
    user.drop(user.file(table("a"), "other.csv"))
    assert not user.window.file_commands.follow.isChecked()
