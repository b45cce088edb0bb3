"""What the window shows before there is a table."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from potgui.gui import theme
from potgui.gui.file_actions import FileActions
from potgui.gui.widgets import STRETCH, Caption, Label, button, column, row


class Welcome(QWidget):
    def __init__(self, actions: FileActions) -> None:
        super().__init__()
        logo = QLabel(pixmap=theme.icon("potgui").pixmap(72, 72))
        title = Label("Drop a table here to find its formula")
        font = title.font()
        font.setPointSizeF(font.pointSizeF() * 1.9)
        title.setFont(font)
        kinds = Caption("A CSV file, a spreadsheet or an instrument's export. It is never changed.")
        tutorial = Caption("New here? The Help menu has a five-minute tutorial.")
        for label in (logo, title, kinds, tutorial):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ways = {
            "Open a file…": actions.open,
            "Paste cells": actions.paste,
            "Try an example": actions.examples.actions()[0],
            "Synthesize…": actions.synthesize,
        }
        buttons = [button(text, action.toolTip(), action.trigger) for text, action in ways.items()]
        for way in buttons:
            way.setMinimumSize(140, 36)
        self.setLayout(
            column(
                STRETCH,
                logo,
                title,
                kinds,
                row(STRETCH, *buttons, STRETCH, margin=12, spacing=10),
                tutorial,
                STRETCH,
                spacing=12,
            )
        )
