"""The pieces that shapes grow by, evaluated once so that one matrix product can rate them all.

A piece is a curve of an argument, at a point on a grid. The grid only has to come near, since
every constant is fitted afterwards.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby

import numpy as np

from potgui.learn.laws import curves
from potgui.learn.laws.cost import cost, operations
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Shape, Term, applied, scaled, sums, values
from potgui.learn.laws.tidy import raised

# Families whose pieces join a shape in ways of their own. Bends are rated by their logs.
POWER, OWN, BEND, WAVE, DECAY = "power", "own", "bend", "wave", "decay"

# The exponents of power laws, each with how late it comes in their order.
LATENESS = {0: 0, 1: 1, -1: 1.05, 2: 2.2, -2: 2.3, 0.5: 3.2, -0.5: 3.4, 3: 3.6, -3: 3.8, 4: 5}
POWER_LAWS = 2000
CURVED = 200  # of those are also arguments of curves,
SCANNED = 40  # and of waves at a range of frequencies
NATURAL_RATES = (0.5, 1, 2, math.pi, 2 * math.pi, 4 * math.pi)  # of an angle in radians or turns
MOST_PARTS = 128  # places for the narrowest peaks, over all columns
MOST_TURNS = 120  # scanned for, over all columns


@dataclass(frozen=True)
class Arguments:
    shapes: Sequence[Shape]
    table: np.ndarray  # a row of values for each
    costs: np.ndarray

    @classmethod
    def of(cls, shapes: Sequence[Shape], rows: Rows) -> Arguments:
        table = np.empty((len(shapes), rows.count))
        for row, shape in zip(table, shapes, strict=True):
            row[:] = values(shape, rows.columns)
        rows.meter.charge(15 * len(shapes))
        return cls(shapes, table, np.array([cost(shape, BRACKET) for shape in shapes]))

    def __getitem__(self, part: slice) -> Arguments:
        return Arguments(self.shapes[part], self.table[part], self.costs[part])

    @cached_property
    def extent(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Columns of each argument's lowest value, its range and its typical size."""
        low, high = self.table.min(axis=1, keepdims=True), self.table.max(axis=1, keepdims=True)
        return low, high - low, np.median(np.abs(self.table), axis=1, keepdims=True)


class Block:
    """One curve, for several arguments and each one's grid."""

    def __init__(
        self, family: str, curve: Callable[..., Term], arguments: Arguments, *grid: object
    ) -> None:
        self.family, self.curve, self.arguments = family, curve, arguments
        points = np.zeros((len(arguments.shapes), 1))
        *self.grid, self.points = np.broadcast_arrays(*map(np.asarray, grid), points)
        self.example = (curve((Term(1.0, (1.0,)),), *(2.5 for _ in grid)),)

    def table(self) -> np.ndarray:
        curve = self.curve((Term(1.0, (1.0,)),), *(axis[..., None] for axis in self.grid))
        u = self.arguments.table[:, None]
        if self.family == BEND:  # it has a limit at zero, but no value
            u = np.where(u == 0, 1e-6 * np.abs(u).max(axis=-1, keepdims=True), u)
        table = values((curve,), [u]).reshape(self.points.size, -1)
        if self.family == BEND:
            table = np.log(np.abs(table))
            table -= table.mean(axis=1, keepdims=True)
        return table

    def piece(self, place: int) -> Term:
        at = divmod(place, self.points.shape[1])
        return self.curve(self.arguments.shapes[at[0]], *(float(axis[at]) for axis in self.grid))


class Pieces:
    """The blocks' values, a row for each piece, scaled by `sizes` to a largest value of one."""

    def __init__(self, blocks: Iterable[Block], rows: Rows) -> None:
        usable = (b for b in blocks if b.points.size and operations(b.example) <= rows.operations)
        self.blocks = sorted(usable, key=lambda block: block.family)
        self.starts = np.cumsum([0, *(block.points.size for block in self.blocks)])
        self.values = np.empty((self.starts[-1], rows.count))
        self.costs, self.sizes = np.empty((2, self.starts[-1]))
        spans = list(map(slice, self.starts, self.starts[1:]))
        for block, span in zip(self.blocks, spans, strict=True):
            table = block.table()
            self.sizes[span] = np.abs(table).max(axis=1)
            table /= self.sizes[span, None]
            # Undefined pieces become nothing, and so do values whose products would be subnormal.
            self.values[span] = np.where(np.abs(table) > 1e-30, table, 0)
            self.costs[span] = (block.arguments.costs[:, None] + block.points).ravel()
            self.costs[span] += cost(block.example)
            rows.meter.charge(60 + table.size / 70)
        self.squares = np.square(self.values)
        self.families: dict[str, slice] = {}
        for family, group in groupby(zip(self.blocks, spans, strict=True), lambda b: b[0].family):
            own = [span for _, span in group]
            self.families[family] = slice(own[0].start, own[-1].stop)

    def piece(self, place: int) -> Term:
        number = int(np.searchsorted(self.starts, place, side="right")) - 1
        return self.blocks[number].piece(place - self.starts[number])


