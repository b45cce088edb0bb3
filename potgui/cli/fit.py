"""`potgui fit`: a formula from each file."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from traceback import format_exception
from typing import Any

from potgui import analysis
from potgui.analysis.residuals import lone_value
from potgui.cli import options as shared
from potgui.cli.options import READING, ROLES, SETTINGS, given
from potgui.cli.outputs import Outputs, add_outputs
from potgui.data.dataset import Dataset
from potgui.data.edits import Derive, Exclude
from potgui.data.reading import read_table
from potgui.data.reading.chunks import read_chunks
from potgui.errors import PotguiError
from potgui.fitting import fit, resume
from potgui.formula.digits import to_uncertainty
from potgui.lazy import pd
from potgui.learn.outliers import gross_outliers
from potgui.learn.search import METHODS
from potgui.parallel import Checkpoint, shared_out
from potgui.result import Result
from potgui.streaming import fit_stream
from potgui.workspace import Fit

Options = Mapping[str, Any]
Fitted = tuple[Fit, list[str]]  # with the notes on its reading
LIGHT_BYTES = 500_000_000  # of files whose fits may all wait in memory
WISHES = ("fixed", "bounds", "start")
CHANGES = ("derive", "exclude", "pin", "prune", "through_origin")


def run(arguments: Sequence[str]) -> int:
    options = vars(_parser().parse_args(arguments))
    files = options["files"]
    batches = [files] if "stack" in options else [[path] for path in files]
    outputs = Outputs(options, files, is_batch=len(batches) > 1)
    destinations = [outputs.destination(paths[0]) for paths in batches]
    is_light = sum(path.stat().st_size for path in files if path.is_file()) <= LIGHT_BYTES
    attempts = shared_out(partial(_attempt, options), batches, is_light=is_light)
    rows = []
    for paths, destination, outcome in zip(batches, destinations, attempts, strict=True):
        row = {"file": ", ".join(map(str, paths))}
        if outputs.is_batch:
            shared.tell(f"\n{row['file']}")
        try:
            if isinstance(outcome, PotguiError):
                raise outcome
            rows.append(
                row | {"status": "ok"} | _report(*outcome, options, outputs, destination, paths[0])
            )
        except PotguiError as error:
            shared.tell(f"potgui: {error}")
            rows.append(row | {"status": "failed", "problem": str(error)})
    outputs.summarise(pd.DataFrame(rows))
    return int(any(row["status"] != "ok" for row in rows))


def _attempt(options: Options, paths: list[Path], _: Checkpoint) -> Fitted | PotguiError:
    """Whatever is wrong with one file, the others go on."""
    try:
        with shared.asking_by_flags():
            return (_fit_chunks if "stream" in options else _fit_table)(paths, options)
    except PotguiError as error:
        return PotguiError(str(error))
    except Exception as error:
        return PotguiError(f"Something went wrong in potgui:\n{''.join(format_exception(error))}")


def _report(
    found: Fit,
    notes: list[str],
    options: Options,
    outputs: Outputs,
    destination: Path | None,
    source: Path,
) -> dict[str, Any]:
    """Export a fit. Returns its row of the summary."""
    result, validation = found.result, None
    shared.tell(*notes, *_notes(result))
    row: dict[str, Any] = {
        "rows": len(result.problem),
        "r_squared": result.r_squared,
        "rmse": result.rmse,
    }
    if given(options, "validate", "hold_out_by", "hold_out_last"):
        by, last = options.get("hold_out_by"), options.get("hold_out_last")
        validation = analysis.cross_validate(result, by, last)
        shared.tell(validation.account)
        row["held_out_r_squared"] = validation.r_squared
    outputs.write(found, validation, destination, source)
    own = {constant.name: constant for constant in result.typed.constants} if result.typed else {}
    for name, constant in own.items():
        row |= {f"{name} value": constant.value, f"{name} std_error": constant.std_error}
    return row | {"formula": repr(result)}


def _notes(result: Result) -> list[str]:
    facts = f"{result.rows_summary} · R² {result.r_squared_text} · RMSE {result.rmse_text}"
    if result.stop:
        facts += f" · {result.model.errors} errors · {result.search_summary}"
    notes = [
        f"{c.name} = {to_uncertainty(c.value, c.std_error)} ± {c.std_error:.2g}"
        for c in (result.typed.constants if result.typed else ())
    ]
    far = result.problem.rows[gross_outliers(result.problem, result.model)]
    if lone := lone_value(result.problem, far):
        notes.append(f"{lone} To leave it out: --exclude {lone.row + 1}")
    elif len(far):
        rows = " ".join(map(str, far + 1))
        notes.append(f"Far off the formula, and still in the fit; to leave out: --exclude {rows}")
    notes += map(str, analysis.near_copies(result))
    return [*notes, *result.notes, f"target: {result.problem.target}", result.units_summary, facts]


def _fit_table(paths: list[Path], options: Options) -> Fitted:
    data = Dataset.of(read_table(paths, **given(options, *READING)))
    for name, formula in options.get("derive", ()):
        data = data.edited(Derive(name, formula))
    if rows := options.get("exclude"):
        data = data.edited(Exclude(frozenset(row - 1 for row in rows)))
    wishes: dict[str, Any] = {name: dict(pairs) for name, pairs in given(options, *WISHES).items()}
    result = fit(data, **given(options, *ROLES, "terms", "formula", *SETTINGS), **wishes)
    for term in options.get("pin", ()):
        result = result.pin(term)
    for term in options.get("prune", ()):
        result = result.prune(term)
    if result.is_searched and given(options, "prune", "pin"):
        result = resume(result)
    result = result.through_origin() if "through_origin" in options else result
    return Fit(result, replace(data, roles=result.problem.roles)), shared.reading_notes(data.source)


def _fit_chunks(paths: list[Path], options: Options) -> Fitted:
    if unusable := list(given(options, "terms", "formula", "stack", *WISHES, *CHANGES)):
        raise PotguiError(
            f"--stream sees each row once, and cannot take {shared.flag(unusable[0])}."
        )
    chunks = read_chunks(paths[0], **given(options, *READING))
    first = next(chunks)
    summary, *notes = shared.reading_notes(first)
    result = fit_stream(chain([first], chunks), **given(options, *ROLES, *SETTINGS))
    return Fit.of(result), [f"the first chunk: {summary}", *notes]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="potgui fit",
        description="Find a formula. It goes to stdout alone; progress and notes go to stderr.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="each is fitted apart")
    parser.add_argument("--stack", action="store_true", help="fit the files as one table")
    parser.add_argument("--method", choices=METHODS, help="default: auto")
    parser.add_argument("--terms", nargs="+", metavar="TERM", help="fit exactly these; no search")
    parser.add_argument(
        "--stream",
        action="store_true",
        help="read a file of any size in chunks, with the incremental method and no time limit",
    )
    add_outputs(parser)
    shared.add_columns(parser)
    changes = parser.add_argument_group("changes")
    changes.add_argument(
        "--derive", nargs="+", type=_named, metavar="NAME=FORMULA", help="new columns"
    )
    changes.add_argument("--exclude", nargs="+", type=int, metavar="ROW", help="the first is 1")
    changes.add_argument("--pin", nargs="+", metavar="TERM", help="keep these terms in")
    changes.add_argument("--prune", nargs="+", metavar="TERM", help="keep these terms out")
    changes.add_argument("--through-origin", action="store_true", help="zero where the inputs are")
    held = parser.add_argument_group("held-out error")
    held.add_argument("--validate", action="store_true", help="repeat the search without each fold")
    held.add_argument(
        "--hold-out-by", metavar="NAME", help="with the groups of this column as folds"
    )
    held.add_argument(
        "--hold-out-last", type=float, metavar="SHARE", help="such as 0.2 of the rows"
    )
    shared.add_settings(parser)
    own = parser.add_argument_group("your own formula")
    own.add_argument("--formula", help="such as 'a*exp(-b/T)'; other names than columns are fitted")
    own.add_argument("--fixed", nargs="+", type=_value, metavar="NAME=VALUE")
    own.add_argument("--bounds", nargs="+", type=_bounds, metavar="NAME=LOW:HIGH")
    own.add_argument("--start", nargs="+", type=_value, metavar="NAME=VALUE")
    shared.add_reading(parser)
    return parser


def _named(text: str) -> tuple[str, str]:
    name, rest = text.split("=", 1)
    return name.strip(), rest


def _value(text: str) -> tuple[str, float]:
    name, value = _named(text)
    return name, float(value)


def _bounds(text: str) -> tuple[str, tuple[float | None, ...]]:
    name, ends = _named(text)
    low, high = ends.split(":")
    return name, tuple(float(end) if end else None for end in (low, high))
