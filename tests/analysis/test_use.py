import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tables import noise, table, terms, uniform

import potgui
from potgui import analysis
from potgui.data.dataset import Dataset
from potgui.data.edits import Derive
from potgui.data.table import Table
from potgui.formula.printing import LABEL
from potgui.learn.typed.records import TypedModel
from potgui.learn.typed.usual import full_quadratic
from potgui.workspace import Workspace

X = np.arange(1.0, 9)
STANDARDS = pd.DataFrame({"x": X, "y": 0.1 + 0.5 * X + noise(8, 0.05)})


def line(frame=STANDARDS, **options):
    return potgui.fit(frame, "y", terms=["1", "x"], **options)


def test_intervals_of_a_line_are_the_textbook_ones():
    new = pd.DataFrame({"x": [2.5, 12, np.nan]})
    found, s = analysis.predict(line(), new), analysis.statistics(line()).deviation
    leverage = 1 / 8 + (new.x - X.mean()) ** 2 / ((X - X.mean()) ** 2).sum()
    for kind, extra in (("confidence", 0), ("prediction", 1)):
        reach = stats.t.ppf(0.975, 6) * s * np.sqrt(extra + leverage)
        np.testing.assert_allclose(found[f"{kind}_high"] - found.predicted, reach)
    assert found.outside.tolist() == [False, True, False]


@pytest.mark.parametrize("kind", ["constant", "relative", "stated", "stated, but not for new rows"])
def test_prediction_intervals_cover_fresh_points_at_both_ends(kind):
    hits = []
    for seed in range(30):
        frame = uniform("x", rows=440, low=1, high=20, seed=seed)
        true = 3 * frame.x / (4 + frame.x)
        frame["sd"] = 0.05 if kind == "constant" else 0.03 * true
        frame["y"] = true + noise(440, 1, seed + 100) * frame.sd
        options = {"std_dev": "sd"} if "stated" in kind else {"errors": kind}
        result = potgui.fit(frame[:40], "y", formula="a*x/(b + x)", start={"b": 4}, **options)
        fresh = frame[40:].drop(columns=["sd"] * ("not" in kind))
        found = analysis.predict(result, fresh)
        inside = fresh.y.between(found.prediction_low, found.prediction_high)
        hits.append(inside.groupby(fresh.x > 6).mean())
    assert np.mean(hits, axis=0) == pytest.approx([0.95, 0.95], abs=0.02)


def test_a_second_file_needs_only_the_source_columns_and_the_same_units():
    data = Dataset.of(Table(table("2/T + 1", 1, 5), {"T": "K"})).edited(Derive("u", "1/T"))
    result = Workspace(data).fit_typed(TypedModel("a*u + b"), lambda: None).result
    new = pd.DataFrame({"T": [4.0, 50]})
    assert analysis.predict(result, new)[["predicted", "outside"]].to_numpy().tolist() == [
        [pytest.approx(1.5), False],
        [pytest.approx(1.04), True],
    ]
    with pytest.raises(potgui.PotguiError, match="in °C here, but was in K"):
        result.predict(Table(new, {"T": "°C"}))


def test_columns_derived_from_one_source_are_not_set_apart():
    data = Dataset.of(Table(table("T + 4/T", 1, 5))).edited(Derive("u", "1/T"))
    result = Workspace(data).fit_typed(TypedModel("a*T + b*u"), lambda: None).result
    assert analysis.optimise(result, "min").settings == {"T": pytest.approx(2, abs=1e-4)}


def test_calibration_inverts_the_prediction_band():
    (one,) = analysis.solve(line(), 2.0)
    at = analysis.predict(line(), pd.DataFrame({"x": [one.low, one.value, one.high]}))
    assert [at.prediction_high[0], at.predicted[1], at.prediction_low[2]] == pytest.approx([2] * 3)
    (narrower,) = analysis.solve(line(), [1.9, 2.0, 2.1])
    assert one.low < narrower.low < narrower.value < narrower.high < one.high
    (discordant,) = analysis.solve(line(), [1.0, 2.0, 3.0])
    assert discordant.high - discordant.low > 10 * (one.high - one.low)
    assert not one.outside and analysis.solve(line(), 5.0)[0].outside


def test_calibration_reports_none_several_or_no_limit():
    hill = potgui.fit(table("4 - (x - 2)^2", 0, 4, noise=0.01), "y", terms=["1", "x", "x^2"])
    assert [one.value for one in analysis.solve(hill, 3)] == pytest.approx([1, 3], abs=0.02)
    assert analysis.solve(hill, 5) == []
    pole = potgui.fit(table("1/(x - 0.9)", 1, 3), "y", formula="a/(x - b)")
    assert analysis.solve(pole, 0) == []
    flat = potgui.fit(table("5*x/(0.1 + x)", 0.01, 5, noise=0.2), "y", formula="a*x/(b + x)")
    assert analysis.solve(flat, 4.85)[0].high == math.inf


