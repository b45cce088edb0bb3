"""The window's one document: the workspace, its history and the jobs that change it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from PySide6.QtCore import QObject, Signal

from potgui.analysis.prediction import Setting
from potgui.analysis.validation import AT_RANDOM
from potgui.data.dataset import Dataset, Edit
from potgui.errors import PotguiError
from potgui.gui.checks import Checks
from potgui.gui.history import History, Step
from potgui.gui.jobs import Job, Progress
from potgui.gui.notice import Notice
from potgui.gui.runner import Activity, Runner
from potgui.learn.records import Model
from potgui.learn.typed.records import TypedModel
from potgui.result import Result
from potgui.run import Run
from potgui.workspace import Fit, Workspace

QUICK_CELLS = 300_000  # rows times terms that are refitted before anyone would notice


class Document(QObject):
    changed = Signal()
    opened = Signal()  # a new table
    fit_started = Signal()
    done = Signal(str)  # something that leaves no other trace on the screen
    moved = Signal()  # the point
    closing = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History()
        self.notice: Notice | None = None
        self.viewed_cycle: int | None = None  # None for the latest
        self._viewed: Result | None = None
        self.multiply_out = self._is_closed = False
        self.point: dict[str, Setting] = {}  # the settings at which the formula is explored
        self._answers: dict[str, tuple[Model, list[str]]] = {}
        self.standing: Notice | None = None  # an offer that outlasts edits
        self.runner = Runner(self, self._failed)
        self.runner.cycled.connect(self._show_cycle)
        self.runner.progressed.connect(self.changed)
        self.checks = Checks(self, self.report)
        self.changed.connect(self._check)
        self.opened.connect(self._forget_view)

    @property
    def workspace(self) -> Workspace:
        return self.history.now

    @property
    def data(self) -> Dataset | None:
        return self.workspace.data

    @property
    def result(self) -> Result | None:
        """The one on screen, which may be that of an earlier cycle."""
        return self._viewed if self.viewed_cycle else self.workspace.result

    # Edits

    def show_table(self, data: Dataset, method: str = "auto", hint: str = "") -> None:
        settings = replace(self.workspace.settings, method=method, effort=1)
        self.show(Workspace(data, settings, remark=hint))

    def show(self, workspace: Workspace) -> None:
        self.commit("opening", workspace)
        self.opened.emit()

    def edit_data(self, *edits: Edit) -> bool:
        def edited(now: Workspace) -> Workspace:
            assert now.data
            return replace(now, data=reduce(Dataset.edited, edits, now.data))

        return self._attempt(edits[0].label, edited)

    def set_settings(self, **changes: Any) -> bool:
        return self._attempt(
            "change of setting", lambda now: replace(now, settings=replace(now.settings, **changes))
        )

    def edit_formula(self, label: str, edit: Callable[[Result], Result]) -> bool:
        """Change the formula on screen, and say what that cost. A long refit is a job."""
        self.stop()
        before, workspace = self.result, self.workspace
        assert before

        def edited(_: object) -> Workspace:
            after = edit(before)
            return replace(workspace.edited(after), remark=f"After {label}: {_cost(before, after)}")

        if len(before.problem) * len(before.model.terms) <= QUICK_CELLS:
            return self._attempt(label, edited)
        self.work(edited, partial(self.commit, label))
        return True

    def undo(self) -> None:
        self._travel(self.history.undo, self.history.past, "Undone")

    def redo(self) -> None:
        self._travel(self.history.redo, self.history.future, "Redone")

    def view_cycle(self, number: int | None) -> None:
        result = self.workspace.result
        is_latest = result and number == len(result.cycles) and not result.is_edited
        self.viewed_cycle = None if is_latest or not result else number
        self._viewed = result.at_cycle(number) if result and number else None
        self.changed.emit()

    def set_multiply_out(self, on: bool) -> None:
        self.multiply_out = on
        self.changed.emit()

    def move_point(self, settings: Mapping[str, Setting]) -> None:
        self.point = {**self.point, **settings}
        self.moved.emit()

    def keep_answer(self, title: str, result: Result, lines: list[str]) -> None:
        """What a page has worked out from this result, for its report."""
        self._answers[title] = result.model, lines

    @property
    def answers(self) -> dict[str, list[str]]:
        shown = self.result and self.result.model
        return {title: lines for title, (model, lines) in self._answers.items() if model is shown}

    def _forget_view(self) -> None:
        self.point, self._answers = {}, {}
        self.checks.set_hold_out(AT_RANDOM)

    def _check(self) -> None:
        is_wanted = self.runner.activity is not Activity.RUNNING and not self._is_closed
        self.checks.follow(self.result if is_wanted else None)

    def _attempt(self, label: str, change: Callable[[Workspace], Workspace]) -> bool:
        self.stop()
        try:
            self.commit(label, change(self.workspace))
        except PotguiError as error:
            self.report(error)
            return False
        return True

    def commit(self, label: str, workspace: Workspace) -> None:
        self.history.record(label, workspace)
        self.notice = self.viewed_cycle = None
        self.changed.emit()

    def _travel(self, move: Callable[[], None], steps: Sequence[Step], verb: str) -> None:
        self.stop()
        if steps:
            self.done.emit(f"{verb}: {steps[-1].label}.")
        move()
        self.notice = self.viewed_cycle = None
        self.changed.emit()

    # Fitting

    def fit(self) -> None:
        self._search(self.workspace.run)

    def step(self) -> None:
        self._search(self.workspace.run, one_cycle=True)

    def start_over(self) -> None:
        self.stop()
        self._search(partial(self.workspace.run, afresh=True))

    def search_longer(self) -> None:
        settings = replace(self.workspace.settings, effort=self.workspace.settings.effort + 1)
        self._search(replace(self.workspace, settings=settings).resumed)

    def fit_typed(self, typed: TypedModel) -> None:
        self.stop()
        now = self.workspace
        self.work(
            lambda progress: now.fit_typed(typed, partial(progress, 0)),
            partial(self.commit, "fitting your formula"),
        )

    def refit_typed(self) -> None:
        assert self.workspace.result and self.workspace.result.typed
        self.fit_typed(self.workspace.result.typed.model)

    def edit_and_fit(self, edit: Edit) -> None:
        """A typed formula is fitted again, and any other is searched for again."""
        if self.edit_data(edit):
            (self.refit_typed if self.result and self.result.typed else self.fit)()

    def return_to(self, fit: Fit) -> None:
        if fit.result is not self.workspace.result:
            self._attempt("returning to a fit", lambda now: now.returned_to(fit))

    def pause(self) -> None:
        self.runner.is_paused = True
        self.changed.emit()

    def _search(self, make_run: Callable[[], Run], one_cycle: bool = False) -> None:
        activity = self.runner.activity
        if not self.data or activity is Activity.BUSY:
            return
        self.runner.search(make_run, one_cycle)
        if activity is Activity.IDLE:
            self.fit_started.emit()
        self.notice = self.viewed_cycle = None
        self.changed.emit()

    def _show_cycle(self, result: Result, is_first: bool) -> None:
        if is_first:
            shown = replace(self.workspace.showing(result), settings=result.settings)
            self.history.record("fit", shown)
            self.viewed_cycle = None
        else:
            self.history.now = replace(self.workspace, result=result)

    # Jobs and notices

    def work(self, function: Callable[[Progress], object], then: Callable[[Any], None]) -> None:
        """Run `function` while the user waits, and `then` with its outcome."""

        def finish(outcome: object) -> None:
            self.changed.emit()
            then(outcome)

        self.stop()
        self.runner.run(function, finish)
        self.tell(None)

    def stop(self) -> None:
        """End the job at once. The best formula so far stays."""
        if result := self.runner.latest:
            self.history.now = replace(self.workspace, result=result.stopped())
        if self.runner.job or result:
            self.runner.cancel()
            self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self.stop()
        self.report(error)

    def tell(self, notice: Notice | None) -> None:
        self.notice = notice
        self.changed.emit()

    def offer(self, notice: Notice | None) -> None:
        self.standing = notice
        self.changed.emit()

    def report(self, error: BaseException) -> None:
        self.tell(Notice.of(error))

    def close(self) -> None:
        """Destroying a thread that still runs would abort the program."""
        self._is_closed = True  # a box that loses the focus may still send an edit
        self.stop()
        self._check()
        self.closing.emit()
        for job in self.findChildren(Job):
            job.cancel()
            job.wait()


def _cost(before: Result, after: Result) -> str:
    if before.model.features == after.model.features:
        return "the formula is unchanged"
    return (
        f"R² {before.r_squared_text} → {after.r_squared_text}, "
        f"RMSE {before.rmse_text} → {after.rmse_text}"
    )
