"""Finding the table: what is header, what is data, and what is neither."""

import pytest

from potgui.data.reading import read_text
from potgui.errors import PotguiError


def columns(text, **options):
    frame = read_text(text, **options).frame
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


XY = {"x": [1, 3], "y": [2, 4]}


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n3,4",
        "sep=;\nx;y\n1;2\n3;4\n",
        "x\ty\r\r\n1\t2\r\r\n3\t4\r\r\n",
        "x y\r1 2\r3 4\r",
        "| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |",
        "# run 7\n# x y\n1 2\n3 4",
        "#x\t\t#y\n1\t2\n3\t4",
        "Title\n\nOperator,Bob\nTemp,25\nx,y\n\n1,2\n3,4\n\nExported by Bob, today",
        'A 5" pipe\n"unclosed\nx,y\n1,2\n3,4',
        ",,,\n,x,,y\n,1,,2\n,,,\n,3,,4\n",
        '"x,y"\n"1,2"\n"3,4"',
        "; note\nx y\n1 2\n; more\n3 4",
        "2,100\nx,y\n1,2\n3,4",
        "x,y,\n1,2,\n3,4,\n",
        "x,y\n1,2\nx,y\n3,4",
        "x,y\n-,-\n1,2\n3,4",
        "x,y\n1,2\n# lamp changed\n\nlamp changed again\n3,4",
        "x,y\n1,2\n3,4\n\nslope,1\nR2,1",
        "x,y\n1,2\n3,4\n\na,b,c\n5,6,7",
        '"x" , "y" \n"1" , "2"\n"3" , "4"\n\x1a',
    ],
)
def test_the_same_table_in_many_surroundings(text):
    assert columns(text) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5", {"column1": [5]}),
        ("x,y\n1,2", {"x": [1], "y": [2]}),
        ("x\n1\nOVER\n\n4", {"x": [1, None, 4]}),
        ("x\n1,5\n2,25\n3", {"x": [1.5, 2.25, 3]}),
        ("x y\n1 234\n2 456", {"x": [1, 2], "y": [234, 456]}),
        ("x,y\n1,\n2,5\n3,6\n,7\n\n4,", {"x": [1, 2, 3, None, 4], "y": [None, 5, 6, 7, None]}),
        ("x,y\n1,2\n3\n5,6\n7", {"x": [1, 3, 5, 7], "y": [2, None, 6, None]}),
        ("x,y\nblank,9\n1,2\n3,4", {"x": [None, 1, 3], "y": [9, 2, 4]}),
        (
            "s,a\nS1,lost\nS2,1\nS3,2\nS4,lost",
            {"s": ["S1", "S2", "S3", "S4"], "a": [None, 1, 2, None]},
        ),
        (
            "Sample,a,b\nBlank,lost,lost\nS1,1,2",
            {"Sample": ["Blank", "S1"], "a": [None, 1], "b": [None, 2]},
        ),
        ("x y\n0 0\n1 2\nlamp off\n3 4", {"x": [0, 1, None, 3], "y": [0, 2, None, 4]}),
        ("Sample,1.5\nControl,2", {"column1": ["Sample", "Control"], "column2": [1.5, 2]}),
        ("id,x\n#1,2\n#2,3", {"id": ["#1", "#2"], "x": [2, 3]}),
        ("#,x\n1,2\n2,3", {"#": [1, 2], "x": [2, 3]}),
        ("a,b\nfoo,bar\nbaz,qux", {"a": ["foo", "baz"], "b": ["bar", "qux"]}),
        ("a,b,v\nA,B,\nC,D,1\nE,F,", {"a": list("ACE"), "b": list("BDF"), "v": [None, 1, None]}),
        ('n,v\n"two\nlines, here",3\nx,4', {"n": ["two\nlines, here", "x"], "v": [3, 4]}),
        ('a,n,b\n1,",2\n3,",4', {"a": [1, 3], "n": ['"', '"'], "b": [2, 4]}),
        ('"x","y"\n"1",5,7\n"2",6,8', {"column1": [1, 2], "x": [5, 6], "y": [7, 8]}),
        ("Operator,Bob\nTemp,25\nname,v\nA,1\nB,2", {"name": ["A", "B"], "v": [1, 2]}),
        ("x,x,x_2\n1,2,3", {"x": [1], "x_3": [2], "x_2": [3]}),
        ("Na,K,error\n1,2,3", {"Na": [1], "K": [2], "error": [3]}),
        (
            ",A,,B,\nt,mean,sd,mean,sd\n1,2,3,4,5",
            {"t": [1], "A mean": [2], "A sd": [3], "B mean": [4], "B sd": [5]},
        ),
        (
            "Sample name   Mass   Yield\nfoo bar        1.5      20\nqux                     40",
            {"Sample name": ["foo bar", "qux"], "Mass": [1.5, None], "Yield": [20, 40]},
        ),
    ],
)
def test_odd_rows_and_shapes(text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize(
    "header", ["Sample,400,410,420", "Kind,400,410,420", ",400,410,420", "Sample,3,1,2"]
)
def test_a_header_of_numbers(header):
    table = read_text(f"{header}\nA,0.1,0.2,0.4\nB,0.2,0.3,0.7\nC,0.1,0.5,0.4")
    assert list(table.frame)[1:] == header.split(",")[1:]
    assert len(table.frame) == 3
    assert "taken as the header" in table.reading.notes[0]


@pytest.mark.parametrize("text", ["1,2,3\n4,5,6\n7,8,9", "0,0,0\n1.5,2.5,9\n2.5,3.5,8"])
def test_a_first_row_of_numbers_is_otherwise_data(text):
    table = read_text(text)
    assert len(table.frame) == 3
    assert table.unnamed == {"column1", "column2", "column3"}


@pytest.mark.parametrize(
    ("label", "name", "unit"),
    [
        ("T (°C)", "T", "°C"),
        ("T [deg C]", "T", "deg C"),
        ("freq/Hz", "freq", "Hz"),
        ("Re(Z)/Ohm", "Re(Z)", "Ohm"),
        ("c/(mol/L)", "c", "mol/L"),
        ("Conc mg/L", "Conc", "mg/L"),
        ("Acid(ng/uL)", "Acid", "ng/uL"),
        ("T, K", "T", "K"),
        ("A260/A280", "A260/A280", None),
        ("m/z", "m/z", None),
        ("S/N", "S/N", None),
        ("log(K)", "log(K)", None),
        ("Mass (dry)", "Mass (dry)", None),
        ("x[0]", "x[0]", None),
    ],
)
def test_units_in_names(label, name, unit):
    table = read_text(f"n\t{label}\n1\t2\n3\t4")
    assert list(table.frame) == ["n", name]
    assert table.units.get(name) == unit


@pytest.mark.parametrize(
    "heading",
    [
        "id,t,T\n,s,°C",
        "id,t,T\n[-],[s],[°C]",
        "# id,t,T\n# ,(s),(°C)",
        "Units,s,°C\n***\nid,t,T",
        "id,t,T\nunit,s,°C",
    ],
)
def test_rows_of_units(heading):
    table = read_text(f"{heading}\nA,1,2\nB,3,4")
    assert list(table.frame) == ["id", "t", "T"]
    assert table.units == {"t": "s", "T": "°C"}


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("A,1\nB,4\nTotal,5", ["A", "B"]),
        ("A,1\nB,4\nC,5\n\nMean,3.33\nSD,2.08\nMax,5", ["A", "B", "C"]),
        ("A,1\nB,4\nMean,2.5\nC,7\nD,9\nMean,8", ["A", "B", "C", "D"]),
        ("A,1\nB,4\nC,6\n,11", ["A", "B", "C"]),
        ("A,1\nB,4\nTotal,9", ["A", "B", "Total"]),
        ("A,1\nMean,7\nB,4", ["A", "Mean", "B"]),
        ("min,1\nmax,4\nmid,2\nmin,1\nmax,4", ["min", "max", "mid", "min", "max"]),
    ],
)
def test_summary_rows_are_known_by_their_arithmetic(rows, kept):
    assert columns(f"name,v\n{rows}")["name"] == kept


