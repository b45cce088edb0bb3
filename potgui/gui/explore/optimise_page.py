"""The best settings within bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from potgui.analysis.findings import Findings
from potgui.analysis.optimum import Optimum, optimise
from potgui.analysis.prediction import Predictor
from potgui.errors import PotguiError
from potgui.formula.digits import significant
from potgui.gui.document import Document
from potgui.gui.explore import point
from potgui.gui.pages import Choice, Page
from potgui.gui.sheet import Sheet, number_for
from potgui.gui.widgets import STRETCH, Field, Label, button, column, described, row
from potgui.learn.problem import Problem
from potgui.wording import listed, shortened, with_unit

HEADINGS = {
    "Input": "",
    "Lowest": "The lowest value that you allow; at first, the lowest in the data.",
    "Highest": "The highest value that you allow; at first, the highest in the data.",
    "Hold at": "Optional: keep the input at this value.",
    "Best": "The setting that comes nearest to your goal.",
    "": "A setting at a bound would do better beyond it, if the formula holds there.",
}
LOWEST, HIGHEST, HELD = 1, 2, 3
GOALS = {"the highest": "max", "the lowest": "min", "this value of": ""}


class OptimisePage(Page):
    purpose = "The settings that give the highest, the lowest or a wanted value."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.goal, self.target = Choice("Goal", "What the settings should give."), Label()
        self.goal.offer(list(GOALS))
        self.wanted = described(Field(), "The value to reach.", "Wanted value")
        self.wanted.setFixedWidth(90)
        self.sheet = Sheet("Bounds and best settings")
        self.answer, self.intervals = Label(bold=True, wrap=True), Label(wrap=True)
        self.best: Optimum | None = None
        self._typed: dict[tuple[str, int], str] = {}
        self._predictor: Predictor | None = None
        find = button(
            "Find settings", "Search within the bounds below. Curves and Map follow.", self._find
        )
        copy = button("Copy table", "Copy the settings and their outcome.", self._copy)
        self.wanted.returnPressed.connect(self._find)
        for signal in (self.goal.activated, self.wanted.textEdited):
            signal.connect(self._forget)
        self.sheet.edited.connect(self._edited)
        document.opened.connect(self._typed.clear)
        top = row(Label("Aim for"), self.goal, self.target, self.wanted, find, STRETCH, copy)
        self.set_content(column(top, self.answer, self.intervals, self.sheet))

    def show_findings(self, findings: Findings) -> None:
        if findings.predictor is not self._predictor:
            self._predictor, self.best = findings.predictor, None
        predictor, problem, best = findings.predictor, findings.result.problem, self.best
        if not predictor.inputs:
            self.show_hint(point.NO_INPUT)
            return
        self.target.setText(with_unit(shortened(problem.target), problem.target_unit))
        self.wanted.setVisible(not GOALS[self.goal.currentText()])
        rows = []
        for name, one in predictor.inputs.items():
            usual = ["", ""] if one.choices else [point.setting_text(one, x) for x in one.range]
            cells = [self._typed.get((name, at)) or text for at, text in enumerate([*usual, ""], 1)]
            found = point.setting_text(one, best.settings[name]) if best else ""
            remark = "at its bound" if best and name in best.at_bounds else ""
            rows.append([problem.title(name), *cells, found, remark])
        self.sheet.show_rows(HEADINGS, rows, editable=(LOWEST, HIGHEST, HELD), words=(0, 5))
        value, intervals = point.prediction_texts(predictor, best.settings) if best else ("", "")
        missed = best and not best.reached
        self.answer.say("No settings within the bounds give that. Nearest: " * bool(missed) + value)
        remarks = [f"{intervals}.", *_caveats(best, problem)] if best else []
        self.intervals.say("\n".join(remarks))
        goal = f"Aiming for {self.goal.currentText()} {problem.target}"
        settings = listed((f"{title} = {found}" for title, *_, found, _ in rows), most=len(rows))
        lines = [f"{goal}: {settings}.", self.answer.text(), *remarks] if best else []
        self.document.keep_answer("Best settings", findings.result, lines)

    def _copy(self) -> None:
        self.sheet.copy(self.answer.text(), *self.intervals.text().splitlines())

    def _edited(self, place: int, column: int, text: str) -> None:
        assert self._predictor
        self._typed[list(self._predictor.inputs)[place], column] = text.strip()
        self._forget()

    def _forget(self) -> None:
        self.best = None
        self.refresh()

    def _find(self) -> None:
        predictor = self._predictor
        assert predictor
        try:
            goal = GOALS[self.goal.currentText()] or number_for("the goal", self.wanted.text())
            fixed, bounds = {}, {}
            for name, one in predictor.inputs.items():
                low, high, held = (self._typed.get((name, at)) for at in (LOWEST, HIGHEST, HELD))
                if held:
                    fixed[name] = point.typed_setting(one, held)
                elif (low or high) and not one.is_category:
                    bounds[name] = (_bound(name, low), _bound(name, high))
        except PotguiError as error:
            self.document.report(error)
            return
        search = partial(optimise, predictor, goal, bounds, fixed)
        self.document.work(
            lambda progress: search(checkpoint=partial(progress, 0)), self._show_best
        )

    def _show_best(self, best: Optimum) -> None:
        self.best = best
        self.document.move_point(best.settings)
        self.refresh()


def _caveats(best: Optimum, problem: Problem) -> Iterator[str]:
    if best.restrained:
        yield "The settings were kept near those in the data: further out, the formula is untested."
    low, high = problem.y.min(), problem.y.max()
    if best.prediction[0] > high or best.prediction[1] < low:
        measured = f"{significant(low, 4)} to {significant(high, 4)}"
        is_wild = max(best.predicted - high, low - best.predicted) > (high - low) / 2
        advice = "do not rely on this" if is_wild else "confirm this with a run"
        yield f"All measured values lie from {measured}, so {advice}."


def _bound(name: str, text: str | None) -> float | None:
    return number_for(name, text) if text else None
