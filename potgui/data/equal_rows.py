"""Which rows hold the same values."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from potgui.lazy import pd


def row_groups(columns: Iterable[np.ndarray | pd.Series], rows: int, fewest: int = 1) -> np.ndarray:
    """For each row a number from zero up, the same for equal rows.

    The remaining columns are not read once fewer than `fewest` rows repeat an earlier one.
    """
    groups = np.zeros(rows, np.int64)
    for column in columns:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        groups, distinct = pd.factorize(groups * len(values) + codes)
        if rows - len(distinct) < fewest:
            break
    return groups
