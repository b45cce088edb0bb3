"""`potgui compare`: a table of how several methods do."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from potgui.cli import options as shared
from potgui.cli.options import READING, ROLES, SETTINGS, flag, given
from potgui.comparison import USUAL_DRAWS, USUAL_METHODS, Comparison, compare_methods
from potgui.data.reading import read_table
from potgui.data.synthesis import DEFAULT_RANGE, Recipe
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.formula.parser import split_equation
from potgui.learn.search import METHODS

RECIPE = ("rows", "distractors", "noise", "seed", "standardised")
FORMATS = {
    "text": lambda comparison: comparison.text.to_string(),
    "csv": lambda comparison: comparison.table.to_csv(index_label="method", lineterminator="\n"),
    "curves": lambda comparison: _curves(comparison),
}


def run(arguments: Sequence[str]) -> int:
    parser = _parser()
    options = vars(parser.parse_args(arguments))
    data: Table | Recipe
    if options["file"] is None:
        data, notes = _recipe(options), []
    else:
        if misplaced := list(given(options, *RECIPE, "range", "draws")):
            parser.error(f"{flag(misplaced[0])} goes with --synthesize, not with a file")
        with shared.asking_by_flags():
            data = read_table(options["file"], **given(options, *READING))
        notes = shared.reading_notes(data)
    chosen = given(options, "methods", "draws", *ROLES, *SETTINGS)
    try:
        comparison = compare_methods(data, progress=_show_progress, **chosen)
    finally:
        _show(" " * len("100% compared"))
    if not comparison.trials:
        raise PotguiError(" ".join(comparison.notes))
    shared.tell(*notes, *comparison.notes)
    shared.report(FORMATS[options["format"]](comparison))
    return 0


def _recipe(options: dict) -> Recipe:
    formula = options["synthesize"]
    ranges = dict.fromkeys(Recipe(formula).inputs, tuple(options.get("range", DEFAULT_RANGE)))
    target = split_equation(formula)[0] or "y"
    for name, least in {"rows": 3, "distractors": 0, "noise": 0, "seed": 0}.items():
        if not options.get(name, least) >= least:
            raise PotguiError(f"{flag(name)} must be at least {least}, not {options[name]}.")
    return Recipe(formula, ranges=ranges, target=target, **given(options, *RECIPE))


def _curves(comparison: Comparison) -> str:
    lines = (
        f"{label},{cycle},{rmse}"
        for label, curve in comparison.curves.items()
        for cycle, rmse in enumerate(curve.tolist(), 1)
    )
    return "\n".join(["method,cycle,rmse", *lines])


def _show_progress(share: float) -> None:
    _show(f"{share:4.0%} compared")


def _show(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(line, end="\r", file=sys.stderr, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="potgui compare",
        description="Run several methods on a table, or on many draws of a simulated one.",
        argument_default=argparse.SUPPRESS,
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, default=None, metavar="FILE")
    source.add_argument("--synthesize", metavar="FORMULA", help="the true formula to simulate")
    parser.add_argument(
        "--methods",
        nargs="+",
        choices=METHODS,
        metavar="NAME",
        help=f"of {', '.join(METHODS)}; default: {' '.join(USUAL_METHODS)}",
    )
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help="curves: the RMSE at each cycle, as CSV"
    )
    made = parser.add_argument_group("simulated tables")
    made.add_argument("--draws", type=int, metavar="N", help=f"default: {USUAL_DRAWS}")
    made.add_argument("--rows", type=int, metavar="N", help=f"default: {Recipe.rows}")
    made.add_argument("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="default: 0 1")
    made.add_argument("--distractors", type=int, metavar="N", help="columns that do not matter")
    made.add_argument("--noise", type=float, metavar="SHARE", help="of the target's spread")
    made.add_argument("--standardised", action="store_true", help="the inputs, as in the paper")
    made.add_argument("--seed", type=int, metavar="N", help="of the first draw")
    shared.add_columns(parser)
    shared.add_settings(parser)
    shared.add_reading(parser)
    return parser
