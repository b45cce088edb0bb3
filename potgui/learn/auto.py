"""The default method: a contest of all the searches, held again without any gross outliers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from potgui.learn.contest import contest
from potgui.learn.laws.jury import Jury
from potgui.learn.laws.method import LawSearch
from potgui.learn.outliers import Omission, gross_outliers
from potgui.learn.records import Cycle, Stop
from potgui.learn.refit import refit
from potgui.learn.swaying import swaying_outliers
from potgui.learn.task import Task

# A formula that explains the odd rows too may cost this much more, which is less than any term.
NEAR_TIE = 8.0
SHOWN = 5  # a repeated contest yields one cycle in so many, to stay within the cycle limit


def auto(task: Task) -> Iterator[Cycle]:
    """Outliers have no say in the terms, but the constants are always fitted to all rows."""
    first = search = LawSearch(task)
    yield from contest(first)
    problem, last = task.problem, first.last_cycle()
    omission = Omission(problem, (), last.model)
    while (places := swaying_outliers(omission, search)) != omission.places:
        search = LawSearch(replace(task, problem=problem.without(places)))
        for cycle in islice(contest(search), None, None, SHOWN):
            yield replace(last, potentials=cycle.potentials, candidates=cycle.candidates, stop=None)
        cycle = search.last_cycle()
        omission = Omission(problem, places, cycle.model)
        if not np.isfinite(problem.values(cycle.model.formula)).all():
            break
        if omission.are_gross.any() and not _is_as_good(first.jury, search.jury):
            last = _on_all_rows(cycle, task)
    yield last


def _is_as_good(rival: Jury, jury: Jury) -> bool:
    """Whether the rival's leader is about as cheap as the jury's own, on the jury's rows."""
    model = rival.leader.model
    cost = rival.leader.price - rival.misfit_of(model)
    return jury.misfit_of(model) + cost < jury.leader.price + NEAR_TIE


def _on_all_rows(cycle: Cycle, task: Task) -> Cycle:
    terms, errors = cycle.model.terms, cycle.model.errors
    model = refit(task.problem, terms, errors, task.checkpoint)
    # A law may swallow an outlier, as by moving a pole to it. It then keeps its inner constants.
    if not len(gross_outliers(task.problem, model)):
        model = refit(task.problem, terms, errors, task.checkpoint, steps=0)
    fitted = Cycle.of(replace(model, parents=cycle.model.parents), len(task.problem))
    return replace(
        cycle,
        model=fitted.model,
        residual=fitted.residual,
        coefficients=fitted.coefficients,
        stop=Stop.NO_GAIN,
    )
