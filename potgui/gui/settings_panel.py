"""The method, and its limits under Advanced."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox, QToolButton

from potgui.gui.document import Document
from potgui.gui.notice import Notice
from potgui.gui.widgets import Label, Panel, boxed, column, described
from potgui.learn.settings import RANGES

METHODS = {
    "auto": ("Auto", "The best choice for almost any table."),
    "polynomial": ("Polynomial", "Sums of products of the inputs, as few as the data support."),
    "joint": ("Joint potentials (1991)", "The paper's method that rates pairs of features."),
    "potentials": (
        "Potentials (1991)",
        "The paper's method that multiplies the two best features.",
    ),
    "correlation": ("Correlation (Sanger)", "The earlier rating that the paper improves on."),
}
WHOLE_NUMBERS = {
    "max_degree": ("Highest degree", "The most factors in one term."),
    "max_terms": (
        "Most terms",
        "The most terms in the formula; the paper's methods keep all inputs besides.",
    ),
    "max_cycles": ("Cycle limit", "The search stops after this many cycles."),
    "joint_pairs": ("Pairs rated (m)", "The paper's m: how many pairs get a joint potential."),
}
DECIMALS = {
    "tolerance": ("Tolerance", "An error below this share of the target's spread counts as exact."),
    "time_limit": ("Time limit (s)", "The search stops after this many seconds."),
}


class SettingsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.method = described(QComboBox(), "How to search for the formula.", name="Method")
        for place, (name, (label, tip)) in enumerate(METHODS.items()):
            self.method.addItem(label, name)
            self.method.setItemData(place, tip, Qt.ItemDataRole.ToolTipRole)
        self.method.activated.connect(
            lambda place: self._set("method", self.method.itemData(place))
        )

        self.form = QFormLayout()
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(3)
        self.spins: dict[str, QSpinBox] = {}
        self.lines: dict[str, QLineEdit] = {}
        for name, (label, tip) in WHOLE_NUMBERS.items():
            spin = self.spins[name] = described(QSpinBox(), tip)
            spin.setKeyboardTracking(False)
            spin.setRange(*RANGES[name])
            spin.valueChanged.connect(partial(self._set, name))
            self.form.addRow(label, spin)
        for name, (label, tip) in DECIMALS.items():
            line = self.lines[name] = described(QLineEdit(), tip)
            line.editingFinished.connect(partial(self._set_typed, name))
            self.form.addRow(label, line)
        details = boxed(self.form)
        details.hide()
        self.advanced = described(QToolButton(autoRaise=True), "Limits on the search.")
        self.advanced.setText("Advanced")
        self.advanced.setCheckable(True)
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.setArrowType(Qt.ArrowType.RightArrow)
        self.advanced.toggled.connect(details.setVisible)
        self.advanced.toggled.connect(self._turn_arrow)
        self.setLayout(
            column(Label("Method", bold=True), self.method, self.advanced, details, spacing=4)
        )

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace.settings, self.document.notice

    def refresh(self) -> None:
        settings = self.document.workspace.settings
        self.method.setCurrentIndex(self.method.findData(settings.method))
        for name, spin in self.spins.items():
            with QSignalBlocker(spin):
                spin.setValue(getattr(settings, name))
        for name, line in self.lines.items():
            line.setText(f"{getattr(settings, name):g}")
        self.spins["joint_pairs"].setEnabled(settings.method == "joint")

    def _turn_arrow(self, is_open: bool) -> None:
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def _set_typed(self, name: str) -> None:
        line = self.lines[name]
        if not line.isModified():
            return
        line.setModified(False)
        try:
            value = float(line.text())
        except ValueError:
            self.document.tell(
                Notice(f"“{line.text()}” is not a number. Type one such as 0.001 or 1e-6.")
            )
        else:
            self._set(name, value)

    def _set(self, name: str, value: object) -> None:
        if value != getattr(self.document.workspace.settings, name):
            self.document.set_settings(**{name: value})