def common_pieces(rows: Rows) -> Pieces:
    """Those that are offered to every shape."""
    laws = Arguments.of([(Term(1.0, tuple(p)),) for p in simplest_powers(rows).tolist()], rows)
    plain = [(Term(1.0, tuple(powers)),) for powers in np.eye(len(rows.columns)).tolist()]
    plain = [u for u, is_graded in zip(plain, rows.graded, strict=True) if is_graded]
    pairs = [u + scaled(v, sign) for u, v in combinations(plain, 2) for sign in (-1.0, 1.0)]
    blocks = [
        Block(POWER, curves.itself, laws),
        *_curves(laws[1 : CURVED + 1]),
        *_waves(laws[1 : SCANNED + 1], np.arange(1.5, 30, 2)),
        *_waves(Arguments.of(pairs, rows)),
        *_features(Arguments.of(plain, rows), rows.count),
    ]
    return Pieces(blocks, rows)


def own_pieces(shape: Shape, rows: Rows) -> Pieces:
    """A law often repeats a part of itself: its factors, and curves of what is inside them."""
    factors = [factor for inner, _ in sums(shape) for term in inner for factor in term.factors]
    parts: list[Shape] = [factor.inner for factor in factors if factor.function]
    parts += [(term,) for term in shape if not term.is_constant]
    for factor in factors:
        if factor.function == BRACKET:
            bare = (term._replace(coefficient=1.0) for term in factor.inner)
            parts += [(b.times(raised(a, -1)),) for a, b in combinations(bare, 2)]
    again = Arguments.of([(applied(*factor),) for factor in factors], rows)
    inner = Arguments.of(parts, rows)
    halved = [Arguments(a.shapes, a.table, a.costs / 2) for a in (again, inner)]
    return Pieces([Block(OWN, curves.itself, halved[0]), *_curves(halved[1])], rows)


def _curves(u: Arguments) -> Iterator[Block]:
    low, span, typical = u.extent
    yield Block("exp", curves.exp, u, np.hstack([[-8, -2.5, 2.5, 8] / span, [-1, -3] / typical]))
    yield Block("log", curves.log, u, 1 / typical)
    poles = np.hstack([low + [-1, -0.1, 1.1, 2] * span, np.minimum(low, 0) - typical])
    yield Block("hyperbola", curves.hyperbola, u, poles)
    yield Block("parabola", curves.parabola, u, typical)
    yield Block("saturation", curves.tanh, u, [0.5, 1.5] / typical)
    yield Block("saturation", curves.atan, u, 1.5 / typical)
    yield Block("step", curves.step, u, -2 / typical, 1.0)
    yield Block(BEND, curves.rise_bend, u, [-5, -1.5, 0.4, 1.5] / typical)
    yield Block(BEND, curves.tanh_bend, u, 1 / typical)
    yield Block(BEND, curves.log_bend, u, 2 / typical)
    yield Block(BEND, curves.sin_bend, u, [1.5, 2.4, 3] / np.maximum(-low, low + span))
    yield from _waves(u)


def _waves(u: Arguments, radians: np.ndarray | None = None) -> Iterator[Block]:
    """With so many radians over each argument's range, or else at the natural rates."""
    rates = np.array(NATURAL_RATES) if radians is None else radians / u.extent[1]
    # On evenly spaced rows, a wave of over half a turn a row is an alias of a slower one.
    steps = np.count_nonzero(np.diff(np.sort(u.table)), axis=1)[:, None]
    rates = np.where(rates * u.extent[1] < math.pi * steps, rates, np.nan)
    yield from (Block(WAVE, wave, u, rates) for wave in (curves.sin, curves.cos))


def _features(u: Arguments, rows: int) -> Iterator[Block]:
    """What needs a fine grid, and so is offered for single columns: peaks, steps, fast change."""
    low, span, _ = u.extent
    turns = min(rows / 4, MOST_TURNS / max(len(u.shapes), 1))
    yield from _waves(u, np.arange(1, 2 * math.pi * turns, 1.5))
    yield Block(DECAY, curves.exp, u, [-150, -60, -25, -10, -4, -1.5, 1.5, 4, 10, 25] / span)
    yield Block("log", curves.log_squared, u, 1 / (low + [0.03, 0.1, 0.3, 0.6] * span))
    # The range is cut into 2, 4, 8... parts, and each has a feature of about its width.
    counts = 2 ** np.arange(1, 10)
    counts = counts[counts <= max(min(rows / 3, MOST_PARTS / max(len(u.shapes), 1)), 2)]
    centres = low + span * np.concatenate([np.arange(1, 2 * n) / (2 * n) for n in counts])
    widths = span * np.repeat(0.8 / counts, 2 * counts - 1)
    yield Block("bell", curves.bell, u, centres, widths)
    yield Block("resonance", curves.resonance, u, centres, widths)
    for rate in -2 / widths, 2 / widths:
        yield Block("step", curves.step, u, rate, np.exp(-rate * centres))


def simplest_powers(rows: Rows, count: int = POWER_LAWS) -> np.ndarray:
    """The exponents of the simplest power laws that are defined on the rows, a row each."""
    powers, lateness = np.zeros((1, 0)), np.zeros(1)
    for column, is_graded in zip(rows.columns, rows.graded, strict=True):
        options = [
            power
            for power in (LATENESS if is_graded else (0, 1))
            if operations((Term(1.0, (power,)),)) <= rows.operations
            and not (power % 1 and column.min() < 0)
            and not (power < 0 and column.min() <= 0)
        ]
        lateness = np.add.outer(lateness, [LATENESS[power] for power in options]).ravel()
        grown = np.repeat(powers, len(options), axis=0), np.tile(options, len(powers))
        best = np.argsort(lateness, kind="stable")[:count]
        powers, lateness = np.column_stack(grown)[best], lateness[best]
    return powers
