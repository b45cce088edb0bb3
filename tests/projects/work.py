"""A workspace with one of everything that a project can hold."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import potgui
from potgui.data import edits
from potgui.data.dataset import Dataset
from potgui.data.roles import Role
from potgui.learn.typed.records import TypedModel
from potgui.workspace import Workspace


def lab_file(path):
    random = np.random.default_rng(0)
    t, c = random.uniform(290, 370, 24).round(1), random.uniform(0.1, 2, 24).round(2)
    lot = np.tile(["A", '<b>é"', "C"], 8)
    y = 2 + 0.05 * t * c + 3 * (lot == "C") + random.normal(0, 0.05, 24)
    when = pd.date_range("2024-03-01", periods=24, freq="7h")
    frame = pd.DataFrame(
        {"when": when, "T (K)": t, "c": c, "lot": lot, "note": None, "y": y.round(3)}
    )
    frame = frame.astype({"c": object})
    frame.loc[3, "c"], frame.loc[5, "T (K)"], frame.loc[0, "note"] = "<0.05", -9999, "first"
    Path(path).write_text("Run 7\n\n" + frame.to_csv(index=False), encoding="utf-8")
    return path


def searched(workspace):
    return workspace.showing(workspace.run().finished(lambda: None))


def everything(path):
    data = Dataset.of(potgui.read_table(lab_file(path)))
    for edit in (
        edits.TreatAsGap("T", -9999),
        edits.Rename("c", "conc `x`"),
        edits.SetUnit("y", "g"),
        edits.SetCell("conc `x`", 3, "0.04"),
        edits.FillDown("note"),
        edits.Derive("u", "1/T^(1/2)"),
        edits.Exclude(frozenset({3})),
        edits.SetRole(("note",), Role.IGNORED),
    ):
        data = data.edited(edit)
    workspace = Workspace(data)
    model = TypedModel("a*b*exp(-k/T)*`conc ``x```^n + d", {"d": 2.0}, {"n": (0.0, None)})
    workspace = workspace.fit_typed(model, lambda: None)
    workspace = workspace.edited(workspace.result.through_origin())
    workspace = searched(
        replace(
            Workspace(data, earlier=workspace.fits),
            settings=replace(workspace.settings, method="polynomial"),
        )
    )
    return workspace.edited(workspace.result.add("when").prune("u", multiples=True))
