"""All that the user is working on, as one immutable value. Undo is an earlier one."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from potgui.data.dataset import Dataset
from potgui.data.edits import Rename
from potgui.data.roles import Role
from potgui.fitting import Run
from potgui.formula.rewriting import renamed
from potgui.formula.tree import Expr, column_names
from potgui.learn.problem import make_problem
from potgui.learn.records import Ban, Steering, Stop
from potgui.learn.settings import Settings
from potgui.result import Result


@dataclass(frozen=True)
class Workspace:
    data: Dataset | None = None
    settings: Settings = field(default_factory=Settings)
    result: Result | None = None
    fitted: Dataset | None = None  # the data as it was when the result was fitted
    remark: str = ""  # what the last edit of the formula cost

    @property
    def is_stale(self) -> bool:
        """Whether the result no longer matches the data or the settings."""
        if not (self.result and self.data and self.fitted):
            return False
        return (
            not self.data.poses_same_problem(self.fitted) or self.settings != self.result.settings
        )

    @property
    def can_continue(self) -> bool:
        """Whether a search would go on from the formula, and not from nothing."""
        if not self.result or self.is_stale:
            return False
        unfinished = self.result.stop in (None, Stop.STOPPED, Stop.CYCLE_LIMIT, Stop.TIME_LIMIT)
        return unfinished or self.result.is_edited

    def run(self, afresh: bool = False) -> Run:
        """The next search. It honours the pins and prunes, unless it starts `afresh`."""
        assert self.data
        if self.result and self.can_continue and not afresh:
            return Run(self.result.problem, self.settings, self.result.steering, self.result)
        problem = make_problem(self.data.table, self.data.roles, self.data.excluded)
        return Run(problem, self.settings, None if afresh else self._steering())

    def _steering(self) -> Steering | None:
        """The pins and prunes that still make sense after the edits to the data."""
        if not (self.result and self.data and self.fitted):
            return None
        earlier = {id(edit) for edit in self.fitted.edits}
        renames = [e for e in self.data.edits if isinstance(e, Rename) and id(e) not in earlier]
        target = self.result.problem.target
        for rename in renames:
            target = rename.new if target == rename.old else target
        if target != self.data.roles.target:
            return None
        roles = self.data.roles.of
        before = self.fitted.roles.of

        def carried(terms: tuple[Expr, ...]) -> tuple[Expr, ...]:
            kept = []
            for term in terms:
                had = [before.get(name) for name in column_names(term)]
                for rename in renames:
                    term = renamed(term, rename.old, rename.new)
                has = [roles.get(name) for name in column_names(term)]
                if had == has and Role.IGNORED not in has:
                    kept.append(term)
            return tuple(kept)

        def carried_ban(ban: Ban) -> Ban:
            term = ban.term
            for rename in renames:
                term = renamed(term, rename.old, rename.new)
            return replace(ban, term=term, removed=carried(ban.removed))

        steering = self.result.steering
        return Steering(carried(steering.pinned), tuple(map(carried_ban, steering.pruned)))
