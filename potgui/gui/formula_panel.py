"""The formula, how well it fits, and Copy."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QMenu, QToolButton

from potgui.errors import PotguiError
from potgui.formula.digits import r_squared_text
from potgui.formula.printing import LABEL
from potgui.formula.tree import ONE, Expr, Sum, as_power, column_names, factors
from potgui.gui.actions import Actions
from potgui.gui.document import Document
from potgui.gui.formula_view import FormulaView
from potgui.gui.widgets import (
    STRETCH,
    Caption,
    Label,
    Panel,
    boxed,
    button,
    column,
    described,
    row,
    tool,
    tooltip,
)
from potgui.learn.records import Stop
from potgui.recovery import compare
from potgui.result import Result
from potgui.wording import listed

LISTED_TERMS = 6


class FormulaPanel(Panel):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__(document)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.view = FormulaView(largest=27, lowest=56, tallest=160)
        self.copy = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.copy.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        menu = QMenu(self)
        menu.setToolTipsVisible(True)
        menu.addActions(list(actions.copies.values()))
        menu.addSeparator()
        menu.addAction(actions.copy_script)
        self.copy.setDefaultAction(actions.copy_text)
        self.copy.setMenu(menu)
        self.r_squared = Label(
            bold=True,
            tip="The share of the target's variation that the formula explains; 1 is perfect.",
        )
        self.rmse = Label(
            bold=True, tip="The typical error of the formula on these rows, in the target's units."
        )
        self.held_out = Label(bold=True)
        self.verdict = Label(wrap=True)
        self.details = tool("Details ›", "See how far to trust the formula.")
        document.checks.changed.connect(self._show_verdict)
        document.checks.counted.connect(self._count)
        self._cycles: object = None
        self.legend = Caption()
        self.multiply_out = described(
            QCheckBox("Multiply out"), "Show and copy the same formula without brackets."
        )
        self.multiply_out.clicked.connect(document.set_multiply_out)
        self.truth = Caption()
        self.remark = Label(wrap=True)
        words = column(self.verdict, self.remark, STRETCH, spacing=4)
        self.judgement = boxed(row(words, column(self.details, STRETCH), grow=words))
        # Room for a second line, so that neither the verdict nor a prune moves what is below.
        self.judgement.setMinimumHeight(2 * self.fontMetrics().height() + 6)
        self.state = Label(bold=True)
        self.latest = button(
            "Back to the latest",
            "Show the newest formula again.",
            lambda: document.view_cycle(None),
        )
        self.refit = button(
            "Fit my formula again", "Find its constants anew.", document.refit_typed
        )
        self.facts = boxed(
            row(
                self.r_squared,
                self.rmse,
                self.held_out,
                self.legend,
                STRETCH,
                self.multiply_out,
                self.copy,
                spacing=14,
            )
        )
        self.setLayout(
            column(
                self.view,
                self.facts,
                self.truth,
                self.judgement,
                row(self.state, self.latest, self.refit, STRETCH),
                margin=10,
                spacing=4,
            )
        )

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace, self.document.viewed_cycle, self.document.multiply_out

    def refresh(self) -> None:
        document, result = self.document, self.document.result
        workspace = document.workspace
        self.facts.setVisible(result is not None)
        self._show_verdict()
        self.latest.setVisible(document.viewed_cycle is not None)
        self.remark.say("" if document.viewed_cycle else workspace.remark)
        self.refit.setVisible(bool(result and result.typed and workspace.is_stale))
        self.state.say(self._state())
        truth = workspace.fitted.truth if workspace.fitted and result and not result.typed else None
        self.truth.say(_recovery(result, truth) if result and truth else "")
        # Through the edits of one fit, what is below stays in place and need not be laid out again.
        cycles, self._cycles = self._cycles, workspace.result and workspace.result.cycles
        self.view.holds_height = cycles is not None and cycles is self._cycles
        if result is None:
            target = document.data.roles.target if document.data else None
            hint = (
                f"Press Fit to find a formula for “{target}”."
                if target
                else "Choose a target on the left."
            )
            self.view.show_hint(workspace.remark or hint)
            return
        problem, formula = result.problem, result.formula
        if document.multiply_out and _has_brackets(result):
            try:
                formula = result.multiplied_out()
            except PotguiError as error:
                self.remark.say(str(error))
        self.view.show_formula(problem.target, formula, faded=workspace.is_stale)
        self.multiply_out.setVisible(_has_brackets(result))
        self.multiply_out.setChecked(document.multiply_out)
        self.r_squared.setText(f"R² {result.r_squared_text}")
        self.rmse.setText(f"RMSE {result.rmse_text} {problem.target_unit}".strip())
        errors = "relative errors" * (result.model.errors == "relative")
        self.legend.setText(
            " · ".join(filter(None, [errors, _on_constant(result), result.units_summary]))
        )
        if truth:
            self.truth.setToolTip(
                tooltip(f"{self.truth.text()}\nThe true formula: {LABEL.write(truth)}")
            )

    def _count(self, done: int, total: int) -> None:
        self._show_verdict(f" {done} of {total}")

    def _show_verdict(self, count: str = "") -> None:
        checks = self.document.checks
        validation = checks.current.validation if checks.current else None
        self.judgement.setVisible(self.document.result is not None)
        so_far = checks.current.verdict if checks.current else ""
        waiting = "Still checking…" if so_far else "Checking it on held-out rows…"
        self.verdict.setText(f"{so_far} {(waiting + count) * bool(checks.job)}".strip())
        self.held_out.setVisible(validation is not None)
        if validation:
            caveat = " (optimistic)" * validation.optimistic
            self.held_out.setText(f"held-out R² {r_squared_text(validation.r_squared)}{caveat}")
            self.held_out.setToolTip(tooltip(validation.account))

    def _state(self) -> str:
        document, result = self.document, self.document.workspace.result
        if result and document.viewed_cycle:
            return f"Showing cycle {document.viewed_cycle} of {len(result.cycles)}."
        if document.workspace.is_stale:
            advice = "" if result and result.typed else " Press Fit."
            return f"Out of date: the data or settings have changed.{advice}"
        if (
            result
            and result.stop is Stop.NO_GAIN
            and result.model.terms == [ONE]
            and not result.is_edited
        ):
            return "No term does better than chance on these rows. Add one, or try My formula."
        return ""


def _on_constant(result: Result) -> str:
    is_left_out = (
        result.is_searched and result.steering.allows(ONE) and ONE not in result.model.terms
    )
    return "no intercept needed" * (is_left_out and result.model.is_polynomial)


def _has_brackets(result: Result) -> bool:
    powers = (as_power(factor) for term in result.model.terms for factor in factors(term))
    return any(
        isinstance(base, Sum) and isinstance(times, int) and times > 0 for base, times in powers
    )


def _recovery(result: Result, truth: Expr) -> str:
    try:
        recovery = compare(result, truth)
    except PotguiError as error:
        return f"Cannot be compared with the true formula. {error}"
    if not recovery.missed and not recovery.added:
        return f"✓ The true formula: found {_listed(recovery.found)}; none missed, none added."
    groups = {"missed": recovery.missed, "found": recovery.found, "added": recovery.added}
    return "Against the true formula: " + "; ".join(
        f"{verb} {_listed(terms)}" for verb, terms in groups.items()
    )


def _listed(terms: tuple[Expr, ...]) -> str:
    named = (LABEL.write(term) if column_names(term) else "the constant" for term in terms)
    return listed(named, LISTED_TERMS) or "none"
