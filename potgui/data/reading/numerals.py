"""Numbers as people and instruments write them."""

from __future__ import annotations

import re
from collections.abc import Iterable

_GROUPING = " '’\u00a0\u2009\u202f"
_SIGN = "[-+−–]"
SYMBOLS = "%‰$€£¥"  # written with a number, and taken as its unit

_EXPONENT = rf"(?:[eE]{_SIGN}?\d+|[dD]{_SIGN}\d+|(?<=\.\d)[dD]\d+|\ ?[x×*]\ ?10\^{_SIGN}?\d+)"


def _written_with(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_GROUPING}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    digits = rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return rf"{_SIGN}?(?:[$€£¥]\ ?{_SIGN}?)?(?:{digits}){_EXPONENT}?(?:\s?[{SYMBOLS}])?"


_INFINITY = rf"{_SIGN}?(?:(?i:inf|infinity)|∞|1[.,]\#INF0*)"
_WITH_DECIMAL = {
    ".": re.compile(f"{_written_with('.', ',')}|{_INFINITY}"),
    ",": re.compile(f"{_written_with(',', '.')}|{_INFINITY}"),
}
NUMBER = re.compile("|".join(pattern.pattern for pattern in _WITH_DECIMAL.values()))
OTHER_MARK = {".": ",", ",": "."}
_TO_PYTHON = {
    decimal: str.maketrans(f"−–dD{decimal}", "--ee.", thousands + _GROUPING + SYMBOLS)
    for decimal, thousands in OTHER_MARK.items()
}
_TIMES_TEN = re.compile(r"[x×*]10\^")


def parse_number(text: str, decimal: str) -> float | None:
    """The value of the text when read with this decimal mark, or None if it has none."""
    if not _WITH_DECIMAL[decimal].fullmatch(text):
        return None
    plain = text.translate(_TO_PYTHON[decimal])
    try:
        return float(plain)
    except ValueError:
        if "∞" in plain or "#INF" in plain:
            return float("-inf" if plain.startswith("-") else "inf")
        try:
            return float(_TIMES_TEN.sub("e", plain))
        except ValueError:
            return None


def typed_number(text: str) -> float:
    """One number on its own, with either decimal mark. Like `float`, it raises ValueError."""
    text = text.strip()
    if (value := parse_number(text, decimal_shown(text) or ".")) is None or (
        "," in text and is_ambiguous(text)
    ):
        raise ValueError(text)
    return value


def decimal_shown(text: str) -> str | None:
    """The only decimal mark with which the text is a number: ',' for 0,001 but None for 1,234."""
    if "." not in text and "," not in text:
        return None
    point, comma = (bool(_WITH_DECIMAL[mark].fullmatch(text)) for mark in ".,")
    return None if point == comma else "." if point else ","


def is_ambiguous(text: str) -> bool:
    """Whether the value depends on the decimal mark, as that of 1,234 does."""
    if "." not in text and "," not in text:
        return False
    point, comma = (parse_number(text, mark) for mark in ".,")
    return point is not None and comma is not None and point != comma


# So many cells that agree on a mark outvote any stray, and spare a look at the rest.
_ENOUGH_VOTES = 25


def decimal_evidence(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of the unambiguous numbers show."""
    votes = {".": 0, ",": 0}
    for mark in filter(None, map(decimal_shown, texts)):
        votes[mark] += 1
        if votes[mark] >= _ENOUGH_VOTES:
            break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None
