"""The monomials that a search may use: their values, their price and their formulas."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np

from potgui.formula.algebra import shifted
from potgui.formula.tree import Column, Expr, Number, as_power, column_names, factors, multiply
from potgui.learn.least_squares import SAFE_DECADES, standardised
from potgui.learn.problem import Problem, power_of_two
from potgui.learn.tameness import stretched
from potgui.learn.task import Task

Monomial = tuple[int, ...]  # sorted places in `Space.atoms`, repeated for powers

# A column is offered as (x - c) too when its distance from zero is this many times its range,
FAR_FROM_ZERO = 4
# and only so from here on, where the powers of the raw column cannot be told apart.
TOO_FAR = 1e4
FEW_ROWS = 8  # with so few, chance often lets a curve beat a straight line, so it costs more
# A true term of high degree gains far more than this, and an approximation reads badly. It is paid
# several times in a long table, where approximations gain more and stray rows lie further out.
UNWIELDY, MOST_TIMES = 1.5, 12
STRETCHED_ROWS = 20_000  # of a longer table, only every so many are stretched
EXTRA_COST = 0.5  # between equal fits, plain inputs read better than the other atoms


class Space:
    """Atoms are the factors of monomials: inputs, then shifted inputs, the first level of each
    category, and the factors of typed terms.

    They are scaled but not centred, so that a formula is sparse in the user's own units.
    """

    def __init__(self, task: Task, inputs: Sequence[Expr], terms: Sequence[Expr]) -> None:
        self.task = task
        self.atoms: list[Expr] = []
        extra = self._add_inputs(inputs)
        self.input_count = len(self.atoms)
        self.shift_of = {raw: self.input_count + i for i, raw in enumerate(extra)}
        self.atoms += extra.values()
        self.places = {atom: place for place, atom in enumerate(self.atoms)}
        baselines = [node for node in task.problem.levels if node in task.problem.baselines]
        for atom in [*baselines, *(atom for term in terms for atom in _atoms_of(term))]:
            if atom not in self.places:
                self.places[atom] = len(self.atoms)
                self.atoms.append(atom)
        self._terms = {self.monomial(term): term for term in terms}
        self._allowed: dict[Monomial, bool] = {}
        self._column_places = {name: place for place, name in enumerate(task.problem.columns)}

    def _add_inputs(self, inputs: Sequence[Expr]) -> dict[int, Expr]:
        """List the inputs that vary, and return the shifted twins of those far from zero."""
        twins: dict[int, Expr] = {}
        problem = self.task.problem
        for node in inputs:
            values = problem.columns[node.name] if type(node) is Column else problem.values(node)
            low, high = float(values.min()), float(values.max())
            if low == high or node in problem.baselines:
                continue
            distance = max(low, -high) / (high - low)
            if distance > FAR_FROM_ZERO:
                quarter = (high - low) / 4
                twin = shifted(node, round_number_between(low + quarter, high - quarter))
                if distance > TOO_FAR:
                    self.atoms.append(twin)
                    continue
                twins[len(self.atoms)] = twin
            self.atoms.append(node)
        return twins

    def monomial(self, term: Expr) -> Monomial:
        return tuple(sorted(self.places[atom] for atom in _atoms_of(term)))

    def term(self, monomial: Monomial) -> Expr:
        if monomial not in self._terms:
            atoms = [self.atoms[place] for place in monomial]
            if monomial and monomial[-1] >= self.input_count:
                atoms.sort(key=lambda atom: self._column_places[column_names(atom)[0]])
            self._terms[monomial] = atoms[0] if len(atoms) == 1 else multiply(*atoms)
        return self._terms[monomial]

    def allowed(self, monomials: Iterable[Monomial]) -> list[Monomial]:
        highest = self.task.settings.max_degree
        short = [monomial for monomial in monomials if len(monomial) <= highest]
        if self.shift_of or self._switches or self.task.steering.pruned or self._may_overflow:
            return list(filter(self._is_allowed, short))
        return short

    def _is_allowed(self, monomial: Monomial) -> bool:
        if monomial not in self._allowed:
            steering = self.task.steering
            self._allowed[monomial] = (
                not any(self.shift_of.get(place) in monomial for place in monomial)
                and not any(monomial.count(place) > 1 for place in self._switches & {*monomial})
                and not (self._may_overflow and self._overflows(monomial))
                and not (steering.pruned and not steering.allows(self.term(monomial)))
            )
        return self._allowed[monomial]

    @cached_property
    def scales(self) -> np.ndarray:
        values = map(self.task.problem.values, self.atoms)
        return power_of_two(np.array([np.abs(column).max() for column in values]))

    @cached_property
    def _switches(self) -> set[int]:
        """The atoms that are only ever 0 or 1, whose powers are themselves."""
        columns = enumerate(map(self.task.problem.values, self.atoms))
        return {place for place, c in columns if c[0] in (0, 1) and np.isin(c, (0, 1)).all()}

    @cached_property
    def _may_overflow(self) -> bool:
        largest = np.abs(np.log10(self.scales)).max(initial=0) * self.task.settings.max_degree
        return largest + abs(math.log10(self.task.problem.y_scale)) >= SAFE_DECADES

    def _overflows(self, monomial: Monomial) -> bool:
        """Whether the term or its coefficient is beyond a float, in the user's units."""
        decades = np.log10(self.scales[list(monomial)])
        coefficient = math.log10(self.task.problem.y_scale) - decades.sum()
        return len(monomial) > 1 and max(np.abs(decades).sum(), abs(coefficient)) >= SAFE_DECADES


