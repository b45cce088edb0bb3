"""A plot's context menu: copy or save it as a picture that is fit for print, or as numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMenu, QWidget

from potgui.data.writing import csv_bytes, write_file
from potgui.errors import PotguiError
from potgui.gui import saving, theme
from potgui.gui.document import Document
from potgui.gui.paper import Paper
from potgui.lazy import pd

DOTS_PER_INCH = 600  # at the size that the plot has on the screen, of 96 to the inch
MOST_PIXELS = 6000  # along a side
KINDS = {"png": "Picture (PNG)", "svg": "Drawing (SVG)", "csv": "Numbers (CSV)"}


class PlotMenu(QMenu):
    """Making one is enough: it belongs to the plot, and opens on a right click."""

    def __init__(
        self,
        canvas: pg.PlotWidget,
        title: Callable[[], str],
        numbers: Callable[[], pd.DataFrame],
    ) -> None:
        super().__init__(canvas)
        self._canvas, self._title, self._numbers = canvas, title, numbers
        for kind, name in KINDS.items():
            self.addAction(f"Copy {name}", partial(self._attempt, self._copy, kind))
        self.addSeparator()
        for kind, name in KINDS.items():
            self.addAction(f"Save {name}…", partial(self._attempt, self._save, kind))
        canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        canvas.customContextMenuRequested.connect(self._open)

    @property
    def _document(self) -> Document:
        """That of the panel in which the plot lies."""
        widget: QWidget | None = self._canvas
        while not isinstance(document := getattr(widget, "document", None), Document):
            assert widget
            widget = widget.parentWidget()
        return document

    def _open(self, spot: QPoint) -> None:
        self.popup(self._canvas.mapToGlobal(spot))

    def _attempt(self, action: Callable[[str], None], kind: str) -> None:
        try:
            action(kind)
        except PotguiError as error:
            self._document.report(error)

    def _content(self, kind: str) -> Callable[[], bytes]:
        """What is left to do is safe on any thread."""
        if kind == "csv":
            return partial(csv_bytes, self._numbers())
        with _whole_titles(self._canvas):
            picture = (plot_png if kind == "png" else plot_svg)(self._canvas, self._title())
        return lambda: picture

    def _copy(self, kind: str) -> None:
        content = self._content(kind)
        if kind == "csv":
            then = partial(saving.copied, self._document, kind)
            self._document.work(lambda _: saving.tabbed(content()), then)
        else:
            saving.copy(content(), kind)

    def _save(self, kind: str) -> None:
        document, content = self._document, self._content(kind)
        if answer := saving.ask_path(self._canvas, document, self._title(), f".{kind}"):
            path, replace = answer
            write = partial(write_file, path, sources=saving.sources(document), replace=replace)
            document.work(
                lambda _: write(content()), lambda _: document.done.emit(f"Saved {path.name}.")
            )


def plot_png(canvas: pg.PlotWidget, title: str) -> bytes:
    size = _page(canvas)
    zoom = min(DOTS_PER_INCH / 96, MOST_PIXELS / max(size.width(), size.height()))
    image = QImage(size * zoom, QImage.Format.Format_RGB32)
    _paint(canvas, title, image, zoom)
    image.setDotsPerMeterX(round(96 * zoom / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    file = QBuffer()
    image.save(file, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, and Qt not
    return bytes(file.data().data())


def plot_svg(canvas: pg.PlotWidget, title: str) -> bytes:
    file, drawing, size = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), _page(canvas)
    drawing.setOutputDevice(file)
    drawing.setResolution(96)
    drawing.setSize(size)
    drawing.setViewBox(QRect(QPoint(), size))
    drawing.setTitle(" ".join("".join(c if c.isprintable() else " " for c in title).split()))
    _paint(canvas, title, drawing, 1)
    return bytes(file.data().data())


@contextmanager
def _whole_titles(canvas: pg.PlotWidget) -> Iterator[None]:
    def set_printed(is_printed: bool) -> None:
        for axis in map(canvas.getAxis, ("bottom", "left")):
            axis.is_printed = is_printed
            axis.resizeEvent()

    set_printed(True)
    try:
        yield
    finally:
        set_printed(False)


def _view(canvas: pg.PlotWidget) -> QRectF:
    """All that the screen shows, and what it cuts off a long axis title."""
    view = canvas.mapToScene(canvas.viewport().rect()).boundingRect()
    for label in (canvas.getAxis(side).label for side in ("bottom", "left")):
        if label.isVisible():
            view |= label.sceneBoundingRect()
    return QRectF(view.toAlignedRect())


def _page(canvas: pg.PlotWidget) -> QSize:
    """With room for the title."""
    return _view(canvas).size().toSize() + QSize(0, 2 * canvas.fontMetrics().height())


def _paint(canvas: pg.PlotWidget, title: str, device: QPaintDevice, zoom: float) -> None:
    page, view = QRectF(QPoint(), _page(canvas)), _view(canvas)
    heading = page.adjusted(0, 0, 0, -view.height())
    # In export mode, points are drawn as shapes and not as small cached pictures.
    items = [item for item in canvas.scene().items() if hasattr(item, "setExportMode")]
    with QPainter(device) as target:
        target.setRenderHint(QPainter.RenderHint.Antialiasing)
        target.scale(zoom, zoom)
        target.fillRect(page.adjusted(0, 0, 1, 1), Qt.GlobalColor.white)
        paper = Paper(target, _page(canvas), canvas)
        with QPainter(paper) as painter:
            font = canvas.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(theme.ink())
            painter.drawText(heading, Qt.AlignmentFlag.AlignCenter, " ".join(title.split()))
            for item in items:
                item.setExportMode(True, {"antialias": True})
            try:
                area = page.adjusted(0, heading.height(), 0, 0)
                canvas.scene().render(painter, area, view)
            finally:
                for item in items:
                    item.setExportMode(False)
