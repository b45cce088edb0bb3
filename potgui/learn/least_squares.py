"""Linear regression by QR, and the fitted model of a list of terms."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from potgui.errors import PotguiError
from potgui.formula.printing import LABEL
from potgui.formula.tree import Expr
from potgui.lazy import linalg
from potgui.learn.problem import Problem, power_of_two
from potgui.learn.records import Feature, Model

DEPENDENT = 1e-13  # a column with less of its length off the earlier ones is made of them
NEAT_DIGITS = 11  # an exact fit gets about this many digits right; the rest are rounding
SAFE_DECADES = 290  # a product or coefficient further from one than this may overflow
ROUNDING_ALLOWANCE = 1e3  # how far rounding builds up, in squares, in a regression's coefficients


@dataclass(frozen=True)
class Regression:
    kept: np.ndarray  # the columns that are not combinations of earlier ones
    coefficients: np.ndarray  # of those
    inverse: np.ndarray  # of the triangular factor
    rss: float

    @property
    def variances(self) -> np.ndarray:
        """Of the coefficients, for errors of variance one."""
        return np.square(self.inverse).sum(axis=1)


def regress(columns: np.ndarray, y: np.ndarray) -> Regression:
    """Regress `y` on the rows of `columns`."""
    triangle = _triangle(np.vstack([columns, y]).T)
    lengths = np.linalg.norm(triangle[:, :-1], axis=0)
    kept = np.arange(len(columns))
    while True:
        # Past a dependent column the diagonal means nothing, so take out one at a time.
        weak = np.abs(np.diag(triangle)[:-1]) <= DEPENDENT * lengths[kept]
        if not weak.any():
            break
        first = int(weak.argmax())
        kept = np.delete(kept, first)
        triangle = linalg.qr_delete(np.eye(len(triangle)), triangle, first, which="col")[1][:-1]
    inverse = linalg.solve_triangular(triangle[:-1, :-1], np.eye(len(kept)), check_finite=False)
    coefficients = linalg.solve_triangular(
        triangle[:-1, :-1], triangle[:-1, -1], check_finite=False
    )
    return Regression(kept, coefficients, inverse, float(triangle[-1, -1] ** 2))


def _triangle(matrix: np.ndarray) -> np.ndarray:
    """The square R of a QR factorisation. scipy's, unlike numpy's, lets the window repaint."""
    size = matrix.shape[1]
    triangle = linalg.qr(matrix, mode="raw", overwrite_a=True, check_finite=False)[1]
    return np.vstack([triangle, np.zeros((size - len(triangle), size))])


def weighted_columns(problem: Problem, terms: Sequence[Expr]) -> tuple[np.ndarray, np.ndarray]:
    """The terms' values, a row each, scaled to about one and weighted; and those scales."""
    columns = np.empty((len(terms), len(problem)))
    for row, term in zip(columns, terms, strict=True):
        row[:] = problem.values(term)
    sizes = np.maximum(columns.max(axis=1), -columns.min(axis=1))
    for i in np.flatnonzero(~np.isfinite(sizes)).tolist():
        where = problem.rows[np.isfinite(columns[i]).argmin()] + 1
        raise PotguiError(
            f"{LABEL.write(terms[i])} is undefined or too large for a number in row {where}. "
            "Change the term, rescale the column or leave that row out."
        )
    scales = power_of_two(sizes)
    columns /= scales[:, None]
    columns *= problem.root_weights
    return columns, scales


@np.errstate(over="ignore", invalid="ignore")  # what overflows is refused below
def fit_terms(problem: Problem, terms: Sequence[Expr]) -> Model:
    """The least-squares model. A term that the earlier ones already make up is spent."""
    columns, scales = weighted_columns(problem, terms)
    fit = regress(columns, problem.response)
    columns, to_user = columns[fit.kept], problem.y_scale / scales[fit.kept]
    coefficients, rss = fit.coefficients * to_user, fit.rss
    sizes = np.abs(fit.coefficients) * np.linalg.norm(columns, axis=1)
    if rss <= ROUNDING_ALLOWANCE * problem.rounding:
        neat = neatened(coefficients)
        error = problem.response - (neat / to_user) @ columns
        if error @ error <= max(rss, problem.rounding):
            coefficients = neat
    freedom = len(problem) - len(fit.kept)
    variances = fit.variances
    std_errors = np.sqrt(variances * (rss / freedom if freedom else np.nan)) * to_user
    importances = fit.coefficients**2 / variances / problem.total
    digits = shown_digits(sizes, rss, problem)
    if not np.isfinite(coefficients).all():
        raise PotguiError("A coefficient is too large for a number. Rescale the columns.")
    facts = (array.tolist() for array in (fit.kept, coefficients, std_errors, importances, digits))
    kept = set(fit.kept.tolist())
    return Model(
        features=tuple(Feature(terms[i], *rest) for i, *rest in zip(*facts, strict=True)),
        unexplained=rss / problem.total,
        rmse=math.sqrt(rss / len(problem)) * problem.y_scale,
        spent=tuple(term for i, term in enumerate(terms) if i not in kept),
    )


def measured(model: Model, problem: Problem) -> Model:
    """With the error that its coefficients, however they were found, leave on these rows."""
    errors = problem.errors(problem.values(model.formula))
    rss = float(errors @ errors)
    rmse = math.sqrt(rss / len(problem)) * problem.y_scale
    return replace(model, unexplained=rss / problem.total, rmse=rmse)


def neatened(values: Iterable[float]) -> np.ndarray:
    """The constants of an exact fit, without the digits that are only rounding."""
    return np.array([float(f"{value:.{NEAT_DIGITS}g}") for value in values])


def shown_digits(effects: np.ndarray, rss: float, problem: Problem) -> np.ndarray:
    """Enough that rounding constants with these effects moves the fit far less than its error."""
    visible = math.sqrt(max(rss, 1e-6 * problem.total))
    return np.clip(np.ceil(np.log10(np.fmax(effects / visible, 1))) + 2, 3, 15).astype(int)


def standardised(rows: np.ndarray) -> np.ndarray:
    """Each row with mean zero and variance one, or all zero if only rounding makes it vary."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    spread = np.sqrt(np.square(centred).mean(axis=-1, keepdims=True))
    flat = spread <= 64 * np.finfo(rows.dtype).eps * np.abs(rows[..., :1])
    centred /= np.where(flat, np.inf, spread)
    return centred
