"""The default method: the polynomial and law searches before one jury."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from potgui.formula.algebra import is_monomial
from potgui.formula.tree import Call
from potgui.learn.least_squares import standardised
from potgui.learn.laws.method import GUIDE_TERMS, LawSearch
from potgui.learn.laws.weighting import weighted_for
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle
from potgui.learn.surface import surface
from potgui.learn.task import Task

LOG_ROWS = 100
DECADE = 10
QUICK_CYCLES = 2  # of the law search, before a long polynomial is finished


def auto(task: Task) -> Iterator[Cycle]:
    """Each search gets a short turn first, since an exact formula makes the other needless."""
    search = LawSearch(task)
    jury, errors = search.jury, search.jury.errors[0]
    polynomials, laws = _polynomials(search, errors), search.cycles()
    for cycle in polynomials:
        yield cycle
        if len(search.guide.terms) >= GUIDE_TERMS:
            break
    if not search.is_final():
        _hear_surface(search, errors)
        yield from islice(laws, QUICK_CYCLES)
        if not search.is_final():
            yield from polynomials
            yield from _in_logs(search, errors)
        if jury.leader.is_polynomial and jury.leader.model.errors != errors:
            errors = jury.leader.model.errors
            yield from _polynomials(search, errors)
            _hear_surface(search, errors)
        yield from laws
    yield search.last_cycle()


def _in_logs(search: LawSearch, errors: str) -> Iterator[Cycle]:
    """One cycle: a polynomial in which each skewed input is replaced by its logarithm."""
    task = replace(search.task, problem=weighted_for(search.jury.problem, errors), start=None)
    if len(task.problem) < LOG_ROWS or "log" not in task.settings.functions:
        return
    inputs = [
        Call("log", x) if _is_skewed(search.task.problem.values(x)) else x for x in task.inputs
    ]
    if inputs != task.inputs and not search.jury.is_exact:
        *_, last = polynomial(task, inputs)
        search.jury.hear_polynomial(last.model, succeeds=False)
        search.guide = min(search.guide, last.model, key=lambda model: model.unexplained)
        yield search.cycle()


def _is_skewed(values: np.ndarray) -> bool:
    """Whether it spans a decade, and its logarithm is spread more evenly."""
    if not 0 < DECADE * values.min() <= values.max():
        return False
    plain, logged = np.abs(
        np.mean(standardised(np.array([values / values.max(), np.log(values)])) ** 3, axis=1)
    )
    return bool(logged < plain - 0.1)


def _hear_surface(search: LawSearch, errors: str) -> None:
    task = replace(search.task, problem=weighted_for(search.task.problem, errors))
    if found := surface(task, search.jury.pinned):
        search.jury.hear_surface(found.terms, found.cost)


def _polynomials(search: LawSearch, errors: str) -> Iterator[Cycle]:
    """The polynomial search's cycles, each with the jury's leader as its model."""
    task, heard = search.task, None
    start = task.start if task.start and all(map(is_monomial, task.start.terms)) else None
    for cycle in polynomial(replace(task, problem=weighted_for(task.problem, errors), start=start)):
        if cycle.model.terms != heard:
            succeeds = errors == search.jury.errors[0]
            search.jury.hear_polynomial(cycle.model, succeeds)
            heard, search.guide = cycle.model.terms, cycle.model
        yield replace(
            search.cycle(),
            potentials=cycle.potentials,
            candidates=cycle.candidates,
            new_terms=cycle.new_terms,
        )
