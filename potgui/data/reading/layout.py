"""Find the table among a file's rows: its header, its data, and what is left out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from potgui.data.reading.cells import TEXT, Row, count_values
from potgui.data.reading.heading import (
    find_heading,
    is_units_row,
    is_wording,
    labels_of,
    names_columns,
)
from potgui.data.reading.pattern import Fit, Pattern, is_corner_word
from potgui.data.reading.report import Report, quoted, spell_lines
from potgui.data.table import ReadOptions
from potgui.errors import PotguiError
from potgui.wording import counted

_MOST_SETTINGS = 100  # rows of a name and a number above a header that may be mere settings


@dataclass
class Section:
    """Data rows under one header."""

    heading: list[Row] = field(default_factory=list)
    data: list[Row] = field(default_factory=list)

    @property
    def size(self) -> int:
        return _size(self.data)

    def repeats_header(self, row: Row) -> bool:
        return any(_words(row) == _words(own) for own in self.heading if own.kinds == row.kinds)


def find_table(
    rows: Sequence[Row], pattern: Pattern, asked: ReadOptions, report: Report
) -> Section:
    if asked.header_row:
        table = _under_header(rows, pattern, asked.header_row)
    else:
        sections = _sections(rows, pattern)
        wanted = [part for part in sections if part.data[-1].last_line >= (asked.first_row or 0)]
        if not wanted:
            raise no_rows(asked)
        table = wanted[0] if asked.first_row else max(wanted, key=lambda part: part.size)
        if asked.header_row == 0:
            table = Section([], [row for row in table.heading if not row.is_commented] + table.data)
        elif not table.heading:
            _promote_first_row(table, rows, pattern, report)
    table = _within_range(table, rows, pattern, asked)
    if not table.data:
        raise no_rows(asked)
    _tell_left_out(table, rows, pattern, asked, report)
    return table


def no_rows(asked: ReadOptions) -> PotguiError:
    if asked.first_row or asked.last_row or asked.header_row:
        return PotguiError("There are no rows of data in the lines chosen. Check the row numbers.")
    return PotguiError("No table was found: there are no rows of numbers.")


def _sections(rows: Sequence[Row], pattern: Pattern, heading: Sequence[Row] = ()) -> list[Section]:
    """Walk from one solid row to the next, and judge the rows between them together."""
    sections = [Section(list(heading))]
    between: list[Row] = []
    for row in rows:
        current = sections[-1]
        if pattern.fit(row) is not Fit.SOLID or current.repeats_header(row):
            between.append(row)
            continue
        if between and (current.data or not heading):
            sections += _cross(between, current, pattern)
        elif between:
            current.data += _loose(between, pattern)
        sections[-1].data.append(row)
        between = []
    last = sections[-1]
    last.data += [row for row in _attached(between, pattern) if not last.repeats_header(row)]
    return [section for section in sections if section.data]


def _cross(between: list[Row], current: Section, pattern: Pattern) -> list[Section]:
    """Give the current section its share of the rows, and return the section they open, if any."""
    repeated = [row for row in between if current.repeats_header(row)]
    heading = repeated or find_heading(between, pattern)
    if current.data and not heading:
        heading = _narrow_heading(between, pattern)
    if not heading:
        if current.data:
            current.data += _loose(between, pattern)
        else:
            current.data += reversed(_attached(between[::-1], pattern, upwards=True))
        return []
    before = [row for row in between if row.line < heading[0].line]
    after = _loose([row for row in between if row.line > heading[-1].line], pattern)
    if not current.data:
        return [Section(heading, after)]
    if repeated:
        current.data += _attached(before, pattern) + after
    elif _opens_table(heading[0], before, current, pattern):
        current.data += _attached(before, pattern)
        return [Section(heading, after)]
    else:
        current.data += _loose(between, pattern)
    return []


def _narrow_heading(between: list[Row], pattern: Pattern) -> list[Row]:
    """The header of a further table with too few columns to pass for one of this table."""
    last = between[-1]
    is_header = last.filled > 1 and not count_values(last.kinds) and is_wording(last, pattern)
    return [last] if is_header and len(between) > 1 else []


def _opens_table(header: Row, before: list[Row], current: Section, pattern: Pattern) -> bool:
    """Whether words in mid-file head another table, rather than being a row of failed readings."""
    follows_settings = current.size <= _MOST_SETTINGS and pattern.kinds[0] == TEXT
    if follows_settings and (is_corner_word(header.cells[0]) or not current.heading):
        return True
    if header.is_commented or len(pattern.used_columns) == 1:
        return False
    words = [word for at in pattern.value_columns if (word := header.cell(at))]
    if not len(set(words)) == len(words) == pattern.misfits(header):
        return False
    if any(pattern.fit(row) is not Fit.LOOSE or row.kinds == TEXT for row in before):
        return True  # set apart by a blank line or a title
    is_full = 1 < len(words) == len(pattern.value_columns) and pattern.kinds[0] != TEXT
    return is_full and current.size <= (1 if current.heading else _MOST_SETTINGS)


def _loose(rows: Sequence[Row], pattern: Pattern) -> list[Row]:
    return [row for row in rows if pattern.fit(row) is Fit.LOOSE]


def _attached(rows: Sequence[Row], pattern: Pattern, upwards: bool = False) -> list[Row]:
    """The rows at an end of the data that still belong to it, nearest first."""
    taken: list[Row] = []
    apart = False
    for row in rows:
        fit, values, misfits = pattern.fit(row), count_values(row.kinds), pattern.misfits(row)
        if fit in (Fit.BLANK, Fit.COMMENT):
            apart = True
            continue
        is_remark = not values and (misfits > 0 if pattern.kinds[0] != TEXT else upwards)
        is_remark |= not values and not pattern.has_label(row) and len(set(row.cells)) > misfits > 1
        starts_alike = row.kinds[0] == pattern.kinds[0] != TEXT
        is_full = values > 0 and row.filled >= len(pattern.used_columns)
        stands_alone = starts_alike or pattern.has_label(row)
        if fit is not Fit.LOOSE or is_remark or (apart and not stands_alone):
            break
        if upwards and not (is_full or (len(row.cells) == pattern.fields and not misfits)):
            break
        taken.append(row)
    return taken


def _under_header(rows: Sequence[Row], pattern: Pattern, line: int) -> Section:
    heading = [row for row in rows if row.line == line and any(row.cells)]
    if not heading:
        raise PotguiError(f"Line {line} holds no names, so it cannot be the header row.")
    below = [row for row in rows if row.line > line]
    for row in below:
        if pattern.fit(row) is Fit.BLANK:
            continue
        is_remark = row.filled == 1 and row.kinds[0] == TEXT and not is_units_row(row)
        if is_remark or row.bulk or not is_wording(row, pattern):
            break
        heading.append(row)
    sections = _sections([row for row in below if row.line > heading[-1].line], pattern, heading)
    return Section(heading, sections[0].data if sections else [])


def _promote_first_row(
    table: Section, rows: Sequence[Row], pattern: Pattern, report: Report
) -> None:
    """Take a header that looks partly or wholly like data."""
    first, *rest = table.data
    above = next((row for row in reversed(rows) if row.line < first.line and row.kinds), None)
    if above and pattern.fit(above) is Fit.LOOSE and names_columns(above, table.data, pattern):
        table.heading = [above]
    elif names_columns(first, rest, pattern):
        table.heading, table.data = [first], rest
        while len(table.data) > 1 and not table.data[0].bulk and is_wording(table.data[0], pattern):
            table.heading.append(table.data.pop(0))
    if table.heading and count_values(table.heading[0].kinds):
        report.notes.append(
            f"Line {table.heading[0].line} holds numbers but was taken as the header."
            " If it is data, set the header row to 0."
        )


def _within_range(
    table: Section, rows: Sequence[Row], pattern: Pattern, asked: ReadOptions
) -> Section:
    """Cut or stretch the table to the rows that were asked for."""
    if not (asked.first_row or asked.last_row):
        return table
    start, end = (table.data[0].line, table.data[-1].last_line) if table.data else (0, 0)
    first = max(asked.first_row or start, (asked.header_row or 0) + 1)
    last = asked.last_row or end
    kept = Section([row for row in table.heading if row.line < first])
    found = {row.line for row in table.data}
    for row in rows:
        if row.last_line < first or row.line > last:
            continue
        added = not start <= row.line <= end and pattern.fit(row) not in (Fit.BLANK, Fit.COMMENT)
        if row.line in found or (added and not kept.repeats_header(row)):
            kept.data.append(row)
    return kept


def _tell_left_out(
    table: Section, rows: Sequence[Row], pattern: Pattern, asked: ReadOptions, report: Report
) -> None:
    taken = {row.line for row in (*table.heading, *table.data)}
    top = (table.heading or table.data)[0].line
    end = table.data[-1].line
    left = [row for row in rows if row.line not in taken and pattern.fit(row) is not Fit.BLANK]
    above = [row for row in left if row.line < top]
    inside = [row for row in left if max(top, asked.first_row or 0) <= row.line < end]
    below = [row for row in left if row.line > end]
    # The chosen range may end within rows that were parsed in bulk.
    cut_above = max((asked.first_row or 0) - table.data[0].line, 0)
    cut_below = max(table.data[-1].last_line - asked.last_row, 0) if asked.last_row else 0
    for where, count in {
        "above": _size(above),
        "inside": _size(inside) + cut_above,
        "below": _size(below) + cut_below,
    }.items():
        if count:
            report.skipped.append(f"{counted(count, 'line')} {where}")
    if strays := [row for row in inside if not table.repeats_header(row)]:
        report.notes.append(
            f"Left out {spell_lines([row.line for row in strays])} inside the table,"
            f" as not being data: {quoted(str(strays[0]))}."
        )
    if above and not table.heading and asked.header_row is None and _may_be_names(above[-1]):
        report.notes.append(
            f"Line {above[-1].line} was not taken as the header, since it does not fit the"
            f" {len(pattern.used_columns)} columns below it. Check the separator."
        )
    chosen_start = asked.first_row or asked.header_row
    outside = ([] if chosen_start else above) + ([] if asked.last_row else below)
    if others := [row for row in outside if _could_be_data(row, pattern, row in below[:1])]:
        report.notes.append(
            f"There are more numbers outside the table, on"
            f" {spell_lines([row.line for row in others])}. Set the rows to read them."
        )


def _may_be_names(row: Row) -> bool:
    return row.filled > 1 and not count_values(row.kinds) and not row.is_commented


def _could_be_data(row: Row, pattern: Pattern, is_next: bool) -> bool:
    values = count_values(row.kinds)
    if row.is_commented or not values:
        return False
    starts_alike = (row.kinds[0] == TEXT) == (pattern.kinds[0] == TEXT)
    is_solid = starts_alike and pattern.fit(row) is Fit.SOLID
    return is_next or is_solid or (starts_alike and values > 1)


def _size(rows: Sequence[Row]) -> int:
    return sum(row.bulk or 1 for row in rows)


def _words(row: Row) -> list[str]:
    return [label for label in labels_of(row) if label]
