"""Painting a plot as if the window were light: dark ink on white paper, at any resolution."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import (
    QBrush,
    QColor,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPolygonF,
)

from potgui.gui import theme

ACCENT = QColor("#0072b2")  # the theme's on a light background
SAME_COLOUR = 0.02  # in red, green and blue from 0 to 1


def on_white(colour: QColor) -> QColor:
    """A blend of the window's paper with its ink or accent becomes the same blend on white."""
    paper = _rgb(theme.paper())
    tint = _rgb(colour) - paper
    for shown, printed in ((theme.ink(), QColor("black")), (theme.accent(), ACCENT)):
        full = _rgb(shown) - paper
        strength = np.clip(tint @ full / max(full @ full, 1e-9), 0, 1)
        if np.abs(tint - strength * full).max() < SAME_COLOUR:
            red, green, blue = 1 + strength * (_rgb(printed) - 1)
            return QColor.fromRgbF(red, green, blue, colour.alphaF())
    return colour


def _rgb(colour: QColor) -> np.ndarray:
    return np.array([colour.redF(), colour.greenF(), colour.blueF()])


class Paper(QPaintDevice):
    """Hands all that is painted on it to another painter, recoloured and in page coordinates.

    Straight from a plot, an SVG would hold the data's own coordinates to six digits, and line
    widths that only some programs understand; in a large PNG the lines would be hairs.
    """

    def __init__(self, target: QPainter, size: QSize, like: QPaintDevice) -> None:
        super().__init__()
        self._engine, self._size, self._like = _Engine(target), size, like

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        Metric = QPaintDevice.PaintDeviceMetric
        return {
            Metric.PdmWidth: self._size.width(),
            Metric.PdmHeight: self._size.height(),
            Metric.PdmDepth: 32,
            Metric.PdmDpiX: self._like.logicalDpiX(),
            Metric.PdmDpiY: self._like.logicalDpiY(),
            Metric.PdmDevicePixelRatio: 1,
            Metric.PdmDevicePixelRatioScaled: int(QPaintDevice.devicePixelRatioFScale()),
        }.get(metric, 0)


class _Engine(QPaintEngine):
    """Qt turns rectangles, ellipses and text into paths for it."""

    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target = target

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        pass  # each drawing asks the painter

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(path, self.painter().brush())

    def drawPolygon(self, points: Any, *mode: Any) -> None:
        path = QPainterPath()
        path.addPolygon(QPolygonF(points))
        is_line = mode[-1] == QPaintEngine.PolygonDrawMode.PolylineMode
        if not is_line:
            path.closeSubpath()
        self._draw(path, QBrush() if is_line else self.painter().brush())

    def drawImage(self, area: Any, image: Any, part: Any, *flags: Any) -> None:
        self._clip()
        self._target.save()
        self._target.setTransform(self.painter().combinedTransform(), combine=True)
        self._target.drawImage(area, image, part)
        self._target.restore()

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(area, pixmap.toImage(), part)

    def _draw(self, path: QPainterPath, brush: QBrush) -> None:
        transform, pen, brush = (
            self.painter().combinedTransform(),
            self.painter().pen(),
            QBrush(brush),
        )
        scale = 1 / theme.pixel_ratio() if pen.isCosmetic() else abs(transform.determinant()) ** 0.5
        pen.setWidthF(scale * pen.widthF() or 1)
        pen.setCosmetic(False)
        pen.setColor(on_white(pen.color()))
        brush.setColor(on_white(brush.color()))
        self._clip()
        self._target.setPen(pen)
        self._target.setBrush(brush)
        self._target.drawPath(transform.map(path))

    def _clip(self) -> None:
        source = self.painter()
        self._target.setOpacity(source.opacity())
        self._target.setClipRect(source.combinedTransform().mapRect(source.clipBoundingRect()))
        self._target.setClipping(source.hasClipping())
