"""The findings' figures as the window and the report show them."""

from __future__ import annotations

import math
from collections.abc import Iterable

from potgui.analysis.findings import Findings
from potgui.formula.digits import error_text, p_value_text, significant, to_uncertainty
from potgui.formula.printing import LABEL
from potgui.wording import shortened

LONGEST_TERM = 48  # characters; a long law would be repeated beside each of its constants

Columns = dict[str, list[str]]  # by heading


def constant_texts(findings: Findings) -> Columns:
    table = findings.constants
    errors = table["std_error"].astype(float).tolist()
    values, lows, highs = (
        map(to_uncertainty, table[key], errors) for key in ("value", "low", "high")
    )
    ends = zip(lows, highs, errors, strict=True)
    shares = {LABEL.write(term): f"{share:.0%}" for term, share in findings.stability.items()}
    return {
        "Constant": list(table["name"]),
        "Term": [shortened(term, LONGEST_TERM) for term in table["term"]],
        "Value": list(values),
        "Std error": list(map(error_text, errors)),
        "95% interval": [f"{low} to {high}" * (0 < error < math.inf) for low, high, error in ends],
        "Unit": list(table["unit"]),
        "t": _texts(table["t"], 3),
        "p": list(map(p_value_text, table["p"])),
        "Stability": [shares.get(term, "") for term in table["term"]],
    }


def anova_texts(findings: Findings) -> Columns:
    anova = findings.statistics.anova
    return {
        "Analysis of variance": list(anova.index),
        "df": [f"{count:,}" for count in anova["freedom"]],
        "Sum of squares": _texts(anova["sum_of_squares"], 4),
        "Mean square": _texts(anova["mean_square"], 4),
        "F": _texts(anova["F"], 3),
        "p": list(map(p_value_text, anova["p"])),
    }


def scatter_text(findings: Findings) -> str:
    """The standard deviation of one measurement."""
    deviation, result = findings.statistics.deviation, findings.result
    if result.model.errors == "relative":
        return f"{significant(100 * deviation, 3)}% of the value"
    return f"{significant(deviation, 3)} {result.problem.target_unit}".strip()


def _texts(values: Iterable[float], digits: int) -> list[str]:
    return ["" if math.isnan(value) else significant(value, digits) for value in values]
