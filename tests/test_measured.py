"""Tables with no true formula: designed experiments, rough observations and mistyped values."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from tables import monomials, noise, table, terms, uniform, values

import potgui
from potgui.learn.laws import method
from potgui.learn.outliers import gross_outliers


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(method, "ROUNDS", (150_000,))


def composite(names):
    k = len(names)
    runs = [*product((-1, 1), repeat=k), *(2 * np.eye(k)), *(-2 * np.eye(k)), *np.zeros((6, k))]
    return pd.DataFrame(np.array(runs), columns=list(names))


def dense_design():
    frame = composite("abcd")
    effects = ["a", "b", "c", "d", "a**2", "c**2", *map("*".join, combinations("abcd", 2))]
    frame["y"] = 50 + frame.eval(" + ".join(effects)) + noise(len(frame), 0.7)
    return frame, set(effects)


def named(result):
    return gross_outliers(result.problem, result.model).tolist()


def test_a_design_with_many_modest_effects_keeps_them_all():
    frame, effects = dense_design()
    assert effects <= monomials(potgui.fit(frame, "y").formula)


def test_natural_and_coded_units_give_one_surface():
    coded, _ = dense_design()
    natural = coded.assign(a=175 + 5 * coded.a, b=0.3 + 0.1 * coded.b, c=2e4 + 1e3 * coded.c)
    first, second = (potgui.fit(frame, "y").predict(frame) for frame in (coded, natural))
    assert first == pytest.approx(second)


def test_a_surface_honours_pins_and_bans():
    frame, _ = dense_design()
    result = potgui.resume(potgui.fit(frame, "y").prune("a*b").pin("d^3"))
    assert "a*b" not in terms(result)
    assert {"d**3", "a*c", "b*d"} <= terms(result)


def test_many_weak_slopes_are_kept():
    frame = uniform("a b c d e", rows=30)
    frame["y"] = frame.sum(axis=1) + noise(30, 0.4)
    assert set("abcde") <= terms(potgui.fit(frame, "y"))


def test_short_tables_of_noise_give_a_constant():
    frames = (uniform("a b c y", rows=20, seed=seed) for seed in range(12))
    assert sum(terms(potgui.fit(frame, "y")) == {"1"} for frame in frames) >= 11


def test_a_polynomial_stays_tame_beyond_a_long_tail():
    frame = pd.DataFrame({"x": np.exp(noise(600, 1))})
    frame["y"] = np.log(frame.x) + noise(600, 0.1, seed=2)
    result = potgui.fit(frame, "y", method="polynomial")
    (beyond,) = result.predict(pd.DataFrame({"x": [1.2 * frame.x.max()]}))
    assert abs(beyond - frame.y.max()) < 3 * np.ptp(frame.y)


def test_skewed_inputs_enter_a_long_polynomial_by_their_logarithms():
    logs = uniform("a b c d", rows=400, low=-2, high=2)
    y = logs.eval("a + b + c + d + a*b + c*d + a*c + b**2") + noise(400, 0.3)
    result = potgui.fit(np.exp(logs).assign(y=y), "y")
    assert values(result)["log(a)*log(b)"] == pytest.approx(1, abs=0.05)
    assert result.rmse == pytest.approx(0.3, rel=0.1)


def test_a_rough_table_ends_the_law_search_early(monkeypatch):
    monkeypatch.setattr(method, "ROUNDS", (300_000, 10**9))
    frame = uniform("a b c d e f", rows=300)
    frame["y"] = frame.sum(axis=1) + np.sign(np.sin(40 * frame.prod(axis=1) ** 0.3)) / 4
    assert potgui.fit(frame, "y").stop == "no further gain"


@pytest.mark.parametrize(
    ("rows", "slips"),
    [(12, {11: 10}), (12, {8: 0.1}), (12, {2: 10, 7: 0.1}), (1000, {500: 10, 999: 0.1})],
)
def test_mistyped_values_buy_no_term_and_stay_in_the_fit(rows, slips):
    frame = pd.DataFrame({"x": np.linspace(1, 10, rows)})
    frame["y"] = 20 + 3 * frame.x + noise(rows, 0.1)
    frame.loc[list(slips), "y"] *= list(slips.values())
    result = potgui.fit(frame, "y", errors="constant")
    slope, constant = np.polyfit(frame.x, frame.y, 1)
    assert values(result) == pytest.approx({"1": constant, "x": slope})
    assert named(result) == list(slips)


def test_a_mistyped_input_buys_no_term():
    frame = table("2 + 3*x", 1, 10, rows=30, noise=0.01)
    frame.loc[4, "x"] *= 10
    result = potgui.fit(frame, "y")
    assert (terms(result), named(result)) == ({"1", "x"}, [4])


def test_a_law_keeps_its_form_beside_a_mistyped_value():
    frame = table("8*exp(-0.3*x)", 1, 10, rows=40, noise=0.01)
    frame.loc[7, "y"] *= 10
    result = potgui.fit(frame, "y")
    assert (len(result.coefficients), named(result)) == (2, [7])
    assert "exp" in repr(result)


@pytest.mark.parametrize("formula", ["exp(0.9*x)", "1 + 5*exp(-8*(x - 4.1)^2)"])
def test_a_steep_end_or_a_sharp_peak_is_no_outlier(formula):
    frame = pd.DataFrame({"x": np.linspace(1, 10, 40)})
    truth = frame.eval(formula.replace("^", "**"))
    result = potgui.fit(frame.assign(y=truth + noise(40, 0.005 * truth.std())), "y")
    assert result.r_squared > 0.9999
    assert not named(result)


def test_a_wave_in_step_with_the_standards_does_not_swing_between_them():
    standards = np.repeat(np.arange(10) * 110.0, 4) + noise(40, 3, seed=3)
    drift = 120 * np.sin(np.pi * standards / 110) ** 2  # tiny at the standards, and only there
    frame = pd.DataFrame({"x": standards, "y": standards - drift + noise(40, 0.2)})
    between = pd.DataFrame({"x": np.arange(9) * 110.0 + 55})
    np.testing.assert_allclose(potgui.fit(frame, "y").predict(between), between.x, atol=10)
