"""What `potgui fit` makes of a result, and where that goes."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from potgui import project
from potgui.analysis.validation import Validation
from potgui.cli import options as shared
from potgui.data.writing import check_replaceable, csv_bytes, write_file
from potgui.documents import DOCUMENTS, make_document
from potgui.errors import PotguiError
from potgui.export import FORMATS, Format, as_bytes, chosen
from potgui.formula.digits import r_squared_text, significant
from potgui.lazy import pd
from potgui.script import script
from potgui.workspace import Fit, Workspace

KINDS = {
    **FORMATS,
    **DOCUMENTS,
    "project": Format("Project", project.SUFFIX, "", lambda fit: project.packed(Workspace.of(fit))),
    "script": Format("Script", ".py", "", script),
}
STACKABLE = ("text", "latex", "sympy", "excel")  # several can follow each other on stdout
BINARY = ("png", "xlsx", "project")
WISHES = ("digits", "locale")


def add_outputs(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--format", choices=KINDS, help="default: as --output ends, or else text")
    group.add_argument("--output", "-o", type=Path, metavar="PATH", help="a file, or a folder")
    group.add_argument("--summary", type=Path, metavar="CSV", help="a row for each file")
    group.add_argument("--overwrite", action="store_true", help="replace files that exist")
    group.add_argument("--multiply-out", action="store_true", help="no brackets")
    group.add_argument("--digits", type=int, metavar="N", help="of the formats that may round")
    group.add_argument("--locale", help="of the Excel formula: point, comma or swiss")


class Outputs:
    """What cannot work is refused at the start, before any time is spent on fitting."""

    def __init__(self, options: Mapping[str, Any], sources: Sequence[Path], is_batch: bool) -> None:
        self.options, self.sources, self.is_batch = options, sources, is_batch
        self.replace = "overwrite" in options
        self.path: Path | None = options.get("output")
        self.is_folder = bool(self.path and (is_batch or self.path.is_dir()))
        suffix = self.path.suffix.lower() if self.path and not self.is_folder else ".txt"
        fitting = (name for name, kind in KINDS.items() if kind.suffix.lower() == suffix)
        self.kind = options.get("format") or next(fitting, "text")
        self.wishes = shared.given(options, *WISHES)
        chosen(KINDS, self.kind, self.wishes)
        if not self.path and (
            self.kind not in STACKABLE if is_batch else self.kind in BINARY and sys.stdout.isatty()
        ):
            raise PotguiError(
                f"Give --output: a {'folder' if is_batch else 'file'} for {self.kind}."
            )
        self._taken = {path.resolve() for path in shared.given(options, "summary").values()}
        for path in self._taken:
            check_replaceable(path, sources, self.replace)
        if self.path and self.is_folder:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise PotguiError(
                    f"Cannot make the folder {self.path}: {error.strerror}."
                ) from error

    def destination(self, source: Path) -> Path | None:
        """Files of one name from different folders get different outputs."""
        if not (path := self.path):
            return None
        if self.is_folder:
            stem = source.stem + f"_{self.kind}" * (self.kind != "project")
            names = (f"{stem}{f'_{n}' * (n > 1)}{KINDS[self.kind].suffix}" for n in count(1))
            path = next(path / name for name in names if (path / name).resolve() not in self._taken)
        self._taken.add(path.resolve())
        if not self.is_batch:  # in a batch, it fails that file alone
            check_replaceable(path, self.sources, self.replace)
        return path

    def write(
        self, fit: Fit, validation: Validation | None, path: Path | None, source: Path
    ) -> None:
        if self.kind in FORMATS:
            content = fit.result.export(self.kind, "multiply_out" in self.options, **self.wishes)
        elif self.kind in DOCUMENTS:
            known = {"validation": validation, "edits": fit.data.edits, **self.wishes}
            content = make_document(
                fit.result, self.kind, **shared.given(known, *KINDS[self.kind].options)
            )
        else:
            content = KINDS[self.kind].write(fit)
        if path:
            write_file(path, as_bytes(content), sources=self.sources, replace=self.replace)
            shared.tell(f"Wrote {path}")
        else:
            shared.report(f"{source}\t{content}" if self.is_batch else content)

    def summarise(self, table: pd.DataFrame) -> None:
        if "summary" in self.options:
            content = csv_bytes(table)
            write_file(self.options["summary"], content, sources=self.sources, replace=self.replace)
        if self.is_batch:
            shown = table.filter(["file", "status", *_TEXTS])
            texts = {n: shown[n].map(_TEXTS[n], na_action="ignore") for n in _TEXTS if n in shown}
            failed = (table["status"] != "ok").sum()
            lines = shown.assign(**texts).fillna("").to_string(index=False)
            shared.tell(f"\n{lines}", f"{len(table) - failed} fitted, {failed} failed")


_TEXTS = {
    "rows": "{:,.0f}".format,
    "r_squared": r_squared_text,
    "rmse": lambda value: significant(value, 3),
    "held_out_r_squared": r_squared_text,
}
