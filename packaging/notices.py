"""The licence notices of everything that a bundle holds."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection
from importlib.metadata import Distribution, distributions
from pathlib import Path

import ziafont

NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|sboms", re.IGNORECASE)


def gather_notices(sources: Collection[Path], folder: Path) -> Path:
    """Fill the folder for a bundle that is made of these files."""
    shutil.copytree(Path(__file__).with_name("licences"), folder, dirs_exist_ok=True)
    packages = _packages(sources)
    (folder / "CONTENTS.txt").write_text("\n".join(map(_summary, packages)), encoding="utf-8")
    for package in packages:
        for file in package.files or ():
            if NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                _copy(Path(file.locate()), folder.joinpath(package.name, *file.parts[1:]))
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    _copy(python / "LICENSE.txt", folder / "Python/LICENSE.txt")
    for source in sources:
        if source.suffix == ".ttf":
            _write_font_notice(source, folder / "fonts" / f"{source.stem}.txt")
        elif source.match("/usr/lib/*/*.so*") or source.match("/lib/*/*.so*"):
            owner = _debian_package(source)
            _copy(Path("/usr/share/doc", owner, "copyright"), folder / "system" / f"{owner}.txt")
    return folder


def _packages(sources: Collection[Path]) -> list[Distribution]:
    taken = {source.resolve() for source in sources}
    bundled = {
        package.name.lower(): package
        for package in distributions()
        if any(Path(file.locate()).resolve() in taken for file in package.files or ())
    }
    return [bundled[name] for name in sorted(bundled) if name != "potgui"]


def _summary(package: Distribution) -> str:
    lines = [
        f"  {field}: {value.splitlines()[0]}\n"
        for field in ("License-Expression", "License", "Author", "Home-page", "Project-URL")
        for value in package.metadata.get_all(field) or ()
        if value
    ]
    return "".join([f"{package.name} {package.version}\n", *lines])


def _write_font_notice(font: Path, path: Path) -> None:
    names = ziafont.Font(font).info.names
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"{names.name}\n\n{names.copyright}\n\n{names.license}\n", encoding="utf-8")


def _debian_package(library: Path) -> str:
    owners = subprocess.check_output(["dpkg-query", "--search", f"*/{library.name}"], text=True)
    return owners.partition(":")[0]


def _copy(source: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, path)
