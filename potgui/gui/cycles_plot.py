"""The error at each cycle. Clicking one goes back to it."""

from __future__ import annotations

import math

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent

from potgui.gui import theme
from potgui.gui.chart import log_ticks
from potgui.gui.plots import Plot
from potgui.learn.records import Stop
from potgui.result import Result
from potgui.wording import with_unit

MOST_TICKS = 10
BY_MOUSE, BY_KEYS = "residual; click a cycle", "residual; ← → pick a cycle"
Ticks = list[tuple[float, str]]


class CyclesPlot(Plot):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.describe(
            "Error left",
            BY_MOUSE,
            "The typical error after each cycle, on a log scale. Click a cycle, or use the arrow "
            "keys, to see the search as it stood then.",
        )
        self.curve = self.canvas.plot(symbol="o", antialias=True, symbolSize=7, symbolPen=None)
        self.marker = self.canvas.plot(pen=None, symbol="o", symbolSize=14, symbolBrush=None)
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self.canvas.scene().sigMouseClicked.connect(self._clicked)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._count = self._viewed = 0

    def show_cycles(self, result: Result, viewed: int | None) -> None:
        problem, cycles = result.problem, result.cycles
        self._count, self._viewed = len(cycles), viewed or len(cycles)
        exact = np.array([c.stop is Stop.EXACT or c.model.unexplained < 1e-24 for c in cycles])
        heights, ticks = error_heights(np.array([cycle.model.rmse for cycle in cycles]), exact)
        numbers = np.arange(1, len(cycles) + 1)
        self.numbers = lambda: {"cycle": numbers, "RMSE": [cycle.model.rmse for cycle in cycles]}
        self.curve.setData(
            numbers, heights, pen=theme.pen(theme.accent(), width=2), symbolBrush=theme.accent()
        )
        marked = [] if result.is_edited and not viewed else [self._viewed - 1]
        self.marker.setData(
            numbers[marked], heights[marked], symbolPen=theme.pen(theme.highlight(), width=2)
        )
        show_cycle_axes(self, len(cycles), heights, ticks, problem.target_unit)

    def show_hint(self, text: str) -> None:
        self._count = 0
        super().show_hint(text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.subtitle.setText(BY_KEYS)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.subtitle.setText(BY_MOUSE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._pick(self._viewed + (1 if event.key() == Qt.Key.Key_Right else -1))
        else:
            super().keyPressEvent(event)

    def _clicked(self, event: MouseClickEvent) -> None:
        self.setFocus()
        self._pick(round(self.canvas.getViewBox().mapSceneToView(event.scenePos()).x()))

    def _pick(self, number: int) -> None:
        if self._count:
            self.picked.emit(min(max(number, 1), self._count))


def error_heights(errors: np.ndarray, exact: np.ndarray) -> tuple[np.ndarray, Ticks]:
    """On a log scale. Rounding error would flatten the rest, so exact has a level of its own."""
    heights = np.log10(np.maximum(errors, 1e-300))
    low, high = (heights[~exact].min(), heights[~exact].max()) if not exact.all() else (0, 0)
    ticks = [] if exact.all() else log_ticks(low, high)
    if exact.any():
        heights[exact] = min([low, *dict(ticks)]) - max(0.4 * (high - low), 0.1)
        ticks.append((heights[exact][0], "exact"))
    return heights, ticks


def show_cycle_axes(
    plot: Plot, cycles: int, heights: np.ndarray, ticks: Ticks, unit: str | None
) -> None:
    plot.show_axes("cycle", with_unit("RMSE", unit))
    step = math.ceil(cycles / MOST_TICKS)
    plot.across.setTicks([[(n, str(n)) for n in range(step, cycles + 1, step)]])
    plot.up.setTicks([ticks])
    plot.canvas.setXRange(1, max(cycles, 4), padding=0.07)
    levels = [*heights, *dict(ticks)]
    plot.canvas.setYRange(min(levels), max(levels), padding=0.1)
