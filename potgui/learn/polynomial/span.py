"""A model among a pool of candidates, with the exact effect of every add, drop and swap."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from potgui.lazy import linalg

# A unit column with less of its squared length off the model than this is lost in rounding.
INDEPENDENT = 1e-13
PAIR_INDEPENDENT = 1e-10  # two projections lose more


@dataclass(frozen=True)
class Span:
    """An orthonormal basis of the members, updated by projections and reflections."""

    pool: np.ndarray  # a unit row for each candidate
    members: tuple[int, ...]
    basis: np.ndarray  # members by rows
    overlaps: np.ndarray  # basis @ pool.T
    inverse: np.ndarray  # takes coordinates in the basis to the members' coefficients
    fitted: np.ndarray  # basis @ y
    residual: np.ndarray
    slopes: np.ndarray  # pool @ residual
    off: np.ndarray  # each candidate's squared length off the basis
    rss: float

    @classmethod
    def of(cls, pool: np.ndarray, members: tuple[int, ...], y: np.ndarray) -> Span:
        q, r = linalg.qr(pool[list(members)].T, mode="economic", check_finite=False)
        fitted = y @ q
        residual = y - q @ fitted
        residual -= q @ (residual @ q)
        both = np.vstack([q.T, residual]) @ pool.T
        off = 1 - np.square(both[:-1]).sum(axis=0)
        rss = float(residual @ residual)
        return cls(
            pool, members, q.T, both[:-1], np.linalg.inv(r), fitted, residual, both[-1], off, rss
        )

    def gains(self) -> np.ndarray:
        """The error that adding each candidate removes."""
        return np.square(self.slopes) / np.where(self.off > INDEPENDENT, self.off, np.inf)

    def pair_gains(self, firsts: np.ndarray) -> np.ndarray:
        """The error that adding each of `firsts` together with each candidate removes."""
        shared = self.pool[firsts] @ self.pool.T - self.overlaps[:, firsts].T @ self.overlaps
        along = shared / self.off[firsts, None]
        off = self.off - along * shared
        off[off <= PAIR_INDEPENDENT] = np.inf
        slopes = self.slopes - along * self.slopes[firsts, None]
        return self.gains()[firsts, None] + np.square(slopes) / off

    def own_directions(self) -> np.ndarray:
        """For each member, the unit direction in the basis that no other member reaches."""
        return self.inverse / np.sqrt(np.vecdot(self.inverse, self.inverse))[:, None]

    def drops_and_swaps(self) -> tuple[np.ndarray, np.ndarray]:
        """The error left after dropping each member, and after replacing it by each candidate."""
        directions = self.own_directions()
        own = directions @ self.fitted
        dropped = self.rss + own**2
        freed = directions @ self.overlaps
        slopes = freed * own[:, None]
        slopes += self.slopes
        off = np.square(freed, out=freed)
        off += self.off
        off[off <= INDEPENDENT] = np.inf
        gains = np.square(slopes, out=slopes)
        gains /= off
        return dropped, np.subtract(dropped[:, None], gains, out=gains)

    def adding(self, candidate: int) -> Span:
        known = self.overlaps[:, candidate]
        direction = self.pool[candidate] - known @ self.basis
        direction -= (self.basis @ direction) @ self.basis  # twice is enough for orthogonality
        length = np.sqrt(direction @ direction)
        direction /= length
        overlap = self.pool @ direction
        step = direction @ self.residual
        residual = self.residual - step * direction
        size = len(self.members)
        inverse = np.zeros((size + 1, size + 1))
        inverse[:size, :size] = self.inverse
        inverse[:size, size] = self.inverse @ known / -length
        inverse[size, size] = 1 / length
        return Span(
            self.pool,
            (*self.members, candidate),
            np.concatenate([self.basis, direction[None]]),
            np.concatenate([self.overlaps, overlap[None]]),
            inverse,
            np.append(self.fitted, step),
            residual,
            self.slopes - step * overlap,
            self.off - overlap**2,
            float(residual @ residual),
        )

    def dropping(self, place: int) -> Span:
        """Reflect the member's own direction onto the last basis vector, and cut that off."""
        mirror = self.inverse[place] / np.sqrt(self.inverse[place] @ self.inverse[place])
        mirror[-1] += np.copysign(1, mirror[-1])
        scaled = mirror / abs(mirror[-1])
        basis, overlaps, inverse, fitted = (
            part - np.multiply.outer(scaled, mirror @ part)
            for part in (self.basis, self.overlaps, self.inverse.T, self.fitted)
        )
        residual = self.residual + fitted[-1] * basis[-1]
        return Span(
            self.pool,
            self.members[:place] + self.members[place + 1 :],
            basis[:-1],
            overlaps[:-1],
            np.concatenate([inverse.T[:place, :-1], inverse.T[place + 1 :, :-1]]),
            fitted[:-1],
            residual,
            self.slopes + fitted[-1] * overlaps[-1],
            self.off + overlaps[-1] ** 2,
            float(residual @ residual),
        )
