"""New formulas from old ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from potgui.formula.algebra import signature
from potgui.formula.tree import (
    Column,
    Expr,
    Level,
    Power,
    Product,
    Sum,
    add,
    column_names,
    multiply,
    operands,
    power,
    with_operands,
)


def substituted(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """With these formulas in place of the names."""
    if isinstance(expr, Column):
        return values.get(expr.name, expr)
    return _rebuilt(expr, [substituted(part, values) for part in operands(expr)])


def renamed(expr: Expr, old: str, new: str) -> Expr:
    if isinstance(expr, Column | Level) and expr.name == old:
        return replace(expr, name=new)
    return with_operands(expr, [renamed(part, old, new) for part in operands(expr)])


def without(expr: Expr, part: Expr) -> Expr | None:
    """With each use of `part` cut out, or None if nothing that varies is left.

    The cut takes the nearest factor or summand around it.
    """
    if signature(expr) == signature(part):
        return None
    old = operands(expr)
    new = [without(operand, part) if column_names(operand) else operand for operand in old]
    if new == list(old):
        return expr
    kept = [operand for operand in new if operand is not None]
    is_whole = len(kept) == len(old) or isinstance(expr, Sum | Product)
    return _rebuilt(expr, kept) if is_whole and any(map(column_names, kept)) else None


def _rebuilt(expr: Expr, parts: Sequence[Expr]) -> Expr:
    """The same kind of node over other operands, folded."""
    match expr:
        case Sum():
            return add(*parts)
        case Product():
            return multiply(*parts)
        case Power():
            return power(*parts)
    return with_operands(expr, parts)
