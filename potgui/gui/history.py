"""Undo and redo, as earlier and later workspaces."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from potgui.workspace import Workspace

MOST_STEPS = 100


class Step(NamedTuple):
    label: str
    workspace: Workspace


class History:
    def __init__(self) -> None:
        self.now = Workspace()
        self.past: deque[Step] = deque(maxlen=MOST_STEPS)
        self.future: deque[Step] = deque()

    @property
    def works(self) -> dict[object, Workspace]:
        """Each table that undo or redo can reach, as it last was; the one on screen comes first."""
        steps = (*reversed(self.past), *self.future)
        latest = {self.now.work: self.now}
        for _, workspace in steps:
            latest.setdefault(workspace.work, workspace)
        return latest

    def record(self, label: str, workspace: Workspace) -> None:
        if self.now.data:  # the empty window is not worth going back to
            self.past.append(Step(label, self.now))
        self.future.clear()
        self.now = workspace

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: deque[Step], destination: deque[Step]) -> None:
        if source:
            label, workspace = source.pop()
            destination.append(Step(label, self.now))
            self.now = workspace
