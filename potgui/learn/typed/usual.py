"""The models that scientists fit most often, written for a given input."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from itertools import combinations, count, starmap

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.algebra import shifted
from potgui.formula.parser import parse
from potgui.formula.printing import TEXT
from potgui.formula.rewriting import substituted
from potgui.formula.tree import ONE, Column, Expr, Level, Number, add, column_names, multiply, walk
from potgui.learn.problem import Problem
from potgui.learn.surface.effects import design_centre
from potgui.learn.tameness import is_graded

USUAL = {
    "Line": "a + b*x",
    "Exponential decay": "A*exp(-k*x) + C",
    "Michaelis-Menten": "Vmax*x/(Km + x)",
    "Hill": "Vmax*x^n/(K^n + x^n)",
    "Arrhenius": "A*exp(-Ea/(8.314462618*x))",
    "Gaussian peak": "height*exp(-(x - centre)^2/(2*width^2)) + baseline",
}
QUADRATIC = "Full quadratic in all inputs"
MOST_FACTORS = 7  # they need 36 constants
ICE_POINT = Number(273.15)
_BLOCK = re.compile(r"(?i)(block|batch|lot|day)(?![a-z])")  # which shifts the surface, and no more
_CELSIUS = {"°c", "ºc", "℃", "degc", "deg c", "celsius", "oc"}


def usual_model(title: str, column: str, taken: Collection[str], units: Mapping[str, str]) -> str:
    """A constant whose name is `taken` by a column is renamed."""
    formula = parse(USUAL[title], None)
    names: dict[str, Expr] = {"x": Column(column)}
    for name in column_names(formula):
        free = name
        while free in taken or free[1:] == column:  # Km would read as K·m
            free += "_"
        names.setdefault(name, Column(free))
    formula = substituted(formula, names)
    return TEXT.write(in_kelvin(formula, units) if title == "Arrhenius" else formula)


def full_quadratic(problem: Problem) -> str:
    """The textbook model of a designed experiment: all slopes, interactions and curvatures."""
    blocks = [n for n in problem.inputs if isinstance(n, Level) or _BLOCK.match(n.name)]
    columns = {n: problem.values(n) for n in problem.inputs if n not in blocks}
    centred = {shifted(n, design_centre(x)): x for n, x in columns.items() if np.ptp(x)}
    if len(centred) > MOST_FACTORS:
        raise PotguiError(f"A full quadratic can have {MOST_FACTORS} inputs. Untick some.")
    offsets = [block for block in blocks if block not in problem.baselines]
    squares = [multiply(one, one) for one, values in centred.items() if is_graded(values)]
    terms = [ONE, *offsets, *centred, *starmap(multiply, combinations(centred, 2)), *squares]
    names = (name for number in count() if (name := f"b{number}") not in problem.table.frame)
    return TEXT.write(add(*(multiply(Column(next(names)), term) for term in terms)))


def in_celsius(formula: Expr, units: Mapping[str, str]) -> list[str]:
    """The formula's columns in °C, unless it converts to kelvin already."""
    if ICE_POINT in walk(formula):
        return []
    return [name for name in column_names(formula) if units.get(name, "").lower() in _CELSIUS]


def in_kelvin(formula: Expr, units: Mapping[str, str]) -> Expr:
    names = in_celsius(formula, units)
    return substituted(formula, {name: add(Column(name), ICE_POINT) for name in names})
