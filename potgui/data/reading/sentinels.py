"""Spot a number such as -9999 that an instrument wrote in place of a missing reading."""

from __future__ import annotations

import re

import numpy as np

# Runs of nines, the ends of integer ranges, and the overflow values of bench meters.
_NINES = re.compile(r"-99(\.9+)?|-?9{3,}(\.9+)?|-[67]999|-999\.25")
_LIMITS = {-32768, -32767, 32767, 65535, -(2**31), 2**31 - 1, 2**32 - 1}
_OVERFLOW = 1e30
# A real extreme lies near the other values; a sentinel lies this many of their ranges away.
_RANGES_AWAY = 1.0
_FEWEST_OTHERS = 3


def suspected_sentinel(values: np.ndarray) -> float | None:
    """The least or greatest value, if it is a usual stand-in and lies far from all the others."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return None
    for extreme in (float(finite.min()), float(finite.max())):
        if not _is_usual(extreme):
            continue
        others = finite[finite != extreme]
        if others.size < _FEWEST_OTHERS:
            continue
        low, high = float(others.min()), float(others.max())
        distance = max(low - extreme, extreme - high)
        if abs(extreme) >= _OVERFLOW:  # data on such a scale may well span decades
            if max(abs(low), abs(high)) < _OVERFLOW**0.5:
                return extreme
        elif extreme < 0 <= low or distance > _RANGES_AWAY * (high - low):
            return extreme
    return None


def _is_usual(value: float) -> bool:
    return value in _LIMITS or abs(value) >= _OVERFLOW or bool(_NINES.fullmatch(f"{value:.12g}"))
