"""Small phrases that the window, the command and the report share."""

from __future__ import annotations

import re
from collections.abc import Iterable

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT_WORDS = re.compile(f"[{_RIGHT_TO_LEFT}]+(?:[ _\u200c]+[{_RIGHT_TO_LEFT}]+)*")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def listed(items: Iterable[object], most: int = 12) -> str:
    words = list(map(str, items))
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def rows_named(places: Iterable[int], most: int = 8) -> str:
    """Counted from one, as the Data tab does."""
    numbers = [place + 1 for place in places]
    return f"row{'s' * (len(numbers) > 1)} {listed(numbers, most)}"


def with_unit(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def in_order(text: str) -> str:
    """For display. Left alone, an Arabic or Hebrew name swaps the numbers and signs around it."""
    return _RIGHT_TO_LEFT_WORDS.sub(
        "\N{RIGHT-TO-LEFT ISOLATE}\\g<0>\N{POP DIRECTIONAL ISOLATE}", text
    )


def shortened(text: str, most: int = 32) -> str:
    """In the middle, since the end of a name often tells it from another, or is its unit."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-(most // 2) :]}"
