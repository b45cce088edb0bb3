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
        self._hint = ""
        self._faded = False
        self._box: Box | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAutoFillBackground(False)
        self.setFixedHeight(lowest)

    def show_formula(self, target: str, formula: Expr, faded: bool = False) -> None:
        self.equation, self._faded = (target, formula), faded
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
        if self.equation:
            for size in [*range(self._largest, SMALLEST, -2), SMALLEST]:
                pieces = Typesetter(size).equation(*self.equation, MOST_TERMS)
                self._box = wrapped(pieces, width, 0.25 * size)
                # Only the smallest type may take all the room.
                if (
                    self._box.width <= width
                    and self._box.descent * size <= self._tallest * SMALLEST
                ):
                    break
        wide, high = (self._box.width, math.ceil(self._box.descent)) if self._box else (0, 0)
        overhang = max(0, math.ceil(wide - width))
        high += 2 * PADDING + bar * bool(overhang)
        self.setFixedHeight(min(max(high, self._lowest), self._tallest))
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
            top = max(
                PADDING, (min(self.height(), self.viewport().height()) - self._box.descent) / 2
            )
            left = PADDING - self.horizontalScrollBar().value()
            self._box.draw(painter, left, top - self.verticalScrollBar().value())
