"""Laying a formula out as mathematics: fractions, roots and raised exponents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from potgui.formula.printing import LABEL, as_quotient, is_atom, is_negative, rounded
from potgui.formula.tree import (
    PI,
    Call,
    Column,
    Expr,
    Number,
    Power,
    Product,
    Sum,
    as_power,
    negate,
    summands,
)

FIRST_UPRIGHT = "\u0530"  # after Latin, Greek and Cyrillic, fonts seldom have italics
FAMILIES = ["Cambria", "STIX Two Text", "Noto Serif", "Liberation Serif", "DejaVu Serif", "serif"]
SCRIPT = 0.7  # the size of an exponent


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


def raised(box: Box, height: float) -> Box:
    return Box(
        box.width,
        box.ascent + height,
        box.descent - height,
        lambda p, x, y: box.draw(p, x, y - height),
    )


def gap(width: float) -> Box:
    return Box(width, 0, 0, lambda painter, x, y: None)


class Typesetter:
    def __init__(self, pixels: float, inline: bool = False) -> None:
        self.size = pixels
        self.inline = inline  # in an exponent, a quotient is written with a slash

    def equation(self, target: str, formula: Expr, most_terms: int) -> list[Box]:
        """The left side, then a box for each summand: lines break only between them."""
        first, *rest = summands(formula)
        pieces = [
            beside([self.name(target), self.sign("=")]) if target else gap(0),
            self.box(first),
        ]
        pieces += map(self.signed, rest[: most_terms - 1])
        if (hidden := len(rest) + 1 - most_terms) > 0:
            pieces.append(beside([self.sign("+"), self.text(f"… ({hidden:,} more terms)")]))
        return pieces

    def box(self, expr: Expr) -> Box:
        if is_negative(expr):
            return beside([self.text("−"), self.factor(negate(expr))])
        above, below = as_quotient(expr)
        if below:
            return self.quotient(above, below)
        match expr:
            case Number() if expr != PI:
                return self.number(expr)
            case Column(name):
                return self.name(name)
            case Sum((first, *rest)):
                return beside([self.box(first), *map(self.signed, rest)])
            case Product(parts):
                return self.product(parts)
            case Call("sqrt", inner) | Power(inner, Number(Fraction(numerator=1, denominator=2))):
                return self.root(self.box(inner))
            case Power(base, exponent):
                plain = is_atom(base) and not (isinstance(base, Number) and "e" in rounded(base))
                lower = self.box(base) if plain else self.bracketed(self.box(base))
                return self.power(lower, self.script().box(exponent))
            case Call(function, inner):
                return beside(
                    [self.text(function.replace("log", "ln")), self.bracketed(self.box(inner))]
                )
        return self.text(LABEL.write(expr))

    def signed(self, term: Expr) -> Box:
        if is_negative(term):
            return beside([self.sign("−"), self.factor(negate(term))])
        return beside([self.sign("+"), self.box(term)])

    def factor(self, expr: Expr) -> Box:
        return self.bracketed(self.box(expr)) if isinstance(expr, Sum) else self.box(expr)

    def product(self, parts: Sequence[Expr]) -> Box:
        boxes = [self.factor(parts[0])]
        for left, right in pairwise(parts):
            # Names may hold spaces, so a space alone would not part two of them.
            spaced = isinstance(left, Number) and not isinstance(as_power(right)[0], Number)
            boxes += [gap(0.22 * self.size) if spaced else self.sign("·", 0.06), self.factor(right)]
        return beside(boxes)

    def quotient(self, above: list[Expr], below: list[Expr]) -> Box:
        if self.inline:
            under = self.product(below)
            under = self.bracketed(under) if len(below) > 1 else under
            return beside([self.product(above), self.text("/"), under])
        top, bottom = (self.product(p) if len(p) > 1 else self.box(p[0]) for p in (above, below))
        width, axis, air = (
            max(top.width, bottom.width) + 0.3 * self.size,
            0.3 * self.size,
            0.1 * self.size,
        )
        up, down = axis + air + top.descent, air + bottom.ascent - axis

        def draw(painter: QPainter, x: float, y: float) -> None:
            top.draw(painter, x + (width - top.width) / 2, y - up)
            bottom.draw(painter, x + (width - bottom.width) / 2, y + down)
            self.stroke(painter, [(x + air / 2, y - axis), (x + width - air / 2, y - axis)])

        return Box(width, up + top.ascent, down + bottom.descent, draw)

    def power(self, base: Box, exponent: Box) -> Box:
        return beside(
            [base, gap(0.04 * self.size), raised(exponent, base.ascent - 0.45 * self.size)]
        )

    def root(self, inner: Box) -> Box:
        lead, top = 0.65 * self.size, inner.ascent + 0.08 * self.size

        def draw(painter: QPainter, x: float, y: float) -> None:
            start, low = y - 0.3 * self.size, y + inner.descent
            hook = [(x, start), (x + 0.2 * lead, start - 0.1 * lead), (x + 0.5 * lead, low)]
            self.stroke(
                painter, [*hook, (x + 0.9 * lead, y - top), (x + lead + inner.width, y - top)]
            )
            inner.draw(painter, x + lead, y)

        return Box(
            lead + inner.width + 0.1 * self.size, top + 0.05 * self.size, inner.descent, draw
        )

    def bracketed(self, inner: Box) -> Box:
        side = 0.36 * self.size

        def draw(painter: QPainter, x: float, y: float) -> None:
            top, bottom, right = y - inner.ascent, y + inner.descent, x + 2 * side + inner.width
            for tips, bulge in ((x + 0.8 * side, -side), (right - 0.8 * side, side)):
                path = QPainterPath(QPointF(tips, top))
                path.quadTo(tips + 1.1 * bulge, (top + bottom) / 2, tips, bottom)
                painter.strokePath(path, QPen(painter.pen().color(), self.size / 17))
            inner.draw(painter, x + side, y)

        return Box(inner.width + 2 * side, inner.ascent, inner.descent, draw)

    def number(self, number: Number) -> Box:
        mantissa, _, exponent = rounded(number).replace("-", "−").partition("e")
        if not exponent:
            return self.text(mantissa)
        return self.power(self.text(f"{mantissa}×10"), self.script().text(exponent))

    def name(self, name: str) -> Box:
        """x12 gets a subscript."""
        stem = name.rstrip("0123456789")
        if len(stem) == 1 and stem.isalpha() and stem != name:
            index = raised(self.script().text(name[1:]), -0.18 * self.size)
            return beside([self.text(stem, italic=True), index])
        has_italics = max(name, default="") < FIRST_UPRIGHT
        return self.text(" ".join(name.split()), italic=has_italics)

    def sign(self, sign: str, space: float = 0.25) -> Box:
        return beside([gap(space * self.size), self.text(sign), gap(space * self.size)])

    def text(self, text: str, italic: bool = False) -> Box:
        font = QFont(FAMILIES, italic=italic)
        font.setPixelSize(max(round(self.size), 8))

        def draw(painter: QPainter, x: float, y: float) -> None:
            painter.setFont(font)
            painter.drawText(QPointF(x, y), text)

        return Box(
            QFontMetricsF(font).horizontalAdvance(text), 0.84 * self.size, 0.26 * self.size, draw
        )

    def script(self) -> Typesetter:
        return Typesetter(self.size * SCRIPT, inline=True)

    def stroke(self, painter: QPainter, points: list[tuple[float, float]]) -> None:
        path = QPainterPath(QPointF(*points[0]))
        for point in points[1:]:
            path.lineTo(*point)
        painter.strokePath(path, QPen(painter.pen().color(), self.size / 18))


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
