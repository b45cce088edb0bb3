"""Rows that are far too wrong to be noise, such as mistyped values."""

from __future__ import annotations

import numpy as np
from scipy import special

from potgui.learn.laws.refit import refit
from potgui.learn.linearised import Linearised
from potgui.learn.problem import Problem
from potgui.learn.records import Model

MOST_OUTLIERS = 2
GROSS = 7  # standard deviations; real errors often have tails that reach five or six
FALSE_ALARMS = 0.002  # about so often, a short table of normal errors has a row named


def gross_outliers(problem: Problem, model: Model) -> np.ndarray:
    """Their places in the problem.

    The worst rows are set aside one by one, since two outliers hide each other.
    """
    kept, aside, count = np.arange(len(problem)), [], 0
    for turn in range(MOST_OUTLIERS):
        rest = problem.only(kept)
        if not np.ptp(rest.y):
            break
        model = refit(rest, model.terms, model.errors) if turn else model
        fit = Linearised(rest, model.free_formula, model.errors)
        if fit.freedom < 3:
            break
        worst = int(np.abs(fit.studentised).argmax())
        aside.append(kept[worst])
        chance = -special.stdtrit(fit.freedom - 1, FALSE_ALARMS / 2 / len(problem) ** (turn + 1))
        if abs(fit.studentised[worst]) > max(GROSS, chance):
            count = len(aside)
        kept = np.delete(kept, worst)
    return np.sort(np.array(aside[:count], int))
