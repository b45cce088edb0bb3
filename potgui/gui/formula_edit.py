"""A line for typing a formula, which completes column names and typesets as you type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from potgui.errors import PotguiError
from potgui.formula.printing import quoted
from potgui.formula.tree import Expr
from potgui.gui.formula_view import FormulaView
from potgui.gui.widgets import column, described

_UNFINISHED_NAME = re.compile(r"`[^`]*$|[^\W\d]\w*$")


class FormulaEdit(QWidget):
    """`parse` turns the text into a formula or raises; the preview shows which."""

    accepted = Signal()

    def __init__(self, placeholder: str, parse: Callable[[str], Expr], target: str = "") -> None:
        super().__init__()
        self._parse, self.target = parse, target
        self.line = described(QLineEdit(placeholderText=placeholder), name=placeholder)
        self.preview = FormulaView(largest=18, lowest=52, tallest=76)
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._completer.setWidget(self.line)
        self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._completer.activated[str].connect(self._insert)  # type: ignore[index]
        self.line.textEdited.connect(self._offer_names)
        self.line.textChanged.connect(self.update_preview)
        self.line.returnPressed.connect(self._accept)
        self.setLayout(column(self.line, self.preview, spacing=2))
        self.setFocusProxy(self.line)
        self.preview.hide()

    def text(self) -> str:
        return self.line.text()

    def set_names(self, names: Iterable[str]) -> None:
        self._names.setStringList(list(names))

    def update_preview(self) -> None:
        self.preview.setVisible(bool(self.text()))
        if self.text():
            try:
                self.preview.show_formula(self.target, self._parse(self.text()))
            except PotguiError as error:
                self.preview.show_hint(str(error))

    def _typed_name(self) -> str:
        before = self.text()[: self.line.cursorPosition()]
        # Blank out the finished names in backticks, so that only an open one can match.
        match = _UNFINISHED_NAME.search(re.sub(r"`[^`]*`", " ", before))
        return match.group() if match else ""

    def _offer_names(self) -> None:
        typed, popup = self._typed_name(), self._completer.popup()
        self._completer.setCompletionPrefix(typed.lstrip("`"))
        is_whole = typed.isidentifier() and typed in self._names.stringList()
        if typed and self._completer.completionCount() and not is_whole:
            self._completer.complete()
        elif popup:
            popup.hide()

    def _insert(self, name: str) -> None:
        self.line.cursorBackward(True, len(self._typed_name()))
        self.line.insert(quoted(name))

    def _accept(self) -> None:
        popup = self._completer.popup()
        if not (popup and popup.isVisible() and popup.currentIndex().isValid()):
            self.accepted.emit()
