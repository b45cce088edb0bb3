"""Tell rows of totals and means from data: by their label, and then by their arithmetic."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from potgui.data.reading.cells import TEXT
from potgui.data.reading.columns import Cells, Column
from potgui.lazy import pd

Statistic = Callable[[np.ndarray], Sequence[float]]  # the values that a label may stand for


def _spreads(values: np.ndarray) -> list[float]:
    deviation, mean = values.std(ddof=1), values.mean()
    relative = deviation / mean if mean else 0.0
    error = deviation / np.sqrt(len(values))
    return [deviation, values.std(), deviation**2, values.var(), error, relative, 100 * relative]


def _total(values: np.ndarray) -> list[float]:
    return [values.sum()]


def _mean(values: np.ndarray) -> list[float]:
    return [values.mean()]


_STATISTICS: dict[str, Statistic] = {
    r"(sub-?)?totals?|sum|summe|gesamt|somme|suma|totale|Σ": _total,
    r"mean|average|avg|ave|mittel(wert)?|durchschnitt|moyenne|media|promedio": _mean,
    r"median": lambda values: [float(np.median(values))],
    r"min(imum)?": lambda values: [values.min()],
    r"max(imum)?": lambda values: [values.max()],
    r"range": lambda values: [np.ptp(values)],
    r"count|n|anzahl": lambda values: [len(values)],
    r"s\.?[de]|sem|std?\.? ?(dev|err)\w*|std|stabw|standard (deviation|error)|var(iance)?"
    r"|%? ?(rsd|cv)": _spreads,
}
_LABEL = r"(?i)(?:\w+ )?(?:{})\.?(?: ?\(.*\)| ?%| values?| of \w+)?:?"
_ANY_LABEL = re.compile(_LABEL.format("|".join(_STATISTICS)))
_FEWEST_SUMMARISED = 2
_FEWEST_UNLABELLED = 3  # with no label to go by, 1, 2, 3 must not pass for a sum
_MOST_CELLS_CHECKED = 200_000_000  # each label costs a pass over the rows above it


class _Label(NamedTuple):
    text: str
    statistic: Statistic
    is_misplaced: bool  # it stands where a number or a date belongs


def find_summaries(
    table: Sequence[Cells], columns: Sequence[Column]
) -> tuple[list[int], list[int]]:
    """The rows that summarise others, and those at the end that only sound as if they did."""
    numeric = [column.values for column in columns if column.values.dtype == float]
    labels = dict(sorted(_labels(table, columns), key=lambda found: found[0]))
    size = len(columns[0].values)
    end = next((row + 1 for row in reversed(range(size)) if row not in labels), 0)
    if not end:
        return [], []
    if len(labels) * size * len(numeric) > _MOST_CELLS_CHECKED:
        inner = {label.text for row, label in labels.items() if row < end}
        labels = {row: label for row, label in labels.items() if label.text not in inner}
    found = _confirmed(labels, numeric, size, end)
    # A word that mostly labels ordinary rows is a name, even where the numbers happen to fit.
    balance = Counter[str]()
    for row, label in labels.items():
        balance[label.text] += 1 if row in found else -1
    summaries = [
        row for row in sorted(found) if balance[labels[row].text] > 0 or labels[row].is_misplaced
    ]
    suspects = [row for row in labels if row >= end and row not in summaries]
    if end == size and _ends_in_bare_total(columns, numeric):
        summaries.append(size - 1)
    return summaries, suspects


def _confirmed(
    labels: dict[int, _Label], numeric: Sequence[np.ndarray], size: int, end: int
) -> set[int]:
    """The labelled rows that summarise all the rows above, or those since the last summary."""
    found: set[int] = set()
    is_data = np.ones(size, bool)
    group_start = last = 0
    for row, (_, statistic, is_misplaced) in labels.items():
        follows = row - 1 in found
        if found and not follows:
            group_start = last + 1
        if row < end and not follows and statistic not in (_total, _mean):
            continue  # a level called 'min' or 'N' fits too easily by chance
        spans = (slice(start, row) for start in {0, group_start})
        if (row >= end and (is_misplaced or follows)) or any(
            _agrees(statistic, [(values[span][is_data[span]], values[row]) for values in numeric])
            for span in spans
        ):
            found.add(row)
            is_data[row], last = False, row
    return found


def _labels(table: Sequence[Cells], columns: Sequence[Column]) -> Iterator[tuple[int, _Label]]:
    has_names = False
    for cells, column in zip(table, columns, strict=True):
        is_text = column.values.dtype == object
        if is_text and has_names:  # only the first column of text names the rows
            continue
        has_names |= is_text
        known = {
            text: _Label(text, _statistic_called(text), not is_text)
            for text in filter(_ANY_LABEL.fullmatch, set(cells.texts))
        }
        if known:
            yield from ((row, known[text]) for row, text in cells.of_kind(TEXT) if text in known)


def _statistic_called(text: str) -> Statistic:
    return next(
        statistic
        for words, statistic in _STATISTICS.items()
        if re.fullmatch(_LABEL.format(words), text)
    )


def _agrees(
    statistic: Statistic, columns: Sequence[tuple[np.ndarray, float]], share: float = 0.5
) -> bool:
    """Whether more than this share of the stated values are the statistic of those above them."""
    verdicts = []
    for above, stated in columns:
        finite = above[np.isfinite(above)]
        if np.isfinite(stated) and len(finite) >= _FEWEST_SUMMARISED:
            with np.errstate(all="ignore"):
                errors = np.abs(np.array(statistic(finite)) - stated)
            verdicts.append(bool((errors <= _rounding(stated)).any()))
    return bool(verdicts) and (all(verdicts) or sum(verdicts) > share * len(verdicts))


def _rounding(stated: float) -> float:
    """How far the true value may lie from one that is written with these digits."""
    exponent = Decimal(repr(float(stated)).removesuffix(".0")).as_tuple().exponent
    return 0.5 * 10.0 ** int(exponent) + 1e-9 * abs(stated)


def _ends_in_bare_total(columns: Sequence[Column], numeric: Sequence[np.ndarray]) -> bool:
    """A last row of sums or means that lacks what the first column holds in every other row."""
    first = next((c.values for c in columns if not pd.isna(c.values[0])), None)
    if first is None or len(first) <= _FEWEST_UNLABELLED or not pd.isna(first[-1]):
        return False
    if pd.isna(first[:-1]).any():
        return False
    varying = [(v[:-1], v[-1]) for v in numeric if len(np.unique(v[:-1][~np.isnan(v[:-1])])) > 1]
    has_several = sum(np.isfinite(stated) for _, stated in varying) > 1
    return _agrees(_total, varying, share=1) or (has_several and _agrees(_mean, varying, share=1))
