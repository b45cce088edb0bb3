"""The target along one input, with its bands."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, Qt, Signal

from potgui.analysis.prediction import Band, Input, Predictor, Setting
from potgui.formula.printing import level_text
from potgui.gui import theme
from potgui.gui.chart import Chart, X, Y, show_bars, show_dots, thinned

FINE, COARSE = 400, 60  # points of a curve that stands alone, and of one among several
STEP = 0.3  # half the width of a category's level


class PointingView(pg.ViewBox):
    """Says where the mouse is pressed or dragged."""

    pointed = Signal(QPointF)

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        self.mouseClickEvent(event)

    def mouseClickEvent(self, event: MouseClickEvent | MouseDragEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.pointed.emit(self.mapToView(event.pos()))


class _Marker(pg.InfiniteLine):
    """It is a control, and no part of an exported picture."""

    def paint(self, *arguments: Any) -> None:
        if not self._exportOpts:
            super().paint(*arguments)


class Curve(Chart):
    picked = Signal(object)  # a setting, by the input's name

    def __init__(self) -> None:
        super().__init__(view := PointingView(enableMenu=False))
        view.pointed.connect(self._pointed)
        kinds = "prediction", "confidence"
        unseen = pg.mkPen(None)  # with no pen at all, an edge would have no path to fill from
        self.edges = [
            [self.layer(f"{k} {end}", pen=unseen) for end in ("low", "high")] for k in kinds
        ]
        self.fills = [pg.FillBetweenItem(*pair) for pair in self.edges]
        self.line, self.bars, self.points = map(self.layer, ("formula", "deviation", "rows"))
        self.marker = _Marker()
        for item in (*self.fills, self.marker):
            self.canvas.addItem(item, ignoreBounds=True)
        for depth, fill in enumerate(self.fills, -2):
            fill.setZValue(depth)
        self.input: Input
        self.grid = self._places = np.empty(0)

    def lay_out(
        self,
        predictor: Predictor,
        one: Input,
        reach: list[float],
        heights: np.ndarray,
        is_alone: bool = True,
    ) -> None:
        """For this input, over its range and `reach`. `heights` are the values to make room for."""
        if one.name != self.accessibleName():
            self.switches[X].setChecked(False)
        self.setAccessibleName(one.name)
        problem, self.input = predictor.result.problem, one
        self.setAccessibleDescription(f"{problem.target} against {one.name}")
        titles = problem.title(one.name), problem.title(problem.target)
        self.show_axes(*(title * is_alone for title in titles))
        self.numbers = partial(self._numbers, *titles)
        if one.choices:
            self.grid = np.repeat(np.array(one.choices, one.values.dtype), 2)
            self._places = np.add.outer(np.arange(len(one.choices)), [-STEP, STEP]).ravel()
            self.frame(np.array([-1.0, 0]), heights)
            self.name_places(list(map(level_text, one.choices)))
        else:
            self.frame(
                span := np.append(one.values[thinned(len(one.values))], [*one.range, *reach]),
                heights,
            )
            low, high = span[span > 0].min() if self.is_log[X] else span.min(), span.max()
            spacing = np.geomspace if self.is_log[X] else np.linspace
            self.grid = self._places = spacing(low, high, FINE if is_alone else COARSE)
        for fill, strength in zip(self.fills, (0.12, 0.3), strict=True):
            fill.setBrush(theme.blend(theme.accent(), strength))
        self.line.setPen(theme.pen(theme.accent(), width=2))
        self.marker.setPen(theme.pen(theme.highlight(), width=2))

    def show_band(self, band: Band) -> None:
        """Of the formula on the `grid`."""
        finite = np.isfinite(band.value)
        x, value = self._places[finite], band.value[finite]
        self.line.setData(x, value, connect="pairs" if self.input.choices else "all")
        floor = self.value_at(Y, self.canvas.viewRange()[Y][0]) / 2 if self.is_log[Y] else -np.inf
        for (low, high), reach in zip(
            self.edges, (band.prediction(), band.confidence), strict=True
        ):
            reach = np.nan_to_num(reach[finite])
            low.setData(x, np.maximum(value - reach, floor))
            high.setData(x, np.maximum(value + reach, floor))

    def show_rows(self, predictor: Predictor, settings: Mapping[str, Setting]) -> None:
        """Those that belong on this curve: none, if another quantity varies among them."""
        problem, one = predictor.result.problem, self.input
        others = [other for other in predictor.inputs.values() if other is not one]
        rows = thinned(len(problem) * all(other.choices for other in others))
        for other in others:
            rows = rows[other.values[rows] == settings[other.name]]
        x = np.searchsorted(one.choices, one.values[rows]) if one.choices else one.values[rows]
        if len(rows) or self.points.xData is not None:
            show_dots(self.points, x, problem.y[rows])
            self.bars.clear()
            if problem.deviations is not None:
                show_bars(self.bars, x, problem.y[rows], problem.deviations[rows])

    def show_setting(self, value: Setting) -> None:
        choices = self.input.choices
        place = choices.index(value) if choices else float(self.placed(X, value))
        self.marker.setVisible(bool(np.isfinite(place)))
        self.marker.setValue(np.nan_to_num(place, neginf=0))

    def _numbers(self, across: str, up: str) -> dict[str, np.ndarray]:
        numbers = self.drawn(across, up)
        if choices := self.input.choices:
            numbers[across] = np.take(choices, numbers[across].round().astype(int))
        return numbers

    def _pointed(self, spot: QPointF) -> None:
        one = self.input
        if one.choices:
            self.picked.emit(
                {one.name: one.choices[np.clip(round(spot.x()), 0, len(one.choices) - 1)]}
            )
        else:
            value = np.clip(self.value_at(X, spot.x()), self.grid[0], self.grid[-1])
            self.picked.emit({one.name: float(value)})
