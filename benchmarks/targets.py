"""The speed targets."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

import potgui
from benchmarks.desk import Desk, the_desk
from benchmarks.measuring import Rows, figure, peak_megabytes, recipe, seconds
from potgui.data.dataset import Dataset
from potgui.data.synthesis import synthesize
from potgui.formula.tree import column_names
from potgui.gui.explore.curves_page import CurvesPage

TRIES = 7
# Each prints a line once its window is painted and takes events.
READY = "app.processEvents(); app.processEvents(); print(flush=True); import os; os._exit(0)"
BARE = f"import pyqtgraph as pg; app = pg.mkQApp(); plot = pg.plot([1, 3, 2]); {READY}"
OURS = (
    "from PySide6.QtWidgets import QApplication\n"
    f"def ready(app): {READY}\n"
    "QApplication.exec = ready\n"
    "from potgui.cli import main; main([])"
)


def rows(seed: int, folder: Path) -> Rows:
    yield "work", "measured", "target"
    pairs = [(_launch(OURS, folder), _launch(BARE, folder)) for _ in range(TRIES)]
    yield "launch, over a bare pyqtgraph window", _ratio(*np.median(pairs, axis=0)), "1.5"
    yield from _large_fits(seed)
    yield from _in_the_window(the_desk(), seed)


def _launch(code: str, home: Path) -> float:
    began, environment = time.perf_counter(), {**os.environ, "XDG_DATA_HOME": str(home)}
    command, out, quiet = [sys.executable, "-c", code], subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=out, stderr=quiet) as child:
        assert child.stdout and child.stdout.readline(), "the window did not open"
        return time.perf_counter() - began


def _ratio(ours: float, other: float, unit: str = "s") -> str:
    return f"{figure(ours / other)} ({figure(ours)} / {figure(other)} {unit})"


def _large_fits(seed: int) -> Rows:
    def fitting(rows: int, columns: int) -> float:
        return seconds(partial(potgui.fit, synthesize(recipe(rows, columns, seed))), repeats=2)

    table = synthesize(recipe(1_000_000, 20, seed))
    values, large = table.frame.to_numpy(), fitting(1_000_000, 20)
    x, y = np.ascontiguousarray(values[:, :-1]), values[:, -1].copy()
    plain = seconds(partial(np.linalg.lstsq, x, y), repeats=2)
    yield "`auto` on 1,000,000 × 20, over one `lstsq`", _ratio(large, plain), "10"
    peak = peak_megabytes(partial(potgui.fit, table))
    yield "its peak memory, over the table", _ratio(peak, values.nbytes / 1e6, "MB"), "4"
    yield "1,000,000 rows over 100,000", _ratio(large, fitting(100_000, 20)), "12"
    yield "1,000 columns over 100", _ratio(fitting(2000, 1000), fitting(2000, 100)), "12"


def _in_the_window(desk: Desk, seed: int) -> Rows:
    document, view = desk.document, desk.window.area.formula.view

    def show(rows: int, columns: int, draw: int = 0, **formula: str) -> None:
        data = Dataset.of(synthesize(recipe(rows, columns, seed + draw, **formula)))
        document.show_table(data)
        desk.rest(200)

    def has_terms() -> bool:
        return bool(view.equation and column_names(view.equation[1]))

    def milliseconds(times: list[float]) -> str:
        return f"{1000 * statistics.median(times):.0f} ms (worst {1000 * max(times):.0f})"

    firsts, stops = [], []
    for draw in range(TRIES):
        show(1000, 10, draw)
        firsts.append(desk.timed(document.fit, has_terms))
        document.stop()
        show(100_000, 20, draw, formula="sin(3*x1)*x2 + exp(x3*x4/3)")
        document.fit()
        desk.rest(400 + 100 * draw)
        stops.append(desk.timed(document.stop))
    yield "Fit to the first formula on screen, 1,000 × 10", milliseconds(firsts), "100 ms"
    yield "Stop", milliseconds(stops), "200 ms"

    show(10_000, 20)
    desk.timed(document.fit)
    prunes, undos, drags = [], [], []
    for _ in range(TRIES):
        desk.rest()
        prunes.append(desk.timed(partial(document.edit_formula, "", lambda r: r.prune("x4*x5"))))
        desk.rest()
        undos.append(desk.timed(document.undo))
    yield "prune, 10,000 rows", milliseconds(prunes), "50 ms"
    yield "undo, 10,000 rows", milliseconds(undos), "50 ms"

    desk.timed(lambda: None, lambda: document.checks.current)
    desk.turn_to("Explore", "Curves")
    page = desk.window.findChild(CurvesPage)
    assert page
    for value in np.linspace(-1.5, 1.5, 30):
        desk.rest(10)
        drags.append(desk.timed(partial(page.curves[0].picked.emit, {"x1": value})))
    yield "drag the profiler, 6 inputs, during validation", milliseconds(drags), "30 ms"
    desk.turn_to("Search")
