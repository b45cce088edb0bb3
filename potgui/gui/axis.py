"""A plot's axis, whose title is shortened to fit."""

from __future__ import annotations

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from potgui.gui import theme

OVERHANG = 16  # pixels that a title may be longer than its axis


class Axis(pg.AxisItem):
    title = ""
    is_printed = False  # on paper there is room for all of the title

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        # Room for the ticks only grows, since each change of it costs a second paint.
        self.setStyle(autoReduceTextSpace=False, maxTickLevel=1, tickLength=4)

    def dress(self, title: str) -> None:
        self.title = " ".join(title.split())
        self.setPen(theme.pen(theme.ink(0.35)))
        self.setTextPen(theme.ink(0.8))
        self.resizeEvent()

    def resizeEvent(self, event: Any = None) -> None:
        if self.label is not None and (text := html.escape(self._fitting())) != self.labelText:
            self.setLabel(text or None)
        super().resizeEvent(event)

    def _fitting(self) -> str:
        """Shortened in the middle, so that the unit stays."""
        if self.is_printed or not self.title:
            return self.title
        length = self.width() if self.orientation == "bottom" else self.height()
        metrics = QFontMetrics(self.label.font())
        return metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, int(length) + OVERHANG)
