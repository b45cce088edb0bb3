"""The formula's constants, fitted to each sample or batch."""

from __future__ import annotations

from functools import partial

from potgui.analysis.findings import Findings
from potgui.analysis.form import lettered, named_formula
from potgui.analysis.groups import fit_groups, group_form
from potgui.formula.digits import r_squared_text, to_uncertainty
from potgui.formula.printing import level_text
from potgui.formula.tree import Expr
from potgui.gui.document import Document
from potgui.gui.formula_view import FormulaView
from potgui.gui.jobs import Progress
from potgui.gui.pages import Choice, Page
from potgui.gui.sheet import Sheet
from potgui.gui.widgets import STRETCH, Label, button, column, row
from potgui.lazy import pd
from potgui.wording import with_unit


class GroupsPage(Page):
    purpose = "The same form fitted to each sample or batch, with a table of the constants."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.by = Choice("Groups", "The column that names the samples or batches.")
        self.by.activated.connect(self._fit)
        self.form, self.sheet = FormulaView(largest=17, lowest=30, tallest=64), Sheet("Groups")
        fit = button(
            "Fit each group", "Fit the formula's constants to each group's rows.", self._fit
        )
        copy = button("Copy table", "Copy the constants for a spreadsheet.", self.sheet.copy)
        top = row(Label("Groups are named by"), self.by, fit, STRETCH, copy)
        self.set_content(column(top, self.form, self.sheet))

    def show_findings(self, findings: Findings) -> None:
        self.by.offer(findings.groupings)
        self.form.show_hint("Each group gets its own constants in the formula above.")
        self.sheet.show_rows({}, [])
        if not self.by.count():
            self.show_hint(f"{self.purpose}\nNo column of this table has repeating labels.")

    def _fit(self) -> None:
        result, by = self.document.result, self.by.currentText()
        assert result

        def fit(progress: Progress) -> tuple[Expr, pd.DataFrame]:
            form = lettered(named_formula(group_form(result, by)))
            return form, fit_groups(result, by, partial(progress, 0))

        def show(outcome: tuple[Expr, pd.DataFrame]) -> None:
            self.form.show_formula(result.problem.target, outcome[0])
            self._show_table(by, outcome[1])

        self.document.work(fit, show)

    def _show_table(self, by: str, table: pd.DataFrame) -> None:
        units = table.dropna(subset="name").groupby("name", sort=False)["unit"].first()
        headings = [(by, ""), ("Rows", "The rows of the group.")]
        for name, unit in units.items():
            headings += [(with_unit(str(name), unit), ""), ("±", f"The standard error of {name}.")]
        rows = []
        for _, fit in table.groupby("group", sort=False):
            first, found = fit.iloc[0], fit.set_index("name").reindex(units.index)
            pairs = zip(found["value"], found["std_error"], strict=True)
            cells = [to_uncertainty(x, error) for value, error in pairs for x in (value, error)]
            facts = [r_squared_text(first["r_squared"]), first["note"]]
            rows.append(
                [level_text(fit["group"].tolist()[0]), f"{first['rows']:,}", *cells, *facts]
            )
        headings += [("R²", "Within the group."), ("", "")]
        self.sheet.show_lazily(headings, len(rows), rows.__getitem__, words=(0, len(headings) - 1))
