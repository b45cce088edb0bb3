"""Which columns and rows a law search works on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from potgui.formula.algebra import shifted
from potgui.formula.tree import Column, Expr, Level, negate, walk
from potgui.learn.laws.weighting import blended
from potgui.learn.least_squares import standardised
from potgui.learn.polynomial.proposals import potentials
from potgui.learn.problem import Problem
from potgui.learn.records import Model
from potgui.learn.task import Task

MOST_INPUTS = 10  # beyond this, power laws in all of them are too many to rate
FEW_INPUTS = 6  # so many can be searched without knowing which matter
TELLING = 0.1  # a polynomial that leaves more unexplained may have missed an input
SUSPECT = 4.5  # standard deviations; chance reaches this once in 100,000 tries
FAR_FROM_ZERO = 15  # ranges; there exp(x) overflows, so the column is offered shifted too


class Screen:
    def __init__(self, task: Task, problem: Problem) -> None:
        self.task, self.problem = task, problem
        table = np.array([problem.values(node) for node in task.inputs]).reshape(-1, len(problem))
        varies = np.ptp(table, axis=1) > 0
        self.inputs = [node for node, keep in zip(task.inputs, varies, strict=True) if keep]
        scaled = table[varies] / np.abs(table[varies]).max(axis=1, keepdims=True)
        self.scores = standardised(scaled)
        self.squares = standardised(self.scores**2)

    def potentials(self, model: Model) -> dict[Expr, float]:
        problem = self.problem
        error = (problem.y - problem.values(model.formula)) / problem.y_scale
        ratings = potentials(self.squares, error * problem.root_weights)
        return dict(zip(self.inputs, ratings.tolist(), strict=True))

    def suspects(self, model: Model) -> list[Expr]:
        """The inputs that the model's error follows, alone or in proportion to the target."""
        problem = self.problem
        fitted = problem.values(model.formula)
        error = (problem.y - fitted) / problem.y_scale * problem.root_weights
        pulls = np.array([error, error / blended(problem.y, 1.0, fitted) * problem.y_scale])
        pulls = standardised(np.vstack([pulls, pulls * np.sign(fitted)])).T
        scores = np.abs(np.hstack([self.scores @ pulls, self.squares @ pulls])).max(axis=1)
        scores /= np.sqrt(len(problem))
        return [self.inputs[i] for i in np.argsort(-scores) if scores[i] > SUSPECT]

    def atoms(self, guide: Model, leader: Model, widely: bool) -> list[Expr]:
        """The inputs that the models use or have missed and, if `widely`, the likeliest others."""
        merits: dict[Expr, float] = defaultdict(float)
        for model in filter(None, (self.task.start, guide, leader)):
            for feature in model.features:
                for node in inputs_of([feature.term]):
                    merits[node] += feature.importance
        chosen = sorted((n for n in self.inputs if n in merits), key=lambda n: -merits[n])
        chosen = list(dict.fromkeys([*chosen, *self.suspects(leader)]))[:MOST_INPUTS]
        if widely or guide.unexplained > TELLING:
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


def inputs_of(exprs: Sequence[Expr]) -> list[Expr]:
    nodes = (node for expr in exprs for node in walk(expr))
    return list(dict.fromkeys(node for node in nodes if isinstance(node, Column | Level)))


def sample(problem: Problem, count: int, atoms: Sequence[Expr], seed: int = 0) -> Problem:
    """About `count` rows, with the ends of each atom's range, where laws fail first."""
    if len(problem) <= count:
        return problem
    ends = [end(problem.values(atom)) for atom in atoms for end in (np.argmin, np.argmax)]
    ends += [problem.y.argmin(), problem.y.argmax()]
    drawn = np.random.default_rng(seed).choice(len(problem), count - len(ends), replace=False)
    keep = np.union1d(drawn, ends)
    roots = problem.root_weights[keep]
    return replace(
        problem,
        y=problem.y[keep],
        columns={name: values[keep] for name, values in problem.columns.items()},
        root_weights=roots / np.sqrt(np.mean(roots**2)),
        rows=problem.rows[keep],
    )
