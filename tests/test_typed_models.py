import math
import re

import numpy as np
import pytest
from scipy.optimize import curve_fit
from tables import table, values

import potgui
from potgui import PotguiError
from potgui.cli import main
from potgui.formula.calculus import derivative
from potgui.formula.parser import parse
from potgui.formula.tree import FUNCTIONS, evaluate
from potgui.learn.typed.usual import USUAL, usual_model


@pytest.mark.parametrize(
    ("model", "constants", "low", "high"),
    [
        ("a*exp(-b/x)", {"a": 4.2e9, "b": 6500}, 280, 420),
        ("V*x^n/(K^n + x^n)", {"V": 8, "n": 2.5, "K": 3e-6}, 0, 2e-5),
        ("a*exp(-(x - c)^2/(2*w^2))", {"a": 3.7, "c": 520, "w": 15}, 200, 900),
        ("a*exp(-k*x)*sin(w*x + p)", {"a": 5, "k": 0.3, "w": 7, "p": 1}, 0, 10),
        ("L/(1 + exp(-k*(x - m)))", {"L": 9.4, "k": 0.5, "m": 2008}, 1995, 2025),
        ("10^(A - B/(C + x))", {"A": 8.07, "B": 1730, "C": 233}, 1, 100),
        ("x + a/(1 + ((x - c)/g)^2)", {"a": 900, "c": 1e6, "g": 40}, 1e6 - 300, 1e6 + 500),
    ],
)
def test_constants_are_found_with_no_starting_values(model, constants, low, high):
    frame = table("x", low, high)
    frame["y"] = evaluate(parse(model, None), {**constants, "x": frame["x"].to_numpy()}, 200)
    result = potgui.fit(frame, "y", formula=model)
    assert values(result) == pytest.approx(constants, rel=1e-7)
    assert result.predict(frame) == pytest.approx(frame["y"], rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("sd", [None, "sd"])
def test_standard_errors_agree_with_scipy(sd):
    frame = table("12*x/(0.4 + x)", 0, 5, noise=0.05, rows=40).assign(sd=np.linspace(1, 3, 40))
    found = potgui.fit(frame, "y", formula="V*x/(K + x)", std_dev=sd).coefficients
    best, covariance = curve_fit(
        lambda x, v, k: v * x / (k + x), frame["x"], frame["y"], (12, 0.4), sd and frame[sd]
    )
    assert list(found["value"]) == pytest.approx(best, rel=1e-5)
    assert list(found["std_error"]) == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-4)


def test_relative_errors_only_on_request():
    frame = table("exp(-3*x)", 0, 5, noise=0.05, relative=True)
    plain, relative = (
        potgui.fit(frame, "y", formula="a*exp(-k*x)", errors=errors)
        for errors in ("auto", "relative")
    )
    assert plain.model.errors == "constant" and plain.rmse < relative.rmse
    assert values(relative)["k"] == pytest.approx(3, abs=0.006)


def test_fixed_bounded_and_started_constants():
    frame = table("2*exp(-3*x)")

    def fit(**wishes):
        return potgui.fit(frame, "y", formula="a*exp(-k*x)", **wishes)

    fixed, bounded = fit(fixed={"k": 2}), fit(bounds={"k": (None, 2)})
    assert values(fixed) == pytest.approx(values(bounded)) and values(fixed)["k"] == 2
    assert fixed.coefficients["std_error"][1] == 0
    assert bounded.notes == ("k is held back by its bound.",)
    assert values(fit(bounds={"a": (0, 1)}))["a"] == 1
    assert values(fit(bounds={"k": (0, 9)}, start={"a": 5})) == {"a": 2, "k": 3}
    wave = potgui.fit(table("sin(3*x)"), "y", formula="a*sin(w*x)", start={"w": -2.5})
    assert values(wave) == {"a": -1, "w": -3}


def test_constants_that_cannot_be_told_apart_are_named():
    result = potgui.fit(table("1 + exp(2*x)", noise=0.01), "y", formula="c + a*exp(b + k*x)")
    assert result.notes == ("The data cannot tell a and b apart: fix one.",)
    assert [math.isinf(e) for e in result.coefficients["std_error"]] == [False, True, True, False]


def test_a_formula_without_constants_is_just_scored():
    assert potgui.fit(table("2*x"), "y", formula="2*x").r_squared == 1


