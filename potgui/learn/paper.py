"""Feature construction as Sutton and Matheus (1991) ran it, and Sanger's (1991) rating."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.algebra import degree, shifted, signature
from potgui.formula.tree import ONE, Expr, Level, as_power, column_names, factors, multiply
from potgui.learn.least_squares import (
    ROUNDING_ALLOWANCE,
    fit_terms,
    regress,
    standardised,
    weighted_columns,
)
from potgui.learn.records import Cycle, Model, Stop
from potgui.learn.task import Task

Rating = Callable[[np.ndarray, np.ndarray], np.ndarray]

PATIENCE = 20  # cycles without a gain; the paper's own run builds on three that gain nothing
CHANCE_GAIN = 10  # error variances; a useless feature removes this much once in 600 tries
SAFE_DECADES = 290  # a product or coefficient further from one than this may overflow


def correlation_rating(features: np.ndarray, squared_error: np.ndarray) -> np.ndarray:
    """Sanger's: how each feature's square, alone, goes with the squared error."""
    return _squares(features) @ standardised(squared_error) / len(squared_error)


def potential_rating(features: np.ndarray, squared_error: np.ndarray) -> np.ndarray:
    """The coefficients of the squared error on all the squares, which compete."""
    fit = regress(_squares(features), standardised(squared_error))
    potentials = np.zeros(len(features))
    potentials[fit.kept] = fit.coefficients
    return potentials


def _squares(features: np.ndarray) -> np.ndarray:
    return standardised(standardised(features) ** 2)


def ranked_pairs(ratings: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """Pairs i <= j, by the product of their ratings. A negative rating counts as nothing."""
    first, second = np.triu_indices(len(ratings))
    positive = np.maximum(ratings, 0)
    products = positive[first] * positive[second]
    for pair in np.argsort(-products, kind="stable"):
        yield int(first[pair]), int(second[pair]), float(products[pair])


def correlation(task: Task) -> Iterator[Cycle]:
    return _construct(task, correlation_rating, jointly=False)


def potentials(task: Task) -> Iterator[Cycle]:
    return _construct(task, potential_rating, jointly=False)


def joint(task: Task) -> Iterator[Cycle]:
    return _construct(task, potential_rating, jointly=True)


def _construct(task: Task, rate: Rating, jointly: bool) -> Iterator[Cycle]:
    problem, settings = task.problem, task.settings
    features = _Features(task)
    last_unexplained, idle = math.inf, 0
    while True:
        model = features.model()
        cycle = Cycle(model, len(problem) * model.unexplained, features.coefficients(model))
        if model.unexplained <= task.exact:
            yield replace(cycle, stop=Stop.EXACT)
            return
        freedom = len(problem) - len(model.features)
        gained = (last_unexplained / model.unexplained - 1) * freedom > CHANCE_GAIN
        last_unexplained, idle = model.unexplained, 0 if gained else idle + 1

        task.checkpoint()
        error = (problem.y - problem.values(model.formula)) / problem.y_scale
        squared_error = (error * problem.root_weights) ** 2
        values = weighted_columns(problem, features.terms)[0]
        ratings = rate(values, squared_error)
        cycle = replace(cycle, potentials=dict(zip(features.terms, ratings.tolist(), strict=True)))

        task.checkpoint()
        pairs = list(islice(features.new_pairs(ratings), settings.joint_pairs))
        if not pairs or idle >= PATIENCE or freedom <= 2:
            yield replace(cycle, stop=Stop.NO_GAIN)
            return
        if features.built + 1 >= settings.max_terms:
            yield replace(cycle, stop=Stop.TERM_LIMIT)
            return
        terms, halves, scores = zip(*pairs, strict=True)
        if jointly:
            scores = tuple(rate(weighted_columns(problem, terms)[0], squared_error).tolist())
        order = sorted(range(len(terms)), key=lambda i: -scores[i])
        candidates = {terms[i]: scores[i] for i in order}
        new_term = terms[order[0]]
        features.terms.append(new_term)
        features.parents[new_term] = halves[order[0]]
        model = replace(model, parents=dict(features.parents))
        yield replace(cycle, model=model, candidates=candidates, new_terms=(new_term,))


class _Features:
    """The feature set: the centred inputs and the products built so far.

    Standardising an input only scales its products, which the regressions undo. So the features
    are kept in the user's units, and only the printed coefficients are converted.
    """

    def __init__(self, task: Task) -> None:
        self.task = task
        problem = task.problem
        self.spreads: dict[Expr, float] = {}
        for node in task.inputs:
            values = problem.values(node)
            if values.min() < values.max() and node not in problem.baselines:
                factor, spread = _centred(node, values, problem.root_weights**2)
                self.spreads[factor] = spread
        self.parents = dict(task.start.parents) if task.start else {}
        earlier = [*task.start.terms, *task.start.spent] if task.start else []
        terms: dict[object, Expr] = {}
        for term in [*self.spreads, *task.steering.applied_to(earlier)]:
            terms.setdefault(signature(term), term)
        self.terms = [term for term in terms.values() if term != ONE]
        self.places = {name: place for place, name in enumerate(problem.columns)}
        if len(self.terms) + 2 > len(problem):
            raise PotguiError(
                f"Too few rows: this method regresses on all {len(self.terms)} inputs at once and "
                f"needs {len(self.terms) + 2} rows, not {len(problem)}. Use the method “auto”, or "
                "fewer inputs."
            )

    @property
    def built(self) -> int:
        return len(self.terms) - len(self.spreads)

    def model(self) -> Model:
        """The regression on every feature, less those that add only rounding error."""
        problem, steering = self.task.problem, self.task.steering
        terms = [term for term in (ONE, *self.terms) if steering.allows(term)]
        model = fit_terms(problem, terms)
        rounding = ROUNDING_ALLOWANCE * problem.rounding / problem.total
        if model.unexplained <= self.task.exact:
            rounding = max(rounding, self.task.exact / len(terms))
        needed = [
            feature.term
            for feature in model.features
            if feature.importance > rounding or steering.is_pinned(feature.term)
        ]
        if len(needed) < len(model.features):
            lean = fit_terms(problem, needed)
            # Near-copies each look spare while the other is there.
            if lean.unexplained <= model.unexplained + len(terms) * rounding:
                model = lean
        kept = set(model.terms)
        spent = tuple(term for term in terms if term not in kept)
        return replace(model, spent=spent, parents=dict(self.parents))

    def coefficients(self, model: Model) -> dict[Expr, float]:
        """As the figures print them: raw target, standardised inputs."""
        fitted = {feature.term: feature.coefficient for feature in model.features}
        return {term: fitted.get(term, 0) * 10 ** sum(self._decades(term)) for term in self.terms}

    def new_pairs(self, ratings: np.ndarray) -> Iterator[tuple[Expr, Sequence[Expr], float]]:
        """The allowed products that are not yet features, best first."""
        seen = {signature(term) for term in self.terms}
        degrees = list(map(degree, self.terms))
        for i, j, score in ranked_pairs(ratings):
            if degrees[i] + degrees[j] > self.task.settings.max_degree:
                continue
            halves = self.terms[i], self.terms[j]
            parts = sorted((*factors(halves[0]), *factors(halves[1])), key=self._place)
            term = multiply(*parts)
            if signature(term) not in seen and self._is_allowed(term):
                seen.add(signature(term))
                yield term, halves, score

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
        return min((self.places[name] for name in column_names(factor)), default=-1)


def _centred(node: Expr, values: np.ndarray, weights: np.ndarray) -> tuple[Expr, float]:
    """The input less its mean, and its standard deviation."""
    size = np.abs(values).max()
    mean = np.average(values / size, weights=weights)
    spread = math.sqrt(np.average((values / size - mean) ** 2, weights=weights))
    if abs(mean) < 1e-12 * spread or isinstance(node, Level):
        return node, spread * size
    digits = 3 + max(0, math.floor(math.log10(abs(mean) / spread)))
    return shifted(node, float(mean * size), digits), spread * size
