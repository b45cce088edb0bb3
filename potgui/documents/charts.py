"""Scatter plots as SVG, for the report."""

from __future__ import annotations

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from potgui.formula.digits import significant
from potgui.wording import shortened

WIDTH, HEIGHT = 340, 270
LEFT, RIGHT, TOP, BOTTOM = 68, 322, 10, 226  # of the frame
LONGEST_TITLE = 44  # characters along an axis
BLUE, ORANGE = "#0072b2", "#d55e00"  # from Okabe and Ito's palette

Line = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float  # on the page
    end: float

    @classmethod
    def around(cls, values: np.ndarray, start: float, end: float) -> Scale:
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = max(0.05 * (high - low), 1e-12 * abs(high)) or 1
        return cls(low - margin, high + margin, start, end)

    def place(self, values: np.ndarray | float) -> np.ndarray:
        share = (np.asarray(values) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self) -> dict[float, str]:
        """A few round values by their place; fewer if they are long."""
        for most in (6, 3):
            least = (self.high - self.low) / most
            decade = 10.0 ** math.floor(math.log10(least))
            step = next(lead * decade for lead in (1, 2, 5, 10, 20) if lead * decade >= least)
            counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
            ticks = {float(self.place(n * step)): _tick(n * step) for n in counts}
            if all(len(text) <= 6 for text in ticks.values()):
                break
        return ticks


def scatter(
    points: Line,
    titles: tuple[str, str],
    marked: np.ndarray,
    line: Line | None = None,
    band: Sequence[np.ndarray] = (),
) -> str:
    """`marked` points are rings. The `band` lies between two heights along the `line`."""
    x, y = points
    line_x, line_y = line or (np.empty(0), np.empty(0))
    heights = np.concatenate([y, line_y, *band])
    across = Scale.around(np.concatenate([x, line_x]), LEFT, RIGHT)
    up = Scale.around(heights[np.isfinite(heights)], BOTTOM, TOP)

    def path(xs: np.ndarray, ys: np.ndarray) -> str:
        pairs = zip(across.place(xs), up.place(ys), strict=True)
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in pairs if math.isfinite(b))

    parts = [_axes(across, up, titles)]
    if band:
        outline = f"{path(line_x, band[0])} {path(line_x[::-1], band[1][::-1])}"
        parts.append(f'<polygon points="{outline}" fill="{BLUE}" opacity=".18"/>')
    parts.append(f'<polyline points="{path(line_x, line_y)}" fill="none" stroke="#444"/>')
    radius, opacity = (3, 0.85) if len(x) < 100 else (2, 0.5)
    plain = f'r="{radius}" fill="{BLUE}" opacity="{opacity}"'
    ring = f'r="4" fill="none" stroke="{ORANGE}" stroke-width="1.6"'
    parts += [
        f'<circle cx="{a:.1f}" cy="{b:.1f}" {ring if is_marked else plain}/>'
        for a, b, is_marked in zip(across.place(x), up.place(y), marked, strict=True)
    ]
    name = html.escape(f"{titles[1]} against {titles[0]}")
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{name}">{"".join(parts)}</svg>'
    )


def _axes(across: Scale, up: Scale, titles: tuple[str, str]) -> str:
    marks = [f"M{LEFT},{TOP}H{RIGHT}V{BOTTOM}H{LEFT}Z"]
    texts = []
    for x, text in across.ticks().items():
        marks.append(f"M{x:.1f},{BOTTOM}v4")
        texts.append(f'<text x="{x:.1f}" y="{BOTTOM + 17}">{text}</text>')
    for y, text in up.ticks().items():
        marks.append(f"M{LEFT},{y:.1f}h-4")
        texts.append(f'<text x="{LEFT - 7}" y="{y + 4:.1f}" text-anchor="end">{text}</text>')
    below, beside = (html.escape(shortened(title, LONGEST_TITLE)) for title in titles)
    return (
        f'<path d="{"".join(marks)}" fill="none" stroke="#777"/>'
        f'<g font-size="11" text-anchor="middle">{"".join(texts)}'
        f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 8}">{below}</text>'
        f'<text transform="translate(12,{(TOP + BOTTOM) / 2}) rotate(-90)">{beside}</text></g>'
    )


def _tick(value: float) -> str:
    texts = significant(value, 14), np.format_float_scientific(value, 13, trim="-", exp_digits=1)
    plain, scientific = (text.replace("e+", "e").replace("-", "−") for text in texts)
    return plain if len(plain) <= 6 else min(plain, scientific, key=len)
