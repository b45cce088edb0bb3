import io
import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import table
from work import everything

import potgui
from potgui import project
from potgui.learn.search import METHODS

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return everything(tmp_path_factory.mktemp("source") / "run.csv")


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def contents(packed):
    return json.loads(zipfile.ZipFile(io.BytesIO(packed)).read("project.json"))


def repacked(packed, changed):
    with (
        zipfile.ZipFile(io.BytesIO(packed)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, json.dumps(changed) if name == "project.json" else old.read(name))
    return file.getvalue()


def test_everything_comes_back(workspace, tmp_path):
    project.save(workspace, path := tmp_path / "a.potgui")
    opened = project.load(path)
    assert contents(project.packed(opened)) == contents(path.read_bytes())
    pd.testing.assert_frame_equal(opened.data.table.frame, workspace.data.table.frame)
    assert opened.data.edits == workspace.data.edits and not opened.is_stale
    assert len(opened.fits) == 4
    for before, after in zip(workspace.fits, opened.fits, strict=True):
        for name in ("cycles", "steering", "is_edited"):
            assert repr(getattr(after.result, name)) == repr(getattr(before.result, name))
        assert repr(after.result) == repr(before.result)
        assert after.result.settings == before.result.settings


def test_a_new_process_without_the_source_predicts_and_searches_alike(tmp_path):
    workspace = everything(source := tmp_path / "run.csv")
    project.save(workspace, tmp_path / "a.potgui")
    source.unlink()
    code = (
        "import potgui; r = potgui.open_project('a.potgui')\n"
        "print(r.predict(r.problem.table).tobytes().hex(), potgui.resume(r).export(), sep='\\n')"
    )
    result = workspace.result
    expected = result.predict(workspace.data.table).tobytes().hex(), potgui.resume(result).export()
    assert python(code, cwd=tmp_path, encoding="utf-8").stdout.strip() == "\n".join(expected)


@pytest.mark.parametrize("method", METHODS)
def test_the_result_of_each_method_is_saved(method, tmp_path):
    frame = table("1 + a*b + exp(-c)", rows=60, noise=0.01)
    result = potgui.fit(frame, "y", method=method, max_cycles=8)
    potgui.save_project(result, tmp_path / "a.potgui")
    opened = potgui.open_project(tmp_path / "a.potgui")
    assert opened.export() == result.export() and opened.cycles == result.cycles


def test_a_stream_and_a_frame_of_unusual_columns_are_saved(tmp_path):
    frame = table("2*a", rows=2400).set_axis(np.arange(2400) + 7)
    frame = frame.assign(
        count=pd.array([1, None, 3] * 800, "Int64"),
        kind=pd.Categorical(["x", "y", None] * 800),
        on=[True, False] * 1200,
        when=pd.date_range("2024-01-01", periods=2400, freq="h", tz="Europe/Oslo"),
        took=pd.to_timedelta(np.arange(2400), "s"),
    )
    frame["y"] += np.arange(2400)
    inputs = {"inputs": ["a", "when"]}
    for result in (potgui.fit(frame, "y", **inputs), potgui.fit_stream([frame], "y", **inputs)):
        potgui.save_project(result, tmp_path / "a.potgui", replace=True)
        opened = potgui.open_project(tmp_path / "a.potgui")
        np.testing.assert_array_equal(opened.predict(frame), result.predict(frame))


@pytest.mark.parametrize("version", range(1, project.VERSION + 1))
def test_a_sample_of_each_format_opens_whole(version):
    opened = project.load(path := SAMPLES / f"format-{version}.potgui")
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert [fit.result.export() for fit in opened.fits] == expected["formulas"]
    assert opened.result.predict(opened.data.table)[:3] == pytest.approx(
        expected["predictions"], rel=1e-14
    )
    assert len(opened.data.edits) == 8 and potgui.resume(opened.result).r_squared > 0.99


def test_the_format_has_not_changed_without_a_new_version():
    path = SAMPLES / f"format-{project.VERSION}.potgui"
    assert contents(project.packed(project.load(path))) == contents(path.read_bytes())


def test_a_newer_or_foreign_file_gets_a_clear_message(workspace, tmp_path):
    packed, path = project.packed(workspace), tmp_path / "a.potgui"
    for content, message in {
        repacked(packed, {"format": "potgui project", "version": 99}): "newer potgui",
        packed[: len(packed) // 2]: "damaged",
        b"x,y\n1,2\n": "not a potgui project",
        b"": "damaged",
    }.items():
        path.write_bytes(content)
        with pytest.raises(potgui.PotguiError, match=message):
            project.load(path)
    with pytest.raises(potgui.PotguiError, match="Cannot open"):
        project.load(tmp_path / "missing.potgui")


def test_a_project_cannot_put_code_into_an_export(workspace, tmp_path):
    packed = project.packed(workspace)
    text = json.dumps(contents(packed)).replace('"function": "exp"', '"function": "exit"')
    (path := tmp_path / "a.potgui").write_bytes(repacked(packed, json.loads(text)))
    with pytest.raises(potgui.PotguiError, match="unknown function"):
        project.load(path)


def places(node):
    for key in (
        node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    ):
        yield node, key
        yield from places(node[key])


def test_any_damage_gives_a_project_or_a_clear_error(workspace, tmp_path):
    packed, path, pick = project.packed(workspace), tmp_path / "a.potgui", random.Random(0)
    refused, rounds = 0, int(os.environ.get("POTGUI_FUZZ_ROUNDS", "150"))
    for turn in range(rounds):
        if turn % 3:
            node, key = pick.choice(list(places(changed := contents(packed))))
            node[key] = pick.choice([None, -1, 0, 10**6, 1.5, "x", "nan", [], {}, [[0, 0]], True])
            path.write_bytes(repacked(packed, changed))
        else:
            at = pick.randrange(len(packed))
            path.write_bytes(packed[:at] + pick.randbytes(4) + packed[at + 4 :])
        try:
            for fit in project.load(path).fits:
                assert fit.result.export() and repr(fit.result)
        except potgui.PotguiError:
            refused += 1
    assert rounds / 2 < refused < rounds


def test_saving_never_replaces_a_file_unasked_nor_the_source(workspace, tmp_path):
    (path := tmp_path / "a.potgui").write_text("mine")
    with pytest.raises(potgui.PotguiError, match="exists"):
        potgui.save_project(workspace.result, path)
    with pytest.raises(potgui.PotguiError, match="source"):
        potgui.save_project(workspace.result, workspace.data.source.reading.paths[0], replace=True)
    assert path.read_text() == "mine"


@pytest.mark.skipif(sys.platform == "win32", reason="needs limits on a process, and SIGKILL")
@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))", "Cannot save"),
        ("import os; os.fsync = lambda _: os.kill(os.getpid(), 9)", ""),
    ],
    ids=["full disk", "kill"],
)
def test_a_failed_save_leaves_the_old_file_whole(workspace, tmp_path, fault, outcome):
    project.save(workspace, path := tmp_path / "a.potgui")
    before = path.read_bytes()
    code = f"import potgui; r = potgui.open_project('a.potgui')\n{fault}\n"
    ended = python(code + "potgui.save_project(r, 'a.potgui', replace=True)", cwd=tmp_path)
    assert ended.returncode and outcome in ended.stderr and path.read_bytes() == before
