"""Feature construction on rows that are seen once, a batch at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.learn.least_squares import measured, weighted_columns
from potgui.learn.paper.features import Features, centred_inputs
from potgui.learn.paper.ratings import potential_rating
from potgui.learn.paper.selection import with_spent
from potgui.learn.paper.tally import Tally, compressed
from potgui.learn.problem import Problem
from potgui.learn.records import Cycle, Model, Stop
from potgui.learn.task import Task

# Gives that many more rows: fewer at the end, and then None. Their weights keep one scale.
Source = Callable[[int], Problem | None]

FIRST_BATCH = 100  # rows; small, so that a short stream gets some features too
ROWS_PER_INPUT = 5  # in a batch at least, or the potentials are noise
GROWTH = 0.25  # of the rows so far, in the next batch and the next cycle
SINGLE_BATCHES = 40  # get a cycle each; with GROWTH after them, 100 cycles hold 1e10 rows
REMEMBERED = 12  # pruned features
CENTRE_ERRORS = 4  # standard errors within which a mean is rounded


def incremental(task: Task) -> Iterator[Cycle]:
    """One pass over a table. Since all of it is at hand, the errors shown are those of all rows."""
    problem = task.problem
    taken = 0

    def take(count: int) -> Problem | None:
        nonlocal taken
        part, taken = slice(taken, taken + count), taken + count
        columns = {name: values[part] for name, values in problem.columns.items()}
        rows = {name: getattr(problem, name)[part] for name in ("y", "root_weights", "rows")}
        return replace(problem, columns=columns, **rows) if len(rows["y"]) else None

    for cycle in Learner(take).cycles(task):
        model = measured(cycle.model, problem)
        stop = cycle.stop and _reason(task, model)
        yield replace(cycle, model=model, residual=len(problem) * model.unexplained, stop=stop)


class Learner:
    """A feature is unknown in the rows before it was built. So each has a tally of the rows since,
    over itself and all older features, and the formula comes from that of the newest that helps.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._tallies: dict[Expr, Tally] = {}  # by their newest term, oldest first
        self.rows_seen = 0
        self.rows_fitted = 0  # the last rows: those that the coefficients and the error are from

    def cycles(self, task: Task) -> Iterator[Cycle]:
        batch = self._source(self._batch_size(task))
        assert batch
        inputs = [node for node in task.inputs if node not in task.problem.baselines]
        spreads = centred_inputs(batch, inputs, partial(_round_centre, rows=len(batch)))
        features = Features(task, spreads, prunes=True)
        self._tallies = {ONE: Tally(features.terms)}
        known = set(task.problem.inputs)
        batches, due, before = 0, 0.0, set[Expr]()
        built: tuple[Expr, ...] = ()
        while batch:
            task.checkpoint()
            for level in (node for node in batch.levels if node not in known):
                known.add(level)
                self._admit(level, features)
            self._count(batch, features)
            cycle = features.record(self._model(task, features))
            rated, batch = batch, self._source(self._batch_size(task))
            if cycle.model.unexplained > task.exact and len(rated) > len(features.terms) + 2:
                cycle = features.rated(cycle, rated, potential_rating)
                if batch:
                    gained = not before.issuperset(cycle.model.terms)
                    cycle = self._revise(cycle, rated, features, gained)
            before, batches = set(cycle.model.terms), batches + 1
            built = tuple(term for term in (*built, *cycle.new_terms) if term in features.terms)
            if batches <= SINGLE_BATCHES or self.rows_seen >= due or not batch:
                stop = None if batch else _reason(task, cycle.model)
                residual = self.rows_fitted * cycle.model.unexplained
                yield replace(cycle, residual=residual, new_terms=built, stop=stop)
                due, built = (1 + GROWTH) * self.rows_seen, ()

    def _batch_size(self, task: Task) -> int:
        size = min(max(FIRST_BATCH, int(GROWTH * self.rows_seen)), task.settings.batch_rows)
        return max(size, ROWS_PER_INPUT * len(task.problem.inputs))

    def _admit(self, level: Expr, features: Features) -> None:
        """A category's level that shows only now."""
        features.spreads[level] = 1
        features.terms.append(level)
        for tally in self._tallies.values():
            tally.admit(level)

    def _count(self, batch: Problem, features: Features) -> None:
        terms = [ONE, *features.terms]
        columns, scales = weighted_columns(batch, terms)
        *short, y = compressed(np.vstack([columns * scales[:, None], batch.y * batch.root_weights]))
        for tally in self._tallies.values():
            tally.add(dict(zip(terms, short, strict=True)), y, len(batch))
        self.rows_seen += len(batch)

    def _model(self, task: Task, features: Features) -> Model:
        regressors = features.regressors
        for newest, tally in reversed(self._tallies.items()):
            terms = [term for term in regressors if term in tally]
            if newest == ONE or tally.needs(task, newest, terms):
                break
        self.rows_fitted = tally.rows
        return with_spent(tally.model(task, terms), regressors)

    def _revise(self, cycle: Cycle, batch: Problem, features: Features, gained: bool) -> Cycle:
        features.prune(cycle, gained)
        for term in set(cycle.potentials) - set(features.terms):
            self._tallies.pop(term, None)
            for tally in self._tallies.values():
                tally.drop(term)
        cycle = features.build(cycle, batch, potential_rating)
        features.forget(keep=REMEMBERED)
        for term in cycle.new_terms:
            self._tallies[term] = Tally(features.terms[: features.terms.index(term) + 1])
        return cycle


def _reason(task: Task, model: Model) -> Stop:
    return Stop.EXACT if model.unexplained <= task.exact else Stop.LAST_ROW


def _round_centre(mean: float, spread: float, rows: int) -> float:
    """The roundest number that the first rows cannot tell from the mean of all."""
    doubt = CENTRE_ERRORS * spread / math.sqrt(rows)
    if abs(mean) <= doubt:
        return 0
    roundings = (float(f"{mean:.{digits}g}") for digits in range(1, 18))
    return next(centre for centre in roundings if abs(centre - mean) <= doubt)
