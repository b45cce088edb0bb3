"""The formula's value at new inputs, and how sure that is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from potgui.analysis.uncertainty import linearised, t_quantile
from potgui.data.table import Table, as_table
from potgui.data.values import source_names, with_derived
from potgui.errors import PotguiError
from potgui.formula.parser import unknown_column
from potgui.formula.tree import Columns, Number, add, column_names, evaluate, inputs_of, multiply
from potgui.lazy import pd
from potgui.learn.linearised import Linearised
from potgui.learn.new_rows import new_columns, new_root_weights
from potgui.result import Result

REMOTE = 2.0  # the remoteness from which settings are outside the data

Setting = float | str
Settings = Mapping[str, Setting | np.ndarray]


@dataclass(frozen=True, eq=False)
class Band:
    """Values, with the half-widths of their intervals."""

    value: np.ndarray
    confidence: np.ndarray  # of the true value
    scatter: np.ndarray  # of one measurement about the true value

    def prediction(self, readings: float = 1) -> np.ndarray:
        """Of the mean of so many new measurements."""
        return np.hypot(self.confidence, self.scatter / np.sqrt(readings))


@dataclass(frozen=True, eq=False)
class Input:
    """One of the things that can be set, with the values that it had in the data."""

    name: str
    values: np.ndarray
    is_category: bool

    @cached_property
    def choices(self) -> list[Setting]:
        """The levels of a category, or of a switch that is 0 or 1; none for a quantity."""
        is_switch = not self.is_category and bool(np.isin(self.values, (0, 1)).all())
        return sorted(pd.unique(self.values).tolist()) if self.is_category or is_switch else []

    @cached_property
    def range(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def usual(self) -> Setting:
        if self.choices:
            return pd.Series(self.values).mode().tolist()[0]
        return float(np.quantile(self.values, 0.5))

    def is_outside(self, values: Setting | np.ndarray) -> np.ndarray:
        if self.is_category:
            return np.zeros(np.shape(values), bool)
        return np.less(values, self.range[0]) | np.greater(values, self.range[1])


class Predictor:
    """A result as a function of its inputs.

    Derived columns that share a source cannot be set apart, so there the sources are the inputs.
    """

    def __init__(self, result: Result, level: float = 0.95) -> None:
        self.result, problem = result, result.problem
        self.fit = linearised(result)
        self._reach = t_quantile(self.fit.freedom, level) * self.fit.deviation
        sources = {n: source_names([n], problem.derived) for n in column_names(result.formula)}
        uses = Counter(source for names in sources.values() for source in names)
        free = {
            name
            for used, names in sources.items()
            for name in (names if any(uses[source] > 1 for source in names) else [used])
        }
        categories = {level.name for level in problem.levels}
        self.inputs = {
            name: Input(name, problem.column(name), name in categories)
            for name in problem.table.frame.columns
            if name in free
        }

    def settings(self, given: Mapping[str, Setting] | None = None) -> dict[str, Setting]:
        """These settings, with the usual value of each other input."""
        for name, value in (given := given or {}).items():
            if name not in self.inputs and name not in self.result.problem.columns:
                raise unknown_column(name, list(self.inputs))
            if name in self.inputs and self.inputs[name].is_category:
                if value not in self.inputs[name].choices:
                    raise PotguiError(f"“{name}” never had the level “{value}” in the data.")
            elif name in self.inputs and (isinstance(value, str) or not np.isfinite(value)):
                raise PotguiError(f"“{name}” must be a number, not “{value}”.")
        return {name: given.get(name, one.usual) for name, one in self.inputs.items()}

    def value(self, settings: Settings) -> np.ndarray:
        """Arrays among the settings have one length."""
        return evaluate(self.result.formula, *self._columns(settings))

    def band(self, settings: Settings, root_weights: np.ndarray | float = 0.0) -> Band:
        """A new measurement without a weight is as sure as the rows with a like value."""
        columns, count = self._columns(settings)
        value = evaluate(self.result.formula, columns, count)
        spreads = self.fit.spreads(value)
        roots = np.where(np.greater(root_weights, 0), root_weights, self._usual_roots(value))
        with np.errstate(all="ignore"):
            confidence = self._reach * spreads * np.sqrt(self.fit.variances(columns, 1 / spreads))
            return Band(value, confidence, self._reach * spreads / roots)

    def deviations(self, value: np.ndarray) -> np.ndarray:
        """Of one new measurement, where the target has these values."""
        return self.fit.deviation * self.fit.spreads(value) / self._usual_roots(value)

    def profiles(
        self, settings: Mapping[str, Setting], grids: Mapping[str, np.ndarray]
    ) -> list[Band]:
        """A band for each input that has a grid, with the others at their settings."""
        columns: dict[str, Setting | np.ndarray] = dict(settings)
        for name, own in grids.items():
            held = {n: np.full(len(grid), settings[name], own.dtype) for n, grid in grids.items()}
            columns[name] = np.concatenate(list((held | {name: own}).values()))
        band, cuts = self.band(columns), np.cumsum([len(grid) for grid in grids.values()])[:-1]
        parts = (np.split(part, cuts) for part in (band.value, band.confidence, band.scatter))
        return list(map(Band, *parts))

    def is_outside(self, settings: Settings) -> np.ndarray:
        outside = np.zeros(self._columns(settings)[1], bool)
        for name in self.inputs.keys() & settings.keys():
            outside |= self.inputs[name].is_outside(settings[name])
        return outside | (self.remoteness(settings) > REMOTE)

    def remoteness(self, settings: Settings) -> np.ndarray:
        """Each input may be within its range, and their combination still far from every row.

        This is its leverage, in the formula or in a plane, as a multiple of the highest of any row.
        """
        columns, count = self._columns(settings)
        if len(self.inputs) < 2:
            return np.zeros(count)
        return np.fmax(*(_leverages(fit, columns, count) / most for fit, most in self._reaches))

    @cached_property
    def _reaches(self) -> list[tuple[Linearised, float]]:
        problem, free = self.result.problem, Number(1.0, free=True)
        slopes = (multiply(free, node) for node in inputs_of([self.result.formula]))
        fits = self.fit, Linearised(problem, add(free, *slopes), "constant")
        return [(fit, _leverages(fit, problem.columns, len(problem)).max()) for fit in fits]

    def table(self, data: pd.DataFrame | Table) -> pd.DataFrame:
        """A row of predictions for each row of the data."""
        problem, frame = self.result.problem, (data := as_table(data)).frame
        columns, known = new_columns(problem, data, column_names(self.result.formula))
        band = self.band(columns, new_root_weights(problem, frame))
        value = np.where(known & np.isfinite(band.value), band.value, np.nan)
        intervals = {"confidence": band.confidence, "prediction": band.prediction()}
        table = {"predicted": value}
        for kind, reach in intervals.items():
            table |= {f"{kind}_low": value - reach, f"{kind}_high": value + reach}
        table["outside"] = self.is_outside(columns) & known
        return pd.DataFrame(table, index=frame.index)

    @cached_property
    def _usual_roots(self) -> Callable[[np.ndarray], np.ndarray]:
        """Stated deviations often grow with the target, so a line gives the usual one."""
        problem = self.result.problem
        if not np.ptp(problem.root_weights):
            return np.ones_like
        sizes, deviations = np.abs(self.fit.fitted) / problem.y_scale, 1 / problem.root_weights
        line = np.linalg.lstsq(np.column_stack([sizes, np.ones(len(sizes))]), deviations)[0]

        def trend(size: np.ndarray) -> np.ndarray:
            return np.fmax(np.polyval(line, size), deviations.min())

        scatter = np.sqrt(np.mean(np.square(deviations / trend(sizes))))
        return lambda value: 1 / (scatter * trend(np.abs(value) / problem.y_scale))

    def _columns(self, settings: Settings) -> tuple[dict[str, np.ndarray], int]:
        columns = {name: np.atleast_1d(value) for name, value in settings.items()}
        count = np.broadcast_shapes((1,), *{values.shape for values in columns.values()})[0]
        names, derived = column_names(self.result.formula), self.result.problem.derived
        return with_derived(columns, names, derived, count), count


@np.errstate(all="ignore")
def _leverages(fit: Linearised, columns: Columns, count: int) -> np.ndarray:
    """That rows of the usual weight would have."""
    return fit.variances(columns, 1 / fit.spreads(evaluate(fit.formula, columns, count)))


def predict(result: Result, data: pd.DataFrame | Table, level: float = 0.95) -> pd.DataFrame:
    """For each row: predicted, confidence_low and _high, prediction_low and _high, and outside."""
    return Predictor(result, level).table(data)
