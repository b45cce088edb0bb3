"""From a table to a result: the package's entry points."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from potgui.data.dataset import Dataset, sentinel_doubt, sentinels_in
from potgui.data.reading.units import split_unit
from potgui.data.roles import Role, Roles, as_table, guess_roles, is_text
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.formula.parser import parse, split_equation, unknown_column
from potgui.formula.tree import column_names
from potgui.lazy import pd
from potgui.learn.laws.refit import refit
from potgui.learn.problem import Problem, make_problem
from potgui.learn.records import Cycle, Model, Steering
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
    prepared = data if isinstance(data, Dataset) else None
    table = data.table if isinstance(data, Dataset) else as_table(data)
    chosen = changed_settings(Settings(), settings)
    if terms is not None and formula is not None:
        raise PotguiError("Give either terms or a formula, not both.")
    if formula is None and (fixed or bounds or start):
        raise PotguiError("Only the constants of a formula can be fixed, bounded or started.")
    if formula is not None:
        named = [name for name in columns_in(formula, table, constants=True) if name != target]
        inputs = [*_listed(inputs), *named]
    elif terms is not None:
        named = [name for text in _listed(terms) for name in columns_in(text, table)]
        inputs = [*_listed(inputs), *named]
    if prepared:
        roles = _prepared_roles(prepared, target, inputs, categories, weights, std_dev)
        problem = make_problem(table, roles, prepared.excluded, prepared.derived)
    else:
        roles = roles_for(table, target, inputs, categories, weights, std_dev)
        problem = make_problem(table, roles)
    if formula is not None:
        typed = TypedModel(formula, fixed or {}, bounds or {}, start or {})
        result = fit_formula(problem, typed, chosen)
    elif terms is not None:
        result = _fit_exactly(problem, terms, chosen)
    else:
        result = _run(Run(problem, chosen), progress)
    return replace(result, notes=(*role_notes(table, roles), *result.notes))


def role_notes(table: Table, roles: Roles) -> tuple[str, ...]:
    notes = [f"“{name}” is ignored: {reason}." for name, reason in roles.reasons.items()]
    if table.reading:
        suspects = sentinels_in(table).items()
        notes += [sentinel_doubt(n, value) for n, value in suspects if roles.of[n] != Role.IGNORED]
    return tuple(notes)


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


def roles_for(
    table: Table,
    target: str | None,
    inputs: Sequence[str] | None,
    categories: Sequence[str],
    weights: str | None,
    std_dev: str | None,
) -> Roles:
    """A column that the caller names is always used."""
    named = [(name, Role.CATEGORY) for name in _listed(categories)]
    named += [(name, Role.INPUT) for name in _listed(inputs) if name not in _listed(categories)]
    singles = (target, Role.TARGET), (weights, Role.WEIGHT), (std_dev, Role.DEVIATION)
    named += [(str(name), role) for name, role in singles if name is not None]
    chosen: dict[str, Role] = {}
    for name, role in named:
        name = _as_in_table(name, table)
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


def _prepared_roles(
    data: Dataset, target: str | None, inputs: Sequence[str] | None, *others: Any
) -> Roles:
    """A derived column is not the target unasked, nor an input if it is made from the target."""
    roles = roles_for(data.table, target or data.roles.target, inputs, *others)
    leaks = [n for n in data.derived if roles.target in data.sources([n]) - {n}]
    ignored = dict.fromkeys(leaks if inputs is None else [], Role.IGNORED)
    return Roles(
        {**roles.of, **ignored}, {**roles.reasons, **dict.fromkeys(ignored, "made from the target")}
    )


def _as_in_table(name: str, table: Table) -> str:
    """A column may be named as the file spells it, with its unit."""
    bare, unit = split_unit(name)
    return bare if name not in table.frame and table.units.get(bare) == unit else name


def _listed(names: Sequence[str] | None) -> list[str]:
    if names is None:
        return []
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _fit_exactly(problem: Problem, texts: Sequence[str], settings: Settings) -> Result:
    terms = [problem.parse(text) for text in _listed(texts)]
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
    coefficients = {feature.term: feature.coefficient for feature in model.features}
    cycle = Cycle(model, len(problem) * model.unexplained, coefficients, number=1)
    return Result(problem, settings, model, (cycle,))
