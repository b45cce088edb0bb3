"""The Export dialog's fields for the options of a format."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from potgui.export.cells import SHEET_ROWS, default_cells, default_first_row
from potgui.export.presenting import MOST_DIGITS
from potgui.gui.saving import system_locale
from potgui.gui.widgets import described
from potgui.result import Result

LOCALES = {
    "point": "Decimal point: IF(A2>1.5, …)",
    "comma": "Decimal comma: IF(A2>1,5; …)",
    "swiss": "Point and semicolon: IF(A2>1.5; …)",
}


class ExportOptions(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.digits = described(
            QSpinBox(maximum=MOST_DIGITS),
            "Significant digits of the fitted constants. Automatic keeps those that matter, and "
            "in plain text all.",
        )
        self.digits.setSpecialValueText("Automatic")
        self.cells = described(
            QTableWidget(1, 0), "The column of the sheet that holds each input; type to change it."
        )
        self.cells.verticalHeader().hide()
        self.cells.setTabKeyNavigation(False)
        self.cells.setFixedHeight(5 * self.fontMetrics().height())
        self.first_row = described(
            QSpinBox(minimum=1, maximum=SHEET_ROWS),
            "The row of the sheet that you will paste into.",
        )
        self.locale_choice = described(QComboBox(), "How your spreadsheet writes a formula.")
        for name, label in LOCALES.items():
            self.locale_choice.addItem(label, name)
        self.locale_choice.setCurrentIndex(self.locale_choice.findData(system_locale()))
        self._fields: dict[str, tuple[str, QWidget]] = {
            "digits": ("&Digits", self.digits),
            "cells": ("Co&lumns", self.cells),
            "first_row": ("&First row", self.first_row),
            "locale": ("&Numbers", self.locale_choice),
        }
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for label, field in self._fields.values():
            self._form.addRow(label, field)
        self._source: object = None
        self._typed_cells: dict[str, str] = {}
        self._names: list[str] = []
        self.digits.valueChanged.connect(self.changed)
        self.first_row.valueChanged.connect(self.changed)
        self.locale_choice.currentIndexChanged.connect(self.changed)
        self.cells.itemChanged.connect(self._cell_typed)

    def offer(self, result: Result, options: Collection[str]) -> None:
        """What the user has typed stays until the data come from somewhere else."""
        for name, (_, field) in self._fields.items():
            self._form.setRowVisible(field, name in options)
        table = result.problem.table
        with QSignalBlocker(self), QSignalBlocker(self.cells):
            if (source := table.reading or table.name) != self._source:
                self._source, self._typed_cells = source, {}
                self.first_row.setValue(default_first_row(result.problem))
            cells = default_cells(result.formula, result.problem)
            self._names = list(cells)
            self.cells.setColumnCount(len(cells))
            self.cells.setHorizontalHeaderLabels([" ".join(name.split()) for name in cells])
            for place, (name, letters) in enumerate(cells.items()):
                item = QTableWidgetItem(self._typed_cells.get(name, letters))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.cells.setItem(0, place, item)

    def values(self) -> dict[str, Any]:
        return {
            "digits": self.digits.value() or None,
            "cells": {n: text for n, text in self._typed_cells.items() if n in self._names},
            "first_row": self.first_row.value(),
            "locale": self.locale_choice.currentData(),
        }

    def _cell_typed(self, item: QTableWidgetItem) -> None:
        self._typed_cells[self._names[item.column()]] = item.text()
        self.changed.emit()
