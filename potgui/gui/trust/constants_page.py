"""Each constant with its uncertainty, and the statistics of the fit."""

from __future__ import annotations

from PySide6.QtWidgets import QHeaderView

from potgui.analysis.findings import Findings
from potgui.analysis.form import lettered, named_formula
from potgui.analysis.texts import anova_texts, constant_texts, scatter_text
from potgui.formula.digits import r_squared_text
from potgui.gui.document import Document
from potgui.gui.formula_view import FormulaView
from potgui.gui.pages import Page
from potgui.gui.sheet import Sheet
from potgui.gui.widgets import Label, button, column, row, toggle

MOST_LETTERED = 6  # terms
CONSTANTS = {
    "Constant": "The constant's letter in the formula above.",
    "Term": "The term that the constant multiplies, or stands in.",
    "Value": "The best value, with the digits that its uncertainty allows.",
    "Std error": "How far the value would scatter if you repeated the experiment.",
    "95% interval": "The true value lies here 19 times in 20, if the formula's form is right.",
    "Unit": "Worked out from the units of the columns.",
    "t": "The value in standard errors. Only for terms typed since the last search.",
    "p": "How often a true zero would give so large a t. A search would make it too small.",
    "Stability": "How often the search finds this term again on resampled rows.",
}
ANOVA = {
    "Analysis of variance": "How the target's variation divides between the formula and error.",
    "df": "Degrees of freedom.",
    "Sum of squares": "Weighted as the fit is.",
    "Mean square": "The sum of squares for each degree of freedom.",
    "F": "The mean square over that of the error; for lack of fit, over that of the replicates.",
    "p": "How often chance gives so large an F. A small p for lack of fit means a missing term.",
}


class ConstantsPage(Page):
    purpose = "Each constant with its uncertainty and unit, and the statistics of the fit."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.form = FormulaView(largest=17, lowest=30, tallest=64)
        self.constants, self.anova = Sheet("Constants"), Sheet("Analysis of variance")
        self.facts = Label(
            wrap=True,
            tip="Adjusted R² allows for the number of constants. The scatter is the standard "
            "deviation of one measurement about the formula.",
        )
        self.anova.hide()
        variance = toggle("Variance", "Show the analysis of variance in place of the constants.")
        variance.setAutoRaise(False)
        variance.toggled.connect(self.anova.setVisible)
        variance.toggled.connect(self.constants.setHidden)
        copy = button("Copy table", "Copy it for a spreadsheet.", self._copy)
        footer = row(self.facts, variance, copy, grow=self.facts)
        self.set_content(column(self.form, self.constants, self.anova, footer))

    def _copy(self) -> None:
        (self.constants if self.anova.isHidden() else self.anova).copy()

    def sources(self) -> tuple[object, ...]:
        findings = self.document.checks.findings
        return *super().sources(), findings and findings.stability

    def show_findings(self, findings: Findings) -> None:
        result, statistics = findings.result, findings.statistics
        self.form.show_formula(result.problem.target, lettered(named_formula(result)))
        # A long formula is easier to read a term at a time.
        is_long = len(result.model.terms) > MOST_LETTERED and not result.typed
        self.form.setVisible(not is_long)
        has_terms = is_long or result.model.is_polynomial
        headings = {title: tip for title, tip in CONSTANTS.items() if has_terms or title != "Term"}
        self.constants.show_filled(
            headings, constant_texts(findings), words=range(1 + (has_terms and not result.typed))
        )
        Mode = QHeaderView.ResizeMode
        self.constants.horizontalHeader().setSectionResizeMode(
            1, Mode.Stretch if is_long else Mode.Interactive
        )
        self.facts.setText(
            f"R² {result.r_squared_text} · adjusted R² "
            f"{r_squared_text(statistics.adjusted_r_squared)} · RMSE {result.rmse_text} · "
            f"scatter {scatter_text(findings)}"
        )
        self.anova.show_filled(ANOVA, anova_texts(findings))
