"""The best formula of each size, and those that the data cannot tell from the present one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from potgui.analysis.uncertainty import linearised
from potgui.errors import PotguiError
from potgui.formula.algebra import is_monomial, signature, without_coefficient
from potgui.formula.rewriting import without
from potgui.formula.tree import (
    ONE,
    Call,
    Column,
    Expr,
    Level,
    Number,
    column_names,
    evaluate,
    free_numbers,
    operands,
    walk,
)
from potgui.learn.problem import Problem
from potgui.learn.records import Model
from potgui.learn.refit import refit
from potgui.learn.tameness import moved_columns, stretched
from potgui.parallel import Checkpoint
from potgui.result import Result
from potgui.run import Run

NEAR_TIE = 6.0  # twice the log of the likelihood ratio; the data favour neither by 20 to 1
NOTICEABLE = 1e-3  # a share of the error
SAME = 0.01  # of the error, between two fits of one curve
MOST_ROWS = 5000  # formulas are compared on this many
SEARCHED_SIZES = 12  # polynomials of up to so many terms get a search of their own
RIVALS = 3  # candidates that are added, to show that more terms gain little
LONGER = 2  # a polynomial is listed beside a better law while it is at most this much larger
STEPS = 30

Terms = Sequence[Expr]


@dataclass(frozen=True, eq=False)
class Alternative:
    model: Model
    size: int  # its columns, functions and constants, counted at each use
    error: float  # the RMSE; with relative errors, as a share of the target
    is_present: bool
    is_near_tie: bool

    def rivals(self, model: Model) -> bool:
        """Whether it fits as well as that, with no more parts and no more constants."""
        own, other = (len(free_numbers(one.free_formula)) for one in (self.model, model))
        return self.is_near_tie and self.size <= size(model) and own <= other


def size(model: Model) -> int:
    nodes = (node for term in model.terms for node in walk(term))
    counted = (
        node.free if isinstance(node, Number) else isinstance(node, Column | Level | Call)
        for node in nodes
    )
    return len(model.terms) + sum(counted)


def alternatives(result: Result, checkpoint: Checkpoint = lambda: None) -> list[Alternative]:
    """By size: each that is better than all smaller ones, the near-ties, and the present formula.

    `result.with_terms(one.model.terms)` adopts one.
    """
    problem = result.problem.sample(MOST_ROWS)
    fit = linearised(replace(result, problem=problem))
    unit = 1 if fit.is_relative else problem.y_scale

    def rated(model: Model) -> Alternative:
        errors = (problem.y - problem.values(model.formula)) * fit.roots
        rss = max(float(errors @ errors), fit.negligible)
        evidence = fit.freedom * abs(math.log(rss / max(fit.rss, fit.negligible)))
        is_present = model is result.model
        error = math.sqrt(rss / len(problem)) * unit
        is_near_tie = evidence < NEAR_TIE and not is_present
        return Alternative(model, size(model), error, is_present, is_near_tie)

    shelf = _Shelf(result, problem, checkpoint)
    shelf.stock()
    others = (one for one in shelf.models.values() if not _is_rewording(one, result.model, problem))
    ranked = sorted(map(rated, others), key=lambda one: (one.size, not one.is_present, one.error))
    chosen: list[Alternative] = []
    for one in ranked:
        is_usual = one.model.is_polynomial and one.size <= size(result.model) + LONGER
        peers = [other for other in chosen if not is_usual or other.model.is_polynomial]
        is_better = all(one.error < other.error * (1 - NOTICEABLE) for other in peers)
        if is_better or one.is_present or one.rivals(result.model):
            chosen.append(one)
    return chosen


def _is_rewording(model: Model, other: Model, problem: Problem) -> bool:
    """Whether it is the other one in another form: then they agree beyond the rows too."""
    beyond = moved_columns(problem, other.formula, stretched)
    first, second = (evaluate(one.formula, beyond, len(problem)) for one in (model, other))
    return model is not other and np.allclose(first, second, 1e-9, SAME * other.rmse, True)


class _Shelf:
    """Formulas near the result's and on the way to it, one of each form."""

    def __init__(self, result: Result, problem: Problem, checkpoint: Checkpoint) -> None:
        self.result, self.problem, self.checkpoint = result, problem, checkpoint
        self.models = {_form(result.model.terms): result.model}

    def stock(self) -> None:
        result, terms = self.result, self.result.model.terms
        for cycle in result.cycles:
            for rival in (cycle.model.terms, *cycle.rivals):
                self.add(rival)
        # The best of countless curves always fits some noise, so only products are added.
        rated = (list(cycle.candidates) for cycle in reversed(result.cycles))
        rivals = next((r for r in rated if r and all(map(is_monomial, r))), [])[:RIVALS]
        for count in range(1, len(rivals) + 1):
            self.add([*terms, *rivals[:count]])
        smaller: Model | None = result.model
        while smaller:
            smaller = self.shrunk(smaller)
        for count in range(2, SEARCHED_SIZES + 1):
            if (found := self.polynomial(count)) is None or len(found.terms) < count - 1:
                break
        if len(terms) <= SEARCHED_SIZES and result.model.is_polynomial:
            for term in terms:
                self.replace_term(term)

    def add(self, terms: Terms) -> Model | None:
        terms = self.result.steering.applied_to(list(dict.fromkeys(terms)))
        if terms and (form := _form(terms)) not in self.models:
            with suppress(PotguiError):  # it is undefined in a row
                model = refit(self.problem, terms, self.result.model.errors, self.checkpoint, STEPS)
                self.models.setdefault(form := _form(model.terms), model)
        return self.models.get(form) if terms else None

    def shrunk(self, model: Model) -> Model | None:
        """The best of the formulas that are one cut smaller."""
        options = filter(None, map(self.add, _cuts(model)))
        smaller = (one for one in options if size(one) < size(model))
        return min(smaller, key=lambda one: one.unexplained, default=None)

    def polynomial(self, count: int, start: Result | None = None) -> Model | None:
        """The best polynomial of at most so many terms."""
        settings = replace(self.result.settings, method="polynomial", max_terms=count)
        with suppress(PotguiError):
            steering = (start or self.result).steering
            found = Run(self.problem, settings, steering, start).finished(self.checkpoint)
            return self.add(found.model.terms)
        return None

    def replace_term(self, term: Expr) -> None:
        """With the best stand-in for this term, which shows whether the data single it out."""
        if term != ONE and not self.result.steering.is_pinned(term):
            with suppress(PotguiError):
                start = replace(self.result, problem=self.problem).prune(term)
                self.polynomial(len(self.result.model.terms), start)


def _cuts(model: Model) -> Iterator[Terms]:
    """Without its weakest terms, or without one part of a law."""
    weakest = sorted(model.features, key=lambda f: (f.term == ONE, f.importance))
    many = len(weakest) // 10 + 1  # a very long formula shrinks in strides
    for first in range(min(len(weakest), 2)):
        dropped = [feature.term for feature in weakest[first : first + many]]
        yield [term for term in model.terms if term not in dropped] or [ONE]
    for law in (term for term in model.terms if not is_monomial(term)):
        parts = (part for node in walk(law) for part in operands(node) if column_names(part))
        for part in dict.fromkeys(parts):
            rest = without_coefficient(without(law, part) or ONE)
            yield [rest if term == law else term for term in model.terms]


def _form(terms: Terms) -> object:
    return frozenset(Counter(map(signature, terms)).items())
