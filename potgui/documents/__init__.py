"""Whole files made from a result: the formula with its data and statistics."""

from __future__ import annotations

from typing import Any

from potgui.documents.report import html_report
from potgui.documents.tables import coefficients_csv, predictions_csv
from potgui.documents.workbook import workbook
from potgui.export import Format, chosen
from potgui.result import Result

DOCUMENTS = {
    "report": Format(
        "Report (HTML)", ".html", "One page with the formula, statistics, plots and methods.",
        html_report, ("digits", "validation", "edits", "findings", "answers"),
    ),
    "xlsx": Format(
        "Excel workbook", ".xlsx", "The data, with a live formula, its constants and residuals.",
        workbook, ("progress",),
    ),
    "predictions": Format(
        "Predictions (CSV)", ".csv", "Each row's prediction, residual and 95% intervals.",
        predictions_csv,
    ),
    "coefficients": Format(
        "Coefficients (CSV)", ".csv", "Each constant with its standard error and 95% interval.",
        coefficients_csv,
    ),
}  # fmt: skip


def make_document(result: Result, kind: str, **options: Any) -> bytes:
    return chosen(DOCUMENTS, kind, options).write(result, **options)
