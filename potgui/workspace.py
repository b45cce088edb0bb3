"""All that the user is working on, as one immutable value. Undo is an earlier one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from potgui.data.dataset import Dataset
from potgui.data.edits import Rename, SetRole
from potgui.data.roles import Role
from potgui.fitting import columns_in, fit_formula
from potgui.formula.rewriting import renamed
from potgui.formula.tree import Column, Expr, column_names
from potgui.learn.posing import make_problem
from potgui.learn.problem import Problem
from potgui.learn.records import Steering, Stop
from potgui.learn.settings import LAW_METHODS, Settings
from potgui.learn.typed.records import TypedModel
from potgui.result import Result
from potgui.run import Run

MOST_FITS = 30
UNSAVED = {"saved": False}  # marks a field that is no part of a project file


@dataclass(frozen=True)
class Fit:
    result: Result
    data: Dataset

    @classmethod
    def of(cls, result: Result) -> Fit:
        """Of a result that was made without the window."""
        problem = result.problem
        table, excluded, derived = problem.table, problem.excluded, problem.derived
        return cls(result, Dataset(table, table, problem.roles, excluded, derived))

    def is_like(self, other: Fit) -> bool:
        formulas = [(one.formula, bool(one.typed)) for one in (self.result, other.result)]
        return formulas[0] == formulas[1] and self.data.poses_same_problem(other.data)


@dataclass(frozen=True)
class Workspace:
    data: Dataset | None = None
    settings: Settings = field(default_factory=Settings)
    result: Result | None = None
    fitted: Dataset | None = None  # the data as it was when the result was fitted
    earlier: tuple[Fit, ...] = ()
    remark: str = field(default="", metadata=UNSAVED)  # what the last edit of the formula cost
    work: object = field(default_factory=object, metadata=UNSAVED)  # the same from opening on

    @classmethod
    def of(cls, fit: Fit) -> Workspace:
        return cls(fit.data, fit.result.settings, fit.result, fit.data)

    def is_like(self, other: Workspace) -> bool:
        """Whether both would be saved as the same project."""
        is_same = self.data is other.data and self.result is other.result
        return is_same and self.settings == other.settings and self.fits == other.fits

    @property
    def is_handmade(self) -> bool:
        """Whether more has gone into it than choosing columns and pressing Fit."""
        edits, results = self.data.edits if self.data else (), [fit.result for fit in self.fits]
        return any(not isinstance(edit, SetRole) for edit in edits) or any(
            one.typed or one.is_edited or one.steering != Steering() for one in results
        )

    @property
    def is_stale(self) -> bool:
        """Whether the result no longer matches the data or the settings."""
        if not self.result:
            return False
        if self.result.typed:
            return not self._fits_data or self.settings.errors != self.result.settings.errors
        return not self._fits_data or self.settings != self.result.settings

    @property
    def can_continue(self) -> bool:
        """Whether a search would go on from the formula, and not from nothing."""
        if not self.result or self.is_stale:
            return False
        unfinished = self.result.stop in (None, Stop.STOPPED, Stop.CYCLE_LIMIT, Stop.TIME_LIMIT)
        return unfinished or self.result.is_edited

    @property
    def can_search_longer(self) -> bool:
        if not self.result or self.is_stale or self.can_continue:
            return False
        return self.settings.method in LAW_METHODS and self.result.stop is Stop.NO_GAIN

    @property
    def has_same_rows(self) -> bool:
        """After a reload, the result's rows may be other rows of the file."""
        return bool(self.data and self.fitted and self.data.source is self.fitted.source)

    @property
    def fits(self) -> tuple[Fit, ...]:
        """The earlier fits and the one on screen, oldest first."""
        if not (self.result and self.fitted) or any(f.result is self.result for f in self.earlier):
            return self.earlier
        present = Fit(self.result, self.fitted)
        return *(fit for fit in self.earlier if not fit.is_like(present)), present

    def showing(self, result: Result) -> Workspace:
        """With this fit of the present data on screen."""
        earlier = self.fits[-MOST_FITS:]
        remark = "" if self.result else self.remark  # an example's hint goes on past the first fit
        return replace(self, result=result, fitted=self.data, earlier=earlier, remark=remark)

    def edited(self, result: Result) -> Workspace:
        """With an edit of the result on screen. Of a run of edits, only the last is listed."""
        is_listed = self.result and not self.result.is_edited
        return replace(self, result=result, earlier=self.fits if is_listed else self.earlier)

    def returned_to(self, fit: Fit) -> Workspace:
        """With its roles, rows and settings too; but edits to the table itself are never lost."""
        data = fit.data if self.data and fit.data.table is self.data.table else self.data
        is_same = bool(data and self.data and data.poses_same_problem(self.data))
        remark = f"Its own columns and rows are back too: {fit.result.rows_summary}." * (
            not is_same
        )
        return Workspace(
            data, fit.result.settings, fit.result, fit.data, self.fits, remark, self.work
        )

    def run(self, afresh: bool = False) -> Run:
        """The next search. It honours the pins and prunes, unless it starts `afresh`."""
        assert self.data
        if self.can_continue and not afresh:
            return self.resumed()
        return Run(self._problem(self.data), self.settings, None if afresh else self._steering())

    def resumed(self) -> Run:
        assert self.result
        return Run(self.result.problem, self.settings, self.result.steering, self.result)

    def fit_typed(self, typed: TypedModel, checkpoint: Callable[[], None]) -> Workspace:
        """A column that the formula names becomes an input."""
        data = self.data
        assert data
        named = columns_in(typed.formula, data.table, constants=True)
        if ignored := tuple(name for name in named if data.roles.of[name] is Role.IGNORED):
            data = data.edited(SetRole(ignored, Role.INPUT))
        result = fit_formula(self._problem(data), typed, self.settings, checkpoint)
        # The prunes hold for a search from here, but for those that the formula takes back.
        bans = (self._steering() or Steering()).pruned
        kept = tuple(ban for ban in bans if not any(map(ban.covers, result.model.terms)))
        return replace(self, data=data).showing(replace(result, steering=Steering(pruned=kept)))

    def _problem(self, data: Dataset) -> Problem:
        """Fits of the same data share one, since it holds a copy of the columns."""
        known = (fit.result.problem for fit in self.fits if fit.data.poses_same_problem(data))
        return next(known, None) or make_problem(data)

    @property
    def _fits_data(self) -> bool:
        return bool(self.data and self.fitted and self.data.poses_same_problem(self.fitted))

    def _steering(self) -> Steering | None:
        """The pins and prunes that still make sense after the edits to the data."""
        if not (self.result and self.data and self.fitted):
            return None
        before, now = self.fitted.roles.of, self.data.roles.of
        earlier = set(map(id, self.fitted.edits))
        renames = [e for e in self.data.edits if isinstance(e, Rename) and id(e) not in earlier]

        def follow(term: Expr) -> Expr:
            for rename in renames:
                term = renamed(term, rename.old, rename.new)
            return term

        def usable(terms: tuple[Expr, ...]) -> tuple[Expr, ...]:
            """Those whose columns have kept their roles."""
            return tuple(
                follow(term)
                for term in terms
                if [before[name] for name in column_names(term)]
                == [now.get(name) for name in column_names(follow(term))]
            )

        if not usable((Column(self.result.problem.target),)):
            return None
        steering = self.result.steering
        bans = (replace(b, term=follow(b.term), removed=usable(b.removed)) for b in steering.pruned)
        return Steering(usable(steering.pinned), tuple(bans), usable(steering.added))
