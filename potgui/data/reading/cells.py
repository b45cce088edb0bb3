"""What a cell holds, and rows of cells: the form in which text files and sheets meet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from potgui.data.reading.dates import MOMENT
from potgui.data.reading.numerals import NUMBER as NUMERAL

# Kinds are single letters, so that the make-up of a row is a short string.
NUMBER, DATE, TEXT, MARK, GAP, EMPTY = "n", "d", "t", "m", "g", " "

_GAP = re.compile(
    r"""NA|na|(?i:[-+]?nan(\(ind\))?|n/a|n\.a\.?|k\.a\.|<na>|nat|null|none|nil|missing|\\N
    |\#(n/a|nv|na|div/0!|value!|wert!|ref!|name\?|num!|zahl!|null!|spill!|calc!)
    |-?1[.,]\#(qnan|snan|ind)0*)|[-–—−]{1,4}|[.?]""",
    re.VERBOSE,
)
# A reading that was taken but has no value.
_MARK = re.compile(
    r"""[<>≤≥]=?\ ?([-+]?[\d.,]+(e[-+]?\d+)?\ ?%?|l?lo[dq]|uloq|m?dl|min|max)
    |[-+]?(over|under)(\ ?(flow|load|range))?|ovr?flw?|ovld|ol|out\ of\ range|sat(urated)?
    |n[./]?d\.?|bdl|blq|bql|lo[dq]|not\ (detected|measured)|undetermined|undet\.?|no\ data
    |err(or)?|err:\d+|fail(ed)?|invalid|\*+|\#{3,}""",
    re.VERBOSE | re.IGNORECASE,
)
COMMENT_MARKER = re.compile(r"^(?:#+|//|%+(?=\s)|[!;]+(?!\S))\s*")
_ONE_DIGIT = str.maketrans("23456789", "1" * 8)
_RULE = re.compile(r"[-=_*+~:|#\s]*([-=_*+~#])\1\1[-=_*+~:|#\s]*")


class StoredNumber(str):
    """A number that a workbook holds as one, so that no decimal mark is in doubt."""


def kind_of(cell: str) -> str:
    if not cell:
        return EMPTY
    if NUMERAL.fullmatch(cell):
        return NUMBER
    if _GAP.fullmatch(cell):
        return GAP
    if _MARK.fullmatch(cell):
        return MARK
    return DATE if MOMENT.fullmatch(cell) else TEXT


def kinds_of(cells: Sequence[str]) -> list[str]:
    """The kinds of many one-line cells. They differ mostly in digits, which seldom matter."""
    shapes = "\n".join(cells).translate(_ONE_DIGIT).split("\n") if cells else []
    return list(map({shape: kind_of(shape) for shape in set(shapes)}.__getitem__, shapes))


def count_values(kinds: str) -> int:
    return kinds.count(NUMBER) + kinds.count(DATE)


@dataclass(slots=True)
class Row:
    line: int  # where it starts, from 1
    cells: list[str]
    kinds: str  # of the cells, without the empty ones at the end
    starts_quoted: bool = False
    bulk: int = 0  # if set, this stands for so many plain rows that were parsed in bulk

    @classmethod
    def of(cls, line: int, cells: list[str], starts_quoted: bool = False) -> Row:
        return cls(line, cells, "".join(map(kind_of, cells)).rstrip(), starts_quoted)

    @property
    def filled(self) -> int:
        return len(self.kinds) - self.kinds.count(EMPTY)

    @property
    def last_line(self) -> int:
        return self.line + max(self.bulk - 1, 0)

    @property
    def is_commented(self) -> bool:
        return self.kinds[:1] == TEXT and bool(self.cells and COMMENT_MARKER.match(self.cells[0]))

    @property
    def is_rule(self) -> bool:
        """Whether it is only a line drawn with dashes or the like."""
        return all(_RULE.fullmatch(cell) for cell in self.cells if cell) and not self.bulk

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def __str__(self) -> str:
        return " ".join(filter(None, self.cells))
