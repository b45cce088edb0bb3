"""Put the tables of several files under one another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from potgui.data.reading.names import distinct
from potgui.data.table import ReadOptions, Table
from potgui.errors import PotguiError
from potgui.lazy import pd

_FILE_COLUMN = "file"


def stack(tables: Sequence[Table], paths: Sequence[Path]) -> Table:
    first = tables[0]
    for table in tables[1:]:
        _check_same_columns(first, table)
    frames = [table.frame for table in tables]
    for name in first.frame.columns:
        frames = _with_one_type(frames, name, tables)
    frame = pd.concat(frames, ignore_index=True)
    names = [path.name for path in paths]
    labels = names if len(set(names)) == len(names) else [str(path) for path in paths]
    sizes = [len(table.frame) for table in tables]
    file_column = distinct([*frame.columns, _FILE_COLUMN])[-1]
    frame = pd.concat([frame, pd.Series(np.repeat(labels, sizes), name=file_column)], axis=1)
    marks: dict[str, dict[int, str]] = {}
    for table, start in zip(tables, np.cumsum([0, *sizes]).tolist(), strict=False):
        for name, marked in table.marks.items():
            marks.setdefault(name, {}).update({start + row: text for row, text in marked.items()})

    readings = [(table.name, table.reading) for table in tables if table.reading]
    model = readings[0][1]
    differing = {
        option.name: None
        for option in fields(ReadOptions)
        if len({getattr(each.used, option.name) for _, each in readings}) > 1
    }
    reading = replace(
        model,
        paths=tuple(paths),
        used=replace(model.used, **differing),
        summary=f"{len(frame):,} rows from {len(tables)} files; the first: {model.summary}",
        notes=tuple(f"{name}: {note}" for name, each in readings for note in each.notes),
        questions=tuple(
            replace(question, text=f"{name}: {question.text}")
            for name, each in readings
            for question in each.questions
        ),
    )
    units = {name: unit for table in tables for name, unit in table.units.items()}
    title = f"{first.name} and {len(tables) - 1} more"
    return Table(frame, units, title, first.unnamed, marks, reading)


def _check_same_columns(first: Table, other: Table) -> None:
    if odd := sorted(set(first.frame.columns) ^ set(other.frame.columns)):
        raise PotguiError(
            f"{other.name} cannot be stacked under {first.name}:"
            f" only one of them has the column {odd[0]!r}."
        )
    for name, unit in first.units.items():
        if other.units.get(name, unit) != unit:
            raise PotguiError(
                f"{other.name} cannot be stacked under {first.name}:"
                f" {name} is in {other.units[name]} there and in {unit} here."
            )


def _with_one_type(
    frames: list[pd.DataFrame], name: str, tables: Sequence[Table]
) -> list[pd.DataFrame]:
    """A column that is empty in one file takes its type from the others."""
    if len({frame[name].dtype for frame in frames}) == 1:
        return frames
    filled = {
        frame[name].dtype: table.name
        for frame, table in zip(frames, tables, strict=True)
        if frame[name].notna().any()
    }
    if len(filled) > 1:
        one, other, *_ = filled.values()
        raise PotguiError(
            f"{other} cannot be stacked under {one}: {name} holds another kind of value"
            " (numbers, dates or text)."
        )
    dtype = next(iter(filled), float)
    return [frame.astype({name: dtype}) for frame in frames]
