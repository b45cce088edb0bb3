"""An xlsx workbook whose predictions follow its data and its constants."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from potgui.analysis import constants
from potgui.analysis.form import lettered, named_formula
from potgui.data.table import Place
from potgui.data.writing import headed
from potgui.documents.tables import left_out, measured, needed_columns
from potgui.errors import PotguiError
from potgui.export.cells import SHEET_COLUMNS, letters
from potgui.export.excel import CellWriter, within_limit
from potgui.export.sources import inputs
from potgui.formula.printing import TEXT, quoted
from potgui.formula.tree import Column, add
from potgui.lazy import pd
from potgui.result import Result

MOST_CELLS = 1_500_000  # take about ten seconds to write, and are far within a sheet's rows
ADDED = ("predicted", "residual", "left out")
FIRST_CONSTANT = 6  # the row, from 1
_ROW = "\0"  # stands for the row's number; no text in a formula has control characters
_ROWS_PER_REPORT = 500


def workbook(result: Result, progress: Callable[[float], None] = lambda done: None) -> bytes:
    """`progress` is called with the fraction done, and may raise to cancel."""
    import xlsxwriter

    names, fitted = workbook_columns(result), constants(result)
    formulas = _formulas(result, names, list(fitted["name"]))
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    book = xlsxwriter.Workbook(file := io.BytesIO(), {**options, "remove_timezone": True})
    bold = book.add_format({"bold": True})
    _write_data(book.add_worksheet("Data"), result, names, formulas, bold, progress)
    _write_constants(book.add_worksheet("Constants"), result, fitted, bold)
    book.close()
    return file.getvalue()


def workbook_columns(result: Result) -> list[str]:
    """All of them if there is room, and otherwise those that the formula needs."""
    frame = result.problem.table.frame
    for names in (list(frame.columns), needed_columns(result)):
        width = len(names) + len(ADDED)
        if len(frame) * width <= MOST_CELLS and width <= SHEET_COLUMNS:
            return names
    raise PotguiError(
        f"A workbook of {len(frame):,} rows would have {len(frame) * width:,} cells, and the limit "
        f"is {MOST_CELLS:,}. Export the predictions as CSV, or copy the Excel formula."
    )


def _formulas(result: Result, names: list[str], constant_names: list[str]) -> dict[int, str]:
    """By column: of the derived columns that the formula needs, the prediction and the residual."""
    problem, needed = result.problem, needed_columns(result)
    places = {name: Place((column,)) for column, name in enumerate(names)}
    sources = inputs(add(Column(problem.target), result.formula), problem)
    derived = {
        name: f"{letters(names.index(name))}{_ROW}" for name in needed if name in problem.derived
    }
    fitted = {n: f"Constants!$B${row}" for row, n in enumerate(constant_names, FIRST_CONSTANT)}
    write = CellWriter(sources, derived, places, _ROW).write
    predict = CellWriter(sources, {**derived, **fitted}, places, _ROW).write
    formulas = {names.index(name): write(problem.derived[name]) for name in derived}
    formulas[len(names)] = predict(lettered(named_formula(result)))
    formulas[len(names) + 1] = f"{write(Column(problem.target))}-{letters(len(names))}{_ROW}"
    last_row = str(len(problem.table.frame) + 1)
    for text in formulas.values():
        within_limit(f"={text}".replace(_ROW, last_row))
    return formulas


def _write_data(
    sheet: Any,
    result: Result,
    names: list[str],
    formulas: dict[int, str],
    bold: Any,
    progress: Callable[[float], None],
) -> None:
    problem, table = result.problem, result.problem.table
    predicted, unit = result.predict(table), problem.target_unit
    header = [headed(name, table.units.get(name)) for name in names]
    header += [headed(ADDED[0], unit), headed(ADDED[1], unit), ADDED[2]]
    columns = [table.frame[name] for name in names]
    with np.errstate(all="ignore"):
        added = [predicted, measured(problem) - predicted, left_out(problem)]
    for column, text in enumerate(header):
        is_date = column < len(names) and columns[column].dtype.kind == "M"
        sheet.set_column(column, column, min(max(len(text) + 3, 19 if is_date else 12), 40))
        _write_text(sheet, 0, column, text, bold)
    sheet.freeze_panes(1, 0)
    for row, values in enumerate(zip(*columns, *added, strict=True), 1):
        if row % _ROWS_PER_REPORT == 0:
            progress(row / len(predicted))
        for column, value in enumerate(values):
            # A spreadsheet would take a gap for 0, so a row with no prediction gets no formula.
            if column in formulas and math.isfinite(value):
                text = formulas[column].replace(_ROW, str(row + 1))
                sheet.write_formula(row, column, text, None, float(value))
            else:
                _write_value(sheet, row, column, value)


def _write_constants(sheet: Any, result: Result, fitted: pd.DataFrame, bold: Any) -> None:
    problem, formula = result.problem, lettered(named_formula(result))
    source = " · ".join(filter(None, [problem.table.name, result.rows_summary]))
    _write_text(sheet, 0, 0, f"{quoted(problem.target)} = {TEXT.write(formula)}", bold)
    _write_text(sheet, 1, 0, f"{source} · R² {result.r_squared_text} · RMSE {result.rmse_text}")
    _write_text(sheet, 2, 0, "The Data sheet follows the values below. Nothing here is refitted.")
    titles = {"name": "constant", "value": "value", "std_error": "standard error"}
    titles |= {"low": "95% low", "high": "95% high", "unit": "unit", "term": "term"}
    sheet.set_column(0, len(titles) - 1, 16)
    for column, (key, title) in enumerate(titles.items()):
        _write_text(sheet, FIRST_CONSTANT - 2, column, title, bold)
        for row, value in enumerate(fitted[key], FIRST_CONSTANT - 1):
            _write_value(sheet, row, column, value)


def _write_value(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, pd.Timestamp):
        sheet.write_datetime(row, column, value)
    elif isinstance(value, pd.Timedelta):
        sheet.write_number(row, column, value.total_seconds())
    elif isinstance(value, int | float | np.number):
        if math.isfinite(value):
            sheet.write_number(row, column, float(value))
    elif not pd.isna(value) and value != "":
        _write_text(sheet, row, column, str(value))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    """Never as a formula, a link or markup."""
    if text.startswith("<r>"):  # XlsxWriter would take it for its own XML
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
