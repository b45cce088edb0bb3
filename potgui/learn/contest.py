"""The searches for polynomials, surfaces and laws, taking turns before one jury."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from potgui.formula.tree import Call, Expr
from potgui.learn.laws.method import GUIDE_TERMS, ROUGH, SHORT_TABLE, LawSearch
from potgui.learn.least_squares import standardised
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle
from potgui.learn.surface import surface
from potgui.learn.weighting import weighted_for

QUICK_CYCLES = 2  # of the law search, before a long polynomial is finished
LOG_ROWS = 100  # with fewer, new rows may well hold a zero that these lack
DECADE = 10  # over a narrower range, a logarithm is too like a short polynomial
LESS_SKEWED = 0.1  # a smaller fall in skewness is chance


def contest(search: LawSearch) -> Iterator[Cycle]:
    """Each search gets a short turn first, since an exact formula makes the others needless."""
    jury, errors = search.jury, search.jury.errors[0]
    polynomials, laws = _polynomials(search, errors), search.cycles()
    for cycle in polynomials:
        yield cycle
        if len(search.guide.terms) >= GUIDE_TERMS:
            break
    if search.is_final():
        return
    _hear_surface(search, errors)
    yield from islice(laws, QUICK_CYCLES)
    if not search.is_final():
        yield from polynomials
        _hear_logarithms(search, errors)
    if jury.leader.is_polynomial and jury.leader.model.errors != errors:
        errors = jury.leader.model.errors
        yield from _polynomials(search, errors)
        _hear_surface(search, errors)
    yield from laws


def _polynomials(search: LawSearch, errors: str) -> Iterator[Cycle]:
    """The polynomial search's cycles, each with the jury's leader as its model."""
    task, heard = search.task, None
    start = task.start if task.start and task.start.is_polynomial else None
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


def _hear_surface(search: LawSearch, errors: str) -> None:
    if len(search.task.problem) >= SHORT_TABLE and search.guide.unexplained < ROUGH:
        return  # so many rows and so little noise leave no doubt about any term that matters
    task = replace(search.task, problem=weighted_for(search.task.problem, errors))
    if found := surface(task, search.jury.pinned):
        search.jury.hear_surface(found.terms, found.cost)


def _hear_logarithms(search: LawSearch, errors: str) -> None:
    """A polynomial in which each skewed input is replaced by its logarithm."""
    task, jury = search.task, search.jury
    if len(task.problem) < LOG_ROWS or "log" not in task.settings.functions or jury.is_exact:
        return
    inputs: list[Expr] = [
        Call("log", node) if _is_skewed(task.problem.values(node)) else node for node in task.inputs
    ]
    if inputs != task.inputs:
        sampled = replace(task, problem=weighted_for(jury.problem, errors), start=None)
        *_, last = polynomial(sampled, inputs)
        jury.hear_polynomial(last.model, succeeds=False)
        search.guide = min(search.guide, last.model, key=lambda model: model.unexplained)


def _is_skewed(values: np.ndarray) -> bool:
    """Whether they span a decade, and their logarithms are spread more evenly."""
    if not 0 < values.min() <= values.max() / DECADE:
        return False
    both = standardised(np.array([values / values.max(), np.log(values)]))
    plain, logged = np.abs(np.mean(both * np.square(both), axis=1))
    return bool(logged < plain - LESS_SKEWED)
