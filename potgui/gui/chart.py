"""A plot of points, curves and bands whose axes can be made logarithmic."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from potgui.formula.printing import rounded
from potgui.formula.tree import Number
from potgui.gui import theme
from potgui.gui.plots import Plot
from potgui.gui.widgets import toggle

X, Y = 0, 1
LOG_SPAN = 5  # over a smaller ratio a log axis looks like a plain one, and is not offered
MOST_POINTS = 2000  # more would only be slower


class _Layer(pg.PlotDataItem):
    def updateItems(self, styleUpdate: bool = True) -> None:
        super().updateItems(styleUpdate)
        # pyqtgraph cannot bound points of which none has a place, as on a log axis.
        x, y = self.scatter.getData()
        if len(x) and not np.isfinite(x + y).any():
            self.scatter.clear()


class Chart(Plot):
    rescaled = Signal()

    def __init__(self, view: pg.ViewBox | None = None, logs: tuple[int, ...] = (X, Y)) -> None:
        super().__init__(view)
        self.switches = {}
        for axis in logs:
            self.switches[axis] = switch = toggle(f"log {'xy'[axis]}", "Use a logarithmic axis.")
            switch.setAutoRaise(False)
            switch.hide()
            switch.setFixedHeight(self.fontMetrics().height() + 4)
            switch.clicked.connect(self._rescale)
            self.heading.addWidget(switch)
        self._spans = [np.arange(2.0)] * 2
        self.is_log = [False, False]
        self._layers: list[pg.PlotDataItem] = []

    def layer(self, name: str, **style: Any) -> pg.PlotDataItem:
        self.canvas.addItem(layer := _Layer(name=name, antialias=True, **{"pen": None, **style}))
        self._layers.append(layer)
        return layer

    def drawn(self, across: str, up: str) -> dict[str, np.ndarray]:
        """The points of all layers, under these headings."""
        points = {one.name(): one.getOriginalDataset() for one in reversed(self._layers)}
        points = {name: (x, y) for name, (x, y) in points.items() if x is not None}
        xs, ys = zip(*points.values(), strict=True)
        series = np.repeat(list(points), list(map(len, xs)))
        return {"series": series, across: np.concatenate(xs), up: np.concatenate(ys)}

    def frame(self, x: np.ndarray, y: np.ndarray) -> None:
        """Show the range of these values."""
        self._spans = [values[np.isfinite(values)] for values in (x, y)]
        for axis, switch in self.switches.items():
            values = self._spans[axis]
            positive = values[values > 0]
            suits = 0.8 * len(values) <= len(positive) > 0
            suits = bool(suits and positive.max() / LOG_SPAN > positive.min())
            switch.setVisible(suits)
            self.is_log[axis] = suits and switch.isChecked()
        if self.is_log != [self.across.logMode, self.up.logMode]:
            self.canvas.setLogMode(*self.is_log)
        for axis, side in enumerate((self.across, self.up)):
            places = self.placed(axis, self._spans[axis])
            places = places[np.isfinite(places)]
            low, high = (places.min(), places.max()) if len(places) else (0, 1)
            self.canvas.setRange(**{"xy"[axis] + "Range": (low, high)}, padding=0.05)
            side.setTicks([log_ticks(low, high)] if self.is_log[axis] else None)

    def name_places(self, names: list[str]) -> None:
        """Put the levels of a category along the bottom, from zero up."""
        room = max(self.width() // len(names) - 16, 40)
        ticks = [(place, self.shortened(name, room)) for place, name in enumerate(names)]
        self.across.setTicks([ticks[:: len(ticks) * 40 // self.width() + 1]])
        self.canvas.setXRange(-0.5, len(names) - 0.5, padding=0)

    def placed(self, axis: int, values: Any) -> Any:
        """Where values stand on the axis."""
        with np.errstate(all="ignore"):
            return np.log10(values) if self.is_log[axis] else np.asarray(values)

    def value_at(self, axis: int, place: Any) -> Any:
        return 10**place if self.is_log[axis] else place

    def _rescale(self) -> None:
        self.frame(*self._spans)
        self.rescaled.emit()


def show_dots(layer: pg.PlotDataItem, x: np.ndarray, y: np.ndarray) -> None:
    colour, is_few = theme.accent(), len(x) < 100
    colour.setAlphaF(0.85 if is_few else 0.5)
    size = 8 if is_few else 5
    layer.setDynamicRangeLimit(None)  # or they are all set again whenever the range changes
    layer.setData(x, y, symbol="o", symbolPen=None, symbolBrush=colour, symbolSize=size)


def show_rings(layer: pg.PlotDataItem, x: Any, y: Any) -> None:
    pen = theme.pen(theme.highlight(), width=2)
    layer.setData(x, y, symbol="o", symbolPen=pen, symbolBrush=None, symbolSize=15)


def show_bars(layer: pg.PlotDataItem, x: np.ndarray, y: np.ndarray, reach: np.ndarray) -> None:
    ends = np.column_stack([y - reach, y + reach]).ravel()
    layer.setData(np.repeat(x, 2), ends, connect="pairs", pen=theme.pen(theme.ink(0.5)))


def thinned(count: int, most: int = MOST_POINTS) -> np.ndarray:
    """The places of as many rows as are worth drawing."""
    return np.arange(0, count, count // most + 1)


def log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """A few round values that enclose these logarithms."""
    decades = range(math.floor(low) - 1, math.ceil(high) + 1)
    for leads in ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1,)):
        places = np.add.outer(decades, np.log10(leads)).ravel()
        places = places[
            np.searchsorted(places, low, "right") - 1 : np.searchsorted(places, high) + 1
        ]
        if len(places) <= 6:
            break
    return [
        (place, rounded(Number(float(10**place), 2)))
        for place in places[:: math.ceil(len(places) / 6)]
    ]
