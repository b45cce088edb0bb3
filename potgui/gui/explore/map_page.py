"""A contour map of the target over two inputs, with the data on it."""

from __future__ import annotations

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt

from potgui.analysis.findings import Findings
from potgui.gui import theme
from potgui.gui.chart import Chart, X, Y, show_rings, thinned
from potgui.gui.document import Document
from potgui.gui.explore import point
from potgui.gui.explore.curve import PointingView
from potgui.gui.pages import Choice, Page
from potgui.gui.widgets import STRETCH, Caption, Label, column, row
from potgui.wording import shortened

PIXELS = 260
BANDS = 12  # about


class MapPage(Page):
    purpose = "A contour map of the target over any two inputs."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.across, self.up = (Choice(n, f"The input that runs {n}.") for n in ("across", "up"))
        self.others, self.plot = Caption(), Chart(view := PointingView(enableMenu=False))
        self.image, self.scale = pg.ImageItem(), pg.ColorBarItem(width=14, interactive=False)
        self.plot.canvas.addItem(self.image)
        self.scale.setImageItem(self.image, insert_in=self.plot.canvas.getPlotItem())
        self.points, self.ring = map(self.plot.layer, ("rows", "settings"))
        self.plot.canvas.setCursor(Qt.CursorShape.CrossCursor)
        for signal in (self.across.activated, self.up.activated, self.plot.rescaled):
            signal.connect(self.refresh)
        view.pointed.connect(self._pointed)
        top = row(self.up, Label("against"), self.across, self.others, STRETCH)
        self.set_content(column(top, self.plot, grow=self.plot))

    def sources(self) -> tuple[object, ...]:
        return *super().sources(), self.document.point

    def show_findings(self, findings: Findings) -> None:
        predictor, problem, plot = findings.predictor, findings.result.problem, self.plot
        names = [one.name for one in point.by_importance(predictor) if not one.choices]
        if len(names) < 2:
            self.show_hint("A map needs two numeric inputs in the formula. See Curves.")
            return
        self.across.offer(names)
        self.up.offer([name for name in names if name != self.across.currentText()])
        x, y = (predictor.inputs[choice.currentText()] for choice in (self.across, self.up))
        plot.show_axes(problem.title(x.name), problem.title(y.name))
        rows = thinned(len(problem))
        plot.frame(*(np.append(one.values[rows], one.range) for one in (x, y)))
        ends = [self._ends(axis, one.values) for axis, one in enumerate((x, y))]
        grids = [plot.value_at(axis, np.linspace(*ends[axis], PIXELS)) for axis in (X, Y)]
        settings = point.settings_at(self.document.point, predictor)
        across, up = (grid.ravel() for grid in np.meshgrid(*grids, indexing="ij"))
        values = predictor.value({**settings, x.name: across, y.name: up})
        titles = map(problem.title, (x.name, y.name, problem.target))
        plot.numbers = dict(zip(titles, (across, up, values), strict=True)).copy
        self._show_bands(np.where(np.isfinite(values), values, np.nan).reshape(PIXELS, PIXELS))
        self.image.setRect(QRectF(QPointF(ends[X][0], ends[Y][0]), QPointF(ends[X][1], ends[Y][1])))
        plot.setAccessibleDescription(f"{problem.target} over {x.name} and {y.name}")
        label = html.escape(shortened(problem.title(problem.target)))
        self.scale.axis.setTextPen(theme.ink(0.8))
        self.scale.axis.setLabel(label)
        dots = {"symbolPen": "k", "symbolBrush": "w", "symbolSize": 7 if len(rows) < 200 else 4}
        self.points.setData(x.values[rows], y.values[rows], symbol="o", **dots)
        self.others.setText(point.others_text(predictor, settings, x.name, y.name))
        self._show_point()

    def _ends(self, axis: int, values: np.ndarray) -> tuple[float, float]:
        places = self.plot.placed(axis, values)
        return places[np.isfinite(places)].min(), places.max(
            initial=-np.inf, where=np.isfinite(places)
        )

    def _show_bands(self, values: np.ndarray) -> None:
        """Colours change at round values, so that their borders are the contours."""
        low, high = np.nanquantile(values, [0.001, 0.999]) if np.isfinite(values).any() else (0, 1)
        rough = (high - low) / BANDS or abs(low) or 1
        steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
        step = steps[np.abs(np.log(steps / rough)).argmin()]
        first, last = np.floor(low / step), np.floor(high / step) + 1
        count = int(last - first)
        colours = pg.colormap.get("viridis").getLookupTable(nPts=max(count, 2))[:count]
        borders = np.add.outer(np.arange(count), [0, 1 - 1e-6]).ravel() / count
        self.image.setImage(values, autoLevels=False)
        self.scale.setColorMap(pg.ColorMap(borders, np.repeat(colours, 2, axis=0)))
        self.scale.setLevels((first * step, last * step))

    def _pointed(self, spot: QPointF) -> None:
        names = self.across.currentText(), self.up.currentText()
        values = map(self.plot.value_at, (X, Y), (spot.x(), spot.y()))
        self.document.move_point(dict(zip(names, values, strict=True)))
        self._show_point()

    def _show_point(self) -> None:
        if findings := self.document.checks.findings:
            settings = point.settings_at(self.document.point, findings.predictor)
            show_rings(self.ring, *([settings[c.currentText()]] for c in (self.across, self.up)))
            value, intervals = point.prediction_texts(findings.predictor, settings)
            self.plot.describe(value, "at the ring; click to move it", intervals)
