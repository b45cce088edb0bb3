"""The gross outliers that may have had a say in a search's result.

One that has bought a term fits well, so simpler formulas are asked too. They are believed only if
they fit the other rows about as well, or if the result has a constant only for those rows. Neither
is so at a real peak or a steep end.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.tree import ONE, free_numbers
from potgui.learn.laws.jury import MOST_ROWS
from potgui.learn.laws.method import LawSearch
from potgui.learn.linearised import Linearised
from potgui.learn.outliers import (
    GROSS,
    MOST_OUTLIERS,
    SHORT_TABLE,
    Omission,
    omitting,
    set_aside,
    worst_rows,
)
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Model

# A row sways a search if it has this leverage, or this share of the squared error.
HIGH_LEVERAGE, LARGE_SHARE = 0.5, 0.05
ALONE = 0.98  # a row of this leverage has a constant to itself
AS_WELL = 3.0  # times the scatter of the result, which has bent to the noise as well
APART = 4.0  # times the largest error of the other rows
SUPPORTED = 4  # standard errors between a constant and zero


@np.errstate(all="ignore")
def swaying_outliers(result: Omission, search: LawSearch) -> tuple[int, ...]:
    """The places of the rows that `result` omits, and of any more. `search` has found it."""
    problem, model = result.problem, result.model
    if len(problem) > MOST_ROWS and not _has_large_error(result):
        return result.places
    if search.jury.is_exact and result.fit.leverages.max() < ALONE:
        return result.places

    def refits(last: Omission) -> Iterator[Omission | None]:
        return map(last.also, _large_errors(last.fit))

    def searches(last: Omission) -> Iterator[Omission]:
        suspects = dict.fromkeys([*_large_errors(last.fit), *_high_leverage(last.fit)])
        for same in filter(None, map(last.also, suspects)):
            yield same
            if len(problem) < SHORT_TABLE or not _is_supported(same.model):
                with suppress(PotguiError):  # its coefficients may be beyond a float
                    *_, end = polynomial(replace(search.task, problem=same.fit.problem, start=None))
                    yield replace(same, model=end.model)

    def is_needed(places: tuple[int, ...]) -> bool:
        same = omitting(problem, places, model.terms, model.errors)
        return not (same and _is_supported(same.model))

    opinions = [set_aside(result, searches)]
    if len(problem) < SHORT_TABLE or _high_leverage(result.fit):
        rivals = [search.guide.terms, *(search.hunt.elite(1) if search.hunt else ())]
        fits = filter(None, (omitting(problem, result.places, t, model.errors) for t in rivals))
        opinions += [set_aside(rival, refits) for rival in fits]
    is_law = not model.is_polynomial
    for opinion in sorted(filter(_stands_out, filter(None, opinions)), key=lambda one: one.scatter):
        if opinion.scatter < AS_WELL * result.scatter or (is_law and is_needed(opinion.places)):
            return opinion.places
    if is_law and result.fit.leverages.max() > ALONE and len(result.places) < MOST_OUTLIERS:
        places = (*result.places, int(result.kept[result.fit.leverages.argmax()]))
        same = omitting(problem, places, model.terms, model.errors)
        if same and (len(problem) < SHORT_TABLE or not _is_supported(same.model)):
            return places
    return result.places


def _stands_out(omission: Omission) -> bool:
    """Errors that trail off row by row are an approximation's, and no mistakes."""
    worst_kept = np.abs(omission.fit.studentised).max()
    return bool(worst_kept < GROSS or omission.deviations.max() > APART * worst_kept)


def _has_large_error(result: Omission) -> bool:
    """A quick test for a long table, where one row seldom has much leverage."""
    problem = result.problem
    errors = problem.errors(problem.values(result.model.formula))
    squares = np.square(np.delete(errors, result.places))
    return bool(squares.max() > LARGE_SHARE * squares.sum())


def _large_errors(fit: Linearised) -> list[int]:
    return worst_rows(fit, math.sqrt(LARGE_SHARE * fit.freedom), count=2)


def _high_leverage(fit: Linearised) -> list[int]:
    return [int(fit.leverages.argmax())] * bool(fit.leverages.max() > HIGH_LEVERAGE)


def _is_supported(model: Model) -> bool:
    """Whether the rows call for each constant, the added one aside."""
    constants = [(f.coefficient, f.std_error) for f in model.features if f.term != ONE]
    constants += [(float(n.value), n.std_error or 0) for n in free_numbers(model.formula)]
    return not model.spent and all(abs(value) > SUPPORTED * error for value, error in constants)
