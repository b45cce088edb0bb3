"""The form for simulating a table."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHeaderView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from potgui.data.examples import PRESETS, Example
from potgui.data.reading.numerals import typed_number
from potgui.data.synthesis import DEFAULT_RANGE, Recipe, synthesize
from potgui.errors import PotguiError
from potgui.formula.parser import split_equation
from potgui.gui import files
from potgui.gui.document import Document
from potgui.gui.formula_edit import FormulaEdit
from potgui.gui.widgets import Label, boxed, column, described, row

TRIAL_ROWS = 200  # simulated at once, so that a mistake shows while the form is still open
OWN = Example("Your own formula", "", Recipe("2 + 3*x1*x2 - x3^2", distractors=2, noise=0.02))


class SynthesizeDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Synthesize a target")
        self._document = document
        self._typed_ranges: dict[str, list[str]] = {}
        self.preset = described(QComboBox(), "Fill in the form from one of the examples.")
        for example in (OWN, *PRESETS):
            self.preset.addItem(example.title, example)
        self.formula = FormulaEdit("For example 2 + 3*x1*x2", lambda text: Recipe(text).truth)
        self.formula.setToolTip("Every name in the formula becomes an input column.")
        self.ranges = described(
            QTableWidget(0, 2), "Each input is drawn evenly between these values."
        )
        self.ranges.setHorizontalHeaderLabels(["From", "To"])
        self.ranges.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.ranges.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.standardised = described(
            QCheckBox("Standardise the inputs first, as in the paper"),
            "Give each input mean 0 and variance 1 before the formula is applied.",
        )
        self.rows = described(
            QSpinBox(minimum=3, maximum=5_000_000), "How many measurements to simulate."
        )
        self.distractors = described(
            QSpinBox(maximum=5000), "Extra columns, from 0 to 1, that the formula does not use."
        )
        self.noise = described(
            QDoubleSpinBox(maximum=1000, suffix=" %"),
            "The standard deviation of the random error that is added.",
        )
        self.noise_of = described(
            QComboBox(), "Whether all rows are equally noisy.", "Kind of noise"
        )
        self.noise_of.addItems(["of the target's spread", "of each value"])
        self.seed = described(QSpinBox(maximum=2**31 - 1), "The same seed gives the same table.")
        self.problem = Label(bold=True, wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_button = self.buttons.addButton(
            "Create table", QDialogButtonBox.ButtonRole.AcceptRole
        )

        form = QFormLayout()
        fields = {
            "&Preset": self.preset,
            "F&ormula": self.formula,
            "Input r&anges": self.ranges,
            "": self.standardised,
            "&Rows": self.rows,
            "&Distractor columns": self.distractors,
            "Noise": boxed(row(self.noise, self.noise_of)),
            "&Seed": self.seed,
        }
        for label, widget in fields.items():
            form.addRow(label, widget)
        self.setLayout(column(form, self.problem, self.buttons, margin=12))
        self.create_button.setDefault(True)
        self.resize(580, 500)
        self.preset.currentIndexChanged.connect(self._fill_in)
        self.formula.line.textChanged.connect(self._list_inputs)
        self.ranges.itemChanged.connect(self._remember_range)
        self.buttons.accepted.connect(self._create)
        self.buttons.rejected.connect(self.reject)
        self._fill_in()

    def _fill_in(self) -> None:
        recipe: Recipe = self.preset.currentData().recipe
        self._typed_ranges = {
            name: [f"{end:g}" for end in ends] for name, ends in recipe.ranges.items()
        }
        self.formula.line.setText(recipe.formula)
        self.standardised.setChecked(recipe.standardised)
        self.rows.setValue(recipe.rows)
        self.distractors.setValue(recipe.distractors)
        self.noise.setValue(100 * recipe.noise)
        self.noise_of.setCurrentIndex(recipe.relative)
        self.seed.setValue(recipe.seed)
        self._list_inputs()

    def _list_inputs(self) -> None:
        self.problem.say("")
        left = split_equation(self.formula.text())[0]
        self.formula.target = left or self.preset.currentData().recipe.target
        self.formula.update_preview()
        try:
            names = Recipe(self.formula.text()).inputs
        except PotguiError:
            return  # the preview says what is wrong
        self.ranges.setRowCount(len(names))
        self.ranges.setVerticalHeaderLabels(names)
        for place, name in enumerate(names):
            ends = self._typed_ranges.setdefault(name, [f"{end:g}" for end in DEFAULT_RANGE])
            for side, text in enumerate(ends):
                self.ranges.setItem(place, side, QTableWidgetItem(text))

    def _remember_range(self, item: QTableWidgetItem) -> None:
        if header := self.ranges.verticalHeaderItem(item.row()):
            self._typed_ranges[header.text()][item.column()] = item.text()

    def _range(self, name: str) -> tuple[float, float]:
        low, high = self._typed_ranges[name]
        try:
            return typed_number(low), typed_number(high)
        except ValueError:
            raise PotguiError(
                f"The range of “{name}” needs two numbers, such as 0.5 and 2e3."
            ) from None

    def _create(self) -> None:
        example: Example = self.preset.currentData()
        try:
            recipe = replace(
                example.recipe,
                formula=self.formula.text(),
                target=self.formula.target,
                rows=self.rows.value(),
                ranges={name: self._range(name) for name in Recipe(self.formula.text()).inputs},
                distractors=self.distractors.value(),
                noise=self.noise.value() / 100,
                relative=bool(self.noise_of.currentIndex()),
                seed=self.seed.value(),
                standardised=self.standardised.isChecked(),
            )
            synthesize(replace(recipe, rows=min(recipe.rows, TRIAL_ROWS)))
        except PotguiError as error:
            self.problem.say(str(error))
            return
        # The paper's methods suit the paper's targets, not whatever was typed over them.
        is_preset = example is not OWN and recipe.formula == example.recipe.formula
        files.open_example(
            self._document,
            replace(example, recipe=recipe) if is_preset else Example("Table", "", recipe),
        )
        self.accept()
