"""The main window: its commands and messages, around the welcome or the work area."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget

from potgui.gui import menus, theme
from potgui.gui.actions import Actions
from potgui.gui.document import Document
from potgui.gui.file_actions import FileActions
from potgui.gui.notices_panel import NoticesPanel
from potgui.gui.projects import Projects
from potgui.gui.status_bar import StatusBar
from potgui.gui.welcome import Welcome
from potgui.gui.widgets import boxed, column
from potgui.gui.work_area import WorkArea

USUAL_SIZE = QSize(1280, 760)


class Window(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is a folder for what is remembered from one start to the next."""
        super().__init__()
        self.document = document = Document(self)
        self.projects = Projects(self, document, home)
        self.commands = Actions(self, document)
        self.file_commands = FileActions(self, document, self.projects)
        menus.build_menus(self, self.file_commands, self.commands)
        menus.build_toolbar(self, self.file_commands, self.commands)
        menus.paint_icons(self)
        self._asks = True  # about unsaved work, on closing
        self.notices = NoticesPanel(document)
        self.status = StatusBar(document)
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.file_commands))
        whole = column(self.notices, self._pages, grow=self._pages, spacing=0)
        self.setCentralWidget(boxed(whole))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("potgui"))
        self.resize(USUAL_SIZE)
        room = self.screen().availableSize()
        if room.width() <= self.width() or room.height() <= self.height() + 40:  # for the title bar
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.projects.memory.restore("window", self.restoreGeometry)
        document.changed.connect(self._refresh)
        self._refresh()

    @cached_property
    def area(self) -> WorkArea:
        """Built for the first table, so that the start need not wait for it."""
        area = WorkArea(self.document, self.commands, self.file_commands)
        self.projects.memory.restore("panels", area.restoreState)
        self._pages.addWidget(area)
        return area

    def _refresh(self) -> None:
        if data := self.document.data:
            self._pages.setCurrentWidget(self.area)
        path = self.projects.path
        name = path.name + " *" * self.projects.is_modified if path else data and data.table.name
        self.setWindowTitle(f"{name} – potgui" if data else "potgui")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _files(event.mimeData()):
            event.acceptProposedAction()
            self.projects.open(paths)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            menus.paint_icons(self)
        super().changeEvent(event)

    def abandon(self) -> None:
        """Close with no questions. Unsaved work is offered back at the next start."""
        self._asks = False
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._asks and not self.projects.may_close():
            event.ignore()
            return
        self.file_commands.follower.follow(False)
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.document.close()
        self.projects.drafts.close(keep=not self._asks)
        self.projects.memory.keep("window", self.saveGeometry())
        if self.document.data:
            self.projects.memory.keep("panels", self.area.saveState())


def _files(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
