import inspect
import runpy

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import noise, table, uniform

import potgui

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
