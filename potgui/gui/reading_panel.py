"""The file's raw lines, and the ways to read them differently."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QGridLayout, QPlainTextEdit, QSpinBox

from potgui.data.table import DATE_ORDERS, DECIMALS, SEPARATORS
from potgui.gui import files
from potgui.gui.document import Document
from potgui.gui.widgets import Label, Panel, column, described

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "shift_jis": "Shift JIS",
    "gb18030": "GB 18030",
    "mac_roman": "Mac Roman",
}
CHOICES = {
    "separator": ("Separator", "What stands between the cells of a line.", SEPARATORS),
    "decimal": ("Decimal", "The mark between a number's whole part and its decimals.", DECIMALS),
    "encoding": ("Encoding", "Change this if letters such as ° or µ look wrong.", ENCODINGS),
    "date_order": (
        "Dates",
        "Whether 01/02 is the first of February or the second of January.",
        DATE_ORDERS,
    ),
}
# The lowest value of each box stands for "auto".
LINES = {
    "header_row": ("Header", "The line with the columns' names; 0 for none.", -1),
    "first_row": ("First line", "The first line of data.", 0),
    "last_row": ("Last line", "The last line of data.", 0),
}
LONGEST_LINE = 2000  # characters shown


class ReadingPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.raw = described(QPlainTextEdit(readOnly=True), name="Raw lines")
        self.raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.combos: dict[str, QComboBox] = {}
        self.spins: dict[str, QSpinBox] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        for place, (option, (label, tip, choices)) in enumerate(CHOICES.items()):
            combo = self.combos[option] = described(QComboBox(), tip, name=label)
            combo.addItem("auto", None)
            for value, text in choices.items():
                combo.addItem(text.removeprefix("decimal "), value)
            combo.activated.connect(partial(self._choose, option))
            grid.addWidget(Label(label), place, 0)
            grid.addWidget(combo, place, 1)
        for place, (option, (label, tip, lowest)) in enumerate(LINES.items()):
            spin = self.spins[option] = described(QSpinBox(), tip, name=label)
            spin.setKeyboardTracking(False)
            spin.setRange(lowest, 99_999_999)
            spin.setSpecialValueText("auto")
            spin.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 11)
            spin.valueChanged.connect(partial(self._set_line, option))
            grid.addWidget(Label(label), place, 2)
            grid.addWidget(spin, place, 3)
        self.setLayout(column(grid, self.raw))

    def sources(self) -> tuple[object, ...]:
        return self.document.data and self.document.data.source, self.document.notice

    def refresh(self) -> None:
        data = self.document.data
        if not (data and (reading := data.source.reading)):
            return
        width = len(str(len(reading.raw_lines)))
        numbered = (
            f"{n:>{width}} │ {line[:LONGEST_LINE]}" for n, line in enumerate(reading.raw_lines, 1)
        )
        self.raw.setPlainText("\n".join(numbered))
        top = reading.used.header_row or reading.used.first_row or 1
        self.raw.verticalScrollBar().setValue(top - 3)
        for option, combo in self.combos.items():
            combo.setCurrentIndex(max(0, combo.findData(getattr(reading.asked, option))))
            combo.setEnabled(option not in ("separator", "encoding") or not reading.sheets)
        for option, spin in self.spins.items():
            with QSignalBlocker(spin):
                asked = getattr(reading.asked, option)
                spin.setValue(spin.minimum() if asked is None else asked)

    def _choose(self, option: str, place: int) -> None:
        files.reread(self.document, **{option: self.combos[option].itemData(place)})

    def _set_line(self, option: str, line: int) -> None:
        files.reread(
            self.document, **{option: None if line == self.spins[option].minimum() else line}
        )
