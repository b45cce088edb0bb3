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
_LINES_JUDGED = 200


def column_spans(lines: Sequence[str]) -> list[Span]:
    """Where each column lies in the fullest common kind of row. Unaligned ones overlap."""
    by_count: dict[int, list[list[Span]]] = defaultdict(list)
    weights: dict[int, int] = defaultdict(int)
    for line in lines[:: max(len(lines) // _LINES_JUDGED, 1)]:
        if COMMENT_MARKER.match(line.lstrip()):
            continue
        words = _joined_labels(line)
        if numbers := sum(kind_of(line[start:end]) == NUMBER for start, end in words):
            by_count[len(words)].append(words)
            weights[len(words)] += numbers**2
    if not weights:
        return []
    rows = by_count[max(weights, key=weights.__getitem__)]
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
    words = [match.span() for match in _WORD.finditer(line)]
    if spans and words and len(words) != len(spans):
        phrases = [match.span() for match in _PHRASE.finditer(line)]
        if len(labelled := _joined_labels(line)) == len(spans):
            words = labelled
        elif len(phrases) == len(spans):
            words = phrases
        elif _is_aligned(spans):
            return _by_position(line, phrases if len(phrases) == 1 else words, spans)
    return [_unquoted(line[start:end]) for start, end in words]


def _joined_labels(line: str) -> list[Span]:
    """The words, those of one label joined where wider gaps part the columns."""
    words = [match.span() for match in _WORD.finditer(line)]
    if "  " not in line.strip():
        return words
    joined = words[:1]
    for start, end in words[1:]:
        before, gap = joined[-1]
        word = line[start:end]
        is_label = kind_of(word) == TEXT or (word.isdigit() and line.startswith("  ", end))
        if start - gap == 1 and kind_of(line[before:gap]) == TEXT and is_label:
            joined[-1] = (before, end)
        else:
            joined.append((start, end))
    return joined


def _is_aligned(spans: Sequence[Span]) -> bool:
    return all(end <= start for (_, end), (start, _) in pairwise(spans))


def _by_position(line: str, words: list[Span], spans: Sequence[Span]) -> list[str]:
    """Put each word into the column it overlaps most, or lies nearest to."""
    if len(words) == 1 and len(text := line.split()) > 1:
        # Evenly spaced words are a sentence or a ragged row, and say nothing by position.
        return text if all(kind_of(word) == NUMBER for word in text) else [line]
    cells: list[list[str]] = [[] for _ in spans]
    for start, end in words:
        overlaps = [min(end, right) - max(start, left) for left, right in spans]
        cells[overlaps.index(max(overlaps))].append(_unquoted(line[start:end]))
    if any(len(cell) > 1 and all(kind_of(word) == NUMBER for word in cell) for cell in cells):
        return [word for cell in cells for word in cell]  # joined, 1 and 234 would read as 1234
    return [" ".join(cell) for cell in cells]


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word
