"""The typeset formula as a picture. Letters are outlines, so no font has to be installed."""

from __future__ import annotations

import struct
import threading
import zlib
from xml.etree import ElementTree

from potgui.errors import PotguiError
from potgui.export.mathml import MathML, math_element
from potgui.formula.tree import Expr, summands
from potgui.learn.problem import Problem

SIZE = 16  # in pixels of 1/96 inch, which is 12 points
MARGIN, LEADING = SIZE / 4, SIZE / 2
DOTS_PER_INCH = 600
MOST_TERMS = 200  # fill several pages
MOST_PIXELS = 100_000_000
_ONE_AT_A_TIME = threading.Lock()  # ziamath reads its font through one shared file position


def svg_picture(formula: Expr, problem: Problem, digits: int | None = None) -> str:
    with _ONE_AT_A_TIME:
        return ElementTree.tostring(_drawing(formula, problem, digits), encoding="unicode")


def png_picture(formula: Expr, problem: Problem, digits: int | None = None) -> bytes:
    import resvg_py

    text, zoom = svg_picture(formula, problem, digits), DOTS_PER_INCH / 96
    size = ElementTree.fromstring(text).attrib
    if float(size["width"]) * float(size["height"]) * zoom**2 > MOST_PIXELS:
        raise PotguiError("The formula is too large for a PNG. Use SVG.")
    png = resvg_py.svg_to_bytes(text, background="white", zoom=zoom, skip_system_fonts=True)
    return _with_resolution(png)


def _drawing(formula: Expr, problem: Problem, digits: int | None) -> ElementTree.Element:
    import ziamath

    if (count := len(summands(formula))) > MOST_TERMS:
        raise PotguiError(
            f"A picture holds {MOST_TERMS} terms, and the formula has {count:,}. Use LaTeX or text."
        )
    ziamath.config.svg2 = False  # Qt and Word do not draw SVG 2's symbols
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
    width, top = 0.0, MARGIN
    for left, right in MathML().lines(formula, problem, digits):
        # The empty name keeps a leading + or − an operator with space around it.
        markup = ElementTree.fromstring(math_element((left or "<mi></mi>") + right))
        text = "".join(markup.itertext())
        line = ziamath.Math(markup, size=SIZE)  # given a string, it would unescape a name's <b>
        for letter in text:
            if not line.font.glyphindex(letter):
                raise PotguiError(
                    f"The picture's font has Latin, Greek and Cyrillic letters, but no “{letter}”. "
                    "Use the Word equation (MathML), or rename that column or level."
                )
        indent = MARGIN + (0 if left else 2 * SIZE)
        line.drawon(svg, indent, top, valign="top")
        width, top = max(width, indent + line.node.bbox.xmax), top + line.getsize()[1] + LEADING
    size = f"{width + MARGIN:.0f}", f"{top - LEADING + MARGIN:.0f}"
    svg.attrib.update(width=size[0], height=size[1], viewBox=f"0 0 {size[0]} {size[1]}")
    return svg


def _with_resolution(png: bytes) -> bytes:
    """Without it, a word processor would show the letters six times too large."""
    per_metre = round(DOTS_PER_INCH / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    after_header = 33
    return png[:after_header] + framed + png[after_header:]
