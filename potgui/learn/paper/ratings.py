"""How well each feature's square predicts the squared error."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from potgui.learn.least_squares import regress, standardised
from potgui.learn.problem import Problem
from potgui.learn.records import Model

Rating = Callable[[np.ndarray, np.ndarray], np.ndarray]


def correlation_rating(features: np.ndarray, squared_error: np.ndarray) -> np.ndarray:
    """Sanger's: how each feature's square, alone, goes with the squared error."""
    return squares(features) @ standardised(squared_error) / len(squared_error)


def potential_rating(features: np.ndarray, squared_error: np.ndarray) -> np.ndarray:
    """The coefficients of the squared error on all the squares, which compete."""
    fit = regress(squares(features), standardised(squared_error))
    potentials = np.zeros(len(features))
    potentials[fit.kept] = fit.coefficients
    return potentials


def squares(features: np.ndarray) -> np.ndarray:
    return standardised(standardised(features) ** 2)


def squared_errors(problem: Problem, model: Model) -> np.ndarray:
    return np.square(problem.errors(problem.values(model.formula)))


def ranked_pairs(ratings: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """Pairs i <= j, by the product of their ratings. A negative rating counts as nothing."""
    first, second = np.triu_indices(len(ratings))
    positive = np.maximum(ratings, 0)
    products = positive[first] * positive[second]
    for pair in np.argsort(-products, kind="stable"):
        yield int(first[pair]), int(second[pair]), float(products[pair])