def test_calibration_with_other_inputs_names_the_unknown():
    result = potgui.fit(table("a*b", 1, 3), "y", terms=["a*b"])
    assert analysis.solve(result, 4.5, "a", at={"b": 3})[0].value == pytest.approx(1.5)
    with pytest.raises(potgui.PotguiError, match="solve for: a, b"):
        analysis.solve(result, 4.5)


@pytest.fixture(scope="module")
def surface():
    grid = itertools.product([100.0, 120, 140], [1.0, 2, 3], "AB")
    frame = pd.DataFrame(grid, columns=["T", "t", "cat"])
    frame["y"] = (
        90 - ((frame["T"] - 126) / 10) ** 2 - 3 * (frame.t - 1.5) ** 2 + 2 * (frame.cat == "B")
    )
    return potgui.fit(frame, "y", terms=["1", "T", "t", "T^2", "t^2", "[cat = B]"])


def test_best_settings_within_bounds(surface):
    best = analysis.optimise(surface)
    assert best.settings == {
        "T": pytest.approx(126, abs=0.01),
        "t": pytest.approx(1.5, abs=1e-3),
        "cat": "B",
    }
    assert best.predicted == pytest.approx(92) and not best.at_bounds
    held = analysis.optimise(surface, bounds={"T": (None, 116)}, fixed={"cat": "A"})
    assert held.predicted == pytest.approx(89) and held.at_bounds == ("T",)
    assert analysis.optimise(surface, "min").settings == {"T": 100, "t": 3, "cat": "A"}


def test_settings_for_a_wanted_value(surface):
    hit, miss = (analysis.optimise(surface, goal) for goal in (85.0, 99.0))
    assert hit.reached and surface.predict(pd.DataFrame([hit.settings]))[0] == pytest.approx(
        85, abs=2e-3
    )
    assert not miss.reached and miss.predicted == pytest.approx(92, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [{"goal": "best"}, {"bounds": {"T": (5, 1)}}, {"fixed": {"cat": "C"}}, {"fixed": {"q": 1}}],
)
def test_a_wrong_wish_is_refused(surface, options):
    with pytest.raises(potgui.PotguiError):
        analysis.optimise(surface, **options)


def test_one_form_for_each_group():
    t, rates = np.tile(np.linspace(0, 5, 12), 3), np.repeat([0.3, 1.0, 4.0], 12)
    frame = pd.DataFrame({"lot": np.repeat(list("ABC"), 12), "t": t, "y": 2 * np.exp(-rates * t)})
    frame.loc[len(frame)] = ["D", 1.0, 1.0]
    found = analysis.fit_groups(potgui.fit(frame, "y", formula="a*exp(-k*t)"), "lot")
    assert found[found.name == "k"].value.tolist() == pytest.approx([0.3, 1, 4])
    assert found.iloc[-1][["group", "note"]].tolist() == ["D", "Too few rows."]


def test_a_found_formula_loses_the_group_column_within_groups():
    frame = uniform("x", rows=40).assign(lot=["A", "B"] * 20)
    frame["y"] = 1 + frame.x * np.where(frame.lot == "B", 5, 2)
    found = analysis.fit_groups(potgui.fit(frame, "y", method="polynomial"), "lot")
    assert found.value.tolist() == pytest.approx([1, 2, 1, 5])


@pytest.mark.parametrize(
    "formula",
    ["a + b*x", "a + b*(x - 2)^2", "a + b*exp(-k*x)", "a + b/(c + x)", "a + b*cos(k*x + c)"],
)
def test_through_the_origin(formula):
    frame = table("4 - 3.9*exp(-0.7*x)", 0.1, 4, rows=30, noise=0.01)
    free = potgui.fit(frame, "y", formula=formula)
    forced, zero = free.through_origin(), pd.DataFrame({"x": [0.0]})
    for result in (forced, potgui.resume(forced, method="polynomial")):
        assert result.predict(zero) == pytest.approx([0], abs=1e-12)
    assert forced.restore("1").r_squared == pytest.approx(free.r_squared)
    assert analysis.constants(forced).std_error.between(0, math.inf, "neither").all()


