"""Opening and saving projects, and not losing what is unsaved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from potgui import project
from potgui.data.writing import source_paths
from potgui.errors import PotguiError
from potgui.gui import files, saving
from potgui.gui.document import Document
from potgui.gui.drafts import Draft, Drafts
from potgui.gui.memory import Memory
from potgui.gui.notice import Notice
from potgui.wording import counted
from potgui.workspace import Workspace

Answer = QMessageBox.StandardButton


class Projects(QObject):
    def __init__(self, window: QWidget, document: Document, home: Path) -> None:
        super().__init__(document)
        self._window, self._document = window, document
        self.memory = Memory(home)
        self.drafts = Drafts(self, home / "unsaved", self.unsaved, document.report)
        self._paths: dict[object, Path] = {}  # by `Workspace.work`
        self._saved: dict[object, Workspace] = {}
        self._discarded: set[object] = set()  # while the window is closing
        document.changed.connect(self.drafts.notice_change)
        document.opened.connect(self._remember)

    @property
    def path(self) -> Path | None:
        return self._paths.get(self._document.workspace.work)

    @property
    def is_modified(self) -> bool:
        return self._is_modified(self._document.workspace)

    def _is_modified(self, workspace: Workspace) -> bool:
        if saved := self._saved.get(workspace.work):
            return not workspace.is_like(saved)
        if workspace.data and workspace.data.truth:  # a simulated table is soon made again
            return workspace.is_handmade
        return bool(workspace.result or (workspace.data and workspace.data.edits))

    def unsaved(self) -> list[Workspace]:
        """The work on screen, and that on earlier tables if more went into it than pressing Fit."""
        now, *others = self._document.history.works.values()
        return list(filter(self._is_modified, [now, *(one for one in others if one.is_handmade)]))

    def open(self, paths: Sequence[Path]) -> None:
        """A project, or a table from one file or several."""
        if not any(map(project.is_project, paths)):
            files.open_files(self._document, paths)
        elif len(paths) > 1:
            self._document.report(PotguiError("Only tables can be stacked. Open a project alone."))
        else:
            self._document.work(lambda _: project.load(paths[0]), partial(self._show, paths[0]))

    def _show(self, path: Path, workspace: Workspace) -> None:
        self._paths[workspace.work], self._saved[workspace.work] = path, workspace
        self._document.show(workspace)

    def _remember(self) -> None:
        for work in self._saved.keys() - self._document.history.works.keys():
            del self._saved[work], self._paths[work]  # no undo leads back to it
        data = self._document.data
        paths = [self.path] if self.path else source_paths(data.source) if data else ()
        if len(paths) == 1:
            self.memory.remember(paths[0])

    def save(self, ask: bool = False, then: Callable[[], object] = lambda: None) -> None:
        document = self._document
        document.stop()
        workspace, answer = document.workspace, self.path and (self.path, True)
        assert workspace.data
        if ask or not answer:
            stem = self.path.stem if self.path else Path(workspace.data.table.name).stem
            answer = saving.ask_path(self._window, document, stem, project.SUFFIX, self.path)
        if not answer:
            return
        path, replace = answer

        def saved(_: None) -> None:
            self._paths[workspace.work], self._saved[workspace.work] = path, workspace
            self._remember()
            document.changed.emit()  # for the title
            document.done.emit(f"Saved {path.name}.")
            then()

        document.work(lambda _: project.save(workspace, path, replace), saved)

    def may_close(self) -> bool:
        """Asks about each piece of unsaved work. After saving one, it closes the window anew."""
        discarded, self._discarded = self._discarded, set()
        waiting = [one for one in self.unsaved() if one.work not in discarded]
        for place, workspace in enumerate(waiting):
            assert workspace.data
            question = QMessageBox(
                QMessageBox.Icon.Warning, "Unsaved work", "", parent=self._window
            )
            question.setTextFormat(Qt.TextFormat.PlainText)
            question.setText(
                f"Save the changes to “{path.name}”?"
                if (path := self._paths.get(workspace.work))
                else f"Save your work on “{workspace.data.table.name}” as a project?"
            )
            question.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
            if more := len(waiting) - place - 1:
                question.setInformativeText(
                    f"There is unsaved work on {counted(more, 'more table')}."
                )
                question.addButton(Answer.NoToAll).setText("Discard All")
            if (answer := question.exec()) == Answer.NoToAll:
                return True
            if answer == Answer.Save:
                if workspace.work is not self._document.workspace.work:
                    self._document.show(workspace)
                self.save(then=partial(self._close, discarded))
            if answer != Answer.Discard:
                return False
            discarded.add(workspace.work)
        return True

    def _close(self, discarded: set[object]) -> None:
        self._discarded = discarded
        self._window.close()

    def offer_drafts(self) -> None:
        if not (draft := next(self.drafts.abandoned(), None)):
            return

        def discard() -> None:
            draft.discard()
            self._document.offer(None)
            self.offer_drafts()

        def restore() -> None:
            self._document.work(lambda _: project.load(draft.path), partial(self._restored, draft))

        when = datetime.fromtimestamp(draft.path.stat().st_mtime)
        text = (
            f"potgui ended with unsaved work on “{draft.title}”, last copied {when:%Y-%m-%d %H:%M}."
        )
        self._document.offer(Notice(text, {"Restore it": restore, "Discard it": discard}))

    def _restored(self, draft: Draft, workspace: Workspace) -> None:
        self.drafts.adopt(draft, workspace)
        self._document.offer(None)
        self._document.show(workspace)
        self.offer_drafts()
