"""From a table to a result: the package's entry points."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from potgui.data.casting import as_dataset, as_list, cast, role_notes
from potgui.data.dataset import Dataset
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.formula.parser import parse, split_equation
from potgui.formula.tree import column_names
from potgui.lazy import pd
from potgui.learn.posing import make_problem
from potgui.learn.problem import Problem
from potgui.learn.records import Cycle, Model, Steering
from potgui.learn.refit import refit
from potgui.learn.settings import Settings
from potgui.learn.typed.fit import fit_typed
from potgui.learn.typed.records import Bounds, TypedModel
from potgui.progress import TerminalProgress
from potgui.result import Result, collinear_error
from potgui.run import Run

Progress = Callable[[Result], None]


def fit(
    data: pd.DataFrame | Table | Dataset,
    target: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
    formula: str | None = None,
    fixed: Mapping[str, float] | None = None,
    bounds: Mapping[str, Bounds] | None = None,
    start: Mapping[str, float] | None = None,
    categories: Sequence[str] = (),
    weights: str | None = None,
    std_dev: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Find a formula for `target`; or fit exactly these `terms`, or the constants of a `formula`.

    `settings` are the fields of `Settings`. `progress` gets the result so far after each cycle;
    without it, a long fit shows its progress on a terminal.
    """
    data, chosen = as_dataset(data), changed_settings(Settings(), settings)
    if terms is not None and formula is not None:
        raise PotguiError("Give either terms or a formula, not both.")
    if formula is None and (fixed or bounds or start):
        raise PotguiError("Only the constants of a formula can be fixed, bounded or started.")
    if formula is not None:
        named = [name for name in columns_in(formula, data.table, constants=True) if name != target]
        inputs = [*as_list(inputs), *named]
    elif terms is not None:
        named = [name for text in as_list(terms) for name in columns_in(text, data.table)]
        inputs = [*as_list(inputs), *named]
    data = cast(data, target, inputs, categories, weights, std_dev)
    problem = make_problem(data)
    if formula is not None:
        typed = TypedModel(formula, fixed or {}, bounds or {}, start or {})
        result = fit_formula(problem, typed, chosen)
    elif terms is not None:
        result = _fit_exactly(problem, terms, chosen)
    else:
        result = _run(Run(problem, chosen), progress)
    return replace(result, notes=(*role_notes(data), *result.notes))


def fit_formula(
    problem: Problem,
    typed: TypedModel,
    settings: Settings,
    checkpoint: Callable[[], None] = lambda: None,
) -> Result:
    model, facts = fit_typed(problem, typed, settings.errors, checkpoint)
    return replace(_unsearched(problem, settings, model), typed=facts, notes=tuple(facts.warnings))


def columns_in(text: str, table: Table, constants: bool = False) -> list[str]:
    names = list(table.frame.columns)
    return [
        name
        for name in column_names(parse(split_equation(text)[1], names, None, constants))
        if name in names
    ]


def resume(result: Result, *, progress: Progress | None = None, **settings: Any) -> Result:
    """Search on from a result, keeping its pinned terms in and its pruned terms out."""
    run = Run(result.problem, changed_settings(result.settings, settings), result.steering, result)
    return _run(run, progress)


def changed_settings(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    known = [setting.name for setting in fields(Settings)]
    for name in changes:
        if name not in known:
            raise PotguiError(f"There is no setting “{name}”. They are {', '.join(known)}.")
    return replace(settings, **changes)


def _run(run: Run, progress: Progress | None) -> Result:
    with TerminalProgress() as on_terminal:
        for result in iter(run.advance, None):
            (progress or on_terminal)(result)
    return result


def _fit_exactly(problem: Problem, texts: Sequence[str], settings: Settings) -> Result:
    terms = [problem.parse(text) for text in as_list(texts)]
    if not terms:
        raise PotguiError("The list of terms is empty. Give at least one, such as “1” or “x”.")
    if len(terms) > len(problem):
        raise PotguiError(
            f"Too few rows: {len(problem)} cannot settle {len(terms)} terms. Use fewer terms."
        )
    model = refit(problem, terms, settings.errors)
    if model.spent:
        raise collinear_error(model.spent[0])
    return replace(_unsearched(problem, settings, model), steering=Steering(pinned=tuple(terms)))


def _unsearched(problem: Problem, settings: Settings, model: Model) -> Result:
    return Result(problem, settings, model, (Cycle.of(model, len(problem), number=1),))
