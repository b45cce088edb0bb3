import runpy
from dataclasses import replace

import numpy as np
import pytest
from work import everything, searched

import potgui
from potgui.data.dataset import Dataset
from potgui.data.examples import REACTION
from potgui.script import script
from potgui.workspace import Fit, Workspace


def repeated(fit, folder):
    (path := folder / "script.py").write_text(script(fit), encoding="utf-8")
    return runpy.run_path(str(path))["result"]


def test_a_script_repeats_each_kind_of_fit(tmp_path):
    workspace = everything(tmp_path / "run 'a'.csv")
    for fit in workspace.fits:
        again = repeated(fit, tmp_path)
        assert again.problem.rows.tolist() == fit.result.problem.rows.tolist()
        np.testing.assert_allclose(
            *(r.predict(fit.data.table) for r in (again, fit.result)), rtol=1e-6
        )
    assert ["method='polynomial'" in script(fit) for fit in workspace.fits] == [
        False,
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("source", ["simulated", "pasted"])
def test_a_table_that_is_in_no_file_stands_in_the_script(source, tmp_path):
    text = 'x\ty"\n1\t2,5\n2\t5\n4\t10\n5\t12,5\n'
    pasted = replace(Dataset.of(potgui.read_text(text, decimal=",")), pasted=text)
    workspace = searched(Workspace(REACTION.dataset() if source == "simulated" else pasted))
    again = repeated(Fit(workspace.result, workspace.data), tmp_path)
    assert again.export() == workspace.result.export()
    assert again.problem.units == workspace.result.problem.units
