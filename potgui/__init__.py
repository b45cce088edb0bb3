"""Turn a table of lab data into a formula."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from potgui.errors import PotguiError

if TYPE_CHECKING:
    from potgui import analysis as analysis
    from potgui.comparison import compare_methods as compare_methods
    from potgui.data.dataset import Dataset as Dataset
    from potgui.data.reading import read_table as read_table
    from potgui.data.reading import read_text as read_text
    from potgui.data.table import Table as Table
    from potgui.fitting import fit as fit
    from potgui.fitting import resume as resume
    from potgui.project import open_project as open_project
    from potgui.project import save_project as save_project
    from potgui.result import Result as Result
    from potgui.streaming import fit_stream as fit_stream

_HOMES = {
    "Dataset": "data.dataset",
    "Result": "result",
    "Table": "data.table",
    "compare_methods": "comparison",
    "fit": "fitting",
    "fit_stream": "streaming",
    "open_project": "project",
    "read_table": "data.reading",
    "read_text": "data.reading",
    "resume": "fitting",
    "save_project": "project",
}
__all__ = ["PotguiError", "analysis"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    """Import on first use, so that the window and `--help` need not wait for pandas."""
    if name == "analysis":
        return import_module("potgui.analysis")
    if name not in _HOMES:
        raise AttributeError(f"module 'potgui' has no attribute '{name}'")
    return getattr(import_module(f"potgui.{_HOMES[name]}"), name)
