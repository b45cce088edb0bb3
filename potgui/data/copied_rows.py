"""Spot rows that were pasted or merged in twice, which a fit would take for more evidence."""

from __future__ import annotations

import numpy as np

from potgui.data.equal_rows import row_groups
from potgui.lazy import pd

FEWEST_COPIES = 8  # a few replicates may well agree to the last digit


def copied_rows(frame: pd.DataFrame) -> frozenset[int]:
    """Rows that repeat earlier ones in every column, in a pattern that chance does not make."""
    kinds = row_groups((column for _, column in frame.items()), len(frame), FEWEST_COPIES)
    if len(frame) - (kinds.max(initial=0) + 1) < FEWEST_COPIES:
        return frozenset()
    _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
    originals = firsts[kinds]
    copies = np.flatnonzero(originals < np.arange(len(frame)))
    if len(counts) >= FEWEST_COPIES and counts.min() == counts.max():
        return frozenset(copies.tolist())
    # Otherwise a block, whose rows follow one another as their originals do.
    blocks = np.cumsum(
        (np.diff(copies, prepend=0) != 1) | (np.diff(originals[copies], prepend=0) != 1)
    )
    return frozenset(copies[np.bincount(blocks)[blocks] >= FEWEST_COPIES].tolist())
