"""Short names for columns whose own are sentences."""

from __future__ import annotations

from collections.abc import Sequence

from potgui.data.reading.names import distinct

TOO_LONG = 32  # characters; two such names fill a line of the formula
SHORT = 18
LINKING_WORD = 3  # letters at most, as in "of" and "the"


def short_names(names: Sequence[str]) -> dict[str, str]:
    """For each long name its first words; where those are alike, the first that differs."""
    starts = {name: _start(name) for name in names if len(name) > TOO_LONG and name.strip()}
    shortened = []
    for name, start in starts.items():
        twins = [other.split() for other in starts if other != name and starts[other] == start]
        own = (word for word in name.split() if not all(word in twin for twin in twins))
        shortened.append(f"{start} {next(own, '')[:SHORT]}".strip())
    kept = [name for name in names if name not in starts]
    return dict(zip(starts, distinct([*kept, *shortened])[len(kept) :], strict=True))


def _start(name: str) -> str:
    words = name.split()
    while len(words) > 1 and (len(" ".join(words)) > SHORT or len(words[-1]) <= LINKING_WORD):
        words.pop()
    return " ".join(words)[:SHORT]
