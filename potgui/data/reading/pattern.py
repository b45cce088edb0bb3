"""The make-up of a table's data rows, and how well any one row agrees with it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from potgui.data.reading.cells import DATE, EMPTY, GAP, MARK, NUMBER, TEXT, Row, count_values

# Settings above a table come as many rows of a name and a number, or as comments.
_SETTING_WEIGHT = 0.2
_COMMENT_WEIGHT = 0.1
_LONE_ROW_DISCOUNT = 0.9  # a make-up that occurs once is hardly a table, however wide
_STEADY_SHARE = 0.8
_PROSE_WORDS = 3  # a lone cell of so many words is a remark rather than a sample's name
_DIGITS = re.compile(r"\d+")
# What a column of names is called, and a sample is not.
_CORNER_WORD = re.compile(
    r"(?i)(sample|specimen|compound|material|group|treatment|condition|well|probe|run)?"
    r"[ _]?(s|name|id|label|no\.?)?(?<=..)"
)


class Fit(Enum):
    SOLID = auto()  # data beyond doubt
    LOOSE = auto()  # data if it stands among data
    FOREIGN = auto()
    COMMENT = auto()
    BLANK = auto()


@dataclass(frozen=True)
class Pattern:
    kinds: str  # per column: NUMBER, DATE, TEXT, or EMPTY if nothing is known
    fields: int  # how many fields a data row usually has
    values: int  # how many of them are usually numbers or dates
    label_shapes: frozenset[str] = frozenset()  # of the names in the first column, as 'S0'
    steady_columns: tuple[int, ...] = ()  # filled in most rows, unlike notes beside the table
    _misfits: dict[str, int] = field(default_factory=dict, compare=False)

    @cached_property
    def value_columns(self) -> list[int]:
        return [at for at, kind in enumerate(self.kinds) if kind in (NUMBER, DATE)]

    @cached_property
    def used_columns(self) -> list[int]:
        return [at for at, kind in enumerate(self.kinds) if kind != EMPTY]

    def misfits(self, row: Row) -> int:
        """How many of the row's cells hold something else where a number or a date belongs."""
        if row.kinds not in self._misfits:
            self._misfits[row.kinds] = sum(
                due in (NUMBER, DATE) and kind in (NUMBER, DATE, TEXT) and kind != due
                for kind, due in zip(row.kinds, self.kinds, strict=False)
            )
        return self._misfits[row.kinds]

    def has_label(self, row: Row) -> bool:
        """Whether the row is named like the rows of data, whatever else it holds."""
        return _shape(row.cell(0)) in self.label_shapes

    def _is_sentence(self, row: Row, values: int) -> bool:
        """Different words around a number, that fall into the columns by chance."""
        if row.kinds[0] != TEXT or self.has_label(row):
            return False
        return 0 < values < min(self.misfits(row), len(set(row.cells[1:])) - values)

    def fit(self, row: Row) -> Fit:
        if row.bulk:
            return Fit.SOLID
        values, misfits = count_values(row.kinds), self.misfits(row)
        if not row.kinds or (not values and row.is_rule):
            return Fit.BLANK
        whole = len(row.cells) >= self.fields and len(row.kinds) <= self.fields
        # '#12' may be a sample, if samples are named in that column.
        if row.is_commented and not (self.kinds[0] == TEXT and whole and values and not misfits):
            return Fit.COMMENT
        if not self.values:
            return Fit.SOLID if whole and row.filled > 1 else Fit.LOOSE
        if row.kinds[0] == TEXT and row.cells[0].endswith((":", "=")) and values < self.values:
            return Fit.FOREIGN
        is_ample = 2 * values > self.values or (whole and values and row.kinds[0] != TEXT)
        if is_ample and not misfits and len(row.kinds) <= self.fields:
            return Fit.SOLID
        if row.filled == 1 and row.kinds[-1] == TEXT and self.fields > 1:
            return Fit.FOREIGN if misfits or not whole or _is_prose(str(row)) else Fit.LOOSE
        if self._is_sentence(row, values):
            return Fit.FOREIGN
        if whole or not misfits or (values >= misfits and row.kinds[0] == self.kinds[0]):
            return Fit.LOOSE
        return Fit.LOOSE if values > misfits else Fit.FOREIGN


def find_pattern(rows: Sequence[Row]) -> Pattern | None:
    """Start from the make-up that holds the most values, and let the rows like it vote."""
    seen: dict[str, float] = {}
    for row in rows:
        seen[row.kinds] = seen.get(row.kinds, 0) + (_COMMENT_WEIGHT if row.is_commented else 1)
    if not any(map(count_values, seen)):
        return _text_pattern(rows)
    typical = max(seen, key=lambda kinds: _weight(kinds, seen[kinds]))
    places = [at for at, row in enumerate(rows) if row.kinds == typical]
    fields = Counter(len(rows[at].cells) for at in places).most_common(1)[0][0]
    seed = Pattern(typical, fields, count_values(typical))
    voters = Counter(
        row.kinds
        for at, row in enumerate(rows)
        if count_values(row.kinds)
        and (row.kinds == typical or not row.is_commented)
        and (places[0] <= at <= places[-1] or (len(row.cells) == fields and not seed.misfits(row)))
    )
    kinds = "".join(_vote(voters, column) for column in range(fields))
    labels = (rows[at].cells[0] for at in places if typical[0] == TEXT)
    shapes = frozenset(_shape(label) for label in labels if not is_corner_word(label))
    filled = [sum(n for k, n in voters.items() if k[at : at + 1].strip()) for at in range(fields)]
    steady = tuple(at for at, rows in enumerate(filled) if rows > _STEADY_SHARE * voters.total())
    return Pattern(kinds, fields, min(seed.values, count_values(kinds)), shapes, steady)


def _weight(kinds: str, rows: float) -> float:
    weight = max(rows - _LONE_ROW_DISCOUNT, rows / 100) * count_values(kinds) ** 2
    is_setting = kinds[:1] == TEXT and count_values(kinds) == 1
    return weight * _SETTING_WEIGHT if is_setting else weight


def _vote(voters: Counter[str], column: int) -> str:
    votes = dict.fromkeys((NUMBER, DATE, TEXT, MARK, GAP, EMPTY, ""), 0)
    for kinds, rows in voters.items():
        votes[kinds[column : column + 1]] += rows
    winner = max((NUMBER, DATE, TEXT), key=votes.__getitem__)
    return winner if votes[winner] or votes[MARK] else EMPTY


def _text_pattern(rows: Sequence[Row]) -> Pattern | None:
    """Without numbers, only a steady count of fields tells a table from prose."""
    widths = Counter(len(row.cells) for row in rows if row.kinds)
    for fields, count in widths.most_common(1):
        if fields > 1 and count > 1 and 2 * count > widths.total():
            return Pattern(TEXT * fields, fields, 0)
    return None


def is_corner_word(text: str) -> bool:
    return bool(_CORNER_WORD.fullmatch(text))


def _shape(label: str) -> str:
    return _DIGITS.sub("0", label)


def _is_prose(text: str) -> bool:
    return len(text.split()) >= _PROSE_WORDS or ": " in text
