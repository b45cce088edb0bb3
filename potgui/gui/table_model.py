"""The dataset as Qt's table views see it. Only the cells in sight are ever formatted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont

from potgui.data.dataset import Dataset
from potgui.data.edits import SetCell
from potgui.data.roles import Role
from potgui.data.table import is_text
from potgui.formula.printing import LABEL
from potgui.gui import theme
from potgui.gui.document import Document
from potgui.gui.widgets import tooltip
from potgui.lazy import pd
from potgui.wording import counted, with_unit

Index = QModelIndex | QPersistentModelIndex
Item = Qt.ItemDataRole
BINS = 16
HISTOGRAM_ROWS = 50_000  # a picture this small needs no more
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(frozen=True)
class Profile:
    """A column at a glance."""

    counts: np.ndarray
    extent: str
    gaps: int

    @classmethod
    def of(cls, column: pd.Series) -> Profile:
        if is_text(column):
            counts = column.iloc[:: len(column) // HISTOGRAM_ROWS + 1].value_counts().to_numpy()
            extent = "text" if len(column) > HISTOGRAM_ROWS else counted(len(counts), "value")
            return cls(counts[:BINS], extent, int(column.isna().sum()))
        is_date = column.dtype.kind == "M"
        values = column.dropna().to_numpy("int64") if is_date else column.to_numpy(float)
        values = values[np.isfinite(values)]
        if not len(values):
            return cls(np.zeros(0), "empty", len(column))
        low, high = values.min(), values.max()
        places = (values[:: len(values) // HISTOGRAM_ROWS + 1] / 2 - low / 2) / (
            high / 2 - low / 2 or 1
        )
        bins = min(BINS, len(np.unique(places)))  # or even steps would show gaps
        counts = np.bincount(np.minimum(places * bins, bins - 1).astype(int), minlength=bins)
        extent = (
            f"over {(column.max() - column.min()).round('s')}"
            if is_date
            else f"{low:.5g} to {high:.5g}"
        )
        return cls(counts, extent, len(column) - len(values))


class TableModel(QAbstractTableModel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.dataset: Dataset | None = None
        self.names: list[str] = []
        self._rows = 0
        self._columns: dict[int, pd.Series] = {}
        self._profiles: dict[int, Profile] = {}
        self._struck = QFont()
        self._struck.setStrikeOut(True)

    def show(self, dataset: Dataset) -> None:
        """Keeps the view's place and selection if the shape is the same."""
        frame = dataset.table.frame
        reshaped = frame.shape != (self._rows, len(self.names))
        if reshaped:
            self.beginResetModel()
        if not self.dataset or frame is not self.dataset.table.frame:
            self._columns, self._profiles = {}, {}
        self.dataset, self.names, self._rows = dataset, list(frame.columns), len(frame)
        if reshaped:
            self.endResetModel()

    def column(self, place: int) -> pd.Series:
        assert self.dataset
        if place not in self._columns:
            self._columns[place] = self.dataset.table.frame.iloc[:, place]
        return self._columns[place]

    def profile(self, place: int) -> Profile:
        if place not in self._profiles:
            self._profiles[place] = Profile.of(self.column(place))
        return self._profiles[place]

    def rowCount(self, parent: Index | None = None) -> int:
        return self._rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FIXED | Qt.ItemFlag.ItemIsEditable

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole
    ) -> object:
        if orientation is Qt.Orientation.Vertical or not self.dataset:
            return section + 1 if role == Item.DisplayRole else None
        name, data = self.names[section], self.dataset
        title = with_unit(name, data.table.units.get(name))
        if role == Item.ToolTipRole:
            formula = f" = {LABEL.write(data.derived[name])}" if name in data.derived else ""
            reason = f": {data.roles.reasons[name]}" if name in data.roles.reasons else ""
            profile = self.profile(section)
            facts = f"{profile.extent}, {counted(profile.gaps, 'gap')}"
            return tooltip(f"{title}{formula}\n{data.roles.of[name]}{reason}\n{facts}")
        return title if role == Item.DisplayRole else None

    def data(self, index: Index, role: int = Item.DisplayRole) -> object:
        assert self.dataset
        row, place = index.row(), index.column()
        name = self.names[place]
        if role in (Item.DisplayRole, Item.EditRole):
            value = self.column(place).array[row]
            if pd.isna(value):
                return self._mark(name, row) if role == Item.DisplayRole else ""
            if isinstance(value, float):
                return (
                    f"{value:.10g}"
                    if role == Item.DisplayRole
                    else repr(float(value)).removesuffix(".0")
                )
            return str(value)
        if role == Item.TextAlignmentRole and not is_text(self.column(place)):
            return _RIGHT
        if role == Item.FontRole and row in self.dataset.excluded:
            return self._struck
        if role == Item.ForegroundRole and (row in self.dataset.excluded or self._is_ignored(name)):
            return theme.ink(0.5)
        if role == Item.BackgroundRole and self._is_gap(place, row):
            return theme.blend(theme.highlight(), 0.08 if self._is_ignored(name) else 0.25)
        if role == Item.ToolTipRole and self._is_gap(place, row):
            mark = self._mark(name, row)
            return tooltip(f"“{mark}” counts as a gap." if mark else "A gap.")
        return None

    def setData(self, index: Index, value: object, role: int = Item.EditRole) -> bool:
        if value == self.data(index, Item.EditRole):
            return False
        return self._document.edit_data(
            SetCell(self.names[index.column()], index.row(), str(value))
        )

    def _mark(self, name: str, row: int) -> str:
        assert self.dataset
        return self.dataset.table.marks.get(name, {}).get(row, "")

    def _is_ignored(self, name: str) -> bool:
        assert self.dataset
        return self.dataset.roles.of[name] is Role.IGNORED

    def _is_gap(self, place: int, row: int) -> bool:
        value = self.column(place).array[row]
        return bool(pd.isna(value)) or (isinstance(value, float) and not np.isfinite(value))
