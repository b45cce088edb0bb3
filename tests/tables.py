"""Tables with known formulas, and ways to read a result."""

import numpy as np
import pandas as pd

from potgui.data.synthesis import Recipe, synthesize
from potgui.formula.algebra import multiplied_out


def table(formula, low=0.0, high=1.0, **recipe):
    ranges = dict.fromkeys(Recipe(formula).inputs, (low, high))
    return synthesize(Recipe(formula, **{"ranges": ranges, **recipe})).frame


def uniform(names, rows=200, low=0.0, high=1.0, seed=0):
    names = names.split()
    values = np.random.default_rng(seed).uniform(low, high, (rows, len(names)))
    return pd.DataFrame(values, columns=names)


def noise(rows, size, seed=1):
    return np.random.default_rng(seed).normal(0, size, rows)


def terms(result):
    return set(result.coefficients["term"])


def values(result):
    return dict(zip(result.coefficients["term"], result.coefficients["value"], strict=True))


def monomials(formula):
    return {repr(term) for term in multiplied_out(formula)} - {"1"}