def test_what_is_left_out_is_told():
    reading = read_text("Title\nx,y\n1,2\nlamp off\n3,4\nMean,3\n\nThe end").reading
    assert reading.summary.endswith("1 line above, 1 line inside, 1 line below, 1 summary row")
    assert "line 4" in reading.notes[0]
    assert "line 6" in reading.notes[1]


def test_a_header_that_does_not_fit_is_pointed_out():
    assert "Line 1 was not taken" in read_text("a,b\n1,5,2,5\n1,6,2,7").reading.notes[0]


TWO_TABLES = "a,b,c\n7,8,9\n7,8,9\n7,8,9\n\nx,y\n1,2\n3,4\n"


def test_a_second_table_is_pointed_out_and_can_be_chosen():
    assert "lines 7, 8" in read_text(TWO_TABLES).reading.notes[0]
    assert columns(TWO_TABLES, header_row=6) == XY
    assert columns(TWO_TABLES, first_row=7) == XY


def test_rows_can_be_chosen():
    text = "x,y\n0,0\n1,2\n3,4\nSum,6"
    assert columns(text, first_row=3, last_row=4) == XY
    assert columns(text, last_row=5)["y"] == [0, 2, 4, 6]
    assert columns("t,400\n1,2\n3,4", header_row=0)["column2"] == [400, 2, 4]
    assert columns("9,8\n1,2", header_row=1) == {"9": [1], "8": [2]}
    with pytest.raises(PotguiError, match="lines chosen"):
        read_text(text, first_row=9)


def test_thousands_of_columns():
    names = [f"c{at}" for at in range(3000)]
    rows = [",".join(str(row * at) for at in range(3000)) for row in range(30)]
    frame = read_text("\n".join([",".join(names), *rows])).frame
    assert list(frame) == names
    assert frame["c2999"].tolist() == [row * 2999 for row in range(30)]
