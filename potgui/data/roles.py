"""What each column is for, and the sensible first guess."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from potgui.data.table import Table

MOST_GUESSED_LEVELS = 20  # text with more different values than this labels rows, not groups

_COUNTER = re.compile(
    r"(|#|n|nr|no|num|number|i|idx|index|row|line|obs|observation|point|pt|record|rec|run|trial"
    r"|sample|scan|entry|item|count|counter|seq|order|unnamed:? ?\d*)[ _.]*(#|no|nr|num|number"
    r"|index|order)?\.?",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|uid|serial|barcode)|(rep|replicate|repeat)[ _.]*(#|no|nr|number)?\.?)"
    r"|.*[a-z](ID|Id)"
)
_UNCERTAINTY = re.compile(
    r"(?i)(.*[ _.-])?(%? ?r?sd|std|st ?dev|std[ _.]*(dev|err)\w*|sem|err|uncertainty|% ?cv"
    r"|standard (deviation|error))\.?|(±|\+/?-).*"
)
_BOOKKEEPING = re.compile(r"(?i)(n|run|trial|block|batch|lot|group|plate|well|day)[ _.]*(no|#)?\.?")
_TARGET = re.compile(r"y|target|response|output", re.IGNORECASE)


class Role(StrEnum):
    TARGET = "target"
    INPUT = "input"
    CATEGORY = "category"
    WEIGHT = "weight"
    DEVIATION = "standard deviation"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Roles:
    """A role for every column, and for those that start as ignored, the reason."""

    of: Mapping[str, Role]
    reasons: Mapping[str, str] = field(default_factory=dict)

    def having(self, *roles: Role) -> list[str]:
        return [name for name, role in self.of.items() if role in roles]

    @property
    def used(self) -> list[str]:
        return [name for name, role in self.of.items() if role is not Role.IGNORED]

    @property
    def target(self) -> str | None:
        return next(iter(self.having(Role.TARGET)), None)

    def ignoring(self, names: list[str], reason: str) -> Roles:
        ignored, reasons = dict.fromkeys(names, Role.IGNORED), dict.fromkeys(names, reason)
        return Roles({**self.of, **ignored}, {**self.reasons, **reasons})


def guess_roles(table: Table, chosen: Mapping[str, Role] | None = None) -> Roles:
    """Keep the roles that the user has `chosen`, and guess the others."""
    chosen = dict(chosen or {})
    names = list(table.frame.columns)
    for name in chosen:
        table.column(name)
    survey = _Survey(table)
    reasons = {n: why for n in names if n not in chosen and (why := survey.reason_to_ignore(n))}
    if Role.TARGET not in chosen.values():
        usable = [n for n in names if n in survey.numeric and n not in chosen and n not in reasons]
        if usable:
            chosen[_likely_target(usable, survey)] = Role.TARGET
    target = next((name for name, role in chosen.items() if role is Role.TARGET), None)
    free = [name for name in names if name not in chosen and name not in reasons]
    reasons |= survey.costly(free, target)

    def guess(name: str) -> Role:
        if name in reasons:
            return Role.IGNORED
        return Role.CATEGORY if survey.kinds[name] == "text" else Role.INPUT

    roles = {name: chosen.get(name) or guess(name) for name in names}
    if Role.INPUT not in roles.values():
        # With nothing else to explain the target, a counter is the input.
        for name in [name for name in reasons if reasons[name] == _ROW_COUNTER][:1]:
            roles[name] = Role.INPUT
            del reasons[name]
    return Roles(roles, reasons)


def _likely_target(usable: list[str], survey: _Survey) -> str:
    named = [name for name in usable if _TARGET.fullmatch(name)]
    if len(named) == 1 and not (named[0].lower() == "y" and {"z", "Z"} & set(usable)):
        # x, y and then more columns is a map: the measured value comes last.
        is_map = named[0] != usable[-1] and usable[usable.index(named[0]) - 1].lower() == "x"
        if not (is_map and named[0] != usable[0]):
            return named[0]
    filled = {name: survey.present(name).sum() for name in usable}
    full = [name for name in usable if 2 * filled[name] > max(filled.values())]
    measured = [
        name
        for name in full
        if not (_BOOKKEEPING.fullmatch(name) and survey.is_whole(name))
        and name not in survey.table.unnamed
    ]
    return (measured if len(measured) > 1 else full)[-1]


_ROW_COUNTER = "counts the rows"


class _Survey:
    """The facts about columns that the guesses rest on, gathered for all columns at once."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.kinds = {
            str(name): {"M": "date", "m": "date", "O": "text"}.get(dtype.kind, "number")
            for name, dtype in table.frame.dtypes.items()
        }
        names = [name for name, kind in self.kinds.items() if kind == "number"]
        part = table.frame if len(names) == len(self.kinds) else table.frame[names]
        values = part.to_numpy(float, na_value=np.nan).T
        finite = np.isfinite(values)
        lowest = values.min(axis=1, initial=np.inf, where=finite)
        highest = values.max(axis=1, initial=-np.inf, where=finite)
        self.numeric = dict(zip(names, values, strict=True))
        self.varies = dict(zip(names, highest > lowest, strict=True))
        self.finite = dict(zip(names, finite, strict=True))

    def present(self, name: str) -> np.ndarray:
        return (
            self.finite[name] if name in self.finite else self.table.frame[name].notna().to_numpy()
        )

    def is_whole(self, name: str) -> bool:
        return not np.any(self.numeric[name][self.finite[name]] % 1)

    def reason_to_ignore(self, name: str) -> str:
        has_header = len(self.table.unnamed) < len(self.kinds)
        if has_header and name in self.table.unnamed and not self.present(name).all():
            return "has no heading"
        if name not in self.numeric:
            column = self.table.frame[name]
            levels = column.nunique()
            if levels < 2:
                return "constant" if levels else "empty"
            if self.kinds[name] == "date" or levels <= min(MOST_GUESSED_LEVELS, column.count() / 2):
                return ""
            first = str(column.dropna().iloc[0])
            return f"holds text such as “{first}”" if first[:1].isdigit() else "labels the rows"
        if not self.varies[name]:
            return "constant" if self.finite[name].any() else "empty"
        if name not in self.table.units:
            values = self.numeric[name]
            like_index = name in self.table.unnamed or _COUNTER.fullmatch(name)
            if like_index and np.all(np.diff(values) == 1):
                return _ROW_COUNTER
            if _IDENTIFIER.fullmatch(name) and self.is_whole(name):
                return "an identifier"
        if len(self.numeric) > 2 and _UNCERTAINTY.fullmatch(name):
            return "looks like an uncertainty"
        return ""

    def costly(self, names: list[str], target: str | None) -> dict[str, str]:
        """The emptiest columns, as many as must go for half of the target's rows to remain."""
        if target is None or not names:
            return {}
        present = np.array([self.present(name) for name in names])[:, self.present(target)]
        if present.all():
            return {}
        fullest_first = np.argsort(-present.sum(axis=1), kind="stable")
        remaining = np.logical_and.accumulate(present[fullest_first]).mean(axis=1)
        return {
            names[i]: f"{1 - present[i].mean():.0%} empty, which would cost most of the rows"
            for i in fullest_first[1:][remaining[1:] < 0.5]
        }
