"""The feature set: the centred inputs and the products built so far."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.algebra import degree, shifted, signature
from potgui.formula.tree import ONE, Expr, Level, as_power, column_names, factors, multiply
from potgui.learn.least_squares import SAFE_DECADES, weighted_columns
from potgui.learn.paper.ratings import Rating, potential_rating, ranked_pairs, squared_errors
from potgui.learn.problem import Problem
from potgui.learn.records import Cycle, Model, Ratings
from potgui.learn.task import Task

NOTABLE = 0.25  # of the best rating; one below this is no reason to build or keep a feature
GRACE = 3  # cycles in a row that a feature may be of no use before it is pruned


class Features:
    """Standardising an input only scales its products, which the regressions undo. So the features
    are kept in the user's units, and only the printed coefficients are converted.
    """

    def __init__(self, task: Task, spreads: Mapping[Expr, float], prunes: bool) -> None:
        """`spreads` are the standard deviations of the centred inputs."""
        self.task, self.spreads = task, dict(spreads)
        start = task.start or Model((), 1, 0)
        self.parents = dict(start.parents)
        earlier = [*start.terms, *(() if prunes else start.spent)]
        terms: dict[object, Expr] = {signature(ONE): ONE}
        for term in [*spreads, *task.steering.applied_to(earlier)]:
            terms.setdefault(signature(term), term)
        self.terms = list(terms.values())[1:]
        self.pruned = [
            term
            for term in start.spent
            if signature(term) not in terms and task.steering.allows(term)
        ]
        self._barred: set[object] = set()  # pruned since the last gain
        self._idle: Counter[Expr] = Counter()
        self._places = {name: place for place, name in enumerate(task.problem.columns)}
        if len(self.terms) + 2 > len(task.problem):
            raise PotguiError(
                f"Too few rows: this method regresses on all {len(self.terms)} inputs at once and "
                f"needs {len(self.terms) + 2} rows, not {len(task.problem)}. Use the method "
                "“auto”, or fewer inputs."
            )

    @property
    def regressors(self) -> list[Expr]:
        if allowed := [term for term in (ONE, *self.terms) if self.task.steering.allows(term)]:
            return allowed
        raise PotguiError(
            "This method builds on the constant and centred inputs, and all are pruned or off the "
            "origin. Restore the constant, or use the method “auto”."
        )

    @property
    def room(self) -> int:
        """How many more may be built."""
        return self.task.settings.max_terms - 1 - (len(self.terms) - len(self.spreads))

    def record(self, model: Model) -> Cycle:
        """With the coefficients as the figures print them: raw target, standardised inputs."""
        fitted = {feature.term: feature.coefficient for feature in model.features}
        printed = {
            term: fitted.get(term, 0) * 10 ** sum(self._decades(term)) for term in self.terms
        }
        model = replace(model, spent=(*model.spent, *self.pruned), parents=dict(self.parents))
        return Cycle(model, len(self.task.problem) * model.unexplained, printed)

    def rated(self, cycle: Cycle, rows: Problem, rate: Rating) -> Cycle:
        ratings = rate(weighted_columns(rows, self.terms)[0], squared_errors(rows, cycle.model))
        return replace(cycle, potentials=dict(zip(self.terms, ratings.tolist(), strict=True)))

    def build(self, cycle: Cycle, rows: Problem, rate_jointly: Rating | None) -> Cycle:
        """Add the best new products of a rated cycle's features, if there are any."""
        settings = self.task.settings
        pairs = list(islice(self._new_pairs(cycle.potentials), settings.joint_pairs))
        if not pairs or self.room <= 0:
            return cycle
        terms, halves, scores = zip(*pairs, strict=True)

        def jointly(rate: Rating) -> Ratings:
            joints = rate(weighted_columns(rows, terms)[0], squared_errors(rows, cycle.model))
            return _best_first(terms, joints.tolist())

        candidates = jointly(rate_jointly) if rate_jointly else _best_first(terms, scores)
        spare_rows = max(len(rows) - len(self.terms) - 3, 1)
        most = min(settings.features_per_cycle, self.room, spare_rows)
        # Single ratings cannot tell which inputs belong together, so extras are rated jointly.
        extras = candidates if rate_jointly or most == 1 else jointly(potential_rating)
        new_terms = tuple(islice(_unrelated(next(iter(candidates)), extras), most))
        self.terms += new_terms
        self.parents |= {term: halves[terms.index(term)] for term in new_terms}
        self.pruned = [term for term in self.pruned if term not in new_terms]
        model = replace(cycle.model, parents=dict(self.parents))
        return replace(cycle, model=model, candidates=candidates, new_terms=new_terms)

    def prune(self, cycle: Cycle, gained: bool) -> None:
        """Drop the products that have long been neither in the formula nor promising as factors.

        After a gain they may be built again, since a larger error may have hidden their worth.
        """
        if gained:
            self._barred.clear()
        promising = NOTABLE * max(cycle.potentials.values(), default=0)
        useful = {*self.spreads, *cycle.model.terms}
        self._idle = Counter(
            {
                term: self._idle[term] + 1
                for term, potential in cycle.potentials.items()
                if term not in useful and potential <= promising
            }
        )
        for term, cycles in self._idle.items():
            if cycles >= GRACE and not self.task.steering.is_pinned(term):
                self.terms.remove(term)
                self.pruned.append(term)
                self._barred.add(signature(term))

    def forget(self, keep: int) -> None:
        """All but the last pruned features, so that an endless search takes no more memory."""
        while len(self.pruned) > keep:
            term = self.pruned.pop(0)
            self.parents.pop(term, None)
            self._barred.discard(signature(term))

    def _new_pairs(self, ratings: Ratings) -> Iterator[tuple[Expr, tuple[Expr, Expr], float]]:
        """The allowed products that are not yet features, best first."""
        rated = list(ratings)
        seen = {*map(signature, rated), *self._barred}
        degrees = list(map(degree, rated))
        for i, j, score in ranked_pairs(np.array(list(ratings.values()))):
            if degrees[i] + degrees[j] > self.task.settings.max_degree:
                continue
            term = multiply(*sorted((*factors(rated[i]), *factors(rated[j])), key=self._place))
            if (key := signature(term)) not in seen and self._is_allowed(term):
                seen.add(key)
                yield term, (rated[i], rated[j]), score

    def _is_allowed(self, term: Expr) -> bool:
        decades = self._decades(term)
        coefficient = math.log10(self.task.problem.y_scale) - sum(decades)
        return max(
            sum(map(abs, decades)), abs(coefficient)
        ) < SAFE_DECADES and self.task.steering.allows(term)

    def _decades(self, term: Expr) -> list[float]:
        powers = map(as_power, factors(term))
        return [times * math.log10(self.spreads.get(base, 1)) for base, times in powers]

    def _place(self, factor: Expr) -> int:
        return min((self._places[name] for name in column_names(factor)), default=-1)


