"""Figures with the digits that are worth showing."""

from __future__ import annotations

import math

from potgui.formula.printing import rounded
from potgui.formula.tree import Number


def significant(value: float, digits: int) -> str:
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "-∞"
    return rounded(Number(float(value), digits))


def to_uncertainty(value: float, error: float) -> str:
    """With digits down to the second of its error."""
    if not (math.isfinite(value) and 0 < error < math.inf):
        return significant(value, 6)
    digits = math.floor(math.log10(abs(value) or error)) - math.floor(math.log10(error)) + 2
    if digits > 10:  # the error is only rounding
        return significant(value, 10)
    mantissa, mark, exponent = significant(value, digits := max(digits, 1)).partition("e")
    # A last zero is as sure as any other digit.
    missing = digits - len(mantissa.replace(".", "").lstrip("-0")) if value else 0
    zeros = "." * ("." not in mantissa) + "0" * missing if missing > 0 else ""
    return mantissa + zeros + mark + exponent


def error_text(error: float) -> str:
    """Of a constant. One that is fixed has an error of 0."""
    return (
        "not settled" if math.isinf(error) else to_uncertainty(error, error) if error > 0 else "–"
    )


def interval_text(low: float, high: float) -> str:
    """A 95% interval is about four standard errors wide."""
    error = (high - low) / 4
    return f"{to_uncertainty(low, error)} to {to_uncertainty(high, error)}"


def r_squared_text(value: float) -> str:
    """With the digits that tell it from 1."""
    if math.isnan(value) or value < -9:
        return "–" if math.isnan(value) else "below -9"
    if 1 - value < 1e-12:
        return "1"
    digits = max(4, math.ceil(-math.log10(1 - value)) + 1)
    return f"{round(value, digits) + 0:.{digits}f}"


def p_value_text(p: float) -> str:
    return "" if math.isnan(p) else "< 0.0001" if p < 1e-4 else significant(p, 2)
