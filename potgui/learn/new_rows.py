"""Rows that a problem was not made from, in the form that its formulas need."""

from __future__ import annotations

import numpy as np

from potgui.data.roles import Role
from potgui.data.table import Table, is_text
from potgui.data.values import column_values, date_origins, is_present, source_names, with_derived
from potgui.errors import PotguiError
from potgui.formula.tree import Columns
from potgui.lazy import pd
from potgui.learn.posing import stated_roots
from potgui.learn.problem import Problem


def new_columns(problem: Problem, table: Table, names: list[str]) -> tuple[Columns, np.ndarray]:
    """These inputs in the table, and which of its rows have no gap or unknown level.

    A derived column that is missing is computed.
    """
    frame, fitted = table.frame, problem.table
    missing = {name: expr for name, expr in problem.derived.items() if name not in frame}
    sources = source_names(names, missing)
    for name in sources:
        if is_text(table.column(name)) != is_text(fitted.column(name)):
            raise PotguiError(f"“{name}” must hold what it held in the fit: numbers or text.")
        if (unit := table.units.get(name)) and unit != fitted.units.get(name, unit):
            raise PotguiError(
                f"“{name}” is in {unit} here, but was in {fitted.units[name]} in the fit."
            )
    origins = date_origins(fitted.frame, list({*sources} - {*problem.columns}))
    columns = column_values(frame, sources, {**problem.origins, **origins})
    known = np.ones(len(frame), bool)
    for name, values in columns.items():
        levels = problem.levels_of(name)
        known &= pd.Series(values).isin(levels).to_numpy() if levels else is_present(values)
    return with_derived(columns, names, missing, len(frame)), known


def new_root_weights(problem: Problem, frame: pd.DataFrame) -> np.ndarray:
    """On the scale of the problem's own; NaN where the rows state none."""
    roles = problem.roles
    names = roles.having(Role.WEIGHT, Role.DEVIATION)
    if any(name not in frame or is_text(frame[name]) for name in names):
        return np.full(len(frame), np.nan)
    own = stated_roots({n: problem.column(n) for n in names}, roles, np.ones(len(problem), bool))
    roots = stated_roots(column_values(frame, names, {}), roles, np.ones(len(frame), bool))
    return roots * (problem.root_weights[0] / own[0])
