"""Each feature through the package, the command and the window, beside a peer if there is one."""

from __future__ import annotations

import gc
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
from scipy.optimize import curve_fit

import potgui
from benchmarks import peers
from benchmarks.desk import Desk, the_desk
from benchmarks.measuring import (
    Rows,
    Work,
    command_seconds,
    figure,
    peak_megabytes,
    recipe,
    seconds,
)
from potgui import analysis, project
from potgui.data.synthesis import synthesize
from potgui.data.writing import write_csv
from potgui.documents import make_document
from potgui.gui import saving
from potgui.learn.typed.records import TypedModel

SIZES = (200, 9), (2000, 1000), (1_000_000, 20)
TYPED = "a + b*x1*x2*x3 - x4*x5 + c*sin(d*x6)/d"
PAPER_CELLS = 1_000_000  # validating the paper's methods on more would take minutes
SLOW = 3  # seconds; tracing the memory of longer work would take minutes
WORKBOOK_ROWS = 100_000  # a larger workbook is refused


@dataclass(frozen=True)
class Feature:
    name: str
    package: Work
    command: tuple[object, ...] = ()
    window: Work | None = None  # starts it
    is_done: Work | None = None  # if the end of the window's job does not tell
    peer: tuple[str, Work] | None = None


def rows(seed: int, folder: Path) -> Rows:
    yield "table", "work", "package s", "peak MB", "command s", "window s", "freeze ms", "over peer"
    for count, columns in SIZES:
        path = folder / f"{count}.csv"
        write_csv(synthesize(recipe(count, columns, seed)), path)
        for feature in _features(path, desk := the_desk()):
            own, repeats = seconds(feature.package), 2 if count < 100_000 else 0
            own = min(own, seconds(feature.package, repeats)) if repeats else own
            command = command_seconds(*feature.command) if feature.command else math.nan
            peer = (
                f"{figure(own / seconds(feature.peer[1], 2))} {feature.peer[0]}"
                if feature.peer
                else ""
            )
            peak = peak_megabytes(feature.package) if own < SLOW else math.nan
            gc.collect()  # what the calls above have left is not the window's to collect
            window = desk.timed(feature.window, feature.is_done) if feature.window else math.nan
            freeze = 1000 * desk.freeze if feature.window else math.nan
            figures = map(figure, (own, peak, command, window, freeze))
            yield f"{count:,} × {columns:,}", feature.name, *figures, peer
            desk.wait_for_checks()


def _features(path: Path, desk: Desk) -> Iterator[Feature]:
    table, document, checks = potgui.read_table(path), desk.document, desk.document.checks
    frame, saved = table.frame, path.with_suffix(project.SUFFIX)

    def fit_by(method: str) -> None:
        document.set_settings(method=method)
        document.start_over()

    yield Feature(
        "read",
        partial(potgui.read_table, path),
        window=partial(desk.window.projects.open, [path]),
        peer=("pandas", partial(pd.read_csv, path)),
    )
    yield Feature(
        "fit my formula",
        partial(potgui.fit, table, formula=TYPED),
        ("fit", path, "--formula", TYPED),
        partial(document.fit_typed, TypedModel(TYPED)),
        peer=("scipy, given starts", partial(curve_fit, peers.typed, frame, frame["y"], [1.0] * 4)),
    )
    for method in ("joint", "incremental", "polynomial", "auto"):
        if method in ("polynomial", "auto") or frame.size < PAPER_CELLS:
            cycles = ("--max-cycles", 10) if method == "joint" else ()
            document.set_settings(max_cycles=10 if cycles else 100)
            yield Feature(
                f"fit, {method}",
                partial(potgui.fit, table, method=method, max_cycles=10 if cycles else 100),
                ("fit", path, "--method", method, *cycles),
                partial(fit_by, method),
                peer=peers.pursuit_of(frame, degree=3, terms=3) if method == "polynomial" else None,
            )
    result = potgui.fit(table)
    yield Feature(
        "fit and validate",
        lambda: analysis.cross_validate(potgui.fit(table)),
        ("fit", path, "--validate"),
        document.start_over,
        lambda: not (document.runner.job or checks.job),
    )
    for name, work, tab, page in (
        ("constants", partial(analysis.constants, result), "Trust", "Constants"),
        ("errors", partial(analysis.diagnostics, result), "Trust", "Errors"),
        ("alternatives", partial(analysis.alternatives, result), "Trust", "Alternatives"),
        ("calibrate", partial(analysis.solve, result, 1.0, "x6"), "Explore", "Calibrate"),
        ("map", partial(result.predict, frame[:67_600]), "Explore", "Map"),
        ("optimise", partial(analysis.optimise, result), "Explore", "Optimise"),
    ):
        yield Feature(name, work, window=partial(desk.turn_to, tab, page))
    desk.turn_to("Search")
    yield Feature(
        "copy a formula",
        partial(result.export, "excel"),
        window=partial(saving.copy_export, document, "excel"),
    )
    for kind in ("report", "xlsx", "predictions"):
        if kind != "xlsx" or len(frame) <= WORKBOOK_ROWS:
            make = partial(make_document, result, kind)
            output = "--format", kind, "--output", path.with_name("out"), "--overwrite"
            start = partial(desk.in_background, make)
            yield Feature(f"export {kind}", make, ("fit", path, *output), start)
    save = partial(project.save, document.workspace, saved, replace=True)
    yield Feature("save a project", save, window=partial(desk.in_background, save))
    yield Feature(
        "open a project",
        partial(project.load, saved),
        window=partial(desk.window.projects.open, [saved]),
    )
    yield Feature(
        "predict a file", partial(analysis.predict, result, table), ("predict", saved, path)
    )
