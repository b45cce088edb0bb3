"""pandas and scipy, imported at their first use, so that the window need not wait for them.

Python 3.15 looks up the type of a dataclass's field, so there `pd.DataFrame` would be such a use.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

SLOW = ("pandas", "scipy.linalg", "scipy.special")
__all__ = ["linalg", "load_all", "pd", "special"]


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(import_module(self._name), name))
        return value


def load_all() -> None:
    for name in SLOW:
        import_module(name)


if TYPE_CHECKING:
    import pandas as pd
    from scipy import linalg, special
else:
    pd, linalg, special = map(_Module, SLOW)
