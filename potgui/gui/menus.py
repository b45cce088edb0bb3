"""Where the commands stand in the menus and the toolbar."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from potgui.gui import theme
from potgui.gui.actions import Actions
from potgui.gui.file_actions import FileActions


def build_menus(window: QMainWindow, file: FileActions, actions: Actions) -> None:
    copying = QMenu("&Copy Formula As", window, toolTipsVisible=True)
    copying.addActions(list(actions.copies.values()))
    for title, groups in {
        "&File": [
            [file.open, file.recent.menuAction(), file.paste, file.reload, file.follow],
            [file.synthesize, file.examples.menuAction()],
            [file.save, file.save_as, file.save_table, file.export],
            [file.quit],
        ],
        "&Edit": [[actions.undo, actions.redo], [copying.menuAction(), actions.copy_script]],
        "&Search": [
            [actions.fit, actions.step, actions.pause, actions.stop],
            [actions.longer, actions.start_over],
            [file.compare],
        ],
        "&Help": [[file.tutorial, file.potentials]],
    }.items():
        menu = window.menuBar().addMenu(title)
        menu.setToolTipsVisible(True)
        for group in groups:
            menu.addActions(group)
            menu.addSeparator()


def build_toolbar(window: QMainWindow, file: FileActions, actions: Actions) -> None:
    bar = window.addToolBar("Main")
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.setIconSize(bar.iconSize() * 0.8)
    bar.addActions([file.open, file.synthesize, file.examples.menuAction()])
    for group in (
        [actions.fit, actions.step, actions.pause, actions.stop, actions.longer],
        [actions.undo, actions.redo],
        [file.save, file.export],
    ):
        bar.addSeparator()
        bar.addActions(group)
    examples, fit = map(bar.widgetForAction, (file.examples.menuAction(), actions.fit))
    assert isinstance(examples, QToolButton)
    examples.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    font = fit.font()
    font.setBold(True)
    fit.setFont(font)
    # Wide enough for "Continue", so that Step does not move from under the pointer.
    fit.setMinimumWidth(
        fit.fontMetrics().horizontalAdvance("Continue") + 2 * bar.iconSize().width() + 8
    )


def paint_icons(window: QMainWindow) -> None:
    for action in window.findChildren(QAction):
        if name := action.data():
            action.setIcon(theme.icon(name, theme.accent() if name == "fit" else None))
