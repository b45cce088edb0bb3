import numpy as np
import pandas as pd
import pytest
from tables import table, uniform

import potgui
from potgui import PotguiError, Table
from potgui.data.dataset import Dataset
from potgui.data.edits import Derive, Exclude, Rename, SetCell, SetRole, SetUnit, TreatAsGap
from potgui.data.roles import Role, guess_roles
from potgui.data.synthesis import Recipe, synthesize
from potgui.data.writing import write_csv

STEPS, SOME = np.arange(1, 7), [3.5, 1, 4, 1.5, 9, 2]


def roles(columns, **facts):
    return dict(guess_roles(Table(pd.DataFrame(columns), **facts)).of)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("Index", STEPS, "ignored"),
        ("Run no.", STEPS, "ignored"),
        ("#", STEPS, "ignored"),
        ("time", STEPS - 1, "input"),
        ("standard", STEPS, "input"),
        ("index", STEPS * 2, "input"),
        ("sample_id", [7, 3, 9, 12, 1, 5], "ignored"),
        ("acid", [7, 3, 9, 12, 1, 5], "input"),
        ("flat", [1] * 6, "ignored"),
        ("label", list("abcdef"), "ignored"),
        ("batch", list("ababab"), "category"),
        ("rare", [1, 2, *[np.nan] * 4], "ignored"),
        ("rate_sd", SOME, "ignored"),
    ],
)
def test_first_guesses(name, values, role):
    guessed = roles(
        {"x": SOME, "rate": SOME[::-1], name: values}
        if role != "input"
        else {name: values, "x": SOME, "rate": SOME}
    )
    assert guessed == {"x": "input", "rate": "target", name: role}


def test_a_counter_is_an_input_if_it_has_a_unit_or_is_the_only_one():
    assert roles({"index": STEPS, "rate": SOME})["index"] == "input"
    assert roles({"n": STEPS, "x": SOME, "rate": SOME}, units={"n": "mol"})["n"] == "input"
    assert roles({"a": STEPS, "x": SOME, "rate": SOME}, unnamed={"a"})["a"] == "ignored"


def test_y_is_the_target_unless_it_is_a_coordinate():
    assert roles({"y": SOME, "x": SOME})["y"] == "target"
    assert roles({"x": SOME, "y": SOME, "height": SOME})["height"] == "target"


def test_a_named_column_is_always_used():
    frame = pd.DataFrame({"index": STEPS, "x": SOME, "y": 2 * STEPS + SOME})
    assert potgui.fit(frame, "y", inputs=["index", "x"]).export() == "y = 2*index + x"
    assert potgui.fit(frame, "y").notes == ("“index” is ignored: counts the rows.",)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "run.csv").write_text("a,b,rate\n1,5,2\n2,3,4\n4,8,8\n8,-9999,16\n9,6,18\n")
    return tmp_path / "run.csv"


def edited(path, *edits):
    data = Dataset.of(potgui.read_table(path))
    for edit in edits:
        data = data.edited(edit)
    return data


def test_a_derived_column_follows_its_sources(path):
    data = edited(
        path,
        Derive("inverse", "1/a"),
        Rename("a", "c"),
        SetCell("c", 0, "10"),
        SetCell("c", 1, "0"),
    )
    assert data.table.frame["inverse"].tolist()[:3] == pytest.approx(
        [0.1, np.nan, 0.25], nan_ok=True
    )
    assert data.source.frame["a"][0] == 1
    assert data.row_counts == (4, 1)


def test_a_column_made_from_the_target_does_not_explain_it(path):
    data = edited(path, Derive("log rate", "log(rate)"))
    assert data.roles.of["log rate"] == "ignored"
    swapped = data.edited(SetRole(("log rate",), Role.TARGET))
    assert swapped.roles.of["rate"] == "ignored"


def test_a_sentinel_is_suspected_until_it_is_a_gap(path):
    assert edited(path).sentinels == {"b": -9999}
    data = edited(path, TreatAsGap("b", -9999))
    assert (data.sentinels, data.table.marks["b"], data.row_counts) == ({}, {3: "-9999"}, (4, 1))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Rename("a", "b"), "already a column"),
        (Rename("a", " "), "needs a name"),
        (SetCell("a", 0, "1,500"), "not a number"),
        (Derive("c", "log(-a)"), "undefined in every row"),
        (Derive("c", "q"), "no column “q”"),
    ],
)
def test_bad_edits(path, edit, cause):
    with pytest.raises(PotguiError, match=cause):
        edited(path, edit)


