import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tables import noise, table, uniform

import potgui
from potgui import analysis
from potgui.data.table import Table
from potgui.formula.digits import to_uncertainty

LINE = pd.DataFrame({"x": [1.0, 1, 2, 2, 3, 3, 4, 4], "y": [2.1, 1.9, 4.4, 4.2, 5.8, 6.1, 8, 8.3]})


def test_a_typed_line_has_the_textbook_statistics():
    result, known = potgui.fit(LINE, "y", terms=["1", "x"]), stats.linregress(LINE.x, LINE.y)
    slope = analysis.constants(result).iloc[1]
    reach = stats.t.ppf(0.975, 6) * known.stderr
    expected = known.slope, known.stderr, known.slope - reach, known.slope + reach, known.pvalue
    assert list(slope[["value", "std_error", "low", "high", "p"]]) == pytest.approx(expected)
    figures = analysis.statistics(result)
    assert figures.adjusted_r_squared == pytest.approx(1 - (1 - known.rvalue**2) * 7 / 6)
    assert figures.anova.loc["formula", "p"] == pytest.approx(known.pvalue)
    pure = (0.2**2 + 0.2**2 + 0.3**2 + 0.3**2) / 2
    lack = figures.deviation**2 * 6 - pure
    assert figures.anova.loc["pure error", "sum_of_squares"] == pytest.approx(pure)
    assert figures.lack_of_fit == pytest.approx(stats.f.sf((lack / 2) / (pure / 4), 2, 4))


def test_lack_of_fit_needs_true_replicates_and_sees_a_missing_term():
    x = np.repeat(np.arange(1.0, 7), 3)
    curved = pd.DataFrame({"x": x, "y": x**2 + noise(18, 0.1)})
    assert analysis.statistics(potgui.fit(curved, "y", terms=["1", "x"])).lack_of_fit < 1e-6
    for frame in (curved.iloc[::3], pd.concat([curved.iloc[::3]] * 2)):
        assert math.isnan(analysis.statistics(potgui.fit(frame, "y", terms=["x"])).lack_of_fit)


def test_t_and_p_are_only_for_terms_that_the_user_typed():
    found = potgui.fit(table("1 + 3*a*b + 0*c", noise=0.02), "y", method="polynomial")
    assert analysis.constants(found.pin("a*b"))[["t", "p"]].isna().all(axis=None)
    assert analysis.statistics(found).anova["p"].isna().all()
    added = analysis.constants(found.add("c")).set_index("term")["p"]
    assert added.notna().to_dict() == {"1": False, "a·b": False, "c": True}
    own = potgui.fit(LINE, "y", formula="k*x^n", fixed={"n": 1})
    assert analysis.constants(own).set_index("name")["t"].notna().to_dict() == {
        "k": True,
        "n": False,
    }


def test_a_found_law_and_the_same_typed_law_agree():
    frame = table("5*exp(-2/x)", 0.5, 6, noise=0.01, rows=60)
    found, typed = (potgui.fit(frame, "y", **how) for how in ({}, {"formula": "a*exp(-b/x)"}))
    columns = ["value", "std_error", "low", "high"]
    np.testing.assert_allclose(*(analysis.constants(r)[columns] for r in (found, typed)), rtol=1e-4)
    np.testing.assert_allclose(
        *(analysis.predict(r, frame).iloc[:, :5] for r in (found, typed)), rtol=1e-4
    )


@pytest.mark.parametrize(
    ("formula", "units", "expected"),
    [
        ("a + b*x", {"x": "min", "y": "g"}, {"a": "g", "b": "g/min"}),
        ("b*x", {"x": "mg/L"}, {"b": "L/mg"}),
        ("a*x^2", {"x": "mol/L", "y": "mol/(L·s)"}, {"a": "L/(mol·s)"}),
        ("a*x", {"x": "cm⁻¹", "y": "m s-2"}, {"a": "m·cm/s²"}),
        ("V*x/(K + x)", {"x": "mM", "y": "µmol/min"}, {"V": "µmol/min", "K": "mM"}),
        ("a*exp(-k*x) + c", {"x": "s", "y": "V"}, {"a": "V", "k": "1/s", "c": "V"}),
        ("a*x^n/(K^n + x^n)", {"x": "nM", "y": "%"}, {"a": "%", "n": "", "K": "nM"}),
        ("a*x/(1 + b*x)", {"x": "bar", "y": "g"}, {"a": "g/bar", "b": "1/bar"}),
        ("a*exp(-E/(8.314*x))", {"x": "K", "y": "1/s"}, {"a": "1/s", "E": ""}),
        ("a*x", {"x": "J/mol K", "y": "g"}, {"a": "g/(J/mol K)"}),
        ("a*sqrt(x)", {"x": "s", "y": "m"}, {"a": "m/s^0.5"}),
    ],
)
def test_units_of_constants(formula, units, expected):
    frame = table("3*x/(1 + x)", 0.2, 5, rows=30, noise=0.01)
    constants = analysis.constants(potgui.fit(Table(frame, units), "y", formula=formula))
    assert dict(zip(constants["name"], constants["unit"], strict=True)) == expected


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (48.1435, 0.175, "48.14"),
        (2.0, 0.013, "2.000"),
        (3.2e-9, 4e-11, "3.200e-9"),
        (6098.2, 110, "6100"),
    ],
)
def test_digits_follow_the_uncertainty(value, error, text):
    assert to_uncertainty(value, error) == text


def test_diagnostics_match_refitting_without_each_row():
    frame = table("1 + 2*a - b", noise=0.1, rows=15)
    result = potgui.fit(frame, "y", terms=["1", "a", "b"])
    rows = analysis.diagnostics(result)
    for place in (0, 7):
        rest = potgui.fit(frame.drop(index=place), "y", terms=["1", "a", "b"])
        moved = np.square(rest.predict(frame) - result.predict(frame)).sum()
        assert rows["influence"][place] == pytest.approx(
            moved / 3 / analysis.statistics(result).deviation ** 2
        )
        alone = analysis.predict(rest, frame).loc[place]
        error = (alone.prediction_high - alone.predicted) / stats.t.ppf(0.975, 11)
        assert rows["studentised"][place] == pytest.approx(
            (frame.y[place] - alone.predicted) / error
        )


def test_outliers_are_named_by_their_rows_in_the_table():
    frame = table("1 + 2*a", noise=0.02, rows=20)
    assert not analysis.diagnostics(potgui.fit(frame, "y", terms=["1", "a"]))["outlier"].any()
    frame.loc[2, "a"] = np.nan
    frame.loc[[5, 11], "y"] *= 10
    rows = analysis.diagnostics(potgui.fit(frame, "y", terms=["1", "a"]))
    assert rows.index[rows["outlier"]].tolist() == [5, 11]


def test_near_copies_are_pointed_out():
    frame = uniform("a b").assign(twin=lambda f: 1.8 * f.a + 32 + noise(200, 1e-3))
    frame["y"] = frame.a + frame.b
    (copy,) = analysis.near_copies(potgui.fit(frame, "y", terms=["a", "b"], inputs=["twin"]))
    assert (copy.name, copy.original, copy.of_target) == ("a", "twin", False)
    (leak,) = analysis.near_copies(potgui.fit(frame.assign(percent=100 * frame.y), "y"))
    assert (leak.name, leak.of_target) == ("percent", True)
    assert not analysis.near_copies(potgui.fit(table("2*x", noise=0.001), "y", terms=["x"]))
