"""Something that the user should be told, in place."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from potgui.errors import PotguiError


@dataclass(frozen=True)
class Notice:
    text: str
    choices: Mapping[str, Callable[[], object]] = field(default_factory=dict, compare=False)
    details: str = ""  # to copy into a bug report

    @classmethod
    def of(cls, error: BaseException) -> Notice:
        if isinstance(error, PotguiError):
            return cls(str(error))
        if isinstance(error, MemoryError):
            return cls("There is not enough memory for that. Use fewer rows or columns.")
        return cls(
            f"Something went wrong in potgui: {type(error).__name__}: {error}. Your work is kept.",
            details="".join(traceback.format_exception(error)),
        )
