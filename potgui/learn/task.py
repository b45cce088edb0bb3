"""Everything that a method is given."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from potgui.formula.tree import Column, Level
from potgui.learn.problem import Problem
from potgui.learn.records import Model, Steering
from potgui.learn.settings import Settings


@dataclass(frozen=True)
class Task:
    problem: Problem
    settings: Settings
    start: Model | None = None
    steering: Steering = field(default_factory=Steering)
    checkpoint: Callable[[], None] = lambda: None  # call it often: it raises to end the search

    @property
    def inputs(self) -> list[Column | Level]:
        """The inputs that have not been pruned with all that contains them."""
        bans = [ban for ban in self.steering.pruned if ban.multiples]
        return [node for node in self.problem.inputs if not any(ban.covers(node) for ban in bans)]

    @property
    def exact(self) -> float:
        """The share of the target's variance below which what is unexplained counts as nothing."""
        return max(self.settings.tolerance**2, self.problem.rounding / self.problem.total)
