"""Several methods on the same table, or on many draws of a simulated one."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from potgui.analysis.validation import cross_validate
from potgui.data.casting import as_dataset, cast
from potgui.data.dataset import Dataset
from potgui.data.roles import Roles
from potgui.data.synthesis import Recipe, synthesize
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.fitting import changed_settings
from potgui.formula.digits import significant
from potgui.formula.tree import Expr
from potgui.lazy import pd
from potgui.learn.posing import make_problem
from potgui.learn.problem import Problem
from potgui.learn.records import Stop
from potgui.learn.search import method_named
from potgui.learn.settings import Settings
from potgui.recovery import compare
from potgui.result import Result
from potgui.run import Run

USUAL_METHODS = ("auto", "joint", "potentials", "correlation")
USUAL_DRAWS = 20
MOST_DRAWS = 1000
FRESH_ROWS = 2000
HEADINGS = {
    "cycles": "Cycles",
    "features_built": "Features built",
    "terms": "Terms",
    "seconds": "Time (s)",
    "rmse": "RMSE",
    "held_out_rmse": "Held-out RMSE",
    "recovered": "Recovered",
}

Progress = Callable[[float], None]  # gets the share done, often, and may raise to cancel


@dataclass(frozen=True)
class Case:
    problem: Problem
    truth: Expr | None = None
    fresh: Table | None = None  # other rows from the same source


@dataclass(frozen=True)
class Trial:
    """One method on one table. An exact fit has an error of 0."""

    curve: tuple[float, ...]  # the RMSE at each cycle
    cycles: int
    features_built: int
    terms: int
    seconds: float
    rmse: float
    held_out_rmse: float
    recovered: bool | None  # every true term and no other; None if the truth is not known


@dataclass(frozen=True, repr=False)
class Comparison:
    trials: Mapping[str, tuple[Trial, ...]]  # of each method, one for each draw
    notes: tuple[str, ...]  # why a method or a figure is missing

    def __repr__(self) -> str:
        return "\n".join([self.text.to_string() if self.trials else "", *self.notes]).strip("\n")

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method: medians over the draws, and the share that were recovered."""
        rows = {}
        for label, trials in self.trials.items():
            draws = pd.DataFrame([vars(trial) for trial in trials])[list(HEADINGS)].astype(float)
            rows[label] = dict(zip(HEADINGS, _median(draws), strict=True))
            rows[label]["recovered"] = draws["recovered"].mean()
        return pd.DataFrame.from_dict(rows, orient="index", columns=list(HEADINGS))

    @property
    def text(self) -> pd.DataFrame:
        """The table as it is shown."""
        table = self.table
        text = table.map(lambda value: f"{value:g}")
        text["seconds"] = table["seconds"].map("{:.3f}".format)
        for name in ("rmse", "held_out_rmse"):
            text[name] = table[name].map(_error_text)
        text["recovered"] = list(map(_recovered_text, self.trials.values()))
        unknown = ["recovered"] * bool(table["recovered"].isna().all())
        return text.drop(columns=unknown).rename(columns=HEADINGS)

    @property
    def curves(self) -> dict[str, np.ndarray]:
        """Each method's median RMSE at each cycle, for as long as half of its draws go on.

        A draw that has ended keeps its last error.
        """
        curves = {}
        for label, trials in self.trials.items():
            count = _median([trial.cycles for trial in trials])
            padded = [(trial.curve + trial.curve[-1:] * count)[:count] for trial in trials]
            curves[label] = _median(padded)
        return curves


def compare_methods(
    data: pd.DataFrame | Table | Recipe,
    target: str | None = None,
    *,
    methods: Sequence[str] | Mapping[str, Mapping[str, Any]] = USUAL_METHODS,
    draws: int | None = None,
    inputs: Sequence[str] | None = None,
    categories: Sequence[str] = (),
    weights: str | None = None,
    std_dev: str | None = None,
    progress: Progress = lambda share: None,
    **settings: Any,
) -> Comparison:
    """Run each method on a table, or on `draws` tables simulated from a recipe.

    `methods` are names, or labels with the settings that differ. The rest is as for `fit`.
    """
    if not isinstance(methods, Mapping):
        names = [methods] if isinstance(methods, str) else methods
        methods = {name: {"method": name} for name in names}
    entries = {
        label: changed_settings(Settings(), {**settings, **own}) for label, own in methods.items()
    }

    def prepared(table: pd.DataFrame | Table, target: str | None) -> Dataset:
        return cast(as_dataset(table), target, inputs, categories, weights, std_dev)

    if isinstance(data, Recipe):
        if target not in (None, data.target):
            raise PotguiError(f"The recipe's target is “{data.target}”, not “{target}”.")
        make = partial(drawn, data, prepared(synthesize(data), data.target).roles)
        return run_comparison(make, USUAL_DRAWS if draws is None else draws, entries, progress)
    if draws not in (None, 1):
        raise PotguiError("Only a simulated target has draws. A table is cross-validated.")
    case = Case(make_problem(prepared(data, target)))
    return run_comparison(lambda _: case, 1, entries, progress)


