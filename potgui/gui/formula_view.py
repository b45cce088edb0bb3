"""A typeset formula, as large as fits."""

from __future__ import annotations

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from potgui.formula.printing import LABEL
from potgui.formula.tree import Expr
from potgui.gui import theme
from potgui.gui.typesetting import Box, Typesetter, wrapped

MOST_TERMS = 120  # more are counted, not drawn
SMALLEST = 14  # pixels; below this the formula scrolls
PADDING = 4


class FormulaView(QAbstractScrollArea):
    def __init__(self, largest: int, lowest: int, tallest: int) -> None:
        """Type of up to `largest` pixels, in a view from `lowest` to `tallest` pixels high."""
        super().__init__()
        self._largest, self._lowest, self._tallest = largest, lowest, tallest
        self.equation: tuple[str, Expr] | None = None
        self.holds_height = False  # it may grow, but not shrink
        self._hint = ""
        self._faded = False
        self._pieces: list[Box] = []
        self._box: Box | None = None
        self._scale = 1.0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAutoFillBackground(False)
        self.setFixedHeight(lowest)

    def show_formula(self, target: str, formula: Expr, faded: bool = False) -> None:
        self.equation, self._faded = (target, formula), faded
        self._pieces = Typesetter(self._largest).equation(target, formula, MOST_TERMS)
        self.setAccessibleName(f"{target} = {LABEL.write(formula)}")
        self._lay_out()

    def show_hint(self, hint: str) -> None:
        self.equation, self._hint = None, hint
        self.setAccessibleName(hint)
        self._lay_out()

    def _lay_out(self) -> None:
        self._box = None
        bar = self.verticalScrollBar().sizeHint().width()
        width = self.width() - bar - 2 * PADDING
        wide = high = 0
        for size in [*range(self._largest, SMALLEST, -2), SMALLEST] * bool(self.equation):
            self._scale = size / self._largest
            self._box = wrapped(self._pieces, width / self._scale, 0.25 * self._largest)
            wide, high = (math.ceil(self._scale * s) for s in (self._box.width, self._box.descent))
            # Only the smallest type may take all the room.
            if wide <= width and high * size <= self._tallest * SMALLEST:
                break
        lowest = self.height() if self.holds_height else self._lowest
        overhang = max(0, wide - width)
        high += 2 * PADDING + bar * bool(overhang)
        self.setFixedHeight(min(max(high, lowest), self._tallest))
        self.horizontalScrollBar().setRange(0, overhang)
        self.horizontalScrollBar().setPageStep(width)
        self.verticalScrollBar().setRange(0, max(0, high - self._tallest))
        self.verticalScrollBar().setPageStep(self._tallest)
        self.verticalScrollBar().setSingleStep(SMALLEST)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._box is None:
                painter.setPen(theme.muted())
                flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self._hint)
                return
            painter.setPen(theme.ink(0.45 if self._faded else 1))
            room = min(self.height(), self.viewport().height())
            top = max(PADDING, (room - self._scale * self._box.descent) / 2)
            left = PADDING - self.horizontalScrollBar().value()
            painter.translate(left, top - self.verticalScrollBar().value())
            painter.scale(self._scale, self._scale)
            self._box.draw(painter, 0, 0)
