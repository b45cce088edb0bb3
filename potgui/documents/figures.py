"""Which plots the report has, and what is in them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from potgui.analysis.prediction import Predictor
from potgui.documents.charts import Line, scatter
from potgui.export.sources import described
from potgui.lazy import pd
from potgui.result import Result
from potgui.wording import with_unit

MOST_POINTS = 1500  # more would only make the file large
WORST_POINTS = 150
CURVE_POINTS = 200


def figures(predictor: Predictor, rows: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Captions and drawings. `rows` are the diagnostics."""
    problem = predictor.result.problem
    shown = shown_rows(rows)
    rows = rows.iloc[shown]
    marked = rows["outlier"].to_numpy()
    measured, fitted, studentised, quantiles = (
        rows[key].to_numpy() for key in ("measured", "fitted", "studentised", "normal_quantile")
    )
    unit = problem.target_unit
    target = with_unit(problem.target, unit)
    residual, residual_title = rows["residual"].to_numpy(), with_unit("residual", unit)
    if is_weighted(predictor.result):  # plain residuals would fan out, though the fit expects it
        residual, residual_title = studentised, "studentised residual"

    match list(predictor.inputs.values()):
        case [only] if not only.choices:
            along = np.linspace(*only.range, CURVE_POINTS)
            curve = predictor.band({only.name: along})
            band = curve.value - curve.confidence, curve.value + curve.confidence
            titles = with_unit(only.name, described(only.name, problem).unit), target
            yield (
                "The data and the formula, with its 95% confidence band.",
                scatter((only.values[shown], measured), titles, marked, (along, curve.value), band),
            )
        case _:
            titles = f"measured {target}", f"predicted {target}"
            yield (
                "Predicted against measured. A perfect formula puts every row on the line.",
                scatter((measured, fitted), titles, marked, _diagonal(measured)),
            )
    titles = f"predicted {target}", residual_title
    yield (
        "Residuals, measured less predicted. A pattern means that the formula misses something.",
        scatter((fitted, residual), titles, marked, _level(fitted)),
    )
    places = rows.index.to_numpy(float) + 1
    yield (
        "Residuals in the order of the table. A trend suggests drift.",
        scatter((places, residual), ("row", residual_title), marked, _level(places)),
    )
    titles = "normal quantile", "studentised residual"
    yield (
        "Normal plot. Normally distributed errors lie near the line.",
        scatter((quantiles, studentised), titles, marked, _diagonal(quantiles)),
    )


def is_weighted(result: Result) -> bool:
    return result.model.errors == "relative" or bool(np.ptp(result.problem.root_weights))


def shown_rows(rows: pd.DataFrame) -> np.ndarray:
    """The places of all rows; or of an even sample, and the worst."""
    if len(rows) <= MOST_POINTS:
        return np.arange(len(rows))
    sample = np.random.default_rng(0).choice(len(rows), MOST_POINTS - WORST_POINTS, replace=False)
    worst = np.argpartition(rows["residual"].abs().to_numpy(), -WORST_POINTS)[-WORST_POINTS:]
    return np.union1d(sample, worst)


def _diagonal(values: np.ndarray) -> Line:
    ends = np.array([values.min(), values.max()])
    return ends, ends


def _level(values: np.ndarray) -> Line:
    return _diagonal(values)[0], np.zeros(2)
