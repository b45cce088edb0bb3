"""Column headings with a small histogram, the range and the number of gaps."""

from __future__ import annotations

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from potgui.data.roles import Role
from potgui.gui import theme
from potgui.gui.table_model import TableModel
from potgui.wording import counted

HISTOGRAM_HEIGHT = 22
PADDING = 5


class TableHeader(QHeaderView):
    def __init__(self, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionsClickable(True)
        self.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0") * 16)

    def sizeHint(self) -> QSize:
        return QSize(0, 3 * self.fontMetrics().height() + HISTOGRAM_HEIGHT + 2 * PADDING + 2)

    def paintSection(self, painter: QPainter, rect: QRect, place: int) -> None:
        if (data := self._model.dataset) is None:
            return
        role, profile = data.roles.of[self._model.names[place]], self._model.profile(place)
        line, inner = (
            self.fontMetrics().height(),
            rect.adjusted(PADDING, PADDING, -PADDING, -PADDING),
        )
        painter.save()
        painter.fillRect(
            rect, theme.blend(theme.accent(), 0.16) if role is Role.TARGET else theme.ink(0.04)
        )
        painter.setPen(theme.ink(0.18))
        painter.drawPolyline([rect.topRight(), rect.bottomRight(), rect.bottomLeft()])

        def write(text: str, top: int, bold: bool = False) -> None:
            font = self.font()
            font.setBold(bold)
            font.setPointSizeF(font.pointSizeF() * (1 if bold else 0.9))
            painter.setFont(font)
            painter.setPen(theme.ink() if bold and role is not Role.IGNORED else theme.muted())
            short = painter.fontMetrics().elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideMiddle, inner.width()
            )
            painter.drawText(QRect(inner.left(), top, inner.width(), line), short)

        write(str(self._model.headerData(place, Qt.Orientation.Horizontal)), inner.top(), bold=True)
        write(
            f"{role}, {counted(profile.gaps, 'gap')}" if profile.gaps else role, inner.top() + line
        )
        write(profile.extent, inner.bottom() - line + 2)
        floor, width = inner.bottom() - line, inner.width() / max(len(profile.counts), 1)
        colour = theme.ink(0.3) if role is Role.IGNORED else theme.accent()
        for bar, count in enumerate(profile.counts):
            if count:
                height = max(1, (HISTOGRAM_HEIGHT - 2) * count / profile.counts.max())
                painter.fillRect(
                    QRectF(inner.left() + bar * width, floor - height, width - 1, height), colour
                )
        painter.restore()
