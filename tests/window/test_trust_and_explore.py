import itertools

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QApplication
from tables import noise, table, uniform

from potgui import analysis
from potgui.data.edits import SetCell, SetRole
from potgui.data.roles import Role
from potgui.gui.chart import Chart, show_rings
from potgui.gui.term_tree import STABILITY
from potgui.learn.typed.records import TypedModel

CONC = np.repeat([0.0, 1, 2, 5, 10, 20], 2)
STANDARDS = pd.DataFrame({"c (mg/L)": CONC, "A": 0.05 + 0.04 * CONC + noise(12, 0.002, seed=2)})


def fitted(user, frame):
    user.open(frame)
    user.document.set_settings(method="polynomial")
    user.press("Fit")


def test_the_verdict_and_stability_arrive_and_an_edit_makes_it_optimistic(user):
    fitted(user, table("1 + 3*a*b + c", noise=0.02))
    user.wait_for_checks()
    panel, tree = user.window.area.formula, user.window.area.terms.tree
    held_out = analysis.cross_validate(user.document.result).r_squared
    assert float(panel.held_out.text().split()[-1]) == pytest.approx(held_out, abs=1e-4)
    assert panel.verdict.text().startswith("It predicts held-out rows well.")
    assert [tree.topLevelItem(i).text(STABILITY) for i in range(3)] == ["100%"] * 3
    user.select_term("c")
    user.press("Prune")
    assert not panel.held_out.isVisible()
    user.wait_for_checks()
    assert panel.held_out.text().endswith("(optimistic)")
    assert tree.topLevelItem(1).text(STABILITY) == "100%"


def test_constants_show_intervals_and_units_and_copy_as_a_table(user):
    fitted(user, STANDARDS)
    page = user.page("Trust", "Constants")
    name, term, value, error, interval, unit = page.constants.texts()[1][:6]
    assert (name, term, unit) == ("b", "c", "L/mg") and float(value) == pytest.approx(
        0.04, abs=3 * float(error)
    )
    assert "lack of fit" in [row[0] for row in page.anova.texts()]
    user.press("Copy table")
    ends = interval.replace(" to ", "\t")
    assert f"b\tc\t{value}\t{error}\t{ends}\tL/mg" in QApplication.clipboard().text()


def test_a_mistyped_value_is_marked_and_excluded_with_one_click(user):
    user.open(STANDARDS)
    user.document.edit_data(SetCell("A", 6, "2.5"))
    user.document.fit_typed(TypedModel("a + b*c"))
    user.bot.waitUntil(lambda: "row 7" in user.notices)
    assert len(user.document.result.problem) == 12
    user.press("Exclude 1 row")
    assert user.document.result.typed and user.document.result.r_squared > 0.999
    user.page("Trust", "Errors")
    user.press("Restore 1 excluded row")
    assert len(user.document.result.problem) == 12


def test_a_copy_of_the_target_is_pointed_out(user):
    frame = table("a + b", noise=0.02)
    fitted(user, frame.assign(percent=100 * frame.y))
    user.bot.waitUntil(lambda: "“percent” is nearly a copy of “y”" in user.notices)
    user.press("Fit without “percent”")
    assert "percent" not in user.formula


def test_holding_out_by_group(user):
    frame = uniform("x", rows=40).assign(day=np.repeat(list("MTWF"), 10))
    fitted(user, frame.assign(y=frame.x + np.repeat([0, 3, -2, 1], 10) + noise(40, 0.01)))
    page = user.page("Trust", "Held-out rows")
    user.choose(page.choice, "each group of “day”")
    user.wait_for_checks()
    assert "holding out each group of “day”" in page.account.text()
    assert user.window.area.formula.verdict.text().startswith("Do not rely on it")


def test_clicking_an_alternative_adopts_it_and_the_earlier_fit_stays(user):
    fitted(user, table("1 + 4*a + b", noise=0.01))
    page, found = user.page("Trust", "Alternatives"), user.formula
    user.wait_for_checks()
    line = next(one for one in page.shown if list(map(repr, one.model.terms)) == ["1", "a"])
    user.click_at(page.plot, line.size, page.plot.placed(1, line.error))
    assert user.terms == ["constant", "a"]
    user.document.edit_data(SetRole(("a",), Role.IGNORED))
    user.press("Fit")
    fits = user.page("Trust", "Earlier fits").list
    assert [row[0].split(":")[0] for row in fits.texts()] == ["Found", "Edited", "Found"]
    user.click_item(fits, fits.model().index(2, 0))
    assert user.formula == found and not user.document.workspace.is_stale
    assert user.document.data.roles.of["a"] is Role.INPUT


