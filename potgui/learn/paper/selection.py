"""Which features stand in the formula, and which are spent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from potgui.formula.tree import ONE, Expr
from potgui.learn.least_squares import (
    ROUNDING_ALLOWANCE,
    Regression,
    fit_terms,
    regress,
    weighted_columns,
)
from potgui.learn.records import Model
from potgui.learn.task import Task

CHANCE_GAIN = 10  # error variances; a useless feature removes this much once in 600 tries


def full_model(task: Task, terms: Sequence[Expr]) -> Model:
    """The regression on every term, less those that add only rounding error."""
    problem = task.problem
    model = fit_terms(problem, terms)
    rounding = ROUNDING_ALLOWANCE * problem.rounding / problem.total
    if model.unexplained <= task.exact:
        rounding = max(rounding, task.exact / len(terms))
    needed = [
        feature.term
        for feature in model.features
        if feature.importance > rounding or task.steering.is_pinned(feature.term)
    ]
    if 0 < len(needed) < len(model.features):
        lean = fit_terms(problem, needed)
        # Near-copies each look spare while the other is there.
        if lean.unexplained <= model.unexplained + len(terms) * rounding:
            model = lean
    return with_spent(model, terms)


def pruned_model(task: Task, terms: Sequence[Expr]) -> Model:
    """The regression on the terms that remove more of the error than chance would."""
    problem = task.problem
    fit = regress(weighted_columns(problem, terms)[0], problem.response)
    chance = CHANCE_GAIN * fit.rss / max(len(problem) - len(fit.kept), 1)
    kept = helpful(task, terms, fit, chance, problem.total)
    return with_spent(fit_terms(problem, kept), terms)


def helpful(
    task: Task, terms: Sequence[Expr], fit: Regression, chance: float, total: float
) -> list[Expr]:
    """What is left when the weakest term is dropped for as long as it removes less than `chance`.

    `chance` and the target's `total` are sums of squares, in the scale of the fit.
    """
    least = max(chance, negligible(task) * total)
    left = [terms[place] for place in fit.kept]
    is_pinned = np.array([task.steering.is_pinned(term) for term in left])
    weights, root = fit.coefficients, fit.inverse  # root @ root.T is the weights' covariance
    while len(left) > 1:
        variances = np.square(root).sum(axis=1)
        gains = np.where(is_pinned, np.inf, weights**2 / variances)
        weakest = int(gains.argmin())
        if gains[weakest] > least:
            return left
        # Holding its weight at zero moves each other weight by their covariance.
        slopes = root @ root[weakest] / variances[weakest]
        weights = np.delete(weights - slopes * weights[weakest], weakest)
        root = np.delete(root - np.outer(slopes, root[weakest]), weakest, axis=0)
        is_pinned = np.delete(is_pinned, weakest)
        del left[weakest]
    is_chance = not is_pinned[0] and weights[0] ** 2 <= least * np.square(root).sum()
    return [ONE] if is_chance and ONE in terms else left


def with_spent(model: Model, terms: Sequence[Expr]) -> Model:
    kept = set(model.terms)
    return replace(model, spent=tuple(term for term in terms if term not in kept))


def negligible(task: Task) -> float:
    """The share of the target's variance that a term may owe to rounding alone."""
    return max(task.exact, ROUNDING_ALLOWANCE * task.problem.rounding / task.problem.total)
