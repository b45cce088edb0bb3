"""The manual's examples run, and its links lead somewhere."""

import glob
import re
import runpy
import shlex
from pathlib import Path

import pytest
from tables import uniform

from potgui.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What a page's examples take for granted from the pages before it.
GIVEN = """
import potgui
frame = potgui.read_table("run7.csv").frame
result = potgui.fit(frame, "rate", terms=["1", "T*p"])
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = uniform("T p", rows=40) * [80, 3] + [290, 1]
    frame["rate"] = 2 + 0.06 * frame["T"] * frame["p"]
    for name in ("run7", "run8", "standards", "today"):
        frame.to_csv(f"{name}.csv", index=False)
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.stem)
def test_python_examples_run(page, folder):
    (folder / "page.py").write_text("\n".join([GIVEN, *blocks(page, "python")]), encoding="utf-8")
    assert runpy.run_path("page.py")["result"].r_squared > 0.9


def test_command_examples_run(folder):
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [line for line in lines if re.match(r"potgui (fit|predict|compare) ", line)]
    assert len(commands) >= 5
    for command in commands:
        words = shlex.split(command.split(" > ")[0], comments=True)[1:]
        expanded = [name for word in words for name in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
        assert main(expanded) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles
            ], link
