"""The numbers behind a plot, read from the things that are drawn in it."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg

from potgui.lazy import pd

Numbers = dict[str, Any]  # arrays by "x" and "y", and perhaps "y low", "value" and the like


def plotted_numbers(canvas: pg.PlotWidget) -> pd.DataFrame:
    """A row for each point, under the axes' own titles. Guide lines are left out."""
    axes = {"x": canvas.getAxis("bottom"), "y": canvas.getAxis("left")}
    parts: list[pd.DataFrame] = []
    for item in filter(lambda item: item.isVisible(), canvas.getPlotItem().items):
        kind, numbers = _read(item)
        if len(part := pd.DataFrame(numbers)):
            # A PlotDataItem takes its own logarithms, and still has the values that it was given.
            for column in () if isinstance(item, pg.PlotDataItem) else part.columns:
                if (axis := axes.get(column.split()[0])) and axis.logMode:
                    part[column] = 10.0 ** part[column]
            name = getattr(item, "opts", {}).get("name") or f"{kind} {len(parts) + 1}"
            part.insert(0, "series", html.unescape(name))
            parts.append(_with_names(part, axes))
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["x", "y"])
    table = table[sorted(table.columns, key=lambda name: (name != "series", name == "value", name))]
    titles = {key: html.unescape(axis.labelText or key) for key, axis in axes.items()}
    return table.rename(columns=lambda name: titles.get(name[0], name[0]) + name[1:])


def _read(item: Any) -> tuple[str, Numbers]:
    match item:
        case pg.PlotDataItem() | pg.PlotCurveItem() | pg.ScatterPlotItem():
            is_curve = not (isinstance(item, pg.ScatterPlotItem) or item.opts.get("symbol"))
            return "curve" if is_curve else "points", _points(item)
        case pg.FillBetweenItem():
            edges = [_points(getattr(each, "curve", each)) for each in item.curves]
            if not np.array_equal(edges[0]["x"], edges[1]["x"]):
                return "band", {key: np.concatenate([e[key] for e in edges]) for key in "xy"}
            low, high = np.sort([edge["y"] for edge in edges], axis=0)
            return "band", {"x": edges[0]["x"], "y low": low, "y high": high}
        case pg.BarGraphItem():
            return "bars", _bars(item)
        case pg.ErrorBarItem():
            return "error bars", dict(_error_bars(item.opts))
        case pg.ImageItem() if item.image is not None and item.image.ndim == 2:
            values = item.image.T if item.axisOrder == "row-major" else item.image
            centres = np.indices(values.shape).reshape(2, -1) + 0.5
            x, y = pg.transformCoordinates(item.transform(), centres)
            return "map", {"x": x + item.x(), "y": y + item.y(), "value": values.ravel()}
    return "", {}


def _points(item: Any) -> Numbers:
    x, y = item.getOriginalDataset() if isinstance(item, pg.PlotDataItem) else item.getData()
    if x is None:
        return {"x": [], "y": []}
    return {"x": (x[1:] + x[:-1]) / 2 if len(x) > len(y) else x, "y": y}  # steps have edges


def _bars(item: pg.BarGraphItem) -> Numbers:
    """Each bar's middle across it, and along it the end that is farther from zero."""
    left, bottom, right, top = np.broadcast_arrays(*item._getNormalizedCoords())
    edges = {"x": (left, right), "y": (bottom, top)}
    along = "x" if item.opts["y"] is not None else "y"
    low, high = edges[along]
    across = "y" if along == "x" else "x"
    middle = np.mean(edges[across], axis=0) if item.opts[across] is None else item.opts[across]
    return {across: middle, along: np.where(np.abs(low) > np.abs(high), low, high)}


def _error_bars(options: dict[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    for axis, whole, *sides in (("x", "width", "left", "right"), ("y", "height", "bottom", "top")):
        if (centre := options[axis]) is None:
            return
        yield axis, (centre := np.asarray(centre, float))
        for end, sign, side in zip(("low", "high"), (-1, 1), sides, strict=True):
            reach = options[side] if options[whole] is None else np.divide(options[whole], 2)
            if reach is not None:
                yield f"{axis} {end}", centre + sign * np.asarray(reach)


def _with_names(part: pd.DataFrame, axes: dict[str, pg.AxisItem]) -> pd.DataFrame:
    """Where an axis has a name for every position, the names in their place."""
    for key, axis in axes.items():
        names = dict(tick for level in axis._tickLevels or () for tick in level)
        is_named = not all(pd.to_numeric(pd.Series(list(names.values())), errors="coerce").notna())
        if is_named and key in part and part[key].isin(list(names)).all():
            part[key] = part[key].map(names)
    return part
