"""The term tree, with prune, restore, pin and add."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QStackedWidget, QToolButton

from potgui.formula.algebra import signature
from potgui.formula.tree import ONE, Expr
from potgui.gui.document import Document
from potgui.gui.formula_edit import FormulaEdit
from potgui.gui.term_tree import TermTree, term_label
from potgui.gui.widgets import STRETCH, Hint, Label, Panel, button, column, described, row
from potgui.learn.origin import Origin
from potgui.result import Result


class TermsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.tree = TermTree()
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tree.itemSelectionChanged.connect(self._update_actions)
        self.prune = self._action(
            "Prune",
            "Take the selected terms out, keep them out, and refit.",
            "Del",
            "pruning",
            Result.prune,
        )
        self.prune_all = self._action(
            "Prune with all that contains it",
            "Also take out and keep out every multiple of the selected term or input.",
            "Shift+Del",
            "pruning all with",
            partial(Result.prune, multiples=True),
        )
        self.restore = self._action(
            "Restore",
            "Let the selected pruned or spent term back in, and refit.",
            "R",
            "restoring",
            Result.restore,
        )
        self.pin = self._action(
            "Pin", "Keep the selected term in through every search.", "P", "pinning", Result.pin
        )
        self.unpin = self._action(
            "Unpin", "Let the next search drop the selected term.", "P", "unpinning", Result.unpin
        )
        self.typed = FormulaEdit("Add a term, such as x1*x2", self._parse)
        self.typed.setToolTip("A term that you add is fitted at once, and pinned.")
        document.opened.connect(self.typed.line.clear)
        self.typed.accepted.connect(self._add)
        self.add = button("Add", "Put the typed term into the formula, and refit.", self._add)

        self.origin = described(
            QCheckBox("Through the origin"), "Make the formula zero where its inputs are zero."
        )
        self.origin.clicked.connect(self._set_origin)
        document.checks.changed.connect(self._show_stability)

        hint = Hint("After a fit, each term shows here over those that it was made from.")
        self._pages = QStackedWidget()
        self._pages.addWidget(hint)
        self._pages.addWidget(self.tree)
        self._buttons = {action: _button(action) for action in self.tree.actions()}
        prune, prune_all, restore, pin, unpin = self._buttons.values()
        adding = row(self.typed, self.add)
        adding.setAlignment(self.add, Qt.AlignmentFlag.AlignTop)
        self.setLayout(
            column(
                row(Label("Terms", bold=True), STRETCH, self.origin),
                self._pages,
                row(prune, pin, unpin, restore),
                prune_all,
                adding,
                grow=self._pages,
                margin=8,
            )
        )

    def sources(self) -> tuple[object, ...]:
        return self.document.workspace.result, self.document.viewed_cycle

    def refresh(self) -> None:
        result = self.document.result
        self._pages.setCurrentIndex(result is not None)
        self.tree.show_result(result)
        self.typed.set_names(result.problem.columns if result else ())
        self.typed.setEnabled(result is not None)
        self.add.setEnabled(result is not None)
        self.origin.setEnabled(result is not None)
        bans = result.steering.pruned if result else ()
        self.origin.setChecked(any(isinstance(ban, Origin) for ban in bans))
        self._show_stability()
        self._update_actions()

    def _show_stability(self) -> None:
        findings = self.document.checks.current
        self.tree.show_stability(findings.stability if findings else {})

    def _set_origin(self, on: bool) -> None:
        if on:
            self.document.edit_formula("forcing it through the origin", Result.through_origin)
        else:
            self.document.edit_formula("freeing the origin", lambda result: result.restore(ONE))
        self.refresh()

    def _action(
        self, text: str, tip: str, keys: str, verb: str, edit: Callable[[Result, Expr], Result]
    ) -> QAction:
        def run() -> None:
            chosen = self.tree.chosen

            def edited(result: Result) -> Result:
                for term, host in chosen:
                    is_cut = edit is Result.prune
                    result = result.prune(term, within=host) if is_cut else edit(result, term)
                return result

            if chosen:
                what = f"{len(chosen)} terms" if chosen[1:] else term_label(chosen[0][0])
                self.document.edit_formula(f"{verb} {what}", edited)

        action = QAction(text, self, toolTip=f"{tip} ({keys})", shortcut=QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(run)
        self.tree.addAction(action)
        return action

    def _update_actions(self) -> None:
        result, term = self.document.result, self.tree.term
        allowed = pinned = is_out = False
        if result and term is not None:
            allowed, pinned = result.steering.allows(term), result.steering.is_pinned(term)
            is_out = any(signature(ban.term) == signature(term) for ban in result.steering.pruned)
            is_out |= term in result.model.spent
        self.prune.setEnabled(allowed)
        self.prune_all.setEnabled(allowed and term != ONE)
        self.restore.setEnabled(is_out)
        self.pin.setEnabled(allowed and not pinned)
        self.unpin.setEnabled(pinned)
        for action, shown in ((self.pin, not pinned), (self.unpin, pinned)):
            self._buttons[action].setVisible(shown)

    def _parse(self, text: str) -> Expr:
        assert self.document.result
        return self.document.result.problem.parse(text)

    def _add(self) -> None:
        text = self.typed.text()
        if self.document.edit_formula(f"adding {text.strip()}", lambda result: result.add(text)):
            self.typed.line.clear()


def _button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made
