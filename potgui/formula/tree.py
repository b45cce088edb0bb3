"""The one formula type. Build nodes with `add`, `multiply` and `power`, which keep them flat."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

Scalar = int | Fraction | float
Columns = Mapping[str, np.ndarray]

FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "abs": np.abs,
}
LARGEST_EXACT = 10**15  # beyond this a whole number is no more exact than its float


class Expr:
    def __repr__(self) -> str:
        from potgui.formula.printing import CODE

        return CODE.write(self)


@dataclass(frozen=True, repr=False)
class Number(Expr):
    """Whole numbers and fractions are exact. `digits` is how many are worth showing.

    A free number is a fitted constant. Those of one `name` are one constant, and each stands for
    `multiple` times it: in exp(-b/T) the value is -b and the multiple is -1.
    """

    value: Scalar
    digits: int | None = field(default=None, compare=False)
    free: bool = False
    std_error: float | None = field(default=None, compare=False)  # of the value
    name: str | None = None
    multiple: Scalar = field(default=1, compare=False)

    @property
    def constant(self) -> object:
        """The same for the free numbers of one formula that are one constant."""
        return self.name or id(self)


@dataclass(frozen=True, repr=False)
class Column(Expr):
    name: str


@dataclass(frozen=True, repr=False)
class Level(Expr):
    """One in the rows where a category has this level, and zero in the others."""

    name: str
    level: str | float


@dataclass(frozen=True, repr=False)
class Sum(Expr):
    terms: tuple[Expr, ...]


@dataclass(frozen=True, repr=False)
class Product(Expr):
    """A numeric factor comes first. A divisor is a power with a negative exponent."""

    factors: tuple[Expr, ...]


@dataclass(frozen=True, repr=False)
class Power(Expr):
    base: Expr
    exponent: Expr


@dataclass(frozen=True, repr=False)
class Call(Expr):
    function: str
    argument: Expr


ONE = Number(1)
PI = Number(math.pi)


def summands(expr: Expr) -> tuple[Expr, ...]:
    return expr.terms if isinstance(expr, Sum) else (expr,)


def factors(expr: Expr) -> tuple[Expr, ...]:
    return expr.factors if isinstance(expr, Product) else (expr,)


def as_power(expr: Expr) -> tuple[Expr, Scalar]:
    """Base and fixed exponent; anything else is its own first power."""
    if isinstance(expr, Power) and isinstance(expr.exponent, Number) and not expr.exponent.free:
        return expr.base, expr.exponent.value
    return expr, 1


def add(*terms: Expr) -> Expr:
    flat = tuple(part for term in terms for part in summands(term))
    return Sum(flat) if len(flat) > 1 else flat[0] if flat else Number(0)


def multiply(*parts: Expr) -> Expr:
    """The product, with numbers folded into one and equal bases gathered into powers.

    Two free numbers stay two.
    """
    number = ONE
    exponents: dict[Expr, Scalar] = {}
    for factor in (factor for part in parts for factor in factors(part)):
        if isinstance(factor, Number) and factor != PI and not (factor.free and number.free):
            number = _times(number, factor)
        else:
            base, exponent = as_power(factor)
            exponents[base] = exponents.get(base, 0) + exponent
    rest = [
        base if exponent == 1 else Power(base, Number(_simplest(exponent)))
        for base, exponent in exponents.items()
        if exponent != 0
    ]
    whole = rest if number == ONE and rest else [number, *rest]
    return Product(tuple(whole)) if len(whole) > 1 else whole[0]


def _times(a: Number, b: Number) -> Number:
    if not (a.free or b.free):
        return Number(_simplest(a.value * b.value), b.digits or a.digits)
    free, by = (a, b.value) if a.free else (b, a.value)
    error = free.std_error and free.std_error * abs(float(by))
    return replace(free, value=float(free.value * by), std_error=error, multiple=free.multiple * by)


def power(base: Expr, exponent: Expr) -> Expr:
    # Only whole exponents may be spread over factors: (x^2)^0.5 is not x.
    if not (isinstance(exponent, Number) and isinstance(exponent.value, int)) or exponent.free:
        return Power(base, exponent)
    if isinstance(base, Product):
        return multiply(*(power(factor, exponent) for factor in base.factors))
    exact = isinstance(base, Number) and not (base.free or isinstance(base.value, float))
    if isinstance(base, Number) and exact and base.value and exponent.value == -1:
        return Number(_simplest(1 / Fraction(base.value)))
    inner, times = as_power(base)
    return multiply(Power(inner, Number(_simplest(times * exponent.value))))


def negate(expr: Expr) -> Expr:
    return multiply(Number(-1), expr)


def _simplest(value: Scalar) -> Scalar:
    if isinstance(value, float):
        return value
    if max(abs(value.numerator), value.denominator) > LARGEST_EXACT:
        return float(value)
    return value.numerator if value.denominator == 1 else value


def operands(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Sum(parts) | Product(parts):
            return parts
        case Power(base, exponent):
            return base, exponent
        case Call(_, argument):
            return (argument,)
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    for operand in operands(expr):
        yield from walk(operand)


def with_operands(expr: Expr, parts: Sequence[Expr]) -> Expr:
    """The same kind of node over other operands, with nothing folded."""
    match expr:
        case Sum() | Product():
            return type(expr)(tuple(parts))
        case Power():
            return Power(*parts)
        case Call(function):
            return Call(function, *parts)
    return expr


def free_numbers(expr: Expr) -> list[Number]:
    return [node for node in walk(expr) if isinstance(node, Number) and node.free]


def with_free_numbers(expr: Expr, numbers: Iterator[Expr]) -> Expr:
    """Each free number replaced by the next of `numbers`, in the order of `free_numbers`."""
    if isinstance(expr, Number) and expr.free:
        return next(numbers)
    return with_operands(expr, [with_free_numbers(part, numbers) for part in operands(expr)])


def column_names(expr: Expr) -> list[str]:
    """The columns that the formula reads, in order of appearance."""
    return list(dict.fromkeys(n.name for n in walk(expr) if isinstance(n, Column | Level)))


def inputs_of(exprs: Sequence[Expr]) -> list[Expr]:
    """The columns and levels that they read, in order of appearance."""
    nodes = (node for expr in exprs for node in walk(expr))
    return list(dict.fromkeys(node for node in nodes if isinstance(node, Column | Level)))


def evaluate(expr: Expr, columns: Columns, rows: int) -> np.ndarray:
    """One value per row; where the formula is undefined it is not finite."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(_value(expr, columns), rows)


def _value(expr: Expr, columns: Columns) -> np.ndarray:
    match expr:
        case Column(name):
            return columns[name]
        case Number(value):
            return np.asarray(float(value))
        case Level(name, level):
            return np.asarray(columns[name] == level, float)
        case Sum((first, *rest)):
            return sum((_value(term, columns) for term in rest), _value(first, columns))
        case Product((first, *rest)):
            product = _value(first, columns)
            for factor in rest:
                product = product * _value(factor, columns)
            return product
        case Power(base, Number(int(times))) if times > 2:
            # numpy's power is many times slower on negative bases.
            values = _value(base, columns)
            size = np.abs(values) ** float(times)
            return np.copysign(size, values) if times % 2 else size
        case Power(base, exponent):
            return _value(base, columns) ** _value(exponent, columns)
        case Call(function, argument):
            return FUNCTIONS[function](_value(argument, columns))
    raise TypeError(type(expr))
