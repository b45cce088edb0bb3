from dataclasses import replace

import pytest
from tables import table

import potgui
from potgui.analysis.validation import cross_validate
from potgui.cli import main
from potgui.data.examples import FIGURE_4
from potgui.data.synthesis import synthesize


def test_a_table_gives_each_methods_own_fit_and_its_cross_validation():
    frame = table("a*b", noise=0.1, rows=60)
    comparison = potgui.compare_methods(frame, methods=["polynomial", "full"])
    for method, row in comparison.table.iterrows():
        result = potgui.fit(frame, method=method)
        assert list(comparison.curves[method]) == [cycle.model.rmse for cycle in result.cycles]
        assert row["held_out_rmse"] == cross_validate(result).rmse > row["rmse"]
    assert comparison.table.loc["full", "features_built"] == 3
    assert "Recovered" not in repr(comparison)


def test_draws_are_judged_on_fresh_rows_and_against_the_truth():
    methods = {
        "one": {"method": "joint"},
        "several": {"method": "joint", "features_per_cycle": 2},
        "powers": {"method": "powers"},
        "cubic": {"method": "full", "expansion_degree": 3},
    }
    comparison = potgui.compare_methods(FIGURE_4.recipe, methods=methods, draws=5)
    scores = comparison.table
    assert list(scores["cycles"]) == [3, 2, 1] and list(scores["recovered"]) == [1, 1, 0]
    assert list(comparison.text.loc["one", ["Held-out RMSE", "Recovered"]]) == ["exact", "5 of 5"]
    assert scores.loc["powers", "held_out_rmse"] > scores.loc["powers", "rmse"]
    third = synthesize(replace(FIGURE_4.recipe, seed=FIGURE_4.recipe.seed + 2))
    assert comparison.trials["powers"][2].rmse == potgui.fit(third, method="powers").rmse
    assert "cubic is left out" in comparison.notes[0] and "220 columns" in comparison.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"methods": []}, "no method"), ({"methods": ["best"]}, "“best”"), ({"draws": 3}, "draws")],
)
def test_bad_requests_are_named(options, cause):
    with pytest.raises(potgui.PotguiError, match=cause):
        potgui.compare_methods(table("a*b"), **options)


def test_the_command_compares_on_a_formula_and_on_a_file(tmp_path, capsys):
    methods = ["--methods", "joint", "powers"]
    assert main(["compare", "--synthesize", "a*b", "--standardised", "--draws", "3", *methods]) == 0
    _, joint, powers = capsys.readouterr().out.splitlines()
    assert joint.endswith("3 of 3") and powers.endswith("0 of 3")
    table("a*b").to_csv(path := tmp_path / "run.csv", index=False)
    assert main(["compare", str(path), "--format", "csv", *methods]) == 0
    assert capsys.readouterr().out.splitlines()[2].startswith("powers,1.0,2.0,5.0,")
    assert main(["compare", str(path), "--format", "curves", *methods]) == 0
    assert "joint,2,0.0\n" in capsys.readouterr().out
