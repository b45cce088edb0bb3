"""Running a method: numbering its cycles, and ending it at a limit or on request."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from threadpoolctl import ThreadpoolController

from potgui.errors import PotguiError
from potgui.learn import paper
from potgui.learn.auto import auto
from potgui.learn.laws.method import laws
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle, Stop
from potgui.learn.task import Task

METHODS: dict[str, Callable[[Task], Iterator[Cycle]]] = {
    "auto": auto,
    "laws": laws,
    "polynomial": polynomial,
    "joint": paper.joint,
    "potentials": paper.potentials,
    "correlation": paper.correlation,
}


class _Interrupted(Exception):
    pass


class Search:
    """An iterable of cycles whose last one says why it stopped. Time between cycles is free.

    A search that ends in mid-cycle yields its last cycle again, with the reason.
    """

    def __init__(self, task: Task, after: Cycle | None = None) -> None:
        if task.settings.method not in METHODS:
            known = ", ".join(METHODS)
            raise PotguiError(f"There is no method “{task.settings.method}”. Use one of {known}.")
        if not task.problem.inputs:
            raise PotguiError(
                f"There is no input to explain “{task.problem.target}” with. Make another column "
                "an input."
            )
        self._task = replace(task, checkpoint=self._checkpoint)
        self._after = after
        self._cancelled = False
        self._deadline = float("inf")

    def cancel(self) -> None:
        """Safe to call from any thread."""
        self._cancelled = True

    def __iter__(self) -> Iterator[Cycle]:
        settings = self._task.settings
        cycles = METHODS[settings.method](self._task)
        first, earlier = (self._after.number, self._after.seconds) if self._after else (0, 0.0)
        last: Cycle | None = None
        seconds = 0.0
        for count in range(1, settings.max_cycles + 1):
            began = time.perf_counter()
            if last:  # the first cycle always ends, so that there is a formula
                self._deadline = began + settings.time_limit - seconds
            try:
                self._checkpoint()
                # More threads are slower on busy cores, and round differently.
                with _thread_pools().limit(limits=1, user_api="blas"):
                    cycle = next(cycles)
            except _Interrupted:
                if last:
                    stop = Stop.STOPPED if self._cancelled else Stop.TIME_LIMIT
                    yield replace(
                        last, stop=stop, seconds=last.seconds + time.perf_counter() - began
                    )
                return
            seconds += time.perf_counter() - began
            last = replace(
                cycle,
                number=first + count,
                method=settings.method,
                seconds=earlier + seconds,
                stop=cycle.stop or (Stop.CYCLE_LIMIT if count == settings.max_cycles else None),
            )
            yield last
            if last.stop:
                return

    def _checkpoint(self) -> None:
        if self._cancelled or time.perf_counter() > self._deadline:
            raise _Interrupted


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
