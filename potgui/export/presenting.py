"""What the formats for people share: rounding, and the lines that explain a formula's names."""

from __future__ import annotations

from dataclasses import replace
from numbers import Integral

from potgui.errors import PotguiError
from potgui.export.sources import inputs, steps
from potgui.formula.tree import (
    Column,
    Expr,
    Number,
    add,
    factors,
    free_numbers,
    operands,
    summands,
    with_free_numbers,
    with_operands,
)
from potgui.learn.problem import Problem

MOST_DIGITS = 17  # tell any two floats apart


def to_digits(formula: Expr, digits: int | None) -> Expr:
    """With its fitted constants at these significant digits.

    A shift, as in (year - 2003.5), is not fitted, and rounding it would change the formula's sense.
    """
    if digits is None:
        return formula
    if not (isinstance(digits, Integral) and 1 <= digits <= MOST_DIGITS):
        raise PotguiError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits}.")

    def shortened(number: Number) -> Number:
        value = float(f"{float(number.value):.{digits}g}")
        # The shortest spelling that gives the value back: 0.1, and not 0.10000000000000001.
        enough = next(n for n in range(1, digits + 1) if float(f"{value:.{n}g}") == value)
        return replace(number, value=value, digits=enough)

    def with_coefficient(term: Expr) -> Expr:
        first, *rest = factors(term)
        if not (isinstance(first, Number) and first.digits):
            return term
        short = shortened(first)
        return with_operands(term, [short, *rest]) if operands(term) else short

    formula = with_free_numbers(formula, map(shortened, free_numbers(formula)))
    return add(*map(with_coefficient, summands(formula)))


def legend(formula: Expr, problem: Problem) -> dict[str, Expr | str]:
    """For each derived column its formula, and for each date its unit."""
    derived = steps(add(Column(problem.target), formula), problem)
    dates = {i.name: str(i.unit) for i in inputs(formula, problem) if i.origin is not None}
    return {**derived, **dates}
