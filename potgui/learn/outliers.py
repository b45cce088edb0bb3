"""Rows that are far too wrong to be noise, such as mistyped values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.tree import Expr
from potgui.lazy import special
from potgui.learn.linearised import Linearised
from potgui.learn.problem import Problem
from potgui.learn.records import Model
from potgui.learn.refit import refit

MOST_OUTLIERS = 2
GROSS = 7  # standard deviations; real errors often have tails that reach five or six
FALSE_ALARMS = 0.002  # about so often, a short table of normal errors has a row named
LEAST_FREEDOM = 2  # rows to spare once the outliers are set aside
SHORT_TABLE = 60  # in one so short, outliers can bend a formula until a good row looks worst,
SUSPECTS = 3  # so this many are tried
DOUBTFUL = 4  # standard deviations; in a longer table, no row that is nearer is gross
STEPS = 40  # of a fit; a law that needs more is lost in a valley where nothing changes


@dataclass(frozen=True)
class Omission:
    """A model that was fitted without the rows at these places."""

    problem: Problem
    places: tuple[int, ...]
    model: Model

    @cached_property
    def kept(self) -> np.ndarray:
        return np.delete(np.arange(len(self.problem)), self.places)

    @cached_property
    def fit(self) -> Linearised:
        rest = self.problem.without(self.places)
        return Linearised(rest, self.model.free_formula, self.model.errors)

    def also(self, row: int) -> Omission | None:
        """Without one more row, which is given by its place among those that were kept."""
        places = (*self.places, int(self.kept[row]))
        return omitting(self.problem, places, self.model.terms, self.model.errors)

    @property
    def scatter(self) -> float:
        """The typical error in the target's units, whichever kind it is."""
        return math.sqrt(self.variance) * math.exp(np.log(self.fit.spreads(self.fit.fitted)).mean())

    @property
    def variance(self) -> float:
        return max(self.fit.rss, self.fit.negligible) / max(self.fit.freedom, 1)

    @cached_property
    @np.errstate(all="ignore")
    def deviations(self) -> np.ndarray:
        """The error of each omitted row, in the standard deviations that the others expect."""
        fit, problem, places = self.fit, self.problem, list(self.places)
        predicted = problem.only(np.array(places)).values(self.model.formula)
        # The fit's weights are the problem's own, scaled to the rows that are left.
        weights = problem.root_weights[places] / np.sqrt(
            np.mean(problem.root_weights[self.kept] ** 2)
        )
        roots = weights / fit.spreads(predicted)
        unsure = fit.variances({name: x[places] for name, x in problem.columns.items()}, roots)
        variances = self.variance * (1 + unsure)
        return np.abs(problem.y[places] - predicted) * roots / np.sqrt(variances)

    @property
    def are_gross(self) -> np.ndarray:
        chance = -special.stdtrit(self.fit.freedom, FALSE_ALARMS / 2 / len(self.problem))
        return (self.deviations > max(GROSS, chance)) & (self.fit.freedom >= LEAST_FREEDOM)


def omitting(
    problem: Problem, places: tuple[int, ...], terms: list[Expr], errors: str
) -> Omission | None:
    """None if the other rows cannot settle these terms."""
    rest = problem.without(places)
    if not terms or len(rest) < len(terms) + LEAST_FREEDOM or not np.ptp(rest.y):
        return None
    try:
        omission = Omission(problem, places, refit(rest, terms, errors, steps=STEPS))
    except PotguiError:
        return None
    return omission if omission.fit.freedom >= LEAST_FREEDOM else None


@np.errstate(all="ignore")
def gross_outliers(problem: Problem, model: Model) -> np.ndarray:
    """The places in the problem of the rows that this formula, fitted to the others, rules out."""

    def further(last: Omission) -> Iterable[Omission | None]:
        usual = math.sqrt(2 * math.log(len(problem)))  # about the worst of so many normal errors
        return map(last.also, worst_rows(last.fit, max(DOUBTFUL, usual + 0.5), SUSPECTS))

    found = set_aside(Omission(problem, (), model), further)
    return np.array(sorted(found.places if found else ()), int)


def set_aside(
    start: Omission, further: Callable[[Omission], Iterable[Omission | None]]
) -> Omission | None:
    """The most rows that are all gross. They go one by one, since two outliers hide each other."""
    level, found = [start], None
    for _ in range(len(start.places), MOST_OUTLIERS):
        options = (one for last in level[:SUSPECTS] for one in further(last) if one)
        level = sorted(options, key=lambda one: one.scatter)
        found = next((one for one in level if one.are_gross.all()), found)
    return found


def worst_rows(fit: Linearised, least: float, count: int) -> list[int]:
    """So many in a short table, and in another the worst, if it is `least` deviations off."""
    sizes = np.abs(fit.studentised)
    if fit.rss <= fit.negligible:
        return []
    if len(sizes) < SHORT_TABLE:
        return np.argsort(-sizes, kind="stable")[:count].tolist()
    return [int(sizes.argmax())] * bool(sizes.max() > least)
