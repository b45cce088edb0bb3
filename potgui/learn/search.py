"""Running a method: numbering its cycles, and ending it at a limit."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from threadpoolctl import ThreadpoolController

from potgui.errors import PotguiError
from potgui.learn.auto import auto
from potgui.learn.laws.method import laws
from potgui.learn.paper import construction
from potgui.learn.paper.expansions import expansion
from potgui.learn.paper.incremental import incremental
from potgui.learn.polynomial import polynomial
from potgui.learn.records import Cycle, Stop
from potgui.learn.settings import EXPANSIONS
from potgui.learn.task import Task

Method = Callable[[Task], Iterator[Cycle]]
METHODS: dict[str, Method] = {
    "auto": auto,
    "laws": laws,
    "polynomial": polynomial,
    "joint": construction.joint,
    "potentials": construction.potentials,
    "correlation": construction.correlation,
    "lms": construction.lms,
    "incremental": incremental,
    **dict.fromkeys(EXPANSIONS, expansion),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise PotguiError(f"There is no method “{name}”. Use one of {', '.join(METHODS)}.")
    return METHODS[name]


class _Interrupted(Exception):
    pass


class Search:
    """An iterable of cycles whose last one says why it stopped. Time between cycles is free.

    A search that ends in mid-cycle yields its last cycle again, with the reason.
    """

    def __init__(
        self, task: Task, after: Cycle | None = None, method: Method | None = None
    ) -> None:
        """`method` stands in for the one that the settings name."""
        self._method = method or method_named(task.settings.method)
        self.on_checkpoint: Callable[[], object] = task.checkpoint
        self._task = task
        self._after = after
        self._deadline = float("inf")

    def __iter__(self) -> Iterator[Cycle]:
        settings = self._task.settings
        cycles = self._method(replace(self._task, checkpoint=self._checkpoint))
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
                    yield replace(
                        last,
                        stop=Stop.TIME_LIMIT,
                        seconds=last.seconds + time.perf_counter() - began,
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
        self.on_checkpoint()
        if time.perf_counter() > self._deadline:
            raise _Interrupted


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
