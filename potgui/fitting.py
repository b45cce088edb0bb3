"""From a table to a result: the package's entry points."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from potgui.data.roles import Role, Roles, as_table, guess_roles, is_text
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.formula.parser import parse, unknown_column
from potgui.formula.tree import column_names
from potgui.learn.least_squares import fit_terms
from potgui.learn.problem import Problem, make_problem
from potgui.learn.records import Cycle, Steering
from potgui.learn.search import Search
from potgui.learn.settings import Settings
from potgui.learn.task import Task
from potgui.progress import TerminalProgress
from potgui.result import Result, collinear_error

Progress = Callable[[Result], None]


def fit(
    data: pd.DataFrame | Table,
    target: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
    categories: Sequence[str] = (),
    weights: str | None = None,
    std_dev: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Find a formula for `target`, or with `terms`, fit exactly those.

    `settings` are the fields of `Settings`. `progress` gets the result so far after each cycle;
    without it, a long fit shows its progress on a terminal.
    """
    table = as_table(data)
    if terms is not None and inputs is None:
        inputs = _columns_of(terms, table)
    roles = _roles(table, target, inputs, categories, weights, std_dev)
    problem = make_problem(table, roles)
    notes = tuple(f"“{name}” is ignored: {reason}" for name, reason in roles.reasons.items())
    if terms is not None:
        return _fit_exactly(problem, terms)
    return _run(Run(problem, Settings(**settings), notes=notes), progress)


def resume(result: Result, *, progress: Progress | None = None, **settings: Any) -> Result:
    """Search on from a result, keeping its pinned terms in and its pruned terms out."""
    run = Run(result.problem, replace(result.settings, **settings), result.steering, result)
    return _run(run, progress)


class Run:
    """A search whose cycles come as results."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        steering: Steering | None = None,
        start: Result | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        self._task = Task(problem, settings, start.model if start else None, steering or Steering())
        self._earlier = start.cycles if start else ()
        self._notes = start.notes if start else notes
        self._search = Search(self._task, self._earlier[-1] if self._earlier else None)
        self._cycles = iter(self._search)
        self.cancel = self._search.cancel

    def advance(self) -> Result | None:
        """The result after one more cycle, or None if the search is over."""
        if (cycle := next(self._cycles, None)) is None:
            return None
        task = self._task
        self._earlier = (*self._earlier[: cycle.number - 1], cycle)
        return Result(
            task.problem, task.settings, cycle.model, self._earlier, task.steering, self._notes
        )


def _run(run: Run, progress: Progress | None) -> Result:
    with TerminalProgress() as on_terminal:
        for result in iter(run.advance, None):
            (progress or on_terminal)(result)
    return result


def _roles(
    table: Table,
    target: str | None,
    inputs: Sequence[str] | None,
    categories: Sequence[str],
    weights: str | None,
    std_dev: str | None,
) -> Roles:
    """A column that the caller names is always used."""
    named = [(name, Role.CATEGORY) for name in _listed(categories)]
    named += [
        (name, Role.INPUT) for name in _listed(inputs or ()) if name not in _listed(categories)
    ]
    singles = (target, Role.TARGET), (weights, Role.WEIGHT), (std_dev, Role.DEVIATION)
    named += [(str(name), role) for name, role in singles if name is not None]
    chosen: dict[str, Role] = {}
    for name, role in named:
        if name not in table.frame:
            raise unknown_column(name, list(table.frame.columns))
        if role is Role.INPUT and is_text(table.frame[name]):
            role = Role.CATEGORY
        if chosen.setdefault(name, role) is not role:
            raise PotguiError(f"“{name}” cannot be both {chosen[name]} and {role}. Choose one.")
    roles = guess_roles(table, chosen)
    if inputs is None:
        return roles
    kept = {*chosen, roles.target}
    return Roles({name: role if name in kept else Role.IGNORED for name, role in roles.of.items()})


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _columns_of(terms: Sequence[str], table: Table) -> list[str]:
    names = list(table.frame.columns)
    return [name for text in _listed(terms) for name in column_names(parse(text, names, None))]


def _fit_exactly(problem: Problem, texts: Sequence[str]) -> Result:
    terms = [problem.parse(text) for text in _listed(texts)]
    if not terms:
        raise PotguiError("The list of terms is empty. Give at least one, such as “1” or “x”.")
    if len(terms) > len(problem):
        raise PotguiError(
            f"Too few rows: {len(problem)} cannot settle {len(terms)} terms. Use fewer terms."
        )
    model = fit_terms(problem, terms)
    if model.spent:
        raise collinear_error(model.spent[0])
    coefficients = {feature.term: feature.coefficient for feature in model.features}
    cycle = Cycle(model, len(problem) * model.unexplained, coefficients, number=1)
    return Result(problem, Settings(), model, (cycle,), Steering(pinned=tuple(terms)))
