import io
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPalette
from PySide6.QtWidgets import QApplication, QFileDialog
from tables import table

from potgui.gui import theme
from potgui.gui.export_dialog import KINDS, ExportDialog
from potgui.gui.plot_export import plot_png, plot_svg
from potgui.gui.saving import copy_export
from potgui.gui.scatter_plots import Scatter


@pytest.fixture
def save_as(monkeypatch):
    return lambda path: monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(path), "")
    )


@pytest.fixture
def panel(user):
    user.fitted(table("2 + 3*a*b", rows=40).to_csv(index=False))
    dialog = ExportDialog(user.window, user.document)
    dialog.show()
    return dialog.panel


def choose(user, panel, kind):
    (item,) = panel.kinds.findItems(KINDS[kind].title, Qt.MatchFlag.MatchEndsWith)
    user.click_item(panel.kinds, panel.kinds.indexFromItem(item))
    return previewed(user, panel)


def previewed(user, panel):
    user.bot.waitUntil(lambda: not panel.preview.worker.job)
    return panel.preview.text.toPlainText()


def click(user, button):
    user.bot.mouseClick(button, Qt.MouseButton.LeftButton)
    user.bot.waitUntil(lambda: not button.parent().worker.job, timeout=30_000)


def test_every_kind_has_a_preview_and_saves(user, panel, save_as, tmp_path):
    for kind, format in KINDS.items():
        choose(user, panel, kind)
        assert panel.preview.currentWidget() is not panel.preview.hint, panel.preview.hint.text()
        save_as(tmp_path / kind)
        click(user, panel.save)
        assert (tmp_path / f"{kind}{format.suffix}").stat().st_size, panel.outcome.text()
    assert (tmp_path / "c.c").read_text() == user.document.result.export("c")


def test_the_preview_follows_the_options_and_is_what_is_copied(user, panel):
    choose(user, panel, "excel")
    assert panel.options.cells.isVisible() and not panel.options.digits.isVisible()
    panel.options.first_row.setValue(7)
    panel.options.cells.item(0, 0).setText("?")
    previewed(user, panel)
    assert "such as B" in panel.preview.hint.text() and not panel.copy.isEnabled()
    panel.options.cells.item(0, 0).setText("F")
    assert "F7" in (shown := previewed(user, panel)) and "B7" in shown
    click(user, panel.copy)
    assert QApplication.clipboard().text() == shown and panel.outcome.text() == "Copied."


def test_pictures_and_equations_go_on_the_clipboard_as_such(user, panel):
    choose(user, panel, "png")
    click(user, panel.copy)
    assert QApplication.clipboard().image().width() > 500
    choose(user, panel, "mathml")
    click(user, panel.copy)
    assert QApplication.clipboard().mimeData().hasFormat("application/mathml+xml")
    assert QApplication.clipboard().text().startswith("<math ")


def test_a_table_is_copied_as_cells(user, panel):
    choose(user, panel, "coefficients")
    click(user, panel.copy)
    assert QApplication.clipboard().text().startswith("name\tterm\tvalue\t")


def test_the_copy_menu_copies_any_format_or_says_why_not(user):
    user.fitted(table("2 + 3*a", rows=40).rename(columns={"a": "温度"}).to_csv(index=False))
    copy_export(user.document, "excel")
    assert QApplication.clipboard().text().endswith("*A2")
    copy_export(user.document, "png")
    user.wait()
    assert "no “温”" in user.notices


def test_saving_replaces_neither_the_source_nor_a_file_that_was_not_named(user, panel, save_as):
    (source,) = user.document.data.table.reading.paths
    (other := source.with_name("other.csv")).write_text("mine")
    before = source.read_bytes()
    choose(user, panel, "predictions")
    for typed, said in {source: "source file", other.with_suffix(""): "exists already"}.items():
        save_as(typed)
        click(user, panel.save)
        assert said in panel.outcome.text()
    assert source.read_bytes() == before and other.read_text() == "mine"


def test_without_a_formula_the_dialog_says_so(user, panel):
    user.document.undo()
    previewed(user, panel)
    assert "Fit a formula" in panel.preview.hint.text() and not panel.save.isEnabled()


def test_a_plots_menu_copies_and_saves(user, save_as, tmp_path):
    user.fitted(table("2 + 3*a*b", rows=40).to_csv(index=False))
    plot = next(each for each in user.window.findChildren(Scatter) if each.isVisible())
    menu = plot.menu
    spot, reason = QPoint(50, 50), QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(plot.canvas.viewport(), QContextMenuEvent(reason, spot, spot))
    assert menu.isVisible()
    menu.close()
    actions = {action.text(): action for action in menu.actions()}
    actions["Copy Picture (PNG)"].trigger()
    assert QApplication.clipboard().image().width() > 4 * plot.canvas.width()
    save_as(tmp_path / "plot")
    actions["Save Numbers (CSV)…"].trigger()
    user.wait()
    saved = pd.read_csv(io.BytesIO((tmp_path / "plot.csv").read_bytes()))
    assert list(saved["measured y"]) == pytest.approx(user.document.result.problem.y)


