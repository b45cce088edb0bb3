"""The settings at which the formula is explored, and how they and their predictions read."""

from __future__ import annotations

import math
from collections.abc import Mapping

from potgui.analysis.prediction import Input, Predictor, Setting
from potgui.errors import PotguiError
from potgui.formula.digits import interval_text, significant, to_uncertainty
from potgui.formula.printing import level_text
from potgui.formula.tree import column_names
from potgui.gui.sheet import number_for
from potgui.wording import shortened

NO_INPUT = "The formula is a constant: it has no input to vary."
OUTSIDE = "outside the data"


def settings_at(point: Mapping[str, Setting], predictor: Predictor) -> dict[str, Setting]:
    """The point may have been set for another formula."""

    def suits(one: Input, value: Setting) -> bool:
        return value in one.choices if one.choices else not isinstance(value, str)

    inputs = predictor.inputs
    return predictor.settings(
        {n: v for n, v in point.items() if n in inputs and suits(inputs[n], v)}
    )


def by_importance(predictor: Predictor) -> list[Input]:
    features = predictor.result.model.features
    worth = dict.fromkeys(predictor.inputs, 0.0)
    for feature in features:
        for name in worth.keys() & column_names(feature.term):
            worth[name] += feature.importance
    return sorted(predictor.inputs.values(), key=lambda one: -worth[one.name])


def setting_text(one: Input, value: Setting) -> str:
    if one.choices or isinstance(value, str):
        return level_text(value)
    low, high = one.range
    distance = max(abs(value) / (high - low), 1) if high > low else 1
    return significant(value, min(4 + math.floor(math.log10(distance)), 15))


def typed_setting(one: Input, text: str) -> Setting:
    if not one.choices:
        return number_for(one.name, text)
    levels = {level_text(level): level for level in one.choices}
    if text.strip() not in levels:
        raise PotguiError(f"“{one.name}” has the levels {', '.join(levels)}, and no “{text}”.")
    return levels[text.strip()]


def others_text(predictor: Predictor, settings: Mapping[str, Setting], *varied: str) -> str:
    held = (one for one in predictor.inputs.values() if one.name not in varied)
    listed = ", ".join(f"{one.name} = {setting_text(one, settings[one.name])}" for one in held)
    return f"at {listed}, as set under Curves" * bool(listed)


def prediction_texts(predictor: Predictor, settings: Mapping[str, Setting]) -> tuple[str, str]:
    """The value, and its intervals."""
    problem, band = predictor.result.problem, predictor.band(settings)
    value, sure, new = (float(part[0]) for part in (band.value, band.confidence, band.prediction()))
    if not math.isfinite(value):
        return "The formula has no value here.", ""
    amount = f"{to_uncertainty(value, sure / 2)} {problem.target_unit}".strip()
    headline = f"{shortened(problem.target)} = {amount}"
    return headline + f" ({OUTSIDE})" * bool(predictor.is_outside(settings)[0]), (
        f"95% interval {interval_text(value - sure, value + sure)}; "
        f"for one new measurement {interval_text(value - new, value + new)}"
    )
