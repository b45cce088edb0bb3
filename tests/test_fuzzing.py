"""Mangled files and formulas give a result or a clear error, soon and in little memory.

POTGUI_FUZZ_ROUNDS asks for a longer run; the project reader's turn is in tests/projects.
"""

import io
import os
import random
import time
import tracemalloc

import numpy as np
from tables import uniform

import potgui
from potgui.data.dataset import Dataset
from potgui.formula.parser import parse
from potgui.formula.printing import LABEL, TEXT
from potgui.formula.tree import FUNCTIONS, evaluate

ROUNDS = int(os.environ.get("POTGUI_FUZZ_ROUNDS", "80"))
SEED = int(os.environ.get("POTGUI_FUZZ_SEED", "0"))
MOST_SECONDS, MOST_BYTES = 10, 300e6

TABLES = [
    b"x,y\n1,2\n2,4.5\n3,6\n4,8\n",
    "Gerät;7\r\n\r\nt;T (°C);y\r\ns;;V\r\n0,5;1.250,2;-\r\n1;<0,05;3\r\nMittel;1;2".encode(
        "cp1252"
    ),
    b"# run 7\n#  t    a     b\n 0.1  1.0D+02  -3\n 0.2  2.0D+02  -4\n 0.3  3.0D+02  -9999\n",
    'date\ttime\t"a ""b"""\t%\n01/02/2024\t10:00:01\t1\t5%\n13/02/2024\t10:00:02\t2\t6%\n'.encode(
        "utf-16"
    ),
    b"sep=|\nid|lot|v\n1|A|2024-01-01T10:00:00+01:00\n2||2024-01-02T10:00:00Z\n\nid|lot|v\n3|B|\n",
]
SPLINTERS = [
    *(
        b",",
        b";",
        b"\t",
        b"|",
        b" ",
        b"\n",
        b"\r",
        b"\r\n",
        b'"',
        b"#",
        b"\0",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
    ),
    *(
        b".",
        b"-",
        b"e",
        b"1e999",
        b"9" * 400,
        b"inf",
        b"NaN",
        b"%",
        b"(",
        b"[",
        b"/",
        b":",
        b"sep=",
        b"=",
    ),
    *(b"0000-00-00", b"9999-12-31", b"25:61:00", b"+99:00", "−２²µ".encode(), b"True"),
]
WORDS = [
    *FUNCTIONS,
    *(
        "x",
        "y",
        "`a b`",
        "k",
        "pi",
        "0",
        "1",
        "2",
        "0.5",
        "1e308",
        "1e-320",
        "99999999999",
        "²",
        "⁻¹",
    ),
    *(
        "+",
        "-",
        "*",
        "/",
        "^",
        "^",
        "(",
        "(",
        ")",
        ")",
        " ",
        "[",
        "]",
        "=",
        "`",
        ",",
        ".",
        "\n",
        "\0",
    ),
]


def workbook():
    uniform("a b y", rows=5).to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


def mangled(content, pick):
    for _ in range(pick.randint(1, 6)):
        start = pick.randrange(len(content) + 1)
        end = start + pick.choice([0, 0, 1, 3, 12])
        again = content[start : start + pick.randint(1, 30)] * pick.choice([2, 50, 1000])
        middle = pick.choice([b"", pick.randbytes(2), again, *pick.sample(SPLINTERS, 4)])
        content = content[:start] + middle + content[end:]
    return content


def accepted(attempt, inputs):
    """How many of the inputs give a result."""
    count = 0
    tracemalloc.start()
    try:
        for given in inputs:
            began = time.process_time()
            try:
                attempt(given)
                count += 1
            except potgui.PotguiError as error:
                assert str(error)
            except Exception as error:
                error.add_note(f"input: {given!r:.2000}")
                raise
            assert time.process_time() - began < MOST_SECONDS, given[:2000]
            assert tracemalloc.get_traced_memory()[1] < MOST_BYTES, given[:2000]
    finally:
        tracemalloc.stop()
    return count


def test_the_table_reader(tmp_path):
    pick, path, sources = random.Random(SEED), tmp_path / "table", [*TABLES, *TABLES, workbook()]

    def read(content):
        path.write_bytes(content)
        assert Dataset.of(potgui.read_table(path)).row_counts

    contents = (mangled(pick.choice(sources), pick) for _ in range(ROUNDS))
    assert 0.2 * ROUNDS < accepted(read, contents) < ROUNDS


def nested(pick, depth):
    if not depth or pick.random() < 0.2:
        return pick.choice(WORDS[len(FUNCTIONS) : WORDS.index("²")])
    left, right = nested(pick, depth - 1), nested(pick, depth - 1)
    return pick.choice(
        [
            f"{pick.choice(list(FUNCTIONS))}({left})",
            *(f"({left}){sign}({right})" for sign in "+-*/^^"),
        ]
    )


def test_the_formula_parser():
    pick, columns = random.Random(SEED), {name: np.array([0.7]) for name in ("x", "y", "a b", "k")}

    def read(text):
        formula = parse(text, columns)
        assert LABEL.write(formula)
        again, value = parse(TEXT.write(formula), columns), evaluate(formula, columns, 1)
        assert evaluate(again, columns, 1).shape == value.shape

    def texts():
        for _ in range(5 * ROUNDS):
            yield nested(pick, 4)
            yield "".join(pick.choices(WORDS, k=pick.randint(1, 8))) * pick.choice([1, 1, 1, 40])

    assert ROUNDS < accepted(read, texts()) < 10 * ROUNDS
