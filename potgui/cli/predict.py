"""`potgui predict`: a saved fit, applied to another file."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from potgui import analysis
from potgui.cli import options as shared
from potgui.data.reading import read_table
from potgui.data.writing import csv_bytes, source_paths, with_units, write_file
from potgui.lazy import pd
from potgui.project import open_project


def run(arguments: Sequence[str]) -> int:
    options = vars(_parser().parse_args(arguments))
    result = open_project(options["project"])
    with shared.asking_by_flags():
        table = read_table(options["file"], **shared.given(options, *shared.READING))
    found = analysis.predict(result, table)
    content = csv_bytes(pd.concat([with_units(table), found], axis=1))
    shared.tell(
        *shared.reading_notes(table),
        repr(result),
        f"{found['predicted'].count():,} of {len(found):,} rows predicted, "
        f"{found['outside'].sum():,} outside the fitted range",
    )
    if "output" in options:
        sources = (options["project"], options["file"], *source_paths(result.problem.table))
        write_file(options["output"], content, sources=sources, replace="overwrite" in options)
    else:
        shared.report(content.decode("utf-8-sig"))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="potgui predict",
        description="Apply a project's fit to a file, matching columns by name. The file's table "
        "goes to stdout as CSV, with the predictions and their 95% intervals.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--output", "-o", type=Path, metavar="CSV")
    parser.add_argument("--overwrite", action="store_true", help="replace a file that exists")
    shared.add_reading(parser)
    return parser
