"""The right-hand side in Python syntax, for sympy. A category's level is a symbol of its own."""

from __future__ import annotations

from potgui.export.names import identifiers
from potgui.formula.printing import Notation, level_text
from potgui.formula.tree import FUNCTIONS, Column, Expr, Level, walk
from potgui.learn.problem import Problem

# sympy's parser wraps numbers and unknown names in calls to the last three.
_RESERVED = {*FUNCTIONS, "pi", "Float", "Integer", "Symbol"}


def sympy_expression(formula: Expr, problem: Problem) -> str:
    nodes = list(walk(formula))
    spelled = [node.name for node in nodes if isinstance(node, Column)]
    spelled += [_spelled(node) for node in nodes if isinstance(node, Level)]
    names = identifiers(spelled, _RESERVED)
    return Notation(name=names.__getitem__, level=lambda node: names[_spelled(node)]).write(formula)


def _spelled(node: Level) -> str:
    return f"[{node.name} = {level_text(node.level)}]"
