"""The cycles of the polynomial search."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.learn.least_squares import fit_terms
from potgui.learn.polynomial.pool import Pool
from potgui.learn.polynomial.proposals import divisors
from potgui.learn.polynomial.selection import CHEAPER, Market
from potgui.learn.polynomial.space import Monomial, Rows, Space
from potgui.learn.polynomial.survey import has_more_to_show
from potgui.learn.records import Cycle, Model, Stop
from potgui.learn.task import Task

SAMPLE_ROWS = 4000  # a table of over twice this is searched on a sample first, then on all rows
RUNNERS_UP = 30  # losers that stay in the pool
PATIENCE = 2  # cycles without a gain
SHOWN_CANDIDATES = 12


def polynomial(task: Task, inputs: Sequence[Expr] = ()) -> Iterator[Cycle]:
    """As in the paper, a cycle is a model, the ratings of its error, and the terms they lead to.

    `inputs` stand in for the task's own.
    """
    problem = task.problem
    search = _Search(task, inputs or task.inputs)
    if len(problem) > 2 * SAMPLE_ROWS:
        sample = Rows(search.space, problem.sample(SAMPLE_ROWS))
        for cycle in search.cycles(sample):
            yield cycle
        if search.is_exact or not has_more_to_show(sample, search.best, search.model):
            yield search.ended(cycle)
            return
    yield from search.cycles(Rows(search.space, problem))


class _Search:
    def __init__(self, task: Task, inputs: Sequence[Expr]) -> None:
        self.task = task
        steering = task.steering
        constant = [ONE] if steering.allows(ONE) else []
        start = steering.applied_to(task.start.terms if task.start else [])
        # The constant stays in while searching; it is tested when a model is recorded.
        fixed = [*constant, *(term for term in start if steering.is_pinned(term))]
        terms = fit_terms(task.problem, list(dict.fromkeys([*fixed, *start]))).terms
        self.space = Space(task, inputs, terms)
        self.best = [self.space.monomial(term) for term in terms]
        self.fixed = sum(term in fixed for term in terms)
        self.parents = dict(task.start.parents) if task.start else {}
        self.model = self._model(earlier=[])

    def cycles(self, rows: Rows) -> Iterator[Cycle]:
        """Search on these rows. Only a search on all rows ends with a reason."""
        task, space, problem = self.task, self.space, rows.problem
        is_sample = problem is not task.problem
        total = problem.total or 1  # a sample may be constant
        floor = task.exact * total
        # Past half the rows, the best of many candidates fits noise too well to be judged.
        most = min(task.settings.max_terms, len(problem) // 2 + 2, len(problem) - 1)
        working, best_price, stalls = self.best, math.inf, 0
        runners_up: list[Monomial] = []
        while True:
            pool = Pool(rows, working, runners_up, wide=stalls > 0)
            costs = rows.costs(pool.monomials)
            market = Market(
                costs, self.fixed, len(problem), total, floor, most, task.checkpoint, pool.beyond
            )
            if best_price == math.inf and len(working) <= max(most, self.fixed):
                best_price = market.price(pool.span)
            span, beyond = market.improved(pool.span, best_price)
            runners_up = list(pool.best(span, RUNNERS_UP))
            shares = pool.best(pool.span, SHOWN_CANDIDATES)
            candidates = {space.term(monomial): share for monomial, share in shares.items()}
            cycle = replace(self._cycle(), potentials=pool.potentials, candidates=candidates)
            if market.price(span) < best_price - CHEAPER:
                self.best = pool.members(span)
                self.model = self._model(earlier=working)
                working, best_price, stalls = self.best, market.price(span), 0
            else:
                working, stalls = pool.members(beyond), stalls + 1

            if stalls >= PATIENCE and not is_sample:
                yield self.ended(cycle)
                return
            old = set(cycle.model.terms)
            new_terms = tuple(term for term in self.model.terms if term not in old)
            model = replace(cycle.model, parents=self.model.parents)
            yield replace(cycle, model=model, new_terms=new_terms)
            if is_sample and (stalls >= PATIENCE or span.rss <= floor or self.is_exact):
                return
            if self.is_exact:
                yield self.ended(cycle)
                return

    @property
    def is_exact(self) -> bool:
        return self.model.unexplained <= self.task.exact

    def ended(self, last: Cycle) -> Cycle:
        """The final cycle. Unless no error is left, it shows the ratings of the `last`."""
        if self.is_exact:
            return replace(self._cycle(), stop=Stop.EXACT)
        stop = Stop.TERM_LIMIT if len(self.best) >= self.task.settings.max_terms else Stop.NO_GAIN
        return replace(
            self._cycle(), potentials=last.potentials, candidates=last.candidates, stop=stop
        )

    def _cycle(self) -> Cycle:
        return Cycle.of(self.model, len(self.task.problem))

    def _record_parents(self, found: list[Monomial], earlier: list[Monomial]) -> None:
        """A neighbour was made from its stem and an atom, a far term from its two halves."""
        stems = [*earlier, *divisors(earlier)]
        waiting = list(found)
        while waiting:
            whole = waiting.pop()
            if len(whole) < 2 or (term := self.space.term(whole)) in self.parents:
                continue
            atom_for = {whole[:i] + whole[i + 1 :]: whole[i : i + 1] for i in range(len(whole))}
            halves = whole[: len(whole) // 2], whole[len(whole) // 2 :]
            pair = next(((stem, atom_for[stem]) for stem in stems if stem in atom_for), halves)
            self.parents[term] = self.space.term(pair[0]), self.space.term(pair[1])
            waiting += pair

    def _model(self, earlier: list[Monomial]) -> Model:
        """The best terms fitted to all rows, simplest first, with the constant only if it pays."""
        problem, monomials = self.task.problem, self.best
        model = self._fitted(monomials)
        # Of two ways to write one curve, that with (x - 300) has no huge terms that cancel.
        for raw, twin in self.space.shift_of.items():
            if any(len(m) > 1 and (raw in m or twin in m) for m in monomials):
                moved = [
                    tuple(sorted(twin if atom == raw else atom for atom in m)) for m in monomials
                ]
                other = self._fitted(moved)
                if other.unexplained <= max(model.unexplained * (1 + 1e-6), self.task.exact):
                    monomials, model = moved, other
        terms = model.terms
        if len(terms) > 1 and terms[0] == ONE and not self.task.steering.is_pinned(ONE):
            without = model.unexplained + model.features[0].importance
            growth = len(problem) ** (1 / len(problem))  # the error that costs log(rows)
            if without <= max(model.unexplained * growth, self.task.exact):
                model = fit_terms(problem, terms[1:])
        self._record_parents(monomials, earlier)
        return replace(model, parents=dict(self.parents))

    @np.errstate(all="ignore")  # a coefficient beyond a float is refused with a message
    def _fitted(self, monomials: list[Monomial]) -> Model:
        ordered = sorted(set(monomials), key=lambda monomial: (len(monomial), monomial))
        return fit_terms(self.task.problem, [self.space.term(monomial) for monomial in ordered])
