"""Panels that show what the checks have found, and the tab that holds a few of them."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QLayout, QSizePolicy, QStackedLayout, QWidget

from potgui.analysis.findings import Findings
from potgui.gui.document import Document
from potgui.gui.widgets import STRETCH, Hint, Panel, boxed, column, described, row, toggle


class Page(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.hint = Hint()
        self._sides = QStackedLayout(self)
        self._sides.addWidget(self.hint)
        document.checks.changed.connect(self._catch_up)

    def set_content(self, layout: QLayout) -> None:
        self._sides.addWidget(boxed(layout))

    def sources(self) -> tuple[object, ...]:
        findings = self.document.checks.findings
        return findings and findings.predictor, self.document.result is None

    def show_findings(self, findings: Findings) -> None:
        raise NotImplementedError

    def show_hint(self, text: str) -> None:
        self.hint.setText(text)
        self._sides.setCurrentIndex(0)

    def refresh(self) -> None:
        if findings := self.document.checks.findings:
            self._sides.setCurrentIndex(1)
            self.show_findings(findings)
        else:
            wait = "Press Fit first." if self.document.result is None else "Waiting for the fit…"
            self.show_hint(f"{self.purpose}\n{wait}")


class Pages(QWidget):
    """A page is built when it is first looked at, which keeps the start quick."""

    def __init__(self, document: Document, kinds: Mapping[str, type[Panel]]) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._document, self._kinds = document, list(kinds.values())
        self._pages: dict[int, Panel] = {}
        self._stack, self._buttons = QStackedLayout(), QButtonGroup(self)
        for place, (title, kind) in enumerate(kinds.items()):
            self._buttons.addButton(toggle(title, kind.purpose), place)
        self._buttons.button(0).setChecked(True)
        self._buttons.idClicked.connect(self._turn)
        self.setLayout(column(row(*self._buttons.buttons(), STRETCH), self._stack, margin=8))

    def showEvent(self, event: QShowEvent) -> None:
        self._turn(self._buttons.checkedId())

    def _turn(self, place: int) -> None:
        if place not in self._pages:
            self._pages[place] = self._kinds[place](self._document)
            self._stack.addWidget(self._pages[place])
            self.window().update()  # before its first layout, a page can smear the status bar
        self._stack.setCurrentWidget(self._pages[place])


class Choice(QComboBox):
    """A list that keeps its choice when it is filled again."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, tip, name)
        self.setMaximumWidth(200)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def offer(self, titles: list[str], default: int = 0) -> None:
        chosen = self.currentText()
        if titles != [self.itemText(place) for place in range(self.count())]:
            self.clear()
            self.addItems(titles)
            self.setCurrentIndex(titles.index(chosen) if chosen in titles else default)
