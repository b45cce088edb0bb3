"""The method, and under Advanced, the settings that apply to it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListView,
    QSpinBox,
    QWidget,
)

from potgui.data.dataset import Dataset
from potgui.data.reading.numerals import typed_number
from potgui.data.roles import Role
from potgui.errors import PotguiError
from potgui.gui.document import Document
from potgui.gui.notice import Notice
from potgui.gui.widgets import Label, Panel, boxed, column, described, toggle
from potgui.learn.paper.expansions import check_size
from potgui.learn.settings import (
    CONSTRUCTIONS,
    EXPANSIONS,
    LAW_METHODS,
    OPERATIONS,
    RANGES,
    Settings,
)

METHODS = {
    "auto": ("Auto", "Polynomials and laws, whichever explains the data more briefly."),
    "polynomial": ("Polynomial", "Sums of products of the inputs, as few as the data support."),
    "laws": ("Laws", "Quotients, powers, exponentials and other functions."),
    "joint": ("Joint potentials (1991)", "The paper's method that rates pairs of features."),
    "potentials": (
        "Potentials (1991)",
        "The paper's method that multiplies the two best features.",
    ),
    "correlation": ("Correlation (Sanger)", "The earlier rating that the paper improves on."),
    "lms": ("LMS networks (1991)", "Joint potentials, with every fit learned row by row."),
    "incremental": ("Incremental (1991)", "Sees each row once; it needs thousands of them."),
    "powers": ("Powers of each input", "A baseline: every input's powers, and no products."),
    "binomial": ("Binomial expansion", "A baseline: pairs each input with one in the other half."),
    "full": ("Full expansion", "A baseline: every product of inputs, as scikit-learn makes them."),
}
MORE_METHODS = {name: METHODS[name] for name in ("lms", "incremental", *EXPANSIONS)}
ERRORS = {
    "auto": ("auto", "A search decides from the data; your own formula takes them as constant."),
    "constant": ("constant", "Every row is equally precise."),
    "relative": ("relative", "Errors are in proportion to the target."),
}
WHOLE_NUMBERS = {
    "max_degree": ("Highest degree", "The most factors in one term of a polynomial."),
    "max_terms": ("Most terms", "The most terms; the paper's methods keep all inputs besides."),
    "max_size": ("Largest law", "The most columns, functions and constants in a law."),
    "effort": ("Effort", "Each step up tries as many shapes again."),
    "max_cycles": ("Cycle limit", "The search stops after this many cycles."),
    "joint_pairs": ("Pairs rated (m)", "The paper's m: how many pairs get a joint potential."),
    "features_per_cycle": ("Features per cycle", "The most that one cycle builds."),
    "batch_rows": ("Rows per batch", "The most rows that new features are chosen on at a time."),
    "expansion_degree": ("Degree", "The most factors in one term of the expansion."),
}
DECIMALS = {
    "learning_rate": ("Learning rate", "Larger steps leave the weights further from the best."),
    "tolerance": ("Tolerance", "An error below this share of the target's spread counts as exact."),
    "time_limit": ("Time limit (s)", "The search stops after this many seconds."),
}
SEARCHES = tuple(name for name in METHODS if name not in EXPANSIONS)
ONLY_FOR = {
    "errors": LAW_METHODS,
    "functions": LAW_METHODS,
    "max_size": LAW_METHODS,
    "effort": LAW_METHODS,
    "joint_pairs": ("joint", "lms", "incremental"),
    "features_per_cycle": (*CONSTRUCTIONS, "incremental"),
    "auto_prune": CONSTRUCTIONS,
    "learning_rate": ("lms",),
    "batch_rows": ("incremental",),
    "expansion_degree": EXPANSIONS,
    **dict.fromkeys(("max_degree", "max_terms", "max_cycles", "time_limit"), SEARCHES),
}
SHORT_NAMES = {"division": "a/b", "roots": "√a", "free powers": "aⁿ"}


class SettingsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.method = self._combo("method", "How to search for the formula.", METHODS)
        listed = self.method.view()
        assert isinstance(listed, QListView)
        for name in MORE_METHODS:  # they are chosen under Advanced
            listed.setRowHidden(self.method.findData(name), True)
        self.more = self._combo("method", "The papers' other methods and baselines.", MORE_METHODS)
        self.more.activated.connect(lambda _: self.more.setCurrentIndex(-1))
        self.more.setPlaceholderText("More methods…")
        self.more.setCurrentIndex(-1)  # it is a menu: the choice shows in the list above
        self.more.setAccessibleName("more methods")
        self.size_of_expansion = Label(wrap=True)
        self.auto_prune = described(
            QCheckBox("Prune automatically"),
            "Drop the features that have stopped helping. They stay in the tree under Spent, and "
            "Restore brings one back.",
        )
        self.auto_prune.clicked.connect(lambda is_on: self._set("auto_prune", is_on))
        self.errors = self._combo(
            "errors", "How the size of the errors varies between rows.", ERRORS
        )
        self.spins = {name: self._spin(name) for name in WHOLE_NUMBERS}
        self.lines = {name: self._line(name) for name in DECIMALS}
        self.functions = {name: self._tick(name) for name in OPERATIONS}
        ticks = QGridLayout()
        ticks.setContentsMargins(0, 0, 0, 0)
        ticks.setSpacing(0)
        for place, tick in enumerate(self.functions.values()):
            ticks.addWidget(tick, *divmod(place, 4))

        self._form = QFormLayout()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(3)
        self._fields: dict[str, QWidget] = {"functions": boxed(ticks), "errors": self.errors}
        self._fields |= {**self.spins, **self.lines, "auto_prune": self.auto_prune}
        self._form.addRow(self.more)
        self._form.addRow(self._fields["functions"])
        self._form.addRow("Errors", self.errors)
        for name, (label, _) in (WHOLE_NUMBERS | DECIMALS).items():
            self._form.addRow(label, self._fields[name])
        self._form.addRow(self.auto_prune)
        details = boxed(self._form)
        details.hide()
        self.advanced = toggle("Advanced", "What the search may use, and its limits.")
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.setArrowType(Qt.ArrowType.RightArrow)
        self.advanced.toggled.connect(details.setVisible)
        self.advanced.toggled.connect(self._turn_arrow)
        parts = self.method, self.size_of_expansion, self.advanced, details
        self.setLayout(column(Label("Method", bold=True), *parts, spacing=4))

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace.settings, self.document.notice, self.document.data

    def refresh(self) -> None:
        settings = self.document.workspace.settings
        self.method.setCurrentIndex(self.method.findData(settings.method))
        self.size_of_expansion.say(_size_of_expansion(self.document.data, settings))
        self.auto_prune.setChecked(settings.auto_prune)
        self.errors.setCurrentIndex(self.errors.findData(settings.errors))
        for name, spin in self.spins.items():
            if spin.value() != getattr(settings, name):
                with QSignalBlocker(spin):
                    spin.setValue(getattr(settings, name))
        for name, line in self.lines.items():
            if not line.isModified():  # new rows may arrive while it is being typed in
                line.setText(f"{getattr(settings, name):g}")
        for name, tick in self.functions.items():
            tick.setChecked(name in settings.functions)
        for name, methods in ONLY_FOR.items():
            self._form.setRowVisible(self._fields[name], settings.method in methods)

    def _combo(self, name: str, tip: str, choices: Mapping[str, tuple[str, str]]) -> QComboBox:
        combo = described(QComboBox(), tip, name)
        for place, (value, (label, meaning)) in enumerate(choices.items()):
            combo.addItem(label, value)
            combo.setItemData(place, meaning, Qt.ItemDataRole.ToolTipRole)
        combo.activated.connect(lambda place: self._set(name, combo.itemData(place)))
        return combo

    def _spin(self, name: str) -> QSpinBox:
        spin = described(QSpinBox(), WHOLE_NUMBERS[name][1])
        spin.setKeyboardTracking(False)
        spin.setRange(*RANGES[name])
        spin.valueChanged.connect(partial(self._set, name))
        return spin

    def _line(self, name: str) -> QLineEdit:
        line = described(QLineEdit(), DECIMALS[name][1])
        line.editingFinished.connect(partial(self._set_typed, name))
        return line

    def _tick(self, name: str) -> QCheckBox:
        tick = described(QCheckBox(SHORT_NAMES.get(name, name)), f"Let laws use {name}.", name)
        tick.clicked.connect(self._set_functions)
        return tick

    def _turn_arrow(self, is_open: bool) -> None:
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def _set_functions(self) -> None:
        ticked = frozenset(name for name, tick in self.functions.items() if tick.isChecked())
        self._set("functions", ticked)

    def _set_typed(self, name: str) -> None:
        line = self.lines[name]
        if not line.isModified():
            return
        line.setModified(False)
        try:
            value = typed_number(line.text())
        except ValueError:
            self.document.tell(Notice(f"“{line.text()}” is not a number such as 0.001 or 1e-6."))
        else:
            self._set(name, value)

    def _set(self, name: str, value: object) -> None:
        if value != getattr(self.document.workspace.settings, name):
            self.document.set_settings(**{name: value})


def _size_of_expansion(data: Dataset | None, settings: Settings) -> str:
    if data is None or settings.method not in EXPANSIONS:
        return ""
    levels = (data.table.frame[name].nunique() - 1 for name in data.roles.having(Role.CATEGORY))
    inputs = len(data.roles.having(Role.INPUT)) + sum(levels)
    try:
        columns = check_size(settings.method, inputs, settings.expansion_degree, data.row_counts[0])
    except PotguiError as error:
        return str(error)
    return f"{columns:,} terms, to degree {settings.expansion_degree}."
