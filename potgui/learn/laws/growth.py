"""Growing a fitted shape: which piece, at which place, would remove most of the residual."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from potgui.learn.laws.cost import cost
from potgui.learn.laws.fit import Fit, fit
from potgui.learn.laws.pieces import POWER, Pieces
from potgui.learn.laws.shape import BRACKET, Put, Shape, Term, applied, plus, spliced, sums, values

INDEPENDENT = 1e-11  # a piece with less of its squared length off the model is lost in rounding
GENTLE = 0.3  # a new part starts at most this large beside its neighbour, to stay defined
LEFT = 1.003
TRUST = 15  # rows, in weighing a piece's gain against its cost
REPEAT = 6.0  # added to the price of a growth for each one of its kind that comes before it
PER_PLACE = {POWER: 2, "wave": 2}  # pieces of a family that are kept; else one
OWN = "own"  # the family of the factors that the shape has already


@dataclass(frozen=True)
class Place:
    """A sum to add to, or with `term` a term of it to multiply."""

    shape: Shape
    put: Put
    term: int | None
    pull: np.ndarray  # how the model moves with a piece here
    room: float  # the size that a piece here is measured against


@dataclass(frozen=True)
class Growth:
    shape: Shape
    piece: Term
    share: float  # of the error that it would remove, to first order
    rank: float  # low comes first
    kind: tuple[str, int]


def growths(shape: Shape, fitted: Fit, pieces: Pieces) -> list[Growth]:
    """Larger shapes, the most promising first but with every kind given its turn."""
    rows = fitted.layout.rows
    strict, relaxed = fit(shape, rows, steps=0), fit(shape, rows, relaxed=True, steps=0)
    if strict.rss == math.inf:
        return []
    # A piece is rated twice: with the settled exponents held, and with them free to follow.
    held = _basis(strict.slopes(), np.empty((0, rows.count)))
    basis = np.vstack([held, _basis(relaxed.slopes(), held)])
    ends = sorted({len(held), len(basis)})
    residuals = np.array(
        [strict.residual - (basis[:end] @ strict.residual) @ basis[:end] for end in ends]
    )
    own = _own_pieces(strict.shape)
    own_values = np.array([values((piece,), rows.columns) for piece in own]).reshape(-1, rows.count)
    found: list[Growth] = []
    for place in _places(strict):
        rows.meter.charge(200 + pieces.values.size * (len(basis) + 30) / 40_000)
        best: dict[str, dict[int, tuple]] = {}
        for shares, steps in _rated(
            pieces.values, pieces.squares, place.pull, basis, ends, residuals
        ):
            ranks = TRUST * np.log(LEFT - shares) + pieces.costs
            for family, span in pieces.families.items():
                count = PER_PLACE.get(family, 1)
                local = np.argsort(ranks[span])[:count] if count > 1 else [ranks[span].argmin()]
                for i in (span.start + int(j) for j in local):
                    if shares[i] > 0:
                        best.setdefault(family, {}).setdefault(i, (ranks[i], shares[i], steps[i]))
        for family, options in best.items():
            for i, (rank, share, step) in options.items():
                piece = pieces.piece(i)
                unit = piece.scaled(1 / pieces.sizes[i])
                for way, grown in _joined(place, family, unit, pieces.values[i], step):
                    found.append(Growth(grown, piece, share, rank, (family, way)))
        sizes = np.abs(own_values).max(axis=1, keepdims=True)
        units = own_values / sizes
        *_, (shares, steps) = _rated(units, units**2, place.pull, basis, ends, residuals)
        for i in np.argsort(-shares)[:2]:
            rank = TRUST * np.log(LEFT - shares[i]) + cost((own[i],)) / 2
            unit = own[i].scaled(1 / sizes[i, 0])
            for way, grown in _joined(place, OWN, unit, units[i], steps[i]):
                found.append(Growth(grown, own[i], shares[i], rank, (OWN, way)))
    return _in_turns(found)


def _basis(slopes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Orthonormal rows for what the slopes reach beyond the known ones."""
    units = slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-300)
    for _ in range(2):  # twice is enough for orthogonality
        units -= (units @ known.T) @ known
    q, r, _ = linalg.qr(units.T, mode="economic", pivoting=True, check_finite=False)
    return q.T[np.abs(r.diagonal()) > 1e-8]


def _places(fitted: Fit) -> Iterator[Place]:
    of_terms, of_sums = fitted.pulls()
    first = 0
    for (shape, put), pull in zip(sums(fitted.shape), of_sums, strict=True):
        room = float(np.median(np.abs(fitted.terms[first : first + len(shape)]).sum(axis=0)))
        yield Place(shape, put, None, np.nan_to_num(pull * room, posinf=0, neginf=0), room)
        for i in range(len(shape)):
            yield Place(shape, put, i, np.nan_to_num(of_terms[first + i], posinf=0, neginf=0), 1.0)
        first += len(shape)


def _own_pieces(shape: Shape) -> list[Term]:
    factors = (factor for inner, _ in sums(shape) for term in inner for factor in term.factors)
    return [applied(*factor) for factor in factors]


def _rated(table, squares, pull, basis, ends, residuals):
    """For `pull` times each row of the table: the share of error removed, and the coefficient."""
    overlaps = (np.vstack([basis, residuals]) * pull) @ table.T
    lengths = squares @ pull**2
    for end, residual, slopes in zip(ends, residuals, overlaps[len(basis) :], strict=True):
        off = lengths - np.square(overlaps[:end]).sum(axis=0)
        steps = np.where(off > INDEPENDENT * lengths, slopes / off, 0)
        yield np.fmin(np.fmax(steps * slopes / (residual @ residual), 0), 1), steps


def _joined(
    place: Place, family: str, piece: Term, column: np.ndarray, step: float
) -> Iterator[tuple[int, Shape]]:
    """The ways to put in a piece of size one. To first order they all do the same."""
    shape, i = place.shape, place.term
    typical = float(np.abs(column).mean())
    small = math.copysign(
        min(abs(step), GENTLE / typical if step > 0 <= column.min() else GENTLE), step
    )
    if i is None:
        yield 0, place.put((*shape, piece.scaled(small * place.room)))
        return

    def near_one(power: float) -> Term:
        return applied(BRACKET, plus(1.0, (piece.scaled(small / power),)), power)

    factors = {2: near_one(1.0)}
    if family != POWER or column.min() <= 0:
        overlap = float(place.pull**2 @ column)
        factors[1] = piece.scaled(math.copysign(1 / typical, overlap or 1))
    if family in (POWER, OWN, "exp", "log", "wave"):
        factors[3] = near_one(-1.0)
        factors[4] = applied("exp", (piece.scaled(small),))
    if family in (POWER, "wave"):
        factors[5] = near_one(0.5)
    for way, factor in factors.items():
        yield way, place.put(spliced(shape, i, shape[i].times(factor)))


def _in_turns(found: list[Growth]) -> list[Growth]:
    taken: Counter[object] = Counter()
    ranks = []
    found.sort(key=lambda growth: growth.rank)
    for growth in found:
        family, way = growth.kind
        extra = 0 if family == POWER or way < 2 else 3 * (way - 1)
        ranks.append(growth.rank + extra + REPEAT * taken[growth.kind])
        taken[growth.kind] += 1
    return [found[i] for i in np.argsort(ranks, kind="stable")]
