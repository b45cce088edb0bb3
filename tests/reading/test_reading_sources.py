"""Encodings, workbooks, several files, and files that cannot be read."""

import zipfile
from datetime import datetime, time

import numpy as np
import openpyxl
import pandas as pd
import pytest

from potgui.data.reading import files, read_table, read_text, workbooks
from potgui.errors import PotguiError


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("unit", ["°C", "µm", "Å", "m²"])
def test_encodings(write, encoding, unit):
    table = read_table(write(f"x [{unit}],y\n1,2\n".encode(encoding)))
    assert table.units == {"x": unit}


def test_a_lone_true_minus_is_not_taken_for_windows_text(write):
    assert read_table(write("x,y\n1,0.5\n2,−1250.25\n")).frame["y"][1] == -1250.25


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_only_accent_may_come_last(write, encoding):
    text = "x,who\n" + "1.234567890123456789,Bobbie\n" * 40_000 + "2,Zoë\n"
    assert read_table(write(text.encode(encoding))).frame["who"].iloc[-1] == "Zoë"


def test_a_chosen_encoding(write):
    path = write("Масса,y\n1,2\n".encode("cp1251"))
    assert list(read_table(path, encoding="cp1251").frame) == ["Масса", "y"]


def test_the_first_sheet_with_a_table_is_read(workbook):
    noon = datetime(2024, 3, 14, 12)
    rows = [[], [None, "when", "m (g)", "v"], *[[None, noon, 1.234, "0,5"]] * 3]
    path = workbook(cover=[["Report"]], run=rows, other=[["t", "b"], [time(1, 2), 2]])
    table = read_table(path)
    assert table.frame.iloc[0].tolist() == [noon, 1.234, 0.5]
    assert table.units == {"m": "g"}
    assert table.reading.sheets == ("cover", "run", "other")
    assert (table.reading.used.sheet, table.reading.used.header_row) == ("run", 2)
    assert read_table(path, sheet="other").frame["t"][0] == pd.Timestamp("1970-01-01 01:02")
    with pytest.raises(PotguiError, match="The sheets are “cover”"):
        read_table(path, sheet="absent")


def test_files_are_stacked_by_column_name(write):
    paths = [write("x,y (g)\n1,2\n", "a.csv"), write("y (g);x\n4;3\nOVER;5\n", "b.csv")]
    table = read_table(paths)
    np.testing.assert_array_equal(table.frame[["x", "y"]], [[1, 2], [3, 4], [5, np.nan]])
    assert table.frame["file"].tolist() == ["a.csv", "b.csv", "b.csv"]
    assert (table.units, table.marks) == ({"y": "g"}, {"y": {2: "OVER"}})
    assert table.reading.paths == tuple(paths)


@pytest.mark.parametrize(
    ("other", "cause"),
    [("x,z\n1,2", "column 'y'"), ("x,y (kg)\n1,2", "in kg"), ("x,y\n1,red", "another kind")],
)
def test_files_that_differ_are_not_stacked(write, other, cause):
    with pytest.raises(PotguiError, match=cause):
        read_table([write("x,y (g)\n1,2", "a.csv"), write(other, "b.csv")])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (bytes(range(32)) * 9, "binary"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"x,y\n", "No table"),
        (b"Dear Bob,\nthere is no data today.\nYours\n", "No table"),
        (b"1," * 30_000, "limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_content_is_named(write, content, cause):
    with pytest.raises(PotguiError, match=f"data.csv: .*{cause}"):
        read_table(write(content))


def test_bad_paths_are_named(tmp_path):
    with pytest.raises(PotguiError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(PotguiError, match="no such file"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "options",
    [{"separator": ":"}, {"first_row": 0}, {"encoding": "klingon"}, {"delimiter": ","}],
)
def test_bad_options_are_named(write, options):
    with pytest.raises(PotguiError, match=next(iter(options))):
        read_table(write("x\n1"), **options)


def test_limits_on_size(write, tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 1_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "0" * 2_000)
    with pytest.raises(PotguiError, match="unpacks to"):
        read_table(tmp_path / "big.xlsx")
    monkeypatch.setattr(files, "MOST_BYTES", 2)
    with pytest.raises(PotguiError, match="the limit is"):
        read_table(write("x\n1"))


def test_progress_rises_and_can_cancel(write):
    path = write("x,y\n" + "1.5,2.5\n" * 50_000)
    fractions = []
    read_table(path, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1

    def cancel(fraction):
        if fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_table(path, progress=cancel)


def test_a_large_file_is_read_to_the_last_digit():
    values = np.random.default_rng(0).normal(size=20_000) * 1e-5
    text = "x\n" + "".join(f"{value:.32f}\n" for value in values)
    np.testing.assert_array_equal(read_text(text).frame["x"], values)
