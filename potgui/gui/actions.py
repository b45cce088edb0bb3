"""The window's commands, and when each can be used."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from potgui.errors import PotguiError
from potgui.export import FORMATS
from potgui.gui import saving
from potgui.gui.document import Document
from potgui.gui.runner import Activity
from potgui.gui.widgets import tooltip
from potgui.script import script
from potgui.workspace import Fit

Key = QKeySequence.StandardKey
COPY_KEYS: dict[str, Key | str] = {"text": Key.Copy, "python": "Ctrl+Shift+C"}
SEARCHING = "Search for a formula, keeping pinned terms in and pruned terms out."
GOING_ON = "Search on from this formula, for a better one. Undo brings this one back."


class Commands(QObject):
    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self.window, self.document = window, document

    def make(
        self, text: str, tip: str, run: Callable[[], object], keys: Key | str = "", icon: str = ""
    ) -> QAction:
        """The menus paint the icon, whose name is the action's data."""
        action = QAction(text, self)
        action.setShortcuts(
            QKeySequence.keyBindings(keys) if isinstance(keys, Key) else [QKeySequence(keys)]
        )
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({shortcut})" if shortcut else tip)
        action.triggered.connect(lambda: run())
        action.setData(icon)
        if text.endswith("…"):  # which older Qt would keep on a button
            action.setIconText(text.replace("&", "").removesuffix("…"))
        return action


class Actions(Commands):
    """Those that search, undo and copy."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window, document)
        make, search = self.make, self._search_action
        self.undo = make("&Undo", "", document.undo, Key.Undo, "undo")
        self.redo = make("&Redo", "", document.redo, Key.Redo, "redo")
        self.copies = {
            name: make(kind.title, kind.tip, partial(self._copy, name), COPY_KEYS.get(name, ""))
            for name, kind in FORMATS.items()
        }
        self.copy_text = self.copies["text"]
        self.copy_text.setData("copy")
        self.copy_script = make(
            "Copy as &Script", "Copy Python that repeats this analysis.", self._copy_script
        )
        self.fit = search("&Fit", SEARCHING, document.fit, "F5", "fit")
        self.step = search("S&tep", "Run one cycle of the search.", document.step, "F6", "step")
        self.pause = make(
            "&Pause", "Hold the search after this cycle.", document.pause, "F7", "pause"
        )
        self.stop = make(
            "&Stop", "Stop now and keep the best formula so far.", document.stop, "Esc", "stop"
        )
        going_on = "Go on from this formula, trying shapes that were not tried yet."
        self.longer = search("Search &Longer", going_on, document.search_longer, "Ctrl+F5")
        afresh = "Search from nothing, forgetting the pins and prunes."
        self.start_over = search("Start &Over", afresh, document.start_over, "Shift+F5")
        for action, text in (
            (self.copy_text, "Copy"),
            (self.longer, "Search longer"),
            (self.undo, "Undo"),
            (self.redo, "Redo"),
        ):
            action.setIconText(text)
        document.changed.connect(self._update)
        self._update()

    def _search_action(
        self, text: str, tip: str, start: Callable[[], None], keys: str, icon: str = ""
    ) -> QAction:
        def run() -> None:
            # The toolbar takes no focus, so a value that is typed but not entered would be missed.
            if isinstance(typing := self.window.focusWidget(), QLineEdit | QAbstractSpinBox):
                typing.clearFocus()
            start()

        return self.make(text, tip, run, keys, icon)

    def _update(self) -> None:
        document, history = self.document, self.document.history
        activity = document.runner.activity
        can_search = document.data is not None and activity is not Activity.BUSY
        resumes = activity is Activity.PAUSED or (
            activity is Activity.IDLE and document.workspace.can_continue
        )
        self.fit.setText("&Continue" if resumes else "&Fit")
        self.fit.setToolTip(f"{GOING_ON if resumes else SEARCHING} (F5)")
        self.fit.setEnabled(can_search and activity is not Activity.RUNNING)
        self.longer.setEnabled(activity is Activity.IDLE and document.workspace.can_search_longer)
        self.step.setEnabled(can_search)
        self.pause.setEnabled(activity is Activity.RUNNING)
        self.stop.setEnabled(activity is not Activity.IDLE)
        for action in (*self.copies.values(), self.copy_script, self.start_over):
            action.setEnabled(document.workspace.result is not None)
        for action, verb, steps in (
            (self.undo, "Undo", history.past),
            (self.redo, "Redo", history.future),
        ):
            text = f"{verb} {steps[-1].label}" if steps else verb
            action.setEnabled(bool(steps))
            action.setText("&" + text.replace("&", "&&"))
            action.setToolTip(tooltip(text))

    def _copy(self, format: str) -> None:
        saving.copy_export(self.document, format)

    def _copy_script(self) -> None:
        result, data = self.document.result, self.document.workspace.fitted
        assert result and data
        try:
            saving.copy(script(Fit(result, data)), "python")
            self.document.done.emit("Copied the script.")
        except PotguiError as error:
            self.document.report(error)
