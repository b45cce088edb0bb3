"""From a file to a table."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from potgui.data.table import Table
from potgui.errors import PotguiError


def read_table(path: str | Path) -> Table:
    try:
        return Table(pd.read_csv(path), name=Path(path).name)
    except (OSError, ValueError) as error:
        raise PotguiError(f"Cannot read {path}: {error}") from error
