import numpy as np
import pandas as pd
import pytest
from tables import noise, table, uniform

import potgui
from potgui import analysis
from potgui.analysis.verdict import verdict
from potgui.data.examples import REACTION
from potgui.formula.printing import LABEL


def searched(frame):
    return potgui.fit(frame, "y", method="polynomial")


def judged(result):
    parts = analysis.statistics, analysis.cross_validate, analysis.stability, analysis.alternatives
    return verdict(result, *(part(result) for part in parts))


def test_a_true_formula_has_the_noise_as_its_held_out_error():
    frame = uniform("a b c d").assign(y=lambda f: 1 + 3 * f.a * f.b + noise(200, 0.05))
    result = searched(frame)
    validation = analysis.cross_validate(result)
    assert validation.rmse == pytest.approx(0.05, rel=0.12) and not validation.optimistic
    assert set(analysis.stability(result).values()) == {1.0}
    assert judged(result) == "It predicts held-out rows well. Resampled data give the same terms."


@pytest.mark.parametrize("method", ["polynomial", "joint"])
def test_on_pure_noise_the_held_out_r_squared_is_not_above_zero(method):
    scores = []
    for seed in range(6):
        frame = uniform("a b c d e", rows=30, seed=seed).assign(y=noise(30, 1, seed + 50))
        result = potgui.fit(frame, "y", method=method, max_cycles=6)
        scores.append(analysis.cross_validate(result).r_squared)
    assert np.mean(scores) < 0
    assert judged(result).startswith("Do not rely on it")


def test_a_held_out_row_has_no_part_in_its_own_prediction():
    frame = table("1 + a*b", noise=0.1, rows=40)
    changed = frame.assign(y=frame.y.mask(frame.index == 3, 50.0))
    first, second = (analysis.cross_validate(searched(f)).predicted for f in (frame, changed))
    assert first[3] == second[3] and (first != second).any()


def test_replicates_share_a_fold():
    settings = uniform("a b", rows=8).assign(y=noise(8, 1))
    terms = ["1", "a", "b", "a*b", "a^2", "b^2"]
    result = potgui.fit(pd.concat([settings] * 4, ignore_index=True), "y", terms=terms)
    predicted = analysis.cross_validate(result).predicted.reshape(4, 8)
    assert (predicted == predicted[0]).all()
    assert analysis.cross_validate(result).r_squared < 0 < result.r_squared


def test_holding_out_groups_or_the_last_rows_shows_what_random_rows_hide():
    frame = uniform("x", rows=60).assign(day=np.repeat(np.arange(6.0), 10))
    frame["y"] = frame.x + np.repeat(noise(6, 1), 10) + noise(60, 0.01)
    result = potgui.fit(frame, "y", categories=["day"], method="polynomial")
    assert analysis.cross_validate(result).r_squared > 0.99
    assert analysis.cross_validate(result, by="day").r_squared < 0.5
    last = analysis.cross_validate(result, last=0.2)
    assert np.isnan(last.predicted[:48]).all() and np.isfinite(last.predicted[48:]).all()


def test_an_edit_makes_the_figure_optimistic_and_a_typed_formula_does_not():
    frame = table("1 + a + 2*b", noise=0.05)
    edited = searched(frame).prune("a")
    assert analysis.cross_validate(edited).optimistic
    assert analysis.cross_validate(potgui.resume(edited)).optimistic
    assert "optimistic" in analysis.cross_validate(edited).account
    assert not analysis.cross_validate(potgui.fit(frame, "y", formula="p + q*b")).optimistic


@pytest.mark.parametrize("options", [{"last": 0.99}, {"last": 2}, {"by": "nothing"}])
def test_a_hold_out_that_cannot_work_says_so(options):
    with pytest.raises(potgui.PotguiError):
        analysis.cross_validate(searched(table("a", rows=10)), **options)


def test_alternatives_fall_with_size_and_can_be_adopted():
    result = searched(table("1 + 4*a + 2*b*c + 0.5*d", noise=0.01))
    front = analysis.alternatives(result)
    errors = [one.error for one in front]
    assert errors == sorted(errors, reverse=True)
    smaller = front[: [one.is_present for one in front].index(True)]
    adopted = {
        frozenset(map(repr, result.with_terms(one.model.terms).model.terms)) for one in smaller
    }
    assert {frozenset(terms.split()) for terms in ("1", "1 a", "1 a b*c")} <= adopted
    assert not any(one.is_near_tie for one in smaller)


def test_a_near_tie_is_called_one():
    frame = uniform("a b", rows=40).assign(twin=lambda f: f.a + noise(40, 0.003, seed=5))
    result = searched(frame.assign(y=5 + 2 * frame.a + noise(40, 0.1)))
    ties = [one for one in analysis.alternatives(result) if one.is_near_tie and one.size == 3]
    used = {LABEL.write(model.terms[1]) for model in (result.model, ties[0].model)}
    assert used == {"a", "twin"} and "Near-tie" in judged(result)


def test_alternatives_honour_pins_and_prunes():
    result = searched(table("1 + 4*a + b + c", noise=0.01)).pin("c").prune("b", multiples=True)
    for one in analysis.alternatives(result):
        assert "c" in map(repr, one.model.terms) and "b" not in repr(one.model.formula)


def test_the_same_formula_with_brackets_is_no_near_tie():
    result = potgui.fit(REACTION.dataset())
    assert not any(one.rivals(result.model) for one in analysis.alternatives(result))
