"""Turn a table of lab data into a formula."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from potgui.errors import PotguiError

if TYPE_CHECKING:
    from potgui.comparison import compare_methods
    from potgui.data.reading import read_table
    from potgui.data.table import Table
    from potgui.fitting import fit, resume
    from potgui.result import Result
    from potgui.streaming import fit_stream

__all__ = [
    "PotguiError",
    "Result",
    "Table",
    "compare_methods",
    "fit",
    "fit_stream",
    "read_table",
    "resume",
]

_HOMES = {
    "Result": "result",
    "Table": "data.table",
    "compare_methods": "comparison",
    "fit": "fitting",
    "fit_stream": "streaming",
    "read_table": "data.reading",
    "resume": "fitting",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the window and `--help` need not wait for pandas."""
    if name not in _HOMES:
        raise AttributeError(f"module 'potgui' has no attribute '{name}'")
    return getattr(import_module(f"potgui.{_HOMES[name]}"), name)
