"""The shapes fitted so far, and the choice of which to work on next."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from weakref import proxy

import numpy as np

from potgui.learn.laws.cost import COLUMN, FITTED_NUMBER, form
from potgui.learn.laws.growth import Growth, growths, replacements
from potgui.learn.laws.pieces import Pieces, common_pieces
from potgui.learn.laws.rewrites import SHORTER, SIDEWAYS, rewritten
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.seeds import sum_shapes
from potgui.learn.laws.settle import Law, law, settled
from potgui.learn.laws.shape import Shape

# More parts always fit better, so work is shared equally among shapes that cost at most each of
# these more than a power law. Otherwise the search would only ever lengthen one approximation.
LEVELS = (6, 16, 28, 42, 60, 85)
TRUST = 40  # the errors of a wrong shape are not noise, and speak for only about so many rows
BATCH = 10  # moves tried in one visit to a shape
TRIES = 3  # starts of one form
SAME = 0.01  # two fits of one form whose errors differ by less than this share are the same fit
WORTH_FREEING = 0.9  # freed exponents must leave at most this share of the error,
WORTH_GROWING = 0.8  # and a longer shape at most this share of its parent's
BEYOND = 25  # a shape that costs this much more than the top level is not worth freeing
MOST_GROWTHS = 100  # of one shape
CHANCE_GAIN = 28  # error variances; the best of all pieces removes up to about this from noise
HEAD_START = 60_000  # of work for growth, which finds a simple law at once, before the long seeds
IDLE_WORK = 2000  # is counted when a level has nothing to do, so that the search still ends
IDLE_SHARE = 30_000  # of its work passes to the other levels then
WHIM = 4.0  # the spread of a variant's changes to the costs of pieces


@dataclass
class Entry:
    law: Law
    is_allowed: bool
    visits: float = 0
    moves: Iterator[Shape] | None = None
    growths: list[Growth] = field(default_factory=list)
    is_quiet: bool = False  # no piece would gain more than by chance


class Pool:
    def __init__(self, rows: Rows, allows: Callable[[Shape], bool], variant: int) -> None:
        self.rows, self.allows = rows, allows
        self.variant = variant
        self.entries: dict[Hashable, Entry] = {}
        self.tries: Counter[Hashable] = Counter()
        power_law = FITTED_NUMBER + COLUMN * len(rows.columns)
        self.spent = {power_law + level: 0.0 for level in LEVELS}
        self.seeding = 0.0  # the work spent on seeds
        self.has_news = False  # of an exact fit, cheaper than any before
        self.cheapest_exact = math.inf

    @cached_property
    def pieces(self) -> Pieces:
        pieces = common_pieces(self.rows)
        if self.variant:  # other favourites lead to other shapes
            rng = np.random.default_rng(self.variant)
            pieces.costs += rng.normal(0, WHIM, len(pieces.costs))
            for span in pieces.families.values():
                pieces.costs[span] += rng.normal(0, WHIM)
        return pieces

    @cached_property
    def seeds(self) -> Iterator[Shape]:
        return sum_shapes(self.rows, self.pieces)

    def sow(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            if not self.has_news:
                self._attempt(shape, None)

    def ranked(self, trust: float) -> list[Entry]:
        self.rows.meter.charge(len(self.entries))
        allowed = (entry for entry in self.entries.values() if entry.is_allowed)
        return sorted(allowed, key=lambda entry: entry.law.price(trust))

    def elite(self, count: int) -> list[Law]:
        """The best few of each level."""
        ranked = [entry.law for entry in self.ranked(TRUST)]
        levels = ([one for one in ranked if one.cost <= most] for most in [*self.spent, math.inf])
        return list(dict.fromkeys(one for level in levels for one in level[:count]))

    def step(self) -> None:
        """Visit one shape of the level that has had least work: the better, the more often."""
        meter, most = self.rows.meter, min(self.spent, key=self.spent.__getitem__)
        before = meter.work
        if self.seeding < sum(self.spent.values()) - HEAD_START:
            shape = next(iter(_taken(self.seeds, 1)), None)
            self.sow([shape] if shape else [])
            self.seeding += meter.work - before if shape is not None else math.inf
            return
        meter.charge(len(self.entries))
        cheap = (e for e in self.entries.values() if e.law.cost <= most and e.visits < math.inf)
        ranked = sorted(cheap, key=lambda entry: entry.law.price(TRUST))
        if not ranked:
            meter.charge(IDLE_WORK)
            self.spent[most] += IDLE_SHARE
        else:
            self._visit(min(enumerate(ranked, 1), key=lambda at: at[0] * (at[1].visits + 1))[1])
        self.spent[most] += meter.work - before

    def _visit(self, entry: Entry) -> None:
        entry.moves = entry.moves or Pool._moves(proxy(self), proxy(entry))  # no cycle
        shapes = _taken(entry.moves, BATCH)
        entry.visits += 1 if shapes else math.inf
        for shape in shapes:
            if not self.has_news:
                self._attempt(shape, entry.law)

    def _moves(self, entry: Entry) -> Iterator[Shape]:
        shape = entry.law.shape
        entry.growths = growths(shape, self.rows, self.pieces)
        left = 1 - max((growth.share for growth in entry.growths), default=0)
        del entry.growths[MOST_GROWTHS:]
        entry.is_quiet = left > math.exp(-CHANCE_GAIN / self.rows.count)
        grown = (growth.shape(self.rows) for growth in entry.growths)
        shorter = rewritten(shape, self.rows, SHORTER)
        sideways = rewritten(shape, self.rows, SIDEWAYS)
        replaced = replacements(shape, self.rows, self.pieces)
        # Where nothing is left to explain, only another shape that is cheaper can win.
        shares = (0, 4, 3, 3) if entry.is_quiet else (5, 2, 2, 1)
        kinds = list(zip((grown, shorter, sideways, replaced), shares, strict=True))
        while batch := [move for moves, count in kinds for move in islice(moves, count)]:
            yield from batch
        yield from grown

    def _attempt(self, shape: Shape, parent: Law | None) -> None:
        """Fit with the exponents as proposed, then with all of them free, and settle."""
        self.tries[key := form(shape)] += 1
        if self.tries[key] > TRIES or not (best := law(shape, self.rows)):
            return
        if not self._keep(best, always=parent is None):
            return
        if best.rss > self.rows.floor and best.cost <= max(self.spent) + BEYOND:
            relaxed = law(best.shape, self.rows, relaxed=True)
            if relaxed and relaxed.rss < WORTH_FREEING * best.rss:
                if parent and relaxed.rss > WORTH_GROWING * parent.rss and best.cost > parent.cost:
                    return
                best = relaxed
        self._keep(settled(best, TRUST, patient=best.rss <= self.rows.floor))

    def _keep(self, found: Law, always: bool = False) -> bool:
        """Whether the fit is a new one. A seed is kept even if not allowed, to grow from."""
        key, floor = form(found.shape), self.rows.floor
        known = self.entries.get(key)
        if known and math.isclose(found.rss, known.law.rss, rel_tol=SAME, abs_tol=floor):
            known.law = min(known.law, found, key=lambda one: one.cost)
            return False
        if not known or found.price(TRUST) < known.law.price(TRUST):
            is_allowed = self.allows(found.shape)
            if is_allowed or always:
                self.entries[key] = Entry(found, is_allowed)
            if is_allowed and found.rss <= floor and found.cost < self.cheapest_exact:
                self.has_news, self.cheapest_exact = True, found.cost
        return True


def _taken(shapes: Iterator[Shape], count: int) -> list[Shape]:
    try:
        return list(islice(shapes, count))
    except (ArithmeticError, ValueError):  # their constants have reached the ends of a float
        return []