class Rows:
    """The atoms' values on the rows in play, which may be a sample."""

    def __init__(self, space: Space, problem: Problem) -> None:
        self.space, self.problem = space, problem
        # The last row is ones, which pads short monomials.
        self.values = np.ones((len(space.atoms) + 1, len(problem)))
        for row, atom, scale in zip(self.values, space.atoms, space.scales, strict=False):
            np.divide(problem.values(atom), scale, out=row)
        self.weighted = bool(np.ptp(problem.root_weights))
        self._beyond: dict[Monomial, np.ndarray] = {}
        self._stretched: dict[int, np.ndarray] = {}

    @cached_property
    def centred(self) -> np.ndarray:
        """Centred atoms only propose, for which single precision is enough and twice as fast."""
        return standardised(self.values[:-1]).astype(np.float32)

    @cached_property
    def squares(self) -> np.ndarray:
        return np.square(self.centred)

    @cached_property
    def standard_squares(self) -> np.ndarray:
        return standardised(self.squares)

    def beyond(self, monomial: Monomial) -> np.ndarray:
        """Its unit column, if the rows lay a little further from their middle."""
        if monomial not in self._beyond:
            some = slice(None, None, -(-len(self.problem) // STRETCHED_ROWS))
            inside = outside = self.problem.root_weights[some]
            for place in monomial:
                if place not in self._stretched:
                    self._stretched[place] = stretched(self.values[place, some])
                inside, outside = (
                    inside * self.values[place, some],
                    outside * self._stretched[place],
                )
            self._beyond[monomial] = outside / (math.sqrt(inside @ inside) + 1e-300)
        return self._beyond[monomial]

    def products(self, monomials: Sequence[Monomial]) -> np.ndarray:
        """Unweighted values, a row for each monomial."""
        places = np.array(
            list(zip_longest(*monomials, fillvalue=-1)) or [(-1,) * len(monomials)], int
        )
        products = self.values[places[0]]
        for layer in places[1:]:
            # Callers that list long monomials first save multiplying by the padding.
            end = np.flatnonzero(layer >= 0)[-1] + 1
            products[:end] *= self.values[layer[:end]]
        return products

    def unit_columns(self, monomials: Sequence[Monomial]) -> np.ndarray:
        columns = self.products(monomials)
        if self.weighted:
            columns *= self.problem.root_weights
        columns *= 1 / (np.sqrt(np.vecdot(columns, columns))[:, None] + 1e-300)
        return columns

    def costs(self, monomials: Sequence[Monomial]) -> np.ndarray:
        """What each term adds to the price."""
        costs = self._cost_of_degree.take([len(m) for m in monomials], mode="clip")
        if len(self.space.atoms) > (count := self.space.input_count):
            costs += [EXTRA_COST * sum(place >= count for place in m) for m in monomials]
        return costs

    @cached_property
    def _cost_of_degree(self) -> np.ndarray:
        return np.array([self._degree_cost(degree) for degree in range(101)])

    def _degree_cost(self, degree: int) -> float:
        """A term pays for its coefficient, and for being picked from all those of its degree."""
        coefficient = 1.5 * math.log(len(self.problem))
        rivals = math.comb(max(self.space.input_count, 1) + degree - 1, degree)
        curvature = max(degree - 1, 0) * FEW_ROWS / len(self.problem)
        length = min(max(len(self.problem) / 1000, 1) ** 2, MOST_TIMES)
        unwieldy = UNWIELDY * length * max(degree - 2, 0) ** 2
        return coefficient + 2 * math.log(rivals) + degree + curvature + unwieldy


def _atoms_of(term: Expr) -> list[Expr]:
    atoms: list[Expr] = []
    for factor in factors(term):
        base, times = as_power(factor)
        if isinstance(times, int) and 0 < times <= 100 and column_names(base):
            atoms += [base] * times
        elif not isinstance(factor, Number):
            atoms.append(factor)
    return atoms


def round_number_between(low: float, high: float) -> float:
    """The number with the fewest digits near the middle of the range."""
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(number for number in (0.0, *rounded) if low <= number <= high)
