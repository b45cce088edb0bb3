"""Numbers, gaps and dates, and how doubt about them is settled."""

import math

import numpy as np
import pandas as pd
import pytest

from potgui.data.reading import read_text
from potgui.data.reading.sentinels import suspected_sentinel
from potgui.data.table import AmbiguousFile


def read_column(*cells, **options):
    return read_text("n\tv\n" + "".join(f"1\t{cell}\n" for cell in cells), **options)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,001", 0.001),
        ("1250,25", 1250.25),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("−2.5", -2.5),
        (".5", 0.5),
        ("1.5D+03", 1500),
        ("3,9E-5", 3.9e-5),
        ("2.5×10^-3", 0.0025),
        ("12.5 %", 12.5),
        ("-inf", -math.inf),
        ("1.#INF", math.inf),
        ("0.000012345678901234567", 0.000012345678901234567),
    ],
)
def test_numbers_as_they_are_written(text, value):
    assert read_column(text, 7).frame["v"].tolist() == [value, 7]


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "-", "NaN", "#DIV/0!", "#N/A", "1.#QNAN"])
def test_gaps_are_not_marked(gap):
    table = read_column(1, gap, 3)
    np.testing.assert_array_equal(table.frame["v"], [1, np.nan, 3])
    assert not table.marks


def test_a_few_words_leave_a_column_numeric():
    table = read_column("<0.05", 2, "OVER", 4, "spilt")
    np.testing.assert_array_equal(table.frame["v"], [np.nan, 2, np.nan, 4, np.nan])
    assert table.marks == {"v": {0: "<0.05", 2: "OVER", 4: "spilt"}}


@pytest.mark.parametrize("cells", [["A1", "007", "B2", "C3"], ["+", "-", "+"], ["Na", "K", "None"]])
def test_text_stays_as_written(cells):
    assert read_column(*cells).frame["v"].tolist() == cells


@pytest.mark.parametrize(("cells", "unit"), [(["5%", "10%"], "%"), (["5 mg", "10 mg"], "mg")])
def test_a_unit_in_every_cell(cells, unit):
    table = read_column(*cells)
    assert table.frame["v"].tolist() == [5, 10]
    assert table.units == {"v": unit}


def test_any_column_settles_the_decimal_mark():
    assert read_text("a\tb\n1,234\t0,001").frame["a"][0] == 1.234
    assert read_text("a\tb\n1,234\t0.5").frame["a"][0] == 1234
    assert read_text("a\tb\n1.234\t0,5").frame["a"][0] == 1234
    assert read_text("a;b\n1,234;5").frame["a"][0] == 1.234


def test_without_evidence_the_decimal_mark_is_asked_for():
    with pytest.raises(AmbiguousFile, match=r'Line 3: “1,234”.*decimal=","') as raised:
        read_column(5, "1,234")
    assert raised.value.question.option == "decimal"
    assert read_column("1,234", decimal=".").frame["v"][0] == 1234
    assert read_column("1,234", decimal=",").frame["v"][0] == 1.234


def test_a_stray_decimal_mark_is_read_and_told():
    table = read_column("1.5", "2,5", "3.5")
    assert table.frame["v"].tolist() == [1.5, 2.5, 3.5]
    assert "decimal mark" in table.reading.notes[0]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-03-14T15:09:26.5", "2024-03-14 15:09:26.5"),
        ("2024-03-14T15:09:26+02:00", "2024-03-14 13:09:26"),
        ("2024/3/14 15:09:26,5", "2024-03-14 15:09:26.5"),
        ("04.03.24 15:09", "2024-03-04 15:09"),
        ("3/14/2024 12:09:26 AM", "2024-03-14 00:09:26"),
        ("14-Mar-2024", "2024-03-14"),
        ("March 14, 2024 3:09 pm", "2024-03-14 15:09"),
    ],
)
def test_dates_as_they_are_written(text, moment):
    table = read_column(text)
    assert table.frame["v"][0] == pd.Timestamp(moment)
    assert not table.reading.questions


def test_a_date_and_a_time_column_are_joined():
    frame = read_text("Date,Time,v\n13/01/2024,23:30,1\n14/01/2024,00:30,2").frame
    assert list(frame) == ["Date Time", "v"]
    assert frame["Date Time"].astype(str).tolist() == ["2024-01-13 23:30:00", "2024-01-14 00:30:00"]


def test_times_of_day_survive_midnight():
    times = read_column("23:59:58", "00:00:01", "00:00:05").frame["v"]
    assert (times - times[0]).dt.total_seconds().tolist() == [0, 3, 7]


def test_steady_steps_settle_the_order_of_dates():
    reading = read_column("01/02/2024 22:00", "01/02/2024 23:00", "01/03/2024 00:00").reading
    assert (reading.used.date_order, reading.questions) == ("mdy", ())


def test_an_ambiguous_date_asks_but_does_not_block():
    assert read_column("01/02/2024").reading.questions[0].option == "date_order"
    answered = read_column("01/02/2024", date_order="mdy")
    assert answered.frame["v"][0] == pd.Timestamp("2024-01-02")
    assert not answered.reading.questions


def test_days_or_first_days_of_months_are_guessed_and_asked_about():
    reading = read_column("02/01/2024", "02/02/2024", "02/03/2024").reading
    assert (reading.used.date_order, len(reading.questions)) == ("mdy", 1)


def test_an_impossible_date_is_marked():
    assert read_column("2024-02-28", "2024-02-31").marks == {"v": {1: "2024-02-31"}}


@pytest.mark.parametrize(
    ("values", "sentinel"),
    [
        ([1, 2, -9999, 3, np.nan], -9999),
        ([20, 21, 22, 999.9], 999.9),
        ([1, 2, 3, 9.9e37], 9.9e37),
        ([0, 500, 998, 999], None),
        ([-1500, -999, 20, 400], None),
        ([1, 2, 3, -5000], None),
        ([np.nan], None),
    ],
)
def test_sentinels(values, sentinel):
    assert suspected_sentinel(np.array(values, float)) == sentinel
