from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import monomials, noise, table, terms, uniform, values

import potgui
from potgui.formula.algebra import degree
from potgui.formula.parser import parse
from potgui.learn.polynomial.span import Span

fit = partial(potgui.fit, method="polynomial")


def test_an_exact_polynomial_comes_out_as_it_was_written():
    result = fit(table("2 + 3*x1*x2 + 4*x3*x4*x5", distractors=4))
    assert (result.export(), result.stop) == ("y = 2 + 3*x1*x2 + 4*x3*x4*x5", "exact")


@pytest.mark.parametrize(
    ("formula", "setting"),
    [
        ("x1^2*x2 - 3*x3 + x2*x4", {"low": 1, "high": 5, "rows": 80, "distractors": 30}),
        (
            "x1*x2*x3*x4*x5*x6 + x7^2*x8*x9^2",
            {"standardised": True, "rows": 2000, "distractors": 11},
        ),
        ("x1*x2*x3 - x4*x5 + x6", {"standardised": True, "rows": 1500, "distractors": 994}),
        ("x1*x2 - x3^3 + 0.01*x4", {"rows": 30_000, "distractors": 3}),
    ],
)
def test_sparse_noisy_polynomials_are_recovered(formula, setting):
    result = fit(table(formula, noise=0.01, **setting))
    assert monomials(result.formula) == monomials(parse(formula, None))
    assert result.stop == "no further gain"


def test_correlated_columns():
    frame = uniform("a b c d e", rows=400).cumsum(axis=1)
    frame["y"] = frame.eval("a*d - 2*c**2 + b*d*e") + noise(400, 0.02)
    assert monomials(fit(frame).formula) == {"a*d", "c**2", "b*d*e"}


@pytest.mark.parametrize("seed", range(10))
def test_pure_noise_gives_a_constant(seed):
    frame = table("2", rows=100, distractors=30, noise=1, seed=seed)
    assert values(fit(frame)) == {"1": pytest.approx(frame["y"].mean())}


@settings(max_examples=25)
@given(st.lists(st.integers(-40, 40), min_size=4, max_size=4), st.randoms())
def test_scale_and_order_do_not_matter(decades, random):
    frame = table("1 + x1*x2 - 2*x3^2", noise=0.01) * 10.0 ** np.array(decades)
    frame = frame.sample(frac=1, random_state=random.randrange(100))[random.sample(list(frame), 4)]
    assert monomials(fit(frame, "y").formula) == {"x1*x2", "x3**2"}


def test_the_same_table_gives_the_same_cycles():
    frame = table("exp(x1)*x2", noise=0.05, distractors=5)
    assert fit(frame).cycles == fit(frame).cycles


@pytest.mark.parametrize(("centre", "reach"), [(300, 1), (1.7e9, 500)])
def test_a_column_far_from_zero_is_shifted(centre, reach):
    frame = uniform("t", low=centre - reach, high=centre + reach)
    u = (frame["t"] - centre) / reach
    frame["y"] = 5 + u - 2 * u**2 + u**3
    result = fit(frame)
    assert terms(result) == {
        "1",
        *(f"(t - {centre:.1f})**{k}" for k in (2, 3)),
        f"t - {centre:.1f}",
    }
    assert result.predict(frame) == pytest.approx(frame["y"], abs=1e-6)


def test_a_plain_product_far_from_zero_stays_plain():
    assert fit(table("3*p*t", 299, 301)).export() == "y = 3*p*t"


def test_a_small_designed_experiment():
    runs = [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1)] + [(0, 0)] * 4
    frame = pd.DataFrame(runs, columns=["a", "b"])
    frame["y"] = frame.eval("80 + a + 0.6*b - 1.3*a**2 - 0.9*b**2") + noise(13, 0.05)
    assert terms(fit(frame)) == {"1", "a", "b", "a**2", "b**2"}


def test_a_table_saved_with_six_digits_buys_no_extra_term():
    for seed in range(5):
        frame = table("2 + 3*x1*x2 + 4*x3^3", 0, 10, seed=seed).map(lambda v: float(f"{v:.6g}"))
        assert terms(fit(frame)) == {"1", "x1*x2", "x3**3"}


