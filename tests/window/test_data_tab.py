import numpy as np
import pandas as pd
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu
from tables import table

from potgui.gui import files

MESSY = """Reactor 4, morning run
Index;T (°C);rate [mol/s]
1;20,5;42
2;31,25;63,5
3;<0,05;12
4;47;95
5;52,5;106
6;68;137
"""


def click_cell(user, row, column):
    tab = user.window.area.data_tab
    user.window.area.tabs.setCurrentWidget(tab)
    user.click_item(tab.view, tab.model.index(row, column))
    return tab


def give_role(user, name, role):
    view = user.window.area.columns.list
    user.click_item(view, view.indexFromItem(view.findItems(name, Qt.MatchFlag.MatchExactly)[0], 1))
    (menu,) = [menu for menu in user.window.area.columns.findChildren(QMenu) if menu.isVisible()]
    next(action for action in menu.actions() if action.text() == role).trigger()
    menu.close()


def test_a_messy_file_goes_from_drop_to_formula_with_units(user):
    user.open(MESSY)
    tab = user.window.area.data_tab
    assert "semicolons" in tab.summary.text()
    assert tab.model.index(2, 1).data() == "<0,05"
    assert (tab.model.profile(1).extent, tab.model.profile(1).gaps) == ("20.5 to 68", 1)
    assert user.window.area.columns.list.topLevelItem(0).text(1).startswith("ignored")
    user.press("Fit")
    assert user.formula == "rate = 1 + 2·T"
    assert "5 rows used, 1 with gaps left out" in user.status
    assert "rate in mol/s, T in °C" in user.window.area.formula.legend.text()
    assert "(mol/s)" in user.window.area.search_tab.agreement.canvas.getAxis("left").labelText


def test_a_doubt_is_asked_in_place(user):
    user.open("a\ty\n1\t1,250\n2\t2,500\n4\t5,000\n")
    assert "1,250" in user.notices
    user.press(
        next(label for label in user.window.notices.shown[0].choices if "comma" in label.lower())
    )
    user.press("Fit")
    assert user.formula == "y = 1.25·a"


def test_a_sentinel_becomes_a_gap_in_one_click(user):
    frame = table("1 + 2*a")
    frame.loc[7, "y"] = -9999
    user.open(frame)
    user.press("Treat it as a gap")
    user.press("Fit")
    assert (user.formula, user.notices) == ("y = 1 + 2·a", "")


def test_a_block_pasted_twice_is_excluded_in_one_click(user):
    frame = table("1 + 2*a")
    user.open(frame.iloc[[*range(len(frame)), *range(5, 15)]])
    assert "repeated exactly" in user.notices
    user.press("Exclude the copies")
    assert user.window.document.data.row_counts == (len(frame), 0)
    assert user.notices == ""


def test_overriding_the_reading(user):
    user.open(MESSY)
    user.press("Raw lines")
    reading = user.window.area.data_tab.reading
    assert "1 │ Reactor 4" in reading.raw.toPlainText()
    user.type(reading.spins["last_row"], "6")
    assert "3 rows used" in user.status
    user.press("Undo")
    assert "5 rows used" in user.status and reading.spins["last_row"].text() == "auto"


def test_cell_name_and_unit_edits_can_be_undone_and_leave_the_file(user):
    user.open(MESSY)
    tab = click_cell(user, 2, 1)
    user.bot.keyClick(tab.view, Qt.Key.Key_F2)
    user.type(tab.view.findChild(QLineEdit), "5.5")
    user.bot.waitUntil(lambda: "6 rows used" in user.status)
    user.type(tab.name, "heat")
    user.type(tab.unit, "K")
    user.press("Fit")
    assert user.formula == "rate = 1 + 2·heat"
    assert "heat in K" in user.window.area.formula.legend.text()
    for _ in range(4):
        user.press("Undo")
    assert user.document.data.table is user.document.data.source
    assert (user.folder / "run.csv").read_text(encoding="utf-8") == MESSY


