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
from potgui.learn.problem import make_problem
from potgui.learn.records import Steering, Stop
from potgui.learn.settings import Settings
from potgui.learn.typed.records import TypedModel
from potgui.result import Result
from potgui.run import Run

LAW_METHODS = ("auto", "laws")


@dataclass(frozen=True)
class Workspace:
    data: Dataset | None = None
    settings: Settings = field(default_factory=Settings)
    result: Result | None = None
    fitted: Dataset | None = None  # the data as it was when the result was fitted
    others: tuple[Result, ...] = ()  # of the same data: each typed model, and the last search
    remark: str = ""  # what the last edit of the formula cost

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
    def comparable(self) -> list[Result]:
        """The fits of the present data: the found one, then the typed ones."""
        results = [self.result, *self.others] if self.result and self._fits_data else []
        return sorted(results, key=_origin)

    def showing(self, result: Result) -> Workspace:
        """With this fit of the present data on screen, beside those of other origins."""
        others = tuple(other for other in self.comparable if _origin(other) != _origin(result))
        return replace(self, result=result, fitted=self.data, others=others, remark="")

    def edited(self, result: Result) -> Workspace:
        """With an edit of the result on screen. A typed model stays beside what is made of it."""
        return self.showing(result) if self._fits_data else replace(self, result=result)

    def run(self, afresh: bool = False) -> Run:
        """The next search. It honours the pins and prunes, unless it starts `afresh`."""
        assert self.data
        if self.can_continue and not afresh:
            return self.resumed()
        problem = make_problem(
            self.data.table, self.data.roles, self.data.excluded, self.data.derived
        )
        return Run(problem, self.settings, None if afresh else self._steering())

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
        problem = make_problem(data.table, data.roles, data.excluded, data.derived)
        result = fit_formula(problem, typed, self.settings, checkpoint)
        # The prunes hold for a search from here, but for those that the formula takes back.
        bans = (self._steering() or Steering()).pruned
        kept = tuple(ban for ban in bans if not any(map(ban.covers, result.model.terms)))
        return replace(self, data=data).showing(replace(result, steering=Steering(pruned=kept)))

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


def _origin(result: Result) -> str:
    return result.typed.model.formula if result.typed else ""