def test_returning_to_a_fit_keeps_later_edits_to_cells(user):
    fitted(user, STANDARDS)
    user.document.edit_and_fit(SetCell("A", 0, "0.06"))
    user.wait()
    user.document.return_to(user.document.workspace.fits[0])
    assert user.document.data.table.frame["A"][0] == 0.06 and user.document.workspace.is_stale


def test_the_profiler_follows_the_mouse_and_typed_values(user):
    fitted(user, table("a*b", 1, 3))
    page = user.page("Explore", "Curves")
    user.type(page.boxes[1], "2")
    user.click_at(page.curves[0], 2.5, 4)
    a = user.document.point["a"]
    assert a == pytest.approx(2.5, abs=0.03)
    assert float(page.value.text().split()[-1]) == pytest.approx(2 * a, rel=1e-5)
    b, y = page.curves[1].line.getData()
    np.testing.assert_allclose(y, a * b)
    user.type(page.boxes[1], "9")
    assert "outside the data" in page.value.text()
    chart = user.page("Explore", "Map")
    assert chart.image.image.max() == pytest.approx(9, rel=0.03) and len(chart.points.xData) == 200


def test_one_input_shows_its_data_with_error_bars_and_log_axes(user):
    user.open(STANDARDS.assign(sd=0.002 + CONC / 1000))
    user.document.edit_data(SetRole(("sd",), Role.DEVIATION))
    user.document.fit_typed(TypedModel("a + b*c"))
    user.wait()
    (curve,) = user.page("Explore", "Curves").curves
    np.testing.assert_allclose(np.diff(curve.bars.yData)[::2] / 2, 0.002 + CONC / 1000)
    user.press("log x")
    assert np.nanmax(curve.points.getData()[0]) == pytest.approx(np.log10(20))


def test_from_a_calibration_curve_to_an_unknown(user):
    fitted(user, STANDARDS)
    page = user.page("Explore", "Calibrate")
    user.type(page.readings, "0,45; 0,45")
    (alone,) = analysis.solve(user.document.result, 0.45)
    assert [row[:2] for row in page.sheet.texts()] == [["0.45", f"{alone.value:.3f}"]] * 2
    user.press("of one sample")
    (one,) = analysis.solve(user.document.result, [0.45, 0.45])
    answer = f"c = {one.value:.3f} mg/L, 95% interval {one.low:.3f} to {one.high:.3f}"
    assert page.answer.text() == answer
    user.press("Copy answer")
    assert QApplication.clipboard().text() == f"A reads 0.45 and 0.45: {answer}"
    user.type(page.readings, "0.40,0.45,0.50")
    assert "scatter more than the data did" in page.answer.text()
    user.type(page.readings, "50")
    assert page.answer.text().startswith("No value of c")
    user.type(page.readings, "much")
    assert "“much” is not a number" in page.answer.text()


def test_from_a_designed_experiment_to_its_best_settings(user):
    frame = pd.DataFrame(itertools.product(np.arange(-2.0, 3), repeat=2), columns=["p", "q"])
    fitted(user, frame.assign(y=80 - (frame.p - 0.5) ** 2 - 2 * (frame.q + 1) ** 2))
    page = user.page("Explore", "Optimise")
    user.press("Find settings")
    assert [row[4] for row in page.sheet.texts()] == [
        "0.5",
        "-1",
    ] and page.answer.text() == "y = 80"
    page.sheet.model().setData(page.sheet.model().index(0, 2), "0")
    user.press("Find settings")
    assert page.sheet.texts()[0][4:] == ["0", "at its bound"]
    assert user.page("Explore", "Curves").value.text() == "y = 79.75"


def test_predictions_for_typed_values_and_for_a_file(user):
    fitted(user, table("2*x", 0, 10))
    page = user.page("Explore", "Predict")
    page.sheet.model().setData(page.sheet.model().index(0, 0), "1,5")
    assert [row[:2] for row in page.sheet.texts()] == [["1.5", "3"], ["", ""]]
    page.open_file(user.file("note;x\nfirst;4,5\nsecond;30\n", "new.csv"))
    user.wait()
    assert [row[1::3] for row in page.sheet.texts()] == [["9", ""], ["60", "outside"], ["", ""]]
    user.press("Clear")
    assert len(page.sheet.texts()) == 1
    user.press("Undo clear")
    assert len(page.sheet.texts()) == 3
    page.open_file(user.file("t,u\n1,2\n3,4\n", "other.csv"))
    user.wait()
    assert "“x”" in page.note.text()


