"""Columns that are set apart by spaces. Where cells are missing or hold spaces, position tells."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from potgui.data.reading.cells import COMMENT_MARKER, NUMBER, TEXT, kind_of

Span = tuple[int, int]

# A quoted text, or a word; a date keeps its time, and a name the unit in brackets after it.
_WORD = re.compile(
    r"""(?<!\S)"[^"]*"(?!\S)
    |\d+[-/.]\d+[-/.]\d+\ \d\d?:\d\d\S*(?:\ [AP]M\b)?|\d\d?:\d\d\S*\ [AP]M\b
    |\[[^\]]*\](?!\S)|\([^)]*\)(?!\S)
    |[^\s\d.+-]\S*(?:\ (?:\[[^\]]*\]|\([^)]*\))(?!\S))?|\S+""",
    re.VERBOSE,
)
_PHRASE = re.compile(r"\S+(?: \S+)*")
_NAME_THEN_WORD = re.compile(r"[^\s\d] \S")
_LINES_JUDGED = 200


def column_spans(lines: Sequence[str]) -> list[Span]:
    """Where each column lies in the fullest common kind of row. Unaligned ones overlap."""
    alike: dict[tuple[int, int], list[list[Span]]] = defaultdict(list)
    for line in lines[:: max(len(lines) // _LINES_JUDGED, 1)]:
        if COMMENT_MARKER.match(line.lstrip()):
            continue
        words = _joined_labels(line)
        if numbers := sum(kind_of(line[start:end]) == NUMBER for start, end in words):
            alike[numbers, len(words)].append(words)
    if not alike:
        return []
    rows = alike[max(alike, key=lambda counts: counts[0] * counts[1] * len(alike[counts]))]
    return [
        (min(start for start, _ in column), max(end for _, end in column))
        for column in zip(*rows, strict=True)
    ]


def split_aligned(line: str, spans: Sequence[Span]) -> list[str]:
    stripped = line.lstrip()
    if marker := COMMENT_MARKER.match(stripped):
        blanked = line.replace(marker[0], " " * len(marker[0]), 1)
        first, *rest = split_aligned(blanked, spans) or [""]
        return [marker[0] + first, *rest]
    words = _spans_of(_WORD, line)
    if len(words) == len(spans) and not _NAME_THEN_WORD.search(line):
        return _cut_out(line, words)
    labelled, phrases = _joined_labels(line), _spans_of(_PHRASE, line)
    is_aligned = bool(spans) and _is_aligned(spans)
    if is_aligned and len(labelled) < len(spans) and _lie_in_columns(labelled, spans):
        return _by_position(line, labelled, spans)
    for cut in (words, labelled, phrases):
        if len(cut) == len(spans):
            return _cut_out(line, cut)
    if not is_aligned or not words:
        return _cut_out(line, words)
    if len(phrases) == 1 < len(words):
        # Evenly spaced words are a sentence or a ragged row, and say nothing by position.
        cells = _cut_out(line, words)
        return cells if all(kind_of(cell) == NUMBER for cell in cells) else [line]
    return _by_position(line, words, spans)


def _joined_labels(line: str) -> list[Span]:
    """The words, those of one label joined where wider gaps part the columns."""
    words = _spans_of(_WORD, line)
    if "  " not in line.strip():
        return words
    joined = words[:1]
    for start, end in words[1:]:
        before, gap = joined[-1]
        word = line[start:end]
        is_label = kind_of(word) == TEXT or (word.isdigit() and not line[end : end + 2].strip())
        if start - gap == 1 and kind_of(line[before:gap]) == TEXT and is_label:
            joined[-1] = (before, end)
        else:
            joined.append((start, end))
    return joined


def _is_aligned(spans: Sequence[Span]) -> bool:
    return all(end <= start for (_, end), (start, _) in pairwise(spans))


def _lie_in_columns(words: list[Span], spans: Sequence[Span]) -> bool:
    """Whether each word touches one column, and no two touch the same."""
    touched = [
        [at for at, (left, right) in enumerate(spans) if start < right and left < end]
        for start, end in words
    ]
    return all(len(each) == 1 for each in touched) and len({each[0] for each in touched}) == len(
        words
    )


def _by_position(line: str, words: list[Span], spans: Sequence[Span]) -> list[str]:
    """Put each word into the column it overlaps most, or lies nearest to."""
    cells: list[list[str]] = [[] for _ in spans]
    for (start, end), word in zip(words, _cut_out(line, words), strict=True):
        overlaps = [min(end, right) - max(start, left) for left, right in spans]
        cells[overlaps.index(max(overlaps))].append(word)
    if any(len(cell) > 1 and all(kind_of(word) == NUMBER for word in cell) for cell in cells):
        return [word for cell in cells for word in cell]  # joined, 1 and 234 would read as 1234
    return [" ".join(cell) for cell in cells]


def _spans_of(pattern: re.Pattern[str], line: str) -> list[Span]:
    return [match.span() for match in pattern.finditer(line)]


def _cut_out(line: str, spans: list[Span]) -> list[str]:
    words = (line[start:end] for start, end in spans)
    return [word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word for word in words]
