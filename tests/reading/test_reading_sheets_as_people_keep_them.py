import pytest

import potgui
from potgui.data.reading import bulk, read_text


@pytest.mark.parametrize("name", ["1/T", "1000/T", "10^3/T", "10³/T", "1/V", "1/S"])
def test_a_reciprocal_is_a_name(name):
    table = read_text(f"{name},ln k\n3.0,-5\n3.1,-5.6\n3.2,-6.2\n")
    assert (list(table.frame), table.units) == ([name, "ln k"], {})


def test_notes_beside_the_table_do_not_join_the_fit():
    rows = ["0,1,,slope,2", "1,3,,intercept,1", "2,5,,R2,0.999", "3,7,,,", "4,9,,,", "5,11,,,"]
    table = read_text("\n".join(["conc,Abs,,,", *rows]))
    assert potgui.fit(table).export() == "Abs = 1 + 2*conc"


@pytest.mark.parametrize(
    ("name", "step"), [("t (mm:ss)", 30), ("t [min:sec]", 30), ("t (hh:mm)", 1800)]
)
def test_the_header_says_whether_a_time_starts_with_minutes(name, step):
    times = read_text(f"{name},A\n0:00,1\n0:30,2\n1:00,4\n").frame.iloc[:, 0]
    assert times.diff().dt.total_seconds()[1:].tolist() == [step, step]


def test_an_odd_line_is_noticed_wherever_it_falls_in_a_batch(monkeypatch):
    monkeypatch.setattr(bulk, "_BATCH_ROWS", 700)
    lines = [f"{row}.25,{2 * row}.5" for row in range(20_000)]
    overlong = range(1000, 20_000, 699)
    for row in overlong:
        lines[row] += ",7"
    lines[15_001] = "15001.25,OVER"
    table = read_text("\n".join(["a,b", *lines]))
    assert table.frame["a"].tolist() == [row + 0.25 for row in range(20_000)]
    assert table.frame.iloc[:, 2].dropna().index.tolist() == list(overlong)
    assert table.marks == {"b": {15_001: "OVER"}}


def test_a_setting_above_names_that_look_like_units():
    assert list(read_text("Operator,Kim\nV,A\n1,0.1\n2,0.2\n3,0.31\n").frame) == ["V", "A"]


def test_names_joined_from_several_lines_are_pointed_out():
    text = "Run 7,bench,March\nT,p,rate\n1,2,3\n2,3,5\n3,5,9\n"
    assert "joined from lines 1, 2" in read_text(text).reading.notes[0]
    assert list(read_text(text, header_row=2).frame) == ["T", "p", "rate"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("title", ["", 'A "title\n'])
@pytest.mark.parametrize("odd", ["9,8", "9,", "", "9,OVER", "9,8,7", "a,b", "9,TRUE", "# 9,8"])
def test_a_large_file_reads_the_same_from_disk_as_pasted(tmp_path, line_end, title, odd):
    lines = [f"{row}.25,{2 * row}.5" for row in range(16_000)]
    lines[12_000] = odd
    text = "\n".join([f"{title}a,b", *lines, ""]).replace("\n", line_end)
    (tmp_path / "large.csv").write_bytes(text.encode())
    on_disk, pasted = potgui.read_table(tmp_path / "large.csv"), read_text(text)
    assert on_disk.frame["a"].iloc[-1] == 15_999.25
    assert on_disk.frame.equals(pasted.frame) and on_disk.marks == pasted.marks
