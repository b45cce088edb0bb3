"""Time the table reader against pandas.read_csv on generated files, and measure peak memory."""

from __future__ import annotations

import argparse
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from potgui.data.reading import read_table

COLUMNS = 20
BLOCK_ROWS = 10_000  # written over and over, which is quicker and no easier to parse
PREAMBLE = "Instrument;Model 7\nOperator;A. Person\nTemperatur;21,5 °C\n\n"
# What stands above the table, and what pandas has to be told.
FORMS: dict[str, tuple[str, dict[str, Any]]] = {
    "clean": ("", {}),
    "semicolon": (PREAMBLE, {"sep": ";", "decimal": ","}),
}


def write(path: Path, rows: int, preamble: str, dialect: dict[str, Any]) -> None:
    values = np.random.default_rng(0).normal(0, 100, (BLOCK_ROWS, COLUMNS))
    frame = pd.DataFrame(values).add_prefix("x")
    text = frame.to_csv(index=False, float_format="%.8g", lineterminator="\n", **dialect)
    header, block = text.split("\n", 1)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{preamble}{header}\n")
        file.writelines([block] * (rows // BLOCK_ROWS))


def seconds(read: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    read()
    return clock() - start


def peak_megabytes(read: Callable[[], object]) -> float:
    """Of Python's and numpy's allocations; the C parser's small buffers are not seen."""
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=3, help="the best time is reported")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    args = parser.parse_args()
    clock = time.process_time if args.cpu else time.perf_counter
    print("form            rows  file MB  pandas s  potgui s  ratio  pandas MB  potgui MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for form, (preamble, dialect) in FORMS.items():
            for rows in args.rows:
                write(path, rows, preamble, dialect)
                theirs = partial(pd.read_csv, path, skiprows=preamble.count("\n"), **dialect)
                ours = partial(read_table, path)
                runs = [(seconds(theirs, clock), seconds(ours, clock)) for _ in range(args.repeats)]
                their_time, our_time = np.min(runs, axis=0)
                print(
                    f"{form:10}{rows:10,}{path.stat().st_size / 1e6:9.0f}"
                    f"{their_time:10.2f}{our_time:10.2f}{our_time / their_time:7.2f}"
                    f"{peak_megabytes(theirs):11.0f}{peak_megabytes(ours):11.0f}"
                )


if __name__ == "__main__":
    main()
