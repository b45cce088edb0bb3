"""One round of the search: a pool grows on a sample of rows, and its best go before the jury."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from potgui.formula.tree import Expr, add
from potgui.learn.laws.cost import fitted_numbers, form, operations, size
from potgui.learn.laws.domain import hazard
from potgui.learn.laws.jury import Jury
from potgui.learn.laws.pool import Pool
from potgui.learn.laws.rewrites import distributed, rewritten
from potgui.learn.laws.rows import Meter, Rows
from potgui.learn.laws.screening import inputs_of, sample
from potgui.learn.laws.seeds import first_shapes
from potgui.learn.laws.settle import WORTH_SETTLING, Law, law, settled, shortened
from potgui.learn.laws.shape import Shape
from potgui.learn.laws.translate import to_shape, to_terms
from potgui.learn.laws.weighting import blended, reweighted, sizes
from potgui.learn.problem import Problem
from potgui.learn.records import Ratings

Plan = tuple[tuple[Expr, ...], float, int, int]

SETTLING_ROWS = 2000
CHANCE_GAIN = 28  # error variances; the best of all pieces removes up to about this from noise
SHOWN_CANDIDATES = 12
FINISHING_WORK = 400_000


class Hunt:
    def __init__(
        self, jury: Jury, meter: Meter, plan: Plan, known: Sequence[Sequence[Expr]]
    ) -> None:
        self.jury, self.meter, self.plan = jury, meter, plan
        self.atoms, blend, count, number = plan
        self.pinned = jury.pinned
        scouted = sample(jury.problem, count, self.atoms, number)
        self.pool = Pool(
            self._rows(reweighted(scouted, blended(scouted.y, blend))),
            self._allows,
            number,
        )
        self.most = sample(jury.problem, SETTLING_ROWS, self.atoms)
        self.courts = {
            errors: self._rows(
                reweighted(self.most, sizes(self.most.y)) if errors == "relative" else self.most
            )
            for errors in jury.errors
        }
        self.heard: set[Hashable] = set()
        self.best: tuple[float, Law, str] | None = None
        usable = set(inputs_of(self.atoms))
        loose = (
            [term for term in terms if term not in self.pinned and set(inputs_of([term])) <= usable]
            for terms in known
        )
        starts = [self._shape(terms) for terms in loose if terms]
        self.pool.sow([*first_shapes(self.pool.rows), *starts])

    def _shape(self, terms: Sequence[Expr]) -> Shape:
        return to_shape(add(*terms), self.atoms)

    def _rows(self, problem: Problem) -> Rows:
        return Rows(problem, self.atoms, self.pinned, self.jury.task, self.meter)

    def _allows(self, shape: Shape) -> bool:
        settings, steering = self.jury.task.settings, self.jury.task.steering
        if size(shape) > settings.max_size or not operations(shape) <= settings.functions:
            return False
        if not steering.pruned:
            return True
        # A pruned term must not come back inside a bracket.
        forms = [shape, *rewritten(shape, self.pool.rows, (distributed,))]
        return all(steering.allows(term) for one in forms for term in self._terms(one))

    def _terms(self, shape: Shape) -> list[Expr]:
        return to_terms(shape, self.atoms, self.pool.rows)

    def advance(self, work: float) -> bool:
        """Search on, and say whether the jury has a new leader."""
        end = self.meter.work + work
        while self.meter.work < end and not self.pool.has_news:
            self.pool.step()
        self.pool.has_news = False
        trusts = {self.pool.rows.count, len(self.most)}
        contenders = [
            entry.law for trust in sorted(trusts) for entry in self.pool.ranked(trust)[:2]
        ]
        return any([self._hear(found) for found in contenders])

    def _hear(self, found: Law) -> bool:
        key = form(found.shape), round(np.log(found.rss + self.pool.rows.floor), 1)
        if key in self.heard or (self.jury.is_exact and self.best):
            return False
        self.heard.add(key)
        trials = [(law(found.shape, rows), errors) for errors, rows in self.courts.items()]
        priced = [(self._price(trial, errors), trial, errors) for trial, errors in trials if trial]
        if not priced:
            return False
        price, trial, errors = min(priced, key=lambda option: option[0])
        if self.best and price > self.best[0] + WORTH_SETTLING:
            return False
        rows = self.courts[errors]
        options = [settled(trial, rows.count, patient=True)]
        if trial.rss <= rows.floor:
            options = [shortened(options[0], self._allows, FINISHING_WORK)]
        elif relaxed := law(trial.shape, rows, relaxed=True):
            options.append(settled(relaxed, rows.count, patient=True))
        return self._submit([trial, *options], errors)

    def _submit(self, options: Sequence[Law], errors: str) -> bool:
        priced = [(self._price(one, errors), one) for one in options if self._allows(one.shape)]
        if not priced:
            return False
        price, best = min(priced, key=lambda option: option[0])
        if self.best and price >= self.best[0]:
            return False
        self.best = price, best, errors
        terms = [*self.pinned, *self._terms(best.shape)]
        self.meter.charge(200 * best.fit.layout.work)
        return self.jury.hear(terms, hazard(best.shape, self.courts[errors]), errors)

    def _price(self, found: Law, errors: str) -> float:
        rows = self.courts[errors]
        fitted = (rows.y - found.fit.residual) / rows.weights
        error = self.jury.error_price(self.most, fitted, errors, fitted_numbers(found.shape))
        return error + found.cost + rows.count * hazard(found.shape, rows)

    def finish(self) -> None:
        """Shorten the best law as far as that pays."""
        if self.best:
            _, best, errors = self.best
            self._submit([shortened(best, self._allows, FINISHING_WORK)], errors)

    @property
    def _front(self):
        return self.pool.ranked(self.pool.rows.count)[:1]

    @property
    def is_quiet(self) -> bool:
        """Whether the best shape leaves only noise: no piece would remove more than by chance."""
        rated = [e for e in self.pool.ranked(self.pool.rows.count)[:3] if e.growths]
        count = self.pool.rows.count
        return any(
            -count * np.log1p(-max(g.share for g in e.growths) * 0.999) < CHANCE_GAIN
            for e in rated[:1]
        )

    @property
    def best_cost(self) -> float:
        return self._front[0].law.cost

    def best_values(self, problem: Problem) -> np.ndarray:
        return problem.values(self.jury.leader.model.formula)

    def elite(self) -> list[list[Expr]]:
        return [self._terms(shape) for shape in self.pool.elite()]

    def candidates(self) -> Ratings:
        """The pieces that would remove most of the error of the best shape that has been rated."""
        ranked = self.pool.ranked(self.pool.rows.count)
        growths = next((entry.growths for entry in ranked if entry.growths), [])
        best = {(g.pieces, g.index): g for g in sorted(growths, key=lambda g: g.share)}
        shown = sorted(best.values(), key=lambda g: -g.share)[:SHOWN_CANDIDATES]
        return {self._terms((g.piece,))[0]: g.share for g in shown}
