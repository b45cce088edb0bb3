"""The pieces that shapes grow by, evaluated once so that one matrix product can rate them all.

A piece is a power law, or a curve of one: a family, an argument and a point on a grid. The grid
only has to come near, since every constant is fitted afterwards.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from potgui.learn.laws.cost import cost, operations
from potgui.learn.laws.rows import Rows
from potgui.learn.laws.shape import BRACKET, Shape, Term, applied, plus, scaled, values

POWER_LAWS = 2500
# The exponents of those, each with how late it comes.
LATENESS = {0: 0, 1: 1, -1: 1.05, 2: 2.2, -2: 2.3, 0.5: 3.2, -0.5: 3.4, 3: 3.6, -3: 3.8, 4: 5}
POWER = "power"

Curve = Callable[..., Term]  # of an argument and the grid's numbers


def _power(u: Shape) -> Term:
    return u[0]


def _exp(u: Shape, rate: Any) -> Term:
    return applied("exp", scaled(u, rate))


def _log(u: Shape, scale: Any) -> Term:
    return applied("log", scaled(u, scale))


def _hyperbola(u: Shape, pole: Any) -> Term:
    return applied(BRACKET, plus(-pole, u), -1.0)


def _parabola(u: Shape, centre: Any) -> Term:
    return applied(BRACKET, plus(-centre, u), 2.0)


def _tanh(u: Shape, rate: Any) -> Term:
    return applied("tanh", scaled(u, rate))


def _over_exp(u: Shape, rate: Any, weight: Any) -> Term:
    """A logistic step if the weight is positive; at -1 it has a pole at zero."""
    return applied(BRACKET, plus(1.0, (_exp(u, rate).scaled(weight),)), -1.0)


def _bell(u: Shape, centre: Any, width: Any) -> Term:
    return _exp((_parabola(u, centre),), -(width**-2))


def _resonance(u: Shape, centre: Any, width: Any) -> Term:
    return _hyperbola((_parabola(u, centre),), -(width**2))


def _sin(u: Shape, rate: Any) -> Term:
    return applied("sin", scaled(u, rate))


def _cos(u: Shape, rate: Any) -> Term:
    return applied("cos", scaled(u, rate))


@dataclass(frozen=True)
class Block:
    """One curve, for several arguments and each one's grid."""

    family: str
    curve: Curve
    arguments: list[Shape]
    grid: list[np.ndarray]  # for each of the curve's numbers: arguments by points

    def piece(self, place: int) -> Term:
        row, point = divmod(place, self.grid[0].shape[1] if self.grid else 1)
        return self.curve(self.arguments[row], *(float(axis[row, point]) for axis in self.grid))


class Pieces:
    def __init__(self, rows: Rows, allowed: Collection[str]) -> None:
        self.blocks: list[tuple[Block, slice]] = []
        self.families: dict[str, slice] = {}
        tables, costs, start = [], [], 0
        arguments = _Arguments(rows, allowed)
        for block, of_arguments in arguments.blocks():
            grid = [axis[..., None] for axis in block.grid]
            sample = block.curve((Term(1.0, (1.0,)),), *(2.5 for _ in grid))
            if not block.arguments or not operations((sample,)) <= set(allowed):
                continue
            curve = block.curve((Term(1.0, (1.0,)),), *grid)
            table = values((curve,), [arguments.values[of_arguments, None]])
            tables.append(table.reshape(-1, rows.count))
            costs.append(np.repeat(arguments.costs[of_arguments], table.shape[1]) + cost((sample,)))
            self.blocks.append((block, slice(start, start := start + len(tables[-1]))))
            first = self.families.get(block.family, self.blocks[-1][1]).start
            self.families[block.family] = slice(first, start)
            rows.meter.charge(100 + table.size / 100)
        self.values = np.concatenate(tables)
        self.sizes = np.abs(self.values).max(axis=1)
        self.values /= self.sizes[:, None]
        self.values[~np.isfinite(self.values).all(axis=1)] = 0
        self.values[np.abs(self.values) < 1e-30] = 0  # subnormal products are very slow
        self.squares = np.square(self.values)
        self.costs = np.concatenate(costs)

    def piece(self, place: int) -> Term:
        block, span = next(pair for pair in self.blocks if place < pair[1].stop)
        return block.piece(place - span.start)


