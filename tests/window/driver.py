"""Works the real window as a user would: by mouse, keys and drops."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QTreeWidgetItemIterator

from potgui.gui.runner import Activity
from potgui.gui.widgets import Panel

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, window, qtbot, folder):
        self.window, self.bot, self.folder = window, qtbot, folder
        self.document = window.document

    def file(self, content, name="run.csv"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (self.folder / name).write_text(text, encoding="utf-8", newline="")
        return self.folder / name

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        facts = (
            QPoint(600, 300),
            Qt.DropAction.CopyAction,
            data,
            LEFT,
            Qt.KeyboardModifier.NoModifier,
        )
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(*facts))
        self.wait()

    def open(self, content):
        self.drop(self.file(content))

    def fitted(self, content):
        self.open(content)
        self.press("Fit")

    def button(self, text):
        QApplication.processEvents()
        buttons = self.window.findChildren(QAbstractButton)
        (found,) = [b for b in buttons if b.isVisible() and b.text().replace("&", "") == text]
        return found

    def press(self, text, wait=True):
        button = self.button(text)
        assert button.isEnabled(), text
        self.bot.mouseClick(button, LEFT, pos=QPoint(10, button.height() // 2))
        if wait:
            self.wait()

    def wait(self):
        def is_still():
            job = self.document.runner.job
            return not job or (
                self.document.runner.activity is Activity.PAUSED and not job.is_asked
            )

        self.bot.waitUntil(is_still, timeout=30_000)

    def page(self, tab, title):
        """The page of that title, once it shows what the checks have found."""
        tabs = self.window.area.tabs
        tabs.setCurrentIndex([tabs.tabText(i) for i in range(tabs.count())].index(tab))
        self.press(title)
        self.bot.waitUntil(lambda: self.document.checks.current is not None, timeout=30_000)
        return next(
            panel for panel in tabs.currentWidget().findChildren(Panel) if panel.isVisible()
        )

    def wait_for_checks(self):
        self.bot.waitUntil(lambda: not self.document.checks.job, timeout=60_000)

    def click_at(self, plot, x, y):
        spot = plot.canvas.mapFromScene(plot.canvas.getViewBox().mapViewToScene(QPointF(x, y)))
        self.bot.mouseClick(plot.canvas.viewport(), LEFT, pos=spot)

    def click_item(self, view, index):
        view.scrollTo(index)
        self.bot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())

    def select_term(self, label):
        tree = self.window.area.terms.tree
        if not tree.findItems(label, Qt.MatchFlag.MatchRecursive):
            for _ in range(8):  # parts are made as their terms are opened
                for item in [place.value() for place in QTreeWidgetItemIterator(tree)]:
                    item.setExpanded(True)
        item = tree.findItems(label, Qt.MatchFlag.MatchRecursive)[0]
        self.click_item(tree, tree.indexFromItem(item))

    def type(self, line, text):
        line.setFocus()
        line.selectAll()
        self.bot.keyClicks(line, text)
        self.bot.keyClick(line, Qt.Key.Key_Return)
        self.wait()

    def choose(self, combo, text):
        combo.setCurrentIndex(place := combo.findText(text))
        assert place >= 0
        combo.activated.emit(place)
        combo.textActivated.emit(text)
        self.wait()

    def copied(self):
        self.press("Copy")
        return QApplication.clipboard().text()

    @property
    def formula(self):
        return self.window.area.formula.view.accessibleName()

    @property
    def terms(self):
        tree = self.window.area.terms.tree
        return [tree.topLevelItem(i).text(0) for i in range(tree.topLevelItemCount())]

    @property
    def notices(self):
        return " ".join(notice.text for notice in self.window.notices.shown)

    @property
    def status(self):
        return f"{self.window.status.rows.text()} | {self.window.status.search.text()}"
