"""Gather each column's cells, and turn them into numbers, dates or text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from potgui.data.reading.cells import (
    DATE,
    GAP,
    MARK,
    NUMBER,
    TEXT,
    Row,
    StoredNumber,
    kind_of,
    kinds_of,
)
from potgui.data.reading.dates import Moments, parse_moments
from potgui.data.reading.grid import Block
from potgui.data.reading.numerals import OTHER_MARK, SYMBOLS, decimal_evidence, parse_number
from potgui.data.reading.units import is_unit

# Words among numbers are failed readings if they are rare, or the same few over and over.
_RARE_WORDS = 0.2
_FEW_WORDINGS = 3
_GAPS_IN_TEXT = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}  # '-' may be a level
_WITH_UNIT = re.compile(r"(.*\d)(?:\s(\S.*)|(°.?|[a-zµμ]\w{1,3}))")
_TWO_PARTS = re.compile(r"^(\d\d?):(\d\d)$")
_SYMBOL = re.compile(f"[{SYMBOLS}]")


@dataclass
class Cells:
    """One column. Cells that are not yet numbers are kept as text, with their rows."""

    numbers: np.ndarray
    rows: np.ndarray
    texts: list[str]
    kinds: np.ndarray  # of the texts

    def without(self, dropped: np.ndarray) -> Cells:
        """The column with the rows of this mask taken out."""
        kept = ~dropped[self.rows]
        rows = (np.cumsum(~dropped) - 1)[self.rows[kept]]
        texts = [text for text, keep in zip(self.texts, kept, strict=True) if keep]
        return Cells(self.numbers[~dropped], rows, texts, self.kinds[kept])

    def with_zero_hours(self) -> Cells:
        """Times of two parts as minutes and seconds."""
        padded = [_TWO_PARTS.sub(lambda m: f"0:{m[1]:0>2}:{m[2]}", text) for text in self.texts]
        return replace(self, texts=padded)

    def of_kind(self, *kinds: str) -> Iterator[tuple[int, str]]:
        if not self.texts:  # as in the thousands of empty columns that a spreadsheet may save
            return
        for at in np.flatnonzero(np.isin(self.kinds, kinds)).tolist():
            yield int(self.rows[at]), self.texts[at]

    @cached_property
    def kind(self) -> str:
        counts = {kind: int((self.kinds == kind).sum()) for kind in (NUMBER, DATE, TEXT, MARK)}
        counts[NUMBER] += int(np.count_nonzero(~np.isnan(self.numbers)))
        kind, rival = (DATE, NUMBER) if counts[DATE] > counts[NUMBER] else (NUMBER, DATE)
        values, words = counts[kind], counts[TEXT] + counts[rival]
        if not values:
            return TEXT if words or counts[MARK] else NUMBER
        if words <= _RARE_WORDS * (values + words):
            return kind
        few = words <= values and len({t for _, t in self.of_kind(TEXT, rival)}) <= _FEW_WORDINGS
        return kind if few else TEXT


@dataclass
class Column:
    values: np.ndarray
    marks: dict[int, str] = field(default_factory=dict)
    unit: str = ""
    moments: Moments | None = None  # for dates, whose order is settled for the file as a whole
    has_other_decimal: bool = False


def gather(
    data: Sequence[Row], blocks: Sequence[Block], lines: np.ndarray, width: int
) -> Iterator[Cells]:
    """The cells on these lines, column by column. The blocks are emptied to save memory."""
    single = [row for row in data if not row.bulk]
    single_at = np.searchsorted(lines, [row.line for row in single])
    placed = []
    for block in blocks:
        start, stop = np.searchsorted(block.lines, [lines[0], lines[-1] + 1])
        if stop > start:
            at = np.searchsorted(lines, block.lines[start:stop])
            is_run = at[-1] - at[0] + 1 == len(at)
            placed.append(
                (block, slice(start, stop), at, slice(at[0], at[-1] + 1) if is_run else at)
            )
    whole = None
    match placed:
        case [(block, part, at, _)] if len(at) == len(lines) and len(block.columns) == width:
            if all(column.dtype == float for column in block.columns):
                whole, placed = [column[part] for column in block.columns], []
    for column in range(width):
        numbers = np.full(len(lines), np.nan) if whole is None else whole[column]
        rows, texts, kinds = [], [], []
        for at_row, row in zip(single_at.tolist(), single, strict=True):
            cell = row.cell(column)
            if isinstance(cell, StoredNumber):
                numbers[at_row] = float(cell)
            elif cell:
                rows.append(at_row)
                texts.append(cell)
                kinds.append(row.kinds[column])
        for block, part, at, target in placed:
            if not block.columns:
                continue
            piece = block.columns.pop(0)[part]
            if piece.dtype != object:
                numbers[target] = piece
                continue
            filled = piece != ""
            rows += at[filled].tolist()
            texts += (cells := piece[filled].tolist())
            kinds += kinds_of(cells)
        order = np.argsort(rows, kind="stable")
        in_order = np.array(texts, object)[order].tolist()
        yield Cells(numbers, np.array(rows, int)[order], in_order, np.array(kinds, "U1")[order])


def convert(cells: Cells, decimal: str, insist: bool) -> Column:
    """Unless the decimal mark is insisted on, a column or a cell may show the other one."""
    kind = cells.kind
    if kind == NUMBER:
        return _numbers(cells, decimal, insist)
    if kind == DATE:
        return _dates(cells)
    return _quantities(cells, decimal, insist) or _text(cells)


def _numbers(cells: Cells, decimal: str, insist: bool) -> Column:
    numerals = dict(cells.of_kind(NUMBER))
    own = decimal if insist else decimal_evidence(numerals.values()) or decimal
    column = Column(cells.numbers, dict(cells.of_kind(MARK, TEXT, DATE)))
    column.has_other_decimal = own != decimal
    for row, text in numerals.items():
        value = parse_number(text, own)
        if value is None and not insist:
            value = parse_number(text, OTHER_MARK[own])
            column.has_other_decimal = True
        if value is None:
            column.marks[row] = text
        else:
            column.values[row] = value
    symbols = Counter(_SYMBOL.findall("".join(numerals.values())))
    column.unit = max(symbols, key=symbols.__getitem__, default="")
    return column


def _quantities(cells: Cells, decimal: str, insist: bool) -> Column | None:
    """Numbers that each carry the same unit, such as '5 mg'."""
    units, numerals = set(), list(cells.texts)
    for at in np.flatnonzero(cells.kinds == TEXT):
        match = _WITH_UNIT.fullmatch(cells.texts[at])
        if not match or kind_of(match[1]) != NUMBER:
            return None
        units.add(match[2] or match[3])
        numerals[at] = match[1]
    if len(units) != 1 or not is_unit(unit := units.pop()):
        return None
    kinds = np.where(cells.kinds == TEXT, NUMBER, cells.kinds)
    column = _numbers(Cells(cells.numbers.copy(), cells.rows, numerals, kinds), decimal, insist)
    column.unit = unit
    return column


def _dates(cells: Cells) -> Column:
    is_date = cells.kinds == DATE
    parsed = parse_moments(np.array(cells.texts, object)[is_date].tolist())
    by_order = {}
    for order, values in parsed.by_order.items():
        by_order[order] = np.full(len(cells.numbers), "NaT", "datetime64[us]")
        by_order[order][cells.rows[is_date]] = values
    if all(np.isnat(values).all() for values in by_order.values()):
        return _text(cells)
    marks = dict(cells.of_kind(MARK, TEXT, NUMBER)) | dict(_spelled(cells.numbers))
    moments = Moments(by_order, parsed.has_days, parsed.has_clock)
    return Column(by_order["dmy"], marks, moments=moments)


def _text(cells: Cells) -> Column:
    values = np.full(len(cells.numbers), None, object)
    values[cells.rows] = cells.texts
    values[[row for row, text in cells.of_kind(GAP) if text in _GAPS_IN_TEXT]] = None
    for row, text in _spelled(cells.numbers):
        values[row] = text
    return Column(values)


def _spelled(numbers: np.ndarray) -> Iterator[tuple[int, str]]:
    for row in np.flatnonzero(~np.isnan(numbers)).tolist():
        yield row, repr(float(numbers[row])).removesuffix(".0")
