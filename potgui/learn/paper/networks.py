"""The paper's two linear networks, trained row by row with the LMS rule: Δw = α (y − w·x) x."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from potgui.formula.tree import ONE
from potgui.lazy import linalg
from potgui.learn.least_squares import (
    measured,
    neatened,
    standardised,
    weighted_columns,
)
from potgui.learn.paper.ratings import squares
from potgui.learn.records import Model
from potgui.learn.task import Task

BLOCK = 128  # rows whose steps are taken in one triangular solve
MOST_DOUBLINGS = 50  # of the passes; more would only magnify rounding error
SETTLED = 1e-12  # a change of the weights this small, as a share of the largest, ends training


def one_pass(
    x: np.ndarray, y: np.ndarray, step: float, checkpoint: Callable[[], None] = lambda: None
) -> np.ndarray:
    """The weights after the rule has seen each row of `x` once, in order, starting from zero.

    Each column of `y` trains a network of its own.
    """
    weights = np.zeros((x.shape[1], y.shape[1]))
    for first in range(0, len(x), BLOCK):
        checkpoint()
        rows, wanted = x[first : first + BLOCK], y[first : first + BLOCK]
        # Row t meets the steps of the rows before it: e[t] = y[t] − w·x[t] − α Σ x[t]·x[s] e[s].
        errors = linalg.solve_triangular(
            step * rows @ rows.T,
            wanted - rows @ weights,
            lower=True,
            unit_diagonal=True,
            check_finite=False,
        )
        weights += step * rows.T @ errors
    return weights


def doubled(weights: np.ndarray, decay: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """If some passes take any w to w − decay @ w + weights, the same two for twice as many."""
    return 2 * weights - decay @ weights, 2 * decay - decay @ decay


def trained(task: Task, inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The weights on the rows of `inputs`, after as many passes as they need to settle."""
    # In a sorted table the weights would follow the last rows.
    order = np.random.default_rng(0).permutation(len(target))
    x = inputs.T[order]
    step = task.settings.learning_rate / max(np.square(x).sum(axis=1).max(initial=0), 1)
    # What a pass does to earlier weights is what it learns of the inputs themselves.
    learned = one_pass(x, np.column_stack([target[order], x]), step, task.checkpoint)
    weights, decay = learned[:, 0], learned[:, 1:]
    for _ in range(MOST_DOUBLINGS):
        task.checkpoint()
        before = weights
        weights, decay = doubled(weights, decay)
        if np.abs(weights - before).max(initial=0) <= SETTLED * np.abs(weights).max(initial=0):
            break
    return weights


def lms_rating(task: Task, features: np.ndarray, squared_error: np.ndarray) -> np.ndarray:
    """The second network: the potentials."""
    return trained(task, squares(features), standardised(squared_error))


def lms_model(task: Task, model: Model) -> Model:
    """The first network: the same terms, with coefficients learned from zero."""
    problem, terms = task.problem, model.terms
    columns, scales = weighted_columns(problem, terms)
    is_constant = np.array([term == ONE for term in terms])
    # Standardise as the paper does. Only a formula with a constant can take the means back.
    one = problem.root_weights
    means = columns @ one / len(one) * ~is_constant * is_constant.any()
    mean_y = problem.response @ one / len(one) * is_constant.any()
    columns -= np.outer(means, one)
    spreads = np.sqrt(np.square(columns).mean(axis=1))
    weights = trained(task, columns / spreads[:, None], problem.response - mean_y * one) / spreads
    weights[is_constant] += (mean_y - weights @ means) * scales[is_constant]
    coefficients = (weights * problem.y_scale / scales).tolist()

    def having(values: list[float]) -> Model:
        pairs = zip(model.features, values, strict=True)
        features = tuple(replace(feature, coefficient=value) for feature, value in pairs)
        return measured(replace(model, features=features), problem)

    neat = having(neatened(coefficients).tolist())
    return neat if neat.unexplained <= task.exact else having(coefficients)
