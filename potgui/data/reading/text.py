"""From text to rows. The long middle of a large file is left to the bulk parser."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from potgui.data.reading.bulk import BulkParser
from potgui.data.reading.grid import RAW_LINES, Grid, check_width, pattern_within
from potgui.data.reading.numerals import decimal_evidence
from potgui.data.reading.report import Progress
from potgui.data.reading.splitting import MOST_LINES_IN_CELL, Splitter, find_separator
from potgui.data.table import SEPARATORS, ReadOptions
from potgui.errors import PotguiError

# Sizes in characters. The ends of a file hold its header and footer, and are read cell by cell.
_SMALL_FILE = 200_000
_END = 16_000
_CHUNK = 4_000_000  # parsed in a few hundredths of a second, which keeps a window responsive
_SAMPLES, _SAMPLE = 24, 2_000  # spread over a large file, so that no preamble outweighs the data

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)
_LINE_END = re.compile(r"\r*\n|\r")


def text_grid(text: str, asked: ReadOptions, progress: Progress) -> Grid:
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise PotguiError("No table was found: it is empty.")
    is_small = len(text) <= _SMALL_FILE
    sample = _lines(text) if is_small else _sample(text)
    check_width(max(map(max(sample, key=len).count, ",;\t|")))  # before any work per cell
    declared = _SEPARATOR_LINE.match(sample[0])
    separator = asked.separator or (declared[1] if declared and declared[1] in SEPARATORS else None)
    if declared:
        sample[0] = ""
    splitter = Splitter.fitted(separator or find_separator(sample), sample)
    rows = list(splitter.rows(sample))
    pattern = pattern_within(rows, asked if is_small else ReadOptions())
    check_width(pattern.fields)
    settled = replace(asked, separator=splitter.separator, sheet=None)
    if is_small:
        return Grid(rows, pattern, tuple(_lines(text)[:RAW_LINES]), settled)

    numerals = (row.cell(at) for row in rows[::-1] for at in pattern.value_columns)
    decimal = asked.decimal or decimal_evidence(numerals)
    parser = BulkParser(splitter, pattern, decimal or ("," if splitter.separator == ";" else "."))
    for start, end in _chunks(text):
        progress(start / len(text))
        chunk = _with_plain_line_ends(text[start:end])
        if start == 0 and declared:
            chunk = chunk[declared.end() :]
        parser.add(chunk, cell_by_cell=start == 0 or end == len(text))
    return Grid(parser.rows, pattern, _first_lines(text), settled, parser.blocks)


def _with_plain_line_ends(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def _lines(text: str) -> list[str]:
    return _with_plain_line_ends(text).removesuffix("\n").split("\n")


def _first_lines(text: str) -> tuple[str, ...]:
    end = 0
    for _ in range(RAW_LINES):
        end = _next_line(text, end)
    return tuple(_lines(text[:end]))


def _next_line(text: str, at: int) -> int:
    found = _LINE_END.search(text, at)
    return found.end() if found else len(text)


def _sample(text: str) -> list[str]:
    end = _next_line(text, _END // 2)
    lines = _lines(text[:end])
    for part in range(1, _SAMPLES):
        start = max(end, _next_line(text, part * len(text) // _SAMPLES))
        end = _next_line(text, start + _SAMPLE)
        lines += _lines(text[start:end])
    return lines


def _chunks(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        tail = len(text) - _END
        size = _END if start == 0 or start >= tail else min(_CHUNK, tail - start)
        end = _outside_quotes(text, start, _next_line(text, start + size))
        yield start, end
        start = end


def _outside_quotes(text: str, start: int, end: int) -> int:
    """Move the end of a chunk past the quoted cell that it would cut, if any."""
    if text.find('"', start, end) < 0:
        return end
    quotes, later = text.count('"', start, end), end
    for _ in range(MOST_LINES_IN_CELL):
        if quotes % 2 == 0:
            return later
        line_start, later = later, _next_line(text, later)
        quotes += text.count('"', line_start, later)
    return end
