"""Time a fit through the package, the command and the window, beside scikit-learn if installed.

Run: python benchmarks/fitting.py [SEED]
"""

from __future__ import annotations

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import potgui
from potgui.data.synthesis import Recipe, synthesize
from potgui.data.writing import write_csv
from potgui.formula.algebra import degree, multiplied_out
from potgui.recovery import compare

MOST_EXPANDED_CELLS = 3e8
CASES = {
    "200 × 9": ("2 + 3*x1*x2 + 4*x3*x4*x5", 200, 9),
    "2,000 × 20, degree 5": ("1 + x1*x2*x3*x4*x5 - x6^2*x7*x8", 2000, 20),
    "2,000 × 1,000": ("1 + x1*x2*x3 - x4*x5 + x6", 2000, 1000),
    "1,000,000 × 20": ("1 + x1*x2*x3 - x4*x5 + x6", 1_000_000, 20),
}


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def peer_seconds(table: potgui.Table, recipe: Recipe) -> float:
    """The full expansion and orthogonal matching pursuit, told the true degree and size."""
    truth = multiplied_out(recipe.truth)
    highest, values = int(max(map(degree, truth))), table.frame.to_numpy()
    cells = math.comb(values.shape[1] - 1 + highest, highest) * len(values)
    if not find_spec("sklearn") or cells > MOST_EXPANDED_CELLS:
        return math.nan
    from sklearn.linear_model import OrthogonalMatchingPursuit
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    pursuit = OrthogonalMatchingPursuit(n_nonzero_coefs=len(truth), precompute=False)
    peer = make_pipeline(PolynomialFeatures(highest), StandardScaler(copy=False), pursuit)
    with threadpool_limits(1):
        return seconds(lambda: peer.fit(values[:, :-1], values[:, -1]))


def window_seconds(path: Path) -> tuple[float, float, float]:
    """To open the file, to fit it, and the longest that the window went without an event."""
    from PySide6.QtWidgets import QApplication

    from potgui.gui import files
    from potgui.gui.window import Window

    app = QApplication.instance() or QApplication([])
    window = Window(path.parent)
    window.show()
    app.processEvents()
    turns = []

    def turn() -> None:
        time.sleep(0.002)
        app.processEvents()

    def until_idle(start: Callable[[], None]) -> None:
        turns.append(seconds(start))
        while window.document.job:
            turns.append(seconds(turn))
        turns.append(seconds(app.processEvents))

    opening = seconds(lambda: until_idle(lambda: files.open_files(window.document, [path])))
    fitting = seconds(lambda: until_idle(window.document.fit))
    window.abandon()
    return opening, fitting, max(turns)


def measure(recipe: Recipe, path: Path) -> list[str]:
    table = synthesize(recipe)
    write_csv(table, path, replace=True)
    result = potgui.fit(table)
    recovery = compare(result, recipe.truth)
    command = [sys.executable, "-m", "potgui", "fit", str(path)]
    times = [
        seconds(lambda: potgui.fit(table, method="polynomial")),
        peer_seconds(table, recipe),
        seconds(lambda: potgui.fit(table)),
        seconds(lambda: subprocess.run(command, capture_output=True, check=True)),
        *window_seconds(path),
    ]
    cells = ["–" if np.isnan(value) else f"{value:.2g}" for value in times]
    return ["no" if recovery.missed or recovery.added else "yes", *cells]


def main(seed: int) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.setswitchinterval(0.001)  # as the program does
    titles = "table|recovered|polynomial|scikit-learn|auto|command|window: open|fit|longest freeze"
    print("|", titles.replace("|", " | "), "|")
    print("| --- " * len(titles.split("|")) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (formula, rows, columns) in CASES.items():
            spare = columns - len(Recipe(formula).inputs)
            recipe = Recipe(formula, rows, {}, spare, noise=0.02, seed=seed, standardised=True)
            print("|", " | ".join([name, *measure(recipe, Path(folder, "table.csv"))]), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
