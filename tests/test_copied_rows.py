import numpy as np
import pandas as pd
import pytest

import potgui
from potgui.data.copied_rows import copied_rows


def measured(seed, rows=30):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.uniform(1, 5, rows), "lot": random.choice(["p", "q"], rows)})
    return frame.assign(y=2 + 3 * frame.a + random.normal(0, 0.1, rows))


@pytest.mark.parametrize(
    ("order", "copies"),
    [
        ([*range(30)], []),
        ([*range(30), 3, 4, 5], []),
        ([*range(30)] * 3, range(30, 90)),
        ([*range(20), *range(10, 30)], range(20, 30)),
        ([*range(30), 2, *range(10, 20)], range(31, 41)),
        (sorted([*range(30)] * 2), range(1, 60, 2)),
    ],
)
def test_copies_are_found_and_their_originals_are_not(order, copies):
    frame = measured(0)
    frame.loc[12, "a"] = np.nan
    assert copied_rows(frame.iloc[order]) == frozenset(copies)


@pytest.mark.parametrize("seed", range(10))
def test_coarse_replicates_that_agree_by_chance_are_no_copies(seed):
    dose = np.tile(np.arange(10), 6)
    counts = np.random.default_rng(seed).poisson(1 + dose)
    assert not copied_rows(pd.DataFrame({"dose": dose, "count": counts}))


def test_a_fit_of_a_file_notes_its_copies(tmp_path):
    pd.concat([measured(1)] * 2).to_csv(tmp_path / "twice.csv", index=False)
    result = potgui.fit(potgui.read_table(tmp_path / "twice.csv"), target="y")
    assert any("rows 31, 32, 33 and 27 more" in note for note in result.notes)
