"""The one grammar for typed formulas. Text is only ever parsed, never run."""

from __future__ import annotations

import difflib
import math
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from potgui.errors import PotguiError
from potgui.formula.printing import level_text, quoted
from potgui.formula.tree import (
    FUNCTIONS,
    LARGEST_EXACT,
    PI,
    Call,
    Column,
    Expr,
    Level,
    Number,
    add,
    multiply,
    negate,
    power,
    walk,
)

LONGEST = 100_000  # characters
DEEPEST = 40  # brackets, signs and powers inside each other; far from Python's recursion limit

_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED_DIGITS + "⁻", "0123456789-")
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
       | (?P<raised>⁻?[{_RAISED_DIGITS}]+)
       | (?P<name>[^\W\d{_RAISED_DIGITS}][^\W{_RAISED_DIGITS}]*)
       | (?P<quoted>`(?:[^`]|``)+`)
       | (?P<sign>\*\*|\S)""",
    re.VERBOSE,
)
_SAME_SIGN = {"**": "^", "−": "-", "–": "-", "·": "*", "×": "*", "÷": "/"}
_SAME_WORD = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "π": "pi"}


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def parse(
    text: str,
    names: Collection[str] | None,
    levels: Collection[Level] | None = (),
    constants: bool = False,
) -> Expr:
    """`names` and `levels` are the columns and levels that may be used; None allows any.

    With `constants`, other names are allowed too.
    """
    if len(text) > LONGEST:
        raise PotguiError(f"The formula is longer than {LONGEST:,} characters. Shorten it.")
    if not text.strip():
        raise PotguiError("The formula is empty. Type one, such as 2 + 3*x1*x2.")
    expr = _Parser(text, names or (), levels, constants or names is None).formula()
    if not all(math.isfinite(node.value) for node in walk(expr) if isinstance(node, Number)):
        raise PotguiError("A number in the formula is too large. The largest is about 1e308.")
    return expr


def split_equation(text: str) -> tuple[str | None, str]:
    """The name on the left of "y = ...", if there is one, and the right-hand side."""
    match [_token(found) for found in islice(_TOKEN.finditer(text), 2)]:
        case [_Token("name" | "quoted", name, _), _Token("sign", "=", position)]:
            return name, text[position + 1 :]
    return None, text


def unknown_column(name: str, names: Collection[str]) -> PotguiError:
    by_folded = {known.casefold(): known for known in names}
    if close := difflib.get_close_matches(name.casefold(), by_folded, n=1):
        advice = f"Did you mean {quoted(by_folded[close[0]])}?"
    else:
        listed = ", ".join(map(quoted, list(names)[:12])) + ", …" * (len(names) > 12)
        advice = f"The columns are {listed}."
    return PotguiError(f"There is no column “{name}”. {advice}")


class _Parser:
    """Recursive descent, from the loosest binding to the tightest."""

    def __init__(
        self, text: str, names: Collection[str], levels: Collection[Level] | None, any_name: bool
    ) -> None:
        self.names, self.any_name = names, any_name
        self.any_level = levels is None
        self.levels = {(node.name, level_text(node.level)): node for node in levels or ()}
        self.depth = 0
        self.tokens = [_token(match) for match in _token_pattern(text, names).finditer(text)]
        self.tokens.append(_Token("end", "", len(text)))
        self.tokens.reverse()

    def formula(self) -> Expr:
        expr = self.sum()
        if self.tokens[-1].kind != "end":
            raise self.unexpected("a sign such as + or *")
        return expr

    def sum(self) -> Expr:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else negate(self.product()))
        return add(*terms)

    def product(self) -> Expr:
        parts = [self.signed()]
        while (sign := self.take("*", "/")) or self.factor_follows():
            parts.append(power(self.signed(), Number(-1)) if sign == "/" else self.signed())
        return multiply(*parts)

    def factor_follows(self) -> bool:
        # Not a number: "1 000" and "x 2" are more likely slips than products.
        kind, text, _ = self.tokens[-1]
        return kind in ("name", "quoted") or text in ("(", "[")

    def signed(self) -> Expr:
        self.depth += 1
        if self.depth > DEEPEST:
            raise PotguiError(f"The formula is nested more than {DEEPEST} deep. Simplify it.")
        if sign := self.take("+", "-"):
            expr = self.signed() if sign == "+" else negate(self.signed())
        else:
            expr = self.atom()
            if self.tokens[-1].kind == "raised":
                expr = power(expr, _number(self.tokens.pop().text.translate(_LOWERED)))
            elif self.take("^"):
                expr = power(expr, self.signed())
        self.depth -= 1
        return expr

    def atom(self) -> Expr:
        if self.take("("):
            return self.bracketed()
        if self.take("["):
            return self.level()
        if self.tokens[-1].kind not in ("number", "name", "quoted"):
            raise self.unexpected("a number, a column or a bracket")
        kind, text, _ = self.tokens.pop()
        if kind == "number":
            return _number(text)
        word = _SAME_WORD.get(text, text) if kind == "name" else ""
        if (word in FUNCTIONS or word == "log10") and self.take("("):
            return _call(word, self.bracketed())
        if text in self.names:
            return Column(text)
        if word == "e" and self.take("^"):
            return Call("exp", self.signed())
        if word == "pi":
            return PI
        if word in FUNCTIONS:
            raise PotguiError(f"{text} is a function and needs brackets, as in {text}(x).")
        # Among free names, k(x + 1) is a product and erf(x) a function that is missing.
        if word and self.tokens[-1].text == "(" and (not self.any_name or len(word) > 2):
            known = ", ".join(FUNCTIONS)
            raise PotguiError(
                f"There is no function “{text}”. To multiply, write {text}*(…). "
                f"The functions are {known}, log10."
            )
        if not self.any_name:
            raise unknown_column(text, self.names)
        return Column(text)

    def bracketed(self) -> Expr:
        expr = self.sum()
        if not self.take(")"):
            raise self.unexpected("a closing bracket")
        return expr

    def level(self) -> Expr:
        match [token.text for token in self.tokens[:-5:-1]]:
            case [name, "]", *_] if name in self.names:  # a concentration, as in [S]
                del self.tokens[-2:]
                return Column(name)
            case [name, "=", level, "]"] if self.any_level or (name, level) in self.levels:
                del self.tokens[-4:]
                return self.levels.get((name, level), Level(name, level))
        raise PotguiError(
            "Square brackets pick a level of a category, as in [batch = A], and there is no such "
            "level. Use round brackets for grouping."
        )

    def take(self, *signs: str) -> str:
        kind, text, _ = self.tokens[-1]
        return self.tokens.pop().text if kind == "sign" and text in signs else ""

    def unexpected(self, wanted: str) -> PotguiError:
        kind, text, position = self.tokens[-1]
        if kind == "end":
            return PotguiError(f"The formula ends where {wanted} should follow.")
        advice = {
            ",": "Write decimals with a point.",
            "=": "Only a name can stand left of it. For ln(y) = …, make ln(y) a new column.",
            "`": "A name in backticks needs one at each end.",
            ")": "Check the brackets.",
        }.get(text, f"Expected {wanted}.")
        return PotguiError(f"“{text}” is out of place at character {position + 1}. {advice}")


