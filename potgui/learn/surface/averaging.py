"""The average of all response surfaces, each weighted by its probability.

A surface has some of the effects. The share of slopes that it has is unknown, and so is that of
products, so a table with many real effects admits each cheaply. Coefficients are drawn around zero
with an unknown variance, which makes large ones that cancel unlikely. There are too many surfaces
to list, so seeded Gibbs chains visit them, all in one array.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from potgui.lazy import special
from potgui.learn.surface.effects import Effects

CHAINS = 32
SWEEPS, WARM_UP = 40, 12
# Two ratios of variances are unknown. Each value in these lists is as likely as any other.
# A slope's over the error's: from effects lost in the noise to errors of 0.1%.
STRENGTHS = np.exp(np.arange(-2.0, 15.0))
# A product's over a slope's. Half of all short tables show no curvature.
BENDS = np.array([1e-12, 1e-12, 1e-12, 0.02, 0.1, 0.5])
LONGEST_STEP = 3  # along those lists
# The variance of an error that replicates share, over that of their own. It stands for the lack
# of fit, so that close replicates do not prove whatever surface passes through their means.
LACK_OF_FIT = 0.35
# Before the data, a slope is real with odds of 4 to 1, and a product with 2 to 1.
SLOPE_ODDS, PRODUCT_ODDS = 4, 2


@dataclass(frozen=True)
class Average:
    coefficients: np.ndarray
    unexplained: float
    price: float  # twice the log of the odds that there is no effect at all


def average(effects: Effects, checkpoint: Callable[[], None]) -> Average:
    rng = np.random.default_rng(0)
    gram, misfit = _gram(effects)
    # Weak effects cost nothing, so chains that start with all of them find their way from there.
    ratios = np.column_stack([np.full(CHAINS, 2), np.arange(CHAINS) % len(BENDS)])
    chains = _Chains(effects, gram, np.ones((CHAINS, len(effects.effects)), bool), ratios)
    fits, prices, states = [], [], []
    for _ in range(SWEEPS):
        checkpoint()
        chains.redraw_ratios(rng)
        chains.redraw_effects(rng)
        fits.append(chains.swept[:, -1] * np.column_stack([chains.has, np.ones(CHAINS)]))
        prices.append(chains.prices())
        states.append(np.column_stack([chains.has, chains.ratios]))
    mean = np.mean(fits[WARM_UP:], axis=(0, 1))
    # Many surfaces that are about as likely are more evidence than one: a price is a free energy.
    has, ratios = np.split(np.vstack(states[WARM_UP:]), [len(effects.effects)], axis=1)
    kinds = has[:, effects.is_product], has[:, ~effects.is_product]
    entropy = sum(map(_entropy, ratios.T)) + sum(map(_joint_entropy, kinds))
    price = misfit + np.mean(prices[WARM_UP:]) - 2 * entropy
    return Average(mean[:-1], float(mean[-1]), float(price))


def _entropy(draws: np.ndarray) -> float:
    return float(special.entr(np.bincount(draws) / len(draws)).sum())


def _joint_entropy(has: np.ndarray) -> float:
    """The lower of two bounds: if the effects are independent, or if only their count matters."""
    counts = has.sum(axis=1)
    by_count = _entropy(counts) + np.log(special.comb(has.shape[1], counts)).mean()
    return min(sum(map(_entropy, has.T)), float(by_count))


def _gram(effects: Effects) -> tuple[np.ndarray, float]:
    """Of the effects and then the target, and the misfit of the surface with no effect."""
    setting = np.unique(effects.values, axis=1, return_inverse=True)[1].ravel()
    same = setting[:, None] == setting
    covariance = (np.eye(len(same)) + LACK_OF_FIT * same) / (1 + LACK_OF_FIT)
    # Only the differences between rows that the given terms cannot make are evidence.
    contrasts = np.linalg.qr(effects.given.T, mode="complete")[0][:, len(effects.given) :]
    root = np.linalg.cholesky(contrasts.T @ covariance @ contrasts)
    columns = np.linalg.solve(root, contrasts.T @ np.vstack([effects.columns, effects.target]).T)
    gram = columns.T @ columns
    return gram, float(2 * np.log(root.diagonal()).sum() + effects.freedom * np.log(gram[-1, -1]))


class _Chains:
    """For each chain, the Gram matrix with the effects that it `has` swept out.

    `ratios` are places in STRENGTHS and BENDS. A misfit is minus twice a log likelihood.
    """

    def __init__(
        self, effects: Effects, gram: np.ndarray, has: np.ndarray, ratios: np.ndarray
    ) -> None:
        self.effects, self.gram, self.ratios = effects, gram, ratios
        bends = np.where(effects.is_product, BENDS[ratios[:, 1:]], 1)
        self.variances = STRENGTHS[ratios[:, :1]] * bends
        self.swept = np.tile(gram, (CHAINS, 1, 1))
        self.misfits, self.has = np.zeros(CHAINS), np.zeros_like(has)
        places = np.arange(has.shape[1])
        self.swept[:, places, places] += 1 / self.variances
        for place in places.tolist():
            self._flip(place, has[:, place], self._changes(place))

    def _changes(self, place: int) -> np.ndarray:
        """In the misfits, if this effect is taken in or out."""
        pivot, pull = self.swept[:, place, place], self.swept[:, place, -1]
        left = np.maximum(1 - pull**2 / pivot / self.swept[:, -1, -1], 1e-16)
        volume = np.abs(pivot) * self.variances[:, place] ** np.sign(pivot)
        return self.effects.freedom * np.log(left) + np.log(volume)

    def _flip(self, place: int, which: np.ndarray, changes: np.ndarray) -> None:
        row = self.swept[which, place]
        pivot = row[:, place, None]
        self.swept[which] -= row[:, :, None] * (row / pivot)[:, None]
        self.swept[which, place] = self.swept[which, :, place] = row / np.abs(pivot)
        self.swept[which, place, place] = -1 / pivot[:, 0]
        self.has[which, place] ^= True
        self.misfits[which] += changes[which]

    def redraw_effects(self, rng: np.random.Generator) -> None:
        is_product = self.effects.is_product
        for place, luck in enumerate(rng.logistic(size=self.has.shape[::-1])):
            kin, has = self.has[:, is_product == is_product[place]], self.has[:, place]
            others = kin.sum(axis=1) - has
            before = PRODUCT_ODDS if is_product[place] else SLOPE_ODDS
            odds, changes = (
                np.log((others + before) / (kin.shape[1] - others)),
                self._changes(place),
            )
            self._flip(place, luck < np.where(has, -odds, odds) - changes / 2, changes)

    def redraw_ratios(self, rng: np.random.Generator) -> None:
        """Try other ratios, and take them by Metropolis's rule."""
        steps = rng.integers(-LONGEST_STEP, LONGEST_STEP + 1, self.ratios.shape)
        steps[:, 1] *= rng.integers(2, size=CHAINS)
        ratios = (self.ratios + steps) % (len(STRENGTHS), len(BENDS))
        trial = _Chains(self.effects, self.gram, self.has, ratios)
        taken = trial.misfits - self.misfits < 2 * rng.exponential(size=CHAINS)
        self.ratios[taken], self.variances[taken] = trial.ratios[taken], trial.variances[taken]
        self.swept[taken], self.misfits[taken] = trial.swept[taken], trial.misfits[taken]

    def prices(self) -> np.ndarray:
        """Minus twice the log probability of each chain's state, and of the data given that."""
        prior = -np.log(len(STRENGTHS) * len(BENDS))
        is_product = self.effects.is_product
        for kind, odds in (~is_product, SLOPE_ODDS), (is_product, PRODUCT_ODDS):
            count = self.has[:, kind].sum(axis=1)
            prior += special.betaln(count + odds, kind.sum() - count + 1) - special.betaln(odds, 1)
        return self.misfits - 2 * prior
