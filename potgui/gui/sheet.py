"""A table of text whose rows are made when they are looked at, and copy as in a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QHeaderView, QTableView, QWidget

from potgui.data.reading.numerals import typed_number
from potgui.data.writing import as_cells
from potgui.errors import PotguiError
from potgui.gui import theme
from potgui.gui.widgets import tooltip
from potgui.lazy import pd
from potgui.wording import in_order

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Rows = Sequence[Sequence[str]]
MOST_COPIED = 100_000  # rows
WIDEST = 260  # pixels of a column
EDITABLE_WIDTHS = 80, 120


class Sheet(QTableView):
    edited = Signal(int, int, str)

    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setAlternatingRowColors(True)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setModel(cells := _Cells(self))
        self.cells = cells
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    def show_rows(self, headings: Mapping[str, str], rows: Rows, **style: Any) -> None:
        self.show_lazily(list(headings.items()), len(rows), rows.__getitem__, **style)

    def show_filled(
        self, headings: Mapping[str, str], columns: Mapping[str, Sequence[str]], **style: Any
    ) -> None:
        """The columns that have these headings and are not empty."""
        filled = {title: tip for title, tip in headings.items() if any(columns[title])}
        self.show_rows(
            filled, list(zip(*(columns[title] for title in filled), strict=True)), **style
        )

    def show_lazily(
        self,
        headings: Sequence[tuple[str, str]],
        count: int,
        row: Callable[[int], Sequence[str]],
        editable: Collection[int] = (),
        words: Collection[int] = (0,),
    ) -> None:
        """Each heading comes with its tooltip. Columns of `words` are set to the left."""
        scrolled, cells = self.verticalScrollBar().value(), self.cells
        cells.editable, cells.words = editable, words
        cells.fill(headings, count, row)
        self.setShowGrid(bool(editable))
        self.resizeColumnsToContents()
        for column in range(len(headings)):
            least, most = EDITABLE_WIDTHS if column in editable else (0, WIDEST)
            self.setColumnWidth(column, min(max(self.columnWidth(column) + 14, least), most))
        self.verticalScrollBar().setValue(scrolled)

    def fit_height(self, most_rows: int) -> None:
        rows = min(self.cells.count, most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 4)

    def texts(self) -> list[list[str]]:
        return [list(self.cells.row(place)) for place in range(min(self.cells.count, MOST_COPIED))]

    def copy(self, *footer: str) -> None:
        """The selected cells, or else the whole table with its headings and these lines."""
        if not (titles := [title for title, _ in self.cells.headings]):
            return
        frame = pd.DataFrame([titles, *self.texts(), *([line] for line in footer if line)])
        if self.hasFocus() and self.selectionModel().hasSelection():
            block = self.selectionModel().selection().at(0)
            frame = frame.iloc[
                block.top() + 1 : block.bottom() + 2, block.left() : block.right() + 1
            ]
        frame = _with_ends_apart(frame)
        cells = as_cells(frame).mask(frame.apply(pd.to_numeric, errors="coerce").notna(), frame)
        QApplication.clipboard().setText(cells.to_csv(sep="\t", header=False, index=False))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        cell = self.currentIndex()
        below = cell.siblingAtRow(cell.row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():  # Enter
            self.setCurrentIndex(below)

    def event(self, event: QEvent) -> bool:
        # In a table, this key is not for the formula.
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            if event.type() == QEvent.Type.KeyPress:
                self.copy()
            event.accept()
            return True
        return super().event(event)


class _Cells(QAbstractTableModel):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._edited = sheet.edited
        self.headings: Sequence[tuple[str, str]] = ()
        self.count = 0
        self.row: Callable[[int], Sequence[str]] = lambda place: ()
        self.editable: Collection[int] = ()
        self.words: Collection[int] = ()

    def fill(
        self, headings: Sequence[tuple[str, str]], count: int, row: Callable[[int], Sequence[str]]
    ) -> None:
        """A reset would take the keyboard away from a cell that is being typed in."""
        if not (self.editable and headings == self.headings and count >= self.count):
            self.beginResetModel()
            self.headings, self.count, self.row = headings, count, lru_cache(256)(row)
            self.endResetModel()
            return
        self.row = lru_cache(256)(row)
        if count > self.count:
            self.beginInsertRows(QModelIndex(), self.count, count - 1)
            self.count = count
            self.endInsertRows()
        self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(headings) - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return self.count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, place: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if side != Qt.Orientation.Horizontal or place >= len(self.headings):
            return None
        title, tip = self.headings[place]
        facts = {
            Role.DisplayRole: title,
            Role.ToolTipRole: tooltip(tip or title),
            Role.TextAlignmentRole: self._alignment(place),
        }
        return facts.get(Role(role))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            text = self.row(index.row())[index.column()]
            if role == Role.ToolTipRole:
                return tooltip(text)
            return text if role == Role.EditRole else in_order(text)
        if role == Role.BackgroundRole and self.editable and index.column() not in self.editable:
            return theme.blend(theme.accent(), 0.1)
        return self._alignment(index.column()) if role == Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() in self.editable else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self._edited.emit(index.row(), index.column(), value)
        return True

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignLeft if column in self.words else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


def _with_ends_apart(frame: pd.DataFrame) -> pd.DataFrame:
    """A spreadsheet can calculate with the ends of an interval only if each has its own cell."""
    parts: list[pd.Series] = []
    for _, column in frame.items():
        ends = column.astype(str).str.extract(r"^([-\d]\S*) to ([-\d]\S*)$")
        parts += [ends[0].fillna(column), ends[1]] if ends[0].count() else [column]
    return pd.concat(parts, axis=1, ignore_index=True)


def number_for(name: str, text: str) -> float:
    try:
        return typed_number(text)
    except ValueError:
        advice = " Write it with a decimal point, and no commas." * ("," in text)
        message = f"For {name}, “{text}” is not a number such as 1.5e-3.{advice}"
        raise PotguiError(message) from None
