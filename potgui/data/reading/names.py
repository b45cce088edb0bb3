"""From the header's rows to a name and a unit for each column."""

from __future__ import annotations

from collections.abc import Sequence

from potgui.data.reading.cells import EMPTY, NUMBER, TEXT, Row, count_values
from potgui.data.reading.heading import is_units_row, labels_of
from potgui.data.reading.layout import Section
from potgui.data.reading.pattern import Pattern
from potgui.data.reading.units import UNITS_LABEL, split_unit, unbracketed

_NO_UNIT = {"-", "–", "—", "1", "none", "n/a", "NA"}


def name_columns(
    table: Section, rows: Sequence[Row], pattern: Pattern, width: int
) -> list[tuple[str, str]]:
    """A (name, unit) for each of the columns; either may be empty."""
    units = _preamble_units(table, rows, pattern)
    name_rows: list[list[str]] = []
    for row in table.heading:
        labels = _lined_up(row, table, pattern)
        if name_rows and (is_units_row(row) or UNITS_LABEL.fullmatch(labels[0])) and not units:
            units = ["" if UNITS_LABEL.fullmatch(cell) else unbracketed(cell) for cell in labels]
        else:
            name_rows.append(labels)
    if len(name_rows) > 1 and _has_repeats(name_rows[1]) and not _has_repeats(name_rows[0]):
        name_rows[0] = _spread(name_rows[0], name_rows[1])
    named = []
    for at in range(width):
        label = " ".join(" ".join(_at(labels, at) for labels in name_rows).split())
        name, own_unit = split_unit(label)
        unit = "" if _at(units, at) in _NO_UNIT else _at(units, at)
        if unit and unit != own_unit:
            name = label
        unit = unit or own_unit
        named.append((name, "" if unit in _NO_UNIT else unit))
    return named


def distinct(names: Sequence[str]) -> list[str]:
    """Number the repeats, without taking a name that another column has."""
    taken, counts, result = set(names), dict.fromkeys(names, 0), []
    for name in names:
        counts[name] += 1
        unique = name
        if counts[name] > 1:
            while (unique := f"{name}_{counts[name]}") in taken:
                counts[name] += 1
        taken.add(unique)
        result.append(unique)
    return result


def _lined_up(row: Row, table: Section, pattern: Pattern) -> list[str]:
    """The row's labels, each above its column."""
    labels = labels_of(row)
    if (
        row is table.heading[0] and row.cells[0] == "#" and len(labels) == pattern.fields
    ):  # the name of a counter
        return row.cells
    filled = [label for label in labels if label]
    if len(filled) == len(pattern.kinds) == len(pattern.used_columns):  # padded with separators
        return filled
    if len(table.heading[0].cells) == pattern.fields - 1 and _has_row_names(table, pattern):
        return ["", *labels]
    return labels


def _has_row_names(table: Section, pattern: Pattern) -> bool:
    """R and others write no label, not even an empty one, above the names of the rows."""
    return pattern.kinds[-1] != EMPTY and (
        (pattern.kinds[0] == TEXT and pattern.kinds[-1] == NUMBER) or table.data[0].starts_quoted
    )


def _preamble_units(table: Section, rows: Sequence[Row], pattern: Pattern) -> list[str]:
    """The nearest row above the header that is labelled as units and lines up with the columns."""
    top = (table.heading or table.data)[0].line
    for row in reversed([row for row in rows if row.line < top and row.filled > 1 and row.cells]):
        if UNITS_LABEL.fullmatch(row.cells[0]) and not count_values(row.kinds):
            if pattern.kinds[0] != NUMBER and len(row.kinds) - 1 == max(
                pattern.value_columns or [0]
            ):
                return ["", *map(unbracketed, row.cells[1:])]
            if len(row.kinds) - 1 == len(pattern.kinds.rstrip()):
                return list(map(unbracketed, row.cells[1:]))
    return []


def _has_repeats(labels: list[str]) -> bool:
    filled = [label for label in labels if label]
    return len(set(filled)) < len(filled)


def _spread(groups: list[str], names: list[str]) -> list[str]:
    """Carry each group's label over the repeated names to its right, as a merged cell shows it."""
    spread: list[str] = []
    for at, name in enumerate(names):
        carried = spread[-1] if spread and name and names.count(name) > 1 else ""
        spread.append(_at(groups, at) or carried)
    return spread + groups[len(names) :]


def _at(labels: list[str], column: int) -> str:
    return labels[column] if column < len(labels) else ""
