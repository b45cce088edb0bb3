"""The error on rows that played no part in choosing the formula."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from potgui.analysis.uncertainty import replicate_groups
from potgui.errors import PotguiError
from potgui.fitting import fit_formula
from potgui.formula.algebra import signature
from potgui.formula.digits import r_squared_text, significant
from potgui.formula.tree import ONE, Expr
from potgui.lazy import pd
from potgui.learn.posing import FEWEST_ROWS
from potgui.learn.problem import Problem
from potgui.learn.records import Feature, Model, Stop
from potgui.learn.refit import refit
from potgui.parallel import Checkpoint, shared_out
from potgui.result import Result
from potgui.run import Run

Count = Callable[[int, int], object]  # gets the folds that are done, and all

FOLDS = 5
ROUNDS = 2  # of folds, dealt anew; one is enough from:
MANY_ROWS = 5000
ONE_BY_ONE = 20  # with so few settings, a design cannot spare a fifth and still settle a given form
MOST_GROUP_FOLDS = 10
LIGHT_CELLS = 5_000_000  # a larger table is not copied to other processes
SCARCE = 4  # rows for each constant
PESSIMISTIC = " So few rows can hardly spare any, which makes this pessimistic."
OPTIMISTIC = " This is optimistic, since you shaped the formula with all the rows in view."


@dataclass(frozen=True)
class HoldOut:
    """Which rows are held out together. By default they are dealt at random, with replicates."""

    by: str | None = None  # a column whose values name groups
    last: float | None = None  # this share of the rows, at the end of the table

    def __str__(self) -> str:
        if self.last:
            return f"the last {self.last:.0%} of the rows"
        return f"each group of “{self.by}”" if self.by else "rows at random"


AT_RANDOM = HoldOut()


@dataclass(frozen=True, eq=False)
class Validation:
    rmse: float
    r_squared: float
    optimistic: bool  # the user has shaped the formula, with all rows in view
    account: str  # of how it was done and what came out, in plain words
    predicted: np.ndarray  # for each fitted row, while it was held out; NaN if it never was
    models: tuple[Model, ...]  # that the folds found
    undefined: int  # held-out rows in which the formula had no value; the mean stood in

    @cached_property
    def _counts(self) -> Counter[object]:
        return Counter(key for model in self.models for key in set(map(signature, model.terms)))

    def stability(self, term: Expr) -> float:
        """The share of the folds that found this term."""
        return self._counts[signature(term)] / len(self.models)

    def stabilities(self, result: Result) -> dict[Expr, float]:
        return {term: self.stability(term) for term in result.found_terms}


def cross_validate(
    result: Result,
    by: str | None = None,
    last: float | None = None,
    checkpoint: Checkpoint = lambda: None,
) -> Validation:
    """Repeat the whole search without each fold, and predict that fold.

    A formula that was typed or edited is fitted again instead. See `HoldOut` for `by` and `last`.
    """
    *_, final = validations(result, HoldOut(by, last), checkpoint)
    return final


def stability(result: Result, checkpoint: Checkpoint = lambda: None) -> dict[Expr, float]:
    """For each term that a search found, the share of searches on resampled rows that find it."""
    if not result.found_terms:
        return {}
    return cross_validate(result.unedited, checkpoint=checkpoint).stabilities(result)


def validations(
    result: Result,
    hold_out: HoldOut,
    checkpoint: Checkpoint,
    count: Count = lambda done, total: None,
) -> Iterator[Validation]:
    """The figure so far, after each round of folds."""
    problem = result.problem
    steered = bool(result.steering.pinned or result.steering.pruned or not result.cycles[0].method)
    optimistic = result.is_edited or (result.is_searched and steered)
    is_scarce = not optimistic and len(problem) < SCARCE * len(result.coefficients)
    models: list[Model] = []
    squares: list[float] = []
    undefined = np.zeros(len(problem), bool)
    rounds = _rounds(problem, hold_out, is_refit=not _is_found(result))
    masks = [folds == fold for folds in rounds for fold in range(folds.max() + 1)]
    is_light = problem.table.frame.size <= LIGHT_CELLS
    found = shared_out(partial(_repeated, result), masks, checkpoint, is_light)
    for folds in rounds:
        predicted = np.full(len(problem), np.nan)
        for fold in range(folds.max() + 1):
            held = folds == fold
            models.append(model := next(found))
            count(len(models), len(masks))
            values = problem.values(model.formula)[held]
            undefined[held] |= ~np.isfinite(values)
            predicted[held] = np.where(np.isfinite(values), values, problem.y[~held].mean())
        weights = np.square(problem.root_weights[folds >= 0])
        with np.errstate(over="ignore"):
            errors = ((problem.y - predicted) / problem.y_scale)[folds >= 0]
            squares.append(float(np.average(np.square(errors), weights=weights)))
        square = float(np.mean(squares))
        rmse, r_squared = (
            math.sqrt(square) * problem.y_scale,
            1 - square * len(problem) / problem.total,
        )
        what = "whole search was repeated" if _is_found(result) else "constants were fitted"
        account = (
            f"The {what} {f'{len(models)} times' if len(models) > 1 else 'once'}, holding out "
            f"{hold_out}. There R² is {r_squared_text(r_squared)} and the RMSE is "
            f"{significant(rmse, 3)}, against {result.r_squared_text} and {result.rmse_text} in "
            "the fitted rows."
        )
        account += PESSIMISTIC * is_scarce + OPTIMISTIC * optimistic
        yield Validation(
            rmse, r_squared, optimistic, account, predicted, tuple(models), int(undefined.sum())
        )


def _is_found(result: Result) -> bool:
    return result.is_searched and not result.is_edited


def _repeated(result: Result, held: np.ndarray, checkpoint: Checkpoint) -> Model:
    """What the same analysis makes of the rows that are not held out."""
    checkpoint()
    problem = result.problem.only(np.flatnonzero(~held))
    if not np.ptp(problem.y):
        return _constant(problem)
    if result.typed:
        return fit_formula(problem, result.typed.model, result.settings, checkpoint).model
    if not _is_found(result):
        return refit(problem, result.model.terms, result.model.errors, checkpoint)
    settings = result.settings
    if result.stop in (None, Stop.STOPPED):
        settings = replace(settings, max_cycles=len(result.cycles))
    return Run(problem, settings, result.steering).finished(checkpoint).model


def _constant(problem: Problem) -> Model:
    return Model((Feature(ONE, float(problem.y[0]), 0.0, 0.0, 12),), unexplained=0.0, rmse=0.0)


def _rounds(problem: Problem, hold_out: HoldOut, is_refit: bool) -> list[np.ndarray]:
    """For each round, the fold of each row, or -1 if it is never held out."""
    if hold_out.last is not None:
        if hold_out.by or not 0 < hold_out.last < 1:
            raise PotguiError("Hold out either by a column, or a last share between 0 and 1.")
        held = max(round(hold_out.last * len(problem)), 1)
        rounds = [np.where(np.arange(len(problem)) < len(problem) - held, -1, 0)]
    elif hold_out.by:
        groups = pd.factorize(problem.column(hold_out.by), use_na_sentinel=False)[0]
        rounds = [_dealt(groups, MOST_GROUP_FOLDS, seed=0)]
    else:
        groups = replicate_groups(problem)
        if groups.max() < 2 or len(problem.levels) == len(problem.inputs):
            groups = np.arange(len(problem))  # a level that was never seen cannot be predicted
        folds = ONE_BY_ONE if is_refit and groups.max() < ONE_BY_ONE else FOLDS
        count = ROUNDS if groups.max() >= folds and len(problem) < MANY_ROWS else 1
        rounds = [_dealt(groups, folds, seed) for seed in range(count)]
    largest = max(np.bincount(folds[folds >= 0]).max() for folds in rounds)
    if len(problem) - largest < FEWEST_ROWS:
        raise PotguiError(f"Too few rows would be left after holding out {hold_out}.")
    return rounds


def _dealt(groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % folds
