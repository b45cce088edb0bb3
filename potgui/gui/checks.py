"""What is found out about the formula on screen, in the background, a stage at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from potgui.analysis.findings import Findings, Finished, stages
from potgui.analysis.validation import AT_RANDOM, Count, HoldOut, Validation
from potgui.gui.jobs import StagedJob, Worker
from potgui.learn.records import Model
from potgui.parallel import Checkpoint
from potgui.result import Result


class Checks(Worker):
    changed = Signal()
    counted = Signal(int, int)  # the folds that are done, and all

    def __init__(self, parent: QObject, on_failure: Callable[[Exception], object]) -> None:
        super().__init__(parent, on_failure)
        self.findings: Findings | None = None
        self.hold_out = AT_RANDOM
        self._result: Result | None = None
        self._finished: WeakKeyDictionary[Result, Finished] = WeakKeyDictionary()

    @property
    def current(self) -> Findings | None:
        """`findings` stay until the next arrive, so that plots do not flicker; these do not."""
        return self.findings if self.findings and self.findings.result is self._result else None

    def validation_of(self, result: Result) -> Validation | None:
        return self._known(result.model).get(self.hold_out)

    def follow(self, result: Result | None) -> None:
        if result is not self._result:
            self._result = result
            self._restart()

    def set_hold_out(self, hold_out: HoldOut) -> None:
        if hold_out != self.hold_out:
            self.hold_out = hold_out
            self._restart()

    def _restart(self) -> None:
        self.cancel()
        result = self._result
        if not (result and self.findings and self.findings.result.problem is result.problem):
            self.findings = None
        if result:
            if self.hold_out.by and self.hold_out.by not in result.problem.table.frame:
                self.hold_out = AT_RANDOM
            self.start(StagedJob(self.stages(result, self.counted.emit)), self._show)
        self.changed.emit()

    def stages(
        self, result: Result, count: Count = lambda done, total: None
    ) -> Callable[[Checkpoint], Iterator[Findings]]:
        """To run on any thread. They use the validations that are finished, and add to them."""
        own = self._finished.setdefault(result, self._known(result.model))
        searched = self._known(result.cycles[-1].model)
        return partial(stages, result, self.hold_out, own, searched, count)

    def _known(self, model: Model) -> Finished:
        """A pin or an undo makes another result of the same model."""
        return next((known for one, known in self._finished.items() if one.model is model), {})

    def _show(self, findings: Findings | None) -> None:
        if findings:
            self.findings = findings
        else:
            self.cancel()
        self.changed.emit()
