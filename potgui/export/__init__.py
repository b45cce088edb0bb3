"""A fitted formula for somewhere else. One module for each format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from potgui.errors import PotguiError
from potgui.export.c import c_function
from potgui.export.excel import excel_formula
from potgui.export.json import json_document
from potgui.export.latex import latex_equation
from potgui.export.mathml import mathml_equation
from potgui.export.matlab import matlab_function
from potgui.export.picture import png_picture, svg_picture
from potgui.export.python import python_module
from potgui.export.r import r_function
from potgui.export.sympy import sympy_expression
from potgui.export.text import equation
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    tip: str
    write: Callable[..., Any]  # gives text or bytes
    options: tuple[str, ...] = ()  # the keyword arguments of `write`


_ROUNDS = ("digits",)
FORMATS = {
    "text": Format(
        "Plain text", ".txt", "One line, whose right-hand side can be typed back in.",
        equation, _ROUNDS,
    ),
    "latex": Format(
        "LaTeX", ".tex", "For use inside an equation environment, with amsmath.",
        latex_equation, _ROUNDS,
    ),
    "mathml": Format(
        "Word equation (MathML)", ".mml", "MathML, to paste into Word as an equation.",
        mathml_equation, _ROUNDS,
    ),
    "png": Format(
        "Picture (PNG)", ".png", "Black on white, at 600 dots per inch.", png_picture, _ROUNDS
    ),
    "svg": Format(
        "Picture (SVG)", ".svg", "A drawing that is sharp at any size.", svg_picture, _ROUNDS
    ),
    "excel": Format(
        "Excel formula", ".txt", "Paste it beside the first row of the data, and fill it down.",
        excel_formula, ("cells", "first_row", "locale"),
    ),
    "python": Format("Python", ".py", "A module with one function, for numpy.", python_module),
    "sympy": Format("SymPy", ".txt", "The right-hand side in Python syntax.", sympy_expression),
    "matlab": Format("MATLAB", ".m", "A function file, for Octave too.", matlab_function),
    "r": Format("R", ".R", "A function of vectors.", r_function),
    "c": Format("C", ".c", "A function in C99, valid as C++ too.", c_function),
    "json": Format("JSON", ".json", "The formula as a tree, with its inputs.", json_document),
}  # fmt: skip


def export(formula: Expr, problem: Problem, format: str, **options: Any) -> Any:
    """Text, or the bytes of a PNG."""
    return chosen(FORMATS, format, options).write(formula, problem, **options)


def chosen(formats: Mapping[str, Format], name: str, options: Iterable[str]) -> Format:
    """Raises a PotguiError unless there is such a format, with such options."""
    if name not in formats:
        raise PotguiError(f"There is no format “{name}”. Use one of {', '.join(formats)}.")
    format = formats[name]
    if unknown := [option for option in options if option not in format.options]:
        known = ", ".join(format.options) or "none"
        raise PotguiError(f"The format {name} has no option “{unknown[0]}”. It has {known}.")
    return format


def as_bytes(content: str | bytes) -> bytes:
    """An export as it goes into a file."""
    return content.encode() if isinstance(content, str) else content
