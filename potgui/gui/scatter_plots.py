"""A point for each row: predicted against measured, and the errors."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from potgui.formula.tree import Expr, evaluate
from potgui.gui import theme
from potgui.gui.chart import Chart, X, Y, show_bars, show_dots, show_rings, thinned
from potgui.learn.problem import Problem

WORST_POINTS = 300  # are always among those that are drawn
CURVE_POINTS = 300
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
        if event.button() == Qt.MouseButton.LeftButton:
            spot, reach = self.mapFromScene(event.scenePos()), QPointF(CLICK_PIXELS, CLICK_PIXELS)
            self._select(spot - reach, spot + reach)

    def _select(self, corner: QPointF, opposite: QPointF) -> None:
        self.dragged.emit(QRectF(self.mapToView(corner), self.mapToView(opposite)).normalized())


class Scatter(Chart):
    selected = Signal(object)  # a mask over the problem's rows

    def __init__(self, selectable: bool) -> None:
        super().__init__(view := _SelectingView(enableMenu=False) if selectable else None)
        self.guide, self.bars = self.layer("guide"), self.layer("standard deviation")
        self.points, self.marked, self.chosen = map(self.layer, ("rows", "marked", "selected"))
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
        across, up = (
            f"{word} {problem.title(problem.target)}" for word in ("measured", "predicted")
        )
        self.show_axes(across, up if self.height() > 300 else "predicted")
        rows = self._show(problem.y, predicted, problem.y - predicted)
        both = np.concatenate([problem.y[rows], predicted[rows]])
        line = np.unique(np.nanquantile(both, np.linspace(0, 1, 30)))
        self._show_guide(line, line)
        self.frame(both, both)

    def show_curve(self, problem: Problem, name: str, formula: Expr) -> None:
        """For a formula of one input, whose course between the rows is worth seeing too."""
        self.describe("The formula and the data", "", "Each point is a row.")
        self.show_axes(problem.title(name), problem.title(problem.target))
        x = problem.columns[name]
        self._show(x, problem.y, problem.y)
        grid = np.union1d(np.linspace(x.min(), x.max(), CURVE_POINTS), x[:CURVE_POINTS])
        pen = theme.pen(theme.highlight(), width=2)
        self.guide.setData(grid, evaluate(formula, {name: grid}, len(grid)), pen=pen)
        self.guide.setZValue(1)  # or close rows would hide it
        self.frame(x, problem.y)

    def show_errors(self, problem: Problem, x: np.ndarray, across: str, errors: np.ndarray) -> None:
        self.show_axes(across, f"error in {problem.title(problem.target)}")
        rows = self._show(x, errors, errors)
        if (deviations := problem.deviations) is not None:
            show_bars(self.bars, x[rows], errors[rows], deviations[rows])
        reach = max(np.abs(errors).max(), 1e-9 * np.ptp(problem.y))
        self._show_guide(ends := np.unique(x[rows]), np.zeros(len(ends)))
        self.frame(x[rows], np.array([-reach, reach]))

    def show_quantiles(self, expected: np.ndarray, studentised: np.ndarray) -> None:
        self.show_axes("expected of normal errors", "error, in standard deviations")
        rows = self._show(expected, studentised, studentised)
        self._show_guide(ends := np.array([expected.min(), expected.max()]), ends)
        self.frame(ends, np.append(studentised[rows], ends))

    def show_marks(self, mask: np.ndarray) -> None:
        show_rings(self.marked, *self._sample(mask))

    def show_selection(self, mask: np.ndarray) -> None:
        style = {"symbolPen": None, "symbolBrush": theme.highlight(), "symbolSize": 9}
        self.chosen.setData(*self._sample(mask), symbol="o", **style)

    def _sample(self, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(mask)
        rows = rows[thinned(len(rows))]
        return self._x[rows], self._y[rows]

    def _show(self, x: np.ndarray, y: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """Returns the rows that are drawn."""
        self._x, self._y, rows = x, y, thinned(len(x))
        if len(rows) < len(x):
            worst = np.argpartition(np.nan_to_num(np.abs(errors)), -WORST_POINTS)[-WORST_POINTS:]
            rows = np.union1d(rows, worst)
            self.subtitle.setText(f"{len(rows):,} of {len(x):,} rows, the worst included")
        across, up = self.across.title, self.up.title
        self.numbers = lambda: {across: x, up: y}
        show_dots(self.points, x[rows], y[rows])
        for layer in (self.bars, self.marked, self.chosen):
            layer.clear()
        return rows

    def _show_guide(self, x: np.ndarray, y: np.ndarray) -> None:
        self.guide.setData(x, y, pen=theme.pen(theme.ink(0.4), style=Qt.PenStyle.DashLine))
        self.guide.setZValue(-1)

    def _dragged(self, area: QRectF) -> None:
        x, y = self.placed(X, self._x), self.placed(Y, self._y)
        across = (area.left() <= x) & (x <= area.right())
        self.selected.emit(across & (area.top() <= y) & (y <= area.bottom()))
