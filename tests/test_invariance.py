"""A clear law stays the same law, however its table is arranged, named or scaled."""

import os

import numpy as np
import pytest
from tables import table

import potgui
from potgui.analysis.choices import size

LAWS = ["2 + 3*a*b - c^2", "4*a*b^2/sqrt(c)", "5*a/(1.5 + a)", "3*b*exp(-2/a)"]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("POTGUI_INVARIANCE_SEEDS", "2"))))
def test_a_clear_law_stays_the_same(law, seed):
    random = np.random.default_rng([seed, LAWS.index(law)])
    frame, fresh = (
        table(law, 0.5, high, rows=80, distractors=1, seed=seed + high) for high in (4, 8)
    )
    names = dict(
        zip(frame.columns, random.permutation(["é 1", "lambda", "<b>", "E", "q`"]), strict=False)
    )
    scaled, factor = (
        random.choice(frame.columns),
        10.0 ** random.choice([-20, 20, *random.uniform(-20, 20, 2)]),
    )

    def changed(data):
        data = data.assign(**{scaled: data[scaled] * factor}).rename(columns=names)
        return data.iloc[random.permutation(len(data)), random.permutation(data.shape[1])]

    plain, other = potgui.fit(frame, "y"), potgui.fit(changed(frame), names["y"])
    fresh = changed(fresh)
    np.testing.assert_allclose(other.predict(fresh), fresh[names["y"]], rtol=1e-7)
    assert size(other.model) == size(plain.model), (plain, other, scaled, factor)
