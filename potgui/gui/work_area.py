"""Where the panels stand, once there is a table."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QTabWidget

from potgui.gui import tab_order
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
from potgui.gui.pages import Pages
from potgui.gui.search_tab import SearchTab
from potgui.gui.settings_panel import SettingsPanel
from potgui.gui.terms_panel import TermsPanel
from potgui.gui.trust.alternatives_page import AlternativesPage
from potgui.gui.trust.constants_page import ConstantsPage
from potgui.gui.trust.errors_page import ErrorsPage
from potgui.gui.trust.held_out_page import HeldOutPage
from potgui.gui.widgets import boxed, column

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


class WorkArea(QSplitter):
    def __init__(self, document: Document, commands: Actions, file_commands: FileActions) -> None:
        super().__init__(childrenCollapsible=False)
        self._document = document
        self.columns, self.settings = ColumnsPanel(document), SettingsPanel(document)
        self.formula, self.terms = FormulaPanel(document, commands), TermsPanel(document)
        self.search_tab, self.model_tab = SearchTab(document), ModelTab(document)
        self.trust_tab, self.explore_tab = Pages(document, TRUST), Pages(document, EXPLORE)
        self.data_tab = DataTab(document, file_commands)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.search_tab, "Search")
        self.tabs.addTab(self.trust_tab, "Trust")
        self.tabs.addTab(self.explore_tab, "Explore")
        self.tabs.addTab(self.model_tab, "My formula")
        self.tabs.addTab(self.data_tab, "Data")
        for place in range(self.tabs.count()):
            keys = QKeySequence(f"Ctrl+{place + 1}")
            QShortcut(keys, self).activated.connect(partial(self._turn_to, place))
            self.tabs.setTabToolTip(place, keys.toString(QKeySequence.SequenceFormat.NativeText))
        left = column(self.columns, self.settings, grow=self.columns, margin=8, spacing=10)
        centre = column(self.formula, self.tabs, grow=self.tabs)
        for part in (boxed(left), boxed(centre), self.terms):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes([230, 720, 330])
        document.opened.connect(self._show_opened)
        document.fit_started.connect(self._show_search)
        self.formula.details.clicked.connect(lambda: self.tabs.setCurrentWidget(self.trust_tab))
        self._show_opened()

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab_order.follow_layout(self)
        return super().focusNextPrevChild(forward)

    def _turn_to(self, place: int) -> None:
        self.tabs.setCurrentIndex(place)
        self.tabs.setFocus()

    def _show_opened(self) -> None:
        self.tabs.setCurrentWidget(self.search_tab if self._document.result else self.data_tab)

    def _show_search(self) -> None:
        if self.tabs.currentWidget() in (self.data_tab, self.model_tab):
            self.tabs.setCurrentWidget(self.search_tab)
