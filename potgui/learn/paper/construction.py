"""The paper's loop: fit, rate the features, multiply the best, and fit again."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from potgui.learn.paper.features import Features, centred_inputs, varying_inputs
from potgui.learn.paper.networks import lms_model, lms_rating
from potgui.learn.paper.ratings import Rating, correlation_rating, potential_rating
from potgui.learn.paper.selection import CHANCE_GAIN, full_model, pruned_model
from potgui.learn.records import Cycle, Model, Stop
from potgui.learn.task import Task

PATIENCE = 20  # cycles without a gain; the paper's own run builds on three that gain nothing


def correlation(task: Task) -> Iterator[Cycle]:
    return _construct(task, correlation_rating, jointly=False)


def potentials(task: Task) -> Iterator[Cycle]:
    return _construct(task, potential_rating, jointly=False)


def joint(task: Task) -> Iterator[Cycle]:
    return _construct(task, potential_rating, jointly=True)


def lms(task: Task) -> Iterator[Cycle]:
    return _construct(task, partial(lms_rating, task), True, partial(lms_model, task))


def _construct(
    task: Task, rate: Rating, jointly: bool, train: Callable[[Model], Model] = lambda model: model
) -> Iterator[Cycle]:
    problem, prunes = task.problem, task.settings.auto_prune
    features = Features(task, centred_inputs(problem, varying_inputs(task)), prunes)
    select = pruned_model if prunes else full_model
    least_unexplained, idle = math.inf, 0
    while True:
        model = train(select(task, features.regressors))
        cycle = features.record(model)
        if model.unexplained <= task.exact:
            yield replace(cycle, stop=Stop.EXACT)
            return
        freedom = len(problem) - len(model.features)
        gained = (least_unexplained / model.unexplained - 1) * freedom > CHANCE_GAIN
        least_unexplained = min(least_unexplained, model.unexplained)
        idle = 0 if gained else idle + 1

        task.checkpoint()
        cycle = features.rated(cycle, problem, rate)
        task.checkpoint()
        regressed = features.regressors if prunes else model.terms
        if idle >= PATIENCE or len(problem) - len(regressed) <= 2:
            yield replace(cycle, stop=Stop.NO_GAIN)
            return
        if prunes:
            features.prune(cycle, gained)
        cycle = features.build(cycle, problem, rate if jointly else None)
        if not cycle.new_terms:
            yield replace(cycle, stop=Stop.NO_GAIN if features.room > 0 else Stop.TERM_LIMIT)
            return
        yield cycle
