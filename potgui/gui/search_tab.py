"""The search as it runs: the error per cycle, the fit, and the two ratings that steer it."""

from __future__ import annotations

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout

from potgui.formula.tree import Column, column_names
from potgui.gui.chart import thinned
from potgui.gui.cycles_plot import CyclesPlot
from potgui.gui.document import Document
from potgui.gui.plots import Bars
from potgui.gui.scatter_plots import Scatter
from potgui.gui.widgets import Panel
from potgui.learn.records import Cycle, Stop
from potgui.learn.settings import EXPANSIONS
from potgui.result import Result

MOST_POINTS = 700  # in a small plot that is drawn at every edit
# What the ratings of the inputs and of the candidates are called under each method.
_MEASURES = {
    "joint": ("potential", "joint potential"),
    "lms": ("potential", "joint potential"),
    "incremental": ("potential", "joint potential"),
    "potentials": ("potential", "product of potentials"),
    "correlation": ("correlation", "product of correlations"),
}
_USUAL_MEASURES = ("potential", "share of error removed")


class SearchTab(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.cycles, self.agreement = CyclesPlot(), Scatter(selectable=False)
        self.potentials, self.candidates = Bars(), Bars()
        self.agreement.title.setText("Predicted against measured")
        self.cycles.picked.connect(document.view_cycle)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        for place, plot in enumerate(
            (self.cycles, self.agreement, self.potentials, self.candidates)
        ):
            grid.addWidget(plot, *divmod(place, 2))
        for line in (0, 1):
            grid.setRowStretch(line, 1)
            grid.setColumnStretch(line, 1)

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace.result, self.document.viewed_cycle

    def refresh(self) -> None:
        result, latest = self.document.result, self.document.workspace.result
        self.potentials.describe(
            "What explains the error left",
            "",
            "Potentials: an input or term that is large where the error is large probably belongs "
            "in a missing term. Orange ones were multiplied to make a new term.",
        )
        self.candidates.describe(
            "Best candidates for a new term",
            "",
            "The best candidates of this cycle, with the score that chose among them.",
        )
        if result is None or latest is None:
            self.cycles.show_hint("Press Fit to watch the error fall, cycle by cycle.")
            self.agreement.show_hint("Each row will show here, as the formula predicts it.")
            self.potentials.show_hint("Inputs will be rated here by their potentials.")
            self.candidates.show_hint("Candidates for the next term will be rated here.")
            return
        self.cycles.show_cycles(latest, self.document.viewed_cycle)
        self._show_agreement(result)
        rated = [cycle for cycle in result.cycles if cycle.potentials]
        if result.typed:
            for bars in (self.potentials, self.candidates):
                bars.show_hint("This is your own formula. Press Continue to search on from it.")
        elif result.stop is Stop.EXACT and not result.cycles[-1].potentials and rated:
            # No error is left to rate, so show the ratings that led here.
            self._show_ratings(rated[-1])
            self.potentials.title.setText(f"What explained cycle {rated[-1].number}'s error")
        else:
            self._show_ratings(result.cycles[-1])
        if result.is_edited:
            self.potentials.title.setText("Potentials before your edit")
            self.candidates.title.setText("Candidates before your edit")

    def _show_agreement(self, result: Result) -> None:
        """Of a long table only a sample is computed, since this is drawn while the search runs."""
        whole = result.problem
        shown = whole.only(thinned(len(whole), MOST_POINTS))
        names = column_names(result.formula)
        if len(names) == 1 and Column(names[0]) in whole.inputs:
            self.agreement.show_curve(shown, names[0], result.formula)
        else:
            self.agreement.show_agreement(shown, shown.values(result.formula))
        if len(shown) < len(whole):
            self.agreement.subtitle.setText(f"{len(shown):,} of {len(whole):,} rows")
            self.agreement.numbers = lambda: {
                "measured": whole.y,
                "predicted": whole.values(result.formula),
            }

    def _show_ratings(self, cycle: Cycle) -> None:
        halves = {half for term in cycle.new_terms for half in cycle.model.parents.get(term, ())}
        of_inputs, of_candidates = _MEASURES.get(cycle.method, _USUAL_MEASURES)
        is_over = cycle.stop is Stop.NO_GAIN
        is_marked = any(term in cycle.candidates for term in cycle.new_terms)
        self.candidates.title.setText(
            "Candidates (orange: added)" if is_marked else "Best candidates"
        )
        if is_over:
            self.candidates.title.setText("Turned down: may be chance")
        for bars, ratings, marked, measure in (
            (self.potentials, cycle.potentials, halves, of_inputs),
            (self.candidates, cycle.candidates, cycle.new_terms, of_candidates),
        ):
            if ratings:
                bars.show_ratings(ratings, marked, measure, faded=is_over)
            elif bars is self.candidates and cycle.method in EXPANSIONS:
                bars.show_hint(
                    "A fixed expansion has no candidates: it takes all its terms at once."
                )
            else:
                bars.show_hint("Nothing is left to rate at this cycle.")
