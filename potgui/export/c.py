"""A C99 function, which is also C++."""

from __future__ import annotations

from potgui.export.function import NAME, Function
from potgui.formula.printing import Notation
from potgui.formula.tree import FUNCTIONS, PI, Expr, Level
from potgui.learn.problem import Problem

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t
    char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using
    virtual void volatile wchar_t while xor xor_eq
"""
_MACROS = """
    NAN INFINITY HUGE HUGE_VAL HUGE_VALF HUGE_VALL MAXFLOAT NULL DOMAIN SING OVERFLOW UNDERFLOW
    TLOSS PLOSS M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI
    M_SQRT2 M_SQRT1_2 FP_NAN FP_INFINITE FP_ZERO FP_SUBNORMAL FP_NORMAL MATH_ERRNO MATH_ERREXCEPT
    math_errhandling errno linux unix i386
"""
_RESERVED = {*_KEYWORDS.split(), *_MACROS.split(), *FUNCTIONS, "fabs", "pow", "strcmp", NAME}


class _C(Notation):
    def _power(self, base: Expr, exponent: Expr) -> str:
        return f"pow({self.write(base)}, {self.write(exponent)})"


def c_function(formula: Expr, problem: Problem) -> str:
    function = Function(formula, problem, _RESERVED)
    names = function.names

    def is_level(node: Level) -> str:
        if isinstance(node.level, str):
            return f"strcmp({names[node.name]}, {_string(node.level)}) == 0"
        return f"{names[node.name]} == {node.level!r}"

    notation = _C(
        name=names.__getitem__,
        level=lambda node: f"({is_level(node)} ? 1.0 : 0.0)",
        number=lambda number: repr(float(number.value)),  # 1/3 would be 0
        words={"abs": "fabs", "pi": repr(PI.value)},  # M_PI is not in the standard
    )
    body = []
    for each in function.categories.values():
        known = " || ".join(is_level(Level(each.name, level)) for level in each.levels)
        body.append(f"if (!({known})) return NAN;")
    body += [f"const double {name} = {value};" for name, value in function.assignments(notation)]
    body.append("return " + "\n        ".join(function.terms(notation)) + ";")
    arguments = function.arguments.items()
    declared = [("const char *" if each.is_text else "double ") + name for name, each in arguments]
    lines = [
        "#include <math.h>",
        *["#include <string.h>"] * any(each.is_text for _, each in arguments),
        "",
        *(f"// {comment}" for comment in function.comments()),
        f"double {NAME}({', '.join(declared) or 'void'})",
        "{",
        *(f"    {line}" for line in body),
        "}",
    ]
    return "\n".join(lines) + "\n"


def _string(text: str) -> str:
    """Its UTF-8 bytes. Two question marks could start a trigraph."""
    plain = (
        chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in text.encode()
    )
    return f'"{"".join(plain)}"'
