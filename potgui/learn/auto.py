"""The default method: the polynomial and law searches before one jury."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from potgui.formula.algebra import is_monomial
from potgui.learn.laws.method import GUIDE_TERMS, LawSearch
from potgui.learn.laws.weighting import weighted_for
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle
from potgui.learn.task import Task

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
        yield from islice(laws, QUICK_CYCLES)
        if not search.is_final():
            yield from polynomials
        if jury.leader.is_polynomial and jury.leader.model.errors != errors:
            yield from _polynomials(search, jury.leader.model.errors)
        yield from laws
    yield search.last_cycle()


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
