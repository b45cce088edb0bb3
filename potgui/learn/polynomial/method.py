"""The cycles of the polynomial search."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.learn.least_squares import fit_terms, standardised
from potgui.learn.polynomial import proposals
from potgui.learn.polynomial.selection import CHEAPER, Market
from potgui.learn.polynomial.space import Monomial, Rows, Space
from potgui.learn.polynomial.span import Span
from potgui.learn.problem import Problem
from potgui.learn.records import Cycle, Model, Stop
from potgui.learn.task import Task

SAMPLE_ROWS = 4000  # a table of over twice this is searched on a sample first, then on all rows
POOL_CELLS = 20_000_000  # candidates times rows, which bounds the memory
NEIGHBOURS = 150
FAR_TERMS = 12  # of each degree
RUNNERS_UP = 30  # losers that stay in the pool
OVERSHOOT = 3  # terms tried past the cheapest model, since some pay only together
PATIENCE = 2  # cycles without a gain
SHOWN_CANDIDATES = 12


def polynomial(task: Task) -> Iterator[Cycle]:
    problem = task.problem
    search = _Search(task)
    if len(problem) > 2 * SAMPLE_ROWS:
        for cycle in search.cycles(problem.sample(SAMPLE_ROWS)):
            yield replace(cycle, stop=None)
    yield from search.cycles(problem)


class _Search:
    def __init__(self, task: Task) -> None:
        self.task = task
        steering = task.steering
        constant = [ONE] if steering.allows(ONE) else []
        start = steering.applied_to(task.start.terms if task.start else [])
        # The constant stays in while searching; it is tested when a model is recorded.
        fixed = [*constant, *(term for term in start if steering.is_pinned(term))]
        terms = fit_terms(task.problem, list(dict.fromkeys([*fixed, *start]))).terms
        self.space = Space(task, terms)
        self.best = [self.space.monomial(term) for term in terms]
        self.fixed = sum(term in fixed for term in terms)
        self.runners_up: list[Monomial] = []
        self.parents = dict(task.start.parents) if task.start else {}
        self.shown = task.start.terms if task.start else []

    def cycles(self, problem: Problem) -> Iterator[Cycle]:
        rows = Rows(self.space, problem)
        floor = self.task.exact * problem.total + 1e-300
        # Past half the rows, the best of many candidates fits noise too well to be judged.
        most = min(self.task.settings.max_terms, len(problem) // 2 + 1)
        working, best_price, stalls = self.best, math.inf, 0
        model: Model | None = None
        while True:
            ratings, pool = self._pool(rows, working, wide=stalls > 0)
            market = Market(
                rows.costs(pool), self.fixed, len(problem), floor, most, self.task.checkpoint
            )
            places = {monomial: place for place, monomial in enumerate(pool)}
            span = Span.of(
                rows.unit_columns(pool), tuple(map(places.__getitem__, working)), problem.response
            )
            candidates = self._shares(pool, span, SHOWN_CANDIDATES)
            if model is None:
                best_price = market.price(span)
            span, beyond = _improved(market, span)
            improved = market.price(span) < best_price - CHEAPER
            stalls = 0 if improved else stalls + 1
            self.runners_up = list(self._shares(pool, span, RUNNERS_UP))
            if improved:
                found = [pool[place] for place in span.members]
                self._record_parents(found, working)
                self.best, best_price = found, market.price(span)
            if improved or model is None:
                model = self._model()
            working = [pool[place] for place in (span if improved else beyond).members]

            stop = None
            if (improved and span.rss <= floor) or model.unexplained <= self.task.exact:
                stop = Stop.EXACT
            elif stalls >= PATIENCE:
                full = len(self.best) >= self.task.settings.max_terms
                stop = Stop.TERM_LIMIT if full else Stop.NO_GAIN
            yield Cycle(
                model=model,
                residual=len(self.task.problem) * model.unexplained,
                coefficients={feature.term: feature.coefficient for feature in model.features},
                potentials=ratings,
                candidates={self.space.term(m): share for m, share in candidates.items()},
                new_terms=tuple(term for term in model.terms if term not in self.shown),
                stop=stop,
            )
            self.shown = model.terms
            if stop:
                return

    def _pool(
        self, rows: Rows, working: list[Monomial], wide: bool
    ) -> tuple[dict[Expr, float], list[Monomial]]:
        """The potentials, and the candidates of this cycle with the working model's terms."""
        space, problem = self.space, rows.problem
        columns = rows.unit_columns(working)
        residual = Span.of(columns, tuple(range(len(working))), problem.response).residual
        pull = residual * problem.root_weights
        pull = (pull / (np.abs(pull).max() + 1e-300)).astype(np.float32)
        of_inputs = proposals.potentials(rows.standard_squares[: space.input_count], residual)
        ratings = dict(zip(space.atoms, of_inputs.tolist(), strict=False))
        of_terms = proposals.potentials(standardised(standardised(columns) ** 2), residual)
        ratings |= {
            space.term(m): p for m, p in zip(working, of_terms.tolist(), strict=True) if len(m) > 1
        }

        room = max(POOL_CELLS // len(problem), 24)
        stems = list(dict.fromkeys([(), *working, *proposals.divisors(working)]))
        near = proposals.neighbours(
            rows, stems, pull, min(NEIGHBOURS + 4 * len(working), room // 2)
        )
        far: list[Monomial] = []
        if space.input_count:
            reach = proposals.WIDE_REACH if wide else proposals.USUAL_REACH
            far = proposals.far_terms(
                rows, np.argsort(-of_inputs, kind="stable"), pull, reach, FAR_TERMS
            )
        if space.shift_of:
            far += [tuple(sorted(space.shift_of.get(place, place) for place in m)) for m in far]
        offered = dict.fromkeys([*near, *stems, *self.runners_up, *far, *proposals.divisors(far)])
        pool = list(dict.fromkeys([*working, *space.allowed(offered)[:room]]))
        return ratings, sorted(pool, key=len, reverse=True)

    @staticmethod
    def _shares(pool: list[Monomial], span: Span, count: int) -> dict[Monomial, float]:
        """The best candidates, with the share of the error that each would remove."""
        shares = np.minimum(span.gains() / (span.rss + 1e-300), 1)
        best = np.argsort(-shares, kind="stable")[:count].tolist()
        return {pool[place]: float(shares[place]) for place in best if shares[place] > 0}

    def _record_parents(self, found: list[Monomial], earlier: list[Monomial]) -> None:
        """A neighbour was made from its stem and an atom, a far term from its two halves."""
        stems = [*earlier, *proposals.divisors(earlier)]
        waiting = list(found)
        while waiting:
            monomial = waiting.pop()
            if len(monomial) < 2 or (term := self.space.term(monomial)) in self.parents:
                continue
            splits = {
                monomial[:i] + monomial[i + 1 :]: monomial[i : i + 1] for i in range(len(monomial))
            }
            half = len(monomial) // 2
            pair = next(
                ((s, splits[s]) for s in stems if s in splits), (monomial[:half], monomial[half:])
            )
            self.parents[term] = self.space.term(pair[0]), self.space.term(pair[1])
            waiting += pair

    def _model(self) -> Model:
        """The best terms fitted to all rows, simplest first, with the constant only if it pays."""
        space, problem = self.space, self.task.problem
        monomials = self.best
        if () in monomials:
            # Beside (x - c)², the same line reads better as (x - c) than as x.
            used = {place for monomial in monomials for place in monomial}
            twins: dict[Monomial, Monomial] = {
                (raw,): (twin,) for raw, twin in space.shift_of.items() if twin in used
            }
            monomials = [twins.get(monomial, monomial) for monomial in monomials]
        terms = [space.term(m) for m in sorted(monomials, key=lambda m: (len(m), m))]
        model = fit_terms(problem, terms)
        if len(terms) > 1 and terms[0] == ONE and not self.task.steering.is_pinned(ONE):
            without = model.unexplained + model.features[0].importance
            affordable = max(model.unexplained, self.task.exact) * len(problem) ** (
                1 / len(problem)
            )
            if without <= affordable:
                model = fit_terms(problem, terms[1:])
        return replace(model, parents=dict(self.parents))


def _improved(market: Market, span: Span) -> tuple[Span, Span]:
    """The cheapest model found from this one, and the larger one at which the trying ended."""
    start_price = market.price(span)
    best = span = market.settled(span)
    while len(best.members) > max(market.most, market.fixed):
        best = span = market.settled(market.shrunk(best))
    quota, misses = max(2, len(span.members)), 0
    while quota and misses < OVERSHOOT and (grown := market.grown(span)):
        if market.price(grown) < market.price(best) - CHEAPER:
            best = span = market.settled(grown)
            quota, misses = quota - 1, 0
        elif market.price(best) < start_price - CHEAPER:
            break  # fresh neighbours are a better bet
        else:
            span, misses = market.settled(grown, drop=False), misses + 1
            if market.price(lean := market.settled(span)) < market.price(best) - CHEAPER:
                best = span = lean
    if market.price(best) >= start_price - CHEAPER:
        smaller = best
        for _ in range(min(2, len(best.members) - market.fixed)):
            smaller = market.settled(market.shrunk(smaller), drop=False)
            best = min(best, smaller, key=market.price)
    return best, span
