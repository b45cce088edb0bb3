"""How far a result can be trusted, and what can be done with it. None of it slows `fit`."""

from potgui.analysis.calibration import solve
from potgui.analysis.choices import alternatives
from potgui.analysis.groups import fit_groups
from potgui.analysis.optimum import optimise
from potgui.analysis.prediction import predict
from potgui.analysis.residuals import diagnostics, near_copies
from potgui.analysis.uncertainty import constants, statistics
from potgui.analysis.validation import cross_validate, stability

__all__ = [
    "alternatives",
    "constants",
    "cross_validate",
    "diagnostics",
    "fit_groups",
    "near_copies",
    "optimise",
    "predict",
    "solve",
    "stability",
    "statistics",
]