def drawn(recipe: Recipe, roles: Roles, draw: int) -> Case:
    """Draw 0 is the recipe's own table."""
    seed = recipe.seed + draw
    table = synthesize(replace(recipe, seed=seed))
    fresh = synthesize(replace(recipe, seed=seed + MOST_DRAWS, rows=FRESH_ROWS))
    return Case(make_problem(Dataset(table, table, roles)), recipe.truth, fresh)


def run_comparison(
    make_case: Callable[[int], Case],
    draws: int,
    entries: Mapping[str, Settings],
    progress: Progress,
) -> Comparison:
    """A method that cannot run is left out with a note, so that the others still count."""
    if not entries:
        raise PotguiError("There is no method to compare. Choose at least one.")
    if not (isinstance(draws, int) and 1 <= draws <= MOST_DRAWS):
        raise PotguiError(f"draws must be a whole number from 1 to {MOST_DRAWS}, not {draws}.")
    for settings in entries.values():
        method_named(settings.method)
    trials: dict[str, tuple[Trial, ...]] = dict.fromkeys(entries, ())
    notes: dict[str, str] = {}
    for draw in range(draws):
        case = make_case(draw)
        for place, (label, settings) in enumerate(entries.items()):
            checkpoint = partial(progress, (draw + place / len(entries)) / draws)
            try:
                if label in trials:
                    trial, note = _trial(case, settings, checkpoint)
                    trials[label] += (trial,)
                    notes |= {label: f"{label}: {note}"} if note else {}
            except PotguiError as error:
                del trials[label]
                notes[label] = f"{label} is left out. {error}"
    return Comparison(trials, tuple(notes.values()))


def _trial(case: Case, settings: Settings, checkpoint: Callable[[], None]) -> tuple[Trial, str]:
    result = Run(case.problem, settings).finished(checkpoint)
    note = "a run was ended by the time limit." * (result.stop is Stop.TIME_LIMIT)
    try:
        held_out = _held_out_rmse(result, case, checkpoint)
    except PotguiError as error:
        held_out, note = math.nan, f"no held-out error. {error}"
    problem = case.problem
    exact = (
        max(settings.tolerance, 1e-13) * problem.y_scale * math.sqrt(problem.total / len(problem))
    )
    curve = tuple(cycle.model.rmse * (cycle.model.rmse > exact) for cycle in result.cycles)
    trial = Trial(
        curve,
        cycles=len(curve),
        features_built=len({term for cycle in result.cycles for term in cycle.new_terms}),
        terms=len(result.model.features),
        seconds=result.cycles[-1].seconds,
        rmse=curve[-1],
        held_out_rmse=held_out * (held_out > exact),
        recovered=_is_recovered(result, case.truth) if case.truth else None,
    )
    return trial, note


def _held_out_rmse(result: Result, case: Case, checkpoint: Callable[[], None]) -> float:
    if case.fresh is None:
        return cross_validate(result, checkpoint=checkpoint).rmse
    errors = result.predict(case.fresh) - case.fresh.frame[case.problem.target].to_numpy()
    return float(np.hypot.reduce(np.nan_to_num(errors, nan=np.inf))) / math.sqrt(len(errors))


def _is_recovered(result: Result, truth: Expr) -> bool:
    try:
        recovery = compare(result, truth)
    except PotguiError:  # too long to multiply out
        return False
    return not recovery.missed and not recovery.added


def _median(draws: ArrayLike) -> Any:
    """Of an even number of draws, the higher middle one: a value that did occur."""
    return np.quantile(np.asarray(draws), 0.5, axis=0, method="higher")


def _error_text(error: float) -> str:
    return significant(error, 3) if error else "exact"


def _recovered_text(trials: Sequence[Trial]) -> str:
    count = sum(bool(trial.recovered) for trial in trials)
    return f"{count} of {len(trials)}" if len(trials) > 1 else "yes" if count else "no"
