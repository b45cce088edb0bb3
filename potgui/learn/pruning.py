"""What leaves a formula when a term, or a part of one, is pruned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from potgui.formula.algebra import is_monomial, signature, without_coefficient
from potgui.formula.rewriting import without
from potgui.formula.tree import (
    ONE,
    Expr,
    Number,
    as_power,
    column_names,
    free_numbers,
    operands,
    walk,
    with_operands,
)
from potgui.learn.records import Ban


@dataclass(frozen=True)
class Cut(Ban):
    """A ban under which laws stayed in the formula, with `part` cut out of them."""

    part: Expr = ONE
    remains: tuple[Expr, ...] = ()


def pruned(terms: Sequence[Expr], part: Expr, multiples: bool, within: Expr | None) -> Cut:
    """A product of inputs goes whole or stays. A law loses the factor or summand, and goes on.

    Without `multiples`, the cut is made only in the law `within`, whose old form is banned.
    """
    is_cut = not multiples and within is not None and within != part and not is_monomial(within)
    ban = Ban(within if within and is_cut else part, multiples and part != ONE)
    removed = tuple(filter(ban.covers, terms))
    laws = [term for term in removed if not is_monomial(term) and (multiples or is_cut)]
    remains = (without_coefficient(rest) for law in laws if (rest := without(law, part)))
    allowed = tuple(term for term in remains if not ban.covers(term))
    return Cut(ban.term, ban.multiples, removed, part, allowed)


def matching(typed: Expr, terms: Sequence[Expr]) -> Expr:
    """The part of these terms that a typed one means: nobody types all of a constant's digits."""
    nodes = [
        node for term in terms for node in walk(term) if column_names(node) and free_numbers(node)
    ]
    return next((node for node in nodes if _outline(node) == _outline(typed)), typed)


def _outline(expr: Expr) -> object:
    return signature(_loosened(expr))


def _loosened(expr: Expr) -> Expr:
    if isinstance(expr, Number):
        return Number(1.0, free=True)
    base, times = as_power(expr)
    if times != 1 and not isinstance(times, float):
        return with_operands(expr, [_loosened(base), Number(times)])
    return with_operands(expr, [_loosened(part) for part in operands(expr)])
