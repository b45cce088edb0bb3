"""Choosing the cheapest model among a pool of candidates."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from potgui.learn.polynomial.span import Span
from potgui.learn.tameness import wildness

CHEAPER = 1e-6  # a smaller fall in price is rounding, and would let equal models alternate
OVERSHOOT = 3  # terms tried past the cheapest model, since some pay only together
PAIR_WORK = 30_000_000  # multiplications spent on pairs of candidates
MOST_FIRSTS = 150
TRIES = 6  # of the best moves are made, while each adds more wildness than:
SLACK = 3.0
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
    beyond: Callable[[Span], np.ndarray] = lambda span: np.zeros((len(span.members), 0))
    _variances: dict[tuple[int, ...], float] = field(default_factory=dict)

    def price(self, span: Span) -> float:
        return self._plain_price(span) + self._wildness(span)

    def _plain_price(self, span: Span) -> float:
        misfit = self._spare(span) * math.log(max(span.rss, self.floor) / self.total)
        return misfit + sum(self.costs.take(span.members).tolist()) - _discount(len(span.members))

    def _wildness(self, span: Span) -> float:
        if span.members and span.members not in self._variances:
            self._variances[span.members] = float(np.square(self.beyond(span)).sum())
        return wildness(self._variances.get(span.members, 0), len(span.members), self.rows)

    def _tamest(self, start: Span, moves: Iterable[Span]) -> Span | None:
        """The cheapest of the first few moves. They come in order of their plain price."""
        best: Span | None = None
        for moved in moves:
            best = min(best or moved, moved, key=self.price)
            if self.price(best) <= self._plain_price(moved) + self._wildness(start) + SLACK:
                break
        return best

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
        return self._tamest(span, map(span.adding, _lowest(prices, np.inf)))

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
        prices = misfits + (costs.sum() - costs[self.fixed :] - _discount(len(costs) - 1))
        if self._wildness(span):
            own = np.square(span.own_directions()[self.fixed :] @ self.beyond(span)).sum(axis=1)
            variances = self._variances[span.members] - own
            prices += [wildness(left, len(costs) - 1, self.rows) for left in variances]
        return prices

    def _best_move(self, span: Span, drop: bool) -> Span | None:
        dropped, swapped = (errors[self.fixed :] for errors in span.drops_and_swaps())
        if drop and (prices := self._drop_prices(span, dropped)).min() < self.price(span) - CHEAPER:
            return span.dropping(self.fixed + int(prices.argmin()))
        growth = self._growth(span)
        now = max(span.rss, self.floor) * math.exp(-CHEAPER / self._spare(span))
        np.maximum(swapped, self._least(span), out=swapped)
        swapped *= growth
        swapped /= growth.take(span.members[self.fixed :])[:, None]
        swapped[:, span.members] = np.inf

        def swaps() -> Iterator[Span]:
            for lowest in _lowest(swapped.ravel(), now):
                place, candidate = divmod(lowest, swapped.shape[1])
                if (smaller := span.dropping(self.fixed + place)).gains()[candidate] > 0:
                    yield smaller.adding(candidate)

        return self._tamest(span, swaps())

    def _spare(self, span: Span, added: int = 0) -> int:
        return max(self.rows - len(span.members) - added, 1)

    def _growth(self, span: Span, added: int = 0) -> np.ndarray:
        """Each cost as a factor on the error, which compares equal sizes without logarithms."""
        return np.exp(np.minimum(self.costs / self._spare(span, added), 300))

    def _least(self, span: Span) -> float:
        """Predicted errors are differences, and below this they are rounding."""
        return max(self.floor, 1e-12 * span.rss)


def _lowest(values: np.ndarray, limit: float) -> Iterator[int]:
    """The places of the few lowest values below the limit, in order. They are overwritten."""
    for _ in range(TRIES):
        if not values[place := int(values.argmin())] < limit:
            return
        values[place] = np.inf
        yield place


def _discount(members: int) -> float:
    """The costs count each order in which the terms could have been picked as another model."""
    return 2 * math.lgamma(max(members, 1))
