"""The simulated tables that come with the program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from potgui.data.dataset import Dataset
from potgui.data.reading import read_text
from potgui.data.roles import Role
from potgui.data.synthesis import Recipe, synthesize
from potgui.data.table import Table
from potgui.formula.tree import evaluate
from potgui.lazy import pd


@dataclass(frozen=True)
class Example:
    """Inputs drawn at random, as Synthesize draws them."""

    title: str
    hint: str
    recipe: Recipe
    method: str = "auto"

    @property
    def name(self) -> str:
        return f"{self.title} (simulated)"

    def dataset(self) -> Dataset:
        return replace(self._with_truth(synthesize(self.recipe, self.name)), recipe=self.recipe)

    def _with_truth(self, table: Table) -> Dataset:
        roles = {**dict.fromkeys(self.recipe.inputs, Role.INPUT), self.recipe.target: Role.TARGET}
        return replace(Dataset.of(table, roles), truth=self.recipe.truth)


@dataclass(frozen=True, kw_only=True)
class Experiment(Example):
    """Every combination of chosen levels, each measured a few times."""

    levels: Mapping[str, Sequence[float]]
    replicates: int = 1

    def dataset(self) -> Dataset:
        return self._with_truth(Table(self._measured(), dict(self.recipe.units), self.name))

    def _measured(self) -> pd.DataFrame:
        recipe = self.recipe
        runs = np.array(list(product(*self.levels.values())), float).repeat(self.replicates, axis=0)
        columns = dict(zip(self.levels, runs.T, strict=True))
        y = evaluate(recipe.truth, columns, len(runs))
        noisy = np.random.default_rng(recipe.seed).normal(y, recipe.noise * y.std())
        return pd.DataFrame({**columns, recipe.target: noisy})


@dataclass(frozen=True, kw_only=True)
class InstrumentFile(Experiment):
    """Written as a logger would write it, and then read like any file."""

    preamble: str
    dropouts: Mapping[int, str]  # what the logger wrote for the target in these rows

    def dataset(self) -> Dataset:
        text = self._text()
        return replace(self._with_truth(read_text(text, name=self.name)), pasted=text)

    def _text(self) -> str:
        cells = self._measured().map(lambda value: f"{value:.2f}".replace(".", ","))
        for row, mark in self.dropouts.items():
            cells.loc[row, self.recipe.target] = mark
        names = list(map(str, cells))
        units = [f"[{self.recipe.units[name]}]" for name in names]
        rows = map(";".join, [names, units, *cells.to_numpy().tolist()])
        return "\n".join([self.preamble, "", *rows, "", f"End of log, {len(cells)} records", ""])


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
    "Fit finds which of the six settings matter. Then drag them under Explore.",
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
    "After Fit, the constants with their units and intervals are under Trust.",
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
    "After Fit, compare with Hill's model under My formula.",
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
    "During Fit, the potentials pick out the inputs that matter.",
    Recipe("1.5*x1*x2*x3 - 2*x4*x5", rows=1000, distractors=495, noise=0.05, standardised=True),
)
CALIBRATION = Experiment(
    "Calibration curve",
    "After Fit, type an unknown's absorbance, such as 0.52, under Explore › Calibrate.",
    Recipe(
        "0.021 + 0.047*concentration",
        noise=0.02,
        seed=1,
        target="absorbance",
        units={"concentration": "mg/L"},
    ),
    levels={"concentration": (0, 2, 4, 8, 12, 16, 20)},
    replicates=3,
)
DESIGN = Experiment(
    "Designed experiment",
    "After Fit, find the settings for the highest recovery under Explore › Optimise.",
    Recipe(
        "-95 + 2.4*T + 30*pH - 0.024*T^2 - 3.2*pH^2 + 0.12*T*pH",
        noise=0.04,
        target="recovery",
        units={"T": "°C", "stirring": "rpm", "recovery": "%"},
    ),
    levels={"T": (40, 60, 80), "pH": (4, 6, 8), "stirring": (200, 400, 600)},
    replicates=2,
)
LOGGER = InstrumentFile(
    "Messy instrument file",
    "Data › Raw lines shows the file as the logger wrote it. Fit finds how the cup cools.",
    Recipe(
        "21.5 + 63*exp(-time/18)",
        noise=0.01,
        target="temperature",
        units={"time": "min", "temperature": "°C"},
    ),
    levels={"time": range(60)},
    preamble="Temperature log (simulated)\nSample: cup of water\nProbe: Pt100\nInterval: 60 s",
    dropouts={0: "OVER", 7: "", 8: "", 31: "n/a"},
)

EXAMPLES = (REACTION, CALIBRATION, RATE_LAW, SATURATION, DESIGN, LOGGER, HAYSTACK, FIGURE_3)
# Those that the Synthesize form can describe in full.
PRESETS = (REACTION, RATE_LAW, SATURATION, HAYSTACK, FIGURE_2, FIGURE_3, FIGURE_4)
