"""What is found out about the formula on screen, in the background, a stage at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from potgui import analysis
from potgui.analysis.choices import Alternative
from potgui.analysis.groups import grouping_columns
from potgui.analysis.prediction import Predictor
from potgui.analysis.residuals import Copy
from potgui.analysis.uncertainty import Statistics
from potgui.analysis.validation import HoldOut, Validation, validations
from potgui.analysis.verdict import verdict
from potgui.errors import PotguiError
from potgui.formula.tree import Expr
from potgui.gui.jobs import Job, StagedJob
from potgui.lazy import pd
from potgui.learn.records import Model
from potgui.parallel import Checkpoint
from potgui.result import Result

AT_RANDOM = HoldOut()
Finished = dict[HoldOut, Validation]


@dataclass(frozen=True, eq=False)
class Findings:
    """Those from `alternatives` on take longer, and are empty until they are ready."""

    result: Result
    predictor: Predictor
    statistics: Statistics
    constants: pd.DataFrame
    rows: pd.DataFrame
    copies: list[Copy]
    groupings: list[str]  # the columns that could name groups
    alternatives: list[Alternative] = field(default_factory=list)
    validation: Validation | None = None
    stability: Mapping[Expr, float] = field(default_factory=dict)
    refusal: str = ""  # why there is no validation

    @property
    def verdict(self) -> str:
        if not self.validation:
            return self.refusal
        parts = self.statistics, self.validation, self.stability, self.alternatives
        return verdict(self.result, *parts)


class Checks(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.findings: Findings | None = None
        self.hold_out = AT_RANDOM
        self.job: StagedJob | None = None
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
        if self.job:
            self.job.cancel()
        result, self.job = self._result, None
        if not (result and self.findings and self.findings.result.problem is result.problem):
            self.findings = None
        if result:
            if self.hold_out.by and self.hold_out.by not in result.problem.table.frame:
                self.hold_out = AT_RANDOM
            own = self._finished.setdefault(result, self._known(result.model))
            searched = self._known(result.cycles[-1].model)
            self.job = StagedJob(self, partial(_stages, result, self.hold_out, own, searched))
            self.job.delivered.connect(self._delivered)
            self.job.failed.connect(self._failed)
            self.job.finished.connect(self.job.deleteLater)
            self.job.start()
        self.changed.emit()

    def _known(self, model: Model) -> Finished:
        """A pin or an undo makes another result of the same model."""
        return next((known for one, known in self._finished.items() if one.model is model), {})

    def _delivered(self, job: Job, findings: Findings | None) -> None:
        if job is self.job:
            self.findings, self.job = findings or self.findings, self.job if findings else None
            self.changed.emit()

    def _failed(self, job: Job, error: BaseException) -> None:
        if job is self.job:
            self.job = None
            self.failed.emit(error)


def _stages(
    result: Result, hold_out: HoldOut, own: Finished, searched: Finished, checkpoint: Checkpoint
) -> Iterator[Findings]:
    """The quick findings first. `own` and `searched` keep the finished validations."""
    fit = (predictor := Predictor(result)).fit
    predictor.is_outside(predictor.settings())  # which finds the inputs' ranges once, and here
    findings = Findings(
        result,
        predictor,
        analysis.statistics(result, fit),
        analysis.constants(result, fit=fit),
        analysis.diagnostics(result, fit),
        analysis.near_copies(result),
        grouping_columns(result.problem),
        validation=own.get(hold_out),
    )
    terms = [term for term in result.model.terms if not result.was_typed(term)]

    def shares(validation: Validation) -> dict[Expr, float]:
        return {term: validation.stability(term) for term in terms}

    if AT_RANDOM in searched:
        findings = replace(findings, stability=shares(searched[AT_RANDOM]))
    yield findings
    yield (findings := replace(findings, alternatives=analysis.alternatives(result, checkpoint)))
    try:
        for validation in _rounds(result, hold_out, own, checkpoint):
            yield (findings := replace(findings, validation=validation))
        if terms and result.is_searched:
            for validation in _rounds(result.unedited, AT_RANDOM, searched, checkpoint):
                yield replace(findings, stability=shares(validation))
    except PotguiError as error:
        yield replace(findings, refusal=f"It cannot be checked on held-out rows. {error}")


def _rounds(
    result: Result, hold_out: HoldOut, finished: Finished, checkpoint: Checkpoint
) -> Iterator[Validation]:
    if hold_out in finished:
        yield finished[hold_out]
        return
    for validation in validations(result, hold_out, checkpoint):
        yield validation
    finished[hold_out] = validation
