"""What the checks of a result come to, in plain words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from potgui.analysis.choices import Alternative
from potgui.analysis.uncertainty import Statistics
from potgui.analysis.validation import Validation
from potgui.formula.printing import LABEL
from potgui.formula.tree import ONE, Expr
from potgui.result import Result

# The least held-out R² for each judgement.
GRADES = {
    0.9: "It predicts held-out rows well.",
    0.5: "It predicts held-out rows roughly.",
    0.1: "It predicts held-out rows poorly.",
}
OVERFIT = 2.0  # times the error in the fitted rows
STABLE = 0.7  # a term that fewer searches find is doubtful
LACK_OF_FIT = 0.01
LONGEST_NAME = 30  # characters of a term


def verdict(
    result: Result,
    statistics: Statistics,
    validation: Validation,
    stability: Mapping[Expr, float],
    alternatives: Sequence[Alternative],
) -> str:
    sentences = [_on_prediction(result, validation), _on_terms(stability)]
    if statistics.lack_of_fit < LACK_OF_FIT:
        sentences.append("It misses the replicates by more than their scatter.")
    if ties := sum(one.rivals(result.model) for one in alternatives):
        others = f"{ties} other formulas fit" if ties > 1 else "another formula fits"
        sentences.append(f"Near-tie: {others} as well.")
    return " ".join(filter(None, sentences))


def _on_prediction(result: Result, validation: Validation) -> str:
    grade = next((text for least, text in GRADES.items() if validation.r_squared >= least), None)
    if grade is None:
        return "Do not rely on it: in held-out rows it does little better than the mean, or worse."
    if validation.undefined:
        return f"Take care: it had no value in {validation.undefined} of the held-out rows."
    if validation.rmse > OVERFIT * result.rmse and 1 - validation.r_squared > 1e-12:
        return f"{grade.removesuffix('.')}, with over twice the error of the fitted ones."
    return grade


def _on_terms(stability: Mapping[Expr, float]) -> str:
    shares = {term: share for term, share in stability.items() if term != ONE}
    doubtful = [term for term, share in shares.items() if share < STABLE]
    if not doubtful:
        return "Resampled data give the same terms." * bool(shares)
    if len(doubtful) == len(shares):
        return "Its form is doubtful: resampled data give other terms."
    if len(doubtful) == 1 and len(name := LABEL.write(doubtful[0])) <= LONGEST_NAME:
        return f"{name} is doubtful: {shares[doubtful[0]]:.0%} of resamples give it."
    return f"{len(doubtful)} of {len(shares)} terms are doubtful: resampled data often lack them."
