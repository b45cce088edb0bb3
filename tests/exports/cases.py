"""Seeded random formulas with awkward names, and a way to run other programs on their exports."""

import random
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
from tables import noise, table

import potgui
from potgui.data.dataset import Dataset
from potgui.data.edits import Derive
from potgui.data.roles import Role
from potgui.data.values import column_values, date_origins
from potgui.export.sources import inputs
from potgui.fitting import fit_formula
from potgui.formula import tree
from potgui.formula.printing import quoted
from potgui.formula.tree import Call, Column, Number, add, multiply, negate, power
from potgui.learn.posing import make_problem
from potgui.learn.records import Feature
from potgui.learn.settings import Settings
from potgui.learn.typed.records import TypedModel

ROWS, RANDOM_CASES = 12, 30
AWKWARD = [
    *["lambda", "E", "T (°C)", "yield %", "2θ", "a b", "a_b", "A_B", "µ", "μ", "x`y", "%", "\\"],
    *['"""\nraise SystemExit #', "it's", "*/ x /*", "<b>", "=1+1", "a\\", "??/", "%{", "$x^2_&#~"],
    *["np", "float", "predict", "predicted", "fitted_formula", "exp", "pow", "pi", "end", "if"],
    *[
        "function",
        "c",
        "T",
        "TRUE",
        "NA",
        "NaN",
        "NAN",
        "M_PI",
        "double",
        "linux",
        "_x",
        "...",
        "i",
    ],
    *["long " * 20, "long " * 20 + "er", "温度", "Давление", "Größe m²", "x12", "Δλ", "\x01"],
]
LEVELS = [
    "A",
    "a",
    "it's",
    'say "no"',
    "two\nlines",
    "\\n??/",
    "é温",
    "=1+1",
    "*/",
    "100%",
    " a  b",
]
EXPONENTS = [2, 3, -1, -2, Fraction(1, 2), Fraction(-1, 3), Fraction(3, 2), -1.0]


def random_term(draw, names, depth):
    """Any kind of node. Some are undefined on the data, and are drawn again."""
    if depth == 0:
        return Column(draw.choice(names))
    one, other = (random_term(draw, names, draw.randrange(depth)) for _ in range(2))
    free = Number(draw.uniform(-2, 2), 4, free=True)
    return draw.choice(
        [
            add(one, Number(draw.uniform(-3, 3), 4)),
            add(negate(power(one, Number(2))), other),
            multiply(one, other),
            multiply(one, power(other, Number(-1))),
            multiply(Number(Fraction(-2, 3)), tree.PI, one),
            power(multiply(one, other), Number(draw.choice(EXPONENTS))),
            power(one, free),
            power(Number(2), negate(one)),
            power(one, power(other, Number(-2))),
            *(Call(draw.choice(list(tree.FUNCTIONS)), multiply(free, one)) for _ in range(4)),
        ]
    )


def is_tame(term, problem):
    """Defined, and not so steep that the last digit of an input would show."""
    nudged = {n: v * (1 + 1e-15) if v.dtype == float else v for n, v in problem.columns.items()}
    values, moved = problem.values(term), tree.evaluate(term, nudged, len(problem))
    if not all(problem.values(part).all() for part in tree.walk(term)):
        return False  # LibreOffice takes a power that underflows for an error
    sizes = np.abs(values)
    return 1e-9 < sizes.min() <= sizes.max() < 1e9 and np.allclose(moved, values, 1e-14, 0)