def test_limits():
    frame = table("1 + x1 + 2*x2*x3 + 9*x4^3")
    assert max(map(degree, fit(frame, max_degree=2).model.terms)) == 2
    short = fit(frame, max_terms=2)
    assert (terms(short), short.stop) == ({"1", "x4**3"}, "term limit reached")
    assert [c.stop for c in fit(frame, max_cycles=2).cycles] == [None, "cycle limit reached"]
    assert fit(frame, time_limit=1e-9).stop == "time limit reached"
    rough = fit(frame, tolerance=0.2)
    assert rough.stop == "exact" and 0.96 < rough.r_squared < 1


def test_cycles_carry_ratings_and_parents():
    result = fit(table("x1*x2*x3", standardised=True, distractors=5))
    first = result.cycles[0]
    best = sorted(first.potentials, key=first.potentials.get)[-3:]
    assert {*map(repr, best)} == {"x1", "x2", "x3"}
    assert repr(next(iter(first.candidates))) == repr(first.new_terms[0]) == "x1*x2*x3"
    assert sorted(map(degree, result.model.parents[first.new_terms[0]])) == [1, 2]


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_a_spans_predictions_match_fresh_regressions(seed):
    random = np.random.default_rng(seed)
    pool, y = random.uniform(0.5, 1, (9, 30)), random.normal(size=30)
    pool /= np.linalg.norm(pool, axis=1, keepdims=True)

    def rss(*members):
        return np.linalg.lstsq(pool[list(members)].T, y)[1][0]

    span = Span.of(pool, (0, 1, 2), y).adding(5).dropping(1).adding(3)
    dropped, swapped = span.drops_and_swaps()
    assert span.rss == pytest.approx(rss(0, 2, 5, 3))
    assert span.rss - span.gains()[7] == pytest.approx(rss(0, 2, 5, 3, 7))
    assert span.rss - span.pair_gains(np.array([7]))[0, 8] == pytest.approx(rss(0, 2, 5, 3, 7, 8))
    assert (dropped[2], swapped[2, 8]) == pytest.approx((rss(0, 2, 3), rss(0, 2, 3, 8)))


@pytest.mark.parametrize("rows", [3, 4, 5, 6, 8])
def test_a_short_calibration_is_a_line(rows):
    x = 2.0 * np.arange(1, rows + 1)
    frames = (pd.DataFrame({"c": x, "y": 0.05 + 0.1 * x + noise(rows, 0.01, s)}) for s in range(20))
    assert sum(terms(fit(frame)) - {"1"} == {"c"} for frame in frames) >= 19


def test_a_short_table_of_noise_is_seldom_explained():
    results = [fit(uniform("a b c y", rows=6, seed=seed)) for seed in range(40)]
    assert sum(terms(result) == {"1"} for result in results) >= 34


def test_terms_that_pay_only_together_are_found():
    star = 2**0.5
    corners = [(a, b, 0) for a in (-1, 1) for b in (-1, 1)] + [(0, 0, 0)] * 3
    axes = [(star, 0, 1), (-star, 0, 1), (0, star, 1), (0, -star, 1)] + [(0, 0, 1)] * 3
    coded = pd.DataFrame(corners + axes, columns=["a", "b", "block"])
    y = coded.eval("50 - 5*block + a + 0.7*b - 1.2*a**2 - b**2") + noise(14, 0.1)
    frame = coded.assign(a=200 + 10 * coded["a"], b=60 + 2 * coded["b"], y=y)
    assert monomials(fit(frame).formula) == {"block", "a", "b", "a**2", "b**2"}


def test_a_two_level_design_gives_up_its_high_interactions():
    frame = np.sign(uniform(" ".join(f"x{i}" for i in range(1, 31)), rows=256, low=-1))
    frame["y"] = frame.eval("x3*x11*x22*x29 - x5*x17*x26 + x2*x8*x19*x30") + noise(256, 0.1)
    assert monomials(fit(frame).formula) == {"x3*x11*x22*x29", "x5*x17*x26", "x2*x8*x19*x30"}


def test_a_term_too_faint_for_a_sample_is_found_on_all_rows():
    frame = uniform("a b c", rows=100_000, low=-1)
    frame["y"] = frame.eval("a + a*b + 0.005*c") + noise(len(frame), 0.1)
    assert monomials(fit(frame).formula) == {"a", "a*b", "c"}
