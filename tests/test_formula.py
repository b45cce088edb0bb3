import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from potgui import PotguiError
from potgui.formula.algebra import contains, multiplied_out, signature
from potgui.formula.parser import parse
from potgui.formula.printing import CODE, LABEL, TEXT
from potgui.formula.tree import Call, Column, Number, add, evaluate, multiply, negate, power

COLUMNS = {"x": np.array([2.0]), "y": np.array([3.0]), "T (°C)": np.array([5.0])}


def value(text):
    return evaluate(parse(text, COLUMNS), COLUMNS, 1)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*x - y", 2),
        ("-x^2", -4),
        ("(-x)^3", -8),
        ("2^3^2", 512),
        ("x**-1", 0.5),
        ("x/y/2", 1 / 3),
        ("x - (y - 1)", 0),
        ("2 x y", 12),
        ("2x(y + 1)", 16),
        ("x (y + 1)", 8),
        ("(x + 1)(y + 1)", 12),
        ("x² · y − 1", 11),
        ("`T (°C)` / 2", 2.5),
        ("1.5e-1 x", 0.3),
        ("sin(pi/2) + ln(exp(x)) + log10(100)", 5),
        ("(x^2)^(1/2)", 2),
    ],
)
def test_grammar(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x +", "ends"),
        ("(x", "closing bracket"),
        ("x)", "character 2"),
        ("1,5*x", "point"),
        ("y = x", "Only a name"),
        ("X", "Did you mean x"),
        ("foo(x)", "no function “foo”"),
        ("sin x", "needs brackets"),
        ("1e999", "too large"),
        ("(" * 100 + "x" + ")" * 100, "nested"),
        ("-" * 100 + "x", "nested"),
        ("__import__('os')", "no function"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(PotguiError, match=cause):
        parse(text, COLUMNS)


def test_towers_and_zero_divisors_are_just_not_finite():
    assert value("9^9^9^9") == math.inf
    assert not math.isfinite(value("x/0"))


@given(st.text("xy12.e+-*/^()`[]= ²sin", max_size=14))
def test_any_text_gives_a_formula_or_a_message(text):
    try:
        formula = parse(text, COLUMNS)
    except PotguiError as error:
        assert str(error)
    else:
        assert evaluate(formula, COLUMNS, 1).shape == (1,)
        assert LABEL.write(formula)


leaves = st.sampled_from(
    [*map(Column, COLUMNS), *map(Number, (2, -3, 0.25, -1.5e-7, Fraction(2, 3)))]
)
exponents = st.sampled_from([2, 3, -1, -2, Fraction(1, 2), Fraction(-1, 3), 0.8]).map(Number)
formulas = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(add, inner, inner),
        st.builds(multiply, inner, inner),
        st.builds(negate, inner),
        st.builds(power, inner, exponents),
        st.builds(Call, st.sampled_from(["atan", "abs"]), inner),
    ),
    max_leaves=8,
)


@given(formulas)
def test_printed_formulas_read_back_with_the_same_value(formula):
    expected = evaluate(formula, COLUMNS, 1)[0]
    for notation in (CODE, TEXT):
        if math.isfinite(expected):
            assert value(notation.write(formula)) == pytest.approx(expected, rel=1e-9, abs=1e-12)


def test_multiplying_out():
    expanded = multiplied_out(parse("2*(x - 1)^2*y + y", None))
    assert {repr(term): c for term, c in expanded.items()} == {"x**2*y": 2, "x*y": -4, "y": 3}


def test_terms_are_the_same_whatever_their_order_or_shift():
    assert signature(parse("(y - 0.5)*x", None)) == signature(parse("x*y", None))
    assert contains(parse("x^2*y", None), parse("x*y", None))
    assert contains(parse("exp(x)", None), Column("x"))
    assert not contains(parse("x*y", None), parse("x^2", None))


def test_a_small_constant_never_shows_as_zero():
    assert LABEL.write(multiply(Number(3e-9, 4), Column("x"))) == "3e-9·x"
