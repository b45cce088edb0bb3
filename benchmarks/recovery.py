"""How often the default search finds a formula that was drawn at random, and how fast."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import potgui
from benchmarks import peers
from benchmarks.measuring import Rows, figure
from potgui.data.synthesis import Recipe, synthesize
from potgui.formula.tree import ONE
from potgui.recovery import compare

DRAWS = 20
# Rows, inputs, terms, their highest degree, the inputs' range, and the noise.
POLYNOMIALS = {
    "4 terms, 8 inputs from 1 to 5": (300, 8, 4, 3, (1, 5), 0.002),
    "5 terms of degree to 5, 15 inputs": (1500, 15, 5, 5, (-1, 1), 0.02),
    "5 terms, 500 inputs": (2000, 500, 5, 3, (-1, 1), 0.02),
}
# A law is two of these, multiplied or added, each of its own input and with a constant k.
CURVES = (
    *("{x}^2", "sqrt({x})", "1/{x}", "exp(-{k}*{x})", "exp(-{k}/{x})", "{x}/({k} + {x})"),
    *("1/(1 + {k}*{x}^2)", "log(1 + {k}*{x})", "sin({k}*{x})", "tanh({k}*{x})"),
)
EXACT = 1e-6  # of the spread, over a wider range than was fitted


def rows(seed: int, folder: Path) -> Rows:
    yield "truth", "recovered", "median s", "scikit-learn recovered", "median s"
    families: dict[str, Callable[..., dict[str, Any]]] = {
        name: partial(_polynomial, *shape) for name, shape in POLYNOMIALS.items()
    }
    for place, (name, draw) in enumerate((families | {"laws of 2 inputs among 3": _law}).items()):
        found = pd.DataFrame([draw(np.random.default_rng([seed, place, n])) for n in range(DRAWS)])
        cells = [name]
        for who in ("own", "peer"):
            ran = who in found
            cells += (
                [f"{found[who].sum()} of {DRAWS}", figure(found[f"{who} s"].median())]
                if ran
                else ["–", "–"]
            )
        yield cells


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def _polynomial(
    count: int,
    inputs: int,
    terms: int,
    degree: int,
    span: tuple[float, float],
    noise: float,
    random: np.random.Generator,
) -> dict[str, Any]:
    frame = pd.DataFrame(random.uniform(*span, (count, inputs))).add_prefix("x")
    truth: set[tuple[int, ...]] = set()
    while len(truth) < terms:
        factors = random.integers(inputs, size=random.integers(1, degree + 1) if truth else degree)
        truth.add(tuple(np.bincount(factors, minlength=inputs).tolist()))
    parts = [np.prod(frame.to_numpy() ** powers, axis=1) for powers in sorted(truth)]
    y = np.sum(
        [random.choice([-1, 1]) * random.uniform(0.5, 1) * p / p.std() for p in parts], axis=0
    )
    frame["y"] = 1 + y + random.normal(0, noise * y.std(), count)
    result, took = _timed(partial(potgui.fit, frame, "y"))
    text = " + ".join("*".join(f"x{i}^{p}" for i, p in enumerate(powers) if p) for powers in truth)
    recovery = compare(result, result.problem.parse(text))
    outcome = {"own": not recovery.missed and set(recovery.added) <= {ONE}, "own s": took}
    if peer := peers.pursuit_of(frame, degree, terms):
        chosen, took = _timed(peer[1])
        outcome |= {"peer": chosen == truth, "peer s": took}
    return outcome


def _law(random: np.random.Generator) -> dict[str, Any]:
    first, second = (
        f"({random.choice(CURVES)})".format(x=name, k=round(random.uniform(0.4, 2.5), 2))
        for name in "uv"
    )
    formula = f"{random.uniform(1, 9):.2f}*{first}{random.choice(['*', ' + 1.7*'])}{second}"

    def table(low: float, high: float) -> pd.DataFrame:
        ranges = dict.fromkeys("uv", (low, high))
        return synthesize(Recipe(formula, 200, ranges, 1, seed=int(random.integers(10**6)))).frame

    result, took = _timed(partial(potgui.fit, table(0.3, 4), "y", time_limit=10))
    wider = table(0.1, 8)
    error = np.abs(result.predict(wider) - wider["y"]).max()
    return {"own": bool(error < EXACT * wider["y"].std()), "own s": took}
