"""Which columns and rows a law search works on."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from potgui.formula.algebra import shifted
from potgui.formula.tree import Expr, inputs_of, negate
from potgui.learn.least_squares import standardised
from potgui.learn.polynomial.proposals import potentials
from potgui.learn.problem import Problem
from potgui.learn.records import Model
from potgui.learn.task import Task
from potgui.learn.weighting import blended

MOST_INPUTS = 10  # beyond this, power laws in all of them are too many to rate
ALWAYS_SEARCHED = 3  # so few inputs are not worth screening
FEW_INPUTS = 6  # so many can be searched without knowing which matter
TELLING = 0.1  # a polynomial that leaves more unexplained may have missed an input
SCREENING_ROWS = 2000
WIGGLES = 6  # the highest degree of an input that the error is compared with
FALSE_ALARMS = 0.003  # about so often, an input that does not matter is suspected
FAR_FROM_ZERO = 15  # ranges; there exp(x) overflows, so the column is offered shifted too


class Screen:
    def __init__(self, task: Task) -> None:
        self.task, self.problem = task, sample(task.problem, SCREENING_ROWS, ())
        table = np.array([self.problem.values(node) for node in task.inputs])
        table = table.reshape(-1, len(self.problem))
        varies = np.ptp(table, axis=1) > 0
        self.inputs: list[Expr] = [
            node for node, keep in zip(task.inputs, varies, strict=True) if keep
        ]
        table = table[varies] - table[varies].min(axis=1, keepdims=True)
        self.spread = (2 * table / table.max(axis=1, keepdims=True) - 1).astype(np.float32)
        self.squares = standardised(standardised(self.spread) ** 2)

    def _errors(self, model: Model) -> tuple[np.ndarray, np.ndarray]:
        problem, fitted = self.problem, self.problem.values(model.formula)
        return problem.errors(fitted), fitted

    def potentials(self, model: Model) -> dict[Expr, float]:
        ratings = potentials(self.squares, self._errors(model)[0])
        return dict(zip(self.inputs, ratings.tolist(), strict=True))

    def suspects(self, model: Model) -> list[Expr]:
        """The inputs that the model's error follows, alone or together with the fit."""
        error, fitted = self._errors(model)
        relative = error / blended(self.problem.y, 1.0, fitted) * self.problem.y_scale
        side = np.sign(fitted - np.median(fitted))
        pulls = standardised(np.array([error, relative, error * side, relative * side]))
        scores = np.zeros(len(self.inputs))
        before, wave = np.ones_like(self.spread), self.spread
        for _ in range(WIGGLES):  # Chebyshev's polynomials of each input
            scores = np.fmax(scores, np.abs(standardised(wave) @ pulls.T).max(axis=1))
            before, wave = wave, 2 * self.spread * wave - before
        chance = math.sqrt(2 * len(error) * math.log(len(self.inputs) * WIGGLES / FALSE_ALARMS + 1))
        return [self.inputs[i] for i in np.argsort(-scores) if scores[i] > chance]

    def atoms(self, guide: Model, leader: Model, widely: bool) -> list[Expr]:
        """The inputs that the models use or have missed and, if `widely`, the likeliest others."""
        merits: dict[Expr, float] = defaultdict(float)
        for model in filter(None, (self.task.start, guide, leader)):
            for feature in model.features:
                for node in inputs_of([feature.term]):
                    merits[node] += feature.importance
        chosen = sorted((n for n in self.inputs if n in merits), key=lambda n: -merits[n])
        chosen = list(dict.fromkeys([*chosen, *self.suspects(leader)]))[:MOST_INPUTS]
        if widely or guide.unexplained > TELLING or len(self.inputs) <= ALWAYS_SEARCHED:
            ratings = self.potentials(guide)
            others = sorted((n for n in self.inputs if n not in chosen), key=lambda n: -ratings[n])
            room = MOST_INPUTS if widely and len(self.inputs) <= MOST_INPUTS else FEW_INPUTS
            chosen += others[: max(room - len(chosen), 0)]
        return [atom for node in self.inputs if node in chosen for atom in self._forms(node)]

    def _forms(self, node: Expr) -> list[Expr]:
        """A column below zero is turned over, so that it has logs and roots."""
        values = self.task.problem.values(node)
        low, high = float(values.min()), float(values.max())
        forms = [negate(node) if high <= 0 else node]
        if max(low, -high) > FAR_FROM_ZERO * (high - low):
            unit = 10.0 ** np.floor(np.log10(high - low))
            forms.append(shifted(node, float(f"{np.floor(low / unit) * unit:.15g}")))
        return forms


def sample(problem: Problem, count: int, atoms: Sequence[Expr], seed: int = 0) -> Problem:
    """About `count` rows, with the ends of each atom's range, where laws fail first."""
    if len(problem) <= count:
        return problem
    ends = [end(problem.values(atom)) for atom in atoms for end in (np.argmin, np.argmax)]
    ends += [problem.y.argmin(), problem.y.argmax()]
    drawn = np.random.default_rng(seed).choice(len(problem), count - len(ends), replace=False)
    return problem.only(np.union1d(drawn, ends))
