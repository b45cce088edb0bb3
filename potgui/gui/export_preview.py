"""What an export will hold. It is made off the window's thread, and the latest wish wins."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QImage, QPixmap
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QScrollArea, QStackedWidget

from potgui.gui.document import Document
from potgui.gui.jobs import Worker
from potgui.gui.notice import Notice
from potgui.gui.widgets import Hint, described
from potgui.lazy import pd
from potgui.wording import in_order

Content: TypeAlias = "str | bytes | pd.DataFrame"  # bytes are a PNG
LONGEST = 50_000  # characters; more are slow to lay out
PICTURE_ZOOM = 1.25  # of its size on paper


class ExportPreview(QStackedWidget):
    settled = Signal(bool)  # whether the export can be made

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.text = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name="Preview")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter, margin=8)
        self.picture.setStyleSheet("background: white")
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setWidget(self.picture)
        self.hint = Hint()
        for page in (self.text, self._scroller, self.hint):
            self.addWidget(page)
        self.worker = Worker(document, self._show)
        self._waiting: Callable[[], Content] | None = None

    def make(self, content: Callable[[], Content]) -> None:
        if self.worker.job:
            self._waiting = content
            return
        self._waiting = None
        self.worker.run(lambda _: content(), self._show)

    def _show(self, content: Content | Exception) -> None:
        if self._waiting:
            self.make(self._waiting)
            return
        if isinstance(content, Exception):
            self.hint.setText(Notice.of(content).text)
            self.setCurrentWidget(self.hint)
        elif isinstance(content, bytes):
            self._show_picture(QImage.fromData(content))
        else:
            text = content if isinstance(content, str) else _tabulated(content)
            # Code and tables are read by their lines; a formula or a paragraph is one long line.
            wraps = isinstance(content, str) and not text.endswith("\n")
            Mode = QPlainTextEdit.LineWrapMode
            self.text.setLineWrapMode(Mode.WidgetWidth if wraps else Mode.NoWrap)
            self.text.setPlainText(in_order(text[:LONGEST]) + "…" * (len(text) > LONGEST))
            self.setCurrentWidget(self.text)
        self.settled.emit(not isinstance(content, Exception))

    def _show_picture(self, image: QImage) -> None:
        natural = PICTURE_ZOOM * image.width() * 96 / (image.dotsPerMeterX() * 0.0254)
        width = min(natural, self.width() - 40) * self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = QPixmap.fromImage(image.scaledToWidth(round(width), smooth))
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(picture)
        self.setCurrentWidget(self._scroller)


def _tabulated(table: pd.DataFrame) -> str:
    return table.to_string(index=False, na_rep="", float_format="{:.6g}".format)
