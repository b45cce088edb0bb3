import numpy as np
import pandas as pd
import pytest

import potgui
from potgui.formula.algebra import signature
from potgui.formula.parser import parse
from potgui.formula.printing import LABEL
from potgui.formula.tree import Call, Column, column_names, evaluate, free_numbers, walk
from potgui.learn.laws import method
from potgui.learn.records import Stop
from potgui.learn.settings import Settings


def table(formula, rows=150, noise=0.0, relative=False, seed=0, **ranges):
    rng = np.random.default_rng(seed)
    columns = {name: rng.uniform(*ends, rows) for name, ends in ranges.items()}
    y = evaluate(parse(formula, list(ranges)), columns, rows)
    scale = np.abs(y) if relative else y.std()
    return pd.DataFrame({**columns, "y": y + noise * scale * rng.normal(size=rows)})


def outline(result):
    """The formula with # for each fitted number."""
    text = LABEL.write(result.formula)
    numbers = [f.summand.factors[0] for f in result.model.features if column_names(f.term)]
    numbers += [f.summand for f in result.model.features if not column_names(f.term)]
    written = {LABEL.write(n).lstrip("−") for n in [*numbers, *free_numbers(result.formula)]}
    for number in sorted(written, key=len, reverse=True):
        text = text.replace(number, "#")
    return text


@pytest.fixture
def brief(monkeypatch):
    """For searches that cannot find the truth, and would use all their effort."""
    monkeypatch.setattr(method, "ROUNDS", (300_000, 150_000))


@pytest.mark.parametrize(
    ("formula", "ranges", "written"),
    [
        ("7e8*exp(-5200/x)", {"x": (290, 400)}, "7e8·exp(−5200/x)"),
        ("4.5*x/(0.8 + x)", {"x": (0, 9)}, "4.5·x/(0.8 + x)"),
        ("5*x^2.3/(9 + x^2.3)", {"x": (0.1, 9)}, "5·x^2.3/(9 + x^2.3)"),
        ("6*(1 - exp(-0.4*x))", {"x": (0, 9)}, "6·(1 − exp(−0.4·x))"),
        ("3*x^1.5/z^0.37", {"x": (1, 9), "z": (1, 50)}, "3·x^(3/2)·z^(−0.37)"),
        ("3*exp(-x/4)*cos(5*x + 0.6)", {"x": (0, 9)}, "3·exp(−0.25·x)·cos(5·x + 0.6)"),
        ("1.5 + 4*exp(-(x - 80)^2/8)", {"x": (60, 95)}, "1.5 + 4·exp(−0.125·(x − 80)²)"),
        ("2*exp(-0.2*x) + 5*exp(-3*x)", {"x": (0, 9)}, "2·exp(−0.2·x) + 5·exp(−3·x)"),
        ("3*z/sqrt(1 - x^2/z^2)", {"x": (1, 2), "z": (3, 6)}, "3·z/sqrt(1 − x²/z²)"),
        ("3*x*log(z/x)", {"x": (1, 5), "z": (1, 5)}, "3·x·ln(z/x)"),
        ("-2e-20*(-x)^1.37", {"x": (-5, -1)}, "−2e-20·(−x)^1.37"),
        ("3/(x - 2.5)", {"x": (0, 5)}, "3/(x − 2.5)"),
    ],
)
def test_an_exact_law_comes_out_as_it_is_written(formula, ranges, written):
    result = potgui.fit(table(formula, **ranges), "y")
    assert (LABEL.write(result.formula), result.stop) == (written, Stop.EXACT)


@pytest.mark.parametrize("seed", range(6))
def test_units_and_signs_do_not_matter(seed):
    rng = np.random.default_rng(seed)
    formula = ["x*z/(3 + x)", "z^2*exp(-0.7*x)", "z*tanh(0.6*x)"][seed % 3]
    frame = table(formula, seed=seed, x=(0.2, 5), z=(1, 4))
    frame *= rng.choice([-1, 1], 3) * 10.0 ** rng.uniform(-12, 12, 3)
    result = potgui.fit(frame, "y")
    assert result.stop == Stop.EXACT
    assert len(result.coefficients) == 2


def test_noise_and_unused_columns_leave_the_law_alone():
    unused = {f"u{i}": (1, 5) for i in range(30)}
    frame = table("2.5*z*exp(-1.3*x)", 400, 0.01, x=(0, 3), z=(1, 4), **unused)
    result = potgui.fit(frame, "y")
    assert (outline(result), result.model.errors) == ("#·z·exp(−#·x)", "constant")
    (rate,) = free_numbers(result.formula)
    assert abs(rate.value + 1.3) < 4 * rate.std_error < 0.02


