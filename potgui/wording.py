"""Small phrases that the window, the command and the report share."""

from __future__ import annotations

from collections.abc import Iterable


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
