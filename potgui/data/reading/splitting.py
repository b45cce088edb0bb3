"""Cut lines of text into cells, and find the separator that does it best."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from potgui.data.reading.aligned import Span, column_spans, split_aligned
from potgui.data.reading.cells import TEXT, Row, count_values
from potgui.data.table import SEPARATORS

MOST_LINES_IN_CELL = 100  # a quote that stays open for longer is a stray
_LINES_JUDGED = 60  # spread over the file; more would not change the verdict
_LINES_ABOVE = 4  # how far above the first numbers a header is looked for

# What a line of numbers counts for a separator, against 1 for a clean cut. Spaces occur in all
# kinds of files, and 1,5 is two numbers unless a header says that there is only one column.
_SPACE_CREDIT = 0.6
_ONE_COLUMN_CREDIT = 0.7
_SPACED_VALUE_CREDIT = 0.5
_LEFTOVER_CREDIT = 0.3
_HEADER_BONUS = 1.5
# Text that still holds numbers and a separator was cut in the wrong places.
_LEFTOVER = re.compile(r"(?=.*\d[;|,\s]+[-+.]?\d)[-+\d.,eE;|\s]+$|.*(?:[;|,\t]|\s\s)[-+]?\d[\d.]*$")
_NOT_DIGIT = re.compile(r"\D+")


@dataclass(frozen=True)
class Splitter:
    separator: str
    spans: Sequence[Span] = ()  # where the columns of an aligned file lie

    @classmethod
    def fitted(cls, separator: str, lines: Sequence[str]) -> Splitter:
        return cls(separator, column_spans(lines) if separator == " " else ())

    def rows(self, lines: Sequence[str], first_line: int = 1) -> Iterator[Row]:
        at = 0
        while at < len(lines):
            line, taken = lines[at], 1
            if self.separator == " ":
                cells = split_aligned(line, self.spans)
            elif '"' in line:
                cells, taken = self._split_quoted(lines[at : at + MOST_LINES_IN_CELL])
            else:
                cells = line.split(self.separator)
            yield Row.of(first_line + at, list(map(str.strip, cells)), line.startswith('"'))
            at += taken

    def _split_quoted(self, lines: Sequence[str]) -> tuple[list[str], int]:
        """The first record, and the number of lines it takes."""
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
            if not self._swallows_rows(lines[: reader.line_num]):
                return [_without_formula_guard(cell) for cell in cells], reader.line_num
        except csv.Error:
            pass
        # Padding after a closing quote, or a stray quote: no cell reaches beyond this line.
        cell = rf'(?:^|(?<=[{self.separator}]))(?: *"([^"]*)" *|([^{self.separator}]*))'
        found = re.findall(rf"{cell}(?=[{self.separator}]|$)", lines[0])
        return [inside or bare for inside, bare in found], 1

    def _swallows_rows(self, lines: Sequence[str]) -> bool:
        """Two stray quotes, such as ditto marks, would make one cell of the rows between them."""
        if len(lines) == 1:
            return False
        cut = [Row.of(0, line.split(self.separator)) for line in lines]
        return all(
            len(row.cells) == len(cut[0].cells) > 1 and count_values(row.kinds) for row in cut
        )


def _without_formula_guard(cell: str) -> str:
    """Exports write ="007" to keep a spreadsheet from changing the cell."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def find_separator(lines: Sequence[str]) -> str:
    """Ties go to the separator that is least likely to occur by chance, which is listed first."""
    text = "\n".join(lines)
    absent = [separator for separator in SEPARATORS if separator not in text]
    # Any one absent separator stands for reading the file as a single column.
    tried = [separator for separator in SEPARATORS if separator not in absent[1:]]
    scores = {separator: _score(separator, lines) for separator in tried}
    if not any(scores.values()):
        return max((separator for separator in tried if separator != " "), key=text.count)
    return max(scores, key=scores.__getitem__)


def _score(separator: str, lines: Sequence[str]) -> float:
    """Roughly, how many of the file's digits lie in lines that the separator cuts into values."""
    splitter = Splitter(separator)
    step = max(len(lines) // _LINES_JUDGED, 1)
    score, widths = 0.0, Counter[int]()
    for line in lines[::step]:
        row = next(splitter.rows([line]))
        if count_values(row.kinds) and not row.is_commented:
            credit = _credit(row, separator) * len(_NOT_DIGIT.sub("", line))
            score += credit
            widths[len(row.kinds)] += round(100 * credit)
    if not widths:
        return 0.0
    agrees = _header_agrees(splitter, lines, widths.most_common(1)[0][0])
    return score * _HEADER_BONUS if agrees else score


def _credit(row: Row, separator: str) -> float:
    if len(row.cells) == 1:
        return _SPACED_VALUE_CREDIT if " " in row.cells[0] else _ONE_COLUMN_CREDIT
    texts = (cell for cell, kind in zip(row.cells, row.kinds, strict=False) if kind == TEXT)
    credit = _LEFTOVER_CREDIT if any(map(_LEFTOVER.match, texts)) else 1.0
    return credit * _SPACE_CREDIT if separator == " " else credit


def _header_agrees(splitter: Splitter, lines: Sequence[str], width: int) -> bool:
    """Whether the words above the first row of numbers are cut into as many cells as it is."""
    above: list[Row] = []
    for row in splitter.rows(lines):
        if count_values(row.kinds) and len(row.kinds) == width:
            headers = [words for words in above[-_LINES_ABOVE:] if not count_values(words.kinds)]
            if width == 1:  # any title is one cell, so only the nearest line counts
                return (
                    bool(headers) and len(headers[-1].kinds) == 1 and not headers[-1].is_commented
                )
            return any(width <= len(words.kinds) for words in headers)
        if row.kinds:
            above.append(row)
    return False
