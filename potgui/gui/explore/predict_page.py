"""Predictions for typed values or for a second file."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QFileDialog

from potgui.analysis.findings import Findings
from potgui.analysis.prediction import Input, Predictor
from potgui.data.reading import read_table
from potgui.data.table import Table
from potgui.errors import PotguiError
from potgui.formula.digits import interval_text, to_uncertainty
from potgui.gui import files
from potgui.gui.document import Document
from potgui.gui.explore import point
from potgui.gui.pages import Page
from potgui.gui.sheet import Sheet
from potgui.gui.widgets import STRETCH, Caption, button, column, row
from potgui.lazy import pd
from potgui.learn.new_rows import new_columns
from potgui.wording import counted

MOST_INPUTS_FIRST = 3
BESIDE_VALUE = [
    ("95% interval", "The confidence interval: where the true value lies."),
    ("New measurement", "The prediction interval: where 19 new measurements in 20 fall."),
    ("", "Outside the data, the formula is untested."),
]


class PredictPage(Page):
    purpose = "Predictions with their intervals, for values that you type or for a second file."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.sheet, self.note = Sheet("Predictions"), Caption()
        self.sheet.edited.connect(self._typed)
        self.table = Table(pd.DataFrame())  # the rows to predict
        self.predictions = pd.DataFrame()
        self._inputs: list[Input] = []
        self._cleared = self.table
        self.clear = button("Clear", "Remove all rows, or bring them back.", self._clear)
        document.opened.connect(self._forget)
        top = row(
            button(
                "Open a file…", "Predict each row of a file with the same columns.", self._choose
            ),
            self.clear,
            self.note,
            STRETCH,
            button("Copy table", "Copy the predictions for a spreadsheet.", self.sheet.copy),
        )
        self.set_content(column(top, self.sheet))

    def open_file(self, path: Path, **options: Any) -> None:
        files.read_or_ask(
            self.document,
            lambda progress: read_table(path, progress=progress, **options),
            self._show_table,
            partial(self.open_file, path, **options),
        )

    def show_findings(self, findings: Findings) -> None:
        predictor, problem = findings.predictor, findings.result.problem
        self._inputs = list(predictor.inputs.values())
        if not self._inputs:
            self.show_hint(point.NO_INPUT)
            return
        try:
            frame = self._with_inputs(predictor)
            self.predictions = predictor.table(replace(self.table, frame=frame))
            outside = int(self.predictions["outside"].sum())
            source = f"{self.table.name} · {counted(len(frame), 'row')}"
            facts = [source if self.table.name else "Click a cell and type a value"]
            self.note.setText(" · ".join(facts + [f"{outside:,} {point.OUTSIDE}"] * bool(outside)))
        except PotguiError as error:
            frame = self.predictions = pd.DataFrame()
            self.note.setText(f"{self.table.name}: {error}")

        def texts(place: int) -> list[str]:
            if place == len(frame):
                return [""] * (len(self._inputs) + 1 + len(BESIDE_VALUE))
            cells = [_cell_text(frame[one.name].iloc[place]) for one in self._inputs]
            return self._arranged(cells, _prediction_texts(self.predictions.iloc[place]))

        names = [*predictor.inputs, problem.target]
        headings = [(problem.title(name), "") for name in names]
        headings = self._arranged(headings[:-1], [headings[-1], *BESIDE_VALUE])
        self.sheet.show_lazily(headings, len(frame) + 1, texts, self._by_column, words=())

    def _arranged(self, inputs: list[Any], outputs: list[Any]) -> list[Any]:
        """Many inputs would push the predictions out of sight."""
        return outputs + inputs if len(inputs) > MOST_INPUTS_FIRST else inputs + outputs

    @property
    def _by_column(self) -> dict[int, Input]:
        columns = self._arranged(self._inputs, [None] * (1 + len(BESIDE_VALUE)))
        return {place: one for place, one in enumerate(columns) if one}

    def _with_inputs(self, predictor: Predictor) -> pd.DataFrame:
        """A typed row is empty where nothing has been typed; a file must have what is needed."""
        frame, names = self.table.frame, list(predictor.inputs)
        missing = [name for name in names if name not in frame]
        if self.table.name:
            columns = new_columns(predictor.result.problem, self.table, missing)[0]
            return frame.join(pd.DataFrame({n: columns[n] for n in missing}))
        kinds = {name: predictor.inputs[name].values.dtype for name in missing}
        return frame.reindex(columns=[*frame, *missing]).astype(kinds)

    def _typed(self, place: int, column: int, text: str) -> None:
        one = self._by_column[column]
        if not (findings := self.document.checks.findings):
            return
        try:
            value = point.typed_setting(one, text) if text.strip() else np.nan
            frame = self._with_inputs(findings.predictor)
        except PotguiError as error:
            self.document.report(error)
            return
        frame = frame.reindex(range(max(len(frame), place + 1)))
        frame[one.name] = frame[one.name].astype(one.values.dtype)
        frame.loc[place, one.name] = value
        self._show_table(replace(self.table, frame=frame))

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Predict for a file")[0]:
            self.open_file(Path(name))

    def _clear(self) -> None:
        shown = self._cleared if self.table.frame.empty else Table(pd.DataFrame())
        self._cleared = self.table
        self._show_table(shown)

    def _forget(self) -> None:
        self._cleared = Table(pd.DataFrame())
        self._show_table(self._cleared)

    def _show_table(self, table: Table) -> None:
        self.table = table
        can_return = table.frame.empty and not self._cleared.frame.empty
        self.clear.setText("Undo clear" if can_return else "Clear")
        self.document.tell(None)
        self.refresh()


def _cell_text(value: Any) -> str:
    return "" if pd.isna(value) else f"{value:.12g}" if isinstance(value, float) else str(value)


def _prediction_texts(row: pd.Series) -> list[str]:
    if np.isnan(row["predicted"]):
        return [""] * (1 + len(BESIDE_VALUE))
    sure = row["confidence_low"], row["confidence_high"]
    return [
        to_uncertainty(row["predicted"], (sure[1] - sure[0]) / 4),
        interval_text(*sure),
        interval_text(row["prediction_low"], row["prediction_high"]),
        "outside" * bool(row["outside"]),
    ]
