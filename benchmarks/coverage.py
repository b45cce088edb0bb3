"""How often the 95% intervals hold the truth, after a full search."""

from __future__ import annotations

import itertools
from pathlib import Path

import numpy as np
import pandas as pd

import potgui
from benchmarks.measuring import Rows
from potgui import analysis
from potgui.data.synthesis import Recipe, synthesize
from potgui.formula.tree import Number, walk
from potgui.recovery import compare

DRAWS = 20  # of each formula
FRESH_ROWS = 1000
NOISE = 0.03
FORMULAS: dict[str, dict[str, dict[str, tuple[float, float]]]] = {
    "polynomials": {
        "2.5 + 1.5*a*b + 0.8*c^2": {"a": (1, 4), "b": (1, 4), "c": (1, 4)},
        "4.2*a - 0.3*a^2 + 1.1*b": {"a": (1, 9), "b": (1, 5)},
    },
    "laws": {
        "48.0*a/(1.6 + a)": {"a": (0.2, 12)},
        "7.5*b*exp(-0.4*a)": {"a": (0.1, 6), "b": (1, 3)},
    },
}


def trial(
    recipe: Recipe, rows: int, is_relative: bool, is_weighted: bool
) -> tuple[float, list[bool]]:
    """The share of fresh points that are covered; and, if the form is right, each constant."""
    frame, random = synthesize(recipe).frame, np.random.default_rng([recipe.seed, 1])
    spread = frame["y"].abs() if is_relative else frame["y"].std()
    stated = random.uniform(0.4, 2, len(frame)) if is_weighted else np.ones(len(frame))
    frame["y"] += NOISE * spread * stated * random.normal(size=len(frame))
    frame = frame.assign(weight=stated**-2.0) if is_weighted else frame
    result = potgui.fit(frame[:rows], "y", weights="weight" if is_weighted else None)
    found = analysis.predict(result, fresh := frame[rows:])
    covered = fresh["y"].between(found["prediction_low"], found["prediction_high"]).mean()
    recovery, table = compare(result, recipe.truth), analysis.constants(result)
    truths = [
        abs(n.value) for n in walk(recipe.truth) if isinstance(n, Number) and type(n.value) is float
    ]
    if recovery.missed or recovery.added or len(table) != len(truths):
        return covered, []
    table = table.iloc[np.argsort(table["value"].abs())]
    misses = (table["value"].abs() - np.sort(truths)).abs()
    return covered, (misses <= table["high"] - table["value"]).tolist()


def rows(seed: int, folder: Path) -> Rows:
    yield "rows", "truth", "errors", "weights", "fresh points", "form found", "constants"
    for count in (200, 25):
        pooled: list[tuple[float, list[bool]]] = []
        for kind, is_relative, is_weighted in itertools.product(
            FORMULAS, (False, True), (False, True)
        ):
            first = (seed * 100 + len(pooled)) * 100
            recipes = [
                Recipe(
                    formula,
                    count + FRESH_ROWS,
                    ranges,
                    distractors=2,
                    seed=first + 2 * draw + place,
                )
                for place, (formula, ranges) in enumerate(FORMULAS[kind].items())
                for draw in range(DRAWS)
            ]
            pooled += (trials := [trial(one, count, is_relative, is_weighted) for one in recipes])
            labels = kind, "relative" if is_relative else "constant", "yes" if is_weighted else "no"
            yield str(count), *labels, *_shares(trials)
        yield str(count), "**all**", "", "", *_shares(pooled)


def _shares(trials: list[tuple[float, list[bool]]]) -> tuple[str, str, str]:
    points, constants = zip(*trials, strict=True)
    held = pd.Series(list(itertools.chain(*constants)), dtype=float)
    found = sum(map(bool, constants))
    return (
        f"{np.mean(points):.1%}",
        f"{found} of {len(trials)}",
        f"{held.mean():.1%} of {len(held)}",
    )
