"""Fit my formula: the user's own model, beside the one that the search found."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox

from potgui.data.roles import Role
from potgui.errors import PotguiError
from potgui.formula.parser import parse, split_equation
from potgui.formula.printing import TEXT
from potgui.formula.tree import Expr, column_names
from potgui.gui.constants_table import ConstantsTable
from potgui.gui.document import Document
from potgui.gui.fits_list import FitsList
from potgui.gui.formula_edit import FormulaEdit
from potgui.gui.widgets import (
    STRETCH,
    Caption,
    Label,
    Panel,
    button,
    column,
    described,
    row,
)
from potgui.learn.posing import make_problem
from potgui.learn.typed.records import TypedFit, TypedModel
from potgui.learn.typed.usual import (
    QUADRATIC,
    USUAL,
    full_quadratic,
    in_celsius,
    in_kelvin,
    usual_model,
)

LISTED_FITS = 3  # in sight at once


class ModelTab(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.usual = described(QComboBox(), "Fill in a common model.", name="Usual models")
        self.usual.setPlaceholderText("Usual models")
        self.usual.addItems([*USUAL, QUADRATIC])
        self.input = described(
            QComboBox(), "The column that the usual model is written for.", name="Input"
        )
        self.input.setMaximumWidth(200)
        for combo in (self.usual, self.input):
            combo.activated.connect(self._fill_in_usual)
        self.kelvin = button("Use kelvin", "Add 273.15 to the columns in °C.", self._use_kelvin)
        self.fit = button(
            "Fit my formula", "Find the constants; no starting values are needed.", self._fit
        )
        self.search = button(
            "Search from it", "Let the search improve on your formula.", document.fit
        )
        self.formula = FormulaEdit("Your formula, such as a*exp(-b/T)", self._parse)
        self.formula.line.textChanged.connect(self._list_names)
        document.opened.connect(self._clear)
        self.formula.accepted.connect(self._fit)
        self.names = Caption()
        self.constants = ConstantsTable()
        self.warning = Label(bold=True, wrap=True)
        self.fits = FitsList(document, LISTED_FITS)
        self._shown_fit: TypedFit | None = None
        top = row(self.usual, Label("of"), self.input, self.kelvin, STRETCH, self.search, self.fit)
        self.setLayout(
            column(
                top,
                self.formula,
                self.names,
                self.constants,
                self.warning,
                self.fits,
                grow=self.constants,
                margin=8,
                spacing=4,
            )
        )

    def sources(self) -> tuple[object, ...]:
        return (self.document.workspace,)

    def refresh(self) -> None:
        workspace, data = self.document.workspace, self.document.data
        if data is None:
            return
        chosen = self.input.currentText()
        self.input.clear()
        self.input.addItems(data.roles.having(Role.INPUT))
        self.input.setCurrentText(chosen)
        self.formula.target = data.roles.target or ""
        self.formula.set_names(name for name in data.roles.of if name != data.roles.target)
        typed = workspace.result.typed if workspace.result else None
        fit = None if workspace.is_stale else typed
        if typed and (not self.formula.text() or (fit and fit is not self._shown_fit)):
            self.constants.fill_in(typed.model)
            self.formula.line.setText(typed.model.formula)
        self._shown_fit = fit
        self.search.setVisible(fit is not None)
        self.formula.update_preview()
        self._list_names()

    def _clear(self) -> None:
        self.constants.fill_in(TypedModel(""))
        self.usual.setCurrentIndex(-1)
        self.formula.line.clear()

    def _parse(self, text: str) -> Expr:
        return parse(
            split_equation(text)[1],
            self.document.data.roles.of if self.document.data else (),
            None,
            True,
        )

    def _list_names(self) -> None:
        data, fit = self.document.data, self._shown_fit
        assert data
        try:
            formula = self._parse(self.formula.text())
        except PotguiError:
            self.kelvin.hide()
            if not self.formula.text():
                self.names.setText("A name that is not a column is a constant, and will be fitted.")
                self.constants.show_constants([], None)
                self.warning.say("")
            return
        names = column_names(formula)
        columns = [name for name in names if name in data.roles.of]
        constants = [name for name in names if name not in columns]
        self.names.setText(
            f"Columns: {', '.join(columns) or 'none'}. Constants: {', '.join(constants) or 'none'}."
        )
        fit = fit if fit and fit.model.formula == self.formula.text() else None
        self.constants.show_constants(constants, fit)
        self.warning.say(" ".join(fit.warnings) if fit else "")
        self.kelvin.setVisible(bool(in_celsius(formula, data.table.units)))

    def _fill_in_usual(self) -> None:
        data, title = self.document.data, self.usual.currentText()
        self.input.setEnabled(title != QUADRATIC)
        if data and title == QUADRATIC:
            try:
                self.formula.line.setText(full_quadratic(make_problem(data)))
            except PotguiError as error:
                self.document.report(error)
        elif data and title and self.input.count():
            text = usual_model(title, self.input.currentText(), data.roles.of, data.table.units)
            self.formula.line.setText(text)

    def _use_kelvin(self) -> None:
        assert self.document.data
        formula = in_kelvin(self._parse(self.formula.text()), self.document.data.table.units)
        self.formula.line.setText(TEXT.write(formula))

    def _fit(self) -> None:
        try:
            self.document.fit_typed(self.constants.typed_model(self.formula.text()))
        except PotguiError as error:
            self.document.report(error)
