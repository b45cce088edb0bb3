"""The immutable records that methods yield and that edits change."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from potgui.formula.algebra import contains, is_monomial, signature
from potgui.formula.tree import Expr, Number, add, multiply

Parents = Mapping[Expr, tuple[Expr, Expr]]
Ratings = Mapping[Expr, float]


class Stop(StrEnum):
    EXACT = "exact"
    NO_GAIN = "no further gain"
    LAST_ROW = "all rows seen"
    EXPANDED = "whole expansion fitted"
    TERM_LIMIT = "term limit reached"
    CYCLE_LIMIT = "cycle limit reached"
    TIME_LIMIT = "time limit reached"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Feature:
    """One summand of the formula."""

    term: Expr
    coefficient: float
    std_error: float
    importance: float  # the R² that is lost if it is pruned and the rest are refitted
    digits: int  # enough that the rounded formula fits as well as the full one

    @property
    def summand(self) -> Expr:
        return multiply(Number(self.coefficient, self.digits), self.term)


@dataclass(frozen=True)
class Model:
    features: tuple[Feature, ...]
    unexplained: float  # 1 - R²
    rmse: float
    spent: tuple[Expr, ...] = ()  # built, but adding only rounding error
    parents: Parents = field(default_factory=dict)  # the two that each feature was made from
    errors: str = "constant"  # or "relative"; `unexplained` and `rmse` are in the plain target

    @property
    def terms(self) -> list[Expr]:
        return [feature.term for feature in self.features]

    @property
    def is_polynomial(self) -> bool:
        return all(map(is_monomial, self.terms))

    @cached_property
    def formula(self) -> Expr:
        return add(*(feature.summand for feature in self.features))

    @property
    def free_formula(self) -> Expr:
        """With the coefficients as free numbers, like the constants inside the terms."""
        return add(*(multiply(Number(f.coefficient, free=True), f.term) for f in self.features))


@dataclass(frozen=True)
class Cycle:
    """One regression and the ratings that followed from it."""

    model: Model
    residual: float  # the sum of squared errors in the standardised target
    coefficients: Ratings  # in the paper's methods, of products of standardised inputs
    potentials: Ratings = field(default_factory=dict)
    candidates: Ratings = field(default_factory=dict)  # best first, by the score that chose
    new_terms: tuple[Expr, ...] = ()
    rivals: tuple[tuple[Expr, ...], ...] = ()  # the terms of the runners-up, in the last cycle
    stop: Stop | None = None
    number: int = 0
    method: str = ""
    seconds: float = field(default=0.0, compare=False)

    @classmethod
    def of(cls, model: Model, rows: int, **facts: Any) -> Cycle:
        coefficients = {feature.term: feature.coefficient for feature in model.features}
        return cls(model, rows * model.unexplained, coefficients, **facts)


@dataclass(frozen=True)
class Ban:
    """A pruned term, with the terms that left the formula because of it."""

    term: Expr
    multiples: bool = False
    removed: tuple[Expr, ...] = ()

    def covers(self, term: Expr) -> bool:
        if self.multiples:
            return contains(term, self.term)
        return signature(term) == signature(self.term)


@dataclass(frozen=True)
class Steering:
    """What the user has decided, which every search honours."""

    pinned: tuple[Expr, ...] = ()
    pruned: tuple[Ban, ...] = ()
    added: tuple[Expr, ...] = ()  # typed by the user, not chosen by a search

    def allows(self, term: Expr) -> bool:
        return not any(ban.covers(term) for ban in self.pruned)

    def is_pinned(self, term: Expr) -> bool:
        return any(signature(term) == signature(pinned) for pinned in self.pinned)

    def applied_to(self, terms: list[Expr]) -> list[Expr]:
        """These terms without the pruned ones, and with the pinned ones."""
        have = {signature(term) for term in terms} if self.pinned else set()
        missing = [term for term in self.pinned if signature(term) not in have]
        return [term for term in terms if self.allows(term)] + missing
