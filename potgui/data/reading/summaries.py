"""Tell rows of totals and means from data: by their label, and then by their arithmetic."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from potgui.data.reading.cells import TEXT
from potgui.data.reading.columns import Cells, Column

Statistic = Callable[[np.ndarray], Sequence[float]]  # the values that a label may stand for


def _spreads(values: np.ndarray) -> list[float]:
    deviation, mean = values.std(ddof=1), values.mean()
    relative = deviation / mean if mean else 0.0
    error = deviation / np.sqrt(len(values))
    return [deviation, values.std(), deviation**2, values.var(), error, relative, 100 * relative]


_STATISTICS: dict[str, Statistic] = {
    r"(grand |sub-?)?totals?|sum|summe|gesamt|somme|suma|totale|Σ": lambda values: [values.sum()],
    r"mean|average|avg|ave|mittel(wert)?|durchschnitt|moyenne|media|promedio": lambda values: [
        values.mean()
    ],
    r"median": lambda values: [float(np.median(values))],
    r"min(imum)?": lambda values: [values.min()],
    r"max(imum)?": lambda values: [values.max()],
    r"range": lambda values: [np.ptp(values)],
    r"count|n|anzahl": lambda values: [len(values)],
    r"s\.?[de]|sem|std?\.? ?(dev|err)\w*|std|stabw|standard (deviation|error)|var(iance)?"
    r"|%? ?(rsd|cv)": _spreads,
}
_LABEL = re.compile(
    r"(?i)(?:\w+ )??(?:"
    + "|".join(f"(?P<s{at}>{words})" for at, words in enumerate(_STATISTICS))
    + r")\.?(?: ?\(.*\)| ?%| values?| of \w+)?:?"
)
_FEWEST_SUMMARISED = 2
_FEWEST_UNLABELLED = 3  # with no label to go by, 1, 2, 3 must not pass for a sum
_LABELS_IN_A_ROW = 12  # more than there are statistics: a column of such words is data
_MOST_CANDIDATES = 2_000  # each costs a pass over the rows above it


def find_summaries(
    table: Sequence[Cells], columns: Sequence[Column], lines: np.ndarray
) -> tuple[list[int], list[int]]:
    """The rows that summarise others, and those at the end that only sound as if they did."""
    numeric = [column.values for column in columns if column.values.dtype == float]
    labelled = dict(sorted(_labelled(table, columns), key=lambda found: found[0]))
    if len(labelled) > _MOST_CANDIDATES:
        return [], sorted(labelled)
    is_data = np.ones(len(lines), bool)
    is_data[list(labelled)] = False
    end = int(np.flatnonzero(is_data)[-1]) + 1 if is_data.any() else 0
    summaries: list[int] = []
    suspects: list[int] = []
    group_start = 0
    for row, (statistic, misplaced) in labelled.items():
        if summaries and is_data[summaries[-1] : row].any():
            group_start = summaries[-1] + 1
        at_end = 0 < end <= row < end + _LABELS_IN_A_ROW
        spans = (slice(start, row) for start in {0, group_start})
        if (at_end and misplaced) or any(
            _agrees(statistic, [(v[span][is_data[span]], v[row]) for v in numeric])
            for span in spans
        ):
            summaries.append(row)
        elif at_end and summaries and summaries[-1] == row - 1 >= end:
            summaries.append(row)
        else:
            is_data[row] = not at_end or not misplaced
            suspects += [row] * at_end
    if not summaries and not suspects and _ends_in_bare_total(columns, numeric):
        summaries.append(len(lines) - 1)
    return summaries, suspects


def _labelled(
    table: Sequence[Cells], columns: Sequence[Column]
) -> Iterator[tuple[int, tuple[Statistic, bool]]]:
    """Rows with a statistic's name, and whether that stands where a number or a date belongs."""
    statistics = list(_STATISTICS.values())
    has_names = False
    for cells, column in zip(table, columns, strict=True):
        is_text = column.values.dtype == object
        if is_text and has_names:  # only the first column of text names the rows
            continue
        has_names |= is_text
        texts = dict(cells.of_kind(TEXT))
        found = {text: match for text in set(texts.values()) if (match := _LABEL.fullmatch(text))}
        for row, text in texts.items() if found else ():
            if text in found:
                at = next(at for at in range(len(statistics)) if found[text][f"s{at}"])
                yield row, (statistics[at], not is_text)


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
    total, mean = list(_STATISTICS.values())[:2]
    has_several = sum(np.isfinite(stated) for _, stated in varying) > 1
    return _agrees(total, varying, share=1) or (has_several and _agrees(mean, varying, share=1))
