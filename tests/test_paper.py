from dataclasses import replace

import numpy as np
import pytest
from tables import monomials, table, terms, values

import potgui
from potgui.data.examples import FIGURE_2, FIGURE_3, FIGURE_4
from potgui.data.synthesis import synthesize
from potgui.learn.paper.ratings import ranked_pairs

# The potentials and new terms that Figure 2 prints. A feature is the string of its inputs.
PRINTED_RUN = [
    ([0.22, 0.24, 0.25, 0.32, 0.33, 0.01, 0.08, 0.01, 0.05], "55"),
    ([0.22, 0.24, 0.25, 0.33, 0.38, 0.01, 0.07, 0.01, 0.04, -0.08], "45"),
    ([0.25, 0.23, 0.25, 0.05, 0.07, 0.03, 0.07, 0.02, 0.03, -0.08, 0.47], "4455"),
    ([0.19, 0.22, 0.24, 0, -0.01, -0.01, 0.09, 0.02, 0.07, -0.02, 0.65, -0.12], "345"),
    ([0.51, 0.59, 0.02, 0.02, -0.09, 0.01, -0.04, -0.04, 0.05, 0.02, -0.05, 0, 0.04], "22"),
    ([0.51, 0.58, 0.03, 0.03, -0.08, 0, -0.04, -0.04, 0.06, 0.02, -0.08, 0.02, 0.03, 0.01], "12"),
]


def run(example, **changes):
    return potgui.fit(synthesize(replace(example.recipe, **changes)), method=example.method)


def test_the_pairing_rule_gives_every_new_term_of_figure_2():
    features = list("123456789")
    for potentials, printed in PRINTED_RUN:
        pairs = ranked_pairs(np.array(potentials))
        products = ("".join(sorted(features[i] + features[j])) for i, j, _ in pairs)
        features.append(next(product for product in products if product not in features))
        assert features[-1] == printed


@pytest.mark.parametrize(
    ("example", "cycles", "formula"),
    [
        (FIGURE_2, 7, {"1": 2, "x1*x2": 3, "x3*x4*x5": 4}),
        (FIGURE_3, 4, {"1": 2, "x1*x2": 3, "x3*x4*x5": 4}),
        (FIGURE_4, 3, {"x1*x2": 1, "x3*x4": 1}),
    ],
)
def test_presets_behave_as_their_figures(example, cycles, formula):
    result = run(example)
    assert (len(result.cycles), result.stop, values(result)) == (cycles, "exact", formula)


def test_figure_3_records_what_the_figure_prints():
    first, second, third, last = run(FIGURE_3).cycles
    assert [repr(c.new_terms[0]) for c in (first, second, third)] == ["x4*x5", "x3*x4*x5", "x1*x2"]
    assert [round(c.residual) for c in (first, second, third, last)] == [192, 192, 66, 0]
    assert len(first.coefficients) == len(first.potentials) == len(first.candidates) == 9
    assert list(last.coefficients.values()) == pytest.approx([0] * 10 + [4, 3])
    assert "x4*x5" in map(repr, last.model.spent)
    assert {*map(repr, last.model.parents[second.new_terms[0]])} == {"x3", "x4*x5"}


def test_joint_potentials_solve_nearly_every_draw():
    assert sum(len(run(FIGURE_3, seed=seed).cycles) == 4 for seed in range(20)) >= 17


def test_sangers_rating_is_a_correlation():
    frame = synthesize(FIGURE_3.recipe).frame
    result = potgui.fit(frame, method="correlation", max_cycles=1)
    squared_error = (frame["y"] - result.predict(frame)) ** 2
    expected = [np.corrcoef(frame[f"x{i}"] ** 2, squared_error)[0, 1] for i in range(1, 10)]
    assert list(result.cycles[0].potentials.values()) == pytest.approx(expected)


def test_raw_columns_give_shifted_factors_in_the_users_units():
    frame = table("5 + 2*x1*x2", 10, 20)
    result = potgui.fit(frame, method="joint")
    means = frame.mean()
    product = result.model.features[-1]
    assert [-factor.terms[1].value for factor in product.term.factors] == pytest.approx(means[:2])
    assert product.coefficient == pytest.approx(2)
    assert monomials(result.multiplied_out()) == {"x1*x2"}
    assert result.predict(frame) == pytest.approx(frame["y"])


@pytest.mark.parametrize("method", ["joint", "potentials", "correlation"])
def test_noise_ends_by_itself(method):
    assert (
        potgui.fit(table("x1*x2", noise=0.1, distractors=2), method=method).stop
        == "no further gain"
    )


def test_m_and_the_limits_are_honoured():
    frame = synthesize(FIGURE_3.recipe).frame
    assert len(potgui.fit(frame, method="joint", joint_pairs=3).cycles[0].candidates) == 3
    assert "x3*x4*x5" not in terms(potgui.fit(frame, method="joint", max_degree=2))
    assert potgui.fit(frame, method="joint", max_terms=2).stop == "term limit reached"


def test_more_inputs_than_rows_is_refused():
    with pytest.raises(potgui.PotguiError, match=r"Too few rows.*auto"):
        potgui.fit(table("x1", rows=10, distractors=20), method="joint")
