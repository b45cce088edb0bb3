"""Drawing a formula as mathematics: fractions, roots and raised exponents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from potgui.formula.layout import Layout
from potgui.formula.tree import (
    Expr,
    summands,
)

FIRST_UPRIGHT = "\u0530"  # after Latin, Greek and Cyrillic, fonts seldom have italics
FAMILIES = ["Cambria", "STIX Two Text", "Noto Serif", "Liberation Serif", "DejaVu Serif", "serif"]
SCRIPT = 0.7
MOST_INDENT = 12  # in the type's size; the middle of a very long fraction is out of sight
SPACES = {"·": 0.06, "×": 0.0, "/": 0.0}  # on either side of a sign, as a share of the type's size
USUAL_SPACE = 0.25


@dataclass(frozen=True)
class Box:
    """`draw` takes the painter and the left end of the baseline."""

    width: float
    ascent: float
    descent: float
    draw: Callable[[QPainter, float, float], None]


def beside(boxes: Sequence[Box]) -> Box:
    def draw(painter: QPainter, x: float, y: float) -> None:
        for box in boxes:
            box.draw(painter, x, y)
            x += box.width

    ascent, descent = max(box.ascent for box in boxes), max(box.descent for box in boxes)
    return Box(sum(box.width for box in boxes), ascent, descent, draw)


def lifted(box: Box, height: float) -> Box:
    return Box(
        box.width,
        box.ascent + height,
        box.descent - height,
        lambda p, x, y: box.draw(p, x, y - height),
    )


def shrunk(box: Box) -> Box:
    """To the size of an exponent or an index."""

    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.save()
        painter.translate(x, y)
        painter.scale(SCRIPT, SCRIPT)
        box.draw(painter, 0, 0)
        painter.restore()

    return Box(SCRIPT * box.width, SCRIPT * box.ascent, SCRIPT * box.descent, draw)


def gap(width: float) -> Box:
    return Box(width, 0, 0, lambda painter, x, y: None)


class Typesetter(Layout[Box]):
    def __init__(self, pixels: int) -> None:
        self.size = pixels

    def equation(self, target: str, formula: Expr, most_terms: int) -> list[Box]:
        """The left side, then a box for each summand: lines break only between them."""
        first, *rest = summands(formula)
        left = self.row(self.name(target), self.sign("=")) if target else gap(0)
        pieces = [left, self.write(first), *map(beside, map(self.signed, rest[: most_terms - 1]))]
        if (hidden := len(rest) + 1 - most_terms) > 0:
            pieces.append(self.row(self.sign("+"), self.label(f"… ({hidden:,} more terms)")))
        return pieces

    def row(self, *parts: Box) -> Box:
        return beside(parts)

    def sign(self, sign: str) -> Box:
        space = gap(SPACES.get(sign, USUAL_SPACE) * self.size)
        return space if sign == " " else self.row(space, self.label(sign), space)

    def negative(self, size: Box) -> Box:
        return self.row(self.label("−"), size)

    def digits(self, digits: str) -> Box:
        return self.label(digits)

    def symbol(self, name: str) -> Box:
        return self.label(name, italic=max(name, default="") < FIRST_UPRIGHT)

    def label(self, text: str, italic: bool = False) -> Box:
        text, font = " ".join(text.split()), QFont(FAMILIES, italic=italic)
        font.setPixelSize(self.size)

        def draw(painter: QPainter, x: float, y: float) -> None:
            painter.setFont(font)
            painter.drawText(QPointF(x, y), text)

        width = QFontMetricsF(font).horizontalAdvance(text)
        return Box(width, 0.84 * self.size, 0.26 * self.size, draw)

    def function(self, name: str, argument: Box) -> Box:
        return self.row(self.label(name), argument)

    def fenced(self, left: str, inner: Box, right: str) -> Box:
        if left != "(":
            return self.row(self.label(left), inner, self.label(right))
        side = 0.36 * self.size

        def draw(painter: QPainter, x: float, y: float) -> None:
            top, bottom, end = y - inner.ascent, y + inner.descent, x + 2 * side + inner.width
            for tips, bulge in ((x + 0.8 * side, -side), (end - 0.8 * side, side)):
                path = QPainterPath(QPointF(tips, top))
                path.quadTo(tips + 1.1 * bulge, (top + bottom) / 2, tips, bottom)
                painter.strokePath(path, self._pen(painter))
            inner.draw(painter, x + side, y)

        return Box(inner.width + 2 * side, inner.ascent, inner.descent, draw)

    def fraction(self, top: Box, bottom: Box) -> Box:
        axis, air = 0.3 * self.size, 0.1 * self.size
        width = max(top.width, bottom.width) + 3 * air
        up, down = axis + air + top.descent, air + bottom.ascent - axis

        def draw(painter: QPainter, x: float, y: float) -> None:
            for part, level in ((top, y - up), (bottom, y + down)):
                indent = min((width - part.width) / 2, MOST_INDENT * self.size)
                part.draw(painter, x + indent, level)
            self._stroke(painter, [(x + air / 2, y - axis), (x + width - air / 2, y - axis)])

        return Box(width, up + top.ascent, down + bottom.descent, draw)

    def root(self, inner: Box) -> Box:
        lead, top = 0.65 * self.size, inner.ascent + 0.08 * self.size
        width = lead + inner.width

        def draw(painter: QPainter, x: float, y: float) -> None:
            start, low = y - 0.3 * self.size, y + inner.descent
            hook = [(x, start), (x + 0.2 * lead, start - 0.1 * lead), (x + 0.5 * lead, low)]
            self._stroke(painter, [*hook, (x + 0.9 * lead, y - top), (x + width, y - top)])
            inner.draw(painter, x + lead, y)

        return Box(width + 0.1 * self.size, top + 0.05 * self.size, inner.descent, draw)

    def raised(self, base: Box, exponent: Box) -> Box:
        height = base.ascent - 0.45 * self.size
        return self.row(base, gap(0.04 * self.size), lifted(shrunk(exponent), height))

    def lowered(self, base: Box, index: Box) -> Box:
        return self.row(base, lifted(shrunk(index), -0.18 * self.size))

    def _stroke(self, painter: QPainter, points: list[tuple[float, float]]) -> None:
        path = QPainterPath(QPointF(*points[0]))
        for point in points[1:]:
            path.lineTo(*point)
        painter.strokePath(path, self._pen(painter))

    def _pen(self, painter: QPainter) -> QPen:
        return QPen(painter.pen().color(), self.size / 18)


def wrapped(pieces: list[Box], width: float, leading: float) -> Box:
    """Lines no wider than `width` where the pieces allow. The baseline is the top edge."""
    indent = gap(min(pieces[0].width, width / 20))
    lines, used = [[pieces[0]]], pieces[0].width
    for piece in pieces[1:]:
        if used + piece.width > width:
            lines.append([indent])
            used = indent.width
        lines[-1].append(piece)
        used += piece.width
    rows = [beside(line) for line in lines]

    def draw(painter: QPainter, x: float, y: float) -> None:
        for line in rows:
            line.draw(painter, x, y + line.ascent)
            y += line.ascent + line.descent + leading

    height = sum(line.ascent + line.descent + leading for line in rows) - leading
    return Box(max(line.width for line in rows), 0, height, draw)