def test_a_line_through_the_origin_has_the_textbook_slope():
    forced = line().through_origin()
    assert terms(forced) == {"x"}
    assert forced.coefficients.value[0] == pytest.approx(X @ STANDARDS.y / (X @ X))
    with pytest.raises(potgui.PotguiError, match="no value at the origin"):
        potgui.fit(STANDARDS, "y", terms=["1", "log(x)"]).through_origin()
    with pytest.raises(potgui.PotguiError, match="not zero at the origin"):
        forced.add("exp(x)")


def test_a_combination_that_no_row_resembles_is_outside_and_is_no_optimum():
    share = np.linspace(0, 1, 60)
    frame = pd.DataFrame({"a": share, "b": 1 - share + noise(60, 0.02)})
    frame["y"] = 3 * frame.a + 2 * frame.b + noise(60, 0.01, seed=5)
    result = potgui.fit(frame, "y", terms=["1", "a", "b"])
    new = pd.DataFrame({"a": [0.9, 0.9], "b": [0.1, 0.9]})
    assert analysis.predict(result, new)["outside"].tolist() == [False, True]
    best = analysis.optimise(result)
    assert best.restrained and not best.outside and 2.9 < best.predicted < 3.2
    beyond = analysis.optimise(result, bounds={"a": (0, 2)})
    assert beyond.outside and beyond.predicted == pytest.approx(8, abs=0.4)


def designed():
    frame = pd.DataFrame(itertools.product([80, 85, 90], [170, 175, 180], [0, 1]), columns=[*"tTr"])
    t, T = frame.t - 85, frame["T"] - 175
    y = 84 + 0.2 * t + 0.1 * T - 0.05 * t**2 - 0.04 * T**2 + noise(18, 0.15)
    return frame[["t", "T"]].assign(y=y)


def test_an_added_product_is_centred_and_is_tested_only_until_the_next_search():
    found = potgui.fit(designed(), "y")
    added = found.add("t*T")
    assert LABEL.write(added.model.terms[-1]) == "(t − 85)·(T − 175)"
    before, after = analysis.constants(found), analysis.constants(added)
    assert list(after["value"][:-1]) == pytest.approx(list(before["value"]))
    assert after["p"].notna().tolist() == [False] * len(before) + [True]
    assert analysis.constants(potgui.resume(added))["p"].isna().all()


def test_the_full_quadratic_is_the_textbook_model():
    problem = potgui.fit(designed(), "y", terms=["1", "t", "T"]).problem
    table = analysis.constants(potgui.fit(designed(), "y", formula=full_quadratic(problem)))
    assert list(table["value"]) == pytest.approx([84, 0.2, 0.1, 0, -0.05, -0.04], abs=0.15)
    assert list(table["p"] < 0.001) == [True, True, True, False, True, True]


def test_a_composite_design_in_blocks_can_check_its_own_quadratic():
    corners = list(itertools.product([-1, 1], repeat=2))
    star = [(-1.4, 0), (1.4, 0), (0, -1.4), (0, 1.4)]
    frame = pd.DataFrame([*corners, *[(0, 0)] * 6, *star], columns=["p", "q"])
    frame["block"] = np.repeat([0, 1], 7)
    frame["y"] = frame.p - frame.p**2 - frame.q**2 + 2 * frame.block + noise(14, 0.05)
    formula = full_quadratic(potgui.fit(frame, "y", terms=["p", "q", "block"]).problem)
    result = potgui.fit(frame, "y", formula=formula)
    assert len(result.coefficients) == 7 and analysis.cross_validate(result).r_squared > 0.95


def test_stability_after_a_prune_is_that_of_the_search_as_it_ran():
    result = potgui.fit(table("1 + a + 2*b + 0.5*a*b", noise=0.05), "y", method="polynomial")
    pruned = result.prune("a*b")
    assert pruned.unedited.steering == result.steering
    assert analysis.stability(pruned).items() <= analysis.stability(result).items()


def test_the_best_polynomial_is_listed_beside_a_better_law():
    result = potgui.fit(table("5*x/(2 + x)", 0, 4, noise=0.002), "y")
    polynomials = [one.model for one in analysis.alternatives(result) if one.model.is_polynomial]
    assert not result.model.is_polynomial and max(len(one.terms) for one in polynomials) >= 2
    assert min(one.unexplained for one in polynomials) < 0.01


@pytest.mark.parametrize(("header", "unit"), [("p (кПа)", "s/кПа"), ("p (furlongs)", "")])
def test_a_unit_in_another_script_is_used_and_an_unknown_one_is_not_guessed(header, unit):
    data = potgui.read_text(f"{header},y (s)\n1,2\n2,4\n3,6.1\n")
    result = potgui.fit(data, "y", terms=[data.frame.columns[0]])
    assert analysis.constants(result)["unit"].tolist() == [unit]
