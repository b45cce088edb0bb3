"""Small parts that the panels share. Those that show text never read it as markup."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from potgui.gui import theme
from potgui.gui.document import Document
from potgui.wording import in_order

Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | None
STRETCH = None  # in a row or column, an empty place that takes up spare room


class Panel(QWidget):
    """A view of the document. It redraws when that or the palette changes, if it is in sight."""

    purpose = ""  # what will show here after a fit

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._drawn_from: tuple[object, ...] | None = None
        document.changed.connect(self._catch_up)

    def sources(self) -> tuple[object, ...]:
        """What the picture depends on. It is not redrawn while these stay the same objects."""
        return (object(),)

    def refresh(self) -> None:
        raise NotImplementedError

    def _catch_up(self) -> None:
        sources, old = self.sources(), self._drawn_from
        if self.isVisible() and (
            old is None or any(a is not b for a, b in zip(sources, old, strict=True))
        ):
            self._drawn_from = sources
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._drawn_from = None
            self._catch_up()


class Label(QLabel):
    def __init__(
        self, text: str = "", bold: bool = False, wrap: bool = False, tip: str = ""
    ) -> None:
        super().__init__(in_order(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setToolTip(tooltip(tip))
        font = self.font()
        font.setBold(bold)
        self.setFont(font)

    def setText(self, text: str) -> None:
        super().setText(in_order(text))

    def say(self, text: str) -> None:
        """Show this text, or take no room if there is none."""
        self.setText(text)
        self.setVisible(bool(text))


class Caption(Label):
    """One quiet line, cut short if there is no room; the tooltip then has all of it."""

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.muted())
            text = self.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, self.width()
            )
            painter.drawText(self.rect(), self.alignment(), text)


class Hint(Label):
    """Says what would fill an empty panel."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.muted())
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(16, 0, -16, 0), flags, self.text())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)


class Field(QLineEdit):
    """For a page in the paper's colour, where a dark palette leaves a box without an edge."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if theme.is_dark() and not self.hasFocus():
            with QPainter(self) as painter:
                painter.setPen(theme.ink(0.3))
                painter.drawRect(self.rect().adjusted(1, 1, -2, -2))


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setFixedHeight(12)

    def show_percent(self, percent: int) -> None:
        self.setMaximum(100 if percent else 0)  # no maximum shows as busy
        self.setValue(percent)


class RoomyRows(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 7)


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like it."""
    return "<qt>" + html.escape(in_order(text)).replace("\n", "<br>") + "</qt>" if text else ""


def described(widget: Widget, tip: str = "", name: str = "") -> Widget:
    """With a tooltip, and a name for screen readers."""
    widget.setToolTip(tooltip(tip))
    widget.setAccessibleName(name)
    return widget


def button(text: str, tip: str, on_click: Callable[[], object]) -> QPushButton:
    made = described(QPushButton(text.replace("&", "&&"), autoDefault=False), tip)
    made.clicked.connect(lambda: on_click())
    return made


def tool(text: str, tip: str) -> QToolButton:
    """A button that is flat until it is pointed at."""
    made = described(QToolButton(autoRaise=True), tip)
    made.setText(text)
    return made


def toggle(text: str, tip: str) -> QToolButton:
    made = tool(text, tip)
    made.setCheckable(True)
    return made


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def row(*parts: Part, grow: Part = None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """`grow` is the part that takes up spare room."""
    return _filled(QHBoxLayout(), parts, grow, margin, spacing)


def column(*parts: Part, grow: Part = None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, grow, margin, spacing)


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], grow: Part, margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, part is grow)
        elif part:
            layout.addLayout(part, part is grow)
    return layout
