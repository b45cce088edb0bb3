"""The curves and the table of a comparison. A method has the same mark in both."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from potgui.comparison import Comparison
from potgui.gui import theme
from potgui.gui.cycles_plot import error_heights, show_cycle_axes
from potgui.gui.plots import Plot
from potgui.gui.widgets import tooltip

# Okabe and Ito's, with shapes that tell apart the methods of one colour.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
SYMBOLS = ("o", "s", "t1", "d", "t", "star", "p")
STROKES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)  # a curve shows through a later twin
TIPS = {
    "Cycles": "How many cycles the search took.",
    "Features built": "The terms that it added on the way, kept or not.",
    "Terms": "The terms in its final formula.",
    "Time (s)": "Of the search alone.",
    "RMSE": "The typical error on the rows that were fitted.",
    "Held-out RMSE": "The typical error on rows that the search did not see. Judge by this one.",
    "Recovered": "Whether the formula has every true term and no other.",
}


class CurvesPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.describe("Error left", "residual", "Each method's typical error after each cycle.")
        self.show_hint("Tick the methods and press Compare to see their errors fall side by side.")

    def show_curves(self, curves: Mapping[str, np.ndarray], unit: str | None) -> None:
        self.canvas.clear()
        if not curves:
            self.show_hint("None of these methods could run.")
            return
        errors = np.concatenate(list(curves.values()))
        heights, ticks = error_heights(errors, errors == 0)
        lengths = [len(curve) for curve in curves.values()]
        self.numbers = lambda: {
            "method": np.repeat(list(curves), lengths),
            "cycle": np.concatenate([np.arange(1, length + 1) for length in lengths]),
            "RMSE": errors,
        }
        parts = np.split(heights, np.cumsum(lengths)[:-1])
        for place, part in enumerate(parts):
            colour, symbol = _mark(place)
            if len(part) == 1:  # a baseline, for the searches to get below
                self.canvas.addLine(y=part[0], pen=theme.pen(colour, style=Qt.PenStyle.DotLine))
            self.canvas.plot(
                np.arange(1, len(part) + 1),
                part,
                pen=theme.pen(colour, width=2, style=STROKES[place // 4 % len(STROKES)]),
                symbol=symbol,
                symbolSize=9,
                symbolPen=theme.paper(),
                symbolBrush=colour,
                antialias=True,
            )
        show_cycle_axes(self, max(lengths), heights, ticks, unit)


class ScoreTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Comparison")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.hide()

    def show_comparison(self, comparison: Comparison) -> None:
        self.setVisible(bool(comparison.trials))
        text = comparison.text
        self.setRowCount(len(text))
        self.setColumnCount(1 + len(text.columns))
        for place, heading in enumerate(["Method", *text.columns]):
            self.setHorizontalHeaderItem(place, item := QTableWidgetItem(heading))
            item.setToolTip(tooltip(TIPS.get(heading, "")))
        for line, (label, *cells) in enumerate(text.itertuples()):
            colour, symbol = _mark(line)
            mark = renderSymbol(symbol, 12, pg.mkPen(None), pg.mkBrush(colour))
            self.setItem(line, 0, QTableWidgetItem(QIcon(QPixmap.fromImage(mark)), label))
            for place, cell in enumerate(cells, 1):
                self.setItem(line, place, item := QTableWidgetItem(cell))
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        header = self.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        rows = header.sizeHint().height() + self.verticalHeader().length()
        self.setFixedHeight(rows + 2 * self.frameWidth())


def _mark(place: int) -> tuple[QColor, str]:
    return QColor(COLOURS[place % len(COLOURS)]), SYMBOLS[place % len(SYMBOLS)]