def test_the_search_can_start_from_a_typed_model():
    frame = table("5*exp(-2*x) + 0.7*z", 0, 3)
    start = potgui.fit(frame, "y", formula="a*exp(-k*x)", inputs=["x", "z"])
    assert potgui.resume(start).predict(frame) == pytest.approx(frame["y"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"formula": "a*y"}, "is the target"),
        ({"formula": "a*erf(x)"}, "no function"),
        ({"formula": "a*log(-x)"}, "undefined"),
        ({"formula": "a*x", "fixed": {"b": 1}}, "not a constant"),
        ({"formula": "a*x", "bounds": {"a": (2, 1)}}, "lower bound"),
        ({"formula": "a*x", "terms": ["x"]}, "not both"),
    ],
)
def test_mistakes(options, cause):
    with pytest.raises(PotguiError, match=cause):
        potgui.fit(table("x"), "y", **options)


@pytest.mark.parametrize("title", USUAL)
def test_every_usual_model_fits_its_own_curve(title):
    model = usual_model(title, "K", ["K", "y"], {})
    frame = table("K", 1, 9)
    formula = parse(model, None)
    known = dict.fromkeys(
        [
            "a",
            "b",
            "A",
            "k",
            "C",
            "Vmax",
            "Km",
            "K_",
            "n",
            "Ea",
            "height",
            "centre",
            "width",
            "baseline",
        ],
        2.5,
    )
    frame["y"] = evaluate(formula, {**known, "K": frame["K"].to_numpy()}, 200)
    assert set(values(potgui.fit(frame, "y", formula=model)).values()) == {2.5}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_derivatives(function):
    formula = parse(f"x^x*{function}(x/3)/(1 + 2^x)", None)
    at = np.array([0.7 - 1e-6, 0.7 + 1e-6])
    expected = np.diff(evaluate(formula, {"x": at}, 2))[0] / 2e-6
    assert evaluate(derivative(formula, "x"), {"x": at}, 2)[0] == pytest.approx(expected, rel=1e-4)


def test_on_the_command(tmp_path, capsys):
    table("2*exp(-3*x) + 1").to_csv(path := tmp_path / "decay.csv", index=False)
    options = ["--formula", "a*exp(-k*x) + c", "--fixed", "c=1", "--bounds", "k=0:"]
    assert main(["fit", str(path), *options]) == 0
    printed = capsys.readouterr()
    assert printed.out == "y = 2*exp(-3*x) + 1\n" and "k = 3 ±" in printed.err


def test_e_to_a_power_is_the_exponential():
    result = potgui.fit(table("3*(1 - exp(-0.5*x))", 0, 8), formula="y = q*(1 - e^(-k*x))")
    assert result.coefficients[["term", "value"]].to_numpy().tolist() == [["q", 3], ["k", 0.5]]


def test_a_name_is_typed_as_it_is_shown_unless_it_reads_as_a_formula():
    names = ["flow rate", "2θ", "<b>", "T", "1/T", "yield %"]
    for typed, meant in {
        "a*flow rate^2": "a*`flow rate`^2",
        "sin(2θ) + <b>²": "sin(`2θ`) + `<b>`^2",
        "yield %/T": "`yield %`/T",
        "b*1/T": "b/T",
        "overflow rate": "overflow*rate",
    }.items():
        assert parse(typed, names, constants=True) == parse(meant, names, constants=True)


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("q*exp(-kx)", "mean k*x?"),
        ("q*(1 - e^-kx)", "mean (k*x)?"),
        ("a + b*x + cx²", "mean c*x?"),
        ("q*Keq*x/(1 + Keqx)", "mean Keq*x?"),
        ("q*r", "Use one of x"),
    ],
)
def test_a_column_that_is_joined_to_a_constant_or_missing_is_pointed_out(formula, advice):
    with pytest.raises(PotguiError, match=re.escape(advice)):
        potgui.fit(table("3*x"), formula=formula)


@pytest.mark.parametrize("formula", ["Vmax*x/(Km + x)", "Vmax[x]/(K_x + [x])", "bx*x/(2 + x)"])
def test_names_that_only_look_joined_are_constants(formula):
    assert potgui.fit(table("3*x/(2 + x)", 0, 9), formula=formula).coefficients["value"][0] == 3
