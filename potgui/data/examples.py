"""The simulated tables that come with the program."""

from __future__ import annotations

from dataclasses import dataclass, replace

from potgui.data.dataset import Dataset
from potgui.data.roles import Role
from potgui.data.synthesis import Recipe, synthesize


@dataclass(frozen=True)
class Example:
    title: str
    hint: str
    recipe: Recipe
    method: str = "auto"

    def dataset(self) -> Dataset:
        recipe = self.recipe
        table = synthesize(recipe, f"{self.title} (simulated)")
        roles = {**dict.fromkeys(recipe.inputs, Role.INPUT), recipe.target: Role.TARGET}
        return replace(Dataset.of(table, roles), truth=recipe.truth, recipe=recipe)


# The paper drew 200 rows of nine inputs. On this draw each run takes as many cycles as its own.
_PAPER_SEED = 20
_FIRST_TARGET = Recipe(
    "2 + 3*x1*x2 + 4*x3*x4*x5", distractors=4, standardised=True, seed=_PAPER_SEED
)
_SECOND_TARGET = Recipe("x1*x2 + x3*x4", distractors=5, standardised=True, seed=_PAPER_SEED)

FIGURE_2 = Example(
    "Paper, Figure 2: potentials",
    "Press Step to watch potentials build the terms, with some detours.",
    _FIRST_TARGET,
    "potentials",
)
FIGURE_3 = Example(
    "Paper, Figure 3: joint potentials",
    "Press Step to watch joint potentials build only what is needed.",
    _FIRST_TARGET,
    "joint",
)
FIGURE_4 = Example(
    "Paper, Figure 4: two equal terms",
    "Press Step to watch joint potentials tell which inputs belong together.",
    _SECOND_TARGET,
    "joint",
)
REACTION = Example(
    "Reaction yield",
    "Press Fit to find which of the six settings matter, and how.",
    Recipe(
        "12 + 0.021*temperature*time - 0.016*time^2 + 5.5*catalyst*pressure",
        rows=120,
        ranges={
            "temperature": (40, 120),
            "time": (5, 60),
            "catalyst": (0.2, 1.5),
            "pressure": (1, 4),
        },
        distractors=2,
        noise=0.04,
        target="yield",
        units={
            "temperature": "°C",
            "time": "min",
            "catalyst": "mol%",
            "pressure": "bar",
            "yield": "g",
        },
    ),
)
RATE_LAW = Example(
    "Rate law",
    "Press Fit to find how the rate depends on temperature and concentration.",
    Recipe(
        "3.2e7*c^2*exp(-6100/T)",
        rows=80,
        ranges={"T": (290, 370), "c": (0.1, 2)},
        noise=0.02,
        relative=True,
        target="rate",
        units={"T": "K", "c": "mol/L", "rate": "mol/(L·s)"},
    ),
)
SATURATION = Example(
    "Saturation curve",
    "Press Fit, then compare with Hill's model under My formula.",
    Recipe(
        "48*S/(1.6 + S)",
        rows=40,
        ranges={"S": (0.05, 12)},
        noise=0.03,
        target="v",
        units={"S": "mM", "v": "µmol/min"},
    ),
)
HAYSTACK = Example(
    "Five inputs among 500",
    "Press Fit: the potentials pick out the inputs that matter.",
    Recipe("1.5*x1*x2*x3 - 2*x4*x5", rows=1000, distractors=495, noise=0.05, standardised=True),
)

EXAMPLES = (REACTION, RATE_LAW, SATURATION, HAYSTACK, FIGURE_2, FIGURE_3, FIGURE_4)
