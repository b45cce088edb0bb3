"""The program's immutable records as JSON, and back. Their annotations say what a file may hold.

So the fields of these records are the project format: changing one needs a new format version.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from potgui.data import edits
from potgui.data.dataset import Dataset, Edit
from potgui.data.roles import Role
from potgui.data.table import Table
from potgui.formula import tree
from potgui.formula.tree import FUNCTIONS, Call, Expr
from potgui.lazy import pd
from potgui.learn.origin import Origin
from potgui.learn.problem import Problem
from potgui.learn.pruning import Cut
from potgui.learn.records import Ban, Cycle, Model, Stop
from potgui.project.arrays import Arrays
from potgui.result import Result
from potgui.streaming import StreamResult

# Where a field can hold several kinds of record, each says its "kind".
KINDS: dict[Any, tuple[type, ...]] = {
    Expr: (tree.Number, tree.Column, tree.Level, tree.Sum, tree.Product, tree.Power, tree.Call),
    Ban: (Ban, Cut, Origin),
    Result: (Result, StreamResult),
    Edit: (
        *(edits.SetRole, edits.Rename, edits.SetUnit, edits.Derive),
        *(edits.TreatAsGap, edits.FillDown, edits.SetCell, edits.Exclude),
    ),
}
# Records that several others share stand once in a list, and are named by their place in it.
LISTS: dict[Any, str] = {
    Table: "tables",
    Edit: "edits",
    Dataset: "datasets",
    Problem: "problems",
    Expr: "terms",
    Model: "models",
    Cycle: "cycles",
    Result: "results",
}
_FAMILIES = {kind: family for family, kinds in KINDS.items() for kind in kinds}
_NOT_FINITE = ("nan", "inf", "-inf")


@cache
def layout(kind: type) -> dict[str, Any]:
    """The saved fields of a record, with their types."""
    hints = get_type_hints(kind, localns={"DataFrame": pd.DataFrame})
    return {f.name: hints[f.name] for f in fields(kind) if f.metadata.get("saved", True)}


class Writer:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self._places: dict[int, int] = {}

    def plain(self, value: Any, in_term: bool = False) -> Any:
        """The parts of a term are written out inside it."""
        match value:
            case None | bool() | str():
                return value
            case Integral():
                return int(value)
            case Fraction():
                return str(value)
            case Real():
                return float(value) if math.isfinite(value) else str(value)
            case Path():
                return value.as_posix()
            case pd.Timestamp():
                return value.isoformat()
            case pd.DataFrame():
                return self._arrays.stored_frame(value)
            case np.ndarray():
                return self._arrays.stored(value)
            case Mapping():
                return [[self.plain(key), self.plain(part)] for key, part in value.items()]
            case frozenset():
                return [self.plain(part) for part in sorted(value)]
            case tuple() | list():
                return [self.plain(part, in_term) for part in value]
        family = _FAMILIES.get(type(value), type(value))
        if in_term or family not in LISTS:
            return self._record(value, family)
        if id(value) not in self._places:
            record, listed = self._record(value, family), self.lists[LISTS[family]]
            self._places[id(value)] = len(listed)
            listed.append(record)
        return self._places[id(value)]

    def _record(self, value: Any, family: type) -> dict[str, Any]:
        kind: type = type(value)
        record = {"kind": kind.__name__} if family in KINDS else {}
        return record | {n: self.plain(getattr(value, n), family is Expr) for n in layout(kind)}


class Reader:
    """Raises a TypeError, a LookupError or a ValueError where the JSON is not as it should be."""

    def __init__(self, lists: Mapping[str, list[Any]], arrays: Arrays) -> None:
        self._lists, self._arrays = lists, arrays
        self._built: dict[tuple[str, int], Any] = {}

    def built(self, plain: Any, hint: Any, in_term: bool = False) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            return self._either(plain, parts, in_term)
        if origin:
            return self._collection(_as(list, plain), origin, parts, in_term)
        if hint in _FAMILIES and hint not in KINDS:  # one kind of its family
            return _as(hint, self.built(plain, _FAMILIES[hint], in_term))
        if hint in LISTS and not in_term:
            if (key := (LISTS[hint], _as(int, plain))) not in self._built:
                self._built[key] = self._record(self._lists[key[0]][key[1]], hint)
            return self._built[key]
        if hint in KINDS or is_dataclass(hint):
            return self._record(plain, hint)
        return self._single(plain, hint)

    def _either(self, plain: Any, hints: tuple[Any, ...], in_term: bool) -> Any:
        *others, last = (hint for hint in hints if hint is not type(None) or plain is None)
        for hint in others:
            with suppress(TypeError, ValueError):
                return self.built(plain, hint, in_term)
        return self.built(plain, last, in_term)

    def _collection(
        self, items: list[Any], kind: Any, hints: tuple[Any, ...], in_term: bool
    ) -> Any:
        if kind in (dict, Mapping):
            return {self.built(key, hints[0]): self.built(part, hints[1]) for key, part in items}
        each = hints[:1] * len(items) if kind is frozenset or hints[-1] is ... else hints
        return kind(self.built(item, hint, in_term) for item, hint in zip(items, each, strict=True))

    def _record(self, plain: Any, family: Any) -> Any:
        given, kind = dict(_as(dict, plain)), family
        if family in KINDS:
            kind = {kind.__name__: kind for kind in KINDS[family]}[given.pop("kind")]
        if given.keys() != (hints := layout(kind)).keys():
            raise ValueError(f"a {kind.__name__} has the wrong fields")
        record = kind(
            **{name: self.built(given[name], hints[name], family is Expr) for name in hints}
        )
        if (
            isinstance(record, Call) and record.function not in FUNCTIONS
        ):  # it goes into exported code
            raise ValueError("a formula has an unknown function")
        return record

    def _single(self, plain: Any, hint: Any) -> Any:
        if hint is pd.DataFrame:
            return self._arrays.loaded_frame(plain)
        if hint is np.ndarray:
            return self._arrays.loaded(plain)
        if hint is float and (plain in _NOT_FINITE or type(plain) is int):
            return float(plain)
        if hint is Fraction:
            numerator, denominator = _as(str, plain).split("/")
            return Fraction(int(numerator), int(denominator))
        is_spelled = hint in (Path, pd.Timestamp, Role, Stop)
        return hint(_as(str, plain)) if is_spelled else _as(hint, plain)


def _as(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"a {type(value).__name__} stands for a {kind.__name__}")
    return value
