import re

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QPalette, QTextCursor
from PySide6.QtWidgets import QApplication, QWidget

from potgui.gui import manual, theme
from potgui.gui.help import HelpWindow
from potgui.gui.shipped import DOCS


@pytest.fixture
def help(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    window = HelpWindow(parent)
    window.show_page("tutorial")
    yield window
    window.close()


def top_line(help):
    return help.browser.cursorForPosition(QPoint(40, 10)).block().text()


def click_link(help, qtbot, text):
    browser = help.browser
    found = browser.document().find(text)
    found.movePosition(QTextCursor.MoveOperation.Left)
    found.movePosition(QTextCursor.MoveOperation.Right, n=2)
    browser.setTextCursor(found)
    spot = browser.cursorRect().center()
    qtbot.mouseClick(browser.viewport(), Qt.MouseButton.LeftButton, pos=spot)


@pytest.mark.parametrize("stem", manual.titles())
def test_every_link_and_picture_of_the_manual_leads_somewhere(stem):
    for target in re.findall(r'<(?:a href|img src)="([^"]*)"', manual.page_html(stem)):
        url = QUrl(f"{stem}.md").resolved(QUrl(target))
        if not url.scheme():
            path = (DOCS / url.path()).resolve()
            assert path.is_file() and path.parent == DOCS, target
            assert not url.fragment() or f'id="{url.fragment()}"' in manual.page_html(path.stem)


def test_a_link_goes_to_its_heading_and_back_returns(help, qtbot):
    click_link(help, qtbot, "type it")
    assert top_line(help) == "My formula"
    assert help.contents.currentItem().text() == "The window"
    help.back.click()
    assert help.contents.currentRow() == 0 and "type it" in help.browser.toPlainText()


def test_potentials_are_in_sight_with_their_picture(help):
    help.show_page("potentials")
    shown = help.browser.grab().toImage()
    spots = ((x, y) for x in range(0, shown.width(), 8) for y in range(0, shown.height(), 8))
    assert sum(shown.pixelColor(*spot) == theme.highlight() for spot in spots) > 20  # the bars


def test_the_list_turns_pages_and_words_are_found(help, qtbot):
    help.contents.setCurrentRow(list(manual.titles()).index("files"))
    qtbot.keyClicks(help.search, "decimal comma\r")
    assert help.browser.textCursor().selectedText() == "decimal comma"
    qtbot.keyClicks(help.search, "zzz\r")
    assert help.not_found.text() and help.isVisible()


def test_a_dark_palette_restyles_the_page(help):
    light, light_link = QApplication.palette(), theme.accent().name()
    try:
        QApplication.setPalette(QPalette(QColor("#303030")))
        QApplication.processEvents()
        page = help.browser.toHtml()
        assert theme.accent().name() in page and light_link not in page
    finally:
        QApplication.setPalette(light)


def test_the_help_menu_opens_one_manual(user):
    for action in (user.window.file_commands.tutorial, user.window.file_commands.potentials):
        action.trigger()
    (manual,) = user.window.findChildren(HelpWindow)
    assert manual.isVisible() and manual.browser.source().fragment() == "potentials"
