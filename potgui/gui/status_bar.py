"""Which rows are used, and what the program is doing."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from potgui.gui.document import Document
from potgui.gui.runner import Activity
from potgui.gui.widgets import Caption, Label, ProgressBar, button
from potgui.wording import counted


class StatusBar(QStatusBar):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.rows, self.search = (
            Caption(),
            Label(tip="The last cycle, why the search stopped, and how long it took."),
        )
        self.progress = ProgressBar()
        self.progress.setFixedWidth(140)
        self.cancel = button("Cancel", "Stop; the open work stays as it is.", document.stop)
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.setContentsMargins(6, 0, 6, 0)
        self.addWidget(self.rows, 1)
        for widget in (self.progress, self.cancel, self.search):
            self.addPermanentWidget(widget)
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._show_progress)
        document.done.connect(self._say)
        document.changed.connect(self._refresh)
        self._refresh()

    def _say(self, text: str) -> None:
        self.showMessage(text, 3000)

    def _refresh(self) -> None:
        document, data = self._document, self._document.data
        activity, result = document.runner.activity, document.workspace.result
        if data:
            used, gaps = data.row_counts
            parts = [f"{counted(used, 'row')} used"]
            parts += [f"{gaps:,} with gaps left out"] * bool(gaps)
            parts += [f"{len(data.excluded):,} excluded"] * bool(data.excluded)
            self.rows.setText(f"{data.table.name} · {', '.join(parts)}")
        doing = {
            Activity.BUSY: "working…",
            Activity.RUNNING: "searching…",
            Activity.PAUSED: "paused",
        }.get(activity)
        summary = result.search_summary if result and activity is not Activity.BUSY else None
        self.search.setText(" · ".join(filter(None, (summary, doing))))
        self.progress.setVisible(activity in (Activity.BUSY, Activity.RUNNING))
        self.cancel.setVisible(activity is Activity.BUSY)
        self._show_progress()

    def _show_progress(self) -> None:
        runner = self._document.runner
        self.progress.show_percent(runner.percent)
        (self._poll.start if runner.activity is Activity.BUSY else self._poll.stop)()
