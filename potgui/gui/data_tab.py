"""The table: how it was read, its cells, and the edits to its rows and columns."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QSplitter, QToolButton

from potgui.data.dataset import Edit
from potgui.data.edits import Derive, Exclude, Rename, SetUnit
from potgui.data.reading.units import split_unit
from potgui.formula.tree import Expr
from potgui.gui import files
from potgui.gui.columns_panel import role_menu
from potgui.gui.document import Document
from potgui.gui.file_actions import FileActions
from potgui.gui.follow import sole_file
from potgui.gui.formula_edit import FormulaEdit
from potgui.gui.reading_panel import ReadingPanel
from potgui.gui.table_model import TableModel
from potgui.gui.table_view import TableView
from potgui.gui.widgets import STRETCH, Label, Panel, boxed, button, column, described, row

SHOWN_NOTES = 2


class DataTab(Panel):
    def __init__(self, document: Document, actions: FileActions) -> None:
        super().__init__(document)
        self.summary, self.notes = Label(wrap=True), Label(wrap=True)
        self.sheet = described(QComboBox(), "The sheet of the workbook to read.", name="Sheet")
        self.sheet.textActivated.connect(lambda sheet: files.reread(document, sheet=sheet))
        self.show_raw = described(
            QToolButton(), "See the file beside the table, and change how it is read."
        )
        self.show_raw.setText("Raw lines")
        self.show_raw.setCheckable(True)
        self.reload, self.follow, self.save = QToolButton(), QToolButton(), QToolButton()
        self.follow.setDefaultAction(actions.follow)
        self.reload.setDefaultAction(actions.reload)
        self.save.setDefaultAction(actions.save_table)
        self.reading = ReadingPanel(document)
        self.reading.hide()
        self.show_raw.toggled.connect(self.reading.setVisible)

        self.model = TableModel(document)
        self.view = TableView(document, self.model)
        header = self.view.horizontalHeader()
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_roles)
        beside = QSplitter(childrenCollapsible=False)
        beside.addWidget(self.reading)
        beside.addWidget(self.view)
        beside.setSizes([1000, 1000])

        self.name = described(
            QLineEdit(placeholderText="select a cell"),
            "Rename the selected column.",
            name="Column name",
        )
        self.unit = described(
            QLineEdit(placeholderText="none"), "The unit of the selected column.", name="Unit"
        )
        self.unit.setMaximumWidth(80)
        self.name.editingFinished.connect(self._rename)
        self.unit.editingFinished.connect(self._set_unit)
        self.exclude = button(
            "Exclude rows",
            "Leave the selected rows out of the fit, or take them back.",
            self._exclude,
        )
        self.deriving = button("New column…", "Compute a column from the others.", lambda: None)
        self.deriving.setCheckable(True)

        self.new_name = described(QLineEdit(placeholderText="Name"), name="Name of the new column")
        self.new_name.setMaximumWidth(140)
        self.new_formula = FormulaEdit("Formula, such as 1/T or log(c)", self._parse)
        self.new_formula.accepted.connect(self._derive)
        self.derive = button("Add column", "Add the column to the table.", self._derive)
        derivation = row(self.new_name, self.new_formula, self.derive)
        for widget in (self.new_name, self.derive):
            derivation.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        form = boxed(derivation)
        form.hide()
        self.deriving.toggled.connect(form.setVisible)
        self.deriving.toggled.connect(lambda on: on and self.new_name.setFocus())

        top = row(
            self.summary,
            self.sheet,
            self.show_raw,
            self.reload,
            self.follow,
            self.save,
            grow=self.summary,
        )
        tools = row(
            Label("Column"),
            self.name,
            Label("Unit"),
            self.unit,
            STRETCH,
            self.exclude,
            self.deriving,
        )
        self.setLayout(column(top, self.notes, beside, tools, form, grow=beside, margin=8))

    def sources(self) -> tuple[object, ...]:
        return self.document.data, self.document.notice

    def refresh(self) -> None:
        if (data := self.document.data) is None:
            return
        frame, reading = data.table.frame, data.source.reading
        size = f"{len(frame):,} rows × {len(frame.columns):,} columns"
        self.summary.setText(reading.summary if reading else f"{size}, simulated")
        notes = reading.notes if reading else ()
        more = f" ({len(notes) - SHOWN_NOTES} more: point here)" * (len(notes) > SHOWN_NOTES)
        self.notes.say(" ".join(notes[:SHOWN_NOTES]) + more)
        described(self.notes, "\n".join(notes))
        self.sheet.clear()
        self.sheet.addItems(reading.sheets if reading else ())
        self.sheet.setCurrentText(str(reading.used.sheet) if reading else "")
        self.sheet.setVisible(self.sheet.count() > 1)
        self.show_raw.setChecked(self.show_raw.isChecked() and reading is not None)
        self.show_raw.setVisible(reading is not None)
        self.reload.setVisible(bool(reading and reading.paths))
        self.follow.setVisible(sole_file(data) is not None)
        self.save.setVisible(self.reload.isHidden())
        self.new_formula.set_names(frame.columns)
        self.model.show(data)
        for place, dtype in enumerate(frame.dtypes):
            if dtype.kind == "M":
                self.view.setColumnWidth(place, self.fontMetrics().horizontalAdvance("0" * 21))
        self.view.viewport().update()
        self.view.horizontalHeader().viewport().update()
        self._show_selection()

    def _selected_name(self) -> str | None:
        ranges = self.view.selectionModel().selection()
        is_one = ranges.count() == 1 and ranges.at(0).width() == 1
        return self.model.names[ranges.at(0).left()] if is_one else None

    def _selected_rows(self) -> list[range]:
        ranges = self.view.selectionModel().selection()
        return [
            range(part.top(), part.bottom() + 1) for part in map(ranges.at, range(ranges.count()))
        ]

    def _all_excluded(self) -> bool:
        data, rows = self.model.dataset, self._selected_rows()
        return bool(data and rows and all(data.excluded.issuperset(part) for part in rows))

    def _show_selection(self) -> None:
        name, data = self._selected_name(), self.model.dataset
        self.name.setText(name or "")
        self.unit.setText(data.table.units.get(name, "") if data and name else "")
        for line in (self.name, self.unit):
            line.setEnabled(name is not None)
        self.exclude.setEnabled(bool(self._selected_rows()))
        self.exclude.setText("Restore rows" if self._all_excluded() else "Exclude rows")

    def _offer_roles(self, position: QPoint) -> None:
        header = self.view.horizontalHeader()
        if (place := header.logicalIndexAt(position)) >= 0:
            role_menu(self, self.document, (self.model.names[place],)).popup(
                header.mapToGlobal(position)
            )

    def _rename(self) -> None:
        name = self._selected_name()
        if name and self.name.isModified() and self.name.text().strip() != name:
            new, unit = split_unit(self.name.text().strip())
            edits: list[Edit] = [Rename(name, new)] if new != name else []
            self.document.edit_data(*edits, *[SetUnit(new, unit)] * bool(unit))

    def _set_unit(self) -> None:
        if (name := self._selected_name()) and self.unit.isModified():
            self.document.edit_data(SetUnit(name, self.unit.text().strip()))

    def _exclude(self) -> None:
        rows = frozenset().union(*self._selected_rows())
        self.document.edit_data(Exclude(rows, excluded=not self._all_excluded()))

    def _parse(self, text: str) -> Expr:
        assert self.document.data
        return Derive("", text).parsed(self.document.data)

    def _derive(self) -> None:
        formula = self.new_formula.text().strip()
        if self.document.edit_data(Derive(self.new_name.text().strip() or formula, formula)):
            self.new_name.clear()
            self.new_formula.line.clear()
            self.deriving.setChecked(False)
            self.view.scrollTo(self.model.index(0, len(self.model.names) - 1))
