"""The cells, which copy and paste as in a spreadsheet."""

from __future__ import annotations

import csv
import io

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from potgui.data.edits import SetCell
from potgui.data.writing import as_cells
from potgui.gui import files
from potgui.gui.document import Document
from potgui.gui.notice import Notice
from potgui.gui.table_header import TableHeader
from potgui.gui.table_model import TableModel

Key = QKeySequence.StandardKey
MOST_PASTED = 1000  # cells
MOST_COPIED = 1_000_000


class TableView(QTableView):
    def __init__(self, document: Document, model: TableModel) -> None:
        super().__init__(wordWrap=False)
        self._document, self._model = document, model
        self.setAccessibleName("Table")
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalHeader(TableHeader(model))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setModel(model)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    def event(self, event: QEvent) -> bool:
        # With cells selected, these keys are not for the formula or for a whole new table.
        if event.type() == QEvent.Type.ShortcutOverride and self._is_for_cells(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._is_for_cells(event):
            super().keyPressEvent(event)
        elif event.matches(Key.Copy):
            self._copy()
        else:
            self._paste()

    def _is_for_cells(self, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and any(map(event.matches, (Key.Copy, Key.Paste)))
        return is_key and self.selectionModel().hasSelection()

    def _copy(self) -> None:
        assert self._model.dataset
        block = self.selectionModel().selection().at(0)
        if block.width() * block.height() > MOST_COPIED:
            self._document.tell(Notice("That is too many cells to copy. Save the table as CSV."))
            return
        frame = self._model.dataset.table.frame
        cells = frame.iloc[block.top() : block.bottom() + 1, block.left() : block.right() + 1]
        QApplication.clipboard().setText(
            as_cells(cells).to_csv(sep="\t", header=False, index=False)
        )

    def _paste(self) -> None:
        corner, names = self.selectionModel().selection().at(0), self._model.names
        lines = list(csv.reader(io.StringIO(QApplication.clipboard().text()), delimiter="\t"))
        width = max(map(len, lines), default=0)
        fits = corner.top() + len(lines) <= self._model.rowCount() and corner.left() + width <= len(
            names
        )
        if not (fits and 0 < width * len(lines) <= MOST_PASTED):
            text = f"Those cells do not fit here, or are more than {MOST_PASTED:,}."
            self._document.tell(Notice(text, {"Paste as a new table": self._paste_table}))
            return
        self._document.edit_data(
            *(
                SetCell(names[place], row, text)
                for row, line in enumerate(lines, corner.top())
                for place, text in enumerate(line, corner.left())
            )
        )

    def _paste_table(self) -> None:
        files.paste(self._document, QApplication.clipboard().text())
