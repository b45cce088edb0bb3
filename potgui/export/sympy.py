"""The right-hand side in Python syntax, for sympy. A category's level is a symbol of its own."""

from __future__ import annotations

from potgui.export.names import PYTHON_KEYWORDS, identifiers, in_python
from potgui.export.sources import steps
from potgui.formula.printing import LABEL, Notation
from potgui.formula.rewriting import substituted
from potgui.formula.tree import FUNCTIONS, Column, Expr, Level, walk
from potgui.learn.problem import Problem

# sympy's parser wraps numbers and unknown names in calls to the last three.
_RESERVED = {*PYTHON_KEYWORDS, *FUNCTIONS, "pi", "Float", "Integer", "Symbol"}


def sympy_expression(formula: Expr, problem: Problem) -> str:
    names = symbol_names(formula, problem)
    notation = Notation(name=lambda name: names[Column(name)], level=names.__getitem__)
    return notation.write(_in_source_columns(formula, problem))


def symbol_names(formula: Expr, problem: Problem) -> dict[Expr, str]:
    nodes = list(walk(_in_source_columns(formula, problem)))
    spelled: dict[Expr, str] = {node: node.name for node in nodes if isinstance(node, Column)}
    spelled |= {node: LABEL.level(node) for node in nodes if isinstance(node, Level)}
    names = identifiers(spelled.values(), _RESERVED, in_python)
    return {node: names[text] for node, text in spelled.items()}


def _in_source_columns(formula: Expr, problem: Problem) -> Expr:
    for name, expr in reversed(steps(formula, problem).items()):
        formula = substituted(formula, {name: expr})
    return formula
