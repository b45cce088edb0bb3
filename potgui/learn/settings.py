"""What the user can set about a search."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral

from potgui.errors import PotguiError

# The lowest and highest value of each whole-number setting.
RANGES = {
    "max_degree": (1, 20),
    "max_terms": (1, 500),
    "max_cycles": (1, 10_000),
    "joint_pairs": (1, 200),
    "features_per_cycle": (1, 20),
    "batch_rows": (50, 1_000_000),
    "expansion_degree": (1, 20),
    "max_size": (1, 500),
    "effort": (1, 1000),
}
LAW_METHODS = ("auto", "laws")
# The methods that construct features on a whole table as the paper does, and the fixed expansions.
CONSTRUCTIONS = ("joint", "potentials", "correlation", "lms")
EXPANSIONS = ("powers", "binomial", "full")
ERRORS = ("auto", "constant", "relative")
# What a law may use besides sums and products. A root is a power in halves, thirds or quarters,
# and a free power is one whose exponent is fitted.
OPERATIONS = (
    "division",
    "roots",
    "free powers",
    "exp",
    "log",
    "sin",
    "cos",
    "tanh",
    "asin",
    "acos",
    "atan",
)


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    max_degree: int = 8
    max_terms: int = 100
    max_cycles: int = 100
    tolerance: float = 1e-9  # an error this small a share of the target's spread is exact
    joint_pairs: int = 9  # the paper's m
    time_limit: float = 60.0  # seconds; a backstop, since effort is counted in work
    errors: str = "auto"  # one of ERRORS; relative errors are proportional to the target
    functions: frozenset[str] = frozenset(OPERATIONS)
    max_size: int = 60  # of a law: its columns, functions and fitted numbers, counted at each use
    effort: int = 1  # each step up gives the law search more work, and other shapes to try
    features_per_cycle: int = 1  # at most, in the paper's methods
    auto_prune: bool = False  # whether they drop the features that have stopped helping
    learning_rate: float = 0.001  # of LMS: the share of its own error that a row removes at most
    batch_rows: int = 1000  # that the incremental method rates its features on
    expansion_degree: int = 2

    def __post_init__(self) -> None:
        object.__setattr__(self, "functions", frozenset(self.functions))
        if unknown := sorted(self.functions - set(OPERATIONS)):
            known = ", ".join(OPERATIONS)
            raise PotguiError(f"There is no operation “{unknown[0]}”. Choose from {known}.")
        if self.errors not in ERRORS:
            raise PotguiError(f"errors must be one of {', '.join(ERRORS)}, not “{self.errors}”.")
        for name, (lowest, highest) in RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, Integral) and lowest <= int(value) <= highest):
                raise PotguiError(
                    f"{name} must be a whole number from {lowest} to {highest}, not {value}."
                )
        if not 0 <= self.tolerance < 1:
            raise PotguiError(f"tolerance must be at least 0 and below 1, not {self.tolerance}.")
        if not 1e-6 <= self.learning_rate <= 1:
            raise PotguiError(f"learning_rate must be from 1e-6 to 1, not {self.learning_rate}.")
        if self.auto_prune not in (True, False):
            raise PotguiError(f"auto_prune must be True or False, not {self.auto_prune!r}.")
        if not self.time_limit > 0:
            raise PotguiError(f"time_limit must be above 0 seconds, not {self.time_limit}.")
