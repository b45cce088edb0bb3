"""One round of the search: a pool grows on a sample of rows, and its best go before the jury."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from weakref import proxy

from potgui.formula.algebra import signature
from potgui.formula.tree import Expr, add, free_numbers, inputs_of
from potgui.learn.laws.cost import (
    fitted_numbers,
    form,
    operations,
    polynomial_degree,
    size,
    summand_count,
)
from potgui.learn.laws.domain import hazard
from potgui.learn.laws.jury import Jury
from potgui.learn.laws.pool import Pool
from potgui.learn.laws.rewrites import distributed, rewritten
from potgui.learn.laws.rows import Meter, Rows
from potgui.learn.laws.screening import sample
from potgui.learn.laws.seeds import first_shapes
from potgui.learn.laws.settle import WORTH_SETTLING, Law, law, settled, shortened
from potgui.learn.laws.shape import Shape
from potgui.learn.laws.translate import to_shape, to_terms
from potgui.learn.problem import Problem
from potgui.learn.records import Ratings
from potgui.learn.weighting import blended, reweighted, weighted_for

SETTLING_ROWS = 2000
LONG = 4  # fitted numbers
ELITE = 4  # shapes of each level of cost that go on to the next round
CONTENDERS = 2  # of each ranking are heard in a cycle
SHOWN_CANDIDATES = 12
SHORTENING_WORK = 400_000


@dataclass(frozen=True)
class Plan:
    atoms: tuple[Expr, ...]  # the columns of the shapes
    pinned: tuple[Expr, ...]
    rows: int
    blend: float  # how the rows are weighted: see `weighting.blended`
    variant: int  # each draws other rows and, after the first, prefers other pieces


@dataclass(frozen=True)
class Contender:
    law: Law
    errors: str
    price: float


class Hunt:
    """`known` are formulas to start from, each as its terms."""

    def __init__(self, jury: Jury, meter: Meter, plan: Plan, known: Iterable[list[Expr]]) -> None:
        self.jury, self.meter, self.plan = jury, meter, plan
        self.settling = sample(jury.problem, SETTLING_ROWS, plan.atoms)
        self.courts = {kind: self._rows(weighted_for(self.settling, kind)) for kind in jury.errors}
        few = sample(self.settling, plan.rows, plan.atoms, plan.variant)
        self.rows = self._rows(reweighted(few, blended(few.y, plan.blend)))
        # With no cycle of references, a pool's memory is freed as soon as its hunt is over.
        self.pool = Pool(self.rows, partial(Hunt._allows, proxy(self)), plan.variant)
        self.heard: set[Hashable] = set()
        self.best: Contender | None = None
        self.pool.sow([*first_shapes(self.rows), *filter(None, map(self._shape, known))])

    def _rows(self, problem: Problem) -> Rows:
        return Rows(problem, self.plan.atoms, self.plan.pinned, self.jury.task, self.meter)

    def _shape(self, terms: list[Expr]) -> Shape:
        """Of those terms that are not pinned and need no other columns."""
        inputs = set(inputs_of(self.plan.atoms))
        loose = (term for term in terms if not self.jury.task.steering.is_pinned(term))
        usable = [term for term in loose if inputs.issuperset(inputs_of([term]))]
        return to_shape(add(*usable), self.plan.atoms) if usable else ()

    def _terms(self, shape: Shape) -> list[Expr]:
        """None of them if, as they are written out, a constant reaches the ends of a float."""
        try:
            return to_terms(shape, self.plan.atoms, self.rows)
        except (ArithmeticError, ValueError):
            return []

    def _allows(self, shape: Shape) -> bool:
        settings, steering = self.jury.task.settings, self.jury.task.steering
        if size(shape) > settings.max_size or not operations(shape) <= settings.functions:
            return False
        if summand_count(shape) + len(self.plan.pinned) > settings.max_terms:
            return False
        if polynomial_degree(shape) > settings.max_degree:
            return False
        if fitted_numbers(shape) > len(self.settling) // 2 + 1:  # more would fit any rows
            return False
        if not steering.pruned:
            return True
        # A pruned term must not come back inside a bracket.
        forms = [shape, *rewritten(shape, self.rows, (distributed,))]
        return all(steering.allows(term) for one in forms for term in self._terms(one))

    def advance(self, work: float) -> None:
        """Search on for this much work, or until a shape is exact."""
        end = self.meter.work + work
        while self.meter.work < end and not self.pool.has_news:
            self.pool.step()
        self.pool.has_news = False
        # A gain that is too small to pay on the sample may pay on all rows.
        for trust in sorted({self.rows.count, len(self.settling)}):
            for entry in self.pool.ranked(trust)[:CONTENDERS]:
                self._hear(entry.law)
        # Near the noise, the pool's low trust in its rows undoes small gains of short shapes.
        if self.is_quiet():
            for found in self.pool.elite(CONTENDERS):
                self._hear(found)
        # Only the jury refits pinned terms, which may make a short shape as good as a long one.
        if any(map(free_numbers, self.plan.pinned)):
            for found in self.pool.elite(1):
                if self._is_unheard(found, "with pins"):
                    self.jury.hear_law(self._terms(found.shape), found.cost + self._risk(found))

    def _is_unheard(self, found: Law, hearing: str = "") -> bool:
        count = len(self.heard)
        self.heard.add(
            (hearing, form(found.shape), round(math.log(found.rss + self.rows.floor), 1))
        )
        return len(self.heard) > count

    def _risk(self, found: Law) -> float:
        return len(self.jury.problem) * _hazard(found)

    def _hear(self, found: Law) -> None:
        """Fit and settle a law on more rows, with each kind of error."""
        if not self._is_unheard(found):
            return
        first = self._cheapest((law(found.shape, rows), kind) for kind, rows in self.courts.items())
        if not first or (self.best and first.price > self.best.price + WORTH_SETTLING):
            return
        rows = self.courts[first.errors]
        relaxed = law(first.law.shape, rows, relaxed=True) if first.law.rss > rows.floor else None
        options = [
            settled(start, rows.count, patient=True) for start in (first.law, relaxed) if start
        ]
        options += [self._shortened(one) for one in options if one.rss <= rows.floor]
        self._submit([first.law, *options], first.errors)

    def finish(self) -> None:
        """Shorten the best law as far as that pays."""
        if self.best:
            self._submit([self._shortened(self.best.law)], self.best.errors)

    def _shortened(self, found: Law) -> Law:
        return shortened(found, self._allows, SHORTENING_WORK)

    def _submit(self, options: Sequence[Law], errors: str) -> None:
        best = self._cheapest((one, errors) for one in options if self._allows(one.shape))
        if best and not (self.best and self.best.price <= best.price):
            self.best, shape = best, best.law.shape
            self.meter.charge(300 * best.law.fit.layout.work)
            self.jury.hear_law(self._terms(shape), best.law.cost + self._risk(best.law))

    def _cheapest(self, options: Iterable[tuple[Law | None, str]]) -> Contender | None:
        priced = (Contender(one, kind, self._price(one, kind)) for one, kind in options if one)
        return min(priced, key=lambda contender: contender.price, default=None)

    def _price(self, found: Law, errors: str) -> float:
        rows = self.courts[errors]
        fitted = (rows.y - found.fit.residual) / rows.weights
        cost = found.cost + rows.count * _hazard(found)
        return self.jury.price(self.settling, fitted, errors, fitted_numbers(found.shape), cost)

    def is_quiet(self) -> bool:
        """Whether the best shape that has been rated leaves only noise."""
        for entry in self.pool.ranked(self.rows.count)[:3]:
            if entry.growths:
                # A long shape may stand in for a sum that is still among the seeds.
                is_sure = self.pool.seeding == math.inf or fitted_numbers(entry.law.shape) < LONG
                return entry.is_quiet and is_sure
        return False

    def elite(self, count: int = ELITE) -> list[list[Expr]]:
        return [self._terms(found.shape) for found in self.pool.elite(count)]

    def candidates(self) -> Ratings:
        """The pieces that would remove most of the error of the best shape that has been rated."""
        growths = next((e.growths for e in self.pool.ranked(self.rows.count) if e.growths), [])
        best = {(g.pieces, g.index): g for g in sorted(growths, key=lambda g: g.share)}
        shown = sorted(best.values(), key=lambda g: -g.share)[:SHOWN_CANDIDATES]
        rated = [(term, g.share) for g in shown for term in self._terms((g.piece,))[:1]]
        best_of_form = {signature(term): term for term, _ in reversed(rated)}
        return {term: share for term, share in rated if best_of_form[signature(term)] is term}


def _hazard(found: Law) -> float:
    """An exact law has shown whatever poles it has."""
    rows = found.fit.layout.rows
    return 0.0 if found.rss <= rows.floor else hazard(found.shape, rows)
