"""The profiler: a curve for each input, through settings that can be dragged."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit

from potgui.analysis.findings import Findings
from potgui.analysis.prediction import Predictor
from potgui.errors import PotguiError
from potgui.gui.chart import Y, thinned
from potgui.gui.document import Document
from potgui.gui.explore import point
from potgui.gui.explore.curve import Curve
from potgui.gui.pages import Choice, Page
from potgui.gui.widgets import STRETCH, Caption, Field, Label, column, described, row

AT_ONCE = 6  # curves; more could neither be read nor follow the mouse


class CurvesPage(Page):
    purpose = "How the target changes with each input, at settings that you can drag."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.value, self.intervals = Label(bold=True), Caption()
        self.batch = Choice("Inputs", "The inputs that matter most come first.")
        self.batch.activated.connect(self.refresh)
        self.curves: list[Curve] = []
        self.boxes: list[QLineEdit] = []
        self._grid = QGridLayout()
        self._predictor: Predictor | None = None
        self._count = 0
        document.moved.connect(self._follow)
        self.set_content(
            column(
                row(self.value, self.intervals, STRETCH, self.batch, spacing=12),
                self._grid,
                grow=self._grid,
            )
        )

    def show_findings(self, findings: Findings) -> None:
        self._predictor = predictor = findings.predictor
        ranked = point.by_importance(predictor)
        if not ranked:
            self._predictor = None
            self.show_hint(point.NO_INPUT)
            return
        firsts = range(0, len(ranked), AT_ONCE)
        self.batch.offer([f"inputs {n + 1} to {min(n + AT_ONCE, len(ranked))}" for n in firsts])
        self.batch.setVisible(len(firsts) > 1)
        chosen = ranked[self.batch.currentIndex() * AT_ONCE :][:AT_ONCE]
        shown = [one for one in predictor.inputs.values() if one in chosen]
        self._arrange(len(shown))
        settings, y = point.settings_at(self.document.point, predictor), predictor.result.problem.y
        heights = np.append(y[thinned(len(y))], [y.min(), y.max(), *predictor.value(settings)])
        for curve, box, one in zip(self.curves, self.boxes, shown, strict=False):
            value = settings[one.name]
            curve.switches[Y].setChecked(self.curves[0].switches[Y].isChecked())
            curve.lay_out(
                predictor, one, [] if isinstance(value, str) else [value], heights, len(shown) == 1
            )
            curve.switches[Y].setVisible(curve.switches[Y].isVisible() and curve is self.curves[0])
            curve.title.setText(
                curve.shortened(one.name, self.width() // (4 if len(shown) in (1, 2, 4) else 7))
            )
            curve.subtitle.setText(predictor.result.problem.units.get(one.name, ""))
            described(box, f"Type a value of {one.name}, or drag in the plot.", one.name)
        self._follow()

    def _arrange(self, count: int) -> None:
        while len(self.curves) < count:
            curve, box = Curve(), Field()
            box.setFixedWidth(62)
            box.editingFinished.connect(partial(self._typed, curve, box))
            curve.heading.insertWidget(1, box)
            curve.canvas.setCursor(Qt.CursorShape.SizeHorCursor)
            curve.picked.connect(self.document.move_point)
            curve.rescaled.connect(self.refresh)
            self.curves.append(curve)
            self.boxes.append(box)
        across, self._count = 2 if count == 4 else 3, count
        for place, curve in enumerate(self.curves):
            self._grid.addWidget(curve, *divmod(place, across))
            curve.setVisible(place < count)
        self._grid.activate()

    def _follow(self) -> None:
        if not (self._predictor and self.isVisible()):
            self._drawn_from = None
            return
        predictor, curves = self._predictor, self.curves[: self._count]
        settings = point.settings_at(self.document.point, predictor)
        bands = predictor.profiles(settings, {curve.input.name: curve.grid for curve in curves})
        for curve, box, band in zip(curves, self.boxes, bands, strict=False):
            curve.show_band(band)
            curve.show_rows(predictor, settings)
            curve.show_setting(settings[curve.input.name])
            box.setText(point.setting_text(curve.input, settings[curve.input.name]))
            box.setCursorPosition(0)
        value, intervals = point.prediction_texts(predictor, settings)
        self.value.setText(value)
        self.intervals.setText(intervals)

    def _typed(self, curve: Curve, box: QLineEdit) -> None:
        if box.isModified():
            box.setModified(False)
            try:
                self.document.move_point(
                    {curve.input.name: point.typed_setting(curve.input, box.text())}
                )
            except PotguiError as error:
                self.document.report(error)
            self.refresh()
