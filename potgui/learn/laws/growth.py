"""Growing a fitted shape: which piece, at which place, would remove most of the residual."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from potgui.lazy import linalg
from potgui.learn.laws.fit import Fit, fit
from potgui.learn.laws.pieces import BEND, DECAY, OWN, POWER, WAVE, Pieces, own_pieces
from potgui.learn.laws.rewrites import typical
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Put, Shape, Term, applied, plus, spliced, sums, values
from potgui.learn.laws.tidy import raised

INDEPENDENT = 1e-11  # a piece with less of its squared length off the model is lost in rounding
GENTLE = 0.3  # a new part starts at most this large beside its neighbour, to stay defined
TRUST = 15  # rows, in weighing a piece's gain against its cost
NEVER_REMOVED = 0.003  # of the error: a first-order gain beyond this is not believed
REPEAT = 6.0  # added to the rank of a growth for each one of its kind that comes before it
REPLACEMENTS = 5  # tried for each factor
AT_ONCE = 6  # places rated by one matrix product
KEPT = {POWER: 2, WAVE: 2, OWN: 2}  # pieces of a family at one place; else one
BEND_POWERS = np.array([-4, -2, -1, 1, 2, 4], float)

Rating = tuple[np.ndarray, np.ndarray]  # of each piece: the share of error removed, the coefficient


@dataclass(frozen=True)
class Place:
    """A sum to add to, or with `term` a term of it to multiply."""

    shape: Shape
    put: Put
    term: int | None
    pull: np.ndarray  # how the model moves with a piece here
    room: float = 1.0  # the size that a piece here is measured against


@dataclass(frozen=True)
class Growth:
    place: Place
    pieces: Pieces
    index: int
    family: str
    way: str
    share: float  # of the error that it would remove, to first order
    step: float  # the coefficient at which it would
    rank: float  # low comes first

    @property
    def piece(self) -> Term:
        return self.pieces.piece(self.index)

    def shape(self, rows: Rows) -> Shape:
        """The grown shape. To first order, every way to join a piece does the same."""
        place, column = self.place, self.pieces.values[self.index]
        size, usual = float(self.pieces.sizes[self.index]), float(np.abs(column).mean())
        most = GENTLE / usual if self.step > 0 <= column.min() else GENTLE
        small = self.piece.scaled(math.copysign(min(abs(self.step), most), self.step) / size)
        if place.term is None:
            return place.put((*place.shape, small.scaled(place.room)))
        if self.family == BEND:
            power = float(BEND_POWERS[np.abs(BEND_POWERS - self.step / size).argmin()])
            factor = raised(self.piece, power)
            factor = factor.scaled(1 / typical((factor,), rows))
        elif self.way == "times":
            factor = self.piece.scaled(math.copysign(1 / usual, place.pull**2 @ column) / size)
        elif self.way == "exp":
            factor = applied("exp", (small,))
        else:
            power = {"plus": 1.0, "over": -1.0, "root": 0.5}[self.way]
            factor = applied(BRACKET, plus(1.0, (small.scaled(1 / power),)), power)
        return place.put(spliced(place.shape, place.term, place.shape[place.term].times(factor)))


def _ways(place: Place, family: str, column: np.ndarray) -> dict[str, float]:
    """How a piece p may join, and what each way adds to its rank.

    A term is multiplied by p (times), 1 + p (plus), 1/(1 + p) (over), exp(p) or sqrt(1 + p).
    """
    if place.term is None:
        return {} if family == BEND else {"add": 0}
    if family == POWER:  # free exponents already multiply by any power law above zero
        return {"plus": 0, "over": 0, "exp": 0, "root": 0} | (
            {} if column.min() > 0 else {"times": 0}
        )
    if family in (WAVE, OWN):
        return {"times": 0, "plus": 3, "over": 6, "root": 9, "exp": 12}
    if family in (DECAY, "exp", "log", "hyperbola"):
        return {"times": 0, "plus": 3, "over": 6, "exp": 9}
    return {"times": 0} if family == BEND else {"times": 0, "plus": 3}


def growths(shape: Shape, rows: Rows, common: Pieces) -> list[Growth]:
    """The most promising first, but with every kind given its turn."""
    return _growths(shape, rows, (common, own_pieces(shape, rows)), slice(None))


def replacements(shape: Shape, rows: Rows, common: Pieces) -> Iterator[Shape]:
    """Shapes with another piece in the place of one factor, which may be a long stand-in for it."""
    banks, first = (common, own_pieces(shape, rows)), 0
    for inner, put in sums(shape):
        for i, term in enumerate(inner):
            place = slice(first + i + 1, first + i + 2)
            for j, factor in enumerate(term.factors):
                size = typical((applied(*factor),), rows)
                bare = put(spliced(inner, i, term.having(*spliced(term.factors, j)).scaled(size)))
                for growth in _growths(bare, rows, banks, place)[:REPLACEMENTS]:
                    yield growth.shape(rows)
        first += len(inner) + 1


def _growths(shape: Shape, rows: Rows, banks: Sequence[Pieces], where: slice) -> list[Growth]:
    strict = fit(shape, rows, steps=0)
    if strict.rss == math.inf:
        return []
    rater = _Rater(strict, fit(shape, rows, relaxed=True, steps=0))
    places = list(_places(strict))[where]
    pulls = np.array([place.pull for place in places])
    found = [
        growth
        for pieces in banks
        for place, ratings in zip(places, rater.rated(pieces, slice(None), pulls), strict=True)
        for growth in _best_at(place, pieces, ratings)
    ]
    found.sort(key=lambda growth: growth.rank)
    taken: Counter[tuple] = Counter()

    def turn(growth: Growth) -> float:
        taken[kind := (growth.family, growth.way, growth.pieces)] += 1
        return growth.rank + REPEAT * taken[kind]

    return sorted(found, key=turn)


def best_summand(fitted: Fit, front: Term, pieces: Pieces, family: str) -> Term | None:
    """The piece of this family that is best added to the shape, as a multiple of `front`."""
    rows, span = fitted.layout.rows, pieces.families[family]
    pull = rows.weights * values((front,), rows.columns)
    shares, steps = next(next(_Rater(fitted, fitted).rated(pieces, span, pull[None])))
    i = int(_ranks(shares, pieces.costs[span]).argmin())
    piece = pieces.piece(span.start + i).scaled(float(steps[i] / pieces.sizes[span][i]))
    return front.times(piece) if shares[i] else None


def _ranks(shares: np.ndarray, costs: np.ndarray) -> np.ndarray:
    return np.where(shares > 0, TRUST * np.log(1 + NEVER_REMOVED - shares) + costs, np.inf)


def _best_at(place: Place, pieces: Pieces, ratings: Iterator[Rating]) -> Iterator[Growth]:
    seen = set()
    for shares, steps in ratings:
        ranks = _ranks(shares, pieces.costs)
        for family, span in pieces.families.items():
            for _ in range(KEPT.get(family, 1)):
                i = int(span.start + ranks[span].argmin())
                if ranks[i] < np.inf and i not in seen:
                    seen.add(i)
                    facts = float(shares[i]), float(steps[i])
                    for way, extra in _ways(place, family, pieces.values[i]).items():
                        yield Growth(place, pieces, i, family, way, *facts, ranks[i] + extra)
                ranks[i] = np.inf


def _places(fitted: Fit) -> Iterator[Place]:
    of_terms, of_sums = fitted.pulls()
    first = 0
    for (shape, put), pull in zip(sums(fitted.shape), of_sums, strict=True):
        room = float(np.median(np.abs(fitted.terms[first : first + len(shape)]).sum(axis=0)))
        yield Place(shape, put, None, np.nan_to_num(pull * room, posinf=0, neginf=0), room)
        for i in range(len(shape)):
            yield Place(shape, put, i, np.nan_to_num(of_terms[first + i], posinf=0, neginf=0))
        first += len(shape)


class _Rater:
    """Rates a piece twice: with the settled exponents held, and with them free to follow."""

    def __init__(self, strict: Fit, relaxed: Fit) -> None:
        self.rows = strict.layout.rows
        held = _basis(strict.slopes(), np.empty((0, self.rows.count)))
        self.basis = np.vstack([held, _basis(relaxed.slopes(), held)])
        self.ends = sorted({len(held), len(self.basis)})
        along = self.basis @ strict.residual
        self.residuals = [strict.residual - along[:end] @ self.basis[:end] for end in self.ends]

    def rated(self, pieces: Pieces, span: slice, pulls: np.ndarray) -> Iterator[Iterator[Rating]]:
        """For each pull, the ratings of this span of the pieces."""
        directions, table = np.vstack([self.basis, *self.residuals]), pieces.values[span]
        for some in np.split(pulls, range(AT_ONCE, len(pulls), AT_ONCE)):
            pulled = (some[:, None] * directions).reshape(-1, self.rows.count)
            self.rows.meter.charge(400 * len(some) + table.size * (len(pulled) + 60) / 35_000)
            overlaps = np.split(pulled @ table.T, len(some))
            yield from map(self._ratings, overlaps, some**2 @ pieces.squares[span].T)

    def _ratings(self, overlaps: np.ndarray, lengths: np.ndarray) -> Iterator[Rating]:
        slopes = overlaps[len(self.basis) :]
        for end, residual, slope in zip(self.ends, self.residuals, slopes, strict=True):
            off = lengths - np.einsum("ij,ij->j", overlaps[:end], overlaps[:end])
            steps = np.where(off > INDEPENDENT * lengths, slope / off, 0)
            yield np.fmin(np.fmax(steps * slope / (residual @ residual), 0), 1), steps


def _basis(slopes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Orthonormal rows for what the slopes reach beyond the known ones."""
    units = np.nan_to_num(
        slopes / np.linalg.norm(slopes, axis=1, keepdims=True), posinf=0, neginf=0
    )
    for _ in range(2):  # twice is enough for orthogonality
        units -= (units @ known.T) @ known
    q, r, _ = linalg.qr(units.T, mode="economic", pivoting=True, check_finite=False)
    return q.T[np.abs(r.diagonal()) > 1e-8]
