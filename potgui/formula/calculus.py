"""Derivatives of formulas."""

from __future__ import annotations

from functools import cache

from potgui.formula.parser import parse
from potgui.formula.rewriting import substituted
from potgui.formula.tree import (
    ONE,
    Call,
    Column,
    Expr,
    Number,
    Power,
    Product,
    Sum,
    add,
    column_names,
    multiply,
    power,
)

_SLOPES = {
    "sqrt": "1/(2*sqrt(u))",
    "exp": "exp(u)",
    "log": "1/u",
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "tan": "1/cos(u)^2",
    "asin": "1/sqrt(1 - u^2)",
    "acos": "-1/sqrt(1 - u^2)",
    "atan": "1/(1 + u^2)",
    "sinh": "cosh(u)",
    "cosh": "sinh(u)",
    "tanh": "1 - tanh(u)^2",
    "abs": "u/abs(u)",
}


def derivative(expr: Expr, name: str) -> Expr:
    """With respect to the column or constant of this name."""
    terms = (
        multiply(outer, derivative(part, name))
        for part, outer in _partials(expr)
        if name in column_names(part)
    )
    return ONE if expr == Column(name) else add(*terms)


def _partials(expr: Expr) -> list[tuple[Expr, Expr]]:
    """Each operand, with the derivative of the whole by it."""
    match expr:
        case Sum(parts):
            return [(part, ONE) for part in parts]
        case Product(parts):
            return [(part, multiply(*parts[:i], *parts[i + 1 :])) for i, part in enumerate(parts)]
        case Power(base, Number(value) as exponent):
            return [(base, multiply(exponent, power(base, Number(value - 1))))]
        case Power(base, exponent):
            by_base = multiply(exponent, Power(base, add(exponent, Number(-1))))
            return [(base, by_base), (exponent, multiply(expr, Call("log", base)))]
        case Call(function, argument):
            return [(argument, substituted(_slope(function), {"u": argument}))]
    return []


@cache
def _slope(function: str) -> Expr:
    return parse(_SLOPES[function], ["u"])
