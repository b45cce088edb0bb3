import pytest
from tables import table, terms, values

import potgui
from potgui import PotguiError
from potgui.data.examples import FIGURE_3
from potgui.data.synthesis import synthesize
from potgui.formula.algebra import signature
from potgui.formula.parser import parse


@pytest.fixture(scope="module")
def frame():
    return table("1 + 2*a*b + 3*a*b*c + 4*d")


@pytest.fixture(scope="module")
def result(frame):
    return potgui.fit(frame, method="polynomial")


def test_pruning_refits_and_costs_the_terms_importance(frame, result):
    pruned = result.prune("b*a")
    assert values(pruned) == pytest.approx(values(potgui.fit(frame, terms=["1", "d", "a*b*c"])))
    importance = next(f.importance for f in result.model.features if repr(f.term) == "a*b")
    assert result.r_squared - pruned.r_squared == pytest.approx(importance)
    assert values(pruned.restore("a*b")) == pytest.approx(values(result))


@pytest.mark.parametrize("method", ["auto", "polynomial", "joint", "potentials", "correlation"])
def test_a_pruned_term_never_returns(result, method):
    resumed = potgui.resume(result.prune("a*b"), method=method)
    later = resumed.cycles[len(result.cycles) :]
    assert [cycle.number for cycle in resumed.cycles] == list(range(1, len(resumed.cycles) + 1))
    assert signature(parse("a*b", None)) not in {signature(t) for c in later for t in c.model.terms}
    assert resumed.r_squared > result.prune("a*b").r_squared


@pytest.mark.parametrize("method", ["polynomial", "joint"])
def test_pruning_a_column_with_all_that_contains_it(result, method):
    pruned = result.prune("a", multiples=True)
    assert terms(pruned) == {"1", "d"}
    assert not any("a" in term for term in terms(potgui.resume(pruned, method=method)))
    assert terms(pruned.restore("a")) == terms(result)
    with pytest.raises(PotguiError, match="Restore it first"):
        pruned.add("a^2")


def test_pruning_a_stepping_stone_keeps_what_was_built_on_it():
    result = potgui.fit(synthesize(FIGURE_3.recipe), method="joint")
    assert values(result.prune("x4*x5")) == values(result)
    assert terms(result.prune("x4*x5", multiples=True)) == {"1", "x1*x2"}


def test_a_pruned_constant_stays_out(result):
    assert "1" not in terms(potgui.resume(result.prune("1")))


def test_a_pinned_term_stays_and_an_unpinned_one_may_go(result):
    added = result.add("c^2")
    assert "c**2" in terms(potgui.resume(added))
    assert terms(potgui.resume(added.unpin("c^2"))) == terms(result)


def test_the_search_builds_on_a_typed_function():
    frame = table("2*log(a) + 3*log(a)*b", 1, 9)
    start = potgui.fit(frame, method="polynomial", max_cycles=1).add("log(a)")
    assert values(potgui.resume(start, max_cycles=50)) == {"log(a)": 2, "log(a)*b": 3}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("d", "already"), ("d + a*b", "collinear"), ("log(-a)", "undefined"), ("y", "is the target")],
)
def test_a_bad_term_is_refused(result, typed, cause):
    with pytest.raises(PotguiError, match=cause):
        result.add(typed)


def test_an_edit_of_an_earlier_cycle_keeps_later_prunes(result):
    resumed = potgui.resume(result.prune("d"))
    assert "d" not in terms(resumed.at_cycle(len(result.cycles)).prune("a*b"))


@pytest.fixture(scope="module")
def law():
    frame = table("3*a*exp(-0.1*b)/(1 + 0.5*c + 0.2*d)", 1, 3)
    return frame, potgui.fit(frame, formula="k*a*exp(-r*b)/(1 + p*c + q*d)")


@pytest.mark.parametrize(
    ("part", "multiples", "rest"),
    [
        ("exp(-0.1*b)", False, "k*a/(1 + p*c + q*d)"),
        ("a", False, "k*exp(-r*b)/(1 + p*c + q*d)"),
        ("d", True, "k*a*exp(-r*b)/(1 + p*c)"),
        ("b", True, "k*a/(1 + p*c + q*d)"),
    ],
)
def test_a_factor_or_summand_is_cut_from_a_law_and_the_rest_refitted(law, part, multiples, rest):
    frame, result = law
    pruned = result.prune(part, multiples)
    assert pruned.predict(frame) == pytest.approx(
        potgui.fit(frame, formula=rest).predict(frame), rel=1e-4
    )
    (ban,) = pruned.steering.pruned
    assert pruned.restore(ban.term).predict(frame) == pytest.approx(frame["y"])


def test_a_law_has_a_row_for_each_constant():
    found = potgui.fit(table("3*exp(-2*x)", 0, 2, noise=0.01)).coefficients
    assert list(found["value"]) == pytest.approx([3, -2], rel=0.01)
    assert found["std_error"].between(1e-4, 0.01).all()


def test_typing_1_means_the_constant_and_not_a_number_inside_a_law(law):
    assert "1" in map(repr, law[1].add("1").model.terms)
