"""The shapes that a search starts from."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import Shape, Term


def first_shapes(rows: Rows) -> Iterator[Shape]:
    """The constant, and the power law that a regression of logs suggests."""
    yield (Term(1.0, (0.0,) * len(rows.columns)),)
    powers = power_law(rows, rows.problem.y)
    for own in (np.round(powers), np.where(rows.signed, np.round(powers), powers)):
        yield (Term(float(np.exp(-own @ rows.centres)), tuple(own.tolist())),)


def power_law(rows: Rows, y: np.ndarray) -> np.ndarray:
    usable = (y != 0) & rows.columns.all(axis=0)
    design = np.vstack([rows.logs, np.ones(rows.count)])[:, usable]
    return np.linalg.lstsq(design.T, np.log(np.abs(y[usable])))[0][:-1]
