"""Each constant with its uncertainty, and the statistics of the fit."""

from __future__ import annotations

import math
from typing import Any, cast

from potgui.analysis.form import lettered, named_formula
from potgui.formula.digits import p_value_text, r_squared_text, significant, to_uncertainty
from potgui.formula.printing import LABEL
from potgui.gui.checks import Findings
from potgui.gui.document import Document
from potgui.gui.formula_view import FormulaView
from potgui.gui.pages import Page
from potgui.gui.sheet import Sheet
from potgui.gui.widgets import Label, button, column, row

CONSTANTS = {
    "": "The constant's letter in the formula above.",
    "Value": "The best value, with the digits that its uncertainty allows.",
    "Std error": "How far the value would scatter if you repeated the experiment.",
    "95% interval": "The true value lies here 19 times in 20, if the formula's form is right.",
    "Unit": "Worked out from the units of the columns.",
    "t": "The value in standard errors. Only for terms that you typed: a search inflates it.",
    "p": "How often a true zero would give so large a t. Only for terms that you typed.",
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
        copy = button("Copy table", "Copy the constants for a spreadsheet.", self.constants.copy)
        layout = column(row(self.form, copy), self.constants, self.facts, self.anova)
        layout.setStretch(1, 1)
        self.set_content(layout)

    def sources(self) -> tuple[object, ...]:
        findings = self.document.checks.findings
        return *super().sources(), findings and findings.stability

    def show_findings(self, findings: Findings) -> None:
        result, statistics = findings.result, findings.statistics
        self.form.show_formula(result.problem.target, lettered(named_formula(result)))
        shares = {LABEL.write(term): f"{share:.0%}" for term, share in findings.stability.items()}
        rows = [
            [
                *constant_texts(one),
                _text(one.t, 3),
                p_value_text(cast(float, one.p)),
                shares.get(str(one.term), ""),
            ]
            for one in findings.constants.itertuples()
        ]
        self.constants.show_filled(CONSTANTS, rows)
        scatter = f"{significant(statistics.deviation, 3)} {result.problem.target_unit}".strip()
        if result.model.errors == "relative":
            scatter = f"{significant(100 * statistics.deviation, 3)}% of the value"
        self.facts.setText(
            f"R² {result.r_squared_text} · adjusted R² "
            f"{r_squared_text(statistics.adjusted_r_squared)} · RMSE {result.rmse_text} · "
            f"scatter {scatter}"
        )
        self.anova.show_filled(
            ANOVA,
            [
                [
                    source,
                    f"{df:,}",
                    _text(squares, 4),
                    _text(mean, 4),
                    _text(ratio, 3),
                    p_value_text(p),
                ]
                for source, df, squares, mean, ratio, p in statistics.anova.itertuples()
            ],
        )
        self.anova.fit_height(5)


def constant_texts(constant: Any) -> list[str]:
    """Name, value, standard error, interval and unit."""
    error = constant.std_error
    value, low, high = (
        to_uncertainty(x, error) for x in (constant.value, constant.low, constant.high)
    )
    if math.isinf(error):
        return [constant.name, value, "not settled", "", constant.unit]
    interval = f"{low} to {high}" if error > 0 else ""
    return [constant.name, value, to_uncertainty(error, error), interval, constant.unit]


def _text(value: Any, digits: int) -> str:
    return "" if math.isnan(value) else significant(value, digits)
