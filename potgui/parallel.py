"""Sharing like pieces of work among the processor's cores, where that pays."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Checkpoint = Callable[[], None]

WORTH_SHARING = 2.5  # seconds of work; starting the other processes takes about one
MOST_PROCESSES = 5
POLL_SECONDS = 0.05
_processes = 1


def use_all_cores() -> None:
    """For potgui's own program alone: each new process would run a user's script again."""
    global _processes
    multiprocessing.freeze_support()
    _processes = min(os.cpu_count() or 1, MOST_PROCESSES)


def shared_out(
    work: Callable[..., Outcome],
    items: Sequence[Item],
    checkpoint: Checkpoint = lambda: None,
    is_light: bool = True,
) -> Iterator[Outcome]:
    """`work(item, checkpoint)` for each, in order. Only what `is_light` is copied elsewhere."""
    began = time.perf_counter()
    for done, item in enumerate(items):
        rest = items[done:]
        expected = done and (time.perf_counter() - began) / done * len(rest)
        if is_light and min(_processes, len(rest)) > 1 and expected > WORTH_SHARING:
            yield from _in_processes(work, rest, checkpoint)
            return
        yield work(item, checkpoint)


def _in_processes(
    work: Callable[..., Outcome], items: Sequence[Item], checkpoint: Checkpoint
) -> Iterator[Outcome]:
    # Unlike an executor, a pool ends its processes in mid-work when the checkpoint raises.
    context = multiprocessing.get_context("spawn")
    with context.Pool(min(_processes, len(items)), _step_back) as pool:
        for promise in [pool.apply_async(work, (item, _go_on)) for item in items]:
            while not promise.ready():
                checkpoint()
                promise.wait(POLL_SECONDS)
            yield promise.get()


def _step_back() -> None:
    """Ctrl+C is for the main process, and its window comes first on the cores."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(15)


def _go_on() -> None:
    pass
