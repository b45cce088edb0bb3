"""Formulas as one line of text, in a notation that says how each part is spelled."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from potgui.formula.tree import (
    ONE,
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
    factors,
    negate,
    power,
)

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def is_negative(expr: Expr) -> bool:
    first = factors(expr)[0]
    return isinstance(first, Number) and float(first.value) < 0


def as_quotient(expr: Expr) -> tuple[list[Expr], list[Expr]]:
    """The factors above and below the fraction bar."""
    above: list[Expr] = []
    below: list[Expr] = []
    for factor in factors(expr):
        if isinstance(factor, Number) and isinstance(factor.value, Fraction):
            above += [Number(factor.value.numerator)] * (factor.value.numerator != 1)
            below.append(Number(factor.value.denominator))
        elif is_negative(Number(as_power(factor)[1])):
            below.append(power(factor, Number(-1)))
        else:
            above.append(factor)
    return above or [ONE], below


def is_atom(expr: Expr) -> bool:
    """Whether it can be a base or an exponent without brackets."""
    if isinstance(expr, Number):
        return expr.value >= 0 and not isinstance(expr.value, Fraction)
    return isinstance(expr, Column | Level | Call)


def is_compound(divisors: list[Expr]) -> bool:
    """Whether they need brackets after a slash."""
    first, *rest = divisors
    return bool(rest or isinstance(first, Product) or as_quotient(first)[1])


def exact(number: Number) -> str:
    return repr(number.value)


def rounded(number: Number) -> str:
    """Significant digits, so that a small constant never shows as 0."""
    digits = number.digits or (3 if number.free else 12)  # a candidate's constants are rough
    text = f"{float(number.value):.{digits}g}"
    if "e+" in text and abs(float(number.value)) < 1e7:
        return f"{float(text):.0f}"
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def quoted(name: str) -> str:
    """A column's name as it is typed in a formula."""
    return name if name.isidentifier() else "`" + name.replace("`", "``") + "`"


def level_text(level: str | float) -> str:
    return level if isinstance(level, str) else repr(level).removesuffix(".0")


@dataclass(frozen=True)
class Notation:
    name: Callable[[str], str] = quoted
    level: Callable[[Level], str] = lambda n: f"[{quoted(n.name)} = {quoted(level_text(n.level))}]"
    number: Callable[[Number], str] = exact
    words: Mapping[str, str] = field(default_factory=dict)  # respelled functions, and pi
    times: str = "*"
    over: str = "/"
    minus: str = "-"
    raised: str = "**"
    superscripts: bool = False

    def write(self, expr: Expr) -> str:
        if is_negative(expr):
            return self._negative(negate(expr))
        above, below = as_quotient(expr)
        if below or isinstance(expr, Product):
            top, bottom = (self.times.join(map(self._factor, part)) for part in (above, below))
            if not below:
                return top
            return top + self.over + (f"({bottom})" if is_compound(below) else bottom)
        match expr:
            case Number():
                return self.words.get("pi", "pi") if expr == PI else self.number(expr)
            case Column(name):
                return self.name(name)
            case Level():
                return self.level(expr)
            case Sum((first, *rest)):
                return " ".join([self.write(first), *map(self.signed, rest)])
            case Power(base, exponent):
                return self._power(base, exponent)
            case Call(function, argument):
                return f"{self.words.get(function, function)}({self.write(argument)})"
        raise TypeError(type(expr))

    def signed(self, term: Expr) -> str:
        """A summand after the first, with its sign."""
        if is_negative(term):
            return f"{self.minus} {self._factor(negate(term))}"
        return f"+ {self.write(term)}"

    def _negative(self, size: Expr) -> str:
        return self.minus + self._factor(size)

    def _power(self, base: Expr, exponent: Expr) -> str:
        if self.superscripts and isinstance(exponent, Number) and isinstance(exponent.value, int):
            return self._atom(base) + str(exponent.value).translate(_RAISED)
        return self._atom(base) + self.raised + self._atom(exponent)

    def _factor(self, expr: Expr) -> str:
        return f"({self.write(expr)})" if isinstance(expr, Sum) else self.write(expr)

    def _atom(self, expr: Expr) -> str:
        return self.write(expr) if is_atom(expr) else f"({self.write(expr)})"


CODE = Notation()
TEXT = Notation(number=lambda number: exact(number).removesuffix(".0"), raised="^")
LABEL = Notation(
    name=str,
    level=lambda node: f"[{node.name} = {level_text(node.level)}]",
    number=rounded,
    words={"pi": "π", "log": "ln"},
    times="·",
    minus="−",
    raised="^",
    superscripts=True,
)
