"""The error in each row, and excluding rows by pointing at them."""

from __future__ import annotations

import numpy as np

from potgui.analysis.findings import Findings
from potgui.data.edits import Exclude
from potgui.formula.printing import level_text
from potgui.gui.document import Document
from potgui.gui.pages import Choice, Page
from potgui.gui.scatter_plots import Scatter
from potgui.gui.widgets import STRETCH, Caption, button, column, row
from potgui.lazy import pd
from potgui.wording import counted, rows_named

FIRST_CHOICES = ["against predicted", "in row order"]


class ErrorsPage(Page):
    purpose = "The error in each row, and the rows that sway the fit."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.errors, self.quantiles = Scatter(selectable=True), Scatter(selectable=True)
        self.against = Choice("Errors against", "What to plot the errors against.")
        self.against.activated.connect(self.refresh)
        self.errors.heading.insertWidget(1, self.against)
        self.advice = Caption()
        self.select_marked = button(
            "Select ringed", "Select the outliers and the influential rows.", self._select_marked
        )
        self.exclude = button(
            "Exclude",
            "Leave the selected rows out and fit again.",
            lambda: document.edit_and_fit(Exclude(self._selection)),
        )
        self.restore = button(
            "Restore", "Take all excluded rows back and fit again.", self._restore
        )
        self._selection: frozenset[int] = frozenset()
        self._marked = np.zeros(0, bool)
        plots = row(spacing=16)
        for plot, share in ((self.errors, 3), (self.quantiles, 2)):
            plot.selected.connect(self._select)
            plots.addWidget(plot, share)
        buttons = self.select_marked, self.exclude, self.restore
        self.set_content(column(plots, row(self.advice, STRETCH, *buttons), grow=plots))

    def sources(self) -> tuple[object, ...]:
        return *super().sources(), self.document.data

    def show_findings(self, findings: Findings) -> None:
        rows, data = findings.rows, self.document.data
        excluded = len(data.excluded) if data else 0
        self.restore.setVisible(bool(excluded))
        self.restore.setText(f"Restore {counted(excluded, 'excluded row')}")
        self.errors.describe(
            "Errors", "", "Residuals: measured less predicted. A pattern means a missing term."
        )
        self.quantiles.describe(
            "Are they normal?", "", "A normal quantile plot: normal errors lie along the line."
        )
        self._show_errors(findings)
        self.quantiles.show_quantiles(*rows[["normal_quantile", "studentised"]].to_numpy().T)
        self._marked = (rows["outlier"] | rows["influential"]).to_numpy()
        self.select_marked.setVisible(bool(self._marked.any()))
        for plot in (self.errors, self.quantiles):
            plot.show_marks(self._marked)
        self._select(np.zeros(0, bool))

    def _show_errors(self, findings: Findings) -> None:
        problem, names = findings.result.problem, list(findings.result.problem.columns)
        self.against.offer([*FIRST_CHOICES, *(f"against {name}" for name in names)])
        levels: list[str] = []
        if (place := self.against.currentIndex()) == 0:
            x, label = findings.predictor.fit.fitted, f"predicted {problem.title(problem.target)}"
        elif place == 1:
            x, label = problem.rows + 1, "row"
        else:
            name = names[place - len(FIRST_CHOICES)]
            x, label = problem.columns[name], problem.title(name)
            if problem.levels_of(name):
                x, distinct = pd.factorize(x, sort=True)
                levels = list(map(level_text, distinct.tolist()))
        errors = findings.rows["residual"].to_numpy()
        self.errors.show_errors(problem, np.asarray(x, float), label, errors)
        if levels:
            self.errors.name_places(levels)

    def _select_marked(self) -> None:
        self._select(self._marked)

    def _select(self, mask: np.ndarray) -> None:
        findings, rows = self.document.checks.current, []
        if findings and self.document.workspace.has_same_rows:
            rows = findings.rows.index[np.flatnonzero(mask)].tolist()
            for plot in (self.errors, self.quantiles):
                plot.show_selection(mask)
        self._selection = frozenset(rows)
        self.exclude.setEnabled(bool(rows))
        self.exclude.setText(f"Exclude {counted(len(rows), 'row')}" if rows else "Exclude")
        advice = "Click or drag over points to select rows."
        if findings and self._marked.any():
            ringed = rows_named(findings.rows.index[self._marked].tolist())
            advice = f"Ringed for straying, or for swaying the fit: {ringed}"
        self.advice.setText(f"Selected: {rows_named(rows)}" if rows else advice)

    def _restore(self) -> None:
        assert self.document.data
        self.document.edit_and_fit(Exclude(self.document.data.excluded, excluded=False))
