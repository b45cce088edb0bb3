"""Fitting a table that comes in chunks, in memory that does not grow with its rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from potgui.data.casting import as_dataset, cast, role_notes
from potgui.data.dataset import Dataset
from potgui.data.roles import Role, Roles
from potgui.data.table import Table, as_table, is_text
from potgui.data.values import column_values, is_present
from potgui.errors import PotguiError
from potgui.fitting import Progress, changed_settings
from potgui.formula.tree import Column, Level
from potgui.lazy import pd
from potgui.learn.least_squares import measured
from potgui.learn.paper.incremental import Learner
from potgui.learn.posing import MOST_LEVELS, make_problem, stated_roots
from potgui.learn.problem import Problem
from potgui.learn.records import Model
from potgui.learn.settings import Settings
from potgui.progress import TerminalProgress
from potgui.result import Result
from potgui.run import Run

HEAD_ROWS = 1000  # at least, to guess the roles from
DRIFT = 1.5  # times the error on the last rows; a sample's RMSE is far surer than that
SAMPLE_ROWS = 2000  # that the result keeps, for plots and edits


@dataclass(frozen=True, eq=False, repr=False)
class StreamResult(Result):
    """Its `problem` is an even sample of the stream. Edits are refitted on that."""

    rows_seen: int = 0
    rows_fitted: int = 0  # the last rows: those that the coefficients, R² and RMSE are from

    @property
    def rows_summary(self) -> str:
        gaps = self.problem.rows_with_gaps
        seen = f"{self.rows_seen:,} rows seen" + f", {gaps:,} with gaps left out" * bool(gaps)
        if self.is_edited:
            return f"{seen}; refitted on a sample of {len(self.problem):,}"
        return f"{seen}; the coefficients, R² and RMSE are those of the last {self.rows_fitted:,}"


def fit_stream(
    chunks: Iterable[pd.DataFrame | Table],
    target: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    categories: Sequence[str] = (),
    weights: str | None = None,
    std_dev: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> StreamResult:
    """Find a formula by the incremental method, seeing each row once.

    The arguments are those of `fit`. There is no time limit unless one is given.
    """
    chosen = changed_settings(Settings(method="incremental", time_limit=math.inf), settings)
    if chosen.method != "incremental":
        raise PotguiError(f"Only the method “incremental” takes chunks, not “{chosen.method}”.")
    if isinstance(chunks, pd.DataFrame | Table | str) or not isinstance(chunks, Iterable):
        raise PotguiError(
            "Expected chunks of a table, such as pandas.read_csv(path, chunksize=10_000) gives."
        )
    tables = _alike(map(as_table, chunks))
    head = cast(as_dataset(_head(tables)), target, inputs, categories, weights, std_dev)
    head = _with_constants(head)
    first, notes = make_problem(head), role_notes(head)
    rows = _Rows(first, (table.frame for table in chain([head.table], tables)))
    learner = Learner(rows.take)
    run = Run(first, chosen, method=learner.cycles)
    with TerminalProgress() as on_terminal:
        for step in iter(run.advance, None):
            result = StreamResult(
                sample := rows.sample(),
                chosen,
                step.model,
                step.cycles,
                notes=(*notes, *_drift_notes(step.model, sample)),
                rows_seen=learner.rows_seen,
                rows_fitted=learner.rows_fitted,
            )
            (progress or on_terminal)(result)
    return result


def _drift_notes(model: Model, sample: Problem) -> list[str]:
    """The formula's own error says nothing of the rows from before its newest term."""
    if not sample.total:
        return []
    overall = measured(model, sample)
    if overall.rmse <= DRIFT * model.rmse or overall.unexplained <= Settings.tolerance**2:
        return []
    return [f"Earlier rows fit worse: the RMSE on a sample of all rows is {overall.rmse:.3g}."]


def _alike(tables: Iterable[Table]) -> Iterator[Table]:
    names: list[str] = []
    for number, table in enumerate(tables, 1):
        if not table.frame.empty:
            names = names or list(table.frame.columns)
            if missing := [name for name in names if name not in table.frame]:
                raise PotguiError(f"Chunk {number} lacks the column “{missing[0]}”.")
            yield table


def _head(tables: Iterator[Table]) -> Table:
    first, rows = [], 0
    while rows < HEAD_ROWS and (table := next(tables, None)):
        first.append(table)
        rows += len(table.frame)
    if not first:
        raise PotguiError("There are no rows: the stream is empty, or has been read already.")
    return replace(first[0], frame=pd.concat([table.frame for table in first], ignore_index=True))


