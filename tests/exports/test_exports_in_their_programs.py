"""Each program is started once, for all the formulas."""

import json
import math
import runpy
from pathlib import Path

import numpy as np
import pytest
import sympy
from cases import arguments, assert_agrees, assert_lines_agree, results, run, with_a_stranger

from potgui.export.sympy import symbol_names
from potgui.formula.tree import FUNCTIONS, evaluate

MATHML_DTD = Path("/usr/share/xml/w3c-sgml-lib/schema/dtd/REC-MathML3-20101021/mathml3.dtd")


def saved(folder, name, text):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def listed(values, text):
    return ", ".join(text(v) if isinstance(v, str) else repr(v) for v in values.tolist())


def test_python(tmp_path):
    lines = []
    for result in results():
        function = runpy.run_path(saved(tmp_path, "f.py", result.export("python")))["predict"]
        lines.append(" ".join(map(str, np.atleast_1d(function(*with_a_stranger(result))))))
    assert_lines_agree("\n".join(lines))


def test_c(tmp_path):
    def text(level):
        return f"(char[]){{{', '.join(map(str, level.encode()))}, 0}}"

    source, calls = ["#include <stdio.h>"], []
    for place, result in enumerate(results()):
        source += [f"#define fitted_formula f{place}", result.export("c"), "#undef fitted_formula"]
        for row in range(len(result.problem) + 1):
            given = (listed(column[row : row + 1], text) for column in with_a_stranger(result))
            calls.append(f'printf("%.17g ", f{place}({", ".join(given)}));')
        calls.append('puts("");')
    saved(tmp_path, "f.c", "\n".join([*source, "int main(void) {", *calls, "}"]))
    flags = ["-std=gnu99", "-trigraphs", "-funsigned-char", "-Wall", "-Werror"]
    run("cc", *flags, "f.c", "-o", "f", "-lm", folder=tmp_path)
    assert_lines_agree(run(str(tmp_path / "f")))


def test_r(tmp_path):
    def text(level):
        return f"intToUtf8(c({', '.join(str(ord(c)) for c in level)}))"

    script = []
    for result in results():
        given = ", ".join(f"c({listed(column, text)})" for column in with_a_stranger(result))
        script += [result.export("r"), f'cat(sprintf("%.17g", fitted_formula({given})), "\\n")']
    assert_lines_agree(run("Rscript", "--vanilla", saved(tmp_path, "f.R", "\n".join(script))))


def test_matlab_in_octave(tmp_path):
    def text(level):
        return f"char([{', '.join(map(str, level.encode()))}])"

    script = []
    for place, result in enumerate(results()):
        saved(tmp_path, f"{place}/fitted_formula.m", result.export("matlab"))
        given = ", ".join(
            ("{{{}}}" if column.dtype == object else "[{}]").format(listed(column, text))
            for column in with_a_stranger(result)
        )
        script += [
            f"addpath('{place}'); clear fitted_formula;",
            f"printf('%.17g ', fitted_formula({given})); printf('\\n'); rmpath('{place}');",
        ]
    saved(tmp_path, "all.m", "\n".join(script))
    assert_lines_agree(run("octave-cli", "--norc", "--no-history", "all.m", folder=tmp_path))


def test_json():
    def value(node, columns):
        match node:
            case {"column": name, "level": level}:
                return 1.0 * (columns[name] == level)
            case {"column": name}:
                return columns[name]
            case {"sum": parts}:
                return sum(value(part, columns) for part in parts)
            case {"product": parts}:
                return math.prod(value(part, columns) for part in parts)
            case {"base": base, "exponent": exponent}:
                return value(base, columns) ** value(exponent, columns)
            case {"function": name, "argument": argument}:
                return FUNCTIONS[name](value(argument, columns))
        return float(node)

    for result in results():
        document, columns = json.loads(result.export("json")), arguments(result)
        assert [each["name"] for each in document["inputs"]] == list(columns)
        for step in document["derived"]:
            columns[step["name"]] = value(step["tree"], columns)
        assert_agrees(result, value(document["tree"], columns))


def test_sympy():
    for result in results():
        problem, text = result.problem, result.export("sympy")
        columns = {**problem.columns, **arguments(result)}
        names = symbol_names(result.formula, problem)
        symbols = {name: sympy.Symbol(name) for name in names.values()}
        expr = sympy.parse_expr(text, symbols)
        function = sympy.lambdify(list(symbols.values()), expr, "numpy", dummify=True)
        assert_agrees(result, function(*(evaluate(node, columns, len(problem)) for node in names)))


def test_text_can_be_typed_back_in():
    for result in results():
        right = result.export("text").split("\nwith ")[0].partition(" = ")[2]
        assert_agrees(result, result.problem.values(result.problem.parse(right)))


def test_latex_compiles(tmp_path):
    equations = [f"\\begin{{equation}}\n{r.export('latex')}\n\\end{{equation}}" for r in results()]
    head = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    saved(tmp_path, "f.tex", "\n".join([head, *equations, r"\end{document}"]))
    run("pdflatex", "-halt-on-error", "-no-shell-escape", "f.tex", folder=tmp_path)
    assert "Missing character" not in (tmp_path / "f.log").read_text(errors="replace")


def test_mathml_is_valid(tmp_path):
    if not MATHML_DTD.exists():
        pytest.skip("w3c-sgml-lib is not installed, so the MathML was not validated")
    equations = "\n".join(result.export("mathml") for result in results())
    head = f'<!DOCTYPE all SYSTEM "{MATHML_DTD}" [<!ELEMENT all (math+)>]>'
    page = saved(tmp_path, "f.xml", f"{head}<all>{equations}</all>")
    run("xmllint", "--noout", "--nonet", "--valid", page)
    assert equations.isascii()
