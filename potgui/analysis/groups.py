"""One form of formula, fitted to each group of rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from potgui.analysis.form import constant_values, lettered, named_formula
from potgui.analysis.uncertainty import constants
from potgui.data.roles import Role
from potgui.errors import PotguiError
from potgui.fitting import fit_formula
from potgui.formula.printing import TEXT
from potgui.formula.rewriting import without
from potgui.formula.tree import ONE, Column, Expr, Level, column_names, walk
from potgui.lazy import pd
from potgui.learn.posing import FEWEST_ROWS
from potgui.learn.problem import Problem
from potgui.learn.records import Steering
from potgui.learn.typed.records import TypedModel
from potgui.result import Result

MOST_GROUPS = 1000
MOST_OFFERED = 100  # groups of a column that is offered unasked
SAMPLE_ROWS = 1000
COLUMNS = ["group", "rows", "r_squared", "rmse", "name", "value", "std_error", "low", "high"]


def grouping_columns(problem: Problem) -> list[str]:
    """The columns whose values repeat enough to name groups, categories first."""
    frame = problem.table.frame.iloc[problem.rows[:: len(problem) // SAMPLE_ROWS + 1]]
    counts = {str(name): column.nunique() for name, column in frame.items()}
    most = min(len(frame) / 2, MOST_OFFERED)
    names = [name for name, count in counts.items() if 1 < count <= most and name != problem.target]
    return sorted(names, key=lambda name: problem.roles.of[name] is Role.INPUT)


def group_form(result: Result, by: str) -> Result:
    """The result without the column itself, which is the same all through a group."""
    if result.typed or by not in column_names(result.formula):
        return result
    terms: list[Expr] = []
    for term in result.model.terms:
        for node in walk(term):
            if isinstance(node, Column | Level) and node.name == by:
                term = without(term, node) or ONE
        terms.append(term)
    return replace(result, steering=Steering()).with_terms(terms)


def fit_groups(
    result: Result, by: str, checkpoint: Callable[[], None] = lambda: None
) -> pd.DataFrame:
    """A row for each constant in each group. A group that cannot be fitted says why in `note`."""
    codes, groups = pd.factorize(result.problem.column(by), sort=True)
    if len(groups) > MOST_GROUPS:
        raise PotguiError(
            f"“{by}” has {len(groups):,} different values, and the limit is {MOST_GROUPS:,} groups."
        )
    form = group_form(result, by)
    formula = named_formula(form)
    typed = form.typed.model if form.typed else TypedModel(TEXT.write(lettered(formula)))
    pooled = replace(typed, start=constant_values(formula))
    tables = []
    for code, group in enumerate(groups):
        rows = result.problem.only(np.flatnonzero(codes == code))
        table = _fitted(form, rows, [pooled, typed], checkpoint)
        tables.append(table.assign(group=group, rows=len(rows)))
    return pd.concat(tables, ignore_index=True).reindex(columns=[*COLUMNS, "unit", "note"])


def _fitted(
    form: Result, rows: Problem, models: list[TypedModel], checkpoint: Callable[[], None]
) -> pd.DataFrame:
    """The best fit among the models, which differ in their starts."""
    if len(rows) < FEWEST_ROWS or not np.ptp(rows.y):
        note = "Too few rows." if len(rows) < FEWEST_ROWS else "The target is constant."
        return pd.DataFrame({"note": [note]})
    settings, fits, note = replace(form.settings, errors=form.model.errors), [], ""
    for model in models:
        try:
            fits.append(fit_formula(rows, model, settings, checkpoint))
        except PotguiError as error:
            note = str(error)
    if not fits:
        return pd.DataFrame({"note": [note]})
    best = min(fits, key=lambda fit: round(fit.model.unexplained, 9))
    return constants(best).assign(
        r_squared=best.r_squared, rmse=best.rmse, note=" ".join(best.notes)
    )
