"""The best formula of each size. A click adopts one."""

from __future__ import annotations

from functools import partial

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QModelIndex, QPointF, Qt, QTimer

from potgui.analysis.choices import Alternative
from potgui.analysis.findings import Findings
from potgui.formula.digits import significant
from potgui.formula.printing import LABEL
from potgui.gui import theme
from potgui.gui.chart import Chart, X, Y, show_rings
from potgui.gui.document import Document
from potgui.gui.pages import Page
from potgui.gui.sheet import Sheet
from potgui.gui.widgets import column
from potgui.wording import with_unit

HEADINGS = {
    "Size": "Its columns, functions and constants, counted at each use.",
    "Error": "The typical error in the fitted rows.",
    "": "A near-tie fits so nearly as well as the shown formula that the data cannot choose.",
    "Click a formula to adopt it": "You can undo that.",
}
CLICK_PIXELS = 14


class AlternativesPage(Page):
    purpose = "The best formula of each size, and any that fit as well as this one."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plot, self.list = Chart(logs=(Y,)), Sheet("Alternatives")
        self.plot.describe(
            "Error against size",
            "click a formula",
            "The best formula of each size. The knee of the curve is usually the one to take.",
        )
        self.plot.switches[Y].setChecked(True)
        layers = map(self.plot.layer, ("others", "best", "near-ties", "shown"))
        self.others, self.front, self.ties, self.ring = layers
        self.plot.canvas.scene().sigMouseClicked.connect(self._clicked)
        self.plot.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.setSelectionBehavior(Sheet.SelectionBehavior.SelectRows)
        self.list.horizontalHeader().setStretchLastSection(True)
        for signal in (self.list.clicked, self.list.activated):
            signal.connect(self._picked)
        self.shown: list[Alternative] = []
        self._points = np.empty((0, 2))
        layout = column(self.plot, self.list)
        for place in (0, 1):
            layout.setStretch(place, 1)
        self.set_content(layout)

    def sources(self) -> tuple[object, ...]:
        findings = self.document.checks.findings
        return *super().sources(), findings and findings.alternatives

    def show_findings(self, findings: Findings) -> None:
        self.shown = findings.alternatives
        if not self.shown:
            if not self.list.cells.count:
                self.plot.show_hint("Looking for other formulas…")
            return
        problem, is_relative = findings.result.problem, findings.predictor.fit.is_relative
        self._points = np.array(
            [(one.size, one.error * (1 + 99 * is_relative)) for one in self.shown]
        )
        sizes, errors = self._points.T
        is_best = errors <= np.minimum.accumulate(errors)
        is_tie, is_present = np.array([(a.is_near_tie, a.is_present) for a in self.shown]).T
        unit = "%" if is_relative else problem.target_unit
        self.plot.show_axes("size of the formula", with_unit("RMSE", unit))
        self.plot.numbers = partial(self.plot.drawn, "size", self.plot.up.title)
        dots = {"symbol": "o", "symbolPen": None, "symbolSize": 8}
        pen = theme.pen(theme.accent(), width=2)
        self.front.setData(self._points[is_best], pen=pen, symbolBrush=theme.accent(), **dots)
        self.others.setData(sizes[~is_best], errors[~is_best], symbolBrush=theme.muted(), **dots)
        self.ties.setData(sizes[is_tie], errors[is_tie], symbolBrush=theme.highlight(), **dots)
        show_rings(self.ring, sizes[is_present], errors[is_present])
        self.plot.frame(np.append(sizes, 0), errors)
        self.plot.subtitle.setText("ring: shown" + "; orange: near-ties" * bool(is_tie.any()))
        rows = [
            [
                str(one.size),
                significant(error, 3) + "%" * is_relative,
                "shown" if one.is_present else "near-tie" * one.is_near_tie,
                LABEL.write(one.model.formula),
            ]
            for one, error in zip(self.shown, errors, strict=True)
        ]
        self.list.show_rows(HEADINGS, rows, words=(2, 3))
        self.list.selectRow(int(is_present.argmax()))
        QTimer.singleShot(0, self, self._show_selected)  # once the list has its size

    def _show_selected(self) -> None:
        self.list.scrollTo(self.list.currentIndex())

    def _picked(self, index: QModelIndex) -> None:
        self._adopt(index.row())

    def _clicked(self, event: MouseClickEvent) -> None:
        view, plot = self.plot.canvas.getViewBox(), self.plot
        spots = (QPointF(plot.placed(X, x), plot.placed(Y, y)) for x, y in self._points)
        distances = [(view.mapViewToScene(s) - event.scenePos()).manhattanLength() for s in spots]
        if event.button() == Qt.MouseButton.LeftButton and min(distances) <= CLICK_PIXELS:
            self._adopt(int(np.argmin(distances)))

    def _adopt(self, place: int) -> None:
        if self.shown and self.document.checks.current and not self.shown[place].is_present:
            terms = self.shown[place].model.terms
            self.document.edit_formula(
                "adopting a formula", lambda result: result.with_terms(terms)
            )
