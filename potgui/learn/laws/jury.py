"""One price for every formula, whichever search found it, and the cheapest so far."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.algebra import is_monomial, signature, without_coefficient
from potgui.formula.tree import (
    ONE,
    Expr,
    Number,
    as_power,
    evaluate,
    factors,
    free_numbers,
    inputs_of,
    summands,
    walk,
)
from potgui.learn.laws.cost import expr_cost
from potgui.learn.laws.domain import POLE_BESIDE_ROWS
from potgui.learn.laws.screening import sample
from potgui.learn.linearised import Linearised
from potgui.learn.problem import Problem
from potgui.learn.records import Model
from potgui.learn.refit import refit
from potgui.learn.tameness import between, moved_columns, stretched, wildness
from potgui.learn.task import Task
from potgui.learn.weighting import misfit

MOST_ROWS = 10_000  # formulas are compared on this many, and the winner is fitted to all
STEPS = 4  # constants come to the jury fitted already
CHEAPER = 1e-3  # a smaller difference in price is rounding
LAW = 6.0  # there are far more laws than polynomials for chance to choose from
# A long or steep law that leaves much unexplained is only an approximation, and harder to read than
# a polynomial. From this share unexplained, what it has beyond a readable law counts in full.
LOOSE, UNWIELDY = 0.002, 2.0
READABLE_COST, READABLE_POWER = 60.0, 4
AVERAGED = 4.0  # a surface stands for an average, which predicts better than one lucky formula
RELATIVE = 10.0  # errors are constant unless the data clearly say otherwise,
RELATIVE_PER_ROW = 0.1  # and more clearly for a loose fit, whose misfit can look relative
RELATIVE_SPAN = 2  # the two kinds are alike where the target's size varies by less than this


@dataclass(frozen=True)
class Verdict:
    model: Model
    price: float
    is_polynomial: bool


class Jury:
    """The price is rows × log(error variance), plus the cost of the formula."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.problem = sample(task.problem, MOST_ROWS, ())
        size = np.abs(self.problem.y)
        self.errors = [task.settings.errors]
        if self.errors == ["auto"]:
            may_be_relative = size.max() > RELATIVE_SPAN * size.min()
            self.errors = ["constant", *["relative"] * bool(may_be_relative)]
        start = task.steering.applied_to(task.start.terms if task.start else [ONE])
        plainest = start or task.inputs[:1]
        if not plainest:
            raise PotguiError("Everything has been pruned. Restore the constant or an input.")
        # The start is fitted to all rows, so that one that is undefined in any is refused aloud.
        first = refit(task.problem, plainest, self.errors[0], task.checkpoint)
        verdict = self._verdict(first.terms, expr_cost(first.terms))
        self.leader = verdict or Verdict(first, math.inf, is_polynomial=False)
        self._last_polynomial = self.leader if self.leader.is_polynomial else None

    @property
    def is_exact(self) -> bool:
        return self._is_exact(self.leader.model)

    def _is_exact(self, model: Model) -> bool:
        return model.unexplained <= self.task.exact

    @property
    def pinned(self) -> list[Expr]:
        """The pinned terms, with the constants that they have in the leader."""
        fitted = {signature(term): term for term in reversed(self.leader.model.terms)}
        return [fitted.get(signature(term), term) for term in self.task.steering.pinned]

    def hear_law(self, terms: Sequence[Expr], cost: float) -> None:
        """These terms, which cost so much, beside the pinned ones."""
        apart = [without_coefficient(part) for term in terms for part in _parts(term)]
        if len(apart) > len(terms):
            cost = max(cost, expr_cost(apart))
        cost += LAW + expr_cost([*self.pinned, ONE]) - expr_cost([ONE])
        if apart and (verdict := self._verdict([*self.pinned, *apart], cost)):
            looseness = min(verdict.model.unexplained / LOOSE, 1)
            price = verdict.price + UNWIELDY * _excess(verdict.model, cost) * looseness
            if price < self.leader.price:
                price += self._wildness(verdict.model, stretched) * looseness
                if not self._is_exact(verdict.model):
                    price += self._wildness(verdict.model, between)
            if price < self.leader.price:
                self.leader = replace(verdict, price=price)

    def _wildness(self, model: Model, moved: Callable[[np.ndarray], np.ndarray]) -> float:
        problem = self.problem
        fit = Linearised(problem, model.free_formula, model.errors)
        beyond = moved_columns(problem, model.formula, moved)
        predicted = evaluate(model.formula, beyond, len(problem))
        variance = fit.variances(beyond, problem.root_weights / fit.spreads(predicted)).sum()
        if not np.isfinite(variance + predicted).all():
            return len(problem) * math.log(POLE_BESIDE_ROWS)
        return wildness(variance, fit.constants, len(problem))

    def hear_polynomial(self, model: Model, succeeds: bool) -> None:
        """One that `succeeds` the last takes its place: among its own, that search decides."""
        if not (verdict := self._verdict(model.terms, expr_cost(model.terms))):
            return
        verdict = replace(verdict, model=replace(verdict.model, parents=model.parents))
        if succeeds and self.leader is self._last_polynomial:
            self.leader = replace(verdict, price=min(verdict.price, self.leader.price))
            self._last_polynomial = self.leader
        elif verdict.price < self.leader.price + CHEAPER:
            self.leader = self._last_polynomial = verdict

    def hear_surface(self, terms: Sequence[Expr], cost: float) -> None:
        """Its cost is complete, but for that of the constant and the pinned terms."""
        cost += expr_cost([*self.pinned, ONE]) - AVERAGED
        verdict = self._verdict(terms, cost, is_complete=True)
        if verdict and verdict.price < self.leader.price:
            self.leader = verdict

    def _verdict(
        self, terms: Sequence[Expr], cost: float, is_complete: bool = False
    ) -> Verdict | None:
        """These terms with the likelier kind of error, or None if they are undefined in a row."""
        verdicts = []
        for errors in self.errors:
            try:
                model = refit(self.problem, terms, errors, self.task.checkpoint, STEPS)
            except PotguiError:
                return None
            numbers = len(model.terms) + len(free_numbers(model.formula))
            fitted = self.problem.values(model.formula)
            if is_complete:
                price = self.price(self.problem, fitted, errors, 0, cost)
            else:
                choice = self._choice_cost(len(inputs_of(model.terms)))
                price = self.price(self.problem, fitted, errors, numbers, cost + choice)
            verdicts.append(Verdict(model, price, model.is_polynomial))
            if self._is_exact(model):
                break
        best = min(verdicts, key=lambda verdict: verdict.price)
        return best if self._is_defined(best.model) else None

    def price(
        self, problem: Problem, fitted: np.ndarray, errors: str, numbers: int, cost: float
    ) -> float:
        rows = len(problem)
        spreads = np.abs(fitted) if errors == "relative" else np.ones(rows)
        price = rows * misfit(problem, fitted, spreads, self.task.exact)
        if errors == "relative" and len(self.errors) > 1:
            error = problem.errors(fitted)
            price += RELATIVE + rows * min(RELATIVE_PER_ROW, float(error @ error) / problem.total)
        # With few rows to spare, a small error is no evidence, for constants or for a form.
        spare = max(rows - numbers - 1, 0.1)
        return price + 2 * numbers * (numbers + 1) / spare + cost * rows / max(rows - numbers, 1)

    def misfit_of(self, model: Model) -> float:
        """The part of its price that is for its errors on these rows, without refitting."""
        return self.price(self.problem, self.problem.values(model.formula), model.errors, 0, 0)

    def _choice_cost(self, used: int) -> float:
        """Of picking the inputs that a formula uses from all that there are."""
        return 2 * math.log(math.comb(len(self.problem.inputs), used))

    def _is_defined(self, model: Model) -> bool:
        problem = self.task.problem
        return problem is self.problem or bool(np.isfinite(problem.values(model.formula)).all())

    def final(self) -> Model:
        """The leader, fitted to all rows."""
        task, model = self.task, self.leader.model
        if task.problem is self.problem and self.leader.is_polynomial:
            return model
        whole = refit(task.problem, model.terms, model.errors, task.checkpoint)
        return replace(whole, parents=model.parents)


def _parts(term: Expr) -> tuple[Expr, ...]:
    """A bracket with nothing outside it is just more terms, each with its own coefficient.

    One that ties a curve to another part, as 1 - exp(-k t) does, has fewer constants whole.
    """
    parts = summands(term)
    is_fitted = any(isinstance(f, Number) and f.free for part in parts for f in factors(part))
    return parts if is_fitted or all(map(is_monomial, parts)) else (term,)


def _excess(model: Model, cost: float) -> float:
    powers = (abs(float(as_power(node)[1])) for node in walk(model.formula))
    return max(cost - READABLE_COST, 0) + sum(max(power - READABLE_POWER, 0) for power in powers)
