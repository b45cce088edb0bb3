"""LMS, several features per cycle, automatic pruning and the fixed expansions."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from tables import table, terms, uniform, values

import potgui
from potgui.data.examples import FIGURE_3, FIGURE_4
from potgui.data.synthesis import synthesize
from potgui.learn.paper import networks
from potgui.recovery import compare

FIRST_TARGET = {"1": 2, "x1*x2": 3, "x3*x4*x5": 4}


def paper_table(**changes):
    return synthesize(replace(FIGURE_3.recipe, **changes)).frame


def test_passes_are_those_of_the_row_by_row_rule():
    random = np.random.default_rng(0)
    x, y, step = random.normal(size=(300, 4)), random.normal(size=300), 0.002
    expected = np.zeros(4)
    for _, (row, wanted) in product(range(4), zip(x, y, strict=True)):
        expected += step * (wanted - expected @ row) * row
    learned = networks.one_pass(x, np.column_stack([y, x]), step)
    weights, _ = networks.doubled(*networks.doubled(learned[:, 0], learned[:, 1:]))
    assert weights == pytest.approx(expected, rel=1e-9)


def gaps_to_regression(frame, **settings):
    """In standardised units, over the cycles in which both have the same features."""
    runs = (potgui.fit(frame, method=m, max_cycles=5, **settings) for m in ("lms", "joint"))
    for ours, theirs in zip(*(run.cycles for run in runs), strict=False):
        if ours.coefficients.keys() == theirs.coefficients.keys():
            for term, weight in ours.coefficients.items():
                yield abs(weight - theirs.coefficients[term]) / frame["y"].std()
            for term, potential in ours.potentials.items():
                yield abs(potential - theirs.potentials[term])


@pytest.mark.parametrize(("rows", "noise"), [(200, 0), (200, 0.5), (5000, 0.5)])
def test_lms_converges_to_the_regression(rows, noise):
    for seed in range(4):
        frame = paper_table(rows=rows, noise=noise, seed=seed).sort_values("y")
        assert 0 < max(gaps_to_regression(frame)) < 0.02


def test_a_large_learning_rate_leaves_lms_off_the_regression():
    assert max(gaps_to_regression(paper_table(), learning_rate=1)) > 0.02


def test_lms_finds_the_formula_in_the_users_units():
    assert values(potgui.fit(paper_table(), method="lms")) == FIRST_TARGET
    frame = table("5 + 2*a*b", 300, 310).assign(w=np.arange(1.0, 201))
    result = potgui.fit(frame, "y", method="lms", weights="w")
    assert result.stop == "exact" and result.predict(frame) == pytest.approx(frame["y"])


def summary(example, method="joint", **settings):
    """Over 100 draws: those recovered, the cycles, and the features at the end."""
    facts = []
    for seed in range(100):
        recipe = replace(example.recipe, seed=seed)
        result = potgui.fit(synthesize(recipe), method=method, max_cycles=30, **settings)
        recovery = compare(result, recipe.truth)
        is_recovered = not recovery.missed and not recovery.added
        facts.append((is_recovered, len(result.cycles), len(result.cycles[-1].coefficients)))
    return np.sum(facts, axis=0)


def test_the_options_save_cycles_and_features_and_lose_no_recovery():
    recovered, cycles, features = summary(FIGURE_3)
    several, pruned = summary(FIGURE_3, features_per_cycle=3), summary(FIGURE_3, auto_prune=True)
    assert several[0] >= recovered and several[1] < cycles
    assert pruned[0] >= recovered and pruned[2] < features


def test_plain_potentials_lose_no_recovery_with_several_features():
    one, several = (summary(FIGURE_4, method="potentials", features_per_cycle=n) for n in (1, 3))
    assert several[0] >= one[0] and several[1] < one[1]


def test_two_terms_are_built_in_one_cycle():
    result = potgui.fit(synthesize(FIGURE_4.recipe), method="joint", features_per_cycle=3)
    assert {*map(repr, result.cycles[0].new_terms)} == {"x1*x2", "x3*x4"}
    assert len(result.cycles) == 2


def test_pruning_leaves_the_true_terms_of_noisy_data_and_can_be_taken_back():
    frame = paper_table(noise=0.1)
    plain, pruned = (potgui.fit(frame, method="joint", auto_prune=on) for on in (False, True))
    assert terms(pruned) == set(FIRST_TARGET) and len(terms(plain)) > 20
    assert len(pruned.cycles[-1].coefficients) < len(plain.cycles[-1].coefficients) - 5
    gone = next(t for t in pruned.model.spent[1:] if t not in pruned.cycles[-1].coefficients)
    assert gone in potgui.resume(pruned.pin(gone)).model.terms


def test_pruning_pure_noise_leaves_the_constant():
    frame = uniform("a b c y", low=-1)
    assert terms(potgui.fit(frame, method="joint", auto_prune=True)) == {"1"}


def expansion(method, names, degree):
    frame = uniform(names + " y")
    return frame, potgui.fit(frame, method=method, expansion_degree=degree)


def test_the_full_expansion_has_every_monomial_once():
    frame, result = expansion("full", "a b c", 4)
    x = frame[["a", "b", "c"]].to_numpy()
    exponents = [powers for powers in product(range(5), repeat=3) if sum(powers) <= 4]
    expected = sorted(np.prod(x**powers, axis=1).sum() for powers in exponents)
    found = sorted(result.problem.values(term).sum() for term in result.model.terms)
    assert found == pytest.approx(expected)


def test_the_full_expansion_has_scikit_learns_columns_in_its_order():
    preprocessing = pytest.importorskip("sklearn.preprocessing")
    frame, result = expansion("full", "a b c d e", 3)
    expected = preprocessing.PolynomialFeatures(3).fit_transform(frame.drop(columns="y"))
    columns = np.array([result.problem.values(term) for term in result.model.terms])
    np.testing.assert_allclose(columns.T, expected)


def test_powers_and_the_binomial_expansion_with_an_odd_column():
    assert terms(expansion("powers", "a b", 3)[1]) == {
        "1",
        "a",
        "b",
        "a**2",
        "b**2",
        "a**3",
        "b**3",
    }
    pair = "{0} {1} {0}**2 {0}*{1} {1}**2 {0}**3 {0}**2*{1} {0}*{1}**2 {1}**3 "
    expected = pair.format("a", "c") + pair.format("b", "d") + "1 e e**2 e**3"
    assert terms(expansion("binomial", "a b c d e", 3)[1]) == set(expected.split())


def test_an_expansion_can_be_exact_pruned_and_continued():
    result = potgui.fit(table("2 + 3*a*b + a", distractors=1), method="full")
    assert (result.stop, values(result)) == ("exact", {"1": 2, "a": 1, "a*b": 3})
    assert "a*b" not in terms(potgui.resume(result.prune("a*b")))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"method": "full", "expansion_degree": 3}, "220 columns, more than the 200 rows"),
        ({"method": "full", "expansion_degree": 20}, "10,015,005 columns"),
        ({"learning_rate": 0}, "learning_rate must be"),
        ({"auto_prune": "yes"}, "auto_prune must be"),
    ],
)
def test_what_cannot_run_is_said_first(settings, cause):
    with pytest.raises(potgui.PotguiError, match=cause):
        potgui.fit(paper_table(), **settings)


def test_an_automatically_pruned_feature_can_be_restored():
    result = potgui.fit(table("a*b*c", noise=0.05), "y", method="potentials", auto_prune=True)
    restored = result.restore(feature := result.model.spent[-1])
    assert restored.model.terms == [*result.model.terms, feature]
    assert feature not in restored.model.spent and restored.rmse <= result.rmse
