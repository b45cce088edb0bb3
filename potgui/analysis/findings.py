"""All that is found out about a result, a stage at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from potgui.analysis.choices import Alternative, alternatives
from potgui.analysis.groups import grouping_columns
from potgui.analysis.prediction import Predictor
from potgui.analysis.residuals import Copy, Lone, diagnostics, lone_value, near_copies
from potgui.analysis.uncertainty import Statistics, constants, statistics
from potgui.analysis.validation import AT_RANDOM, Count, HoldOut, Validation, validations
from potgui.analysis.verdict import verdict
from potgui.errors import PotguiError
from potgui.formula.tree import Expr
from potgui.parallel import Checkpoint
from potgui.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame

Finished = dict[HoldOut, Validation]


@dataclass(frozen=True, eq=False)
class Findings:
    """Those from `alternatives` on take longer, and are empty until they are ready."""

    result: Result
    predictor: Predictor
    statistics: Statistics
    constants: DataFrame
    rows: DataFrame
    lone: Lone | None
    copies: list[Copy]
    groupings: list[str]  # the columns that could name groups
    alternatives: list[Alternative] = field(default_factory=list)
    validation: Validation | None = None
    stability: Mapping[Expr, float] = field(default_factory=dict)
    refusal: str = ""  # why there is no validation

    @classmethod
    def of(cls, result: Result) -> Findings:
        """The quick ones."""
        fit = (predictor := Predictor(result)).fit
        predictor.is_outside(predictor.settings())  # which finds the inputs' ranges once, and here
        return cls(
            result,
            predictor,
            statistics(result, fit),
            constants(result, fit=fit),
            rows := diagnostics(result, fit),
            lone_value(result.problem, rows.index[rows["outlier"]]),
            near_copies(result),
            grouping_columns(result.problem),
        )

    @property
    def verdict(self) -> str:
        if not self.validation:
            return self.refusal
        parts = self.statistics, self.validation, self.stability, self.alternatives
        return verdict(self.result, *parts)


def stages(
    result: Result,
    hold_out: HoldOut,
    own: Finished,
    searched: Finished,
    count: Count,
    checkpoint: Checkpoint,
) -> Iterator[Findings]:
    """`own` and `searched` keep the finished validations: of the result, and before its edits."""
    findings = replace(Findings.of(result), validation=own.get(hold_out))
    if AT_RANDOM in searched:
        findings = replace(findings, stability=searched[AT_RANDOM].stabilities(result))
    yield findings
    yield (findings := replace(findings, alternatives=alternatives(result, checkpoint)))
    try:
        for validation in _rounds(result, hold_out, own, count, checkpoint):
            yield (findings := replace(findings, validation=validation))
        if result.found_terms:
            for validation in _rounds(result.unedited, AT_RANDOM, searched, count, checkpoint):
                yield replace(findings, stability=validation.stabilities(result))
    except PotguiError as error:
        yield replace(findings, refusal=f"It cannot be checked on held-out rows. {error}")


def _rounds(
    result: Result, hold_out: HoldOut, finished: Finished, count: Count, checkpoint: Checkpoint
) -> Iterator[Validation]:
    if hold_out in finished:
        yield finished[hold_out]
        return
    for validation in validations(result, hold_out, checkpoint, count):
        yield validation
    finished[hold_out] = validation
