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
    """One price for every model: rows × log(error variance), plus the cost of each term."""

    costs: np.ndarray  # of each candidate
    fixed: int  # this many of the first members stay
    rows: int
    floor: float  # no error is better than this one
    most: int  # members
    checkpoint: Callable[[], None]

    def price(self, span: Span) -> float:
        variance = max(span.rss, self.floor) / max(self.rows - len(span.members), 1)
        return self.rows * math.log(variance) + sum(self.costs.take(span.members).tolist())

    def improved(self, span: Span) -> tuple[Span, Span]:
        """The cheapest model found from this one, and the larger one at which the trying ended."""
        start = span
        best = span = self.settled(span)
        while len(best.members) > max(self.most, self.fixed):
            best = span = self.settled(self.shrunk(best))
        quota, misses = max(2, len(span.members)), 0
        while quota and misses < OVERSHOOT and (grown := self.grown(span)):
            if self.is_cheaper(grown, best):
                best = span = self.settled(grown)
                quota, misses = quota - 1, 0
            elif self.is_cheaper(best, start):
                break  # fresh neighbours are a better bet
            else:
                span, misses = self.settled(grown, drop=False), misses + 1
                if self.is_cheaper(lean := self.settled(span), best):
                    best = span = lean
        if not self.is_cheaper(best, start) and (paired := self.paired(best)):
            best = min(best, self.settled(paired), key=self.price)
        if not self.is_cheaper(best, start):
            smaller = best
            for _ in range(min(UNDERSHOOT, len(best.members) - self.fixed)):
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
        prices = self.rows * np.log(np.maximum(span.rss - gains, self._least(span))) + self.costs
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
        growth = np.exp(self.costs / self.rows)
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
        saved = self.costs.take(span.members[self.fixed :])
        prices = self.rows * np.log(np.maximum(span.rss + own**2, self.floor)) - saved
        return span.dropping(self.fixed + int(prices.argmin()))

    def _best_move(self, span: Span, drop: bool) -> Span | None:
        dropped, swapped = (errors[self.fixed :] for errors in span.drops_and_swaps())
        # Prices are compared as error times exp(cost / rows), which needs no logarithms.
        saved = np.exp(self.costs.take(span.members[self.fixed :]) / self.rows)
        now = max(span.rss, self.floor) * math.exp(-CHEAPER / self.rows)
        freedom = max(self.rows - len(span.members), 1)
        drops = np.maximum(dropped, self.floor) / saved * (freedom / (freedom + 1))
        if drop and drops.min() < now:
            return span.dropping(self.fixed + int(drops.argmin()))
        np.maximum(swapped, self._least(span), out=swapped)
        swapped *= np.exp(self.costs / self.rows)
        swapped /= saved[:, None]
        place, candidate = divmod(int(swapped.argmin()), swapped.shape[1])
        if swapped[place, candidate] >= now or candidate in span.members:
            return None
        smaller = span.dropping(self.fixed + place)
        return smaller.adding(candidate) if smaller.gains()[candidate] > 0 else None

    def _least(self, span: Span) -> float:
        """Predicted errors are differences, and below this they are rounding."""
        return max(self.floor, 1e-12 * span.rss)
