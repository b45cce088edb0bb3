import io
import subprocess
import sys

import pytest
from tables import table

import potgui
from potgui import progress
from potgui.cli import main
from potgui.gui import libraries


@pytest.fixture
def path(tmp_path):
    table("2 + 3*a*b").to_csv(tmp_path / "run.csv", index=False)
    return str(tmp_path / "run.csv")


def test_stdout_holds_the_formula_alone_and_no_qt_is_loaded(path):
    command = [sys.executable, "-X", "importtime", "-m", "potgui", "fit", path]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=True
    )
    assert done.stdout == "y = 2 + 3*a*b\n"
    assert "200 rows used" in done.stderr
    assert "pandas" in done.stderr and "PySide6" not in done.stderr


@pytest.mark.parametrize(
    ("options", "printed"),
    [
        (["--format", "sympy"], "2.0 + 3.0*a*b\n"),
        (["--format", "python"], "def predict(a, b):"),
        (["--target", "a", "--inputs", "b"], "a = "),
        (["--terms", "a*b", "1"], "y = 3*a*b + 2\n"),
        (["--method", "joint", "--joint-pairs", "3"], "3*(a - 0."),
    ],
)
def test_options(path, capsys, options, printed):
    assert main(["fit", path, *options]) == 0
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a,y\n1,2\n2,4\n3,7\n", ["--target", "yy"], "no column “yy”"),
        ("a,y\n1,2\n2,4\n3,7\n", ["--max-terms", "0"], "from 1 to"),
        ("", [], "empty"),
        ("a\ty\n1\t1,250\n2\t2,500\n3\t3,750\n", [], '--decimal ","'),
    ],
)
def test_a_failure_is_named_on_stderr(tmp_path, capsys, text, options, cause):
    (tmp_path / "bad.csv").write_text(text)
    assert main(["fit", str(tmp_path / "bad.csv"), *options]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and cause in printed.err


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    potgui.fit(table("a*b"))
    assert ("cycle 2" in stream.getvalue()) == is_terminal


def test_a_missing_library_is_named_with_its_package():
    with pytest.raises(potgui.PotguiError, match=r"libabsent.so.9[\s\S]*apt-get install absent9\n"):
        libraries.require({"libabsent.so.9": "absent9"})


def test_the_window_starts_without_pandas_and_scipy():
    code = "import sys, potgui.gui.application; print({'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
