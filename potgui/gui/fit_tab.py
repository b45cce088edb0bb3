"""How the formula meets each row, and excluding rows by pointing at them."""

from __future__ import annotations

import numpy as np
from PySide6.QtGui import QPalette

from potgui.data.edits import Exclude
from potgui.gui.document import Document
from potgui.gui.scatter_plots import Scatter
from potgui.gui.widgets import STRETCH, Caption, Panel, button, column, counted, row

LISTED_ROWS = 8


class FitTab(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.agreement, self.errors = Scatter(selectable=True), Scatter(selectable=True)
        self.advice = Caption()
        self.exclude = button(
            "Exclude", "Leave the selected rows out and fit again.", self._exclude
        )
        self.restore = button(
            "Restore", "Take all excluded rows back and fit again.", self._restore
        )
        self._selection: frozenset[int] = frozenset()
        plots = row(spacing=16)
        for plot in (self.agreement, self.errors):
            plot.selected.connect(self._select)
            plots.addWidget(plot, 1)
        layout = column(plots, row(self.advice, STRETCH, self.exclude, self.restore), margin=9)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace.result, self.document.viewed_cycle, self.document.data

    def refresh(self) -> None:
        result, data = self.document.result, self.document.data
        excluded = len(data.excluded) if data else 0
        self.restore.setVisible(bool(excluded))
        self.restore.setText(f"Restore {counted(excluded, 'excluded row')}")
        if result is None:
            self.agreement.show_hint("Press Fit to see each row, predicted against measured.")
            self.errors.show_hint("The error in each row will show here.")
        else:
            predicted = result.problem.values(result.formula)
            self.agreement.show_agreement(result.problem, predicted)
            self.errors.show_errors(result.problem, predicted)
        self._select(np.zeros(0, bool))

    def _select(self, mask: np.ndarray) -> None:
        workspace = self.document.workspace
        rows: list[int] = []
        # After a reload, the plotted rows may be other rows of the file.
        if (
            workspace.result
            and workspace.fitted
            and workspace.data
            and workspace.fitted.source is workspace.data.source
        ):
            rows = workspace.result.problem.rows[np.flatnonzero(mask)].tolist()
            for plot in (self.agreement, self.errors):
                plot.show_selection(mask)
        self._selection = frozenset(rows)
        self.exclude.setEnabled(bool(rows))
        self.exclude.setText(f"Exclude {counted(len(rows), 'row')}" if rows else "Exclude")
        listed = ", ".join(str(place + 1) for place in rows[:LISTED_ROWS]) + ", …" * (
            len(rows) > LISTED_ROWS
        )
        self.advice.setText(
            f"Selected: row {listed}" if rows else "Click or drag over points to select rows."
        )

    def _exclude(self) -> None:
        self._edit_and_fit(Exclude(self._selection))

    def _restore(self) -> None:
        assert self.document.data
        self._edit_and_fit(Exclude(self.document.data.excluded, excluded=False))

    def _edit_and_fit(self, edit: Exclude) -> None:
        if self.document.edit_data(edit):
            self.document.fit()
