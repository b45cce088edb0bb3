"""From a reading of the target back to the input that gives it."""

from __future__ import annotations

import math
import re

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from potgui.analysis.calibration import Solution, solve
from potgui.analysis.findings import Findings
from potgui.errors import PotguiError
from potgui.formula.digits import interval_text, to_uncertainty
from potgui.gui import theme
from potgui.gui.chart import show_rings, thinned
from potgui.gui.document import Document
from potgui.gui.explore import point
from potgui.gui.explore.curve import Curve
from potgui.gui.pages import Choice, Page
from potgui.gui.sheet import number_for
from potgui.gui.widgets import STRETCH, Caption, Field, Label, button, column, described, row
from potgui.wording import with_unit

LISTED = 4  # solutions


class CalibratePage(Page):
    purpose = "From a reading of the target back to the input that gives it, with an interval."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.unknown = Choice("Unknown", "The input to solve for.")
        self.readings = described(
            Field(placeholderText="a reading, or replicates"),
            "Several readings of one sample, with spaces between, narrow the interval.",
            "Readings",
        )
        self.readings.setFixedWidth(170)
        self.target, self.others = Label(), Caption()
        self.answer = Label(bold=True, wrap=True)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.curve = Curve()
        self.curve.marker.hide()
        self.level, self.intervals, self.rings = map(
            self.curve.layer, ("reading", "interval", "solutions")
        )
        for signal in (self.unknown.activated, self.readings.textChanged, self.curve.rescaled):
            signal.connect(self.refresh)
        document.opened.connect(self.readings.clear)
        top = row(Label("Find"), self.unknown, self.target, self.readings, self.others, STRETCH)
        copy = button(
            "Copy answer", "", lambda: QApplication.clipboard().setText(self.answer.text())
        )
        answer = row(self.answer, copy, grow=self.answer)
        self.set_content(column(top, answer, self.curve, grow=self.curve))

    def sources(self) -> tuple[object, ...]:
        return *super().sources(), self.document.point

    def show_findings(self, findings: Findings) -> None:
        predictor, problem = findings.predictor, findings.result.problem
        if not (names := [one.name for one in point.by_importance(predictor) if not one.choices]):
            self.show_hint("The formula has no numeric input to solve for.")
            return
        self.unknown.offer(names)
        one = predictor.inputs[self.unknown.currentText()]
        settings = point.settings_at(self.document.point, predictor)
        target = with_unit(self.curve.shortened(problem.target, 150), problem.target_unit)
        self.target.setText(f"where {target} reads")
        self.others.setText(point.others_text(predictor, settings, one.name))
        try:
            texts = filter(None, re.split(r"[\s;]+|,\s", self.readings.text()))
            readings = [number_for("a reading", text) for text in texts]
            solutions = solve(predictor, readings, one.name, settings) if readings else []
            answer = _answer(solutions, one.name, problem.units.get(one.name, ""))
            if len(readings) > 1:
                answer = f"For one sample, with the mean of {len(readings)} readings:\n{answer}"
            self.answer.setText(answer if readings else "Type the reading of your unknown sample.")
        except PotguiError as error:
            readings, solutions = [], []
            self.answer.setText(str(error))

        levels = [float(np.mean(readings))] if readings else []
        ends = [end for s in solutions for end in (s.low, s.value, s.high) if math.isfinite(end)]
        heights = np.append(problem.y[thinned(len(problem))], levels)
        self.curve.lay_out(predictor, one, ends, heights)
        self.curve.show_band(predictor.band({**settings, one.name: self.curve.grid}))
        self.curve.show_rows(predictor, settings)
        self._show_solutions(solutions, levels)

    def _show_solutions(self, solutions: list[Solution], levels: list[float]) -> None:
        span = self.curve.grid[[0, -1]]
        dashed = theme.pen(theme.highlight(), style=Qt.PenStyle.DashLine)
        self.level.setData(span[: 2 * len(levels)], levels * 2, pen=dashed)
        ends = np.clip([end for one in solutions for end in (one.low, one.high)], *span)
        thick = theme.pen(theme.highlight(), width=4)
        self.intervals.setData(ends, levels * len(ends), connect="pairs", pen=thick)
        show_rings(self.rings, [one.value for one in solutions], levels * len(solutions))


def _answer(solutions: list[Solution], name: str, unit: str) -> str:
    if not solutions:
        return f"No value of {name} in or near the data's range gives that reading."
    lines = [
        f"{name} = {to_uncertainty(one.value, (one.high - one.low) / 4)} {unit}".strip()
        + f", 95% interval {interval_text(one.low, one.high)}"
        + f" ({point.OUTSIDE})" * one.outside
        for one in solutions[:LISTED]
    ]
    return "\n".join([f"{len(solutions)} values give that reading:"] * (len(solutions) > 1) + lines)
