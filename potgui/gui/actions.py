"""The commands of the menus and the toolbar, and when each can be used."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMessageBox,
    QToolButton,
)

from potgui.data.examples import EXAMPLES
from potgui.errors import PotguiError
from potgui.gui import files, theme
from potgui.gui.compare_dialog import CompareDialog
from potgui.gui.document import Activity, Document
from potgui.gui.follow import Follower, sole_file
from potgui.gui.synthesize_dialog import SynthesizeDialog
from potgui.gui.widgets import tooltip

Key = QKeySequence.StandardKey


class Actions(QObject):
    def __init__(self, window: QMainWindow, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._icons: dict[QAction, str] = {}
        self._dialog: SynthesizeDialog | None = None
        self._comparing: CompareDialog | None = None
        self.follower = Follower(document)
        make = self._make
        self.open = make(
            "&Open…",
            "Open a table, or several with the same columns.",
            self._open,
            Key.Open,
            "open",
        )
        self.paste = make(
            "&Paste Table",
            "Use the cells that you copied from a spreadsheet.",
            self._paste,
            Key.Paste,
        )
        self.reload = make(
            "&Reload",
            "Read the file again, keeping the roles and edits.",
            partial(files.reread, document),
            "Ctrl+R",
        )
        self.follow = make(
            "Fo&llow File",
            "Keep the table and the fit up to date while an instrument appends to the file.",
            lambda: self.follower.follow(self.follow.isChecked()),
            "Ctrl+L",
        )
        self.follow.setCheckable(True)
        self.follower.switched.connect(self.follow.setChecked)
        self.synthesize = make(
            "S&ynthesize…",
            "Simulate a table from a formula that you type.",
            self._synthesize,
            Key.New,
            "synthesize",
        )
        self.save_table = make(
            "&Save Table as CSV…",
            "Save the table, with your edits, as a new file.",
            self._save_table,
            Key.Save,
        )
        self.quit = make("&Quit", "Close potgui.", self._quit, "Ctrl+Q")
        self.undo = make("&Undo", "", document.undo, Key.Undo, "undo")
        self.redo = make("&Redo", "", document.redo, Key.Redo, "redo")
        self.copy_text = make(
            "&Copy Formula as Text",
            "Copy the formula at full precision.",
            partial(self._copy, "text"),
            Key.Copy,
            "copy",
        )
        self.copy_python = make(
            "Copy Formula as P&ython",
            "Copy a Python function at full precision.",
            partial(self._copy, "python"),
            "Ctrl+Shift+C",
        )
        self.fit = make(
            "&Fit",
            "Search for a formula, keeping pinned terms in and pruned terms out.",
            partial(self._search, document.fit),
            "F5",
            "fit",
        )
        self.step = make(
            "S&tep",
            "Run one cycle of the search.",
            partial(self._search, document.step),
            "F6",
            "step",
        )
        self.pause = make(
            "&Pause", "Hold the search after this cycle.", document.pause, "F7", "pause"
        )
        self.stop = make(
            "&Stop", "Stop now and keep the best formula so far.", document.stop, "Esc", "stop"
        )
        self.longer = make(
            "Search &Longer",
            "Go on from this formula, trying shapes that were not tried yet.",
            partial(self._search, document.search_longer),
            "Ctrl+F5",
        )
        self.start_over = make(
            "Start &Over",
            "Search from nothing, forgetting the pins and prunes.",
            partial(self._search, document.start_over),
            "Shift+F5",
        )
        self.compare = make(
            "&Compare Methods…",
            "Run several methods on this table, or on many draws of a simulated one.",
            self._compare,
        )
        self.follow.setIconText("Follow file")
        self.copy_text.setIconText("Copy")
        self.longer.setIconText("Search longer")
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")

        self.examples = QMenu("&Examples", window, toolTipsVisible=True)
        self._icons[self.examples.menuAction()] = "examples"
        self.examples.menuAction().setToolTip("Try a simulated table.")
        for example in EXAMPLES:
            self.examples.addAction(
                make(example.title, example.hint, partial(files.open_example, document, example))
            )
        self._build_menus()
        self._build_toolbar()
        document.changed.connect(self._update)
        window.installEventFilter(self)
        self._update()
        self.paint_icons()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:  # which waits for every job
            self.follower.follow(False)
            if self._comparing:
                self._comparing.close()
        return False

    def paint_icons(self) -> None:
        for action, name in self._icons.items():
            action.setIcon(theme.icon(name, theme.accent() if action is self.fit else None))

    def may_quit(self) -> bool:
        """Asks first if that would lose values that were typed into the table."""
        if not self._document.has_unsaved_cells:
            return True
        discard, cancel = QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel
        text = "The cells that you edited are not saved. File › Save Table as CSV keeps them."
        return QMessageBox.warning(self._window, "Quit?", text, discard | cancel, cancel) == discard

    def _quit(self) -> None:
        if self.may_quit():
            self._window.close()

    def _make(
        self,
        text: str,
        tip: str,
        command: Callable[[], object],
        keys: Key | str = "",
        icon: str = "",
    ) -> QAction:
        action = QAction(text, self)
        action.setShortcuts(
            QKeySequence.keyBindings(keys) if isinstance(keys, Key) else [QKeySequence(keys)]
        )
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({shortcut})" if shortcut else tip)
        action.triggered.connect(lambda: command())
        if icon:
            self._icons[action] = icon
        return action

    def _build_menus(self) -> None:
        bar = self._window.menuBar()
        for title, groups in {
            "&File": [
                [self.open, self.paste, self.reload, self.follow],
                [self.synthesize, self.examples.menuAction()],
                [self.save_table],
                [self.quit],
            ],
            "&Edit": [[self.undo, self.redo], [self.copy_text, self.copy_python]],
            "&Search": [
                [self.fit, self.step, self.pause, self.stop],
                [self.longer, self.start_over],
                [self.compare],
            ],
        }.items():
            menu = bar.addMenu(title)
            menu.setToolTipsVisible(True)
            for group in groups:
                menu.addActions(group)
                menu.addSeparator()

    def _build_toolbar(self) -> None:
        bar = self._window.addToolBar("Main")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setIconSize(bar.iconSize() * 0.8)
        bar.addActions([self.open, self.synthesize, self.examples.menuAction()])
        for group in (
            [self.fit, self.step, self.pause, self.stop, self.longer],
            [self.undo, self.redo],
            [self.follow],
        ):
            bar.addSeparator()
            bar.addActions(group)
        examples, fit = map(bar.widgetForAction, (self.examples.menuAction(), self.fit))
        assert isinstance(examples, QToolButton)
        examples.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        font = fit.font()
        font.setBold(True)
        fit.setFont(font)
        # Wide enough for "Continue", so that Step does not move from under the pointer.
        fit.setMinimumWidth(
            fit.fontMetrics().horizontalAdvance("Continue") + 2 * bar.iconSize().width() + 8
        )

    def _update(self) -> None:
        document, history = self._document, self._document.history
        activity, data = document.activity, document.data
        can_search = data is not None and activity is not Activity.BUSY
        resumes = activity is Activity.PAUSED or (
            activity is Activity.IDLE and document.workspace.can_continue
        )
        self.fit.setText("&Continue" if resumes else "&Fit")
        self.fit.setEnabled(can_search and activity is not Activity.RUNNING)
        self.longer.setEnabled(activity is Activity.IDLE and document.workspace.can_search_longer)
        self.step.setEnabled(can_search)
        self.pause.setEnabled(activity is Activity.RUNNING)
        self.stop.setEnabled(activity is not Activity.IDLE)
        self.save_table.setEnabled(can_search)
        self.reload.setEnabled(bool(data and data.source.reading and data.source.reading.paths))
        self.follow.setEnabled(sole_file(data) is not None)
        self.compare.setEnabled(data is not None)
        for action in (self.copy_text, self.copy_python, self.start_over):
            action.setEnabled(document.workspace.result is not None)
        for action, verb, steps in (
            (self.undo, "Undo", history.past),
            (self.redo, "Redo", history.future),
        ):
            text = f"{verb} {steps[-1].label}" if steps else verb
            action.setEnabled(bool(steps))
            action.setText("&" + text.replace("&", "&&"))
            action.setToolTip(tooltip(text))

    def _search(self, start: Callable[[], None]) -> None:
        # The toolbar takes no focus, so a value that is typed but not entered would be missed.
        if isinstance(typing := self._window.focusWidget(), QLineEdit | QAbstractSpinBox):
            typing.clearFocus()
        start()

    def _folder(self) -> Path:
        reading = self._document.data.source.reading if self._document.data else None
        return reading.paths[0].parent if reading and reading.paths else Path()

    def _open(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open a table", str(self._folder()))
        if names:
            files.open_files(self._document, [Path(name) for name in names])

    def _paste(self) -> None:
        files.paste(self._document, QApplication.clipboard().text())

    def _synthesize(self) -> None:
        self._dialog = self._dialog or SynthesizeDialog(self._window, self._document)
        self._dialog.show()
        self._dialog.raise_()

    def _compare(self) -> None:
        self._comparing = self._comparing or CompareDialog(self._window, self._document)
        self._comparing.show()
        self._comparing.raise_()

    def _save_table(self) -> None:
        suggestion = str(self._folder() / "table.csv")
        name, _ = QFileDialog.getSaveFileName(
            self._window, "Save the table", suggestion, "CSV (*.csv)"
        )
        if name:
            path = Path(name)
            with_suffix = path if path.suffix else path.with_suffix(".csv")
            # The dialog has asked before replacing only the name that was typed.
            files.save_table(self._document, path if with_suffix.exists() else with_suffix)

    def _copy(self, format: str) -> None:
        result = self._document.result
        assert result
        try:
            text = result.export(format, self._document.multiply_out)
        except PotguiError as error:
            self._document.report(error)
            return
        QApplication.clipboard().setText(text)
        self._window.statusBar().showMessage("Copied the formula at full precision.", 3000)