def _with_constants(head: Dataset) -> Dataset:
    """A column that is constant at first, such as a set point, may vary later."""
    roles = head.roles
    late = {
        name: Role.CATEGORY if is_text(head.table.frame[name]) else Role.INPUT
        for name, reason in roles.reasons.items()
        if reason == "constant"
    }
    reasons = {name: reason for name, reason in roles.reasons.items() if name not in late}
    return replace(head, roles=Roles({**roles.of, **late}, reasons))


class _Rows:
    """Hands out the complete rows of the chunks in batches, and keeps an even sample of them."""

    def __init__(self, first: Problem, frames: Iterator[pd.DataFrame]) -> None:
        self._first, self._roles, self._frames = first, first.roles, frames
        self._used = first.roles.used
        self._inputs: dict[Column | Level, None] = dict.fromkeys(first.inputs)
        self._waiting = self._sample = first.table.frame[self._used].iloc[:0]
        self._keys, self._random = np.zeros(0), np.random.default_rng(0)
        self._read = self._gaps = 0

    def take(self, count: int) -> Problem | None:
        parts, waiting = [self._waiting], len(self._waiting)
        while waiting < count and (frame := next(self._frames, None)) is not None:
            parts.append(self._complete(frame))
            waiting += len(parts[-1])
        rows = pd.concat(parts) if len(parts) > 1 else self._waiting
        batch, self._waiting = rows.iloc[:count], rows.iloc[count:]
        if batch.empty:
            return None
        self._draw_from(batch)
        return self._problem(batch)

    def sample(self) -> Problem:
        problem = self._problem(self._sample.sort_index())
        return problem.only(np.arange(len(problem)))  # which brings the weights to scale

    def _complete(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Indexed by their places in the stream."""
        places = range(self._read, self._read + len(frame))
        frame, self._read = frame[self._used].set_axis(places), places.stop
        complete = frame.notna().all(axis=1).to_numpy()
        if complete.any():  # an empty column has no kind to check
            try:
                values = self._values(frame)
                complete = np.logical_and.reduce([is_present(v) for v in values.values()])
                has_weight = stated_roots(values, self._roles, complete) > 0
            except PotguiError as error:
                where = f"In the chunk that starts at row {places.start + 1:,}"
                raise PotguiError(f"{where}: {error}") from None
        self._gaps += int((~complete).sum())
        return frame[complete & has_weight] if complete.any() else self._waiting.iloc[:0]

    def _values(self, frame: pd.DataFrame) -> dict[str, np.ndarray]:
        for name in self._used:
            now, before = frame[name], self._first.table.frame[name]
            if _kind(now) != _kind(before):
                raise PotguiError(f"“{name}” holds {_kind(now)}, but held {_kind(before)} before.")
        return column_values(frame, self._used, self._first.origins)

    def _draw_from(self, batch: pd.DataFrame) -> None:
        """The rows with the lowest random keys are an even sample of all so far."""
        keys = np.concatenate([self._keys, self._random.random(len(batch))])
        lowest = np.argsort(keys)[:SAMPLE_ROWS]
        self._keys, self._sample = keys[lowest], pd.concat([self._sample, batch]).iloc[lowest]

    def _problem(self, frame: pd.DataFrame) -> Problem:
        first = self._first
        values = column_values(frame, self._used, first.origins)
        for name in self._roles.having(Role.CATEGORY):
            levels = sorted(pd.unique(values[name]).tolist())
            self._inputs |= dict.fromkeys(Level(name, level) for level in levels)
            if sum(node.name == name for node in self._inputs) > MOST_LEVELS:
                raise PotguiError(
                    f"“{name}” has over {MOST_LEVELS} different values, too many for a category. "
                    "Leave it out of the inputs."
                )
        return replace(
            first,
            y=values[first.target],
            inputs=tuple(self._inputs),
            columns={name: values[name] for name in first.columns},
            root_weights=stated_roots(values, self._roles, np.ones(len(frame), bool)),
            rows=np.arange(len(frame)),
            rows_with_gaps=self._gaps,
            table=Table(frame.reset_index(drop=True), first.table.units, first.table.name),
            roles=Roles({name: self._roles.of[name] for name in self._used}),
        )


def _kind(column: pd.Series) -> str:
    return "text" if is_text(column) else "dates" if column.dtype.kind == "M" else "numbers"
