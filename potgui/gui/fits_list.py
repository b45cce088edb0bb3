"""The fits of this table, to compare and return to."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView

from potgui.formula.digits import r_squared_text
from potgui.gui.document import Document
from potgui.gui.sheet import Sheet
from potgui.gui.widgets import Hint, Panel, column
from potgui.workspace import Fit

HEADINGS = {
    "Click a fit to return to it": "Its columns, excluded rows and settings return with it.",
    "Rows": "The rows that it was fitted to.",
    "R²": "In those rows.",
    "RMSE": "In those rows.",
    "Held-out R²": "In rows that it has not seen; known once it has been checked.",
}


class FitsList(Panel):
    purpose = "Every fit of this table, to compare and return to."

    def __init__(self, document: Document, most_rows: int | None = None) -> None:
        super().__init__(document)
        self.list, self._most_rows = Sheet("Fits of this table"), most_rows
        self.list.setSelectionBehavior(Sheet.SelectionBehavior.SelectRows)
        for signal in (self.list.clicked, self.list.activated):
            signal.connect(self._adopt)
        self.hint = Hint(f"{self.purpose}\nPress Fit first.")
        self.setLayout(column(self.list, self.hint))
        document.checks.changed.connect(self._catch_up)

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace, self.document.checks.job

    def refresh(self) -> None:
        workspace = self.document.workspace
        fits = workspace.fits[::-1]
        self.list.setVisible(bool(fits))
        self.hint.setVisible(not fits and not self._most_rows)
        self.list.show_rows(HEADINGS, list(map(self._texts, fits)))
        self.list.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place, fit in enumerate(fits):
            if fit.result is workspace.result:
                self.list.selectRow(place)
        if self._most_rows:
            self.list.fit_height(self._most_rows)

    def _texts(self, fit: Fit) -> list[str]:
        result, validation = fit.result, self.document.checks.validation_of(fit.result)
        origin = "Yours" if result.typed else "Edited" if result.is_edited else "Found"
        text = result.typed.model.formula if result.typed else repr(result)
        held_out = r_squared_text(validation.r_squared) if validation else "–"
        return [
            " ".join(f"{origin}: {text}".split()),
            f"{len(result.problem):,}",
            result.r_squared_text,
            result.rmse_text,
            held_out + " (optimistic)" * bool(validation and validation.optimistic),
        ]

    def _adopt(self, index: QModelIndex) -> None:
        self.document.return_to(self.document.workspace.fits[::-1][index.row()])
