"""Clocks, gauges and the tables that are timed."""

from __future__ import annotations

import math
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence

from potgui.data.synthesis import Recipe

Rows = Iterator[Sequence[str]]  # the headings first
Work = Callable[[], object]
POLYNOMIAL = "1 + x1*x2*x3 - x4*x5 + x6"


def recipe(rows: int, columns: int, seed: int, formula: str = POLYNOMIAL) -> Recipe:
    spare = columns - len(Recipe(formula).inputs)
    return Recipe(formula, rows, {}, spare, noise=0.02, seed=seed, standardised=True)


def seconds(work: Work, repeats: int = 1) -> float:
    """The least of so many tries."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def command_seconds(*arguments: object) -> float:
    command = [sys.executable, "-m", "potgui", *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True))


def peak_megabytes(work: Work) -> float:
    """Of Python's and numpy's allocations."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def figure(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.0f}" if value >= 10 else f"{value:.2g}"