@pytest.fixture
def canvas(qtbot):
    qtbot.addWidget(canvas := pg.PlotWidget())
    canvas.resize(300, 200)
    canvas.show()
    return canvas


def test_a_dark_plot_prints_as_dark_ink_on_white(qapp, canvas):
    light, dark = qapp.palette(), QPalette(QColor("#303030"))
    dark.setColor(QPalette.ColorRole.Text, QColor("#eeeeee"))
    qapp.setPalette(dark)
    try:
        canvas.setBackground(theme.paper())
        canvas.plot([0, 1], [0, 1], pen=pg.mkPen(theme.ink(), width=2))
        canvas.plot([0, 1], [1, 0.5], pen=pg.mkPen(theme.accent(), width=2))
        image, drawing = QImage.fromData(plot_png(canvas, "t")), plot_svg(canvas, "a <b> & c")
    finally:
        qapp.setPalette(light)
    across = [image.pixelColor(image.width() // 2, y).name() for y in range(image.height())]
    assert across.count("#ffffff") > 0.8 * len(across)
    assert across.count("#000000") > 10 and across.count("#0072b2") > 10  # two pixels, magnified
    assert fromstring(drawing).find("{*}title").text == "a <b> & c" and b"#0072b2" in drawing


def test_each_plot_gives_its_true_numbers(user):
    rng = np.random.default_rng(0)
    x, z, kind = rng.uniform(1, 90, 60), rng.uniform(1, 2, 60), np.tile(["a", "b"], 30)
    user.fitted(pd.DataFrame({"x": x, "z": z, "kind": kind, "y": x * z + 5 * (kind == "b")}))
    predict = user.document.result.predict

    plot = user.page("Explore", "Map").plot
    plot.switches[0].click()
    numbers = pd.DataFrame(plot.numbers()).assign(kind="a")
    assert numbers["y"].to_numpy() == pytest.approx(predict(numbers))

    along_x, _, along_kind = user.page("Explore", "Curves").curves
    along_x.switches[0].click()
    for curve, held in ((along_x, {"kind": "a"}), (along_kind, {"x": np.median(x)})):
        line = pd.DataFrame(curve.numbers()).query("series == 'formula'")
        assert line["y"].to_numpy() == pytest.approx(predict(line.assign(z=np.median(z), **held)))


def test_a_long_axis_title_is_shortened_on_screen_and_whole_in_print(user):
    name = "the rate at which " + "very " * 30 + "little happens"
    user.fitted(pd.DataFrame({"x": np.arange(9.0), f"{name} [mol/s]": 3 * np.arange(9.0)}))
    plot = user.window.area.search_tab.agreement
    assert plot.up.labelText.endswith("(mol/s)") and "…" in plot.up.labelText
    assert plot.up.label.sceneBoundingRect().height() < plot.canvas.height()
    plot.menu.actions()[0].trigger()
    picture = QApplication.clipboard().image()
    assert picture.height() > picture.width() and "…" in plot.up.labelText


@pytest.mark.parametrize("quits", [False, True])
def test_a_report_that_waits_for_the_checks_is_never_lost(user, panel, save_as, quits):
    user.select_term("constant")
    user.press("Prune")
    choose(user, panel, "report")
    save_as(report := user.folder / "report.html")
    panel.save.click()
    user.document.undo()
    user.document.stop()
    user.window.abandon() if quits else user.bot.waitUntil(report.exists, timeout=30_000)
    assert "revised by the authors" in report.read_text()
    assert quits or "Resampled data give the same terms." in report.read_text()


def test_a_report_has_the_answers_of_its_own_formula(user, panel, save_as):
    def report():
        choose(user, panel, "report")
        save_as(path := user.folder / "report.html")
        click(user, panel.save)
        return path.read_text()

    user.type((unknown := user.page("Explore", "Calibrate")).readings, "2.5")
    best = user.page("Explore", "Optimise")
    user.press("Find settings")
    text = report()
    assert f"y reads 2.5: {unknown.answer.text()}" in text
    assert "Aiming for the highest y: a = " in text and best.answer.text() in text
    user.select_term("constant")
    user.press("Prune")
    assert "Unknowns" not in (text := report()) and "Best settings" not in text
