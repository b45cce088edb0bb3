"""A result's formula with a letter for each constant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

from potgui.formula.tree import (
    Column,
    Expr,
    Number,
    Product,
    add,
    free_numbers,
    multiply,
    operands,
    with_free_numbers,
    with_operands,
)
from potgui.result import Result

LETTERS = "abcdfghkmnpqrsuvw"  # without those that read as a number or a variable


def named_formula(result: Result) -> Expr:
    """Each constant is a free number with a name, in the order of `result.coefficients`."""
    if result.typed:
        return result.typed.formula
    is_short = len(result.coefficients) <= len(LETTERS) / 2
    names = chain(LETTERS * is_short, (f"c{number}" for number in count(1)))
    unused = (name for name in names if name not in result.problem.table.frame)
    return add(
        *(
            multiply(Number(f.coefficient, free=True, name=next(unused)), _named(f.term, unused))
            for f in result.model.features
        )
    )


def _named(term: Expr, unused: Iterator[str]) -> Expr:
    """A constant inside a term is positive, as in exp(-b/T), unless the user has named it."""
    names: dict[object, str] = {}
    numbers = []
    for number in free_numbers(term):
        if (key := number.constant) not in names:
            names[key] = next(unused)
        multiple = number.multiple if number.name else -1 if float(number.value) < 0 else 1
        numbers.append(replace(number, name=names[key], multiple=multiple))
    return with_free_numbers(term, iter(numbers))


def lettered(formula: Expr) -> Expr:
    """With its named numbers as their names, to be shown or fitted afresh."""
    if isinstance(formula, Number) and formula.name:
        return multiply(Number(formula.multiple), Column(formula.name))
    parts = [lettered(part) for part in operands(formula)]
    return multiply(*parts) if isinstance(formula, Product) else with_operands(formula, parts)


def constant_values(formula: Expr) -> dict[str, float]:
    return {n.name: float(n.value / n.multiple) for n in free_numbers(formula) if n.name}
