"""Set potgui up in `.venv`, then run it. Needs only Python.

python3 packaging/run.py              open the window with an example
python3 packaging/run.py test ...     run the tests; no display is needed
python3 packaging/run.py lint         run ruff, mypy and the import contracts
python3 packaging/run.py FILE | fit FILE ...     as the `potgui` command
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def run(program: str, *arguments: str, folder: Path | None = ROOT) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(status)


def set_up(extra: str = "") -> None:
    """Install what is missing, unless that was done for this pyproject.toml."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = HOME / f"installed-{extra or 'potgui'}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up; the first time takes a minute or two.", file=sys.stderr)
    has_pip = any(PROGRAMS.glob("pip*"))
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", str(HOME)]):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt-get install python3-venv")
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("potgui needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        set_up("test")
        # pytest-qt imports Qt before any test could say which library it lacks.
        run("python", "-m", "potgui.gui.libraries")
        run("python", "-m", "pytest", *arguments[1:])
    elif arguments == ["lint"]:
        set_up("lint")
        for linter in LINTERS:
            run(*linter)
    else:
        set_up()
        run("python", "-m", "potgui", *(arguments or ["--example"]), folder=None)


if __name__ == "__main__":
    main(sys.argv[1:])
