"""The formula as a tree that any program can evaluate. docs/exports.md describes the fields."""

from __future__ import annotations

import json
from typing import Any

from potgui.export.sources import Input, inputs, steps
from potgui.formula.printing import TEXT
from potgui.formula.tree import Call, Column, Expr, Level, Number, Power, Product, Sum
from potgui.learn.problem import Problem

VERSION = 1


def json_document(formula: Expr, problem: Problem) -> str:
    target = {"name": problem.target, "unit": problem.units.get(problem.target)}
    if problem.target in problem.derived:
        target["text"] = TEXT.write(problem.derived[problem.target])
    document = {
        "version": VERSION,
        "target": target,
        "inputs": [_input(each) for each in inputs(formula, problem)],
        "derived": [{"name": name, **_both(e)} for name, e in steps(formula, problem).items()],
        **_both(formula),
    }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _input(each: Input) -> dict[str, Any]:
    origin = {} if each.origin is None else {"origin": each.origin.isoformat()}
    fitted = {"range": each.span} if each.span else {"levels": each.levels}
    return {"name": each.name, "unit": each.unit, **origin, **fitted}


def _both(expr: Expr) -> dict[str, Any]:
    return {"text": TEXT.write(expr), "tree": _tree(expr)}


def _tree(expr: Expr) -> Any:
    match expr:
        case Number(value):
            return value if isinstance(value, int) else float(value)
        case Column(name):
            return {"column": name}
        case Level(name, level):
            return {"column": name, "level": level}
        case Sum(terms):
            return {"sum": list(map(_tree, terms))}
        case Product(factors):
            return {"product": list(map(_tree, factors))}
        case Power(base, exponent):
            return {"base": _tree(base), "exponent": _tree(exponent)}
        case Call(function, argument):
            return {"function": function, "argument": _tree(argument)}
    raise TypeError(type(expr))
