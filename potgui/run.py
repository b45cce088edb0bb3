"""A search in progress."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice

from potgui.errors import PotguiError
from potgui.learn.problem import Problem
from potgui.learn.records import Steering
from potgui.learn.search import Method, Search
from potgui.learn.settings import Settings
from potgui.learn.task import Task
from potgui.result import Result


class Run:
    """A search whose cycles come as results."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        steering: Steering | None = None,
        start: Result | None = None,
        *,
        method: Method | None = None,
    ) -> None:
        if not problem.inputs:
            reasons = "".join(
                f" “{name}” ({why})." for name, why in islice(problem.roles.reasons.items(), 3)
            )
            raise PotguiError(
                f"There is no input to explain “{problem.target}” with."
                + (f" Ignored:{reasons}" if reasons else " Make another column an input.")
            )
        model = start.model if start else None
        self._task = Task(problem, settings, model, steering or Steering())
        self._earlier = start.cycles if start else ()
        self._notes = start.notes if start and not start.typed else ()
        self._search = Search(self._task, self._earlier[-1] if self._earlier else None, method)
        self._cycles = iter(self._search)

    def finished(self, checkpoint: Callable[[], object]) -> Result:
        return deque(iter(partial(self.advance, checkpoint), None), maxlen=1)[0]

    def advance(self, checkpoint: Callable[[], object] = lambda: None) -> Result | None:
        """The result after one more cycle, or None if the search is over.

        `checkpoint` is called often on the way, and may raise to end the search.
        """
        self._search.on_checkpoint = checkpoint
        if (cycle := next(self._cycles, None)) is None:
            return None
        task = self._task
        self._earlier = (*self._earlier[: cycle.number - 1], cycle)
        return Result(
            task.problem, task.settings, cycle.model, self._earlier, task.steering, self._notes
        )