class _Arguments:
    """Power laws, simplest first, and then the sums and differences of two columns."""

    def __init__(self, rows: Rows, allowed: Collection[str]) -> None:
        self.rows = rows
        powers = _simplest_powers(rows, allowed)
        self.shapes: list[Shape] = [(Term(1.0, tuple(own)),) for own in powers.tolist()]
        table = np.exp(powers @ (rows.logs + rows.centres[:, None]))
        table *= 1 - 2 * (powers @ rows.negative % 2)
        self.laws = np.arange(1, len(powers))
        self.columns = np.flatnonzero((np.abs(powers).sum(axis=1) == 1) & (powers.max(axis=1) == 1))
        pairs = [(i, j, sign) for i, j in combinations(self.columns, 2) for sign in (-1.0, 1.0)]
        self.pairs = len(powers) + np.arange(len(pairs))
        self.shapes += [self.shapes[i] + scaled(self.shapes[j], sign) for i, j, sign in pairs]
        self.values = np.vstack([table, *(table[i] + sign * table[j] for i, j, sign in pairs)])
        self.costs = np.array([cost(shape, BRACKET) for shape in self.shapes])
        rows.meter.charge(len(self.shapes) * 8)

    def blocks(self) -> Iterator[tuple[Block, np.ndarray]]:
        def block(family: str, curve: Curve, which: np.ndarray, *grid: np.ndarray) -> Any:
            shapes = [self.shapes[i] for i in which]
            return Block(family, curve, shapes, list(np.broadcast_arrays(*grid))), which

        def extent(which: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
            u = self.values[which]
            low, high = u.min(axis=1, keepdims=True), u.max(axis=1, keepdims=True)
            return low, high, high - low, np.median(np.abs(u), axis=1, keepdims=True)

        yield block(POWER, _power, np.arange(len(self.laws) + 1))

        many = self.laws[:260]
        low, high, span, typical = extent(many)
        rates = np.hstack([[-8, -2.5, 2.5, 8] / span, [-1, -3] / typical])
        yield block("exp", _exp, many, rates)
        yield block(
            "exp", _exp, self.columns, [-100, -40, -16, -5, -1, 1, 5, 16] / extent(self.columns)[2]
        )
        yield block("log", _log, many, 1 / typical)
        poles = [low - [0.1, 1] * span, high + [0.1, 1] * span, np.minimum(low, 0) - typical]
        yield block("hyperbola", _hyperbola, many, np.hstack(poles))
        yield block("parabola", _parabola, many, typical)
        yield block("tanh", _tanh, many, [0.5, 1.5] / typical)
        yield block("over exp", _over_exp, many, [-1.5, 0.3, 1.5] / typical, -np.ones(1))

        # Angles in radians are the likeliest; other frequencies are scanned, finest for a column.
        angles = np.concatenate([many, self.pairs])
        few = self.laws[:50]
        turns = min(self.rows.count / 4, 120 / max(len(self.columns), 1))
        for wave in (_sin, _cos):
            yield block("wave", wave, angles, np.tile([0.5, 1, 2], (len(angles), 1)))
            yield block("wave", wave, few, np.arange(1.5, 30, 2) / extent(few)[2])
            frequencies = np.arange(1, 2 * math.pi * turns, 1.5) / extent(self.columns)[2]
            yield block("wave", wave, self.columns, frequencies)

        low, high, span, typical = extent(self.columns)
        levels = 6 if len(self.columns) < 3 else 4
        places, widths = np.array(
            [((i + 0.5) / 2**k, 0.8 / 2**k) for k in range(1, levels + 1) for i in range(2**k)]
        ).T
        centres, widths = low + places * span, widths * span
        yield block("bell", _bell, self.columns, centres, widths)
        yield block("resonance", _resonance, self.columns, centres, widths)
        yield block("step", _over_exp, self.columns, -2 / widths, np.exp(2 * centres / widths))
        yield block("step", _over_exp, self.columns, 2 / widths, np.exp(-2 * centres / widths))


def _simplest_powers(rows: Rows, allowed: Collection[str]) -> np.ndarray:
    """The exponents of the simplest power laws that are defined on the rows, a row each."""
    powers, lateness = np.zeros((1, 0)), np.zeros(1)
    for column, signed in zip(rows.columns, rows.signed, strict=True):
        options = [
            power
            for power in LATENESS
            if operations((Term(1.0, (power,)),)) <= set(allowed)
            and not (signed and power % 1)
            and not (power < 0 and column.min() <= 0 <= column.max())
        ]
        if len(set(column.tolist())) <= 2:  # every curve through two values is a line
            options = [0, 1]
        lateness = np.add.outer(lateness, [LATENESS[power] for power in options]).ravel()
        powers = np.column_stack(
            [np.repeat(powers, len(options), axis=0), np.tile(options, len(powers))]
        )
        best = np.argsort(lateness, kind="stable")[:POWER_LAWS]
        powers, lateness = powers[best], lateness[best]
    return powers
