"""Python that repeats an analysis. The user's text appears only as quoted literals."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from potgui.analysis.form import constant_values, lettered, named_formula
from potgui.data.dataset import Dataset
from potgui.data.edits import SetRole
from potgui.data.roles import Role
from potgui.data.writing import csv_bytes, with_units
from potgui.errors import PotguiError
from potgui.formula.printing import TEXT
from potgui.formula.tree import free_numbers
from potgui.learn.records import Steering, Stop
from potgui.learn.settings import Settings
from potgui.result import Result
from potgui.workspace import Fit

MOST_CELLS = 1_000_000  # of a table that has no file, and so stands in the script
SHAPED = "# These terms were chosen in the window, and are fitted as they stand."


def script(fit: Fit) -> str:
    result, data = fit.result, fit.data
    # An edit is a record of plain values, and so prints as the call that makes it.
    edits = [repr(edit) for edit in data.edits if not isinstance(edit, SetRole)]
    how = _search(result) if _is_one_search(result) else _form(result)
    arguments = "".join(
        f"    {name}={value!r},\n" for name, value in (_roles(result) | how).items()
    )
    lines = [
        "import potgui",
        *["from potgui.data import edits"] * bool(edits),
        "",
        f"data = potgui.Dataset.of({_source(data)})",
        *(f"data = data.edited(edits.{edit})" for edit in edits),
        *[SHAPED] * (not result.typed and not _is_one_search(result)),
        f"result = potgui.fit(\n    data,\n{arguments})",
        "print(result.export())",
        "print(potgui.analysis.constants(result))",
    ]
    return "\n".join(lines) + "\n"


def _source(data: Dataset) -> str:
    reading, frame = data.source.reading, data.source.frame
    asked = asdict(reading.asked) if reading else {}
    options = "".join(f", {name}={value!r}" for name, value in asked.items() if value is not None)
    if reading and reading.paths:
        paths = [str(path.absolute()) for path in reading.paths]
        return f"potgui.read_table({paths if len(paths) > 1 else paths[0]!r}{options})"
    if frame.size > MOST_CELLS:
        raise PotguiError("This table is in no file. Save it as CSV, open that, and fit again.")
    text = data.pasted or csv_bytes(with_units(data.source)).decode("utf-8-sig")
    lines = "".join(f"    {line!r}\n" for line in text.splitlines(keepends=True))
    return f"potgui.read_text(\n{lines.rstrip()}{options}\n)"


def _roles(result: Result) -> dict[str, Any]:
    roles = result.problem.roles
    named = {
        "target": roles.target,
        "inputs": roles.having(Role.INPUT),
        "categories": roles.having(Role.CATEGORY) or None,
        "weights": next(iter(roles.having(Role.WEIGHT)), None),
        "std_dev": next(iter(roles.having(Role.DEVIATION)), None),
    }
    return {name: value for name, value in named.items() if value is not None}


def _is_one_search(result: Result) -> bool:
    """Whether it ran from nothing to its own end, so that the settings alone repeat it."""
    *earlier, last = result.cycles
    is_whole = last.stop not in (None, Stop.STOPPED, Stop.TIME_LIMIT)
    is_plain = not result.is_edited and result.steering == Steering()
    return is_whole and is_plain and all(cycle.method and not cycle.stop for cycle in earlier)


def _search(result: Result) -> dict[str, Any]:
    usual, chosen = asdict(Settings()), asdict(result.settings)
    changed = {name: value for name, value in chosen.items() if value != usual[name]}
    return {name: _literal(value) for name, value in changed.items()}


def _literal(value: Any) -> Any:
    return sorted(value) if isinstance(value, frozenset) else 1e9 if value == math.inf else value


def _form(result: Result) -> dict[str, Any]:
    errors, terms = result.model.errors, result.model.terms
    if result.typed:
        wishes = {name: value for name, value in asdict(result.typed.model).items() if value}
        return {**wishes, "errors": errors}
    if not any(map(free_numbers, terms)):
        return {"terms": list(map(TEXT.write, terms)), "errors": errors}
    formula = named_formula(result)
    text, start = TEXT.write(lettered(formula)), constant_values(formula)
    return {"formula": text, "start": start, "errors": errors}
