"""A table of data, with what is known about its columns."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """Column names are distinct strings. The frame is never changed in place."""

    frame: pd.DataFrame
    units: dict[str, str] = field(default_factory=dict)
    name: str = ""
