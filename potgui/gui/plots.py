"""The frame that every plot shares, and the bar chart."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Mapping
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from potgui.formula.printing import LABEL
from potgui.formula.tree import Expr
from potgui.gui import theme
from potgui.gui.axis import Axis
from potgui.gui.plot_export import PlotMenu
from potgui.gui.widgets import STRETCH, Caption, Hint, Label, column, row, tooltip
from potgui.lazy import pd
from potgui.learn.records import Ratings
from potgui.wording import in_order


class Plot(QWidget):
    """A title over a plot, or over a hint that says what would fill it."""

    def __init__(self, view: pg.ViewBox | None = None) -> None:
        super().__init__()
        self.title, self.subtitle = Label(bold=True), Caption()
        self.across, self.up = Axis("bottom"), Axis("left")
        axes = {"bottom": self.across, "left": self.up}
        self.canvas = pg.PlotWidget(viewBox=view, axisItems=axes, enableMenu=False)
        self.canvas.setAntialiasing(True)
        self.canvas.setMouseEnabled(False, False)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.hideButtons()
        self.canvas.getPlotItem().layout.setContentsMargins(2, 6, 18, 3)
        self.numbers: Callable[[], Mapping[str, Any]] = dict  # to export, by heading
        self.menu = PlotMenu(self.canvas, self._name, lambda: pd.DataFrame(self.numbers()))
        self._dress: tuple[object, ...] = ()
        self.hint = Hint()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.hint)
        self._pages.addWidget(self.canvas)
        self.heading = row(self.title, self.subtitle, STRETCH)
        self.setLayout(column(self.heading, self._pages, grow=self._pages, spacing=0))
        self.setMinimumSize(150, 110)

    def _name(self) -> str:
        name = self.accessibleDescription() or self.title.text()
        return name or f"{self.up.title} against {self.across.title}"

    def describe(self, title: str, subtitle: str, tip: str) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)
        for part in (self.title, self.subtitle):
            part.setToolTip(tooltip(tip))

    def show_hint(self, text: str) -> None:
        self.hint.setText(text)
        self._pages.setCurrentWidget(self.hint)

    def show_axes(self, bottom: str, left: str) -> None:
        self._pages.setCurrentWidget(self.canvas)
        if self._dress == (dress := (bottom, left, theme.paper(), theme.ink())):
            return  # laying the axes out again is slow
        self._dress = dress
        self.canvas.setBackground(theme.paper())
        self.across.dress(bottom)
        self.up.dress(left)

    def shortened(self, text: str, width: int) -> str:
        return self.fontMetrics().elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideMiddle, width
        )


class Bars(Plot):
    """The highest ratings, as many as can be read."""

    def __init__(self) -> None:
        super().__init__()
        self.bars = pg.BarGraphItem(x0=0, y=[], height=0.7, width=[])
        self.canvas.addItem(self.bars)
        self.canvas.invertY()
        self.shown: dict[str, float] = {}
        self._ratings: Ratings = {}
        self._marked: Collection[Expr] = ()
        self._measure, self._faded = "", False
        self._picture: tuple[object, ...] = ()

    def show_ratings(
        self, ratings: Ratings, marked: Collection[Expr], measure: str, faded: bool = False
    ) -> None:
        self._faded = faded
        self._ratings, self._marked, self._measure = ratings, marked, measure
        self.numbers = lambda: {"term": list(map(LABEL.write, ratings)), measure: ratings.values()}
        self._draw()

    def show_hint(self, text: str) -> None:
        self._ratings, self.shown = {}, {}
        self.subtitle.setText("")
        super().show_hint(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._ratings:
            self._draw()

    def _draw(self) -> None:
        line = self.fontMetrics().height()
        room = max(3, (self.height() - 4 * line) // (line + 2))
        top = heapq.nlargest(room, self._ratings, key=self._ratings.__getitem__)
        labels, values = list(map(LABEL.write, top)), [self._ratings[term] for term in top]
        self.shown = dict(zip(labels, values, strict=True))
        self.show_axes(self._measure, "")
        self.canvas.setToolTip(tooltip("\n".join(f"{k}: {v:.3g}" for k, v in self.shown.items())))
        count = len(self._ratings)
        self.subtitle.setText(f"top {len(top)} of {count:,}" if len(top) < count else "")
        picture = self.shown, self._marked, self._faded, self._dress, self.size()
        if self._picture == picture:  # as after an undo, which should be quick
            return
        self._picture = picture
        plain = theme.ink(0.25) if self._faded else theme.accent()
        colours = [theme.highlight() if term in self._marked else plain for term in top]
        self.bars.setOpts(
            y=list(range(len(top))), width=values, brushes=colours, pen=pg.mkPen(None)
        )
        labels = [in_order(self.shortened(label, int(0.6 * self.width()))) for label in labels]
        low, high = min(0, *values), max(0, *values)
        ends = {0.0, *(float(f"{end:.2g}") for end in (low, high) if abs(end) > (high - low) / 4)}
        self.across.setTicks([[(end, f"{end:g}") for end in sorted(ends)]])
        self.across.setStyle(hideOverlappingLabels=False)
        axis = self.up
        axis.setStyle(tickLength=0, textFillLimits=[(0, 10)])
        axis.setTicks([list(enumerate(labels))])
        axis.setWidth(max(map(self.fontMetrics().horizontalAdvance, labels)) + 12)
        self.canvas.setXRange(1.06 * low, 1.06 * high if low < high else 1, padding=0)
        self.canvas.setYRange(-0.6, max(len(top), min(room, 5)) - 0.4, padding=0)
