"""Parse plain rows with pandas' C parser, and hand every other row on for a closer look."""

from __future__ import annotations

import io
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from potgui.data.reading.cells import COMMENT_MARKER, MARK, NUMBER, TEXT, Row, kinds_of
from potgui.data.reading.grid import Block
from potgui.data.reading.pattern import Pattern
from potgui.data.reading.splitting import Splitter
from potgui.lazy import pd

Batch = list[np.ndarray]  # columns, with an entry for each line

_BATCH_ROWS = 5000  # the parser is a third quicker while its buffers stay in the cache
THREADS = min(os.cpu_count() or 1, 6)  # with more, the Python between the parses sets the pace
_COMMON_GAPS = ["", "NA", "NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "null", "NULL", "-"]
_TO_POINT = {".": {}, ",": str.maketrans(",.", ".,")}
_FEW_STRAYS = 0.05  # with more, it is quicker to keep the column as text than to split the rows
_NOT_WORTH_HALVING = 20_000  # characters


@dataclass
class BulkParser:
    splitter: Splitter
    pattern: Pattern
    decimal: str
    rows: list[Row] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    next_line: int = 1

    def read(self, parts: Iterator[str], progress: Callable[[], object], path: Path | None) -> None:
        """The parts hold whole lines. The first is read cell by cell.

        `path` is that of the same text, if pandas can read it as it is.
        """
        self._add_cells(next(parts))
        second = next(parts, "")
        if path and second and self._add_from_disk(path, second):
            return
        parts = chain([second] if second else [], parts)
        # The C parser lets other threads run, so the next parts are parsed side by side.
        with ThreadPoolExecutor(THREADS) as threads:
            submitted = ((part, threads.submit(self._parse, part)) for part in parts)
            ahead = deque(islice(submitted, THREADS))
            while ahead:
                ahead.extend(islice(submitted, 1))
                progress()
                part, parsing = ahead.popleft()
                self._add(part, parsing.result())

    def _add_from_disk(self, path: Path, start: str) -> bool:
        """Take the rest of the file in one call if it is nothing but plain rows of numbers.

        Given a file's name, pandas parses on all cores without copying, in half the time.
        """
        kinds = self.pattern.kinds
        expected = self._parse(start[: start.find("\n", _NOT_WORTH_HALVING) + 1 or None])
        if set(kinds) != {NUMBER} or not expected:
            return False
        # Starting at the top of the numbers gives whole columns, which then need no copying.
        known = len(list(takewhile(lambda row: row.kinds == kinds, reversed(self.rows))))
        first_line = self.next_line - known
        try:
            frame = pd.read_csv(
                path.resolve(),
                compression=None,
                skiprows=first_line - 1,
                header=None,
                dtype=float,
                na_values=_COMMON_GAPS,
                **self._dialect(start),
            )
        except ValueError:
            return False
        columns = [column.to_numpy() for _, column in frame.items()]
        for column in columns:
            column.setflags(write=True)  # the frame is nobody else's
        lines_up = len(columns) == len(kinds) and all(
            first.dtype != object
            and np.array_equal(first, column[known : known + len(first)], equal_nan=True)
            for first, column in zip(expected[0], columns, strict=True)
        )
        if not (lines_up and self._plain(columns).all()):
            return False
        self.rows.append(Row(self.next_line, [], kinds, bulk=len(frame) - known))
        self.blocks.append(Block(np.arange(len(frame)) + first_line, columns))
        return True

    def _dialect(self, text: str) -> dict[str, Any]:
        separator = self.splitter.separator
        return {
            "sep": r"\s+" if separator == " " else separator,
            "decimal": self.decimal if self.decimal != separator else ".",
            "keep_default_na": False,
            "skip_blank_lines": False,
            "skipinitialspace": " " in text,
        }

    def _add(self, chunk: str, batches: list[Batch] | None) -> None:
        if batches is not None:
            first_line, lines = self.next_line, cache(partial(chunk.split, "\n"))
            for columns in batches:
                self._add_parsed(columns, lambda line: lines()[line - first_line])
            return
        middle = chunk.find("\n", len(chunk) // 2, -1) + 1
        if middle and len(chunk) > _NOT_WORTH_HALVING and chunk.count('"', 0, middle) % 2 == 0:
            for half in (chunk[:middle], chunk[middle:]):  # one bad line slows only its neighbours
                self._add(half, self._parse(half))
        else:
            self._add_cells(chunk)

    def _add_cells(self, chunk: str) -> None:
        lines = chunk.removesuffix("\n").split("\n")
        self.rows += self.splitter.rows(lines, self.next_line)
        self.next_line += len(lines)

    def _parse(self, chunk: str) -> list[Batch] | None:
        """Every line, in batches; None if the lines are too irregular."""
        separator, kinds = self.splitter.separator, self.pattern.kinds
        names = [str(at) for at in range(len(kinds))]
        worded = {names[at]: object for at, kind in enumerate(kinds) if kind != NUMBER}
        numeric = [name for name in names if name not in worded]
        # As a header and a first row, this makes every longer line an error.
        width_setter = 2 * (separator.join(names) + "\n")
        try:
            reader = pd.read_csv(
                io.BytesIO((width_setter + chunk).encode(errors="replace")),
                header=0,
                # Options for each column cost more than the parsing in a wide table.
                dtype=worded or None,
                na_values=dict.fromkeys(numeric, _COMMON_GAPS) if worded else _COMMON_GAPS,
                low_memory=False,
                chunksize=_BATCH_ROWS,
                **self._dialect(chunk),
            )
            batches = [[_floats_or_texts(column) for _, column in f.items()] for f in reader]
        except (pd.errors.ParserError, OverflowError):
            return None
        batches[0] = [column[1:] for column in batches[0]]
        if '"' in chunk and sum(len(batch[0]) for batch in batches) != chunk.count("\n"):
            return None
        return batches

    def _add_parsed(self, columns: Batch, text_of: Callable[[int], str]) -> None:
        has_stray = self._convert_around_strays(columns)
        plain = self._plain(columns) & ~has_stray
        lines = np.arange(len(plain)) + self.next_line
        self.next_line += len(plain)
        odd = np.flatnonzero(~plain).tolist()
        start = 0
        for at in [*odd, len(plain)]:
            if at > start:
                self.rows.append(Row(int(lines[start]), [], self.pattern.kinds, bulk=at - start))
            if at < len(plain):
                self.rows += self.splitter.rows([text_of(lines[at])], int(lines[at]))
            start = at + 1
        keep = plain if odd else slice(None)
        self.blocks.append(Block(lines[keep], [column[keep] for column in columns]))

    def _convert_around_strays(self, columns: list[np.ndarray]) -> np.ndarray:
        """Convert the columns that a few cells such as OVER kept as text; return those rows."""
        has_stray = np.zeros(len(columns[0]), bool)
        for at, texts in enumerate(columns):
            if self.pattern.kinds[at] == NUMBER and texts.dtype == object:
                pointed = "\n".join(texts).translate(_TO_POINT[self.decimal]).split("\n")
                numbers = np.asarray(pd.to_numeric(pointed, errors="coerce"), float)
                strays = np.isnan(numbers) & (texts != "")
                if strays.mean() <= _FEW_STRAYS:
                    columns[at] = numbers
                    has_stray |= strays
        return has_stray

    def _plain(self, columns: list[np.ndarray]) -> np.ndarray:
        """Which rows are data beyond doubt."""
        numbers = np.zeros(len(columns[0]), np.int32)
        doubtful = np.zeros(len(numbers), bool)
        for column, due in zip(columns, self.pattern.kinds, strict=True):
            if column.dtype != object:
                numbers += ~np.isnan(column)
            elif due == NUMBER:
                kinds = np.array(kinds_of(column.tolist()))
                numbers += (kinds == NUMBER) | (kinds == MARK)
                doubtful |= kinds == TEXT
        if columns[0].dtype == object:
            doubtful |= np.array([bool(COMMENT_MARKER.match(cell)) for cell in columns[0]])
        if self.splitter.separator == " ":  # only position can tell which cell is missing
            last = columns[-1]
            doubtful |= last == "" if last.dtype == object else np.isnan(last)
        usual = min(self.pattern.values, self.pattern.kinds.count(NUMBER))
        return (2 * numbers > usual) & ~doubtful


def _floats_or_texts(column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "fiu":
        return column.to_numpy(float)
    texts = map(str, column.to_numpy(object, na_value="").tolist())
    return np.array(list(map(str.strip, texts)), object)
