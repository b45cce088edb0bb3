"""A formula laid out as mathematics, in whatever a subclass builds: markup, or boxes."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Generic, TypeVar

from potgui.formula.printing import (
    LABEL,
    as_quotient,
    is_atom,
    is_compound,
    is_negative,
    level_text,
    rounded,
)
from potgui.formula.tree import (
    PI,
    Call,
    Column,
    Expr,
    Level,
    Number,
    Power,
    Product,
    Sum,
    as_power,
    negate,
)

T = TypeVar("T")
_TEXTBOOK = {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}


class Layout(ABC, Generic[T]):
    """The signs are + − = · × / and a space, which multiplies."""

    @abstractmethod
    def row(self, *parts: T) -> T: ...
    @abstractmethod
    def sign(self, sign: str) -> T: ...
    @abstractmethod
    def digits(self, digits: str) -> T: ...
    @abstractmethod
    def symbol(self, name: str) -> T: ...
    @abstractmethod
    def label(self, text: str) -> T: ...
    @abstractmethod
    def function(self, name: str, argument: T) -> T: ...
    @abstractmethod
    def fenced(self, left: str, inner: T, right: str) -> T: ...
    @abstractmethod
    def fraction(self, top: T, bottom: T) -> T: ...
    @abstractmethod
    def root(self, inner: T) -> T: ...
    @abstractmethod
    def raised(self, base: T, exponent: T) -> T: ...
    @abstractmethod
    def lowered(self, base: T, index: T) -> T: ...

    def write(self, expr: Expr, inline: bool = False) -> T:
        """`inline` writes a quotient with a slash, as in an exponent."""
        if is_negative(expr):
            return self.negative(self._factor(negate(expr), inline))
        above, below = as_quotient(expr)
        if below:
            return self._quotient(above, below, inline)
        match expr:
            case Number():
                return self.symbol("π") if expr == PI else self._number(expr)
            case Column(name):
                return self.name(name)
            case Level(name, level):
                test = self.row(self.name(name), self.sign("="), self.label(level_text(level)))
                return self.fenced("[", test, "]")
            case Sum((first, *rest)):
                others = (part for term in rest for part in self.signed(term, inline))
                return self.row(self.write(first, inline), *others)
            case Product(parts):
                return self._product(parts, inline)
            case Call("sqrt", inner) | Power(inner, Number(Fraction(numerator=1, denominator=2))):
                return self.root(self.write(inner, inline))
            case Power(base, exponent):
                lower = self.write(base, inline)
                lower = lower if _is_plain(base) else self._bracketed(lower)
                return self.raised(lower, self.write(exponent, inline=True))
            case Call("abs", inner):
                return self.fenced("|", self.write(inner, inline), "|")
            case Call(function, inner):
                argument = self._bracketed(self.write(inner, inline))
                return self.function(_TEXTBOOK.get(function, function), argument)
        raise TypeError(type(expr))

    def signed(self, term: Expr, inline: bool = False) -> tuple[T, T]:
        """A summand after the first: its sign, and the rest."""
        if is_negative(term):
            return self.sign("−"), self._factor(negate(term), inline)
        return self.sign("+"), self.write(term, inline)

    def negative(self, size: T) -> T:
        return self.row(self.sign("−"), size)

    def name(self, name: str) -> T:
        """x12 gets a subscript."""
        if found := re.fullmatch(r"([A-Za-z])([0-9]+)", name):
            return self.lowered(self.symbol(found[1]), self.digits(found[2]))
        return self.symbol(name)

    def _number(self, number: Number) -> T:
        mantissa, _, exponent = rounded(number).partition("e")
        if not exponent:
            return self.digits(mantissa)
        tens = self.raised(self.digits("10"), self.write(Number(int(exponent))))
        return self.row(self.digits(mantissa), self.sign("×"), tens)

    def _product(self, parts: Sequence[Expr], inline: bool) -> T:
        written = [self._factor(parts[0], inline)]
        for left, right in pairwise(parts):
            # Names may hold spaces or start with a digit, so a space alone would not part them.
            base = as_power(right)[0]
            is_numeric = isinstance(base, Number) or LABEL.write(right)[:1].isdigit()
            spaced = isinstance(left, Number) and not is_numeric
            written += [self.sign(" " if spaced else "·"), self._factor(right, inline)]
        return self.row(*written)

    def _quotient(self, above: list[Expr], below: list[Expr], inline: bool) -> T:
        if inline:
            under = self._product(below, inline)
            under = self._bracketed(under) if is_compound(below) else under
            return self.row(self._product(above, inline), self.sign("/"), under)
        top, bottom = (
            self._product(p, False) if p[1:] else self.write(p[0]) for p in (above, below)
        )
        return self.fraction(top, bottom)

    def _factor(self, expr: Expr, inline: bool) -> T:
        written = self.write(expr, inline)
        return self._bracketed(written) if isinstance(expr, Sum) or is_negative(expr) else written

    def _bracketed(self, inner: T) -> T:
        return self.fenced("(", inner, ")")


def _is_plain(base: Expr) -> bool:
    """Whether an exponent clearly belongs to all of it, which it does not in 2θ² or 3×10⁻⁹²."""
    if isinstance(base, Column):
        return base.name.isidentifier()
    return is_atom(base) and not (isinstance(base, Number) and "e" in rounded(base))
