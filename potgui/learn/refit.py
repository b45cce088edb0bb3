"""Fitting the coefficients of any terms together with the free numbers inside them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from potgui.formula.tree import (
    FUNCTIONS,
    Call,
    Columns,
    Expr,
    Number,
    Power,
    Product,
    Sum,
    evaluate,
    free_numbers,
    operands,
    with_free_numbers,
)
from potgui.learn.descent import SLOPES, descend
from potgui.learn.least_squares import (
    ROUNDING_ALLOWANCE,
    fit_terms,
    measured,
    neatened,
    regress,
    shown_digits,
)
from potgui.learn.problem import Problem, power_of_two
from potgui.learn.records import Model
from potgui.learn.weighting import reweighted, sizes

STEPS = 200
CONVERGED = 1e-12  # a step that removes less of the error than this is rounding
SAMPLE_ROWS = 5000  # a table of over twice this is fitted on a sample first
FINAL_STEPS = 6  # and then needs only these on all rows
REWEIGHTINGS = 2  # from the fitted values; more change nothing that is shown


def refit(
    problem: Problem,
    terms: Sequence[Expr],
    errors: str = "constant",
    checkpoint: Callable[[], None] = lambda: None,
    steps: int = STEPS,
) -> Model:
    """The least-squares model, starting from the present values of the free numbers.

    Free numbers of one name are one constant. One that the data cannot tell from the others has
    an infinite standard error.
    """
    if errors != "relative":
        return _fitted(problem, terms, checkpoint, steps)
    model = _fitted(reweighted(problem, sizes(problem.y)), terms, checkpoint, steps)
    spent = model.spent
    for _ in range(REWEIGHTINGS):
        spreads = sizes(problem.y, problem.values(model.formula))
        model = _fitted(reweighted(problem, spreads), model.terms, checkpoint, steps)
    return measured(replace(model, spent=spent, errors=errors), problem)


def _fitted(
    problem: Problem, terms: Sequence[Expr], checkpoint: Callable[[], None], steps: int
) -> Model:
    checkpoint()
    model = fit_terms(problem, terms)
    if not any(map(free_numbers, model.terms)):
        return model
    constants = _Constants(model.terms, checkpoint)
    values = constants.start
    with np.errstate(all="ignore"):
        if len(problem) > 2 * SAMPLE_ROWS:
            sampled = _Point(problem.sample(SAMPLE_ROWS), constants, values)
            rough = descend(sampled, steps, CONVERGED).values
            values = min(values, rough, key=lambda v: _Point(problem, constants, v).rss)
            steps = min(steps, FINAL_STEPS)
        point = descend(_Point(problem, constants, values), steps, CONVERGED, problem.rounding)
        if point.rss <= ROUNDING_ALLOWANCE * problem.rounding:
            neat = neatened(point.values)
            if (rounded := _Point(problem, constants, neat)).rss <= problem.rounding:
                point = rounded
        described = _described(point)
    return replace(described, spent=(*model.spent, *described.spent))


def _described(point: _Point) -> Model:
    """The model at this point, with errors that allow for every constant being fitted."""
    problem, slopes = point.problem, point.slopes()
    scales = power_of_two(np.abs(slopes).max(axis=1))
    slopes /= scales[:, None]
    fit = regress(slopes, point.residual)
    freedom = len(problem) - len(fit.kept)
    errors = np.full(len(slopes), np.inf)
    errors[fit.kept] = np.sqrt(fit.variances * (point.rss / freedom if freedom > 0 else np.nan))
    errors /= scales
    effects = np.abs(point.values) * (scales * np.linalg.norm(slopes, axis=1))[point.linear :]
    digits = shown_digits(effects, point.rss, problem)
    terms = point.constants.terms(point.values, errors[point.linear :], digits)
    model = fit_terms(problem, terms)
    of_term = dict(zip(terms, (errors[: point.linear] / point.scales).tolist(), strict=True))
    features = (replace(f, std_error=of_term[f.term] * problem.y_scale) for f in model.features)
    return replace(model, features=tuple(features))


class _Constants:
    """Which constant each free number of the terms stands for."""

    def __init__(self, terms: Sequence[Expr], checkpoint: Callable[[], None]) -> None:
        self.forms, self.checkpoint = terms, checkpoint
        self.numbers = [number for term in terms for number in free_numbers(term)]
        keys = [number.name or place for place, number in enumerate(self.numbers)]
        distinct = list(dict.fromkeys(keys))
        self.places = [distinct.index(key) for key in keys]
        self.start = np.zeros(len(distinct))
        self.multiples = np.zeros((len(keys), len(distinct)))  # numbers by constants
        for row, number, place in zip(self.multiples, self.numbers, self.places, strict=True):
            row[place] = number.multiple
            self.start[place] = number.value / (number.multiple or 1)

    def terms(self, values: np.ndarray, *facts: np.ndarray) -> list[Expr]:
        """The terms at these values. `facts` are the standard errors and the digits, if known."""
        numbers = []
        for number, place in zip(self.numbers, self.places, strict=True):
            number = replace(number, value=float(values[place] * float(number.multiple)))
            if facts:
                error, digits = (float(fact[place]) for fact in facts)
                number = replace(
                    number, std_error=error * abs(float(number.multiple)), digits=int(digits)
                )
            numbers.append(number)
        supply = iter(numbers)
        return [with_free_numbers(term, supply) for term in self.forms]


class _Point:
    def __init__(self, problem: Problem, constants: _Constants, values: np.ndarray) -> None:
        self.problem, self.constants, self.values = problem, constants, values
        constants.checkpoint()
        self.terms = constants.terms(values)
        self.linear = len(self.terms)
        columns = np.array([problem.values(term) for term in self.terms])
        self.scales = power_of_two(np.abs(columns).max(axis=1))
        self.columns = columns / self.scales[:, None] * problem.root_weights
        self.coefficients = np.zeros(self.linear)
        self.residual, self.rss = problem.response, math.inf
        if np.isfinite(self.columns).all():
            fit = regress(self.columns, problem.response)
            self.coefficients[fit.kept] = fit.coefficients
            self.residual = problem.response - self.coefficients @ self.columns
            if np.isfinite(self.coefficients / self.scales * problem.y_scale).all():
                self.rss = fit.rss

    def slopes(self) -> np.ndarray:
        problem = self.problem
        of_numbers = [
            slope
            for term, weight in zip(self.terms, self.coefficients / self.scales, strict=True)
            for slope in number_slopes(term, weight * problem.root_weights, problem.columns)
        ]
        # Where a root or a power meets zero, its value does not move with the constants.
        finite = np.nan_to_num(of_numbers, posinf=0, neginf=0)
        return np.vstack([self.columns, self.constants.multiples.T @ finite])

    def moved(self, step: np.ndarray) -> _Point:
        return _Point(self.problem, self.constants, self.values + step[self.linear :])


def number_slopes(expr: Expr, outer: np.ndarray, columns: Columns) -> Iterator[np.ndarray]:
    """The derivative of `outer` × `expr` by each free number in it: the chain rule."""
    if isinstance(expr, Number) and expr.free:
        yield outer
    parts = operands(expr)
    if not any(map(free_numbers, parts)):
        return
    values = [evaluate(part, columns, len(outer)) for part in parts]
    inner: list[np.ndarray | float] = []
    match expr:
        case Sum():
            inner += [1.0] * len(parts)
        case Product():
            inner += [math.prod(values[:i] + values[i + 1 :]) for i in range(len(parts))]
        case Power():
            base, exponent = values
            inner += [exponent * base ** (exponent - 1), base**exponent * np.log(base)]
        case Call(function):
            inner += [SLOPES[function](values[0], FUNCTIONS[function](values[0]))]
    for part, slope in zip(parts, inner, strict=True):
        yield from number_slopes(part, outer * slope, columns)
