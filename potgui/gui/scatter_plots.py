"""A point for each row: predicted against measured, and the errors."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from potgui.gui import theme
from potgui.gui.plots import Plot
from potgui.gui.widgets import with_unit
from potgui.learn.problem import Problem

MOST_POINTS = 3000  # more would only be slower; the worst rows are always among them
WORST_POINTS = 300
CLICK_PIXELS = 6


class _SelectingView(pg.ViewBox):
    dragged = Signal(QRectF)

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            self._select(event.buttonDownPos(), event.pos())

    def select_near(self, event: MouseClickEvent) -> None:
        spot, reach = self.mapFromScene(event.scenePos()), QPointF(CLICK_PIXELS, CLICK_PIXELS)
        self._select(spot - reach, spot + reach)

    def _select(self, corner: QPointF, opposite: QPointF) -> None:
        self.dragged.emit(QRectF(self.mapToView(corner), self.mapToView(opposite)).normalized())


class Scatter(Plot):
    selected = Signal(object)  # a mask over the problem's rows

    def __init__(self, selectable: bool) -> None:
        super().__init__(view := _SelectingView(enableMenu=False) if selectable else None)
        self.guide = pg.InfiniteLine(pos=(0, 0), angle=0)
        self.points = pg.ScatterPlotItem(pen=None)
        self.chosen = pg.ScatterPlotItem(pen=None, size=9)
        for item in (self.guide, self.points, self.chosen):
            self.canvas.addItem(item)
        self._x = self._y = np.empty(0)
        if view:
            view.dragged.connect(self._dragged)
            self.canvas.scene().sigMouseClicked.connect(view.select_near)  # points keep their own
            self.canvas.setCursor(Qt.CursorShape.CrossCursor)

    def show_agreement(self, problem: Problem, predicted: np.ndarray) -> None:
        self.describe(
            "Predicted against measured",
            "",
            "Each point is a row; a perfect formula puts them all on the line.",
        )
        self._show(problem, problem.y, predicted, problem.y - predicted, "measured", "predicted")
        self.guide.setAngle(45)
        ends = min(problem.y.min(), predicted.min()), max(problem.y.max(), predicted.max())
        self.canvas.setRange(xRange=ends, yRange=ends, padding=0.05)

    def show_errors(self, problem: Problem, predicted: np.ndarray) -> None:
        self.describe(
            "Errors",
            "residuals",
            "Measured less predicted; a pattern means that the formula misses something.",
        )
        errors = problem.y - predicted
        self._show(problem, predicted, errors, errors, "predicted", "error in")
        reach = max(np.abs(errors).max(), 1e-9 * np.ptp(problem.y))
        self.canvas.setRange(
            xRange=(predicted.min(), predicted.max()), yRange=(-reach, reach), padding=0.05
        )

    def show_selection(self, mask: np.ndarray) -> None:
        rows = np.flatnonzero(mask)
        rows = rows[:: len(rows) // MOST_POINTS + 1]
        self.chosen.setData(self._x[rows], self._y[rows], brush=theme.highlight())

    def _show(
        self,
        problem: Problem,
        x: np.ndarray,
        y: np.ndarray,
        errors: np.ndarray,
        across: str,
        up: str,
    ) -> None:
        self._x, self._y = x, y
        unit = problem.units.get(problem.target)
        name = self.shortened(
            problem.target, self.width() - 190 - self.fontMetrics().horizontalAdvance(unit or "")
        )
        upright = f"{up} {name}" if self.height() > 300 else up.removesuffix(" in")
        self.show_axes(with_unit(f"{across} {name}", unit), with_unit(upright, unit))
        rows = np.arange(0, len(x), len(x) // MOST_POINTS + 1)
        if len(rows) < len(x):
            rows = np.union1d(rows, np.argpartition(np.abs(errors), -WORST_POINTS)[-WORST_POINTS:])
            self.subtitle.setText(f"{len(rows):,} of {len(x):,} rows, the worst included")
        colour = theme.accent()
        colour.setAlphaF(0.85 if len(rows) < 100 else 0.5)
        self.points.setData(x[rows], y[rows], brush=colour, size=8 if len(rows) < 100 else 5)
        self.guide.setPen(pg.mkPen(theme.ink(0.4), style=Qt.PenStyle.DashLine))
        self.chosen.clear()

    def _dragged(self, area: QRectF) -> None:
        across = (area.left() <= self._x) & (self._x <= area.right())
        self.selected.emit(across & (area.top() <= self._y) & (self._y <= area.bottom()))
