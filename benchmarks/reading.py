"""Time the table reader against pandas.read_csv on generated files, and measure peak memory."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import Rows, Work, figure, peak_megabytes, seconds
from potgui.data.reading import read_table

COLUMNS = 20
BLOCK_ROWS = 10_000  # written over and over, which is quicker and no easier to parse
PREAMBLE = "Instrument;Model 7\nOperator;A. Person\nTemperatur;21,5 °C\n\n"
# What stands above the table, and what pandas has to be told.
FORMS: dict[str, tuple[str, dict[str, Any]]] = {
    "clean": ("", {}),
    "semicolon": (PREAMBLE, {"sep": ";", "decimal": ","}),
}


def write(path: Path, rows: int, preamble: str, dialect: dict[str, Any], seed: int) -> None:
    values = np.random.default_rng(seed).normal(0, 100, (BLOCK_ROWS, COLUMNS))
    frame = pd.DataFrame(values).add_prefix("x")
    text = frame.to_csv(index=False, float_format="%.8g", lineterminator="\n", **dialect)
    header, block = text.split("\n", 1)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{preamble}{header}\n")
        file.writelines([block] * (rows // BLOCK_ROWS))


def rows(seed: int, folder: Path) -> Rows:
    yield "form", "rows", "potgui s", "pandas s", "ratio", "potgui MB", "pandas MB"
    path = folder / "table.csv"
    for form, (preamble, dialect) in FORMS.items():
        for count in (100_000, 1_000_000):
            write(path, count, preamble, dialect, seed)
            theirs = partial(pd.read_csv, path, skiprows=preamble.count("\n"), **dialect)
            readers: tuple[Work, Work] = partial(read_table, path), theirs
            own, other = (seconds(read, repeats=3) for read in readers)
            peaks = map(peak_megabytes, readers)
            yield form, f"{count:,}", *map(figure, (own, other, own / other, *peaks))
