"""Find the rows that name a table's columns."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from potgui.data.reading.cells import COMMENT_MARKER, EMPTY, NUMBER, TEXT, Row, count_values
from potgui.data.reading.numerals import parse_number
from potgui.data.reading.pattern import Fit, Pattern, is_corner_word
from potgui.data.reading.units import UNITS_LABEL, is_bracketed, is_unit

_MOST_ROWS = 5  # names, groups, units and an instrument's own extras
_UNITS_SHARE = 1 / 3  # no list of units is complete, so a few known ones vouch for the row
_NAME_WORDS = 3  # more words than this in a cell above the names make it a title
_SETTING_CELLS = 2  # a name and a value, which look like a header above two columns
_SETTING_NAME = re.compile(r"(?i)operator|user|analyst|author|instrument|project|title|experiment")
_ROWS_COMPARED = 30  # enough to know what a column's numbers look like
_LONG_AXIS = 5  # so many evenly spaced numbers in a row are no accident
_FEWEST_FOR_RANGE = 3  # with fewer readings, any number is likely to lie outside their range
_RANGES_APART = 3  # a name lies this many of its column's ranges away from the readings


def labels_of(row: Row) -> list[str]:
    """The cells without the markers of a header that is written as a comment."""
    return [COMMENT_MARKER.sub("", cell) for cell in row.cells] if row.is_commented else row.cells


def is_units_row(row: Row) -> bool:
    labels = [label for label in labels_of(row) if label not in ("", "-", "1")]
    bare = [label for label in labels if not is_bracketed(label)]
    if not labels or len(labels) - len(bare) > len(bare):
        return True
    known = list(filter(is_unit, bare))
    if all(len(unit) == 1 and unit.isalpha() for unit in known):  # T and m are names as well
        return 2 * len(known) > len(bare) or (bool(known) and row.kinds[0] == EMPTY)
    return len(known) >= _UNITS_SHARE * len(bare)


def is_wording(row: Row, pattern: Pattern) -> bool:
    """Whether the row has words where the table has values, as part of a header does."""
    misfits, values = pattern.misfits(row), count_values(row.kinds)
    if pattern.has_label(row) or not pattern.value_columns:
        return False
    if not values:
        return misfits > 0 or (row.kinds[0] != TEXT and is_units_row(row))
    starts_as_data = row.kinds[pattern.value_columns[0] :][:1] not in (TEXT, EMPTY)
    return misfits > values and (not starts_as_data or is_units_row(row))


def find_heading(above: Sequence[Row], pattern: Pattern) -> list[Row]:
    """The header among the rows just above some data, top row first; empty if there is none."""
    heading: list[Row] = []
    passed: list[Row] = []  # part of the header only if names turn up above them
    past_remark = False
    for row in reversed(above):
        fit = pattern.fit(row)
        if fit is Fit.BLANK:
            if heading and not row.kinds:
                break
        elif heading and _outranks(row, heading[0], pattern):
            heading = [row]
        elif heading:
            if len(heading) == _MOST_ROWS or not _continues(row, heading[0], pattern):
                break
            heading.insert(0, row)
        elif is_wording(row, pattern) and _spans(row, pattern):
            heading = [row, *passed]
        elif is_wording(row, pattern) and (is_units_row(row) or _is_second_line(row, fit)):
            passed.insert(0, row)
        elif (fit is Fit.FOREIGN and row.filled > 1) or (past_remark and count_values(row.kinds)):
            break  # what lies beyond is a preamble
        past_remark |= fit is Fit.FOREIGN
    return heading


def _outranks(row: Row, below: Row, pattern: Pattern) -> bool:
    """Under 'Sample, m, V', a row 'Blank, lost, lost' is a sample without readings."""
    if len(pattern.used_columns) <= _SETTING_CELLS or not is_corner_word(row.cell(0)):
        return False  # 'Sample, steel' may as well be a setting above the header
    is_sample = below.kinds[0] == TEXT and not is_corner_word(below.cells[0])
    says_one_thing = len({below.cell(at) for at in pattern.value_columns} - {""}) == 1
    return is_sample and says_one_thing and not is_units_row(below) and row.filled >= below.filled


def _is_second_line(row: Row, fit: Fit) -> bool:
    return fit is not Fit.COMMENT and (row.filled > 1 or row.kinds[0] == EMPTY)


def _spans(row: Row, pattern: Pattern) -> bool:
    """Whether the row has a label for most columns."""
    columns = len(pattern.used_columns)
    if columns == 1:
        return pattern.misfits(row) == 1 and (row.filled == 1 or pattern.fields > 1)
    lacks_only_corner = row.kinds[0] == EMPTY and row.filled == columns - 1
    names_steady = len(pattern.steady_columns) > 1 and all(map(row.cell, pattern.steady_columns))
    return lacks_only_corner or names_steady or 2 * row.filled > columns


def _continues(row: Row, below: Row, pattern: Pattern) -> bool:
    """Whether the row belongs to the header that starts, so far, with the row below it."""
    if count_values(row.kinds) > row.filled / 2 or (row.is_commented and not below.is_commented):
        return False
    labels = [label for label in labels_of(row) if label]
    if not labels or labels[0].endswith((":", "=")) or UNITS_LABEL.fullmatch(labels[0]):
        return False
    if len(labels) == _SETTING_CELLS and _SETTING_NAME.fullmatch(labels[0]):
        return False
    names = [label for label in labels_of(below) if label]
    spans = is_wording(row, pattern) and _spans(row, pattern)
    if is_units_row(below) and spans and row.filled >= below.filled:
        # 'V, A' alone may be names, so a title or a setting above them must not take over.
        return all(map(is_bracketed, names)) or not any(": " in label for label in labels)
    if count_values(row.kinds) or any(": " in label or "=" in label for label in labels):
        return False
    if len(set(names)) < len(names):  # groups, each written once above its columns
        return spans or is_units_row(row) or row.filled > 1 or row.kinds[0] == EMPTY
    if len(pattern.used_columns) <= _SETTING_CELLS:
        return row.filled > below.filled
    is_brief = all(len(label.split()) <= _NAME_WORDS for label in labels)
    return spans and (row.filled > below.filled or (is_brief and row.filled == below.filled))


def names_columns(first: Row, rest: Sequence[Row], pattern: Pattern) -> bool:
    """Whether a first row that is not plainly words is a header all the same, as of wavelengths."""
    if first.bulk or not rest or first.filled < len(pattern.used_columns) - 1:
        return False
    if not count_values(first.kinds):
        return TEXT in first.kinds and first.filled >= len(pattern.used_columns)
    if pattern.misfits(first):
        return first.filled >= len(pattern.used_columns) - (first.kinds[0] == EMPTY)
    columns = [at for at, kind in enumerate(first.kinds) if kind == NUMBER]
    below = [row for row in rest[:_ROWS_COMPARED] if not row.bulk]
    if len(columns) < 2 or not below:
        return False
    numbers = np.array([[_value(row.cell(at)) for at in columns] for row in (first, *below)])
    corner = first.cells[0]
    is_titled = is_corner_word(corner) and all(row.cell(0) != corner for row in below)
    with np.errstate(all="ignore"):  # gaps and overflows compare as false
        if is_titled and (not (numbers[0] % 1).any() or (np.diff(numbers[0]) > 0).all()):
            return True
        return _is_axis(numbers[0], numbers[1:], has_corner=first.kinds[0] != NUMBER)


def _is_axis(top: np.ndarray, readings: np.ndarray, has_corner: bool) -> bool:
    """Whether the top numbers run in order, and are unlike the readings below them."""
    steps = np.diff(top)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    is_long = len(top) >= _LONG_AXIS
    only_even = _is_even(top) and not any(map(_is_even, readings))
    only_whole = not (top % 1).any() and (np.nan_to_num(readings) % 1).any(axis=1).all()
    if only_even and (is_long or (only_whole and (has_corner or top[0] == 0) and steps[0] == 1)):
        return True
    low, high = np.fmin.reduce(readings), np.fmax.reduce(readings)
    apart = (np.maximum(low - top, top - high) > _RANGES_APART * (high - low)).all()
    if len(readings) < _FEWEST_FOR_RANGE:
        return bool(apart and only_even and (only_whole or has_corner))
    return bool(apart and (has_corner or is_long or (only_even and only_whole)))


def _value(cell: str) -> float:
    value = parse_number(cell, "," if "," in cell else ".")
    return value if value is not None else np.nan


def _is_even(numbers: np.ndarray) -> bool:
    steps = np.diff(numbers)
    return bool(np.allclose(steps, steps[0], atol=0))