def test_a_prune_follows_a_rename(user):
    user.fitted(table("1 + a + 2*b"))
    user.select_term("a")
    user.press("Prune with all that contains it")
    user.type(click_cell(user, 0, 0).name, "c")
    user.press("Fit")
    assert "c" not in user.formula


def test_a_derived_column_with_completion(user):
    user.open(table("3/a", 1, 9).rename(columns={"a": "path length"}))
    tab = user.window.area.data_tab
    user.press("New column…")
    user.bot.keyClicks(tab.new_name, "u")
    tab.new_formula.line.setFocus()
    user.bot.keyClicks(tab.new_formula.line, "1/pa")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        user.bot.keyClick(QApplication.activePopupWidget(), key)
    assert tab.new_formula.text() == "1/`path length`"
    user.press("Add column")
    user.press("Fit")
    assert user.formula == "y = 3·u"


def test_excluding_rows_in_the_table_and_on_a_plot(user):
    frame = table("1 + 2*a", rows=30)
    frame.loc[[4, 9], "y"] = [50, 40]
    user.open(frame)
    click_cell(user, 9, 0)
    user.press("Exclude rows")
    user.choose(user.window.area.settings.method, "Polynomial")
    user.press("Fit")
    page, predicted = user.page("Trust", "Errors"), user.document.result.predict(frame)[4]
    user.click_at(page.errors, predicted, 50 - predicted)
    assert page.advice.text() == "Selected: row 5"
    page.exclude.click()
    user.wait()
    assert user.formula == "y = 1 + 2·a" and "28 rows used, 2 excluded" in user.status
    user.page("Trust", "Errors")
    user.press("Restore 2 excluded rows")
    assert "30 rows used" in user.status


def test_roles_survive_a_reload(user):
    frame = table("a", rows=30).assign(batch=np.tile([1, 2, 3], 10))
    frame["y"] += 5 * (frame["batch"] == 2)
    user.open(frame[:12])
    give_role(user, "batch", "Category")
    user.file(frame)
    user.press("Reload")
    user.press("Fit")
    assert user.formula == "y = a + 5·[batch = 2]" and "30 rows used" in user.status


def test_choosing_another_target(user):
    user.open(table("2*a"))
    user.choose(user.window.area.columns.target, "a")
    user.press("Fit")
    assert user.formula == "a = 0.5·y"


def test_paste_sheets_and_stacked_files(user):
    QApplication.clipboard().setText("a\ty\n1\t3\n2\t6\n5\t15\n")
    user.press("Paste cells")
    user.press("Fit")
    assert user.formula == "y = 3·a"

    with pd.ExcelWriter(user.folder / "book.xlsx") as book:
        table("2*a").to_excel(book, sheet_name="first", index=False)
        table("7*b").to_excel(book, sheet_name="second", index=False)
    user.drop(user.folder / "book.xlsx")
    user.choose(user.window.area.data_tab.sheet, "second")
    user.press("Fit")
    assert user.formula == "y = 7·b"

    user.drop(user.file(table("a"), "one.csv"), user.file(table("a + 4"), "two.csv"))
    user.press("Fit")
    assert "4·[file = two" in user.formula


def test_cancelling_a_load_keeps_the_open_table(user):
    user.open(MESSY)
    files.open_files(user.document, [user.file(table("a", rows=50_000), "large.csv")])
    user.bot.mouseClick(user.window.status.cancel, LEFT)
    user.bot.wait(300)
    assert user.status.startswith("run.csv")


def test_cells_copy_and_paste(user):
    user.open("a,y\n1,2\n2,4\n3,6\n")
    tab = click_cell(user, 1, 1)
    QApplication.clipboard().setText("4,5\n7\n")
    user.bot.keyClick(tab.view, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    tab.view.selectAll()
    user.bot.keyClick(tab.view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().split() == ["1.0", "2.0", "2.0", "4.5", "3.0", "7.0"]


def test_merged_cells_are_filled_down_in_one_click(user):
    user.open("metal,T,y\nPd,1,1\n,2,2\n,4,4\nPt,1,6\n,2,7\n,4,9\n")
    user.press("Fill it down")
    user.press("Fit")
    assert user.formula == "y = 5·[metal = Pt] + T"
