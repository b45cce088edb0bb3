"""What a reading has to tell the user, gathered on the way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from potgui.data.table import Question

Progress = Callable[[float], object]

_MOST_LINES_LISTED = 5
_LONGEST_QUOTE = 40


@dataclass
class Report:
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage's progress as a part of the whole."""
    return lambda fraction: progress(start + fraction * (end - start))


def spell_lines(lines: Sequence[int]) -> str:
    listed = ", ".join(map(str, lines[:_MOST_LINES_LISTED]))
    more = f" and {len(lines) - _MOST_LINES_LISTED:,} more" * (len(lines) > _MOST_LINES_LISTED)
    return f"line {listed}" if len(lines) == 1 else f"lines {listed}{more}"


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"
