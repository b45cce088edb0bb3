"""A typed model, and what a fit says about its constants."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from potgui.formula.tree import Expr

Bounds = tuple[float | None, float | None]


@dataclass(frozen=True)
class TypedModel:
    """In the formula, a name that is not a column is a constant."""

    formula: str
    fixed: Mapping[str, float] = field(default_factory=dict)
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    start: Mapping[str, float] = field(default_factory=dict)

    def limits(self, name: str) -> tuple[float, float]:
        low, high = self.bounds.get(name, (None, None))
        return -math.inf if low is None else low, math.inf if high is None else high


@dataclass(frozen=True)
class Constant:
    name: str
    value: float
    std_error: float  # 0 if it is fixed, NaN at a bound, infinite if the data cannot settle it
    remark: str = ""


@dataclass(frozen=True)
class TypedFit:
    model: TypedModel
    constants: tuple[Constant, ...]
    formula: Expr  # with the fitted constants as free numbers, by name

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(c.remark for c in self.constants if c.remark))
