"""A fitted formula, how it was found, and the edits that make new results from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from potgui.data.table import Table, as_table
from potgui.errors import PotguiError
from potgui.export import export
from potgui.formula.algebra import (
    centred_like,
    degree,
    multiplied_out,
    signature,
    without_coefficient,
)
from potgui.formula.digits import r_squared_text, significant
from potgui.formula.printing import LABEL
from potgui.formula.tree import (
    ONE,
    Expr,
    Number,
    add,
    column_names,
    evaluate,
    free_numbers,
    multiply,
    walk,
)
from potgui.lazy import pd
from potgui.learn.new_rows import new_columns
from potgui.learn.origin import Origin, through_origin
from potgui.learn.problem import Problem
from potgui.learn.pruning import Cut, matching, pruned
from potgui.learn.records import Cycle, Model, Steering, Stop
from potgui.learn.refit import refit
from potgui.learn.settings import Settings
from potgui.learn.typed.records import TypedFit


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Immutable: an edit refits at once and returns a new result."""

    problem: Problem
    settings: Settings
    model: Model
    cycles: tuple[Cycle, ...]
    steering: Steering = field(default_factory=Steering)
    notes: tuple[str, ...] = ()
    typed: TypedFit | None = None  # while the formula is the one that the user typed

    def __repr__(self) -> str:
        return f"{self.problem.target} = {LABEL.write(self.formula)}"

    @property
    def formula(self) -> Expr:
        return self.model.formula

    @property
    def r_squared(self) -> float:
        return 1 - self.model.unexplained

    @property
    def rmse(self) -> float:
        return self.model.rmse

    @property
    def stop(self) -> Stop | None:
        """Why the search ended."""
        return self.cycles[-1].stop

    @property
    def is_edited(self) -> bool:
        """Whether the formula has been changed since the last cycle."""
        return self.model is not self.cycles[-1].model

    @property
    def is_searched(self) -> bool:
        """Whether a search had a part in choosing the terms."""
        return bool(self.cycles[-1].method)

    @property
    def unedited(self) -> Result:
        """As the search left it, without the pins and prunes that it did not honour."""
        if not self.is_edited:
            return self
        found, steering = self.cycles[-1].model.terms, self.steering
        present = set(map(signature, found))
        earlier = Steering(
            tuple(term for term in steering.pinned if signature(term) in present),
            tuple(ban for ban in steering.pruned if not any(map(ban.covers, found))),
            steering.added,
        )
        return replace(self.at_cycle(len(self.cycles)), steering=earlier)

    def was_typed(self, term: Expr) -> bool:
        """Whether the user chose this term, and no search did."""
        typed = [*self.steering.added, *(self.cycles[0].model.terms * (not self.is_searched))]
        return signature(term) in map(signature, typed)

    def can_test(self, term: Expr) -> bool:
        """Whether its t and p hold. A search favours its own terms, and those that it must keep."""
        searched = self.cycles[-1].model.terms if self.is_searched else []
        return self.was_typed(term) and signature(term) not in map(signature, searched)

    @property
    def found_terms(self) -> list[Expr]:
        """Those that a search chose."""
        return [term for term in self.model.terms if self.is_searched and not self.was_typed(term)]

    @property
    def rows_summary(self) -> str:
        gaps = self.problem.rows_with_gaps
        return f"{len(self.problem):,} rows used" + f", {gaps:,} with gaps left out" * bool(gaps)

    @property
    def units_summary(self) -> str:
        problem = self.problem
        names = (problem.target, *column_names(self.formula))
        return ", ".join(
            f"{name} in {problem.units[name]}" for name in names if name in problem.units
        )

    @property
    def search_summary(self) -> str:
        last = self.cycles[-1]
        if self.typed:
            return "your formula"
        parts = [f"cycle {last.number}", last.stop, f"{last.seconds:.2f} s"]
        return " · ".join(part for part in parts if part)

    @property
    def r_squared_text(self) -> str:
        return r_squared_text(self.r_squared)

    @property
    def rmse_text(self) -> str:
        return significant(self.rmse, 3)

    @property
    def coefficients(self) -> pd.DataFrame:
        """A row for each constant: by name in a typed formula, and otherwise by its term."""
        rows: list[tuple[str, float, float | None]] = []
        for feature in () if self.typed else self.model.features:
            rows.append((repr(feature.term), feature.coefficient, feature.std_error))
            inner = {number.constant: number for number in free_numbers(feature.term)}
            for place, number in enumerate(inner.values(), 1):
                label = f"constant {place} in {LABEL.write(feature.term)}"
                rows.append((label, float(number.value), number.std_error))
        if self.typed:
            rows = [(c.name, c.value, c.std_error) for c in self.typed.constants]
        return pd.DataFrame(rows, columns=["term", "value", "std_error"])

    def predict(self, data: pd.DataFrame | Table) -> np.ndarray:
        """A value for each row: NaN where an input that is used has a gap or an unknown level."""
        columns, known = new_columns(self.problem, as_table(data), column_names(self.formula))
        return np.where(known, evaluate(self.formula, columns, len(known)), np.nan)

    def export(self, format: str = "text", multiply_out: bool = False, **options: Any) -> Any:
        """Text, or the bytes of a PNG. `options` are those of the format."""
        formula = self.multiplied_out() if multiply_out else self.formula
        return export(formula, self.problem, format, **options)

    def multiplied_out(self) -> Expr:
        """The same formula without brackets."""
        terms = multiplied_out(self.formula)
        sizes = [abs(c) * np.abs(self.problem.values(term)).max() for term, c in terms.items()]
        # What cancels leaves rounding error, and what nearly cancels needs more digits.
        spread = np.ptp(self.problem.y)
        digits = np.clip(np.ceil(np.log10(np.maximum(np.array(sizes) / spread, 1))) + 4, 4, 15)
        parts = zip(terms.items(), sizes, digits.astype(int).tolist(), strict=True)
        kept = [(term, Number(c, d)) for (term, c), size, d in parts if size > 1e-13 * spread]
        kept.sort(key=lambda part: degree(part[0]))
        return add(*(multiply(coefficient, term) for term, coefficient in kept))

    def prune(
        self, term: str | Expr, multiples: bool = False, within: Expr | None = None
    ) -> Result:
        """Take a term out and keep it out; with `multiples`, all that contains it too.

        A factor or summand of a law is cut out of it: of the term `within`, or the first it is in.
        """
        term, terms = self._term(term), self.model.terms
        if terms == [term] == [ONE]:
            raise PotguiError("The constant is all that is left. Add a term before pruning it.")
        if within is None and signature(term) not in map(signature, terms):
            within = next((other for other in terms if term in walk(other)), None)
        return self._cut(pruned(terms, term, multiples, within))

    def through_origin(self) -> Result:
        """Make the formula zero where its numeric inputs are, until the constant is restored."""
        return self._cut(through_origin(self.model.terms))

    def with_terms(self, terms: Sequence[Expr]) -> Result:
        """Another formula for the same rows, such as an alternative; pins and prunes hold."""
        return self._refitted(terms, self.steering)

    def _cut(self, cut: Cut) -> Result:
        pinned = tuple(other for other in self.steering.pinned if not cut.covers(other))
        steering = replace(self.steering, pinned=pinned, pruned=(*self.steering.pruned, cut))
        return self._refitted([*self.model.terms, *cut.remains], steering)

    def restore(self, term: str | Expr) -> Result:
        """Lift the ban on a pruned term, and put back what left with it; or a spent term."""
        key = signature(term := self._term(term))
        cuts = [ban for ban in self.steering.pruned if isinstance(ban, Cut)]
        lifted = [cut for cut in cuts if key in (signature(cut.term), signature(cut.part))]
        if not lifted and (spent := [t for t in self.model.spent if signature(t) == key]):
            return self._with_term(spent[0], [*self.model.terms, spent[0]], self.steering)
        if not lifted:
            raise PotguiError(f"{LABEL.write(term)} has not been pruned.")
        steering = replace(self.steering, pruned=tuple(cut for cut in cuts if cut not in lifted))
        remains = {signature(rest) for cut in lifted for rest in cut.remains}
        staying = [other for other in self.model.terms if signature(other) not in remains]
        return self._refitted([*staying, *(t for cut in lifted for t in cut.removed)], steering)

    def pin(self, term: str | Expr) -> Result:
        """Keep a term in through every search, adding it first if it is not in the formula."""
        key = signature(term := self._term(term))
        others = tuple(b for b in self.steering.pruned if b.multiples or signature(b.term) != key)
        for ban in others:
            if isinstance(ban, Origin) and ban.covers(term):
                raise PotguiError(f"{LABEL.write(term)} is not zero at the origin.")
            if ban.covers(term):
                raise PotguiError(
                    f"{LABEL.write(ban.term)} was pruned with all that contains it. "
                    "Restore it first."
                )
        term = next((other for other in self.model.terms if signature(other) == key), term)
        pinned = (*self.unpin(term).steering.pinned, term)
        steering = replace(self.steering, pinned=pinned, pruned=others)
        return self._with_term(term, self.model.terms, steering)

    def add(self, term: str | Expr) -> Result:
        """Put a typed term in. It is pinned, so that the next search keeps it."""
        key = signature(term := self._term(term))
        if same := [other for other in self.model.terms if signature(other) == key]:
            raise PotguiError(f"{LABEL.write(same[0])} is in the formula already.")
        term = centred_like(self.model.terms, term)
        result = self.pin(term)
        added = (*self.steering.added, term)
        return replace(result, steering=replace(result.steering, added=added))

    def unpin(self, term: str | Expr) -> Result:
        key = signature(self._term(term))
        pinned = tuple(other for other in self.steering.pinned if signature(other) != key)
        return replace(self, steering=replace(self.steering, pinned=pinned))

    def at_cycle(self, number: int) -> Result:
        """The result as it stood after that cycle."""
        return replace(self, model=self.cycles[number - 1].model, cycles=self.cycles[:number])

    def stopped(self) -> Result:
        """With its search marked as cut short by the user."""
        return replace(
            self, cycles=(*self.cycles[:-1], replace(self.cycles[-1], stop=Stop.STOPPED))
        )

    def _term(self, term: str | Expr) -> Expr:
        if not isinstance(term, str):
            return term
        known = [*self.model.terms, *(ban.term for ban in self.steering.pruned)]
        return matching(without_coefficient(self.problem.parse(term)), known)

    def _with_term(self, term: Expr, terms: Sequence[Expr], steering: Steering) -> Result:
        """Refitted, unless the new term then adds nothing."""
        result = self._refitted(terms, steering)
        if signature(term) not in map(signature, result.model.terms):
            raise collinear_error(term)
        return result

    def _refitted(self, terms: Sequence[Expr], steering: Steering) -> Result:
        terms = steering.applied_to(list(dict.fromkeys(terms)))
        terms = sorted(terms, key=lambda term: term != ONE) or steering.applied_to([ONE])
        if not terms:
            raise PotguiError("That would leave no formula. Restore the constant first.")
        if terms == self.model.terms:
            model = self.model
        else:
            model = refit(self.problem, terms, self.model.errors)
            model = replace(model, parents=self.model.parents)
        spent = dict.fromkeys([*self.model.spent, *model.spent])
        still_spent = tuple(t for t in spent if steering.allows(t) and t not in model.terms)
        if still_spent != model.spent:
            model = replace(model, spent=still_spent)
        typed = self.typed if model is self.model else None
        return replace(self, model=model, steering=steering, typed=typed)


def collinear_error(term: Expr) -> PotguiError:
    return PotguiError(
        f"{LABEL.write(term)} adds nothing: on these rows it is a combination of the other terms "
        "(collinear). Leave it or one of them out."
    )
