"""A frame's columns as the arrays that formulas are evaluated on."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from potgui.data.roles import is_text
from potgui.errors import PotguiError


def date_origins(frame: pd.DataFrame, names: list[str]) -> dict[str, pd.Timestamp]:
    """A date counts seconds from the earliest in its column."""
    dates = {name for name, dtype in frame.dtypes.items() if dtype.kind == "M"}
    return {name: frame[name].min() for name in names if name in dates}


def column_values(
    frame: pd.DataFrame, names: list[str], origins: Mapping[str, pd.Timestamp]
) -> dict[str, np.ndarray]:
    """Floats for numbers and dates, strings for text; a gap is NaN or None."""
    kinds = {name: dtype.kind for name, dtype in frame.dtypes.items()}
    plain = [name for name in names if kinds[name] in "fiub"]
    block = np.ascontiguousarray(frame[plain].to_numpy(float, na_value=np.nan).T)
    values = dict(zip(plain, block, strict=True))
    for name in set(names) - set(plain):
        column = frame[name]
        if is_text(column):
            values[name] = column.astype(str).to_numpy(object, copy=True)
            values[name][column.isna().to_numpy()] = None
        elif kinds[name] == "M" and name not in origins:
            raise PotguiError(f"“{name}” holds dates here, but held numbers in the fit.")
        else:
            elapsed = column - origins[name] if kinds[name] == "M" else column
            values[name] = elapsed.dt.total_seconds().to_numpy(float)
    return {name: values[name] for name in names}


def is_present(values: np.ndarray) -> np.ndarray:
    return pd.notna(values) if values.dtype == object else np.isfinite(values)