def test_reload_keeps_roles_and_the_edits_of_unchanged_rows(path):
    stale = SetCell("a", 1, "7")
    data = edited(
        path, SetRole(("b",), Role.WEIGHT), SetUnit("a", "s"), Exclude(frozenset({0})), stale
    )
    path.write_text("a,b,rate,new\n1,5,2,1\n3,3,6,4\n4,8,8,2\n")
    fresh, dropped = data.reloaded()
    assert fresh.roles.of == {"a": "input", "b": "weight", "rate": "target", "new": "input"}
    assert (fresh.table.units, fresh.excluded, dropped) == ({"a": "s"}, {0}, [stale])
    assert fresh.table.frame["a"].tolist() == [1, 3, 4]


def test_a_saved_table_reads_back_equal(tmp_path):
    simulated = synthesize(Recipe("a*b", units={"a": "°C"}))
    write_csv(simulated, tmp_path / "out.csv")
    back = potgui.read_table(tmp_path / "out.csv")
    assert back.frame.equals(simulated.frame) and back.units == {"a": "°C"}


def test_saved_text_is_not_a_spreadsheet_formula(tmp_path):
    write_csv(Table(uniform("=a", rows=1).assign(note="=1+1")), tmp_path / "out.csv")
    header, line = (tmp_path / "out.csv").read_text().split()
    assert header == "'=a,note" and line.endswith(",'=1+1")


def test_the_source_is_never_written(path):
    before = path.read_bytes()
    with pytest.raises(PotguiError, match="source file"):
        write_csv(potgui.read_table(path), path)
    assert path.read_bytes() == before


def test_synthesis_follows_its_recipe():
    frame = table("2*t", 5, 9, rows=5000, distractors=2, noise=0.1, seed=3)
    assert list(frame) == ["t", "x1", "x2", "y"]
    assert (frame["t"].min(), frame["t"].max()) == pytest.approx((5, 9), abs=0.01)
    assert (frame["y"] - 2 * frame["t"]).std() == pytest.approx(0.2 * frame["t"].std(), rel=0.05)
    assert frame.equals(table("2*t", 5, 9, rows=5000, distractors=2, noise=0.1, seed=3))
    with pytest.raises(PotguiError, match=r"undefined.*t = -"):
        table("log(t)", -1, 1)


@pytest.mark.parametrize("last", ["Replicate", "n", "Block", "%RSD", "± mg", "Std Dev"])
def test_bookkeeping_in_the_last_column_is_not_the_target(last):
    assert roles({"T": SOME, "yield": SOME[::-1], last: [1, 2, 3, 1, 2, 3]})["yield"] == "target"


def test_a_date_is_an_input_but_never_the_first_target():
    guessed = roles(
        {"pH": SOME, "assay": SOME[::-1], "day": pd.date_range("2024-01-01", periods=6)}
    )
    assert guessed == {"pH": "input", "assay": "target", "day": "input"}


def test_the_package_points_out_a_sentinel_and_takes_a_name_with_its_unit(tmp_path):
    (tmp_path / "t.csv").write_text("T (K),rate [1/s]\n1,2\n2,-9999\n4,8\n5,10\n")
    result = potgui.fit(potgui.read_table(tmp_path / "t.csv"), "rate [1/s]", inputs=["T (K)"])
    assert "-9999" in result.notes[0]


def test_excluded_rows_are_not_saved(path, tmp_path):
    write_csv(potgui.read_table(path), tmp_path / "out.csv", {3})
    assert potgui.read_table(tmp_path / "out.csv").frame["a"].tolist() == [1, 2, 4, 9]


def test_a_fit_keeps_the_roles_of_a_dataset_unless_it_names_others():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (30, 4)), columns=[*"abwy"])
    data = Dataset.of(Table(frame)).edited(SetRole(("b",), Role.IGNORED))
    data = data.edited(SetRole(("w",), Role.WEIGHT))
    for target in (None, "y"):
        assert potgui.fit(data, target, method="polynomial").problem.roles == data.roles
    assert list(potgui.fit(data, "a", method="polynomial").problem.columns) == [*"bwy"]


def test_answering_a_question_about_the_file_keeps_the_edits(tmp_path):
    (path := tmp_path / "days.csv").write_text("day,y\n01/02/2024,1\n03/01/2024,2\n02/02/2024,4\n")
    data = Dataset.of(potgui.read_table(path, date_order="dmy")).edited(Exclude(frozenset({1})))
    fresh, dropped = data.reloaded(date_order="mdy")
    assert (fresh.excluded, dropped) == ({1}, [])
    assert not data.reloaded(first_row=3)[0].excluded
