"""One line of progress on a terminal."""

from __future__ import annotations

import sys
from multiprocessing import parent_process
from typing import Self

from potgui.result import Result

QUIET_SECONDS = 0.5  # a fit that ends sooner needs no progress


class TerminalProgress:
    """Rewrites its line after each cycle, and clears it at the end. Silent in a pipe or file."""

    def __init__(self) -> None:
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __call__(self, result: Result) -> None:
        is_watched = sys.stderr and sys.stderr.isatty() and not parent_process()
        if is_watched and result.cycles[-1].seconds > QUIET_SECONDS:
            terms = len(result.model.features)
            self._show(f"{result.search_summary} · {terms} terms · R² {result.r_squared_text}")

    def __exit__(self, *error: object) -> None:
        if self._width:
            self._show("")

    def _show(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)
