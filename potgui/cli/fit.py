"""`potgui fit`: a formula from a file."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from potgui.cli import options as shared
from potgui.cli.options import READING, ROLES, SETTINGS, given
from potgui.data.reading import read_table
from potgui.data.reading.chunks import read_chunks
from potgui.errors import PotguiError
from potgui.export import FORMATS
from potgui.fitting import fit
from potgui.learn.search import METHODS
from potgui.result import Result
from potgui.streaming import fit_stream

WISHES = ("fixed", "bounds", "start")


def run(arguments: Sequence[str]) -> None:
    options = vars(_parser().parse_args(arguments))
    with shared.asking_by_flags():
        result, notes = (_fit_chunks if "stream" in options else _fit_table)(options)
    facts = f"{result.rows_summary} · R² {result.r_squared_text} · RMSE {result.rmse_text}"
    if result.typed:
        notes += [f"{c.name} = {c.value:.6g} ± {c.std_error:.2g}" for c in result.typed.constants]
    if result.stop:
        facts += f" · {result.model.errors} errors · {result.search_summary}"
    notes += [*result.notes, f"target: {result.problem.target}", result.units_summary, facts]
    shared.report(result.export(options["format"], options["multiply_out"]), *notes)


def _fit_table(options: Mapping[str, Any]) -> tuple[Result, list[str]]:
    table = read_table(options["file"], **given(options, *READING))
    wishes: dict[str, Any] = {name: dict(pairs) for name, pairs in given(options, *WISHES).items()}
    result = fit(table, **given(options, *ROLES, "terms", "formula", *SETTINGS), **wishes)
    return result, shared.reading_notes(table)


def _fit_chunks(options: Mapping[str, Any]) -> tuple[Result, list[str]]:
    if unusable := list(given(options, "terms", "formula", *WISHES)):
        raise PotguiError(f"--stream searches for a formula, and cannot take --{unusable[0]}.")
    chunks = read_chunks(options["file"], **given(options, *READING))
    first = next(chunks)
    summary, *notes = shared.reading_notes(first)
    result = fit_stream(chain([first], chunks), **given(options, *ROLES, *SETTINGS))
    return result, [f"the first chunk: {summary}", *notes]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="potgui fit",
        description="Find a formula. It goes to stdout alone; progress and notes go to stderr.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument("--multiply-out", action="store_true", default=False, help="no brackets")
    parser.add_argument("--method", choices=METHODS, help="default: auto")
    parser.add_argument("--terms", nargs="+", metavar="TERM", help="fit exactly these; no search")
    parser.add_argument(
        "--stream",
        action="store_true",
        help="read a file of any size in chunks, with the incremental method and no time limit",
    )
    shared.add_columns(parser)
    shared.add_settings(parser)
    own = parser.add_argument_group("your own formula")
    own.add_argument("--formula", help="such as 'a*exp(-b/T)'; other names than columns are fitted")
    own.add_argument("--fixed", nargs="+", type=_value, metavar="NAME=VALUE")
    own.add_argument("--bounds", nargs="+", type=_bounds, metavar="NAME=LOW:HIGH")
    own.add_argument("--start", nargs="+", type=_value, metavar="NAME=VALUE")
    shared.add_reading(parser)
    return parser


def _value(text: str) -> tuple[str, float]:
    name, value = text.split("=")
    return name, float(value)


def _bounds(text: str) -> tuple[str, tuple[float | None, ...]]:
    name, ends = text.split("=")
    low, high = ends.split(":")
    return name, tuple(float(end) if end else None for end in (low, high))
