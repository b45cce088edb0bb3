"""LaTeX for the inside of an equation. It needs amsmath, and nothing else."""

from __future__ import annotations

import re
import unicodedata

from potgui.export.mathematics import Mathematics
from potgui.export.names import greek_name
from potgui.formula.tree import Expr
from potgui.learn.problem import Problem

_SIGNS = {"−": "-", "·": r"\cdot", "×": r"\times"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c",
        ["grave", "acute", "hat", "tilde", "bar", "breve", "dot", "ddot", "mathring", "check"],
        strict=True,
    )
)
_CHARACTERS = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "+=<>*:;,|!"},  # braces take away an operator's spacing
    **{c: c for c in "()[]./?@"},
    **{c: rf"\text{{{c}}}" for c in "-'`"},
    **{c: rf"\text{{\{name}}}" for c, name in {"ß": "ss", "ø": "o", "Ø": "O", "ł": "l"}.items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # TeX has no commands for these
    **{c: rf"{{{command}}}" for c, command in _SIGNS.items()},
    '"': r"\text{''}",
    "\\": r"{\backslash}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
    "°": r"{{}^{\circ}}",
    "±": r"{\pm}",
    "∆": r"{\Delta}",
    "∞": r"{\infty}",
    "–": r"\text{--}",
    "ç": r"\text{\c{c}}",
    "æ": r"\text{\ae}",
}
_GREEK = re.compile("[Α-Ωα-ρσ-ω]")


def latex_equation(formula: Expr, problem: Problem, digits: int | None = None) -> str:
    latex = _Latex()
    lines = latex.lines(formula, problem, digits)
    if len(lines) == 1:
        body = ["".join(lines[0])]
    else:
        rows = (
            f"  {left} &{right.lstrip()}" if left else rf"  &\quad{right}" for left, right in lines
        )
        body = [r"\begin{aligned}", " \\\\\n".join(rows), r"\end{aligned}"]
    # First, or the last comment would swallow a closing dollar sign.
    comments = [f"% {symbol} stands for {text!r}" for text, symbol in latex.stand_ins.items()]
    return "\n".join([*comments, *body])


class _Latex(Mathematics):
    def __init__(self) -> None:
        self.stand_ins: dict[str, str] = {}  # for text in scripts that pdfLaTeX cannot set

    def row(self, *parts: str) -> str:
        return "".join(parts)

    def sign(self, sign: str) -> str:
        return {" ": r"\,", "/": "/"}.get(sign) or f" {_SIGNS.get(sign, sign)} "

    def digits(self, digits: str) -> str:
        return digits

    def symbol(self, name: str) -> str:
        return self._spelled(name, "" if len(name) == 1 and name.isalpha() else r"\mathit")

    def label(self, text: str) -> str:
        return self._spelled(text, r"\mathrm")

    def words(self, text: str) -> str:
        return rf"\text{{{text}}}"

    def function(self, name: str, argument: str) -> str:
        return f"\\{name}{argument}"

    def fenced(self, left: str, inner: str, right: str) -> str:
        return rf"\left{left}{inner.strip()}\right{right}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def root(self, inner: str) -> str:
        return rf"\sqrt{{{inner}}}"

    def raised(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent.strip()}}}"

    def lowered(self, base: str, index: str) -> str:
        return f"{base}_{{{index}}}"

    def _spelled(self, text: str, font: str) -> str:
        spelled = [_character(c) for c in unicodedata.normalize("NFC", text)]
        if not all(spelled):
            return self.stand_ins.setdefault(text, rf"\mathcal{{X}}_{{{len(self.stand_ins) + 1}}}")
        return f"{font}{{{''.join(spelled)}}}" if font else spelled[0]


def _character(c: str) -> str:
    """In math mode; empty if there is no way to set it."""
    if c in _CHARACTERS:
        return _CHARACTERS[c]
    if c.isspace() or not c.isprintable():
        return "\\ "
    if c.isascii():
        return c
    if _GREEK.match(c):
        return f"{{\\{greek_name(c)}}}"
    plain = unicodedata.normalize("NFKD", c)
    base, marks = plain[0], plain[1:]
    if plain == c:
        return ""
    if marks in _ACCENTS:
        return _character(base) and f"\\{_ACCENTS[marks]}{{{_character(base)}}}"
    parts = [_character(part) for part in plain]
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(c).split(" ")[0])
    whole = "".join(parts) if all(parts) else ""
    return f"{{{{}}{script}{{{whole}}}}}" if script and whole else whole
