"""The default method: the polynomial and law searches before one jury."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from potgui.learn.laws.jury import Jury
from potgui.learn.laws.method import GUIDE_TERMS, LawSearch, is_sparse
from potgui.learn.laws.translate import is_monomial
from potgui.learn.laws.weighting import reweighted, sizes
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle
from potgui.learn.task import Task

QUICK_CYCLES = 2  # of the law search, before a long polynomial is finished


def auto(task: Task) -> Iterator[Cycle]:
    """Each search gets a short turn first, since an exact formula makes the other needless."""
    jury = Jury(task)
    search = LawSearch(task, jury)
    polynomials, laws = _polynomials(search, jury.errors[0]), search.cycles()
    for cycle in polynomials:
        yield cycle
        if len(search.guide.terms) >= GUIDE_TERMS:
            break
    if not (jury.is_exact and is_sparse(jury.leader.model)):
        yield from islice(laws, QUICK_CYCLES)
    if not jury.is_exact:
        yield from polynomials
        if jury.leader.is_polynomial and jury.leader.model.errors != jury.errors[0]:
            yield from _polynomials(search, jury.leader.model.errors)
        yield from laws
    yield search.last_cycle()


def _polynomials(search: LawSearch, errors: str) -> Iterator[Cycle]:
    """The polynomial search's cycles, each with the jury's leader as its model."""
    task, jury = search.task, search.jury
    problem = task.problem
    if errors == "relative":
        problem = reweighted(problem, sizes(problem.y))
    start = task.start if task.start and all(map(is_monomial, task.start.terms)) else None
    heard = None
    for cycle in polynomial(replace(task, problem=problem, start=start)):
        if cycle.model is not heard:
            heard = search.guide = cycle.model
            if jury.hear(heard.terms):
                jury.leader = replace(
                    jury.leader, model=replace(jury.leader.model, parents=heard.parents)
                )
        yield replace(search.cycle(), potentials=cycle.potentials, candidates=cycle.candidates)
