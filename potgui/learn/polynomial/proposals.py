"""Short lists of monomials that may explain a residual, without building the full expansion."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from potgui.learn.least_squares import standardised
from potgui.learn.polynomial.space import Monomial, Rows
from potgui.learn.tameness import is_graded

Reach = Sequence[tuple[int, int]]  # for each degree, how many of the best inputs are multiplied

USUAL_REACH: Reach = ((2, 16), (3, 16), (4, 8))
WIDE_REACH: Reach = ((2, 2000), (3, 48), (4, 20), (5, 14), (6, 12))
# Potentials are blind to inputs with two levels, whose squares tell nothing. The wide reach then
# takes as many inputs as these limits on the pairs of halves, and on those times the rows, allow.
BLIND_PAIRS, BLIND_WORK = 5_000_000, 2_000_000_000
MOST_CROSSINGS = 300
STRIPS, FEWEST_IN_STRIP = 8, 32
FAR_ROWS = 4096  # products of many inputs are scored on at most this many rows


def potentials(standard_squares: np.ndarray, residual: np.ndarray) -> np.ndarray:
    """How each square tracks the size of the residual: high for the factors of a missing term."""
    size = standardised(np.abs(residual)).astype(standard_squares.dtype)
    return standard_squares @ size / len(residual)


def wide_reach(rows: Rows) -> Reach:
    inputs = rows.values[: rows.space.input_count, :FAR_ROWS]
    if 2 * np.count_nonzero(is_graded(inputs)) >= len(inputs):
        return WIDE_REACH
    most = min(BLIND_PAIRS, BLIND_WORK // inputs.shape[1])

    def widest(degree: int) -> int:
        def pairs(width: int) -> int:
            halves = degree // 2, degree - degree // 2
            return math.prod(math.comb(width + half - 1, half) for half in halves)

        return bisect(range(1, len(inputs) + 1), most, key=pairs)

    return [(degree, max(width, widest(degree))) for degree, width in WIDE_REACH]


def divisors(monomials: Sequence[Monomial]) -> list[Monomial]:
    """Each monomial less one factor."""
    return list(dict.fromkeys(m[:i] + m[i + 1 :] for m in monomials for i in range(len(m))))


def stems_of(working: Sequence[Monomial]) -> list[Monomial]:
    """What an atom is multiplied by to make a neighbour."""
    return list(dict.fromkeys([(), *working, *divisors(working)]))


def neighbours(rows: Rows, stems: list[Monomial], pull: np.ndarray, count: int) -> list[Monomial]:
    """The most promising `count` of the stems times one more atom."""
    atoms = len(rows.space.atoms)
    if len(stems) * atoms <= count:
        return [tuple(sorted((*stem, atom))) for stem in stems for atom in range(atoms)]
    values = rows.products(stems)
    # Less its mean, a stem shows what the product adds to the atom's own effect.
    values -= values.mean(axis=1, keepdims=True) * np.array([[bool(stem)] for stem in stems])
    left = values.astype(np.float32)
    scores = _scores(left * pull, np.square(left), rows.centred, rows.squares)
    return [tuple(sorted((*stems[i], j))) for i, j in _best(scores, count)]


def crossings(working: Sequence[Monomial]) -> list[Monomial]:
    """Products of the model's own atoms, for when it has the right inputs in the wrong groups."""
    atoms = sorted({atom for monomial in working for atom in monomial})
    found: list[Monomial] = []
    for degree in range(2, max(map(len, working), default=0) + 2):
        if len(found) + math.comb(len(atoms) + degree - 1, degree) <= MOST_CROSSINGS:
            found += combinations_with_replacement(atoms, degree)
    return found


def far_terms(
    rows: Rows, ranking: np.ndarray, pull: np.ndarray, reach: Reach, count: int
) -> list[Monomial]:
    """The best `count` of each degree among products of the highest-rated inputs.

    One matrix product scores every way to join two halves.
    """
    step = -(-len(pull) // FAR_ROWS)
    found: list[Monomial] = []
    for degree, width in reach:
        if degree > rows.space.task.settings.max_degree:
            break
        rows.space.task.checkpoint()
        best = ranking[:width]
        inputs = rows.centred[best, ::step]
        first, second = _halves(len(best), degree // 2), _halves(len(best), degree - degree // 2)
        first = first[np.argsort(first[:, -1], kind="stable")]
        left, right = _multiplied(inputs, first), _multiplied(inputs, second)
        pulled, squares = left * pull[::step], np.square(left)
        # A monomial is split once, into its lower and higher inputs. Few pairs of halves are such
        # splits, and strips of the product skip most of the others.
        scores = np.zeros((len(first), len(second)), np.float32)
        for start in range(0, len(second), height := max(len(second) // STRIPS, FEWEST_IN_STRIP)):
            strip = slice(start, start + height)
            lower = slice(np.searchsorted(first[:, -1], second[strip][-1, 0], "right"))
            block = _scores(pulled[lower], squares[lower], right[strip], np.square(right[strip]))
            scores[lower, strip] = block * (first[lower, -1:] <= second[strip, 0])
        places = np.array(_best(scores, count), int).reshape(-1, 2)
        chosen = best[np.hstack([first[places[:, 0]], second[places[:, 1]]])]
        found += map(tuple, np.sort(chosen).tolist())
    return found


@cache
def _halves(width: int, degree: int) -> np.ndarray:
    return np.array(list(combinations_with_replacement(range(width), degree)))


def _multiplied(inputs: np.ndarray, places: np.ndarray) -> np.ndarray:
    products = inputs[places[:, 0]]
    for layer in places.T[1:]:
        products *= inputs[layer]
    return products


def _scores(
    pulled: np.ndarray, left_squares: np.ndarray, right: np.ndarray, right_squares: np.ndarray
) -> np.ndarray:
    """The squared correlation of the pull with each product of a left and a right row."""
    return np.square(pulled @ right.T) / (left_squares @ right_squares.T + np.float32(1e-20))


def _best(scores: np.ndarray, count: int) -> list[tuple[int, int]]:
    top = np.flatnonzero(scores > 0)
    if count < len(top):
        top = top[np.argpartition(scores.ravel()[top], -count)[-count:]]
    left, right = np.divmod(np.sort(top), scores.shape[1])
    return list(zip(left.tolist(), right.tolist(), strict=True))
