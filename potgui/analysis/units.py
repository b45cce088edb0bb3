"""The units of a formula's constants, from those of its columns."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Mapping

from potgui.formula.printing import LABEL
from potgui.formula.tree import (
    PI,
    Call,
    Column,
    Expr,
    Level,
    Number,
    Power,
    Product,
    Scalar,
    Sum,
    column_names,
    evaluate,
    multiply,
    power,
)

Unit = Mapping[str, float]  # the exponent of each symbol

_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_SYMBOL = re.compile(r"([^\s\d/()^*·⋅.-]+)(?:(?:\^|(?<=[a-z])|(?=-))(-?\d))?")
_KEEPS_UNIT = {"sqrt": 0.5, "abs": 1.0}


def constant_units(formula: Expr, target: str, units: Mapping[str, str]) -> dict[str, str]:
    """By name, for those that the formula settles. A column without a unit is a pure number."""
    spelled = {frozenset(_parsed(text).items()): text for text in units.values()}
    solver = _Solver({name: _parsed(text) for name, text in units.items()})
    for _ in range(2):  # a constant that is used twice may settle another
        solver.require(formula, solver.unit(Column(target)))
    found = solver.found.items()
    return {name: spelled.get(frozenset(unit.items())) or _written(unit) for name, unit in found}


class _Solver:
    def __init__(self, of_columns: Mapping[str, Unit]) -> None:
        self.of_columns = of_columns
        self.found: dict[str, Unit] = {}

    def unit(self, expr: Expr) -> Unit | None:
        """None while it depends on a constant whose unit is not known."""
        match expr:
            case Column(name):
                # Brackets that end a name may hold a unit that the reader does not know.
                return self.of_columns.get(name, None if re.search(r" \(.*\)$", name) else {})
            case Number(name=str(name)):
                return self.found.get(name) if _is_pure(expr.multiple) else None
            case Number(value):
                return {} if _is_pure(value) else None
            case Sum(parts):
                # In T + 5 the number takes the column's unit, and in 1 + b·T it has none.
                units = map(self.unit, sorted(parts, key=lambda part: not column_names(part)))
                return next((unit for unit in units if unit is not None), None)
            case Product(parts):
                known = [unit for unit in map(self.unit, parts) if unit is not None]
                return _product(*known) if len(known) == len(parts) else None
            case Power(base, exponent) if not column_names(exponent):
                return _raised(self.unit(base), _value(exponent))
            case Call(function, argument) if function in _KEEPS_UNIT:
                return _raised(self.unit(argument), _KEEPS_UNIT[function])
        assert isinstance(expr, Call | Power | Level)
        return {}

    def require(self, expr: Expr, unit: Unit | None) -> None:
        """Settle the constants that must have a certain unit for `expr` to have this one."""
        own = self.unit(expr)
        match expr:
            case Number(name=str(name)) if unit is not None and _is_pure(expr.multiple):
                self.found.setdefault(name, unit)
            case Sum(parts):
                for part in parts:
                    self.require(part, own if unit is None else unit)
            case Product(parts):
                known = [unit for unit in map(self.unit, parts) if unit is not None]
                is_settled = unit is not None and len(known) == len(parts) - 1
                rest = _product(unit or {}, _raised(_product(*known), -1) or {})
                for part in parts:
                    self.require(part, rest if is_settled and self.unit(part) is None else None)
            case Power(base, exponent):
                times = 0 if column_names(exponent) else _value(exponent)
                self.require(base, _raised(unit, 1 / times) if times else None)
                self.require(exponent, {})
            case Call(function, argument) if function in _KEEPS_UNIT:
                self.require(argument, _raised(unit, 1 / _KEEPS_UNIT[function]))
            case Call(_, argument):
                self.require(argument, self.unit(argument) or {})


def _is_pure(value: Scalar) -> bool:
    """A typed 8.314 or 1000 may carry a unit of its own; 2 and π do not."""
    return value == PI.value or (abs(float(value)) <= 10 and float(value) % 0.5 == 0)


def _value(constant: Expr) -> float:
    return float(evaluate(constant, {}, 1)[0])


def _product(*units: Unit) -> Unit:
    exponents: dict[str, float] = defaultdict(float)
    for symbol, times in (pair for unit in units for pair in unit.items()):
        exponents[symbol] += times
    return {symbol: round(times, 9) for symbol, times in exponents.items() if round(times, 6)}


def _raised(unit: Unit | None, times: float) -> Unit | None:
    if unit is None or not math.isfinite(times):
        return None
    return _product({symbol: round(own * times, 6) for symbol, own in unit.items()})


def _parsed(text: str) -> Unit:
    """What could be read in two ways, such as J/mol K, stays one symbol."""
    whole = {text if _SYMBOL.fullmatch(text) else f"({text})": 1.0}
    top, *bottoms = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"^\g<0>", text).translate(_PLAIN_DIGITS).split("/")
    parts: list[Unit] = []
    for sign, side in [(1, top), *((-1, bottom) for bottom in bottoms)]:
        words = re.split(r"[\s*·⋅]+", side.strip().removeprefix("(").removesuffix(")"))
        if sign < 0 and len(words) > 1 and "(" not in side:
            return whole
        for word in words if words != ["1"] else []:
            if not (match := _SYMBOL.fullmatch(word)):
                return whole
            parts.append({match[1]: sign * float(match[2] or 1)})
    return _product(*parts)


def _written(unit: Unit) -> str:
    exponents = {s: int(t) if t == int(t) else round(t, 3) for s, t in unit.items()}
    powers = (power(Column(symbol), Number(times)) for symbol, times in exponents.items())
    return LABEL.write(multiply(*powers)) if unit else ""
