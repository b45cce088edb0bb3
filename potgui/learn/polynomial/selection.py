"""Choosing the cheapest model among a pool of candidates."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from potgui.learn.polynomial.span import Span

CHEAPER = 1e-6  # a smaller fall in price is rounding, and would let equal models alternate
OVERSHOOT = 3  # terms tried past the cheapest model, since some pay only together
PAIR_WORK = 30_000_000  # multiplications spent on pairs of candidates
MOST_FIRSTS = 150
UNDERSHOOT = 2  # terms dropped from it, since one swap may then replace two terms


@dataclass(frozen=True)
class Market:
    """One price for every model: spare rows × log(share unexplained), plus the terms' costs.

    Only rows beyond the number of terms count as evidence, so a curve through nearly every point
    of a short table earns nothing.
    """

    costs: np.ndarray  # of each candidate
    fixed: int  # this many of the first members stay
    rows: int
    total: float  # the error of the mean
    floor: float  # no error is better than this one
    most: int  # members
    checkpoint: Callable[[], None]

    def price(self, span: Span) -> float:
        misfit = self._spare(span) * math.log(max(span.rss, self.floor) / self.total)
        return misfit + sum(self.costs.take(span.members).tolist()) - _discount(len(span.members))

    def improved(self, start: Span, record: float) -> tuple[Span, Span]:
        """The cheapest model found from this one, and the larger one at which the trying ended.

        The trying goes further while nothing is cheaper than the `record` price.
        """

        def is_record(span: Span) -> bool:
            return self.price(span) < record - CHEAPER

        best = self.settled(start)
        while len(best.members) > max(self.most, self.fixed):
            best = self.settled(self.shrunk(best))
        span = best if is_record(best) else self.settled(start, drop=False)
        quota, misses = max(2, len(span.members)), 0
        while quota and misses < OVERSHOOT and (grown := self.grown(span)):
            if self.is_cheaper(grown, best):
                best = span = self.settled(grown)
                quota, misses = quota - 1, 0
            elif is_record(best):
                break  # fresh neighbours are a better bet
            else:
                span, misses = self.settled(grown, drop=False), misses + 1
                if self.is_cheaper(lean := self.settled(span), best):
                    best = span = lean
        if not is_record(best) and (paired := self.paired(best)):
            best = min(best, self.settled(paired), key=self.price)
        smaller = best
        for _ in range(0 if is_record(best) else min(UNDERSHOOT, len(best.members) - self.fixed)):
            smaller = self.settled(self.shrunk(smaller), drop=False)
            best = min(best, smaller, key=self.price)
        return best, span

    def is_cheaper(self, span: Span, other: Span) -> bool:
        return self.price(span) < self.price(other) - CHEAPER

    def grown(self, span: Span) -> Span | None:
        """With the best candidate added, whether or not it pays."""
        if len(span.members) >= self.most or span.rss <= self.floor:
            return None
        gains = span.gains()
        left = np.maximum(span.rss - gains, self._least(span))
        prices = self._spare(span, 1) * np.log(left) + self.costs
        prices[gains <= 0] = np.inf
        best = int(prices.argmin())
        return span.adding(best) if gains[best] > 0 else None

    def paired(self, span: Span) -> Span | None:
        """With the best two candidates added. Raw monomials overlap so much that each of two
        true terms can be useless without the other."""
        if len(span.members) + 2 > self.most or span.rss <= self.floor:
            return None
        gains = span.gains()
        count = min(np.count_nonzero(gains), PAIR_WORK // span.pool.size, MOST_FIRSTS)
        if not count:
            return None
        firsts = np.argsort(-gains, kind="stable")[:count]
        left = np.maximum(span.rss - span.pair_gains(firsts), self._least(span))
        growth = self._growth(span, 2)
        first, second = divmod(int((left * growth * growth[firsts, None]).argmin()), len(gains))
        span = span.adding(int(firsts[first]))
        return span.adding(second) if span.gains()[second] > 0 else None

    def settled(self, span: Span, drop: bool = True) -> Span:
        """Drop and swap terms until no such move lowers the price."""
        price = self.price(span)
        while len(span.members) > self.fixed:
            self.checkpoint()
            moved = self._best_move(span, drop)
            if moved is None or (new_price := self.price(moved)) > price - CHEAPER:
                break
            span, price = moved, new_price
        return span

    def shrunk(self, span: Span) -> Span:
        """With the least useful term dropped, whether or not that pays."""
        own = (span.own_directions() @ span.fitted)[self.fixed :]
        return span.dropping(self.fixed + int(self._drop_prices(span, span.rss + own**2).argmin()))

    def _drop_prices(self, span: Span, errors: np.ndarray) -> np.ndarray:
        costs = self.costs.take(span.members)
        misfits = self._spare(span, -1) * np.log(np.maximum(errors, self.floor) / self.total)
        return misfits + (costs.sum() - costs[self.fixed :] - _discount(len(costs) - 1))

    def _best_move(self, span: Span, drop: bool) -> Span | None:
        dropped, swapped = (errors[self.fixed :] for errors in span.drops_and_swaps())
        if drop and (prices := self._drop_prices(span, dropped)).min() < self.price(span) - CHEAPER:
            return span.dropping(self.fixed + int(prices.argmin()))
        growth = self._growth(span)
        now = max(span.rss, self.floor) * math.exp(-CHEAPER / self._spare(span))
        np.maximum(swapped, self._least(span), out=swapped)
        swapped *= growth
        swapped /= growth.take(span.members[self.fixed :])[:, None]
        place, candidate = divmod(int(swapped.argmin()), swapped.shape[1])
        if swapped[place, candidate] >= now or candidate in span.members:
            return None
        smaller = span.dropping(self.fixed + place)
        return smaller.adding(candidate) if smaller.gains()[candidate] > 0 else None

    def _spare(self, span: Span, added: int = 0) -> int:
        return max(self.rows - len(span.members) - added, 1)

    def _growth(self, span: Span, added: int = 0) -> np.ndarray:
        """Each cost as a factor on the error, which compares equal sizes without logarithms."""
        return np.exp(np.minimum(self.costs / self._spare(span, added), 300))

    def _least(self, span: Span) -> float:
        """Predicted errors are differences, and below this they are rounding."""
        return max(self.floor, 1e-12 * span.rss)


def _discount(members: int) -> float:
    """The costs count each order in which the terms could have been picked as another model."""
    return 2 * math.lgamma(max(members, 1))
