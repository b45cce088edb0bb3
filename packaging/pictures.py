"""Draw the tutorial's pictures into docs/, with the program's own widgets and fits."""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from check_window import finish
from environment import ROOT
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from potgui.data.synthesis import Recipe, synthesize
from potgui.fitting import fit
from potgui.gui.application import Application
from potgui.gui.chart import Chart, show_dots
from potgui.gui.plots import Bars
from potgui.gui.widgets import boxed, row

ONE_PRODUCT = Recipe("x1*x2", rows=300, distractors=4, noise=0.05, standardised=True)


def potentials() -> QWidget:
    """The first cycle's error against an input that matters and one that does not."""
    table = synthesize(ONE_PRODUCT)
    result = fit(table, "y", method="joint")
    first = result.cycles[0]
    errors = result.problem.y - result.problem.values(first.model.formula)
    charts = []
    for name, title in {"x1": "x1 is in the missing term", "x3": "x3 is not"}.items():
        chart, values = Chart(logs=()), table.frame[name].to_numpy()
        chart.title.setText(title)
        chart.show_axes(name, "error")
        show_dots(chart.layer(name), values, errors)
        chart.frame(values, errors)
        charts.append(chart)
    bars = Bars()
    bars.title.setText("The ratings")
    bars.show_ratings(first.potentials, first.model.parents[first.new_terms[0]], "potential")
    picture = boxed(row(*charts, bars, margin=10, spacing=12))
    picture.setBackgroundRole(QPalette.ColorRole.Base)
    picture.setAutoFillBackground(True)
    picture.setFixedSize(720, 250)
    return picture


def save(widget: QWidget, name: str) -> None:
    widget.show()
    for _ in range(5):  # layouts settle from the inside out
        QApplication.processEvents()
    widget.grab().save(str(ROOT / "docs" / f"{name}.png"), quality=0)


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with TemporaryDirectory() as home:
        app = Application(Path(home))
        save(potentials(), "potentials")
        window = app.window
        window.showNormal()
        window.resize(1280, 700)
        finish(window, window.file_commands.examples.actions()[0], window.commands.fit)
        save(window, "tutorial")
        window.abandon()


if __name__ == "__main__":
    main()
