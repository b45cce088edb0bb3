import inspect
import runpy
import sys
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest
import sympy
from cases import run
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QImage
from tables import noise, table, uniform

import potgui
from potgui.data.dataset import Dataset
from potgui.data.edits import Derive
from potgui.fitting import fit_formula
from potgui.formula.printing import quoted
from potgui.learn.posing import make_problem
from potgui.learn.settings import Settings
from potgui.learn.typed.records import TypedModel

AWKWARD = ["lambda", "T (°C)", "yield %", "2θ", "a b", "a_b", "np", "µ", "μ", "exp", "x`y", "E"]
AWKWARD += ['"""\nraise SystemExit #', "<b>", "=1+1", "predict", "float", "%", "\\"]


def exported_function(result, folder):
    path = folder / "formula.py"
    path.write_text(result.export("python"), encoding="utf-8")
    return runpy.run_path(str(path))["predict"]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(AWKWARD), min_size=4, max_size=4, unique=True),
    st.sampled_from(["polynomial", "joint"]),
)
def test_exports_agree_with_predict_whatever_the_names(tmp_path_factory, names, method):
    frame = table("1 + a*b - 2*c^2", noise=0.01).set_axis(names, axis=1)
    result = potgui.fit(frame, names[3], method=method, max_cycles=6)
    expected = pytest.approx(result.predict(frame), rel=1e-12, abs=1e-12)
    function = exported_function(result, tmp_path_factory.mktemp("export"))
    assert function(*(frame[name] for name in names[:3])) == expected

    arguments = inspect.signature(function).parameters
    typed = result.export("text").partition("` = " if "`" in result.export()[0] else " = ")[2]
    assert result.problem.values(result.problem.parse(typed)) == expected
    assert len(arguments) == 3
    assert len(compile(result.export("sympy"), "", "eval").co_names) == 3


def test_sympy_reads_the_right_hand_side():
    frame = table("1 + a*b", 1, 2, noise=0.1)
    result = potgui.fit(frame, terms=["1", "a*b", "log(a)/b^2", "a^(1/3)"])
    function = sympy.lambdify(sympy.symbols("a b"), sympy.parse_expr(result.export("sympy")))
    assert list(function(frame["a"], frame["b"])) == pytest.approx(result.predict(frame), rel=1e-13)


def test_python_takes_the_used_inputs_in_the_tables_order(tmp_path):
    frame = uniform("z unused a").assign(batch=["it's", "B"] * 100)
    frame["y"] = frame["a"] ** 3 + frame["z"] * (frame["batch"] == "it's") + noise(200, 1e-3)
    result = potgui.fit(frame, "y", method="polynomial")
    function = exported_function(result, tmp_path)
    assert list(inspect.signature(function).parameters) == ["z", "a", "batch"]
    assert function(1, 10**7, "B") == pytest.approx(1e21, rel=0.01)
    assert np.allclose(function(frame["z"], frame["a"], frame["batch"]), result.predict(frame))


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(potgui.PotguiError, match="text, latex, mathml"):
        potgui.fit(table("x")).export("cobol")


def test_an_option_of_another_format_is_refused():
    with pytest.raises(potgui.PotguiError, match="no option “digits”"):
        potgui.fit(table("x"), terms=["x"]).export("c", digits=3)


def test_digits_round_the_constants_but_not_a_shift_and_never_to_zero():
    frame = table("3.14159e-9*(t - 2003.25)^2 + 1.23456e-12", 2000, 2006)
    result = potgui.fit(frame, terms=["1", "(t - 2003.25)^2"])
    assert result.export("text", digits=2) == "y = 1.2e-12 + 3.1e-9*(t - 2003.25)^2"
    assert r"3.1 \times 10^{- 9}\,\left(t - 2003.25\right)^{2}" in result.export("latex", digits=2)
    assert "<mn>3.142</mn>" in result.export("mathml", digits=4)
    with pytest.raises(potgui.PotguiError, match="from 1 to 17"):
        result.export("text", digits=0)


def test_digits_round_the_constants_inside_a_law():
    result = potgui.fit(table("2980485*exp(-5998.76/T)", 300, 400), formula="a*exp(-b/T)")
    assert result.export("text", digits=3) == "y = 2980000*exp(-6000/T)"


@pytest.mark.parametrize("format", ["python", "matlab", "r", "c", "json"])
def test_code_names_the_inputs_with_their_units_and_ranges(format):
    frame = pd.DataFrame({"T in": [20.5, 30, 80.25], "y": [1.0, 2, 4]})
    text = potgui.fit(potgui.Table(frame, {"T in": "°C", "y": "mg"}), terms=["`T in`"]).export(
        format
    )
    assert all(part in text for part in ("T in", "°C", "mg", "20.5", "80.25"))


def test_a_derived_column_is_explained_to_people_and_computed_by_code(tmp_path):
    data = Dataset.of(potgui.Table(table("2/(T + 273)"))).edited(Derive("inverse", "1/(T + 273)"))
    problem = make_problem(data)
    result = fit_formula(problem, TypedModel("a*inverse"), Settings())
    assert result.export("text") == "y = 2*inverse\nwith inverse = 1/(T + 273)"
    assert exported_function(result, tmp_path)(T=27) == pytest.approx(2 / 300)


def test_a_picture_has_ink_on_white_and_its_size_on_paper():
    frame = table("2*a/b", 1, 2).set_axis(["Давление", "2θ <b>", "y"], axis=1)
    result = potgui.fit(frame, terms=["Давление/`2θ <b>`"])
    image, drawing = QImage.fromData(result.export("png")), fromstring(result.export("svg"))
    assert round(image.dotsPerMeterX() * 0.0254) == 600
    assert image.width() == pytest.approx(float(drawing.get("width")) * 600 / 96, abs=1)
    middle = {image.pixelColor(x, image.height() // 2).name() for x in range(image.width())}
    assert {"#000000", "#ffffff"} <= middle


@pytest.mark.parametrize("name", [*AWKWARD, "a & b", "&lt;", "\x01"])
def test_a_name_stays_text_in_a_picture(name):
    result = potgui.fit(table("2*x").rename(columns={"x": name}), "y", terms=[quoted(name)])
    glyphs = fromstring(result.export("svg")).findall(".//{*}path")
    assert len(glyphs) >= len("y=2") + len("".join(name.strip("\x01").split()))


def test_a_picture_says_which_letter_it_lacks():
    result = potgui.fit(table("2*温度"), "y", terms=["温度"])
    with pytest.raises(potgui.PotguiError, match=r"no “温”\. Use the Word equation"):
        result.export("png")


def test_no_export_loads_qt_and_only_pictures_load_their_libraries():
    script = """
import sys, pandas, potgui
result = potgui.fit(pandas.DataFrame({"x": [1.0, 2, 4], "y": [1.0, 3, 4]}), terms=["x"])
result.export("latex")
print({"ziamath", "resvg_py", "xlsxwriter"} & set(sys.modules))
from potgui.documents import DOCUMENTS, make_document
result.export("png"), [make_document(result, kind) for kind in DOCUMENTS]
print("PySide6" in sys.modules)
"""
    assert run(sys.executable, "-c", script).split() == ["set()", "False"]
