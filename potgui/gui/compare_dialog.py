"""Compare methods: the choice of methods, their curves and their table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from potgui.comparison import (
    MOST_DRAWS,
    USUAL_DRAWS,
    USUAL_METHODS,
    Case,
    Comparison,
    drawn,
    run_comparison,
)
from potgui.data.dataset import Dataset
from potgui.data.edits import SetRole
from potgui.data.synthesis import Recipe
from potgui.gui.compare_views import CurvesPlot, ScoreTable
from potgui.gui.document import Document
from potgui.gui.jobs import Worker
from potgui.gui.notice import Notice
from potgui.gui.settings_panel import METHODS
from potgui.gui.widgets import STRETCH, Label, ProgressBar, button, column, described, row
from potgui.learn.posing import make_problem
from potgui.wording import counted


class CompareDialog(QDialog):
    """Its job is its own, so the window stays in use meanwhile."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare methods")
        self._document = document
        self.worker = Worker(document, self._failed)
        self.comparison: Comparison | None = None
        self._subject = ""
        self._unit: str | None = None
        self.methods = {
            name: described(QCheckBox(label), tip) for name, (label, tip) in METHODS.items()
        }
        for name in USUAL_METHODS:
            self.methods[name].setChecked(True)
        self.on_table = described(
            QRadioButton("This table"), "The held-out error comes from cross-validation."
        )
        self.on_draws = described(
            QRadioButton("Many draws"),
            "Simulate the same formula again and again. It needs a table from Synthesize or "
            "Examples in which only roles were changed.",
        )
        self.draws = described(
            QSpinBox(minimum=1, maximum=MOST_DRAWS, value=USUAL_DRAWS), "How many.", "Draws"
        )
        self.on_table.setChecked(True)
        self.start = button(
            "Compare", "Run the ticked methods, with the settings under Advanced.", self._start
        )
        self.start.setDefault(True)
        self.cancel = button("Cancel", "Stop comparing.", self._end)
        self.copy = button("Copy table", "Copy it for a spreadsheet.", self._copy)
        self.progress = ProgressBar()
        self.curves, self.table = CurvesPlot(), ScoreTable()
        self.caption, self.notes = Label(wrap=True), Label(bold=True, wrap=True)
        self.notes.hide()

        choices = column(
            Label("Methods", bold=True),
            *self.methods.values(),
            Label("Run them on", bold=True),
            self.on_table,
            row(self.on_draws, self.draws),
            row(self.start, self.cancel),
            self.progress,
            STRETCH,
        )
        footer = row(self.caption, self.copy, grow=self.caption)
        footer.setAlignment(self.copy, Qt.AlignmentFlag.AlignBottom)
        results = column(self.curves, self.table, self.notes, footer, grow=self.curves)
        self.setLayout(row(choices, results, grow=results, margin=12, spacing=16))
        self.resize(1080, 600)
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._refresh)
        self.on_draws.toggled.connect(self._refresh)
        document.changed.connect(self._refresh)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # closed, not minimised
            self._end()

    def _refresh(self) -> None:
        data = self._document.data
        self.on_draws.setEnabled(bool(data and _recipe(data)))
        if not self.on_draws.isEnabled():
            self.on_table.setChecked(True)
        self.draws.setEnabled(self.on_draws.isChecked())
        self.start.setEnabled(data is not None and not self.worker.job)
        self.cancel.setEnabled(self.worker.job is not None)
        self.copy.setEnabled(bool(self.comparison and self.comparison.trials))
        self.progress.setVisible(self.worker.job is not None)
        self.progress.show_percent(self.worker.percent)

    def _start(self) -> None:
        data, settings = self._document.data, self._document.workspace.settings
        assert data
        entries = {
            METHODS[name][0]: replace(settings, method=name)
            for name, tick in self.methods.items()
            if tick.isChecked()
        }
        make_case: Callable[[int], Case]
        if self.on_draws.isChecked() and (recipe := _recipe(data)):
            draws, make_case = self.draws.value(), partial(drawn, recipe, data.roles)
            self._subject = (
                f"{data.table.name}: medians of {counted(draws, 'draw')} of "
                f"{counted(recipe.rows, 'row')}. The held-out error is that on fresh rows."
            )
        else:
            draws, make_case = 1, lambda _: _case(data)
            self._subject = f"{data.table.name}. The held-out error is from cross-validation."
        self._unit = data.table.units.get(data.roles.target or "")
        self.notes.say("")
        self.worker.run(partial(run_comparison, make_case, draws, entries), self._show)
        self._poll.start()
        self._refresh()

    def _end(self) -> None:
        self.worker.cancel()
        self._poll.stop()
        self._refresh()

    def _show(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.curves.show_curves(comparison.curves, self._unit)
        self.table.show_comparison(comparison)
        self.caption.setText(self._subject)
        self.notes.say("\n".join(comparison.notes))
        self._end()

    def _failed(self, error: Exception) -> None:
        self.notes.say(Notice.of(error).text)
        self._end()

    def _copy(self) -> None:
        assert self.comparison
        text = self.comparison.text.to_csv(sep="\t", index_label="Method", lineterminator="\n")
        QApplication.clipboard().setText(text)


def _recipe(data: Dataset) -> Recipe | None:
    """What the table was simulated from, if more like it can be drawn."""
    is_unedited = data.truth is not None and all(isinstance(e, SetRole) for e in data.edits)
    return data.recipe if is_unedited else None


def _case(data: Dataset) -> Case:
    return Case(make_problem(data), data.truth)
