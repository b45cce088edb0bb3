from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit

import potgui
from potgui.formula.algebra import contains, signature
from potgui.formula.tree import (
    ONE,
    Call,
    Column,
    Number,
    add,
    free_numbers,
    multiply,
    negate,
    power,
)
from potgui.learn.least_squares import fit_terms
from potgui.learn.refit import refit

X = Column("x")


def free(value, name=None):
    return Number(float(value), free=True, name=name)


def decay(rate):
    return Call("exp", multiply(free(rate), X))


def problem_of(x, y):
    return potgui.fit(pd.DataFrame({"x": x, "y": y}), "y", terms=["x"]).problem


def test_a_free_number_keeps_its_facts_through_arithmetic():
    b = replace(free(3, "b"), std_error=0.5, digits=5)
    (folded,) = free_numbers(negate(multiply(Number(2), b, X)))
    facts = folded.value, folded.name, folded.multiple, folded.std_error, folded.digits
    assert facts == (-6, "b", -2, 1, 5)
    assert free_numbers(multiply(b, free(4, "c"), X)) == [b, free(4, "c")]
    assert free_numbers(power(multiply(X, power(X, b)), Number(-2))) == [b]


def test_terms_that_differ_only_in_free_numbers_are_the_same():
    assert signature(decay(-1)) == signature(decay(2.5))
    assert signature(power(X, free(1.3))) == signature(power(X, free(-0.2))) != signature(X)
    assert signature(add(X, free(2))) == signature(add(free(-1), X)) != signature(X)
    assert contains(power(add(ONE, multiply(free(2), decay(3))), Number(-1)), decay(-1))
    assert not contains(X, decay(-1))


@pytest.mark.parametrize("rows", [60, 30_000])
def test_constants_and_errors_match_an_independent_fit(rows):
    x = np.linspace(0, 10, rows)
    y = 1 + 3 * np.exp(-0.7 * x) + np.random.default_rng(0).normal(0, 0.05, rows)
    values, covariance = curve_fit(lambda x, a, b, k: a + b * np.exp(k * x), x, y, (1, 3, -1))
    model = refit(problem_of(x, y), [ONE, decay(-0.1)], "constant")
    (rate,) = free_numbers(model.terms[1])
    assert [*(f.coefficient for f in model.features), rate.value] == pytest.approx(values, 1e-5)
    errors = [*(f.std_error for f in model.features), rate.std_error]
    assert errors == pytest.approx(np.sqrt(np.diag(covariance)), 1e-3)


def test_numbers_of_one_name_are_one_constant():
    x = np.linspace(0, 4, 40)
    rising = power(X, free(1, "n"))
    term = multiply(rising, power(add(free(1, "k"), rising), Number(-1)))
    model = refit(problem_of(x, 5 * x**2.3 / (2 + x**2.3)), [term], "constant")
    assert [n.value for n in free_numbers(model.formula)] == pytest.approx([2.3, 2, 2.3])


def test_relative_errors_are_reported_in_the_plain_target():
    x = np.linspace(0, 20, 80)
    y = 3 * np.exp(-0.7 * x) * np.random.default_rng(0).normal(1, 0.02, 80)
    problem = problem_of(x, y)
    model = refit(problem, [decay(-0.5)], "relative")
    assert model.errors == "relative"
    assert free_numbers(model.formula)[0].value == pytest.approx(-0.7, abs=1e-3)
    assert model.rmse == pytest.approx(np.sqrt(np.mean((problem.values(model.formula) - y) ** 2)))


def test_without_free_numbers_it_is_linear_regression():
    problem = problem_of(np.arange(9.0), np.arange(9.0) ** 1.5)
    assert refit(problem, [ONE, X], "constant") == fit_terms(problem, [ONE, X])
