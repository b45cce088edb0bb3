"""From text to rows. All but the start of a large file is left to the bulk parser."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from potgui.data.reading.bulk import BulkParser
from potgui.data.reading.cells import Row
from potgui.data.reading.grid import RAW_LINES, Grid, check_width, pattern_within
from potgui.data.reading.numerals import decimal_evidence
from potgui.data.reading.pattern import Pattern
from potgui.data.reading.splitting import MOST_LINES_IN_CELL, Splitter, find_separator
from potgui.data.table import SEPARATORS, ReadOptions
from potgui.errors import PotguiError

Parts = list[str]  # consecutive pieces of a text; each holds whole lines, and they end in "\n"

# Sizes in characters.
_SMALL_TEXT = 200_000  # is read cell by cell throughout
_HEAD = 8_000  # of a large text is, too, since the header is found there
_PART = 4_000_000  # is parsed in a few hundredths of a second, which keeps a window responsive
_SAMPLE = 1_000
_SAMPLES = 24  # spread over the first parts, so that no preamble outweighs the data
_PARTS_SAMPLED = 4
_INSPECTED = 4_096
_HEAD_LINES = 10  # more, for a table so wide that its header fills the head

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MOST_CONTROL = 0.01  # share of control characters in something that is still text
_WHOLE_LINE = re.compile(r'^"((?:[^"\n]|"")*)"$', re.MULTILINE)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)


def text_grid(
    stream: TextIO, asked: ReadOptions, progress: Callable[[], object], path: Path | None = None
) -> Grid:
    """The stream leaves line ends as they are. A large text is parsed as it comes, never held."""
    later = _parts(stream)
    parts = list(islice(later, _PARTS_SAMPLED))
    start = parts[0][:_INSPECTED] if parts else ""
    if len(_CONTROL.findall(start)) > _MOST_CONTROL * len(start) or start.startswith("%PDF"):
        raise not_text()
    if all(not part or part.isspace() for part in parts):
        raise PotguiError("No table was found: it is empty.")
    raw_lines = _first_lines(parts)
    is_small = sum(map(len, parts)) <= _SMALL_TEXT
    separator = asked.separator
    if (declared := _SEPARATOR_LINE.match(raw_lines[0])) and declared[1] in SEPARATORS:
        separator, parts[0] = separator or declared[1], parts[0][declared.end() :]
    if _is_quoted_whole(raw_lines):
        parts, later = list(map(_unquoted, parts)), map(_unquoted, later)
    sample = _lines("".join(parts)) if is_small else _sample(parts)
    check_width(max(map(max(sample, key=len).count, ",;\t|")))  # before any work per cell
    splitter = Splitter.fitted(separator or find_separator(sample), sample)
    rows = list(splitter.rows(sample))
    pattern = pattern_within(rows, asked if is_small else ReadOptions())
    check_width(pattern.fields)
    settled = replace(asked, separator=splitter.separator, sheet=None)
    if is_small:
        return Grid(rows, pattern, raw_lines, settled)

    decimal = asked.decimal or _likely_decimal(rows, pattern, splitter.separator)
    parser = BulkParser(splitter, pattern, decimal)
    is_plain = asked.encoding == "utf-8" and stream.newlines in ("\n", "\r\n")
    is_plain &= "\n\n" not in parts[0]  # after a blank line pandas keeps to one core
    parser.read(chain(parts, later), progress, path if is_plain else None)
    return Grid(parser.rows, pattern, raw_lines, settled, parser.blocks)


def not_text() -> PotguiError:
    return PotguiError(
        "This is a binary file, or text in an unusual encoding. Export the data as CSV or as an"
        " Excel workbook, or choose the encoding."
    )


def _parts(stream: TextIO) -> Iterator[str]:
    part = stream.read(_HEAD).removeprefix("\ufeff") + "".join(islice(stream, _HEAD_LINES))
    while part:
        text = _with_plain_line_ends(part + rest_of_record(stream, part))
        # Old programs end a file with padding or a mark.
        yield text if text.endswith("\n") else text.rstrip("\x00\x1a").removesuffix("\n") + "\n"
        part = stream.read(_PART)


def _unquoted(part: str) -> str:
    return _WHOLE_LINE.sub(lambda line: line[1].replace('""', '"'), part)


def _is_quoted_whole(lines: tuple[str, ...]) -> bool:
    """A spreadsheet that opened a file as one column saves each of its lines as one cell."""
    filled = [line for line in lines if line]
    is_header = bool(filled) and re.search(r"[^\W\d][,;\t]\S", filled[0])
    return bool(is_header) and all(map(_WHOLE_LINE.fullmatch, filled))


def _likely_decimal(rows: list[Row], pattern: Pattern, separator: str) -> str:
    """Cells with the other mark stay text in the bulk parser, and are judged later."""
    numerals = (row.cell(at) for row in reversed(rows) for at in pattern.value_columns)
    if shown := decimal_evidence(numerals):
        return shown
    has_commas = any("," in cell for cell in rows[-1].cells)
    return "," if separator == ";" and has_commas else "."


def rest_of_record(stream: TextIO, part: str) -> str:
    """The rest of the line in which the part ends, and of a quoted cell that is open there."""
    rest = stream.readline()
    quotes = part.count('"') if '"' in part else 0
    for _ in range(MOST_LINES_IN_CELL):
        if (quotes + rest.count('"')) % 2 == 0 and not rest.endswith("\r"):  # CR LF may follow
            break
        rest += stream.readline()
    return rest


def _with_plain_line_ends(text: str) -> str:
    for line_end in ("\r\n", "\r\n", "\r"):  # twice, for CR CR LF
        if "\r" in text:
            text = text.replace(line_end, "\n")
    return text


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _first_lines(parts: Parts) -> tuple[str, ...]:
    return tuple(islice(chain.from_iterable(map(_lines, parts)), RAW_LINES))


def _sample(parts: Parts) -> list[str]:
    head, *rest = parts
    lines = _lines(head)
    size = sum(map(len, rest))
    start = 0
    for part in rest:
        for place in range(0, size, size // _SAMPLES + 1):
            if start <= place < start + len(part):
                first = part.rfind("\n", 0, place - start) + 1
                lines += _lines(part[first : part.find("\n", first + _SAMPLE) + 1 or None])
        start += len(part)
    return lines
