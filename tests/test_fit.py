"""The package's promises, on good input and bad."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import noise, table, terms, uniform, values

import potgui
from potgui import PotguiError

METHODS = ["auto", "polynomial", "joint", "potentials", "correlation"]


def test_given_terms_are_fitted_in_order_with_standard_errors():
    frame = table("1 + 2*x - x^2", noise=0.1)
    found = potgui.fit(frame, "y", terms=["x**2", "1", "x"]).coefficients
    design = np.column_stack([frame["x"] ** 2, np.ones(200), frame["x"]])
    expected, (rss,), *_ = np.linalg.lstsq(design, frame["y"])
    assert list(found["term"]) == ["x**2", "1", "x"]
    assert list(found["value"]) == pytest.approx(expected)
    variances = np.diag(np.linalg.inv(design.T @ design)) * rss / 197
    assert list(found["std_error"]) == pytest.approx(np.sqrt(variances))


def test_inputs_limit_the_search_and_the_gaps_that_count():
    frame = table("a + 2*b").assign(c=lambda f: f["y"].mask(f.index < 5))
    result = potgui.fit(frame, "y", inputs=frame.columns[:2])
    assert (result.export(), result.rows_summary) == ("y = a + 2*b", "200 rows used")


def test_gaps_and_infinities_are_left_out_and_counted():
    frame = table("1 + 2*x")
    frame.loc[3, "x"], frame.loc[4, "y"], frame.loc[5, "x"] = np.nan, np.inf, -np.inf
    result = potgui.fit(frame)
    assert result.export() == "y = 1 + 2*x"
    assert result.rows_summary == "197 rows used, 3 with gaps left out"
    assert list(np.flatnonzero(np.isnan(result.predict(frame)))) == [3, 5]


@pytest.mark.parametrize("method", METHODS)
def test_duplicate_constant_and_collinear_columns(method):
    frame = table("1 + 2*a*b")
    frame = frame.assign(copy=frame["a"], flat=7.0, total=frame["a"] + frame["b"])
    result = potgui.fit(frame, "y", inputs=["a", "b", "copy", "flat", "total"], method=method)
    assert result.predict(frame) == pytest.approx(frame["y"])
    assert result.coefficients["value"].abs().max() < 10


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_powers_that_would_overflow_are_not_built(method, scale):
    frame = table("1 + a + 0.1*a^2")
    frame["a"] *= scale
    result = potgui.fit(frame, method=method)
    assert result.predict(frame) == pytest.approx(frame["y"], abs=0.05)


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (pd.DataFrame(), {}, "No column"),
        (table("x"), {"target": "Y"}, "no column “Y”. Did you mean y"),
        (table("x"), {"inputs": ["z"]}, "no column “z”"),
        (table("x"), {"target": "y", "inputs": ["y"]}, "both"),
        (table("x").assign(y="high"), {"target": "y"}, "holds text"),
        (table("x").assign(y=3), {"target": "y"}, "is constant"),
        (table("x")[:2], {}, "Too few rows: 2 of 2"),
        (table("x")[["y"]], {}, "no input"),
        (table("x").set_axis(["a", "a"], axis=1), {}, "Two columns are called “a”"),
        (table("x"), {"method": "magic"}, "no method “magic”"),
        (table("x"), {"max_degree": 0}, "max_degree"),
        (table("x"), {"terms": ["x", "2*x"]}, "collinear"),
        (table("x"), {"terms": ["x +"]}, "formula ends"),
        (table("x", 10, 20), {"terms": ["x^999"]}, "too large for a number in row 1"),
        (table("x")[:3], {"terms": ["1", "x", "x^2", "x^3"]}, "Too few rows"),
        (table("x").assign(sd=0.0), {"std_dev": "sd"}, "0 in row 1"),
    ],
)
def test_bad_input_is_named(frame, options, cause):
    with pytest.raises(PotguiError, match=cause):
        potgui.fit(frame, **options)


cells = st.sampled_from([0, 1, -1, 2, 0.5, 3, 1e-300, 1e300, -1e150, np.nan, np.inf, 1 + 1e-15])


@settings(max_examples=150)
@given(st.lists(st.tuples(cells, cells, cells), max_size=12), st.sampled_from(METHODS))
def test_any_small_table_gives_a_finite_formula_or_a_message(rows, method):
    frame = pd.DataFrame(rows, columns=["a", "b", "y"], dtype=float)
    try:
        result = potgui.fit(frame, "y", method=method)
    except PotguiError as error:
        assert str(error)
    else:
        assert result.stop
        assert np.isfinite(result.predict(frame)[result.problem.rows]).all()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_honours_weights(method):
    frame = table("1 + 2*x").assign(sd=np.tile([0.001, 10], 100))
    frame["y"] += noise(200, 1) * frame["sd"]
    by_deviation = potgui.fit(frame, "y", std_dev="sd", method=method)
    weighted = frame.assign(w=frame["sd"] ** -2).drop(columns="sd")
    by_weight = potgui.fit(weighted, "y", weights="w", method=method)
    for result in (by_deviation, by_weight):
        assert result.predict(frame) == pytest.approx(1 + 2 * frame["x"], abs=0.01)


def test_a_weight_counts_like_repeating_the_row():
    frame = table("x", noise=0.3, rows=20).assign(w=np.tile([0, 1, 2, 3], 5))
    repeated = frame.loc[frame.index.repeat(frame["w"])]
    expected = values(potgui.fit(repeated, "y", terms=["1", "x"]))
    assert values(potgui.fit(frame, "y", terms=["1", "x"], weights="w")) == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
def test_categories_enter_by_level(method):
    frame = uniform("x", rows=90).assign(batch=["A", "B", "C 2"] * 30)
    frame["y"] = 1 + frame["x"] + 3 * (frame["batch"] == "B")
    result = potgui.fit(frame, "y", method=method)
    assert values(result)["[batch = B]"] == pytest.approx(3)
    new = pd.DataFrame({"x": [0, 0, 0], "batch": ["B", "A", "unseen"]})
    assert result.predict(new) == pytest.approx([4, 1, np.nan], nan_ok=True)


def test_a_date_counts_seconds_from_the_fits_first():
    when = pd.date_range("2024-03-01", periods=30, freq="min")
    frame = pd.DataFrame({"when": when, "mass": 10 - 0.06 * np.arange(30)})
    result = potgui.fit(frame)
    assert result.export() == "mass = 10 - 0.001*when\nwith when in s since 2024-03-01 00:00:00"
    assert result.predict(frame[10:])[0] == pytest.approx(9.4)


def test_a_frame_with_numbered_and_whole_columns():
    frame = pd.DataFrame({0: [3, 1, 4, 15, 9, 2, 6]})
    frame[1] = frame[0] ** 2
    assert terms(potgui.fit(frame, 1)) == {"`0`**2"}


def test_a_polynomial_with_equal_coefficients_stays_a_polynomial():
    frame = table("1 + a*b*c - d*e", rows=500, noise=0.02, standardised=True)
    assert list(potgui.fit(frame).coefficients["term"]) == ["1", "d*e", "a*b*c"]


def test_a_constant_that_is_used_twice_has_one_row():
    found = potgui.fit(table("8*x^2.4/(20 + x^2.4)", 0, 10)).coefficients
    assert sorted(found["value"]) == pytest.approx([2.4, 8, 20])
