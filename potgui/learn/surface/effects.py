"""The effects that a response surface may have: slopes, interactions and curvatures."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from potgui.formula.algebra import shifted
from potgui.formula.tree import Expr, multiply
from potgui.learn.least_squares import weighted_columns
from potgui.learn.polynomial.space import FAR_FROM_ZERO, TOO_FAR, round_number_between
from potgui.learn.problem import Problem
from potgui.learn.tameness import is_graded
from potgui.learn.task import Task

Effect = tuple[int, ...]  # one or two places among the inputs

MOST_CURVED_INPUTS = 10  # more have too many products for a short table, and get only slopes
PROBES = 400
FLAT = 1e-12  # an effect with less of its squared length off the given terms is made of them


class Effects:
    """Inputs are centred and scaled, so natural and coded units give the same surface.

    The `given` terms are in every formula, and are regressed out of the effects and the target.
    """

    def __init__(self, task: Task, given: list[Expr]) -> None:
        problem = task.problem
        varying = (node for node in task.inputs if np.ptp(problem.values(node)) > 0)
        self.inputs = [node for node in varying if node not in problem.baselines]
        self.values = [problem.values(node) for node in self.inputs]
        self.centres = [design_centre(values) for values in self.values]
        effects = self._offered(task)

        self.given, scales = weighted_columns(problem, given)
        whole = np.vstack([self._coded(effects, problem) * problem.root_weights, problem.response])
        shares = np.linalg.lstsq(self.given.T, whole.T)[0].T
        columns = whole - shares @ self.given
        is_own = np.vecdot(columns, columns) > FLAT * np.vecdot(whole, whole)
        kept = np.flatnonzero(is_own[:-1] & columns[-1].any())
        self.effects = [effects[place] for place in kept]
        self.is_product = np.array([len(effect) > 1 for effect in self.effects], bool)
        self.columns = columns[kept]
        self.target = columns[-1] / (np.linalg.norm(columns[-1]) or 1)
        self.freedom = len(problem) - len(given)

        probes = _shuffled(problem)
        given_there = np.array([probes.values(term) for term in given]) / scales[:, None]
        given_there = np.nan_to_num(given_there, posinf=0, neginf=0)
        there = self._coded(self.effects, probes) - shares[kept] @ given_there
        # For the mean squared gap between two surfaces, at settings that have not been run too.
        self.metric = there @ there.T / PROBES

    def _offered(self, task: Task) -> list[Effect]:
        places = range(len(self.inputs))
        effects: list[Effect] = [(place,) for place in places]
        if len(places) <= MOST_CURVED_INPUTS and task.settings.max_degree > 1:
            pairs = combinations_with_replacement(places, 2)
            effects += [(i, j) for i, j in pairs if i != j or is_graded(self.values[i])]
        return [e for e in effects if task.steering.allows(self._term(e, self.centres))]

    def _coded(self, effects: list[Effect], rows: Problem) -> np.ndarray:
        coded = [
            (rows.values(node) - centre) / _deviation(values)
            for node, values, centre in zip(self.inputs, self.values, self.centres, strict=True)
        ]
        products = [np.prod([coded[place] for place in effect], axis=0) for effect in effects]
        return np.reshape(products, (-1, len(rows)))

    def _term(self, effect: Effect, centres: list[float]) -> Expr:
        return multiply(*(shifted(self.inputs[place], centres[place]) for place in effect))

    def written(self, chosen: np.ndarray) -> list[Expr]:
        """These effects as terms, with no brackets where the other terms make up for them."""
        effects = [effect for effect, keep in zip(self.effects, chosen, strict=True) if keep]
        distances = [max(v.min(), -v.max()) / np.ptp(v) for v in self.values]
        needed = {place for place, distance in enumerate(distances) if distance > FAR_FROM_ZERO}
        for i, j in (effect for effect in effects if len(effect) > 1):
            needed |= {one for one, other in ((i, j), (j, i)) if (other,) not in effects}
        of_products = [centre * (place in needed) for place, centre in enumerate(self.centres)]
        of_slopes = [c * (d > TOO_FAR) for c, d in zip(self.centres, distances, strict=True)]
        return [self._term(e, of_products if len(e) > 1 else of_slopes) for e in effects]


def _deviation(values: np.ndarray) -> float:
    """The standard deviation, without squaring numbers that may be huge."""
    return float(np.std(values / np.ptp(values)) * np.ptp(values))


def design_centre(values: np.ndarray) -> float:
    """A design's centre point, or else a round number near the mean."""
    mean, reach = float(values.mean()), _deviation(values) / 2
    settings, counts = np.unique(values, return_counts=True)
    if len(settings) == 2:
        return float(f"{settings.mean():.15g}")
    runs = np.where(np.abs(settings - mean) <= reach, counts, 0)
    if runs.max() >= len(values) / 4:
        return float(settings[runs.argmax()])
    return round_number_between(mean - reach, mean + reach)


def _shuffled(problem: Problem) -> Problem:
    """Rows whose inputs are drawn independently of each other."""
    rng = np.random.default_rng(0)
    columns = {name: rng.choice(np.sort(x), PROBES) for name, x in problem.columns.items()}
    return replace(problem, columns=columns, y=np.zeros(PROBES))
