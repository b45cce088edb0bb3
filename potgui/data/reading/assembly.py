"""From a grid of rows to the finished table, whatever the rows came from."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from potgui.data.reading.cells import DATE, NUMBER
from potgui.data.reading.columns import Cells, Column, convert, gather
from potgui.data.reading.doubts import settle_date_order, settle_decimal
from potgui.data.reading.grid import Grid, check_width
from potgui.data.reading.heading import is_units_row
from potgui.data.reading.layout import Section, find_table, no_rows
from potgui.data.reading.names import distinct, name_columns
from potgui.data.reading.report import Progress, Report, quoted, spell_lines
from potgui.data.reading.summaries import find_summaries
from potgui.data.table import DECIMALS, SEPARATORS, Place, Question, Reading, ReadOptions, Table
from potgui.lazy import pd
from potgui.wording import counted

_MOST_COLUMN_NOTES = 10
_MINUTES_FIRST = re.compile(r"(?i)(?<![:\w])(mm?|min):(ss?|sec)\b")  # a header's word on 12:30


@dataclass
class _Named:
    place: int
    name: str
    unit: str
    cells: Cells
    column: Column
    time_place: int | None = None  # of the times that were joined to these days

    def in_sheet(self, first_column: int) -> Place:
        places = [at for at in (self.place, self.time_place) if at is not None]
        moments = self.column.moments
        return Place(
            tuple(first_column + at for at in places),
            is_percent=self.column.unit == "%",
            is_clock=moments is not None and not moments.has_days,
        )


def assemble(grid: Grid, asked: ReadOptions, name: str, progress: Progress) -> Table:
    report = Report()
    section = find_table(grid.rows, grid.pattern, asked, report)
    lines = _data_lines(section, asked)
    width = max(len(row.kinds) for row in (*section.heading, *section.data))
    check_width(width)
    table = []
    for cells in gather(section.data, grid.blocks, lines, width):
        table.append(cells)
        progress(0.5 * len(table) / width)
    decimal = asked.decimal or settle_decimal(table, lines, grid.settled.separator, report)
    columns = []
    for cells in table:
        columns.append(convert(cells, decimal, insist=bool(asked.decimal)))
        progress(0.5 + 0.5 * len(columns) / width)
    if (summaries := _summary_rows(table, columns, lines, asked, report)).any():
        table, lines = [cells.without(summaries) for cells in table], lines[~summaries]
        columns = [convert(cells, decimal, insist=bool(asked.decimal)) for cells in table]

    labels = name_columns(section, grid.rows, grid.pattern, width)
    named = [
        _Named(place, label, column.unit or unit, cells, column)
        for place, ((label, unit), cells, column) in enumerate(
            zip(labels, table, columns, strict=True)
        )
        if label or cells.texts or not np.isnan(cells.numbers).all()
    ]
    for each in named:
        if each.column.moments and _MINUTES_FIRST.search(f"{each.name} {each.unit}"):
            each.column = convert(each.cells.with_zero_hours(), decimal, insist=False)
    named = _with_days_and_times_joined(named)
    date_order = _settle_dates(named, lines, asked, report)
    _tell_odd_shape(section, grid, asked, report)
    used = replace(
        grid.settled,
        decimal=decimal,
        header_row=section.heading[0].line if section.heading else 0,
        first_row=int(lines[0]),
        last_row=int(lines[-1]),
        date_order=date_order,
    )
    names = distinct([each.name or f"column{each.place + 1}" for each in named])
    by_name = dict(zip(names, named, strict=True))
    _tell_odd_cells(by_name, lines, report)
    summary = _summary(len(lines), len(named), used, report)
    reading = Reading(
        (), asked, used, summary, grid.raw_lines, grid.sheets,
        tuple(report.questions), tuple(report.notes),
        tuple(each.in_sheet(grid.first_column) for each in named),
    )  # fmt: skip
    return Table(
        pd.DataFrame({key: each.column.values for key, each in by_name.items()}, copy=False),
        units={key: each.unit for key, each in by_name.items() if each.unit},
        name=name,
        unnamed=frozenset(key for key, each in by_name.items() if not each.name),
        marks={key: each.column.marks for key, each in by_name.items() if each.column.marks},
        reading=reading,
    )


def _data_lines(section: Section, asked: ReadOptions) -> np.ndarray:
    sizes = np.array([row.bulk or 1 for row in section.data])
    starts = np.array([row.line for row in section.data])
    lines = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    lines = lines[(lines >= (asked.first_row or 1)) & (lines <= (asked.last_row or lines[-1]))]
    if not lines.size:
        raise no_rows(asked)
    return lines


def _summary_rows(
    table: list[Cells], columns: list[Column], lines: np.ndarray, asked: ReadOptions, report: Report
) -> np.ndarray:
    summaries, suspects = find_summaries(table, columns)
    dropped = np.zeros(len(lines), bool)
    dropped[summaries] = True
    if asked.last_row:  # the user has said where the data ends
        dropped[np.flatnonzero(~dropped)[-1] :] = False
    elif suspects:
        report.notes.append(
            f"Kept {spell_lines(lines[suspects].tolist())} as data: the label is that of a"
            " summary, but the numbers are not. Set the last row to leave it out."
        )
    if count := int(dropped.sum()):
        report.skipped.append(counted(count, "summary row"))
        report.notes.append(
            f"Left out {spell_lines(lines[dropped].tolist())} as a summary of the rows above."
        )
    return dropped


def _with_days_and_times_joined(named: list[_Named]) -> list[_Named]:
    joined = named[:1]
    for each in named[1:]:
        last = joined[-1]
        for day, time in ((last, each), (each, last)):
            days, clock = day.column.moments, time.column.moments
            if days and clock and not days.has_clock and not clock.has_days:
                if np.isnat(time.column.values[day.cells.rows]).any():
                    continue  # days without a time would be lost
                marks = time.column.marks | day.column.marks
                column = replace(day.column, moments=days.at(clock), marks=marks)
                name = f"{last.name} {each.name}".strip()
                joined[-1] = replace(day, name=name, column=column, time_place=time.place)
                break
        else:
            joined.append(each)
    return joined


def _settle_dates(
    named: list[_Named], lines: np.ndarray, asked: ReadOptions, report: Report
) -> str | None:
    dated = [(each.name, each.column, each.cells) for each in named]
    order = asked.date_order or settle_date_order(dated, lines, report)
    for each in named:
        if each.column.moments:
            each.unit = ""
            each.column.values = each.column.moments.by_order[order or "dmy"]
            invalid = np.isnat(each.column.values)
            if invalid.any():
                each.column.marks |= {at: t for at, t in each.cells.of_kind(DATE) if invalid[at]}
    return order


def _tell_odd_shape(section: Section, grid: Grid, asked: ReadOptions, report: Report) -> None:
    names = max((len(row.kinds) for row in section.heading), default=0)
    name_rows = section.heading[:1] + [row for row in section.heading[1:] if not is_units_row(row)]
    if len(name_rows) > 1 and not asked.header_row:
        report.notes.append(
            f"The names were joined from {spell_lines([row.line for row in name_rows])}."
            " If the first is a title, set the header row."
        )
    widest = max(names, grid.pattern.fields)
    if long := [row.line for row in section.data if len(row.kinds) > widest]:
        report.notes.append(
            f"There are more cells than columns on {spell_lines(long)}."
            " Check that no value has slipped into the next column."
        )
    if grid.settled.separator == "," and not asked.separator and not section.heading:
        first = section.data[0]
        if first.kinds == 2 * NUMBER and all(
            len(row.cells) <= 2 and "".join(row.cells).lstrip("-").isdigit()
            for row in section.data
            if not row.bulk
        ):
            text = f"Line {first.line}: {quoted(','.join(first.cells))} may be one number or two."
            choices = {",": "Two columns", ";": "One column"}
            report.questions.append(Question(f"{text} It was read as two.", "separator", choices))


def _tell_odd_cells(by_name: dict[str, _Named], lines: np.ndarray, report: Report) -> None:
    notes = []
    for name, each in by_name.items():
        if marks := each.column.marks:
            first = min(marks)
            count = counted(len(marks), "cell")
            notes.append(
                f"{name}: {count} with no value, such as {quoted(marks[first])} on line"
                f" {lines[first]}, counted as missing."
            )
        if each.column.has_other_decimal:
            notes.append(
                f"{name}: the decimal mark differs from that of other numbers in the file."
            )
    report.notes += notes[:_MOST_COLUMN_NOTES]
    if len(notes) > _MOST_COLUMN_NOTES:
        report.notes.append(f"There are {len(notes) - _MOST_COLUMN_NOTES:,} more such remarks.")


def _summary(rows: int, columns: int, used: ReadOptions, report: Report) -> str:
    form = [f"{counted(rows, 'row')} × {counted(columns, 'column')}"]
    if used.sheet is not None:
        form.append(f"sheet {quoted(used.sheet)}")
    elif used.separator and used.decimal:
        form += [f"separated by {SEPARATORS[used.separator]}"] * (columns > 1)
        form += [DECIMALS[used.decimal], *filter(None, [used.encoding])]
    form.append(f"header on line {used.header_row}" if used.header_row else "no header")
    return ", ".join(form) + (f"; skipped {', '.join(report.skipped)}" if report.skipped else "")
