"""What other libraries offer for the same work."""

from __future__ import annotations

import math
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

from benchmarks.measuring import Work

MOST_EXPANDED_CELLS = 3e8


def typed(frame: pd.DataFrame, a: float, b: float, c: float, d: float) -> np.ndarray:
    x1, x2, x3, x4, x5, x6 = (frame[f"x{place}"].to_numpy() for place in range(1, 7))
    return a + b * x1 * x2 * x3 - x4 * x5 + c * np.sin(d * x6) / d


def pursuit_of(frame: pd.DataFrame, degree: int, terms: int) -> tuple[str, Work] | None:
    """None if scikit-learn is missing, or the expansion would not fit in memory."""
    cells = math.comb(frame.shape[1] - 1 + degree, degree) * len(frame)
    if find_spec("sklearn") and cells <= MOST_EXPANDED_CELLS:
        return "scikit-learn", partial(_pursue, frame, degree, terms)
    return None


def _pursue(frame: pd.DataFrame, degree: int, terms: int) -> set[tuple[int, ...]]:
    """The full expansion and orthogonal matching pursuit, told the true degree and size.

    Returns the exponents of the chosen terms.
    """
    from sklearn.linear_model import OrthogonalMatchingPursuit
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    expansion, values = PolynomialFeatures(degree, include_bias=False), frame.to_numpy()
    columns = StandardScaler(copy=False).fit_transform(expansion.fit_transform(values[:, :-1]))
    pursuit = OrthogonalMatchingPursuit(n_nonzero_coefs=terms, precompute=False)
    return set(
        map(tuple, expansion.powers_[pursuit.fit(columns, values[:, -1]).coef_ != 0].tolist())
    )
