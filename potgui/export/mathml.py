"""Presentation MathML, for Word's equation editor, the pictures and the report."""

from __future__ import annotations

import html
import math

from potgui.export.mathematics import Mathematics
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem

NAMESPACE = "http://www.w3.org/1998/Math/MathML"


def mathml_equation(formula: Expr, problem: Problem, digits: int | None = None) -> str:
    """Word breaks a long line by itself. In ASCII, so that no program can mistake the encoding."""
    lines = [_tag("mrow", *line) for line in MathML().lines(formula, problem, digits, math.inf)]
    rows = "".join(_tag("mtr", _tag("mtd", line)) for line in lines)
    inner = f'<mtable columnalign="left">{rows}</mtable>' if lines[1:] else lines[0]
    return math_element(inner).encode("ascii", "xmlcharrefreplace").decode()


def math_element(inner: str) -> str:
    return f'<math xmlns="{NAMESPACE}" display="block">{inner}</math>'


class MathML(Mathematics):
    def row(self, *parts: str) -> str:
        return _tag("mrow", *parts)

    def sign(self, sign: str) -> str:
        if sign == " ":
            return '<mspace width="0.17em"/>'
        return '<mo stretchy="false">/</mo>' if sign == "/" else _tag("mo", sign.replace("·", "⋅"))

    def digits(self, digits: str) -> str:
        return _tag("mn", digits)

    def symbol(self, name: str) -> str:
        text = _escaped(name)
        return f'<mi mathvariant="italic">{text}</mi>' if name[1:] else _tag("mi", text)

    def label(self, text: str) -> str:
        return self.words(text)

    def words(self, text: str) -> str:
        return _tag("mtext", _escaped(text))

    def function(self, name: str, argument: str) -> str:
        return self.row(f'<mi mathvariant="normal">{name}</mi>', argument)

    def fenced(self, left: str, inner: str, right: str) -> str:
        return self.row(_tag("mo", left), inner, _tag("mo", right))

    def fraction(self, top: str, bottom: str) -> str:
        return _tag("mfrac", top, bottom)

    def root(self, inner: str) -> str:
        return _tag("msqrt", inner)

    def raised(self, base: str, exponent: str) -> str:
        return _tag("msup", base, exponent)

    def lowered(self, base: str, index: str) -> str:
        return _tag("msub", base, index)


def _tag(name: str, *children: str) -> str:
    return f"<{name}>{''.join(children)}</{name}>"


def _escaped(text: str) -> str:
    """XML forbids control characters, and MathML drops plain spaces at the ends."""
    spaced = (c if c.isprintable() and c != " " else "\N{NO-BREAK SPACE}" for c in text)
    return html.escape("".join(spaced), quote=False)
