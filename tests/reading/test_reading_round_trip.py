"""Write a known table in a random mix of forms, and read it back."""

import random
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

import pandas as pd
import pytest

from potgui.data.reading import read_table, text

QUANTITIES = {"Temp": "°C", "Mass": "mg", "Flow": "mL/min", "Depth": "µm", "Load": "kN"}
PREAMBLE = ["Tensile test", "Operator: A. Person", "# gain = 2.5", "", "Date: 2024-01-05", "[Data]"]
FOOTER = ["End of data", "Exported by Lab Suite 3.1", "# checksum 4711"]
DATE_FORMATS = ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M"]


@dataclass
class Form:
    rng: random.Random
    separator: str
    decimal: str

    def number(self, value, style):
        if value is None:
            return self.rng.choice(["", "NA", "n/a", "#DIV/0!", "<0.05", "OVER"])
        written = format(value, style)
        if self.decimal == ",":
            written = written.translate(str.maketrans(".,", ",."))
        return written

    def line(self, cells):
        if self.separator == " ":
            return "".join(cell.rjust(24) for cell in cells)
        quoted = (f'"{cell}"' if self.separator in cell else cell for cell in cells)
        return self.separator.join(quoted)


def known_table(rng, rows):
    """The values of each column, and its cells as a function of the form."""
    values, styles = {}, {}
    if rng.random() < 0.4:
        stem = rng.choice(["S", "Sample ", "run-"])
        values["Specimen"] = [f"{stem}{row}" for row in range(rows)]
    if rng.random() < 0.3:
        start = datetime(2024, 3, 14, 22)
        values["When"] = [start + timedelta(minutes=30 * row) for row in range(rows)]
        styles["When"] = rng.choice(DATE_FORMATS)
    gaps = rng.choice([0, 0, 0.05, 0.2])
    for place, name in enumerate(rng.sample(list(QUANTITIES), rng.randint(2, 5))):
        numbers = [round(rng.uniform(-3000, 3000), 2) for _ in range(rows)]
        values[name] = [
            None if place and row != 1 and rng.random() < gaps else number
            for row, number in enumerate(numbers)
        ]
        styles[name] = rng.choice([".2f", ".2f", ",.2f", ".6E"])
    return values, styles


def heading(form, names):
    units = [QUANTITIES.get(name, "") for name in names]
    style = form.rng.choice(["{} ({})", "{} [{}]", "{}/{}", "row", "[row]"])
    if "row" in style:
        return [
            form.line(names),
            form.line([unit and style.replace("row", unit) for unit in units]),
        ]
    pairs = zip(names, units, strict=True)
    return [form.line([style.format(name, unit) if unit else name for name, unit in pairs])]


def write(form, values, styles):
    rng = form.rng

    def cell(name, value):
        if name in QUANTITIES:
            return form.number(value, styles[name])
        return format(value, styles.get(name, ""))

    header = heading(form, list(values))
    lines = rng.sample(PREAMBLE, rng.randint(0, len(PREAMBLE))) + header
    end = form.separator * rng.choice([0, 0, 1])
    for row in zip(*values.values(), strict=True):
        lines.append(form.line(list(map(cell, values, row))) + end)
        if rng.random() < 0.04:
            lines += rng.choice([[""], ["# lamp changed"], header])
    if rng.random() < 0.3:
        totals = [
            cell(name, sum(filter(None, column))) if name in QUANTITIES else ""
            for name, column in values.items()
        ]
        lines.append(form.line(["Total", *totals[1:]]))
    lines += [""] * rng.randint(0, 2) + rng.sample(FOOTER, rng.randint(0, 2))
    return rng.choice(["\n", "\r\n", "\r"]).join(lines)


def check_round_trip(seed, rows, path):
    rng = random.Random(seed)
    form = Form(rng, rng.choice(",;\t| "), rng.choice(".,"))
    values, styles = known_table(rng, rng.choice(rows))
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    path.write_bytes(write(form, values, styles).encode(encoding))

    table = read_table(path)
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(values), check_exact=True)
    assert table.units == {name: QUANTITIES[name] for name in values if name in QUANTITIES}
    again = read_table(path, **asdict(table.reading.used))
    pd.testing.assert_frame_equal(again.frame, table.frame)


@pytest.mark.parametrize("seed", range(200))
def test_small_files(seed, tmp_path):
    check_round_trip(seed, [3, 5, 12, 40], tmp_path / "data.txt")


@pytest.mark.parametrize("seed", range(50))
def test_files_parsed_in_bulk(seed, tmp_path, monkeypatch):
    for size, characters in {
        "_SMALL_TEXT": 0,
        "_HEAD": 300,
        "_PART": 3_000,
        "_SAMPLE": 100,
    }.items():
        monkeypatch.setattr(text, size, characters)
    check_round_trip(seed, [150], tmp_path / "data.txt")
