"""The window's one document: the workspace, its history and the jobs that change it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import partial, reduce
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from potgui.analysis.prediction import Setting
from potgui.data.dataset import Dataset, Edit
from potgui.errors import PotguiError
from potgui.formula.tree import column_names
from potgui.gui.checks import AT_RANDOM, Checks
from potgui.gui.history import History
from potgui.gui.jobs import FitJob, Job, Progress, SingleJob
from potgui.gui.notice import Notice
from potgui.learn.records import Stop
from potgui.learn.typed.records import TypedModel
from potgui.result import Result
from potgui.run import Run
from potgui.workspace import Fit, Workspace

QUICK_CELLS = 300_000  # rows times terms that are refitted before anyone would notice
REDRAW_MS = 150  # cycles can come faster than anyone can see them


class Activity(Enum):
    IDLE = auto()
    BUSY = auto()  # with a job that cannot be paused
    RUNNING = auto()
    PAUSED = auto()


class Document(QObject):
    changed = Signal()
    opened = Signal()  # a new table
    fit_started = Signal()
    done = Signal(str)  # something that leaves no other trace on the screen
    moved = Signal()  # the point

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History()
        self.activity = Activity.IDLE
        self.notice: Notice | None = None
        self.viewed_cycle: int | None = None  # None for the latest
        self._viewed: Result | None = None
        self.multiply_out = self._is_closed = False
        self.point: dict[str, Setting] = {}  # the settings at which the formula is explored
        self.standing: Notice | None = None  # an offer that outlasts edits
        self.job: Job | None = None
        self._on_delivery: Callable[[Any], None] = lambda outcome: None
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.changed)
        self.checks = Checks(self)
        self.checks.failed.connect(self.report)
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
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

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

    def _forget_view(self) -> None:
        self.point = {}
        self.checks.set_hold_out(AT_RANDOM)

    def _check(self) -> None:
        is_wanted = self.activity is not Activity.RUNNING and not self._is_closed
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

    def _travel(self, move: Callable[[], None]) -> None:
        self.stop()
        move()
        self.notice = self.viewed_cycle = None
        self.changed.emit()

    # Fitting

    def fit(self) -> None:
        self._search(Activity.RUNNING, self.workspace.run)

    def step(self) -> None:
        self._search(Activity.PAUSED, self.workspace.run)

    def start_over(self) -> None:
        self.stop()
        self._search(Activity.RUNNING, partial(self.workspace.run, afresh=True))

    def search_longer(self) -> None:
        settings = replace(self.workspace.settings, effort=self.workspace.settings.effort + 1)
        self._search(Activity.RUNNING, replace(self.workspace, settings=settings).resumed)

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
        if self.activity is Activity.RUNNING:
            self.activity = Activity.PAUSED
            self.changed.emit()

    def stop(self) -> None:
        """End the job at once. The best formula so far stays."""
        if not self.job:
            return
        result = self.workspace.result
        if self._on_delivery == self._show_cycle and result:
            last = replace(result.cycles[-1], stop=Stop.STOPPED)
            stopped = replace(result, cycles=(*result.cycles[:-1], last))
            self.history.now = replace(self.workspace, result=stopped)
        self._end_job()
        self.changed.emit()

    def _search(self, activity: Activity, make_run: Callable[[], Run]) -> None:
        if not self.data or self.activity is Activity.BUSY:
            return
        if not self.job:
            self._start(FitJob(self, make_run), self._show_first_cycle)
            self.fit_started.emit()
        assert isinstance(self.job, FitJob)
        self.job.ask()
        self.activity, self.notice, self.viewed_cycle = activity, None, None
        self.changed.emit()

    def _show_first_cycle(self, result: Result) -> None:
        self.history.record(
            "fit", replace(self.workspace.showing(result), settings=result.settings)
        )
        self._on_delivery, self.viewed_cycle = self._show_cycle, None
        self._show_cycle(result)

    def _show_cycle(self, result: Result) -> None:
        assert isinstance(self.job, FitJob)
        was_constant = not (self.result and column_names(self.result.formula))
        self.history.now = replace(self.workspace, result=result)
        self.job.is_asked = False
        if result.stop:
            self._end_job()
        if self.activity is not Activity.RUNNING:
            self.changed.emit()
            return
        self.job.ask()
        if was_constant and column_names(result.formula):  # the first news is worth showing at once
            self._redraw.start()
            self.changed.emit()
        elif not self._redraw.isActive():
            self._redraw.start()

    # Jobs and notices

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
        for job in self.findChildren(Job):
            job.cancel()
            job.wait()

    def work(self, function: Callable[[Progress], object], then: Callable[[Any], None]) -> None:
        """Run `function` on a worker, and `then` with its outcome on the window's thread."""

        def finish(outcome: object) -> None:
            self._end_job()
            then(outcome)

        self.stop()
        self._start(SingleJob(self, function), finish)
        self.activity, self.notice = Activity.BUSY, None
        self.changed.emit()

    def _start(self, job: Job, on_delivery: Callable[[Any], None]) -> None:
        self.job, self._on_delivery = job, on_delivery
        job.delivered.connect(self._delivered)
        job.failed.connect(self._failed)
        job.finished.connect(job.deleteLater)
        job.start()

    def _end_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self.activity = None, Activity.IDLE
        self._redraw.stop()

    def _delivered(self, job: Job, outcome: object) -> None:
        if job is self.job:
            self._on_delivery(outcome)

    def _failed(self, job: Job, error: BaseException) -> None:
        if job is self.job:
            self.stop()
            self.report(error)


def _cost(before: Result, after: Result) -> str:
    if before.model.features == after.model.features:
        return "the formula is unchanged"
    return (
        f"R² {before.r_squared_text} → {after.r_squared_text}, "
        f"RMSE {before.rmse_text} → {after.rmse_text}"
    )
