"""The constants of a typed model: what the fit found, and what the user asks of each."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from potgui.formula.digits import error_text, to_uncertainty
from potgui.gui import theme
from potgui.gui.sheet import number_for
from potgui.learn.typed.records import Constant, TypedFit, TypedModel

HEADINGS = {
    "Value": "The best value.",
    "Std error": "How far the value would scatter if you repeated the experiment.",
    "Fix at": "Optional: hold the constant at this value.",
    "Lowest": "Optional: a lower bound.",
    "Highest": "Optional: an upper bound.",
    "Start": "Optional: where to begin. Seldom needed.",
}
VALUE, ERROR, FIXED, LOWEST, HIGHEST, START = range(6)


class ConstantsTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, len(HEADINGS))
        self.setAccessibleName("Constants")
        self.setTabKeyNavigation(False)
        for place, (title, tip) in enumerate(HEADINGS.items()):
            heading = QTableWidgetItem(title)
            heading.setToolTip(tip)
            self.setHorizontalHeaderItem(place, heading)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.names: list[str] = []
        self._typed: dict[tuple[str, int], str] = {}  # kept while the formula is being retyped
        self.itemChanged.connect(self._remember)

    def show_constants(self, names: list[str], fit: TypedFit | None) -> None:
        found = {constant.name: constant for constant in fit.constants} if fit else {}
        self.names = names
        with QSignalBlocker(self):
            self.setRowCount(len(names))
            self.setVerticalHeaderLabels(names)
            for row, name in enumerate(names):
                texts = _value_and_error(found[name]) if name in found else ("", "")
                for place in range(len(HEADINGS)):
                    item = QTableWidgetItem(
                        texts[place] if place < FIXED else self._typed.get((name, place), "")
                    )
                    item.setTextAlignment(
                        Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    )
                    if place < FIXED:
                        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                        item.setBackground(theme.blend(theme.accent(), 0.1))
                        item.setToolTip(repr(found[name].value) if name in found else "")
                    self.setItem(row, place, item)

    def fill_in(self, model: TypedModel) -> None:
        lows, highs = ({n: ends[side] for n, ends in model.bounds.items()} for side in (0, 1))
        wishes = {FIXED: model.fixed, LOWEST: lows, HIGHEST: highs, START: model.start}
        self._typed = {
            (name, place): repr(value).removesuffix(".0")
            for place, values in wishes.items()
            for name, value in values.items()
            if value is not None
        }

    def typed_model(self, formula: str) -> TypedModel:
        fixed, lows, highs, start = map(self._numbers, (FIXED, LOWEST, HIGHEST, START))
        bounds = {name: (lows.get(name), highs.get(name)) for name in lows | highs}
        return TypedModel(formula, fixed, bounds, start)

    def _numbers(self, place: int) -> dict[str, float]:
        texts = {name: self._typed.get((name, place), "").strip() for name in self.names}
        return {name: number_for(name, text) for name, text in texts.items() if text}

    def _remember(self, item: QTableWidgetItem) -> None:
        self._typed[self.names[item.row()], item.column()] = item.text()


def _value_and_error(constant: Constant) -> tuple[str, str]:
    return to_uncertainty(constant.value, constant.std_error), error_text(constant.std_error)
