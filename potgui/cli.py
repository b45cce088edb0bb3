"""The `potgui` command: the window, or a fit without it."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from potgui.data.table import AmbiguousFile, Question, ReadOptions
from potgui.errors import PotguiError


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        return _fit(arguments[1:]) if arguments[:1] == ["fit"] else _open_window(arguments)
    except PotguiError as error:
        print(f"potgui: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("potgui: interrupted", file=sys.stderr)
        return 130


def _open_window(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="potgui",
        description="Turn a table of lab data into a formula.",
        epilog="To fit without the window, see: potgui fit --help",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="several are stacked")
    parser.add_argument("--example", action="store_true", help="open with an example loaded")
    options = parser.parse_args(arguments)

    from potgui.gui.app import run

    return run(options.files, options.example)


def _fit(arguments: Sequence[str]) -> int:
    from potgui.data.reading import read_table
    from potgui.fitting import fit
    from potgui.learn.settings import Settings

    options = vars(_fit_parser().parse_args(arguments))
    reading = {f.name: options[f.name] for f in fields(ReadOptions) if f.name in options}
    settings = {f.name: options[f.name] for f in fields(Settings) if f.name in options}
    roles = ("target", "inputs", "terms", "categories", "weights", "std_dev", "formula")
    wishes: dict[str, Any] = {
        name: dict(options[name]) for name in ("fixed", "bounds", "start") if name in options
    }
    try:
        table = read_table(options["file"], **reading)
    except AmbiguousFile as error:
        raise PotguiError(_asked(error.question)) from None
    result = fit(
        table, **{name: options[name] for name in roles if name in options}, **wishes, **settings
    )

    assert table.reading
    notes = [table.reading.summary, *table.reading.notes, *map(_asked, table.reading.questions)]
    facts = f"{result.rows_summary} · R² {result.r_squared_text} · RMSE {result.rmse_text}"
    if result.typed:
        notes += [f"{c.name} = {c.value:.6g} ± {c.std_error:.2g}" for c in result.typed.constants]
    if result.stop:
        facts += f" · {result.model.errors} errors · {result.search_summary}"
    lines = [*notes, *result.notes, f"target: {result.problem.target}", result.units_summary, facts]
    print(*filter(None, lines), sep="\n", file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print(result.export(options["format"], options["multiply_out"]).rstrip("\n"))
    return 0


def _asked(question: Question) -> str:
    flag = "--" + question.option.replace("_", "-")
    ways = (f'{flag} "{value}" ({label})' for value, label in question.choices.items())
    return f"{question.text} Pass {' or '.join(ways)}."


def _fit_parser() -> argparse.ArgumentParser:
    from potgui.export import FORMATS
    from potgui.learn.search import METHODS
    from potgui.learn.settings import ERRORS, OPERATIONS, Settings

    parser = argparse.ArgumentParser(
        prog="potgui fit",
        description="Find a formula. It goes to stdout alone; progress and notes go to stderr.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument("--multiply-out", action="store_true", default=False, help="no brackets")

    columns = parser.add_argument_group("columns")
    columns.add_argument("--target", metavar="NAME", help="default: y, or the last numeric column")
    columns.add_argument("--inputs", nargs="+", metavar="NAME", help="default: all that are usable")
    columns.add_argument("--categories", nargs="+", metavar="NAME", help="numbers that are labels")
    columns.add_argument("--weights", metavar="NAME", help="a column of weights")
    columns.add_argument("--std-dev", metavar="NAME", help="the target's standard deviations")

    search = parser.add_argument_group("search")
    search.add_argument("--terms", nargs="+", metavar="TERM", help="fit exactly these; no search")
    search.add_argument("--method", choices=METHODS, help="default: auto")
    search.add_argument("--errors", choices=ERRORS, help="relative: in proportion to the target")
    search.add_argument(
        "--functions",
        nargs="*",
        choices=OPERATIONS,
        metavar="NAME",
        help=f"that laws may use; default: {', '.join(OPERATIONS)}",
    )
    for name, meaning in {
        "max_size": "most columns, functions and constants in a law",
        "effort": "of the law search",
        "max_degree": "highest degree of a term",
        "max_terms": "most terms",
        "max_cycles": "cycle limit",
        "tolerance": "the error, as a share of the target's spread, that counts as exact",
        "joint_pairs": "the paper's m: pairs that get a joint potential",
        "time_limit": "seconds",
    }.items():
        default = getattr(Settings, name)
        flag, text = "--" + name.replace("_", "-"), f"{meaning} (default: {default:g})"
        search.add_argument(flag, type=type(default), metavar="N", help=text)

    own = parser.add_argument_group("your own formula")
    own.add_argument("--formula", help="such as 'a*exp(-b/T)'; other names than columns are fitted")
    own.add_argument("--fixed", nargs="+", type=_value, metavar="NAME=VALUE")
    own.add_argument("--bounds", nargs="+", type=_bounds, metavar="NAME=LOW:HIGH")
    own.add_argument("--start", nargs="+", type=_value, metavar="NAME=VALUE")

    reading = parser.add_argument_group("reading", "Each is decided from the file unless given.")
    reading.add_argument("--separator", type=_separator, help="',', ';', '|', tab or space")
    reading.add_argument("--decimal", help="'.' or ','")
    reading.add_argument("--encoding")
    reading.add_argument("--header-row", type=int, metavar="LINE", help="0 for no header")
    reading.add_argument("--first-row", type=int, metavar="LINE")
    reading.add_argument("--last-row", type=int, metavar="LINE")
    reading.add_argument("--sheet", metavar="NAME")
    reading.add_argument("--date-order", help="dmy or mdy")
    return parser


def _value(text: str) -> tuple[str, float]:
    name, value = text.split("=")
    return name, float(value)


def _bounds(text: str) -> tuple[str, tuple[float | None, ...]]:
    name, ends = text.split("=")
    low, high = ends.split(":")
    return name, tuple(float(end) if end else None for end in (low, high))


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
