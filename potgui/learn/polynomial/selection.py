"""Choosing the cheapest model among a pool of candidates."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from potgui.learn.polynomial.span import Span

CHEAPER = 1e-6  # a smaller fall in price is rounding, and would let equal models alternate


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

    def grown(self, span: Span) -> Span | None:
        """With the best candidate added, whether or not it pays."""
        if len(span.members) >= self.most or span.rss <= self.floor:
            return None
        gains = span.gains()
        prices = self.rows * np.log(np.maximum(span.rss - gains, self._least(span))) + self.costs
        prices[gains <= 0] = np.inf
        best = int(prices.argmin())
        return span.adding(best) if gains[best] > 0 else None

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