def test_constants_for_each_group(user):
    frame = uniform("x", rows=20).assign(lot=["<b>A", "=B"] * 10)
    user.open(frame.assign(y=frame.x * np.tile([2, 3], 10)))
    user.document.fit_typed(TypedModel("k*x"))
    user.wait()
    page = user.page("Explore", "Groups")
    QApplication.clipboard().setText("kept")
    user.press("Copy table")
    assert QApplication.clipboard().text() == "kept"
    user.press("Fit each group")
    assert [row[:3] for row in page.sheet.texts()] == [["<b>A", "10", "2"], ["=B", "10", "3"]]
    user.press("Copy table")
    assert "\n'=B\t10\t3" in QApplication.clipboard().text()


def test_through_the_origin_holds_for_the_next_search(user):
    fitted(user, STANDARDS)
    user.bot.mouseClick(user.window.area.terms.origin, Qt.MouseButton.LeftButton)
    assert user.terms[0] == "c"
    user.press("Continue")
    assert user.document.result.predict(pd.DataFrame({"c": [0.0]})) == [0]
    user.bot.mouseClick(user.window.area.terms.origin, Qt.MouseButton.LeftButton)
    assert user.terms[0] == "constant"


def test_a_mark_that_a_log_axis_cannot_show_does_no_harm(qtbot):
    qtbot.addWidget(chart := Chart())
    chart.show_axes("x", "y")
    show_rings(rings := chart.layer("marked"), [-1.0], [5.0])
    chart.frame(np.geomspace(1, 100, 9), np.arange(9.0))
    chart.switches[0].click()
    assert not chart.grab().isNull() and not len(rings.scatter.getData()[0])
    chart.switches[0].click()
    assert rings.scatter.getData()[0] == [-1]


def test_values_are_typed_down_a_column_without_losing_the_keyboard(user):
    fitted(user, table("2*x", 0, 10))
    page = user.page("Explore", "Predict")
    user.click_item(page.sheet, page.sheet.model().index(0, 0))
    for digit in "123":
        for key in (digit, Qt.Key.Key_Return):
            user.bot.keyClick(QApplication.focusWidget(), key)
            QApplication.processEvents()
    assert [row[:2] for row in page.sheet.texts()] == [["1", "2"], ["2", "4"], ["3", "6"], ["", ""]]
    assert page.sheet.hasFocus()


def test_tab_goes_from_a_pages_button_into_the_page(user):
    fitted(user, STANDARDS)
    page = user.page("Explore", "Calibrate")
    user.button("Calibrate").setFocus()
    for stop in (page.unknown, page.readings):
        user.bot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert stop.hasFocus()
    user.bot.keyClick(page.readings, Qt.Key.Key_5, Qt.KeyboardModifier.ControlModifier)
    assert user.window.area.data_tab.isVisible()


def test_several_terms_are_pruned_in_one_step(user):
    fitted(user, table("1 + a + b + c"))
    tree = user.window.area.terms.tree
    for place in (1, 3):
        tree.topLevelItem(place).setSelected(True)
    user.press("Prune")
    assert user.terms == ["constant", "b", "Pruned (2)"]
    user.press("Undo")
    assert user.terms == ["constant", "a", "b", "c"]


def test_a_lone_value_that_a_formula_bends_to_is_named(user):
    x = np.r_[1, np.linspace(20, 40, 30)]
    user.open(pd.DataFrame({"x": x, "y": np.r_[0, 20 + noise(30, 0.01)]}))
    user.document.fit_typed(TypedModel("a/(1 + exp(50 - 5*x))"))
    user.bot.waitUntil(lambda: "rests on row 1 alone" in user.notices)
    user.press("Exclude 1 row")
    assert user.document.data.excluded == {0}


def test_long_names_can_be_shortened(user):
    start = "Temperature of the jacket at the"
    names = {"a": f"{start} inlet port", "b": f"{start} outlet port", "y": "Rate of " + "x" * 40}
    fitted(user, table("2*a*b").rename(columns=names))
    user.press("Shorten them")
    user.press("Fit")
    assert user.formula == "Rate = 2·Temperature inlet·Temperature outlet"


def test_an_arabic_name_keeps_the_numbers_around_it_in_order(user):
    fitted(user, table("1.5*a + 2.5*b").rename(columns={"a": "سرعة"}))
    sheet = user.page("Trust", "Earlier fits").list
    layout = QTextLayout(text := sheet.model().index(0, 0).data())
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(text.index(part) + 1)[0] for part in ("1.5", "سرعة", "2.5")]
    assert places == sorted(places)
