"""The saved document: a zip archive of JSON and arrays, described in docs/projects.md."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from potgui.data.writing import source_paths, write_file
from potgui.errors import PotguiError
from potgui.project.arrays import Arrays
from potgui.project.records import Reader, Writer
from potgui.result import Result
from potgui.workspace import Fit, Workspace

SUFFIX = ".potgui"
FORMAT = "potgui project"
VERSION = 1
CONTENTS = "project.json"
LARGEST_CONTENTS = 500_000_000  # bytes, unpacked
# What reading a file raises if it is not what it should be.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ArithmeticError, LookupError, MemoryError, TypeError, ValueError),
)


def save_project(result: Result, path: str | PathLike[str], replace: bool = False) -> None:
    """Save a result with its data. A file that exists is kept, unless `replace` is true."""
    save(Workspace.of(Fit.of(result)), Path(path), replace)


def open_project(path: str | PathLike[str]) -> Result:
    """The fit that was on screen when the project was saved."""
    if not (result := load(Path(path)).result):
        raise PotguiError(f"{Path(path).name} holds a table but no fit. Open it and press Fit.")
    return result


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save(workspace: Workspace, path: Path, replace: bool = False) -> None:
    assert workspace.data
    write_file(
        path, packed(workspace), sources=source_paths(workspace.data.source), replace=replace
    )


def packed(workspace: Workspace) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        writer = Writer(arrays := Arrays(archive))
        contents = {"format": FORMAT, "version": VERSION, "workspace": writer.plain(workspace)}
        text = json.dumps(contents | writer.lists, allow_nan=False, separators=(",", ":"))
        # Better to fail now than to replace a good file with one that would not open.
        _workspace(json.loads(text), arrays)
        archive.writestr(zipfile.ZipInfo(CONTENTS), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def load(path: Path) -> Workspace:
    try:
        with path.open("rb") as file:
            return _unpacked(file, path.name)
    except OSError as error:
        raise PotguiError(f"Cannot open {path.name}: {error.strerror}.") from error


def _unpacked(file: io.BufferedReader, name: str) -> Workspace:
    try:
        with zipfile.ZipFile(file) as archive:
            if archive.getinfo(CONTENTS).file_size > LARGEST_CONTENTS:
                raise ValueError("its contents are too large")
            contents = json.loads(archive.read(CONTENTS))
            if contents["format"] != FORMAT or contents["version"] < 1:
                raise ValueError("it has another format")
            if contents["version"] <= VERSION:
                return _workspace(contents, Arrays(archive))
    except (*_DAMAGE, OSError) as error:
        raise PotguiError(
            f"{name} is damaged, or is not a potgui project ({error}). Try an earlier copy."
        ) from error
    raise PotguiError(
        f"{name} was saved by a newer potgui, in format {contents['version']}; this one reads up "
        f"to {VERSION}. Update potgui to open it."
    )


def _workspace(contents: dict[str, Any], arrays: Arrays) -> Workspace:
    """The reader sees that each part has the right type. They must also belong together."""
    workspace: Workspace = Reader(contents, arrays).built(contents["workspace"], Workspace)
    if not workspace.data or (workspace.result is None) != (workspace.fitted is None):
        raise ValueError("its table is missing")
    for data in (workspace.data, *(fit.data for fit in workspace.fits)):
        frame = data.table.frame
        if list(data.roles.of) != list(frame) or not all(
            0 <= r < len(frame) for r in data.excluded
        ):
            raise ValueError("its roles do not match its table")
    for result in (fit.result for fit in workspace.fits):
        problem = result.problem
        columns = (problem.root_weights, problem.rows, *problem.columns.values())
        if {column.shape for column in columns} != {problem.y.shape} or not result.cycles:
            raise ValueError("a fit does not match its table")
        # Computing and printing its formulas raises if they name what is not there.
        first = problem.only(np.arange(1))
        for model in (result.model, *(cycle.model for cycle in result.cycles)):
            first.values(model.formula)
        repr(result)
    return workspace
