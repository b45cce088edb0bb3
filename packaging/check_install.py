"""Install potgui by each route, and do the main job with it away from the checkout.

It uses the Python that runs it. The git route takes the last commit.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import ROOT, fresh_environment

ROUTES = ("wheel", "sdist", "git")


def check_command(potgui: Path) -> None:
    """`potgui fit` finds a law in a file."""
    with TemporaryDirectory() as folder:
        rows = [f"{x},{3 * x**2 + 2}" for x in range(2, 40, 3)]
        Path(folder, "run.csv").write_text("\n".join(["x,y", *rows]))
        found = subprocess.check_output([potgui, "fit", "run.csv"], cwd=folder, encoding="utf-8")
    if found != "y = 2 + 3*x^2\n":
        sys.exit(f"{potgui} found {found}")


def requirement(route: str, folder: Path) -> str:
    if route == "git":
        return f"git+{ROOT.as_uri()}"
    build = fresh_environment(folder / "builder", "build") / "pyproject-build"
    subprocess.run([build, f"--{route}", "--outdir", folder / route, ROOT], check=True)
    return str(next((folder / route).iterdir()))


def oldest_libraries() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [library.replace(">=", "==") for library in project["dependencies"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES)
    parser.add_argument("--oldest", action="store_true", help="each library at its lower bound")
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)  # it might lead back to the checkout
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    libraries = oldest_libraries() if options.oldest else []
    for route in options.routes:
        with TemporaryDirectory() as name:
            folder = Path(name)
            programs = fresh_environment(folder / "venv", requirement(route, folder), *libraries)
            check_command(programs / "potgui")
            in_window = ROOT / "packaging/check_window.py"
            subprocess.run([programs / "python", in_window], cwd=folder, check=True, timeout=120)
        print(f"{route}: passed")


if __name__ == "__main__":
    main()
