"""Whether a shape stays defined and tame between and around the rows that it was fitted to."""

from __future__ import annotations

import math

import numpy as np

from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Shape, Term, all_terms, base, values

PROBES = 600  # of each kind
WILD = 30  # times the target's range, beyond that range
# The data show a pole if it divides the error variance by this much. One that lies where there
# are no rows needs less, since columns that move together may never reach it.
POLE_AMONG_ROWS = 10
POLE_BESIDE_ROWS = 2


def hazard(shape: Shape, rows: Rows) -> float:
    """What the shape's poles and undefined values add to its price, for each row."""
    if _has_pole(shape, rows.columns):
        return math.log(POLE_AMONG_ROWS)
    rng = np.random.default_rng(0)
    low, high = rows.columns.min(axis=1, keepdims=True), rows.columns.max(axis=1, keepdims=True)
    size = len(rows.columns), PROBES
    mixed = np.take_along_axis(rows.columns, rng.integers(rows.count, size=size), axis=1)
    mixed[:, ::2] = mixed[:, ::2] / 2 + mixed[:, 1::2] / 2
    places = np.hstack([rng.random(size), rng.integers(2, size=size)])
    places[~rows.graded] = places[~rows.graded].round()
    probes = np.hstack([rows.columns, mixed, low * (1 - places) + high * places])
    predicted = np.broadcast_to(values(shape, probes), probes.shape[1])
    fitted, between = predicted[: rows.count], predicted[rows.count : rows.count + PROBES]
    is_wild = np.abs(between - np.median(fitted)).max() > WILD * np.ptp(rows.target)
    if is_wild or not np.isfinite(predicted).all() or _has_pole(shape, probes):
        return math.log(POLE_BESIDE_ROWS)
    return 0.0


def _has_pole(shape: Shape, columns: np.ndarray) -> bool:
    return any(_passes_zero(term, columns, -1) for term in all_terms(shape))


def _passes_zero(term: Term, columns: np.ndarray, side: int) -> bool:
    """Whether a factor above the fraction bar (side 1) or below it (-1) does."""
    parts = [x for x, power in zip(columns, term.powers, strict=True) if power * side > 0]
    for function, inner, power in term.factors:
        if power * side > 0:
            parts.append(base(function, values(inner, columns)))
            if function == BRACKET and len(inner) == 1 and _passes_zero(inner[0], columns, 1):
                return True
    return any(part.min() < 0 < part.max() for part in parts)
