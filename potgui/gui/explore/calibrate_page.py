"""From a reading of the target back to the input that gives it."""

from __future__ import annotations

import math
import re

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox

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
from potgui.gui.sheet import Sheet, number_for
from potgui.gui.widgets import STRETCH, Caption, Field, Label, button, column, described, row
from potgui.learn.problem import Problem
from potgui.wording import listed, with_unit

LISTED = 4  # solutions in sight
MOST_READINGS = 400  # a plate of 384 wells


class CalibratePage(Page):
    purpose = "From a reading of the target back to the input that gives it, with an interval."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.unknown = Choice("Unknown", "The input to solve for.")
        self.readings = described(
            Field(placeholderText="one reading, or several"),
            "Put spaces between several readings, or paste a column of them.",
            "Readings",
        )
        self.readings.setFixedWidth(170)
        self.replicates = described(
            QCheckBox("of one sample"), "Replicates of one sample narrow its interval."
        )
        self.sheet = Sheet("Samples")
        self.target, self.others = Label(), Caption()
        self.answer = Label(bold=True, wrap=True)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.curve = Curve()
        self.curve.marker.hide()
        self.level, self.intervals, self.rings = map(
            self.curve.layer, ("reading", "interval", "solutions")
        )
        self.replicates.clicked.connect(self.refresh)
        for signal in (self.unknown.activated, self.readings.textChanged, self.curve.rescaled):
            signal.connect(self.refresh)
        document.opened.connect(self.readings.clear)
        top = row(Label("Find"), self.unknown, self.target, self.readings, self.replicates, STRETCH)
        copy = button("Copy answer", "Copy it with the readings.", self._copy)
        answer = row(self.answer, copy, grow=self.answer)
        self.set_content(column(top, self.others, answer, self.sheet, self.curve, grow=self.curve))
        self._lines: list[str] = []  # the answers with their readings

    def _copy(self) -> None:
        if self.sheet.isHidden():
            QApplication.clipboard().setText("\n".join(self._lines))
        else:
            self.sheet.copy()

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
        self.others.say(point.others_text(predictor, settings, one.name))
        try:
            samples = self._samples()
            found = [solve(predictor, sample, one.name, settings) for sample in samples]
        except PotguiError as error:
            samples, found = [], []
            self.sheet.hide()
            self.answer.setText(str(error))
        else:
            self._show_answers(problem, one.name, samples, found)

        self._lines = [
            f"{problem.title(problem.target)} reads {listed(f'{x:.12g}' for x in sample)}: "
            + _answer(solutions, one.name, problem.units.get(one.name, "")).replace("\n", " · ")
            for sample, solutions in zip(samples, found, strict=True)
        ]
        self._lines += [self.others.text()] * bool(samples and self.others.text())
        self.document.keep_answer("Unknowns", findings.result, self._lines)

        levels = [float(np.mean(sample)) for sample in samples]
        solutions = [(s, level) for own, level in zip(found, levels, strict=True) for s in own]
        ends = [end for s, _ in solutions for end in (s.low, s.value, s.high) if math.isfinite(end)]
        heights = np.append(problem.y[thinned(len(problem))], levels)
        self.curve.lay_out(predictor, one, ends, heights)
        self.curve.show_band(predictor.band({**settings, one.name: self.curve.grid}))
        self.curve.show_rows(predictor, settings)
        self._show_solutions(solutions, levels)

    def _samples(self) -> list[list[float]]:
        """The readings of each."""
        # After a decimal point, a comma cannot be part of the number.
        typed = re.sub(r"(\.\d+),(?=-?\d*\.)", r"\1 ", self.readings.text())
        texts = filter(None, re.split(r"[\s;]+|,\s", typed))
        readings = [number_for("a reading", text) for text in texts]
        self.replicates.setVisible(len(readings) > 1)
        if len(readings) > MOST_READINGS:
            raise PotguiError(f"That is over {MOST_READINGS} readings. Paste fewer at a time.")
        is_one = readings and self.replicates.isChecked()
        return [readings] if is_one else [[reading] for reading in readings]

    def _show_answers(
        self, problem: Problem, name: str, samples: list[list[float]], found: list[list[Solution]]
    ) -> None:
        self.sheet.setVisible(len(samples) > 1)
        if len(samples) == 1:
            self.answer.setText(_answer(found[0], name, problem.units.get(name, "")))
        elif samples:
            self.answer.setText(f"{len(samples)} samples")
            titles = [problem.title(problem.target), problem.title(name), "95% interval", ""]
            pairs = zip(samples, found, strict=True)
            rows = [[f"{sample[0]:.12g}", *cells] for sample, own in pairs for cells in _cells(own)]
            self.sheet.show_rows(dict.fromkeys(titles, ""), rows, words=(3,))
            self.sheet.fit_height(LISTED)
        else:
            self.answer.setText("Type the reading of your unknown sample, or of several.")

    def _show_solutions(self, solutions: list[tuple[Solution, float]], levels: list[float]) -> None:
        span = self.curve.grid[[0, -1]]
        dashed = theme.pen(theme.highlight(), style=Qt.PenStyle.DashLine)
        self.level.setData(
            np.tile(span, len(levels)), np.repeat(levels, 2), connect="pairs", pen=dashed
        )
        heights = [level for _, level in solutions]
        ends = np.clip([end for one, _ in solutions for end in (one.low, one.high)], *span)
        thick = theme.pen(theme.highlight(), width=4)
        self.intervals.setData(ends, np.repeat(heights, 2), connect="pairs", pen=thick)
        show_rings(self.rings, [one.value for one, _ in solutions], heights)


def _cells(solutions: list[Solution]) -> list[list[str]]:
    """The value, the interval and a remark for each."""
    return [
        [
            to_uncertainty(one.value, (one.high - one.low) / 4),
            interval_text(one.low, one.high),
            point.OUTSIDE * one.outside,
        ]
        for one in solutions
    ] or [["", "", "no value gives it"]]


def _answer(solutions: list[Solution], name: str, unit: str) -> str:
    if not solutions:
        return f"No value of {name} in or near the data's range gives that reading."
    lines = [f"{len(solutions)} values give that reading:"] * (len(solutions) > 1)
    for value, interval, remark in _cells(solutions[:LISTED]):
        amount = f"{name} = {value} {unit}".strip()
        lines.append(f"{amount}, 95% interval {interval}" + f" ({remark})" * bool(remark))
    if solutions[0].discordant:
        lines.append("Your readings scatter more than the data did, so the interval goes by them.")
    return "\n".join(lines)
