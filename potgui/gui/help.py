"""The manual, offline, in a window of its own."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from potgui.gui import manual, theme
from potgui.gui.shipped import DOCS
from potgui.gui.widgets import Label, RoomyRows, button, column, described, row

TOPICS = {"potentials": "tutorial.md#potentials"}  # places that are not a whole page
WIDEST_PICTURE = 720
HTML = QTextDocument.ResourceType.HtmlResource


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("potgui manual")
        titles = manual.titles()
        self._stems = list(titles)
        self.contents = described(QListWidget(), name="Pages of the manual")
        self.contents.addItems(list(titles.values()))
        self.contents.setItemDelegate(RoomyRows(self))
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.browser = _Browser()
        self.back = button("Back", "Return to where you were.", self.browser.backward)
        self.back.setEnabled(False)
        self.search = described(
            QLineEdit(placeholderText="Find on this page"), "Enter finds the next.", "Find"
        )
        self.not_found = Label()
        reading = column(row(self.back, self.search, self.not_found), self.browser)
        self.setLayout(row(self.contents, reading, margin=8, spacing=8))
        self.resize(self.contents.width() + WIDEST_PICTURE + 100, 620)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.browser.sourceChanged.connect(self._mark_page)
        self.browser.backwardAvailable.connect(self.back.setEnabled)
        self.search.returnPressed.connect(self._find_next)
        self.search.textChanged.connect(self.not_found.clear)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)

    def show_page(self, name: str) -> None:
        """`name` is a page's stem, such as "tutorial", or one of TOPICS."""
        self.show()  # first, since an anchor's place depends on the width
        self.raise_()
        self.activateWindow()
        self.browser.setSource(QUrl(TOPICS.get(name, f"{name}.md")))
        self.browser.setFocus()

    def _turn_to(self, place: int) -> None:
        self.browser.setSource(QUrl(f"{self._stems[place]}.md"))

    def _mark_page(self, url: QUrl) -> None:
        with QSignalBlocker(self.contents):  # which would turn to the page's top
            self.contents.setCurrentRow(self._stems.index(_stem(url)))
        self.not_found.clear()

    def _find_next(self) -> None:
        page, text = self.browser.document(), self.search.text()
        found = page.find(text, self.browser.textCursor())
        if found.isNull():
            found = page.find(text, QTextCursor(page))
        if found.isNull():
            self.not_found.setText("Not on this page")
        else:
            self.browser.setTextCursor(found)


class _Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")
        self.document().setDocumentMargin(20)
        self.document().setDefaultStyleSheet(_style())
        self.zoomIn()
        self.anchorClicked.connect(self._follow)

    def doSetSource(self, url: QUrl | str, kind: QTextDocument.ResourceType = HTML) -> None:
        super().doSetSource(url, HTML)  # Qt's own Markdown has no anchors and takes no style

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        if kind == HTML.value:
            return manual.page_html(_stem(QUrl(url)))
        # Qt would shrink a picture without smoothing it.
        picture, ratio = QImage(str(DOCS / QUrl(url).path())), self.devicePixelRatio()
        width = round(min(picture.width(), WIDEST_PICTURE) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.document().setDefaultStyleSheet(_style())
            place = self.verticalScrollBar().value()
            self.reload()
            self.verticalScrollBar().setValue(place)

    def _follow(self, url: QUrl) -> None:
        if url.scheme():
            QDesktopServices.openUrl(url)
        else:
            self.setSource(self.source().resolved(url))


def _stem(url: QUrl) -> str:
    return Path(url.path()).stem


def _style() -> str:
    return f"""
        a {{ color: {theme.accent().name()} }}
        h2, h3 {{ margin-top: 22px }}
        p, li {{ line-height: 120% }}
        p.picture {{ line-height: 100% }}
        img {{ max-width: 100% }}
        pre {{ background-color: {theme.ink(0.06).name()}; white-space: pre-wrap }}
        table {{ border-collapse: collapse; margin: 8px 0 }}
        th, td {{ border: 1px solid {theme.ink(0.2).name()}; padding: 4px 8px }}
        th {{ background-color: {theme.ink(0.06).name()}; text-align: left }}
    """
