"""A formula for a cell beside the data, to be filled down."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from numbers import Integral

from potgui.data.table import Place
from potgui.errors import PotguiError
from potgui.export.cells import (
    DAY_ZERO,
    SHEET_ROWS,
    default_first_row,
    letters,
    moved,
    source_places,
)
from potgui.export.sources import Input, inputs
from potgui.formula.printing import Notation, as_quotient
from potgui.formula.tree import FUNCTIONS, Expr, Level, Power, Scalar
from potgui.lazy import pd
from potgui.learn.problem import Problem

# The decimal mark, and what stands between a function's arguments.
LOCALES = {"point": (".", ","), "comma": (",", ";"), "swiss": (".", ";")}
LONGEST = 8192  # characters in a formula
LONGEST_TEXT = 255  # characters between quotes
_CLOCK_ZERO = datetime(1970, 1, 1)  # the day that the reader gives to a bare time
_WORDS = {**{name: name.upper() for name in FUNCTIONS}, "log": "LN", "pi": "PI()"}


def excel_formula(
    formula: Expr,
    problem: Problem,
    cells: Mapping[str, str] | None = None,
    first_row: int | None = None,
    locale: str = "point",
) -> str:
    row = default_first_row(problem) if first_row is None else first_row
    if not (isinstance(row, Integral) and 1 <= row <= SHEET_ROWS):
        raise PotguiError(f"first_row must be a row from 1 to {SHEET_ROWS:,}, not {row}.")
    if locale not in LOCALES:
        raise PotguiError(f"locale must be one of {', '.join(LOCALES)}, not “{locale}”.")
    places = moved(source_places(problem.table), cells or {})
    writer = CellWriter(inputs(formula, problem), problem.derived, places, row, locale)
    return within_limit("=" + writer.unless_gaps(writer.write(formula), problem.table.frame))


def within_limit(text: str) -> str:
    if len(text) > LONGEST:
        raise PotguiError(
            f"The formula needs {len(text):,} characters, and Excel takes {LONGEST:,}. Prune some "
            "terms, or export the predictions."
        )
    return text


class _Excel(Notation):
    def _negative(self, size: Expr) -> str:
        """In a spreadsheet, -x^2 is (-x)^2."""
        starts_with_power = isinstance(as_quotient(size)[0][0], Power)
        return f"-({self.write(size)})" if starts_with_power else super()._negative(size)


class CellWriter:
    """Writes formulas over one row's cells. A name that is `defined` as text is a reference."""

    def __init__(
        self,
        needed: list[Input],
        defined: Mapping[str, Expr | str],
        places: Mapping[str, Place],
        row: int | str,
        locale: str = "point",
    ) -> None:
        self._inputs = {each.name: each for each in needed}
        self._defined, self._places, self._row = defined, places, row
        self._decimal, self._separator = LOCALES[locale]
        self.write = _Excel(
            name=self._value,
            level=self._level,
            number=lambda number: self._number(number.value),
            words=_WORDS,
            raised="^",
        ).write

    def unless_gaps(self, text: str, frame: pd.DataFrame) -> str:
        """An empty cell counts as 0, so where the table has gaps the formula looks for them."""
        gappy = [each for name, each in self._inputs.items() if frame[name].isna().any()]
        filled = [
            f'{cell}<>""' if each.is_text else f"ISNUMBER({cell})"
            for each in gappy
            for cell in self._cells(each.name)
        ]
        if not filled:
            return text
        return self._call(
            "IF", self._call("AND", *filled) if filled[1:] else filled[0], text, "NA()"
        )

    def _cells(self, name: str) -> list[str]:
        return [f"{letters(column)}{self._row}" for column in self._places[name].columns]

    def _value(self, name: str) -> str:
        if meaning := self._defined.get(name):
            return meaning if isinstance(meaning, str) else f"({self.write(meaning)})"
        place, origin = self._places[name], self._inputs[name].origin
        cell = "+".join(self._cells(name))
        if origin is not None:
            days, rest = divmod(
                origin.tz_localize(None) - (_CLOCK_ZERO if place.is_clock else DAY_ZERO),
                pd.Timedelta(days=1),
            )
            # A count of days holds a time only to about a microsecond.
            seconds = f"({cell}-{days})*86400-{self._number(rest.total_seconds())}"
            return self._call("ROUND", seconds, "4")
        cell = f"({cell})" if len(place.columns) > 1 else cell
        return f"({cell}*100)" if place.is_percent else cell

    def _level(self, node: Level) -> str:
        value = self._value(node.name)
        if isinstance(node.level, str):
            # = would ignore capitals, and the cell may have spaces that the reader dropped.
            trimmed = re.sub(" +", " ", node.level).strip(" ")
            test = self._call("EXACT", self._call("TRIM", value), self._text(trimmed))
        else:
            test = f"{value}={self._number(node.level)}"
        return self._call("IF", test, "1", "0")

    def _text(self, text: str) -> str:
        """On one line, since a line break would paste as two cells."""
        pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{LONGEST_TEXT // 2}}}", text)
        return (
            "&".join(
                f"CHAR({ord(piece)})" if piece < " " else '"' + piece.replace('"', '""') + '"'
                for piece in pieces
            )
            or '""'
        )

    def _number(self, value: Scalar) -> str:
        return repr(value).removesuffix(".0").upper().replace(".", self._decimal)

    def _call(self, function: str, *arguments: str) -> str:
        return f"{function}({self._separator.join(arguments)})"
