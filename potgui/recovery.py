"""A found formula against the one that a simulated target came from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from potgui.formula.algebra import is_monomial, multiplied_out, signature, without_coefficient
from potgui.formula.tree import Call, Expr, Number, Power, column_names, summands, walk
from potgui.learn.least_squares import standardised, weighted_columns
from potgui.learn.problem import Problem
from potgui.result import Result

SAME_CURVE = 0.999  # the correlation of two laws that differ only by the error in their constants
COMPARED_ROWS = 2000


@dataclass(frozen=True)
class Recovery:
    found: tuple[Expr, ...]
    missed: tuple[Expr, ...]
    added: tuple[Expr, ...]


def compare(result: Result, truth: Expr) -> Recovery:
    """Term by term, with both multiplied out."""
    problem = result.problem.sample(COMPARED_ROWS)
    sampled = replace(result, problem=problem)
    unmatched = list(map(without_coefficient, summands(sampled.multiplied_out())))
    found: list[Expr] = []
    missed: list[Expr] = []
    for term in (term for term, size in multiplied_out(truth).items() if size):
        if twin := next((other for other in unmatched if _is_same(term, other, problem)), None):
            unmatched.remove(twin)
        (found if twin else missed).append(term)
    return Recovery(tuple(found), tuple(missed), tuple(unmatched))


def _is_same(true: Expr, fitted: Expr, problem: Problem) -> bool:
    """A law can be written in many ways, so it is known by its parts and its curve."""
    if is_monomial(true) or is_monomial(fitted):
        return signature(true) == signature(fitted)
    if _ingredients(true) != _ingredients(fitted) or _odd_powers(fitted) > _odd_powers(true):
        return False
    first, second = standardised(weighted_columns(problem, [true, fitted])[0])
    return bool(abs(np.mean(first * second)) > SAME_CURVE)


def _ingredients(term: Expr) -> tuple[set[str], set[str]]:
    functions = {
        node.function.replace("cos", "sin") for node in walk(term) if isinstance(node, Call)
    }
    return set(column_names(term)), functions - {"sqrt"}


def _odd_powers(term: Expr) -> int:
    """An exponent of 0.98 draws the same curve as 1, but is not the same law."""
    exponents = (node.exponent for node in walk(term) if isinstance(node, Power))
    return sum(isinstance(node, Number) and isinstance(node.value, float) for node in exponents)
