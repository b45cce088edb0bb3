"""LibreOffice is started once, and computes every formula and workbook afresh."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from cases import assert_agrees, fitted_results, results, run
from openpyxl.formula.translate import Translator
from tables import table

import potgui
from potgui.data.dataset import Dataset
from potgui.data.edits import Rename
from potgui.data.reading import read_text
from potgui.documents import make_document
from potgui.export.cells import default_cells, letters, moved, source_places

FORMULA_COLUMN = 20
INSTRUMENT = """Exported by the instrument

day,time,lap,purity,x,y
2024-05-01,08:00:00,,45%,1.5,3
2024-05-01,20:30:10,,50%,,4
2024-05-02,09:00:00,,62%,2.5,8
2024-05-04,01:15:00,,71%,2,5
2024-05-05,23:59:59,,80%,4,7
2024-05-07,12:00:00,,99%,3.5,1
"""
CLOCK = "clock,y\n08:00:00,1\n09:30:15,2\n11:00:00,4\n23:00:00,9\n"


def fill_down(sheet, formula, first_row, rows):
    top = sheet.cell(first_row, FORMULA_COLUMN + 1).coordinate
    for row in range(first_row, first_row + rows):
        cell = sheet.cell(row, FORMULA_COLUMN + 1)
        cell.value = Translator(formula, top).translate_formula(cell.coordinate)


def add_case(book, result):
    sheet, problem = book.create_sheet(), result.problem
    source = problem.table.frame.drop(columns=list(problem.derived))
    for row, values in enumerate(source.itertuples(index=False, name=None), 2):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
    fill_down(sheet, result.export("excel"), 2, len(source))


def add_source(book, text, result):
    """With the cells that a spreadsheet makes of the text."""

    def held(cell):
        if cell.endswith("%"):
            return float(cell[:-1]) / 100
        if ":" in cell:
            return pd.Timedelta(cell) / pd.Timedelta(days=1)
        return pd.Timestamp(cell) if "-" in cell else float(cell) if cell[:1].isdigit() else cell

    sheet = book.create_sheet()
    for line in text.splitlines():
        sheet.append([held(cell) if cell else None for cell in line.split(",")])
    rows = len(result.problem.table.frame)
    fill_down(sheet, result.export("excel"), sheet.max_row - rows + 1, rows)


@pytest.fixture(scope="module")
def from_files():
    terms = ["1", "`day time`", "purity*x"]
    return {
        INSTRUMENT: potgui.fit(read_text(INSTRUMENT), "y", terms=terms),
        CLOCK: potgui.fit(read_text(CLOCK), "y", terms=["1", "clock"]),
    }


def with_workbooks():
    return [*results()[:8], *fitted_results()]


@pytest.fixture(scope="module")
def computed(tmp_path_factory, from_files):
    """By file, the rows of each sheet. openpyxl saves no values, so none can be stale."""
    folder, book = tmp_path_factory.mktemp("spreadsheet"), openpyxl.Workbook()
    book.remove(book.active)
    for result in results():
        add_case(book, result)
    for text, result in from_files.items():
        add_source(book, text, result)
    book.save(folder / "formulas.xlsx")
    for place, result in enumerate(with_workbooks()):
        book = openpyxl.load_workbook(io.BytesIO(make_document(result, "xlsx")))
        book.save(folder / f"{place}.xlsx")
    book["Constants"]["B6"] = 7  # of the last, which is a bare constant
    book.save(folder / "changed.xlsx")
    files, profile = list(folder.iterdir()), f"-env:UserInstallation={(folder / 'own').as_uri()}"
    run(
        "soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *files
    )
    books = {f.stem: openpyxl.load_workbook(folder / "out" / f.name, data_only=True) for f in files}
    return {name: [list(sheet.values) for sheet in book] for name, book in books.items()}


def test_the_formula_fills_down(computed):
    for result, rows in zip(results(), computed["formulas"], strict=False):
        assert_agrees(result, [row[FORMULA_COLUMN] for row in rows[1:]])


def test_the_formula_reads_the_source_sheets_own_cells(computed, from_files):
    for result, rows in zip(from_files.values(), computed["formulas"][-2:], strict=True):
        expected = result.predict(result.problem.table)
        values = [row[FORMULA_COLUMN] for row in rows[-len(expected) :]]
        numbers = [np.nan if value == "#N/A" else value for value in values]
        assert numbers == pytest.approx(expected, rel=1e-12, nan_ok=True)


def test_the_workbook_computes_predictions_and_residuals(computed):
    for place, result in enumerate(with_workbooks()):
        *_, predicted, residuals, _ = zip(*computed[str(place)][0][1:], strict=True)
        assert_agrees(result, predicted)
        assert np.add(predicted, residuals) == pytest.approx(result.problem.y, rel=1e-9)


def test_the_workbook_follows_its_constants(computed):
    assert {row[-3] for row in computed["changed"][0][1:]} == {7}


def test_cells_start_where_the_sheets_table_does_and_outlive_a_rename(tmp_path):
    book = openpyxl.Workbook()
    for row, values in enumerate([["a", "b", "y"], [1, 2, 3], [2, 5, 4], [3, 7, 9]], 4):
        for column, value in zip((3, 4, 5), values, strict=True):
            book.active.cell(row, column, value)
    book.save(tmp_path / "t.xlsx")
    data = Dataset.of(potgui.read_table(tmp_path / "t.xlsx")).edited(Rename("b", "width"))
    result = potgui.fit(data.table, "y", terms=["width"])
    assert default_cells(result.formula, result.problem) == {"width": "D"}
    assert result.export("excel").endswith("*D5")
    assert result.export("excel", cells={"width": "ab"}, first_row=9).endswith("*AB9")


def test_every_column_has_its_letters():
    places = source_places(potgui.Table(table("x")))
    for column, text in {0: "A", 25: "Z", 26: "AA", 701: "ZZ", 702: "AAA", 16383: "XFD"}.items():
        assert letters(column) == text and moved(places, {"x": text})["x"].columns == (column,)


def test_a_locale_changes_marks_but_not_text():
    frame = pd.DataFrame({"x": [1, 2, 4.0], "kind": ["1.5, a", "b", "b"], "y": [1.5, 0, 0]})
    result = potgui.fit(frame, "y", terms=["[kind = `1.5, a`]*x^0.5"])
    assert result.export("excel") == '=1.5*IF(EXACT(TRIM(B2),"1.5, a"),1,0)*A2^0.5'
    assert result.export("excel", locale="comma") == '=1,5*IF(EXACT(TRIM(B2);"1.5, a");1;0)*A2^0,5'
    assert result.export("excel", locale="swiss") == '=1.5*IF(EXACT(TRIM(B2);"1.5, a");1;0)*A2^0.5'


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cells": {"x": "B2"}}, "letters, such as B"),
        ({"cells": {"x": "XFE"}}, "letters, such as B"),
        ({"cells": {"z": "B"}}, "no column “z”"),
        ({"first_row": 0}, "first_row must be"),
        ({"locale": "de"}, "point, comma"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(potgui.PotguiError, match=message):
        potgui.fit(table("x"), terms=["x"]).export("excel", **options)


def test_a_formula_too_long_for_excel_is_refused():
    term = " + ".join(f"sin({1 + n / 7}*x)" for n in range(400))
    result = potgui.fit(table("x"), terms=[f"x*({term})"])
    for export in (result.export, lambda _: make_document(result, "xlsx")):
        with pytest.raises(potgui.PotguiError, match="Excel takes 8,192"):
            export("excel")
