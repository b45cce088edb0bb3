"""Properties of random shapes."""

import numpy as np
import pandas as pd
import pytest

import potgui
from potgui.formula.tree import add
from potgui.learn.laws import rewrites
from potgui.learn.laws.domain import hazard
from potgui.learn.laws.fit import Fit, Layout
from potgui.learn.laws.rows import Meter, Rows
from potgui.learn.laws.shape import BRACKET, Factor, Term, all_terms, values
from potgui.learn.laws.tidy import tidy
from potgui.learn.laws.translate import to_shape, to_terms
from potgui.learn.settings import Settings
from potgui.learn.task import Task

rng = np.random.default_rng(0)
FRAME = pd.DataFrame(rng.uniform([0.5, 1, -1, 0], [2, 3, 1, 1], (60, 4)), columns=list("abcy"))
PROBLEM = potgui.fit(FRAME, "y", terms=["a", "b", "c"]).problem
ROWS = Rows(PROBLEM, PROBLEM.inputs, [], Task(PROBLEM, Settings()), Meter(lambda: None))
SEEDS = range(60)


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def random_sum(rng, depth):
    terms = []
    for _ in range(rng.integers(1, 4)):
        powers = (*rng.choice([0, 0, 1, -1, 2, 0.5, 0.37], 2).tolist(), float(rng.integers(2)))
        factors = []
        for _ in range(rng.integers(min(depth, 2) + 1)):
            function = str(rng.choice([BRACKET, BRACKET, "exp", "log", "sin", "cos", "tanh"]))
            power = 1.0 if function == "exp" else float(rng.choice([1, 1, -1, 2, 0.5]))
            factors.append(Factor(function, random_sum(rng, depth - 1), power))
        terms.append(Term(float(rng.uniform(-1, 2)), powers, tuple(factors)))
    return tuple(terms)


def random_shape(seed):
    rng = np.random.default_rng(seed)
    while True:
        shape = random_sum(rng, 1 + seed % 2)
        sizes = [np.abs(values((term,), ROWS.columns)).max() for term in all_terms(shape)]
        if any(term.factors for term in shape) and all(1e-3 < size < 30 for size in sizes):
            return shape


def same(shape, other):
    return np.allclose(values(shape, ROWS.columns), values(other, ROWS.columns), 1e-7, 1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_tidying_and_regrouping_keep_the_values(seed):
    shape = random_shape(seed)
    assert same(shape, neat := tidy(shape, ROWS))
    rules = (
        rewrites.distributed,
        rewrites.split_log,
        rewrites.squared,
        rewrites.over_one_bar,
        rewrites.half_angles,
    )
    assert all(same(shape, other) for other in rewrites.rewritten(neat, ROWS, rules))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term_survives_the_way_to_a_formula_and_back(seed):
    term = tidy(random_shape(seed), ROWS)[-1:]
    formula = add(*to_terms(term, PROBLEM.inputs, ROWS))
    ours, shown = values(term, ROWS.columns), PROBLEM.values(formula)
    assert np.allclose(ours, shown * (ours @ shown) / (shown @ shown))
    assert np.allclose(values(to_shape(formula, PROBLEM.inputs), ROWS.columns), shown)


@pytest.mark.parametrize("seed", SEEDS)
def test_slopes_are_the_derivatives(seed):
    layout = Layout(tidy(random_shape(seed), ROWS), ROWS, relaxed=True)
    fitted = Fit(layout, layout.start)
    slopes = fitted.slopes()
    for slope, step in zip(slopes, 1e-7 * np.eye(len(slopes)), strict=True):
        if slope.any():
            up, down = (values(layout.shape(fitted.after(s)), ROWS.columns) for s in (step, -step))
            change = (up - down) / 2e-7 * ROWS.weights
            assert np.allclose(change, slope, 1e-3, 1e-5 * np.abs(slopes).max())


@pytest.mark.parametrize(
    ("formula", "is_safe"),
    [
        ("1/(a + b)", True),
        ("1/(a - 1)", False),
        ("1/sqrt((a - 1)^2)", False),
        ("b/c", False),
        ("sqrt(b - a + 0.7)", False),
    ],
)
def test_poles_and_gaps_within_the_ranges_are_seen(formula, is_safe):
    shape = tidy(to_shape(PROBLEM.parse(formula), PROBLEM.inputs), ROWS)
    assert (hazard(shape, ROWS) == 0) == is_safe
