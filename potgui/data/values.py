"""A frame's columns as the arrays that formulas are evaluated on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np

from potgui.data.table import is_text
from potgui.errors import PotguiError
from potgui.formula.tree import Columns, Expr, column_names, evaluate
from potgui.lazy import pd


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


def source_names(names: Iterable[str], derived: Mapping[str, Expr]) -> list[str]:
    """These columns, with those that are computed replaced by what they are computed from."""
    sources = (
        source_names(column_names(derived[n]), derived) if n in derived else [n] for n in names
    )
    return list(dict.fromkeys(chain.from_iterable(sources)))


def with_derived(
    columns: Columns, names: Iterable[str], derived: Mapping[str, Expr], rows: int
) -> dict[str, np.ndarray]:
    """With those of `names` that are missing computed from the others."""
    columns = dict(columns)
    for name in names:
        if name not in columns:
            columns = with_derived(columns, column_names(derived[name]), derived, rows)
            columns[name] = evaluate(derived[name], columns, rows)
    return columns


def is_present(values: np.ndarray) -> np.ndarray:
    return pd.notna(values) if values.dtype == object else np.isfinite(values)


def is_filled(column: pd.Series) -> np.ndarray:
    """The same for a frame's column."""
    return np.isfinite(column.to_numpy()) if column.dtype.kind == "f" else column.notna().to_numpy()
