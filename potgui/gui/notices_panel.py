"""Problems and doubts, shown in place with their ways out."""

from __future__ import annotations

from functools import partial
from itertools import starmap

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QFrame

from potgui.data.dataset import sentinel_doubt
from potgui.data.edits import Exclude, FillDown, Rename, SetRole, TreatAsGap
from potgui.data.roles import Role
from potgui.data.short_names import short_names
from potgui.gui import files, theme
from potgui.gui.document import Document
from potgui.gui.notice import Notice
from potgui.gui.widgets import Label, Panel, button, column, row, tool
from potgui.wording import counted, listed, rows_named, shortened

MOST_SHOWN = 2  # the others follow as these are dealt with
MOST_RENAMED = 200  # columns; more would hold up the window
LONGEST = 600  # characters


class NoticesPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.shown: list[Notice] = []
        self._dismissed: set[str] = set()
        self._strips: list[QFrame] = []
        self._layout = column(spacing=1)
        self.setLayout(self._layout)
        document.checks.changed.connect(self._catch_up)
        document.opened.connect(self._forget_dismissed)

    def sources(self) -> tuple[object, ...]:
        findings = self.document.checks.current
        return (
            self.document.notice,
            self.document.standing,
            self.document.data,
            findings and findings.rows,
        )

    def refresh(self) -> None:
        for strip in self._strips:
            strip.hide()
            strip.deleteLater()
        raised = self.document.standing, *self._doubts(), *self._warnings()
        doubts = [doubt for doubt in raised if doubt and doubt.text not in self._dismissed]
        self.shown = [notice for notice in (self.document.notice, *doubts) if notice][:MOST_SHOWN]
        self._strips = [self._strip(notice) for notice in self.shown]
        for strip in self._strips:
            self._layout.addWidget(strip)
            strip.show()  # now, or the panel would be empty for a frame

    def _doubts(self) -> list[Notice]:
        """What the table raises, for as long as it does."""
        document, data = self.document, self.document.data
        if data is None:
            return []
        doubts = [
            Notice(
                sentinel_doubt(name, value),
                {"Treat it as a gap": partial(document.edit_data, TreatAsGap(name, value))},
            )
            for name, value in data.used_sentinels.items()
        ]
        if data.copies_doubt:
            exclude = partial(document.edit_data, Exclude(data.source.copies))
            doubts.append(Notice(data.copies_doubt, {"Exclude the copies": exclude}))
        doubts += [
            Notice(
                f"“{name}” is ignored: it is {reason}.",
                {"Use it": partial(document.edit_data, SetRole((name,), Role.INPUT))},
            )
            for name, reason in data.roles.reasons.items()
            if "% empty" in reason
        ][:1]
        doubts += [
            Notice(
                f"“{name}” is filled in only where it changes, as merged cells are saved.",
                {"Fill it down": partial(document.edit_data, FillDown(name))},
            )
            for name in data.roles.reasons
            if FillDown.suits(data.table.frame[name])
        ]
        for question in data.source.reading.questions if data.source.reading else ():
            doubts.append(files.asking(question, partial(files.reread, document)))
        if len(data.roles.of) <= MOST_RENAMED and (short := short_names(list(data.roles.of))):
            shorten = partial(document.edit_data, *starmap(Rename, short.items()))
            examples = listed((f"“{name}”" for name in short.values()), most=4)
            text = f"Long names make a formula hard to read. They could be {examples}."
            doubts.append(Notice(text, {"Shorten them": shorten}))
        return doubts

    def _warnings(self) -> list[Notice]:
        """What the fit raises."""
        document, findings = self.document, self.document.checks.current
        if not findings or document.workspace.is_stale:
            return []
        warnings = []
        for copy in {copy.name: copy for copy in reversed(findings.copies)}.values():
            ignore = partial(document.edit_and_fit, SetRole((copy.name,), Role.IGNORED))
            warnings.append(Notice(str(copy), {f"Fit without “{shortened(copy.name)}”": ignore}))
        if lone := findings.lone:  # until it is gone, other rows may only seem to be off
            exclude = partial(document.edit_and_fit, Exclude(frozenset({lone.row})))
            warnings.insert(0, Notice(str(lone), {"Exclude 1 row": exclude}))
        elif rows := findings.rows.index[findings.rows["outlier"]].tolist():
            exclude = partial(document.edit_and_fit, Exclude(frozenset(rows)))
            text = (
                f"Far off the formula, perhaps mistyped: {rows_named(rows)}. "
                "The constants are fitted to all rows until you exclude any."
            )
            warnings.insert(0, Notice(text, {f"Exclude {counted(len(rows), 'row')}": exclude}))
        return warnings

    def _strip(self, notice: Notice) -> QFrame:
        strip = QFrame()
        strip.setAutoFillBackground(True)
        palette = strip.palette()
        palette.setColor(QPalette.ColorRole.Window, theme.blend(theme.highlight(), 0.22))
        strip.setPalette(palette)
        text = Label(notice.text[:LONGEST] + "…" * (len(notice.text) > LONGEST), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        choices = dict(notice.choices)
        if notice.details:
            choices["Copy details"] = partial(QApplication.clipboard().setText, notice.details)
        close = tool("×", "Dismiss this message.")
        close.clicked.connect(lambda: self._dismiss(notice))
        strip.setLayout(
            row(
                text,
                *(button(label, "", act) for label, act in choices.items()),
                close,
                grow=text,
                margin=6,
            )
        )
        return strip

    def _dismiss(self, notice: Notice) -> None:
        if notice is self.document.notice:
            self.document.tell(None)
        else:
            self._dismissed.add(notice.text)
            self.refresh()

    def _forget_dismissed(self) -> None:
        self._dismissed.clear()
        self.refresh()
