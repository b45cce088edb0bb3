"""From a typed model to its constants, their standard errors, and an ordinary model."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.parser import split_equation
from potgui.formula.rewriting import substituted
from potgui.formula.tree import ONE, PI, Expr, Number, column_names, factors, multiply, summands
from potgui.lazy import linalg
from potgui.learn.least_squares import (
    ROUNDING_ALLOWANCE,
    fit_terms,
    measured,
    neatened,
    shown_digits,
)
from potgui.learn.problem import Problem
from potgui.learn.records import Feature, Model
from potgui.learn.typed.point import Form, Point
from potgui.learn.typed.records import Constant, TypedFit, TypedModel
from potgui.learn.typed.solving import solve
from potgui.learn.typed.spelling import check_spelling
from potgui.learn.weighting import reweighted, sizes

MOST_CONSTANTS = 40
FLAT = 1e-11  # a direction along which the fit changes this little, relatively, is not settled
INVOLVED = 1e-4  # a constant with less of such a direction takes no part in it


@np.errstate(all="ignore")
def fit_typed(
    problem: Problem,
    typed: TypedModel,
    errors: str = "constant",
    checkpoint: Callable[[], None] = lambda: None,
) -> tuple[Model, TypedFit]:
    left, right = split_equation(typed.formula)
    if left not in (None, "y", problem.target):
        raise PotguiError(f"The formula is for “{left}”, but the target is “{problem.target}”.")
    formula = problem.parse(right, constants=True)
    names = [name for name in column_names(formula) if name not in problem.columns]
    _check(problem, typed, names)
    check_spelling(right, formula, problem)

    def fitted(problem: Problem, held: Mapping[str, float], start: Mapping[str, float]) -> Point:
        rest = substituted(formula, {name: Number(float(value)) for name, value in held.items()})
        limits = {name: typed.limits(name) for name in names if name not in held}
        return solve(problem, Form(rest, limits, checkpoint), start)

    is_relative, held = errors == "relative", dict(typed.fixed)
    weighted = reweighted(problem, sizes(problem.y)) if is_relative else problem
    point = fitted(weighted, held, typed.start)
    if is_relative:
        weighted = reweighted(problem, sizes(problem.y, problem.values(_numeric(point))))
        point = fitted(weighted, held, _values(point))
    # The descent crawls along a bound, so a constant that reaches one is held there.
    while reached := {n: v for n, v in _values(point).items() if v in typed.limits(n)}:
        held |= reached
        point = fitted(weighted, held, _values(point))

    point = _without_rounding(point)
    constants = {constant.name: constant for constant in _constants(point)}
    for name, value in held.items():
        at_bound = Constant(name, value, math.nan, f"{name} is held back by its bound.")
        constants[name] = Constant(name, float(value), 0.0) if name in typed.fixed else at_bound
    fitted_formula = _numeric(point)
    model = replace(_model(problem, fitted_formula), errors=errors if is_relative else "constant")
    return model, TypedFit(typed, tuple(constants[name] for name in names), fitted_formula)


def _check(problem: Problem, typed: TypedModel, names: list[str]) -> None:
    for name in (*typed.fixed, *typed.bounds, *typed.start):
        if name not in names:
            raise PotguiError(f"“{name}” is not a constant of the formula: {', '.join(names)}.")
        low, high = typed.limits(name)
        if not low < high:
            raise PotguiError(f"The lower bound of {name} must be below its upper bound.")
        value = {**typed.start, **typed.fixed}.get(name)
        if value is not None and not (math.isfinite(value) and low <= value <= high):
            raise PotguiError(f"{name} = {value:g} must be a finite number within its bounds.")
    count = len(names) - len(typed.fixed)
    if count > MOST_CONSTANTS:
        raise PotguiError(f"The formula has {count} constants; the limit is {MOST_CONSTANTS}.")
    if count > len(problem):
        raise PotguiError(
            f"Too few rows: {len(problem)} cannot settle {count} constants. Fix some."
        )


def _values(point: Point) -> dict[str, float]:
    return dict(zip(point.form.names, point.values.tolist(), strict=True))


def _without_rounding(point: Point) -> Point:
    if point.rss <= ROUNDING_ALLOWANCE * point.problem.rounding:
        neat = neatened(point.values)
        slopes = point.slopes()
        effects = np.square(neat * point.scales) * np.vecdot(slopes, slopes)
        neat[effects <= point.problem.rounding] = 0
        change = ((neat - point.values) * point.scales) @ slopes
        if change @ change <= ROUNDING_ALLOWANCE * point.problem.rounding:
            point.values = neat
    return point


def _constants(point: Point) -> list[Constant]:
    """Standard errors from the slopes, as if the formula were linear near its best fit."""
    if not point.form.names:
        return []
    slopes = point.slopes()
    lengths = np.maximum(np.linalg.norm(slopes, axis=1), 1e-300)
    directions, gains, _ = linalg.svd(slopes / lengths[:, None], full_matrices=False)
    is_flat = gains <= FLAT * max(gains[0], 1)
    freedom = len(point.problem) - np.count_nonzero(~is_flat)
    variance = point.rss / freedom if freedom else math.nan
    spreads = np.linalg.norm(directions[:, ~is_flat] / gains[~is_flat], axis=1)
    std_errors = spreads * math.sqrt(variance) / (lengths * point.scales)
    # Two constants trade off if some flat direction moves both.
    coupled = np.abs(directions[:, is_flat] @ directions[:, is_flat].T) > INVOLVED
    constants = []
    for (name, value), error, links in zip(
        _values(point).items(), std_errors, coupled, strict=True
    ):
        group = sorted(
            other for other, linked in zip(point.form.names, links, strict=True) if linked
        )
        if len(group) > 1:
            remark = f"The data cannot tell {', '.join(group[:-1])} and {group[-1]} apart: fix one."
        else:
            remark = f"{name} has no effect on the fit." if group else ""
        constants.append(Constant(name, value, math.inf if group else float(error), remark))
    return constants


def _numeric(point: Point) -> Expr:
    """The formula with its constants as free numbers, which an edit or a search may refit."""
    lengths = np.linalg.norm(point.slopes(), axis=1) * point.scales
    digits = shown_digits(np.abs(point.values) * lengths, point.rss, point.problem).tolist()
    numbers = {
        name: Number(value, shown, free=True, name=name)
        for (name, value), shown in zip(_values(point).items(), digits, strict=True)
    }
    return substituted(point.form.formula, numbers)


def _model(problem: Problem, formula: Expr) -> Model:
    """A feature for each summand."""
    parts = []
    for summand in summands(formula):
        first, *rest = factors(summand)
        if isinstance(first, Number) and first != PI:
            parts.append((first, multiply(*rest)))
        else:
            parts.append((ONE, summand))
    importances = {f.term: f.importance for f in fit_terms(problem, [t for _, t in parts]).features}
    features = tuple(
        Feature(term, float(lead.value), math.nan, importances.get(term, 0.0), lead.digits or 12)
        for lead, term in parts
    )
    return measured(Model(features, unexplained=math.nan, rmse=math.nan), problem)
