"""The constants with their uncertainty, and the analysis of variance."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from potgui.analysis.form import constant_values, named_formula
from potgui.analysis.units import constant_units
from potgui.data.equal_rows import row_groups
from potgui.errors import PotguiError
from potgui.formula.printing import LABEL
from potgui.formula.tree import ONE, free_numbers
from potgui.lazy import pd, special
from potgui.learn.linearised import Linearised
from potgui.learn.problem import Problem
from potgui.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Statistics:
    r_squared: float
    adjusted_r_squared: float
    rmse: float
    deviation: float  # of one measurement, in the target's units; a share of it if relative
    freedom: int
    anova: DataFrame  # by source: freedom, sum_of_squares, mean_square, F, p

    @property
    def lack_of_fit(self) -> float:
        """How often a right formula would miss the replicates' means as badly; NaN without any."""
        return float(self.anova["p"].get("lack of fit", math.nan))


def linearised(result: Result) -> Linearised:
    return Linearised(result.problem, named_formula(result), result.model.errors)


def t_quantile(freedom: int, level: float) -> float:
    """The standard errors on either side that make an interval of this level."""
    if not 0 < level < 1:
        raise PotguiError(f"level must be between 0 and 1, such as 0.95, not {level}.")
    return float(special.stdtrit(freedom, (1 + level) / 2))


def constants(result: Result, level: float = 0.95, fit: Linearised | None = None) -> pd.DataFrame:
    """A row for each constant: name, term, value, std_error, low, high, unit, t and p.

    After a search t and p mislead, so they are NaN unless the user has added the term since.
    """
    formula, table, problem = named_formula(result), result.coefficients, result.problem
    if result.typed:
        table = table.assign(name=table["term"], term="", is_typed=True)
    else:
        values = constant_values(formula)
        terms = [
            term
            for term in result.model.terms
            for _ in range(1 + len({n.constant for n in free_numbers(term)}))
        ]
        multiples = {n.name: abs(float(n.multiple)) for n in free_numbers(formula)}
        table = table.assign(
            name=list(values),
            term=[LABEL.write(term) for term in terms],
            value=list(values.values()),
            std_error=table["std_error"].astype(float) / list(multiples.values()),
            is_typed=[result.can_test(term) for term in terms],
        )
    freedom = (fit or linearised(result)).freedom
    reach = t_quantile(freedom, level) * table["std_error"]
    units = constant_units(formula, problem.target, problem.units)
    t = (table["value"] / table["std_error"].replace(0, math.nan)).where(table["is_typed"])
    return table[["name", "term", "value", "std_error"]].assign(
        low=table["value"] - reach,
        high=table["value"] + reach,
        unit=[units.get(name, "") for name in table["name"]],
        t=t,
        p=2 * special.stdtr(freedom, -t.abs().to_numpy(float)),
    )


def statistics(result: Result, fit: Linearised | None = None) -> Statistics:
    problem, fit = result.problem, fit or linearised(result)
    unit = 1 if fit.is_relative else problem.y_scale
    spare = (len(problem) - 1) / fit.freedom if fit.freedom else math.nan
    return Statistics(
        r_squared=result.r_squared,
        adjusted_r_squared=1 - result.model.unexplained * spare,
        rmse=result.rmse,
        deviation=fit.deviation * unit,
        freedom=fit.freedom,
        anova=_anova(result, fit, unit),
    )


@np.errstate(all="ignore")
def _anova(result: Result, fit: Linearised, unit: float) -> pd.DataFrame:
    """About the mean; or, as is usual for a linear model without a constant, about zero."""
    problem, rows = result.problem, len(result.problem)
    is_centred = ONE in result.model.terms or any(map(free_numbers, result.model.terms))
    one_group = np.zeros(rows, int)
    total = _within(one_group, fit) if is_centred else np.square(problem.y * fit.roots).sum()
    sums = {
        "formula": (max(fit.constants - is_centred, 0), total - fit.rss),
        "error": (fit.freedom, fit.rss),
    }
    settings = replicate_groups(problem)
    if 0 < (repeats := rows - settings.max() - 1) < fit.freedom:
        pure = _within(settings, fit)
        sums["lack of fit"] = fit.freedom - repeats, max(fit.rss - pure, 0)
        sums["pure error"] = repeats, pure
    sums["total"] = rows - is_centred, total

    table = pd.DataFrame(sums.values(), list(sums), ["freedom", "sum_of_squares"])
    means = table["sum_of_squares"] / table["freedom"].replace(0, math.nan)
    table = table.assign(mean_square=means.drop("total"), F=math.nan, p=math.nan)
    tests = {"lack of fit": "pure error"} if "lack of fit" in sums else {}
    if all(map(result.can_test, result.model.terms)):
        tests["formula"] = "error"
    for source, against in tests.items():
        if sums[against][1] > fit.negligible:  # copied rows are no replicates
            ratio = means[source] / means[against]
            chance = special.fdtrc(sums[source][0], sums[against][0], max(ratio, 0))
            table.loc[source, ["F", "p"]] = [ratio, chance]
    table[["sum_of_squares", "mean_square"]] *= np.square(unit)
    return table


def _within(groups: np.ndarray, fit: Linearised) -> float:
    """The weighted sum of squares of the target about the mean of each group."""
    y, weights = fit.problem.y, np.square(fit.roots / fit.roots.max())
    means = np.bincount(groups, y * weights) / np.bincount(groups, weights)
    return float(np.square((y - means[groups]) * fit.roots).sum())


def replicate_groups(problem: Problem) -> np.ndarray:
    """For each row a number from zero up, the same for rows with the same inputs."""
    return row_groups(problem.columns.values(), len(problem))
