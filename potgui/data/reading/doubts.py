"""Settle the decimal mark and the order of dates from the whole table, or ask."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from potgui.data.reading.cells import DATE, NUMBER
from potgui.data.reading.columns import Cells, Column
from potgui.data.reading.dates import order_shown, steadier_order
from potgui.data.reading.numerals import decimal_evidence, is_ambiguous, parse_number
from potgui.data.reading.report import Report, quoted
from potgui.data.table import DATE_ORDERS, DECIMALS, AmbiguousFile, Question

_ORDER_IN_NAME = {"dmy": re.compile(r"(?i)\b(dd|tt)\W?mm"), "mdy": re.compile(r"(?i)\bmm\W?dd")}


def settle_decimal(
    table: Sequence[Cells], lines: np.ndarray, separator: str | None, report: Report
) -> str:
    numeric = [cells for cells in table if cells.kind == NUMBER]
    shown = [decimal_evidence(text for _, text in cells.of_kind(NUMBER)) for cells in numeric]
    if any(shown):
        return max(DECIMALS, key=shown.count)
    doubtful = [
        (row, text)
        for cells in numeric
        for row, text in cells.of_kind(NUMBER)
        if is_ambiguous(text)
    ]
    if not doubtful:
        return "."
    row, text = min(doubtful, key=lambda cell: ("," not in cell[1], cell[0]))
    readings = {mark: f"{parse_number(text, mark):.12g}" for mark in DECIMALS}
    question = Question(
        f"Line {lines[row]}: {quoted(text)} may be {' or '.join(readings.values())},"
        " and no other number in the file tells which.",
        "decimal",
        {mark: f"{value}, {DECIMALS[mark]}" for mark, value in readings.items()},
    )
    # Semicolons are what spreadsheets separate with where the comma is the decimal mark.
    if "," not in text:
        report.questions += [question] * (separator == ";")
        return "."
    if separator == ";":
        return ","
    if separator == ",":
        report.questions.append(question)
        return "."
    raise AmbiguousFile(question)


def settle_date_order(
    dated: Sequence[tuple[str, Column, Cells]], lines: np.ndarray, report: Report
) -> str | None:
    """The order for these named columns; None if no date depends on it."""
    open_to_doubt = [
        (name, column.moments, cells)
        for name, column, cells in dated
        if column.moments and column.moments.order_matters
    ]
    for name, moments, _ in open_to_doubt:
        named = (order for order, hint in _ORDER_IN_NAME.items() if hint.search(name))
        if order := next(named, None) or order_shown(moments):
            return order
    if not open_to_doubt:
        return None
    _, moments, cells = open_to_doubt[0]
    dmy, mdy = moments.by_order["dmy"], moments.by_order["mdy"]
    row, text = next((row, text) for row, text in cells.of_kind(DATE) if dmy[row] != mdy[row])
    has_us_clock = text.upper().endswith(("AM", "PM"))
    order = steadier_order(moments) or ("mdy" if has_us_clock else "dmy")
    report.questions.append(
        Question(
            f"Line {lines[row]}: {quoted(text)} may have the day or the month first."
            f" It was read {DATE_ORDERS[order]}.",
            "date_order",
            {value: label.capitalize() for value, label in DATE_ORDERS.items()},
        )
    )
    return order
