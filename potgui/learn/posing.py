"""From a table and its roles to a problem, or to the reason why it cannot be fitted."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from potgui.data.dataset import Dataset
from potgui.data.roles import Role, Roles
from potgui.data.values import column_values, date_origins, is_present
from potgui.errors import PotguiError
from potgui.formula.tree import Column, Columns, Level
from potgui.lazy import pd
from potgui.learn.problem import Problem, normalised

FEWEST_ROWS = 3
MOST_LEVELS = 200


def make_problem(data: Dataset) -> Problem:
    """Raises a PotguiError if these columns cannot be fitted."""
    table, roles = data.table, data.roles
    frame, target = table.frame, roles.target
    if target is None:
        raise PotguiError("No column of varying numbers could be the target. Check the table.")
    used = roles.used
    origins = date_origins(frame, used)
    values = column_values(frame, used, origins)
    for name in used:
        if values[name].dtype == object and roles.of[name] is not Role.CATEGORY:
            raise _text_error(name, roles.of[name], values[name])

    present = {name: is_present(column) for name, column in values.items()}
    complete = np.logical_and.reduce(list(present.values()))
    wanted = np.ones(len(frame), bool)
    wanted[list(data.excluded)] = False
    root_weights = stated_roots(values, roles, complete & wanted)
    rows = np.flatnonzero(complete & wanted & (root_weights > 0))
    if len(rows) < FEWEST_ROWS:
        raise _too_few_rows(len(rows), len(frame), present)
    if len(rows) < len(frame):
        values = {name: column[rows] for name, column in values.items()}
    y = values[target]
    if y.min() == y.max():
        raise PotguiError(
            f"The target “{target}” is constant: it is {y[0]:g} in every row that is used, so "
            "there is nothing to explain. Choose another target."
        )
    columns = {name: values[name] for name in roles.having(Role.INPUT, Role.CATEGORY)}
    inputs: list[Column | Level] = []
    for name, column in columns.items():
        inputs += [Column(name)] if roles.of[name] is Role.INPUT else _levels(name, column)
    return Problem(
        target=target,
        y=y,
        inputs=tuple(inputs),
        columns=columns,
        root_weights=normalised(root_weights[rows]),
        rows=rows,
        rows_with_gaps=int((wanted & ~complete).sum()),
        units={**table.units, **{name: f"s since {start}" for name, start in origins.items()}},
        origins=origins,
        table=table,
        roles=roles,
        excluded=data.excluded,
        derived=data.derived,
    )


def stated_roots(values: Columns, roles: Roles, counted: np.ndarray) -> np.ndarray:
    roots = np.ones(len(counted))
    for name in roles.having(Role.WEIGHT, Role.DEVIATION):
        column, is_weight = np.where(counted, values[name], 1), roles.of[name] is Role.WEIGHT
        if len(wrong := np.flatnonzero(column < 0 if is_weight else column <= 0)):
            raise PotguiError(
                f"“{name}” is {column[wrong[0]]:g} in row {wrong[0] + 1}, which cannot be a "
                f"{roles.of[name]}. Correct or exclude that row, or give the column another role."
            )
        roots *= np.sqrt(column) if is_weight else 1 / column
    return roots


def _levels(name: str, column: np.ndarray) -> list[Level]:
    levels = sorted(pd.unique(column).tolist())
    if len(levels) > MOST_LEVELS:
        raise PotguiError(
            f"“{name}” has {len(levels):,} different values, and a category can have at most "
            f"{MOST_LEVELS}. Give it another role."
        )
    return [Level(name, level) for level in levels]


def _text_error(name: str, role: Role, column: np.ndarray) -> PotguiError:
    is_word = pd.notna(column) & pd.isna(pd.to_numeric(column, errors="coerce"))
    row = int(is_word.argmax())
    return PotguiError(
        f"“{name}” holds text, such as “{column[row]}” in row {row + 1}, and the {role} must be "
        "numbers. Choose a column of numbers."
    )


def _too_few_rows(usable: int, rows: int, present: Mapping[str, np.ndarray]) -> PotguiError:
    emptiest = min(present, key=lambda name: present[name].sum())
    gaps = rows - present[emptiest].sum()
    advice = f"“{emptiest}” has {gaps} gaps: fill them or leave it out." if gaps else "Add rows."
    return PotguiError(
        f"Too few rows: {usable} of {rows} can be used, and a fit needs {FEWEST_ROWS}. {advice}"
    )
