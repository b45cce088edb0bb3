"""How the formula does on rows that it has not seen, and which rows those are."""

from __future__ import annotations

from potgui.analysis.findings import Findings
from potgui.analysis.validation import AT_RANDOM, HoldOut
from potgui.gui.document import Document
from potgui.gui.pages import Choice, Page
from potgui.gui.scatter_plots import Scatter
from potgui.gui.widgets import STRETCH, Label, column, row

LAST_SHARE = 0.2


class HeldOutPage(Page):
    purpose = "How well the search predicts rows that it has not seen."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.choice = Choice(
            "Hold out",
            "Hold out groups if you will predict for a new batch or day, and the last rows if you "
            "will predict later ones.",
        )
        self.choice.activated.connect(lambda at: document.checks.set_hold_out(self._ways[at]))
        self.account, self.plot = Label(wrap=True), Scatter(selectable=False)
        self._ways: list[HoldOut] = []
        self.set_content(
            column(
                row(Label("Hold out"), self.choice, STRETCH),
                self.account,
                self.plot,
                grow=self.plot,
            )
        )

    def sources(self) -> tuple[object, ...]:
        return self.document.checks.findings, self.document.result is None

    def show_findings(self, findings: Findings) -> None:
        problem, validation = findings.result.problem, findings.validation
        self._ways = [AT_RANDOM, HoldOut(last=LAST_SHARE), *map(HoldOut, findings.groupings)]
        self.choice.offer(list(map(str, self._ways)))
        self.choice.setCurrentText(str(self.document.checks.hold_out))
        self.account.say(validation.account if validation else "")
        if validation:
            self.plot.show_agreement(problem, validation.predicted)
            self.plot.title.setText("Predicted while held out, against measured")
        else:
            self.plot.describe("", "", "")
            self.plot.show_hint(findings.refusal or "Repeating the fit without each fold…")
