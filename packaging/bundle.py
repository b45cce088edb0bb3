"""Build potgui for this system into `dist/`, for users who have no Python. Needs only Python."""

from __future__ import annotations

import platform
import shutil
import subprocess
import sys

from check_install import check_command
from environment import ROOT, fresh_environment

BUILD, DIST = ROOT / "build", ROOT / "dist"
# What is handed over, the command in it, and an archive that keeps its links and permissions.
FOLDER, COMMAND, ARCHIVE = {
    "linux": ("potgui", "potgui", "gztar"),
    "darwin": ("potgui.app", "Contents/MacOS/potgui", "gztar"),
    "win32": ("potgui", "potgui.exe", "zip"),
}[sys.platform]


def main() -> None:
    # PyInstaller would take in whatever optional package pandas finds in a developer's .venv.
    programs = fresh_environment(BUILD / "venv", f"{ROOT}[bundle]")
    places = [f"--workpath={BUILD}", f"--distpath={DIST}", str(ROOT / "packaging/potgui.spec")]
    subprocess.run([programs / "pyinstaller", "--noconfirm", "--clean", *places], check=True)
    check_command(DIST / FOLDER / COMMAND)
    name = f"potgui-{platform.system()}-{platform.machine()}".lower()
    print(shutil.make_archive(str(DIST / name), ARCHIVE, DIST, FOLDER))


if __name__ == "__main__":
    main()
