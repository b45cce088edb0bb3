"""The cycles of the law search."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.learn.laws.hunt import Hunt
from potgui.learn.laws.jury import Jury
from potgui.learn.laws.rows import Meter
from potgui.learn.laws.screening import Screen, inputs_of
from potgui.learn.laws.weighting import likeliest_blend
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle, Model, Ratings, Steering, Stop
from potgui.learn.task import Task

GUIDE_TERMS = 20  # a polynomial of so many terms shows which inputs matter
CYCLE_WORK = 200_000
# The work of each round in a pass. Between rounds, the rows are weighted and chosen anew.
ROUNDS = (300_000, 900_000, 2_300_000, 3_000_000)
FEW_ROWS, MANY_ROWS = 200, 1000
# How much work may pass without a new leader: one that is a polynomial with no doubtful term,
PATIENCE_IF_CLEAR = 500_000
PATIENCE_PER_COST = 50_000  # or one whose residual is noise, so that only a cheaper one can win
CLEAR = 150  # error variances that such a polynomial loses with its weakest term


def laws(task: Task) -> Iterator[Cycle]:
    search = LawSearch(task, Jury(task))
    yield search.cycle()
    plain = replace(task.settings, max_terms=GUIDE_TERMS)
    steering = Steering(pruned=tuple(ban for ban in task.steering.pruned if ban.multiples))
    for cycle in polynomial(Task(search.jury.problem, plain, None, steering, task.checkpoint)):
        search.guide = cycle.model
    yield from search.cycles()
    yield search.last_cycle()


class LawSearch:
    """`guide` is a polynomial for the same target. Its inputs are searched first."""

    def __init__(self, task: Task, jury: Jury) -> None:
        self.task, self.jury = task, jury
        self.guide = jury.leader.model
        self.screen = Screen(task, jury.problem)
        self.meter = Meter(task.checkpoint)
        self.hunt: Hunt | None = None
        self.shown = task.start.terms if task.start else []
        self.led_at = 0.0  # the work done when the leader last changed

    def cycles(self) -> Iterator[Cycle]:
        """A fresh search makes a pass for each step of effort; a continued one makes the last."""
        effort = self.task.settings.effort
        passes = range(effort if self.task.start else 1, effort + 1)
        for number in passes:
            self.led_at = self.meter.work
            for place, work in enumerate(ROUNDS):
                end = self.meter.work + work
                if self._is_over(number) or not self._prepare(number, place):
                    break
                while self.meter.work < end and not self._is_over(number):
                    self._advance(min(end - self.meter.work, CYCLE_WORK * len(passes)))
                    yield self.cycle()

    @np.errstate(all="ignore")
    def _prepare(self, number: int, place: int) -> bool:
        """Set up a round, and say whether there is anything to search."""
        problem, leader, last = self.jury.problem, self.jury.leader, self.hunt
        atoms = self.screen.atoms(self.guide, widely=place == len(ROUNDS) - 1)
        blend = 1.0 if last is None else likeliest_blend(problem, last.best_values(problem))
        if (last and last.is_quiet) or (leader.model.errors == "relative" and last):
            blend = likeliest_blend(problem, problem.values(leader.model.formula))
        count = MANY_ROWS if last and last.is_quiet else FEW_ROWS
        plan = (tuple(atoms), blend, min(count, len(problem)), number)
        if atoms and not (last and last.plan == plan):
            known = [model.terms for model in (self.task.start, leader.model) if model]
            self.hunt = Hunt(self.jury, self.meter, plan, known + (last.elite() if last else []))
        return bool(atoms)

    @np.errstate(all="ignore")
    def _advance(self, work: float) -> None:
        if self.hunt and self.hunt.advance(work):
            self.led_at = self.meter.work

    def _is_over(self, number: int) -> bool:
        leader, hunt = self.jury.leader, self.hunt
        if self.jury.is_exact and hunt:
            return True
        patience = math.inf
        if leader.is_polynomial and _is_clear(leader.model, len(self.jury.problem)):
            patience = PATIENCE_IF_CLEAR
        elif hunt and hunt.is_quiet:
            patience = PATIENCE_PER_COST * hunt.best_cost
        return number == 1 and self.meter.work - self.led_at > patience

    def cycle(self, model: Model | None = None, candidates: Ratings | None = None) -> Cycle:
        model = model or self.jury.leader.model
        new: tuple[Expr, ...] = tuple(term for term in model.terms if term not in self.shown)
        self.shown = model.terms
        return Cycle(
            model=model,
            residual=len(self.task.problem) * model.unexplained,
            coefficients={feature.term: feature.coefficient for feature in model.features},
            potentials=self.screen.potentials(model),
            candidates=self.hunt.candidates() if self.hunt else {},
            new_terms=new,
        )

    def last_cycle(self) -> Cycle:
        if self.hunt and not self.jury.is_exact:
            with np.errstate(all="ignore"):
                self.hunt.finish()
        model = self.jury.final()
        stop = Stop.EXACT if model.unexplained <= self.task.exact else Stop.NO_GAIN
        return replace(self.cycle(model), stop=stop)


def _is_clear(model: Model, rows: int) -> bool:
    """A series that only approximates a law trails off in terms that barely pay."""
    weakest = min((f.importance for f in model.features if f.term != ONE), default=math.inf)
    return is_sparse(model) and weakest * rows > CLEAR * model.unexplained


def is_sparse(model: Model) -> bool:
    """A long series in a few inputs may fit to the last digit, and still hide a law."""
    return len(model.terms) <= 3 + 2 * len(inputs_of(model.terms))
