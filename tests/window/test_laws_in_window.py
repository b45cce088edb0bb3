import re

import pytest
from PySide6.QtWidgets import QApplication
from tables import table

from potgui.data.edits import Exclude
from potgui.data.examples import EXAMPLES, RATE_LAW, SATURATION
from potgui.gui.constants_table import FIXED, VALUE
from potgui.learn.typed.records import TypedModel

NUMBER = r"[\d.]+(e\d+)?"


@pytest.mark.parametrize(
    ("example", "form"),
    [
        (RATE_LAW, rf"rate = {NUMBER}·c²·exp\(−{NUMBER}/T\)"),
        (SATURATION, rf"v = {NUMBER}·S/\((S \+ {NUMBER}|{NUMBER} \+ S)\)"),
    ],
)
def test_the_examples_come_out_in_textbook_form(user, example, form):
    user.window.file_commands.examples.actions()[EXAMPLES.index(example)].trigger()
    user.wait()
    user.press("Fit")
    assert re.fullmatch(form, user.formula)
    assert ("relative errors" in user.window.area.formula.legend.text()) == example.recipe.relative


def test_pruning_a_factor_of_a_law_and_undoing_it(user):
    user.fitted(table("3*a*exp(-2*b)", 1, 3))
    assert user.formula == "y = 3·a·exp(−2·b)"
    user.select_term("a")
    user.press("Prune")
    assert re.fullmatch(rf"y = {NUMBER}·exp\(−{NUMBER}·b\)", user.formula)
    user.press("Undo")
    assert user.formula == "y = 3·a·exp(−2·b)"


def test_unticked_functions_are_not_used_and_a_search_can_go_longer(user):
    user.open(table("exp(-2*x)", 0, 2, noise=0.05, rows=40))
    user.press("Advanced")
    user.press("exp")
    user.window.area.settings.spins["max_size"].setValue(5)
    user.press("Fit")
    assert "exp" not in user.formula
    before = user.document.result
    user.press("Search longer")
    after = user.document.result
    assert after.cycles[: len(before.cycles)] == before.cycles != after.cycles
    assert not user.document.workspace.is_stale


def test_my_formula_from_the_pick_list_beside_the_found_one(user):
    frame = table("5e6*exp(-4000/(T + 273.15))", 10, 90).rename(columns={"T": "T (°C)"})
    user.open(frame)
    user.choose(user.window.area.settings.method, "Polynomial")
    user.press("Fit")
    found, tab = user.formula, user.window.area.model_tab
    user.window.area.tabs.setCurrentWidget(tab)
    user.choose(tab.usual, "Arrhenius")
    assert tab.names.text() == "Columns: T. Constants: A, Ea."
    user.press("Fit my formula")
    assert float(tab.constants.item(1, VALUE).text()) == pytest.approx(4000 * 8.314462618)

    tab.formula.line.setText("a*exp(-b/T)")
    user.press("Use kelvin")
    tab.constants.item(1, FIXED).setText("4000")
    user.press("Fit my formula")
    assert user.formula == "y = 5000000·exp(−4000/(T + 273.15))"
    assert len(tab.fits.list.texts()) == 3
    QApplication.processEvents()
    user.click_item(tab.fits.list, tab.fits.list.model().index(2, 0))
    assert user.formula == found


def test_searching_on_from_my_formula(user):
    user.open(table("2*exp(-x) + z", 0, 3))
    user.window.area.tabs.setCurrentWidget(user.window.area.model_tab)
    user.type(user.window.area.model_tab.formula.line, "a*b*exp(-k*x)")
    assert "cannot tell a and b apart" in user.window.area.model_tab.warning.text()
    user.press("Search from it")
    assert user.document.result.stop == "exact"


def test_a_prune_outlives_my_formula(user):
    user.fitted(table("2*a + 3*b"))
    user.select_term("b")
    user.press("Prune with all that contains it")
    user.window.area.tabs.setCurrentWidget(user.window.area.model_tab)
    user.type(user.window.area.model_tab.formula.line, "y = k*a")
    user.press("Search from it")
    assert "b" not in user.formula


def test_an_out_of_date_typed_model_offers_to_be_fitted_again(user):
    user.open(table("2*exp(-Time)", 0, 3, rows=20))
    user.document.fit_typed(TypedModel("a*exp(-b*time)"))
    user.wait()
    assert "did you mean “Time”" in user.notices
    user.document.fit_typed(TypedModel("a*exp(-b*Time)"))
    user.wait()
    user.document.edit_data(Exclude(frozenset({0})))
    user.press("Fit my formula again")
    assert user.document.result.typed and len(user.document.result.problem) == 19
    user.document.return_to(user.document.workspace.fits[0])
    assert "20 rows used" in user.window.area.formula.remark.text()
