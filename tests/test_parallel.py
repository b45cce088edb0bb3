import multiprocessing

import numpy as np
import pytest
from tables import table

import potgui
from potgui import analysis, parallel
from potgui.cli import main


def share(monkeypatch):
    monkeypatch.setattr(parallel, "_processes", 2)
    monkeypatch.setattr(parallel, "WORTH_SHARING", 0)


def test_other_processes_change_no_result_and_end_when_cancelled(monkeypatch):
    result = potgui.fit(table("1 + a*b", noise=0.1, rows=40), "y", method="polynomial")
    alone = analysis.cross_validate(result)
    share(monkeypatch)
    shared = analysis.cross_validate(result)
    assert shared.models == alone.models and np.array_equal(shared.predicted, alone.predicted)

    def cancel():
        if multiprocessing.active_children():
            raise InterruptedError

    with pytest.raises(InterruptedError):
        analysis.cross_validate(result, checkpoint=cancel)
    assert not multiprocessing.active_children()


def test_a_shared_batch_keeps_its_order_and_its_failures(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    for slope in (2, 3, 4):
        table(f"{slope}*x", rows=10).to_csv(f"{slope}.csv", index=False)
    share(monkeypatch)
    assert main(["fit", "2.csv", "3.csv", "none.csv", "4.csv"]) == 1
    assert capsys.readouterr().out == "2.csv\ty = 2*x\n3.csv\ty = 3*x\n4.csv\ty = 4*x\n"
