import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tables import noise, table, terms, uniform, values

import potgui
from potgui.cli import main
from potgui.data.dataset import Dataset
from potgui.data.examples import FIGURE_3, FIGURE_4
from potgui.data.growing import grown
from potgui.data.reading import chunks
from potgui.data.synthesis import synthesize


def pieces(frame, size):
    return (frame.iloc[first : first + size] for first in range(0, len(frame), size))


def stream(example, **changes):
    return synthesize(replace(example.recipe, **{"rows": 20_000, **changes})).frame


@pytest.mark.parametrize(
    ("example", "formula"),
    [(FIGURE_3, {"1": 2, "x1*x2": 3, "x3*x4*x5": 4}), (FIGURE_4, {"x1*x2": 1, "x3*x4": 1})],
)
def test_the_papers_targets_are_found(example, formula):
    results = [potgui.fit_stream(pieces(stream(example, seed=s), 5000)) for s in range(10)]
    assert sum(values(result) == formula for result in results) >= 9
    assert (results[0].rows_seen, results[0].stop) == (20_000, "exact")


def test_the_figures_are_those_of_least_squares_on_the_rows_that_are_named():
    frame = stream(FIGURE_3, noise=0.2, rows=8000).assign(w=np.linspace(1, 5, 8000))
    result = potgui.fit_stream(pieces(frame, 777), "y", weights="w")
    assert terms(result) == {"1", "x1*x2", "x3*x4*x5"} and result.rows_fitted > 6000
    assert f"last {result.rows_fitted:,}" in result.rows_summary
    listed = list(result.coefficients["term"])
    direct = potgui.fit(frame.tail(result.rows_fitted), "y", terms=listed, weights="w")
    pd.testing.assert_frame_equal(result.coefficients, direct.coefficients)
    assert (result.rmse, result.r_squared) == pytest.approx((direct.rmse, direct.r_squared))
    edited = result.prune("x1*x2")
    assert "sample of 2,000" in edited.rows_summary and edited.rmse > 2 * result.rmse


def test_a_table_is_fitted_as_its_chunks_are_and_judged_on_all_rows():
    frame = stream(FIGURE_4, noise=0.2, rows=4000)
    whole = potgui.fit(frame, method="incremental")
    assert values(whole) == pytest.approx(values(potgui.fit_stream(pieces(frame, 333))))
    assert whole.rmse == pytest.approx(np.sqrt(np.mean((whole.predict(frame) - frame["y"]) ** 2)))
    assert "x1*x2" not in terms(potgui.resume(whole.prune("x1*x2")))


def test_memory_and_records_do_not_grow_with_the_rows():
    held = {}

    def endless():
        for seed in range(131):
            if seed in (90, 130):
                gc.collect()
                held[seed] = tracemalloc.get_traced_memory()[0]
            yield table("a*b", -1, 1, rows=1000, noise=0.3, seed=seed)

    tracemalloc.start()
    result = potgui.fit_stream(endless())
    tracemalloc.stop()
    assert held[130] - held[90] < 100_000  # two cycle records; the rows between take 960,000
    assert len(result.cycles) < 50 and "a*b" in terms(result)


def test_gaps_and_what_varies_only_later_are_handled():
    frame = uniform("a b", rows=9000, low=-1)
    frame["set point"] = np.repeat([20.0, 30, 25], 3000)
    frame["lot"] = ["A", "B"] * 2500 + ["C"] * 4000
    frame["y"] = frame.eval("a*b + 0.1*`set point`") + 2 * (frame["lot"] == "C") + noise(9000, 0.01)
    truth = frame.copy()
    frame.loc[2000:2499, "a"] = np.nan
    result = potgui.fit_stream(pieces(frame, 500))
    assert (result.rows_seen, result.problem.rows_with_gaps) == (8500, 500)
    assert result.predict(truth) == pytest.approx(truth["y"], abs=0.06)


def test_it_is_said_when_earlier_rows_do_not_follow_the_formula():
    frame = table("a*b", -1, 1, rows=3000)
    assert not potgui.fit_stream([frame]).notes
    frame.loc[:499, "y"] = 0
    assert "Earlier rows fit worse" in potgui.fit_stream([frame]).notes[0]


ROWS = table("a*b", rows=1000)


@pytest.mark.parametrize(
    ("source", "settings", "cause"),
    [
        ([], {}, "no rows"),
        (ROWS, {}, "Expected chunks"),
        ([ROWS, ROWS.drop(columns="b")], {}, "Chunk 2 lacks the column “b”"),
        ([ROWS, ROWS.assign(a="off")], {}, "row 1,001: “a” holds text"),
        ([ROWS], {"method": "joint"}, "Only the method “incremental”"),
    ],
)
def test_a_bad_stream_is_named(source, settings, cause):
    with pytest.raises(potgui.PotguiError, match=cause):
        potgui.fit_stream(source, **settings)


def test_the_command_reads_an_instruments_file_in_chunks(tmp_path, monkeypatch, capsys):
    frame = table("2 + 3*a*b", -1, 1, rows=3000).rename(columns={"a": "a (°C)"})
    text = "Logger 7\r\n\r\n" + frame.to_csv(index=False, sep=";", decimal=",") + "End of run\n"
    (path := tmp_path / "log.csv").write_bytes(text.encode("cp1252"))
    monkeypatch.setattr(chunks, "CHUNK", 50_000)
    read = [piece.frame for piece in chunks.read_chunks(path)]
    assert len(read) > 2
    pd.testing.assert_frame_equal(pd.concat(read, ignore_index=True), potgui.read_table(path).frame)
    assert main(["fit", str(path), "--stream"]) == 0
    printed = capsys.readouterr()
    assert printed.out == "y = 2 + 3*a*b\n"
    assert "3,000 rows seen" in printed.err and "a in °C" in printed.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_growing_file_may_be_cut_at_any_byte(tmp_path, encoding):
    lines = ["T (°C),y\r\n", *(f"{20 + i}.5,{i * i}.25\r\n" for i in range(9))]
    content, path = "".join(lines).encode(encoding), tmp_path / "log.csv"
    path.write_bytes(content[: (start := len("".join(lines[:7]).encode(encoding)))])
    data = Dataset.of(potgui.read_table(path))
    for end in range(start, len(content) + 1):
        path.write_bytes(content[:end])
        data = grown(data)
        assert (data.table.frame["y"] % 1 == 0.25).all()
    assert len(data.table.frame) == 9 and data.table.units == {"T": "°C"}
