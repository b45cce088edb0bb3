"""The main window: where the panels stand."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QSplitter, QStackedWidget, QTabWidget

from potgui.gui import menus, theme
from potgui.gui.actions import Actions
from potgui.gui.columns_panel import ColumnsPanel
from potgui.gui.data_tab import DataTab
from potgui.gui.document import Document
from potgui.gui.explore.calibrate_page import CalibratePage
from potgui.gui.explore.curves_page import CurvesPage
from potgui.gui.explore.groups_page import GroupsPage
from potgui.gui.explore.map_page import MapPage
from potgui.gui.explore.optimise_page import OptimisePage
from potgui.gui.explore.predict_page import PredictPage
from potgui.gui.file_actions import FileActions
from potgui.gui.fits_list import FitsList
from potgui.gui.formula_panel import FormulaPanel
from potgui.gui.model_tab import ModelTab
from potgui.gui.notices_panel import NoticesPanel
from potgui.gui.pages import Pages
from potgui.gui.projects import Projects
from potgui.gui.search_tab import SearchTab
from potgui.gui.settings_panel import SettingsPanel
from potgui.gui.status_bar import StatusBar
from potgui.gui.terms_panel import TermsPanel
from potgui.gui.trust.alternatives_page import AlternativesPage
from potgui.gui.trust.constants_page import ConstantsPage
from potgui.gui.trust.errors_page import ErrorsPage
from potgui.gui.trust.held_out_page import HeldOutPage
from potgui.gui.welcome import Welcome
from potgui.gui.widgets import boxed, column

USUAL_SIZE = QSize(1280, 760)
TRUST = {
    "Constants": ConstantsPage,
    "Errors": ErrorsPage,
    "Held-out rows": HeldOutPage,
    "Alternatives": AlternativesPage,
    "Earlier fits": FitsList,
}
EXPLORE = {
    "Curves": CurvesPage,
    "Map": MapPage,
    "Predict": PredictPage,
    "Calibrate": CalibratePage,
    "Optimise": OptimisePage,
    "Groups": GroupsPage,
}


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
        self.columns = ColumnsPanel(document)
        self.settings = SettingsPanel(document)
        self.formula = FormulaPanel(document, self.commands)
        self.search_tab = SearchTab(document)
        self.trust_tab, self.explore_tab = Pages(document, TRUST), Pages(document, EXPLORE)
        self.model_tab = ModelTab(document)
        self.data_tab = DataTab(document, self.file_commands)
        self.terms = TermsPanel(document)
        self.status = StatusBar(document)

        self.tabs = QTabWidget()
        self.tabs.addTab(self.search_tab, "Search")
        self.tabs.addTab(self.trust_tab, "Trust")
        self.tabs.addTab(self.explore_tab, "Explore")
        self.tabs.addTab(self.model_tab, "My formula")
        self.tabs.addTab(self.data_tab, "Data")
        left, centre = (
            column(self.columns, self.settings, margin=8, spacing=10),
            column(self.formula, self.tabs),
        )
        left.setStretch(0, 1)
        centre.setStretch(1, 1)
        self._panels = work = QSplitter(childrenCollapsible=False)
        for part in (boxed(left), boxed(centre), self.terms):
            work.addWidget(part)
        work.setStretchFactor(1, 1)
        work.setSizes([230, 720, 330])
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.file_commands))
        self._pages.addWidget(work)
        whole = column(self.notices, self._pages, spacing=0)
        whole.setStretch(1, 1)
        self.setCentralWidget(boxed(whole))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("potgui"))
        self.resize(USUAL_SIZE)
        room = self.screen().availableSize()
        if room.width() <= self.width() or room.height() <= self.height() + 40:  # for the title bar
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.projects.memory.restore_layout(self, work)
        document.changed.connect(self._refresh)
        document.opened.connect(self._show_data)
        document.fit_started.connect(self._show_search)
        self.formula.details.clicked.connect(lambda: self.tabs.setCurrentWidget(self.trust_tab))
        self._refresh()

    def _refresh(self) -> None:
        data = self.document.data
        self._pages.setCurrentIndex(data is not None)
        path = self.projects.path
        name = path.name + " *" * self.projects.is_modified if path else data and data.table.name
        self.setWindowTitle(f"{name} – potgui" if data else "potgui")

    def _show_data(self) -> None:
        self.tabs.setCurrentWidget(self.search_tab if self.document.result else self.data_tab)

    def _show_search(self) -> None:
        if self.tabs.currentWidget() in (self.data_tab, self.model_tab):
            self.tabs.setCurrentWidget(self.search_tab)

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
        self.projects.memory.save_layout(self, self._panels)


def _files(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
