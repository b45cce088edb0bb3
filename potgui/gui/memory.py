"""What the window remembers from one start to the next: recent files and its layout."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QMainWindow, QSplitter

MOST_RECENT = 10


class Memory:
    def __init__(self, folder: Path) -> None:
        self._settings = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)

    @property
    def recent(self) -> list[Path]:
        """The newest first."""
        names = self._settings.value("recent", [], list)
        return list(map(Path, names)) if isinstance(names, list) else []

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._settings.setValue("recent", list(map(str, paths))[:MOST_RECENT])

    def forget_recent(self) -> None:
        self._settings.remove("recent")

    def save_layout(self, window: QMainWindow, panels: QSplitter) -> None:
        self._settings.setValue("window", window.saveGeometry())
        self._settings.setValue("panels", panels.saveState())
        self._settings.sync()

    def restore_layout(self, window: QMainWindow, panels: QSplitter) -> None:
        for name, restore in (("window", window.restoreGeometry), ("panels", panels.restoreState)):
            if isinstance(state := self._settings.value(name), QByteArray):
                restore(state)