def random_result(seed):
    draw, generator = random.Random(seed), np.random.default_rng(seed)
    shuffled = random.Random(seed // 6).sample(AWKWARD, len(AWKWARD))
    a, b, c, text, coded, date, first, second, target = np.roll(shuffled, 9 * seed)[:9].tolist()
    frame = pd.DataFrame(generator.uniform(0.2, 2, (ROWS, 4)), columns=[a, b, c, target])
    frame[text] = draw.sample(LEVELS, 3) * (ROWS // 3)
    frame[coded] = [-1.5, 2.0] * (ROWS // 2)
    seconds = generator.integers(0, 10**7, ROWS)
    frame[date] = pd.Timestamp("2024-03-01 08:15") + pd.to_timedelta(seconds, unit="s")
    roles = {**dict.fromkeys([a, b, date], Role.INPUT), c: Role.IGNORED, target: Role.TARGET}
    roles |= dict.fromkeys([text, coded], Role.CATEGORY)
    data = Dataset.of(potgui.Table(frame, {a: draw.choice(AWKWARD), target: "*/\n"}), roles)
    data = data.edited(Derive(first, f"1/(`{c.replace('`', '``')}` + 273.15)"))
    data = data.edited(Derive(second, f"-{quoted(first)}^2 + `{a.replace('`', '``')}`"))
    problem = make_problem(data)
    terms = [tree.ONE, Column(date), multiply(draw.choice(problem.levels), Column(second))]
    terms = draw.sample(terms, draw.randint(0, 3))
    while len(terms) < 7:
        if is_tame(term := random_term(draw, [a, b, first, second], 3), problem):
            terms.append(multiply(term, draw.choice([tree.ONE, tree.ONE, *problem.levels[:4]])))
    draw.shuffle(terms)
    features = []
    for term in terms:  # of like sizes, so that a mistake in any one shows
        size = draw.uniform(-5, 5) / np.abs(problem.values(term)).max()
        features.append(Feature(term, draw.choice([-1.0, *[float(size)] * 5]), 0.1, 0.1, 4))
    base = fit_formula(problem, TypedModel("k0"), Settings())
    return replace(base, model=replace(base.model, features=tuple(features)), typed=None)


@cache
def fitted_results():
    """A law, shifted factors with a category, a typed model, and a bare constant."""
    shifted = table("(a - 2000)^2 + b", 1995, 2005, rows=30, noise=1e-4)
    shifted["kind"] = ["p", "q", "r"] * 10
    shifted["y"] += 3 * (shifted["kind"] == "q")
    curve = table("3*exp(-2/x)", 1, 5, rows=30)
    curve["y"] += noise(30, 1e-4)
    return [
        potgui.fit(table("2*a/(1 + b^2)", 1, 3, rows=30), max_cycles=4),
        potgui.fit(shifted, "y", method="polynomial"),
        potgui.fit(curve, "y", formula="a*exp(-b/x) + a*b*1e-6"),
        potgui.fit(curve, "y", terms=["1"]),
    ]


@cache
def results():
    return [*map(random_result, range(RANDOM_CASES)), *fitted_results()]


def arguments(result):
    """The source's columns, as an exported function takes them."""
    frame = result.problem.table.frame
    names = [each.name for each in inputs(result.formula, result.problem)]
    return column_values(frame, names, date_origins(frame, names))


def with_a_stranger(result):
    """The arguments with one more row, in which text is a level that was never fitted."""
    return [
        np.append(values, "stranger" if values.dtype == object else values[0])
        for values in arguments(result).values()
    ]


def assert_agrees(result, values):
    problem = result.problem
    scale = sum(np.abs(problem.values(term)) for term in tree.summands(result.formula))
    errors = np.abs(np.asarray(values, float) - result.predict(problem.table))
    assert (errors <= 1e-12 * scale).all(), (result, errors / scale)


def assert_lines_agree(output):
    """A line of values for each formula, called `with_a_stranger`."""
    for result, line in zip(results(), output.splitlines(), strict=True):
        *values, last = map(float, line.replace("NA", "nan").split())
        assert_agrees(result, values or last)
        assert np.isnan(last) == any(column.dtype == object for column in with_a_stranger(result))


def run(program, *arguments, folder=None):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed, so an export was not run in it")
    done = subprocess.run(
        [program, *map(str, arguments)], cwd=folder, capture_output=True, timeout=120,
        encoding="utf-8", errors="replace", stdin=subprocess.DEVNULL,
    )  # fmt: skip
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout
