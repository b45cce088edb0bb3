"""What the window remembers from one start to the next: recent files and its layout."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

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

    def keep(self, part: str, layout: QByteArray) -> None:
        self._settings.setValue(part, layout)
        self._settings.sync()

    def restore(self, part: str, apply: Callable[[QByteArray], object]) -> None:
        if isinstance(layout := self._settings.value(part), QByteArray):
            apply(layout)