def test_errors_that_grow_with_the_target_are_recognised(brief):
    frame = table("7e8*exp(-5200/x)", noise=0.02, relative=True, x=(290, 400))
    result = potgui.fit(frame, "y")
    assert (outline(result), result.model.errors) == ("#·exp(−#/x)", "relative")
    assert potgui.fit(frame, "y", errors="constant").model.errors == "constant"


def test_a_polynomial_stays_a_polynomial_and_noise_a_constant():
    frame = table("2 + 3*x*z - 0.5*z^2", noise=0.02, x=(1, 4), z=(1, 4))
    assert set(map(repr, potgui.fit(frame, "y").model.terms)) == {"1", "x*z", "z**2"}
    frame["y"] = np.random.default_rng(1).normal(size=len(frame))
    assert not column_names(potgui.fit(frame, "y").formula)


def test_a_long_table_is_fitted_on_all_its_rows(brief):
    frame = table("4.5*x/(0.8 + x)", 30_000, 0.02, x=(0, 9))
    result = potgui.fit(frame, "y")
    assert outline(result) == "#·x/(# + x)"
    assert result.rmse == pytest.approx(np.sqrt(np.mean((result.predict(frame) - frame.y) ** 2)))


def test_rows_count_by_their_weights(brief):
    frame = table("4.5*x/(0.8 + x)", noise=0.002, x=(0, 9)).assign(sd=0.002)
    frame.loc[:20, ["y", "sd"]] = 50.0, 1e4
    assert outline(potgui.fit(frame, "y", std_dev="sd")) == "#·x/(# + x)"


def test_a_category_can_scale_a_law():
    frame = table("exp(-0.8*x)", x=(0, 4)).assign(batch=["a", "b"] * 75)
    frame["y"] *= np.where(frame.batch == "a", 2, 3.5)
    result = potgui.fit(frame, "y")
    assert (result.stop, len(result.coefficients)) == (Stop.EXACT, 3)


def test_every_cycle_has_a_formula_and_ratings_and_runs_repeat(brief):
    frame = table("4.5*x/(0.8 + x) + z", noise=0.01, x=(0, 9), z=(0, 1))
    first, again = (potgui.fit(frame, "y", method="laws") for _ in range(2))
    assert first.cycles == again.cycles
    assert all(set(cycle.potentials) == {Column("x"), Column("z")} for cycle in first.cycles)
    shares = list(first.cycles[-1].candidates.values())
    assert shares and shares == sorted(shares, reverse=True) and 0 < shares[0] <= 1


def test_only_the_allowed_operations_are_used(brief):
    frame = table("3*exp(-0.7*x)", x=(0.5, 4))
    result = potgui.fit(frame, "y", method="laws", functions={"division"}, max_size=5)
    assert not any(isinstance(node, Call) for node in walk(result.formula))
    assert "^" not in repr(result) and len(result.coefficients) <= 4
    assert result.r_squared > 0.99


def test_what_is_pruned_stays_out(brief):
    result = potgui.fit(table("3*z*exp(-0.7*x)", x=(0.5, 4), z=(1, 2)), "y")
    (term,) = result.model.terms
    assert signature(term) not in map(signature, potgui.resume(result.prune(term)).model.terms)
    assert column_names(potgui.resume(result.prune("z", multiples=True)).formula) == ["x"]


def test_a_search_grows_from_the_users_formula_and_keeps_its_pins(brief):
    frame = table("4.5*x/(0.8 + x) + 2*sqrt(z)", x=(0, 9), z=(1, 9))
    own = potgui.fit(frame, "y", formula="a*x/(K + x)", inputs=["x", "z"])
    result = potgui.resume(own.pin(own.model.terms[0]), effort=2)
    assert result.model.unexplained < 1e-18
    assert [f.coefficient for f in result.model.features] == pytest.approx([4.5, 2])


def test_a_pole_is_not_placed_among_the_rows_to_fit_an_outlier(brief):
    frame = table("1 + x", 40, 0.1, x=(0, 5))
    frame.loc[3, "y"] += 3
    between = potgui.fit(frame, "y").predict(pd.DataFrame({"x": np.linspace(0.1, 4.9, 100_000)}))
    assert np.abs(between).max() < 20


@pytest.mark.parametrize("y", [[1, 2, 4], [0, 0, 0, 1, 1, 1], [1e300, -1e300, 1e-300, 0, 5]])
def test_awkward_tables_end_in_a_finite_formula(y, brief):
    frame = pd.DataFrame({"x": np.arange(len(y)) - 1.0, "y": np.array(y, float)})
    assert np.isfinite(potgui.fit(frame, "y", inputs=["x"]).predict(frame)).all()


@pytest.mark.parametrize("wrong", [{"errors": "large"}, {"functions": {"erf"}}, {"effort": 0}])
def test_a_wrong_setting_is_refused(wrong):
    with pytest.raises(potgui.PotguiError):
        Settings(**wrong)
