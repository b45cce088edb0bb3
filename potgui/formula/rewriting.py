"""New formulas from old ones."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from potgui.formula.tree import Call, Column, Expr, Level, Power, Product, Sum


def mapped(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The same shape, with `change` applied to every leaf."""
    match expr:
        case Sum(parts) | Product(parts):
            return type(expr)(tuple(mapped(part, change) for part in parts))
        case Power(base, exponent):
            return Power(mapped(base, change), mapped(exponent, change))
        case Call(function, argument):
            return Call(function, mapped(argument, change))
    return change(expr)


def renamed(expr: Expr, old: str, new: str) -> Expr:
    def change(leaf: Expr) -> Expr:
        if isinstance(leaf, Column | Level) and leaf.name == old:
            return replace(leaf, name=new)
        return leaf

    return mapped(expr, change)
