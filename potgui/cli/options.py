"""The options that the commands share, and their input and output."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from potgui.data.table import AmbiguousFile, Question, ReadOptions, Table
from potgui.errors import PotguiError
from potgui.learn.settings import ERRORS, OPERATIONS, Settings

ROLES = ["target", "inputs", "categories", "weights", "std_dev"]
SETTINGS = [field.name for field in fields(Settings)]
READING = [field.name for field in fields(ReadOptions)]


def given(options: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_columns(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group("columns")
    columns.add_argument("--target", metavar="NAME", help="default: y, or the last numeric column")
    columns.add_argument("--inputs", nargs="+", metavar="NAME", help="default: all that are usable")
    columns.add_argument("--categories", nargs="+", metavar="NAME", help="numbers that are labels")
    columns.add_argument("--weights", metavar="NAME", help="a column of weights")
    columns.add_argument("--std-dev", metavar="NAME", help="the target's standard deviations")


def add_settings(parser: argparse.ArgumentParser) -> None:
    search = parser.add_argument_group("search")
    search.add_argument("--errors", choices=ERRORS, help="relative: in proportion to the target")
    search.add_argument(
        "--functions",
        nargs="*",
        choices=OPERATIONS,
        metavar="NAME",
        help=f"that laws may use; default: {', '.join(OPERATIONS)}",
    )
    paper = parser.add_argument_group("the papers' methods")
    paper.add_argument("--auto-prune", action="store_true", help="drop features that do not help")
    for group, name, meaning in (
        (search, "max_size", "most columns, functions and constants in a law"),
        (search, "effort", "of the law search"),
        (search, "max_degree", "highest degree of a term"),
        (search, "max_terms", "most terms"),
        (search, "max_cycles", "cycle limit"),
        (search, "tolerance", "the error, as a share of the target's spread, that counts as exact"),
        (search, "time_limit", "seconds"),
        (paper, "joint_pairs", "the paper's m: pairs that get a joint potential"),
        (paper, "features_per_cycle", "most features built in one cycle"),
        (paper, "learning_rate", "of lms"),
        (paper, "batch_rows", "most rows that incremental rates its features on"),
        (paper, "expansion_degree", "of powers, binomial and full"),
    ):
        default = getattr(Settings, name)
        text = f"{meaning} (default: {default:g})"
        group.add_argument(flag(name), type=type(default), metavar="N", help=text)


def add_reading(parser: argparse.ArgumentParser) -> None:
    reading = parser.add_argument_group("reading", "Each is decided from the file unless given.")
    reading.add_argument("--separator", type=_separator, help="',', ';', '|', tab or space")
    reading.add_argument("--decimal", help="'.' or ','")
    reading.add_argument("--encoding")
    reading.add_argument("--header-row", type=int, metavar="LINE", help="0 for no header")
    reading.add_argument("--first-row", type=int, metavar="LINE")
    reading.add_argument("--last-row", type=int, metavar="LINE")
    reading.add_argument("--sheet", metavar="NAME")
    reading.add_argument("--date-order", help="dmy or mdy")


@contextmanager
def asking_by_flags() -> Iterator[None]:
    """Put a doubt about the file in the command's words."""
    try:
        yield
    except AmbiguousFile as error:
        raise PotguiError(_asked(error.question)) from None


def reading_notes(table: Table) -> list[str]:
    assert table.reading
    return [table.reading.summary, *table.reading.notes, *map(_asked, table.reading.questions)]


def tell(*notes: str) -> None:
    for note in filter(None, notes):
        print(note, file=sys.stderr)


def report(result: str | bytes) -> None:
    """The result goes to stdout alone, and text in UTF-8."""
    sys.stdout.flush()
    sys.stdout.buffer.write(
        result if isinstance(result, bytes) else f"{result.rstrip()}\n".encode()
    )
    sys.stdout.buffer.flush()


def _asked(question: Question) -> str:
    option = flag(question.option)
    ways = (f'{option} "{value}" ({label})' for value, label in question.choices.items())
    return f"{question.text} Pass {' or '.join(ways)}."


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