def _best_first(terms: Sequence[Expr], scores: Sequence[float]) -> Ratings:
    return dict(sorted(zip(terms, scores, strict=True), key=lambda pair: -pair[1]))


def _unrelated(first: Expr, candidates: Ratings) -> Iterator[Expr]:
    """The first, and the notable candidates without a power that share no input with those.

    The pairs of one missing term all rate highly. Built together, they would split its potential
    among them, and the term itself would never be reached. A power of an input rates highly
    whichever term that input is missing from.
    """
    yield first
    best, used = max(candidates.values()), set(column_names(first))
    for term, score in candidates.items():
        names = column_names(term)
        is_distinct = degree(term) == len(names) and used.isdisjoint(names)
        if score > NOTABLE * best and is_distinct:
            used.update(names)
            yield term


def centred_inputs(
    problem: Problem, inputs: Sequence[Expr], settle: Callable[[float, float], float] | None = None
) -> dict[Expr, float]:
    """Each input less its mean, with its standard deviation. `settle` may move the mean."""
    spreads, weights = {}, problem.root_weights**2
    for node in inputs:
        values = problem.values(node)
        size = float(np.abs(values).max()) or 1
        mean = float(np.average(values / size, weights=weights))
        spread = math.sqrt(np.average((values / size - mean) ** 2, weights=weights)) or 1
        centre = settle(mean * size, spread * size) if settle else mean * size
        if abs(centre / size) >= 1e-12 * spread and not isinstance(node, Level):
            digits = 3 + max(0, math.floor(math.log10(abs(centre / size) / spread)))
            node = shifted(node, centre, digits)
        spreads[node] = spread * size
    return spreads


def varying_inputs(task: Task) -> list[Expr]:
    """Without each category's first level, which the constant stands for."""
    problem = task.problem
    values = ((node, problem.values(node)) for node in task.inputs if node not in problem.baselines)
    return [node for node, column in values if column.min() < column.max()]
