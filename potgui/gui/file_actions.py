"""The commands that open, save and export, and those that open other windows."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from potgui.data.examples import EXAMPLES
from potgui.data.writing import source_paths
from potgui.gui import files, saving
from potgui.gui.actions import Commands, Key
from potgui.gui.compare_dialog import CompareDialog
from potgui.gui.document import Document
from potgui.gui.export_dialog import ExportDialog
from potgui.gui.follow import Follower, sole_file
from potgui.gui.projects import Projects
from potgui.gui.runner import Activity
from potgui.gui.synthesize_dialog import SynthesizeDialog
from potgui.gui.widgets import tooltip

Dialog = type[CompareDialog | ExportDialog | SynthesizeDialog]


class FileActions(Commands):
    def __init__(self, window: QWidget, document: Document, projects: Projects) -> None:
        super().__init__(window, document)
        self._projects, self.follower = projects, Follower(document)
        make = self.make
        opening = "Open a project, a table, or several tables with the same columns."
        self.open = make("&Open…", opening, self._open, Key.Open, "open")
        pasting = "Use the cells that you copied from a spreadsheet."
        self.paste = make("&Paste Table", pasting, self._paste, Key.Paste)
        reloading = "Read the file again, keeping the roles and edits."
        self.reload = make("&Reload", reloading, partial(files.reread, document), "Ctrl+R")
        following = "Keep the table and the fit up to date while an instrument appends to the file."
        self.follow = make("Fo&llow File", following, self._follow, "Ctrl+L")
        self.follow.setCheckable(True)
        self.follower.switched.connect(self.follow.setChecked)
        simulating = "Simulate a table from a formula that you type."
        self.synthesize = make(
            "S&ynthesize…", simulating, partial(self._show, SynthesizeDialog), Key.New, "synthesize"
        )
        keeping = "Save the data, the edits and the fits as one project file."
        self.save = make("&Save Project", keeping, projects.save, Key.Save, "save")
        self.save_as = make("Save Project &As…", keeping, partial(projects.save, True), Key.SaveAs)
        self.save_table = make(
            "Save &Table as CSV…",
            "Save the table, with your edits, as a new file.",
            self._save_table,
        )
        exporting = "Copy or save the formula in any format, a workbook or a report."
        self.export = make(
            "E&xport…", exporting, partial(self._show, ExportDialog), "Ctrl+Shift+E", "export"
        )
        comparing = "Run several methods on this table, or on many draws of a simulated one."
        self.compare = make("&Compare Methods…", comparing, partial(self._show, CompareDialog))
        self.quit = make("&Quit", "Close potgui.", window.close, "Ctrl+Q")
        self.tutorial = make(
            "&Tutorial and Manual", "", partial(self._help, "tutorial"), Key.HelpContents
        )
        self.potentials = make("What Are &Potentials?", "", partial(self._help, "potentials"))
        self.save.setIconText("Save")
        self.follow.setIconText("Follow file")

        self.examples = QMenu("&Examples", window, toolTipsVisible=True)
        self.examples.menuAction().setData("examples")
        self.examples.menuAction().setToolTip("Try a simulated table.")
        for example in EXAMPLES:
            run = partial(files.open_example, document, example)
            self.examples.addAction(make(example.title, example.hint, run))
        self.recent = QMenu("Open Re&cent", window, toolTipsVisible=True)
        self.recent.aboutToShow.connect(self._list_recent)
        document.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        document, data = self.document, self.document.data
        for action in (self.save, self.save_as, self.save_table):
            action.setEnabled(data is not None and document.runner.activity is not Activity.BUSY)
        self.reload.setEnabled(bool(data and source_paths(data.source)))
        self.follow.setEnabled(sole_file(data) is not None)
        self.compare.setEnabled(data is not None)
        self.export.setEnabled(document.workspace.result is not None)

    def _list_recent(self) -> None:
        self.recent.clear()
        memory = self._projects.memory
        for path in memory.recent:
            action = self.recent.addAction(path.name.replace("&", "&&"))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(partial(self._projects.open, [path]))
        self.recent.addSeparator()
        self.recent.addAction("Clear the List", memory.forget_recent).setEnabled(
            bool(memory.recent)
        )

    def _open(self) -> None:
        folder = next((path.parent for path in self._projects.memory.recent), Path())
        if names := QFileDialog.getOpenFileNames(self.window, "Open", str(folder))[0]:
            self._projects.open(list(map(Path, names)))

    def _paste(self) -> None:
        files.paste(self.document, QApplication.clipboard().text())

    def _follow(self) -> None:
        self.follower.follow(self.follow.isChecked())

    def _show(self, kind: Dialog) -> None:
        dialog = self.window.findChild(kind) or kind(self.window, self.document)
        dialog.show()
        dialog.raise_()

    def _help(self, page: str) -> None:
        from potgui.gui.help import HelpWindow  # its Markdown reader would slow the start

        (self.window.findChild(HelpWindow) or HelpWindow(self.window)).show_page(page)

    def _save_table(self) -> None:
        if answer := saving.ask_path(self.window, self.document, "table", ".csv"):
            files.save_table(self.document, *answer)
