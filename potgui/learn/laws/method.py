"""The cycles of the law search: its rounds, and when to stop."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from potgui.formula.tree import ONE, inputs_of
from potgui.learn.laws.cost import expr_cost
from potgui.learn.laws.hunt import Hunt, Plan
from potgui.learn.laws.jury import Jury
from potgui.learn.laws.rows import Meter
from potgui.learn.laws.screening import Screen
from potgui.learn.least_squares import ROUNDING_ALLOWANCE
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle, Model, Steering, Stop
from potgui.learn.task import Task
from potgui.learn.weighting import BLENDS, likeliest_blend

GUIDE_TERMS = 20  # a polynomial of so many terms shows which inputs matter
RIVALS = 2  # of each level of cost are kept, as alternatives
CYCLE_WORK = 150_000
# The work of each round in a pass. Between rounds, rows, weights and inputs are chosen anew.
ROUNDS = (300_000, 900_000, 2_200_000, 2_000_000)
FEW_ROWS, MANY_ROWS = 200, 800  # many only once the few show nothing but noise
# Once the error is noise only a cheaper formula can win, and the search ends after so much work
# without one: a fixed amount for a polynomial with no doubtful term, or else in step with the cost.
PATIENCE_IF_CLEAR = 280_000
PATIENCE_PER_COST = 40_000
LEAST_PATIENCE = 400_000  # with a new plan
TELLING_ROWS = 25  # with fewer, any error may be noise
# A law does far better if it leaves at most this share of the error. The search ends after so much
# work without one: less if the fit is rough or the table short, since little can be told there.
FAR_BETTER = 0.7
PATIENCE_IF_ROUGH, PATIENCE_IF_CLOSE = 750_000, 2_400_000
ROUGH, SHORT_TABLE = 0.005, 50  # the share unexplained, and rows
NEWS = 1.0  # a smaller fall in price is the same formula again
SHORT = 40  # the cost of a law with two or three constants
TIDYING_PER_COST = 10_000  # work on a shorter form of an exact law, for each unit of cost above it
CLEAR = 150  # error variances that such a polynomial loses with its weakest term


def laws(task: Task) -> Iterator[Cycle]:
    search = LawSearch(task)
    yield search.cycle()
    settings = replace(task.settings, max_terms=GUIDE_TERMS)
    steering = Steering(pruned=tuple(ban for ban in task.steering.pruned if ban.multiples))
    for cycle in polynomial(Task(search.jury.problem, settings, None, steering, task.checkpoint)):
        search.guide = cycle.model
    yield from search.cycles()
    yield search.last_cycle()


class LawSearch:
    """`guide` is a polynomial for the same target. Its inputs are searched first."""

    def __init__(self, task: Task) -> None:
        self.task, self.jury = task, Jury(task)
        self.guide = self.jury.leader.model
        self.screen = Screen(task)
        self.meter = Meter(task.checkpoint)
        self.hunt: Hunt | None = None
        self.shown = task.start.terms if task.start else []
        self.led_at = self.planned_at = 0.0  # the work done when the leader, or the plan, changed
        self.gained_at = 0.0  # and when a law last did far better than the leader

    def cycles(self) -> Iterator[Cycle]:
        """A fresh search makes a pass for each step of effort; a continued one makes the last."""
        effort = self.task.settings.effort
        passes = range(effort - 1 if self.task.start else 0, effort)
        for number in passes:
            for place, work in enumerate(ROUNDS):
                end = self.meter.work + work
                self._prepare(number, is_last=place == len(ROUNDS) - 1)
                while self.hunt and self.meter.work < end:
                    self._advance(self.hunt, CYCLE_WORK * len(passes))
                    yield self.cycle()
                    if self.is_final() and self.meter.work - self.led_at >= self._tidying_work():
                        return
                    if not number and (self._is_futile() or self._is_out_of_patience()):
                        break
                if not number and self._has_seen_enough():
                    break

    @np.errstate(all="ignore")
    def _prepare(self, number: int, is_last: bool) -> None:
        problem, model, last = self.jury.problem, self.jury.leader.model, self.hunt
        is_quiet = self._is_quiet()
        atoms = self.screen.atoms(self.guide, model, widely=is_last and not is_quiet)
        blend = likeliest_blend(problem, problem.values(model.formula)) if last else BLENDS[1]
        few = FEW_ROWS * (2 if len(atoms) == 1 else 1)  # one curve may have fine detail
        count = MANY_ROWS if is_quiet else last.plan.rows if last else few
        variant = 2 * number + is_last
        plan = Plan(tuple(atoms), tuple(self.jury.pinned), min(count, len(problem)), blend, variant)
        if atoms and not (last and last.plan == plan):
            known = [known.terms for known in (self.task.start, model) if known]
            self.hunt = Hunt(self.jury, self.meter, plan, known + (last.elite() if last else []))
            self.planned_at = self.meter.work

    @np.errstate(all="ignore")
    def _advance(self, hunt: Hunt, work: float) -> None:
        before = self.jury.leader
        hunt.advance(work)
        if self.jury.leader.price < before.price - NEWS:
            self.led_at = self.meter.work
        if self.jury.leader.model.unexplained < FAR_BETTER * before.model.unexplained:
            self.gained_at = self.meter.work

    def is_final(self) -> bool:
        """Whether only rounding is left. A long approximation can get within the tolerance."""
        problem, leader = self.jury.problem, self.jury.leader
        if leader.is_polynomial:
            return self.jury.is_exact and _is_sparse(leader.model)
        return leader.model.unexplained * problem.total <= ROUNDING_ALLOWANCE * problem.rounding

    def _tidying_work(self) -> float:
        """An exact law that is long may have a shorter form, which is worth a little more work."""
        return TIDYING_PER_COST * (expr_cost(self.jury.leader.model.terms) - SHORT)

    def _is_out_of_patience(self) -> bool:
        jury, idle = self.jury, self.meter.work - self.led_at
        if self._is_clear_polynomial():
            return idle > PATIENCE_IF_CLEAR
        return (
            idle > PATIENCE_PER_COST * expr_cost(jury.leader.model.terms)
            and self.meter.work - self.planned_at > LEAST_PATIENCE
            and (jury.is_exact or len(jury.problem) < TELLING_ROWS or self._is_quiet())
        )

    def _has_seen_enough(self) -> bool:
        return self._is_futile() or (self._is_out_of_patience() and not self._has_more_to_see())

    def _is_futile(self) -> bool:
        """Whether no law does far better than a polynomial, as on most measured tables.

        More work would then only trade one approximation for a stranger one.
        """
        leader, idle = self.jury.leader, self.meter.work - self.gained_at
        if (
            leader.model.unexplained < FAR_BETTER * self.guide.unexplained
            and not leader.is_polynomial
        ):
            return False
        is_short = leader.is_polynomial and len(self.jury.problem) < SHORT_TABLE
        if leader.model.unexplained > ROUGH or is_short:
            return idle > PATIENCE_IF_ROUGH
        return leader.is_polynomial and idle > PATIENCE_IF_CLOSE

    def _is_quiet(self) -> bool:
        return bool(self.hunt and self.hunt.is_quiet())

    def _has_more_to_see(self) -> bool:
        """Whether other rows or inputs could show what the search has taken for noise."""
        if not self.hunt or self._is_clear_polynomial():
            return False
        plan, model = self.hunt.plan, self.jury.leader.model
        missed = set(self.screen.suspects(model)) - set(inputs_of(plan.atoms))
        return bool(missed) or plan.rows < min(MANY_ROWS, len(self.jury.problem))

    def _is_clear_polynomial(self) -> bool:
        """A series that only approximates a law trails off in terms that barely pay."""
        model = self.jury.leader.model
        weakest = min((f.importance for f in model.features if f.term != ONE), default=math.inf)
        is_clear = weakest * len(self.jury.problem) > CLEAR * model.unexplained
        return self.jury.leader.is_polynomial and _is_sparse(model) and is_clear

    @np.errstate(all="ignore")
    def cycle(self, model: Model | None = None) -> Cycle:
        model = model or self.jury.leader.model
        new_terms = tuple(term for term in model.terms if term not in self.shown)
        self.shown = model.terms
        return Cycle.of(
            model,
            len(self.task.problem),
            potentials=self.screen.potentials(model),
            candidates=self.hunt.candidates() if self.hunt else {},
            new_terms=new_terms,
        )

    @np.errstate(all="ignore")
    def last_cycle(self) -> Cycle:
        if self.hunt and not (self.jury.is_exact or self._is_clear_polynomial()):
            self.hunt.finish()
        model = self.jury.final()
        stop = Stop.EXACT if model.unexplained <= self.task.exact else Stop.NO_GAIN
        rivals = filter(None, map(tuple, self.hunt.elite(RIVALS))) if self.hunt else ()
        return replace(self.cycle(model), rivals=tuple(rivals), stop=stop)


def _is_sparse(model: Model) -> bool:
    """A long series in a few inputs may fit to the last digit, and still hide a law."""
    return len(model.terms) <= 3 + 2 * len(inputs_of(model.terms))
