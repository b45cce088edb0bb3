"""A table of data, with what is known about its columns and how it was read."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from potgui.data.copied_rows import copied_rows
from potgui.errors import PotguiError
from potgui.formula.parser import unknown_column
from potgui.lazy import pd

if TYPE_CHECKING:
    from pandas import DataFrame

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", " ": "spaces"}
DECIMALS = {".": "decimal point", ",": "decimal comma"}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first"}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: decide from the file. Lines count from 1."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # 0 for no header
    first_row: int | None = None
    last_row: int | None = None
    sheet: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        choices = {"separator": SEPARATORS, "decimal": DECIMALS, "date_order": DATE_ORDERS}
        for option, allowed in choices.items():
            if (value := getattr(self, option)) not in (None, *allowed):
                listed = ", ".join(map(repr, allowed))
                raise PotguiError(f"{option} must be one of {listed}, not {value!r}.")
        for option, least in {"header_row": 0, "first_row": 1, "last_row": 1}.items():
            value = getattr(self, option)
            if value is not None and not (isinstance(value, int) and value >= least):
                raise PotguiError(f"{option} must be a line number from {least} up, not {value!r}.")
        if self.first_row and self.last_row and self.first_row > self.last_row:
            raise PotguiError(f"first_row {self.first_row} comes after last_row {self.last_row}.")


@dataclass(frozen=True)
class Question:
    """A doubt that the file does not settle. Reading again with the option set answers it."""

    text: str
    option: str  # a field of ReadOptions
    choices: dict[str, str]  # value of the option -> label for a button


class AmbiguousFile(PotguiError):
    """The numbers cannot be read until a question is answered."""

    def __init__(self, question: Question) -> None:
        ways = (f'{question.option}="{value}" ({say})' for value, say in question.choices.items())
        super().__init__(f"{question.text} Pass {' or '.join(ways)}.")
        self.question = question


@dataclass(frozen=True)
class Place:
    """Where a column stands when its source is opened in a spreadsheet."""

    columns: tuple[int, ...]  # from 0; two if a day and a time were joined
    is_percent: bool = False  # the cells say 45%, which a spreadsheet holds as 0.45
    is_clock: bool = False  # times with no day


@dataclass(frozen=True)
class Reading:
    """Where a table came from, and what was decided on the way."""

    paths: tuple[Path, ...]  # empty for a paste
    asked: ReadOptions
    used: ReadOptions
    summary: str
    raw_lines: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()  # in the frame's order, so that they outlive a rename


@dataclass(frozen=True, eq=False)
class Table:
    """Column names are distinct strings. The frame is never changed in place."""

    frame: DataFrame
    units: dict[str, str] = field(default_factory=dict)
    name: str = ""
    unnamed: frozenset[str] = frozenset()  # columns whose name was made up
    marks: dict[str, dict[int, str]] = field(default_factory=dict)  # text that became a gap
    reading: Reading | None = None

    @cached_property
    def copies(self) -> frozenset[int]:
        """The rows of a file or a paste that may have been entered twice."""
        return copied_rows(self.frame) if self.reading else frozenset()

    def column(self, name: str) -> pd.Series:
        """Raises a PotguiError if there is none of this name."""
        if name not in self.frame:
            raise unknown_column(name, list(self.frame.columns))
        return self.frame[name]


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "fiubMm"


def as_table(data: Table | pd.DataFrame) -> Table:
    """Accept a caller's own frame, whose labels may be numbers and whose numbers may be objects."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, pd.DataFrame):
        raise PotguiError(
            f"Expected a DataFrame or a table, not a {type(data).__name__}. "
            "To read a file, use potgui.read_table."
        )
    names = [str(label) for label in data.columns]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise PotguiError(f"Two columns are called “{twice}”. Rename one of them.")
    return Table(data.set_axis(names, axis=1).infer_objects())
