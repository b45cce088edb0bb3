import io

import pandas as pd
import pytest
from tables import table

import potgui
from potgui.cli import main


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "again").mkdir()
    for name, formula in {"a.csv": "1 + 2*x", "b.csv": "3*x^2", "again/a.csv": "5*x"}.items():
        table(formula, 1, 4, rows=20).to_csv(name, index=False)
    (tmp_path / "bad.csv").write_bytes(b"")
    return tmp_path


def run(line):
    return main(line.split())


def test_one_bad_file_does_not_stop_the_rest(files, capsys):
    assert run("fit a.csv bad.csv b.csv --summary all.csv") == 1
    out, err = capsys.readouterr()
    assert out == "a.csv\ty = 1 + 2*x\nb.csv\ty = 3*x^2\n"
    assert "2 fitted, 1 failed" in err and "potgui: bad.csv" in err
    summary = pd.read_csv("all.csv")
    assert summary.status.tolist() == ["ok", "failed", "ok"] and summary.formula[2] == "y = 3·x²"
    assert run("fit a.csv b.csv") == 0


def test_the_summary_tabulates_a_typed_formula(files):
    assert run("fit a.csv again/a.csv --formula p+q*x --validate --summary all.csv") == 0
    summary = pd.read_csv("all.csv")
    assert summary["q value"].tolist() == pytest.approx([2, 5])
    assert summary.held_out_r_squared.tolist() == pytest.approx([1, 1])


def test_outputs_get_distinct_names_and_replace_nothing_unasked(files, capsys):
    line = "fit a.csv again/a.csv --format project --output out"
    assert run(line) == 0
    formulas = [potgui.open_project(f"out/{name}.potgui").export() for name in ("a", "a_2")]
    assert formulas == ["y = 1 + 2*x", "y = 5*x"]
    assert run(line) == 1 and "exists already" in capsys.readouterr().err
    assert run(f"{line} --overwrite") == 0
    before = (files / "b.csv").read_bytes()
    assert run("fit a.csv b.csv --summary b.csv --overwrite") == 1
    assert run("fit b.csv --output b.csv --overwrite") == 1
    assert (files / "b.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("r.html", b"<!"),
        ("w.xlsx", b"PK"),
        ("f.png", b"\x89PNG"),
        ("f.tex", b"y"),
        ("p.potgui", b"PK"),
    ],
)
def test_the_format_follows_the_name_of_the_output(files, name, start):
    assert run(f"fit a.csv --terms 1 x --output {name}") == 0
    assert (files / name).read_bytes().startswith(start)


def test_the_changes_of_the_window_are_options(files, capsys):
    frame = table("2/x + 1", 1, 4, rows=20)
    frame.loc[4, "y"] = 500
    frame.to_csv("c.csv", index=False)
    assert run("fit c.csv --derive u=1/x --terms 1 u") == 0
    assert "--exclude 5" in capsys.readouterr().err
    for options, expected in {
        "c.csv --derive u=1/x --inputs u --exclude 5 --format sympy": "1.0 + 2.0/x",
        "b.csv --terms 1 x^2 --through-origin": "y = 3*x^2",
        "a.csv --prune 1 --pin x --max-terms 1 --method polynomial --digits 1": "y = 2*x",
        "a.csv a.csv --stack --terms 1 x": "y = 1 + 2*x",
    }.items():
        assert run(f"fit {options}") == 0
        assert capsys.readouterr().out.strip() == expected
    assert run("fit a.csv --exclude 21") == 1 and "no row 21" in capsys.readouterr().err


def test_predict_matches_columns_by_name(files, capsys):
    run("fit a.csv --output a.potgui")
    (files / "a.csv").unlink()
    (files / "new.csv").write_text("other;x\n7;2,5\n8;\n9;10\n")
    capsys.readouterr()
    assert run("predict a.potgui new.csv") == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert found.predicted.tolist() == pytest.approx([6, float("nan"), 21], nan_ok=True)
    assert found.outside.tolist() == [False, False, True] and found.other.tolist() == [7, 8, 9]
    assert run("predict a.potgui new.csv --output new.csv --overwrite") == 1
    (files / "wrong.csv").write_text("p,q\n1,2\n3,4\n")
    assert run("predict a.potgui wrong.csv") == 1 and "“x”" in capsys.readouterr().err
