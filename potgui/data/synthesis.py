"""Simulated tables with a known formula."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count, islice

import numpy as np

from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.formula.parser import parse, split_equation
from potgui.formula.tree import Expr, column_names, evaluate
from potgui.lazy import pd

DEFAULT_RANGE = (0.0, 1.0)
MOST_CELLS = 100_000_000  # 800 MB


@dataclass(frozen=True)
class Recipe:
    formula: str
    rows: int = 200
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    distractors: int = 0  # columns that the formula does not use
    noise: float = 0.0  # its standard deviation, as a share of the target's
    relative: bool = False  # or of the target's own value in each row
    seed: int = 0
    standardised: bool = False  # inputs get mean 0 and variance 1 before the formula sees them
    target: str = "y"
    units: Mapping[str, str] = field(default_factory=dict)

    @property
    def truth(self) -> Expr:
        return parse(split_equation(self.formula)[1], None)

    @property
    def inputs(self) -> list[str]:
        """In the order of their names, with x2 before x10."""
        return sorted(column_names(self.truth), key=_natural_order)


def synthesize(recipe: Recipe, name: str = "Simulated table") -> Table:
    """The inputs are uniform and independent; the target comes last."""
    used = recipe.inputs
    spare = (f"x{i}" for i in count(1) if f"x{i}" not in (*used, recipe.target))
    names = [*used, *islice(spare, recipe.distractors)]
    _check(recipe, names)
    random = np.random.default_rng(recipe.seed)
    lows, highs = np.array([recipe.ranges.get(column, DEFAULT_RANGE) for column in names]).T
    x = random.uniform(lows, highs, (recipe.rows, len(names)))
    if recipe.standardised:
        x = (x - x.mean(axis=0)) / x.std(axis=0)
    columns = dict(zip(names, x.T, strict=True))
    y = evaluate(recipe.truth, columns, recipe.rows)
    if not np.isfinite(y).all():
        row = np.isfinite(y).argmin()
        where = ", ".join(f"{column} = {columns[column][row]:.4g}" for column in used)
        raise PotguiError(
            f"The formula is undefined or too large for a number at {where or 'every row'}. "
            "Change the formula or the ranges."
        )
    size = np.abs(y).max() or 1
    spread = (y / size).std() * size if used else 1
    y = y + random.normal(0, recipe.noise * (np.abs(y) if recipe.relative else spread), recipe.rows)
    return Table(pd.DataFrame({**columns, recipe.target: y}), dict(recipe.units), name)


def _check(recipe: Recipe, names: list[str]) -> None:
    if recipe.target in names:
        raise PotguiError(f"“{recipe.target}” is the target. Give the input another name.")
    if not names:
        raise PotguiError("The formula has no input. Use one, such as x1, or add unused columns.")
    if recipe.rows * len(names) > MOST_CELLS:
        raise PotguiError(f"That is over {MOST_CELLS:,} cells. Use fewer rows or columns.")
    for column, (low, high) in recipe.ranges.items():
        if not (low < high and math.isfinite(high - low)):
            raise PotguiError(f"The range of “{column}” must run from a lower to a higher number.")


def _natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