def _token_pattern(text: str, names: Collection[str]) -> re.Pattern[str]:
    """A name such as "flow rate" needs no backticks, unless it reads as a formula of others."""

    def is_phrase(name: str) -> bool:
        words = {found["name"] for found in _TOKEN.finditer(name)} - {None, *FUNCTIONS, *_SAME_WORD}
        return not (name.isidentifier() or {"*", "`"} & {*name} or words <= {*names, "pi", "log10"})

    phrases = sorted(filter(is_phrase, filter(text.__contains__, names)), key=len, reverse=True)
    if not phrases:
        return _TOKEN
    spelled = "|".join(map(re.escape, phrases))
    return re.compile(
        rf"(?P<phrase>{spelled})(?![^\W{_RAISED_DIGITS}])|{_TOKEN.pattern}", re.VERBOSE
    )


def _token(match: re.Match[str]) -> _Token:
    kind, text = str(match.lastgroup), match.group()
    text = text[1:-1].replace("``", "`") if kind == "quoted" else _SAME_SIGN.get(text, text)
    return _Token("quoted" if kind == "phrase" else kind, text, match.start())


def _number(text: str) -> Number:
    value = float(text)
    whole = text.lstrip("-").isdigit() and abs(value) <= LARGEST_EXACT
    return Number(int(value) if whole else value)


def _call(function: str, argument: Expr) -> Expr:
    if function == "log10":
        return multiply(Call("log", argument), power(Call("log", Number(10)), Number(-1)))
    return Call(function, argument)
