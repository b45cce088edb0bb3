"""Colours and icons that follow the system's light or dark palette."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from potgui.gui.shipped import RESOURCES


def paper() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Base)


def is_dark() -> bool:
    return paper().lightness() < 128


def ink(strength: float = 1) -> QColor:
    """The text colour, faded towards the background."""
    return blend(QApplication.palette().color(QPalette.ColorRole.Text), strength)


def muted() -> QColor:
    return ink(0.65)


# Blue and orange from Okabe and Ito's palette, which every kind of colour vision tells apart.
def accent() -> QColor:
    return QColor("#56b4e9" if is_dark() else "#0072b2")


def highlight() -> QColor:
    return QColor("#e69f00")


def blend(colour: QColor, strength: float) -> QColor:
    back = paper()
    return QColor.fromRgbF(
        back.redF() + strength * (colour.redF() - back.redF()),
        back.greenF() + strength * (colour.greenF() - back.greenF()),
        back.blueF() + strength * (colour.blueF() - back.blueF()),
    )


def pen(colour: QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """For a plot, whose pens are measured in the screen's own pixels."""
    made = QPen(colour, width * pixel_ratio(), style)
    made.setCosmetic(True)
    return made


def pixel_ratio() -> float:
    return QApplication.primaryScreen().devicePixelRatio()


def icon(name: str, colour: QColor | None = None) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    icon = QIcon()
    for mode, tint in ((QIcon.Mode.Normal, colour or ink(0.85)), (QIcon.Mode.Disabled, ink(0.3))):
        picture = QPixmap(96, 96)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            tinted = drawing.replace("currentColor", tint.name())
            QSvgRenderer(QByteArray(tinted.encode())).render(painter)
        icon.addPixmap(picture, mode)
    return icon
