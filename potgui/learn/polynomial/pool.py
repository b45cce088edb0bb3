"""The candidates of one cycle."""

from __future__ import annotations

import numpy as np

from potgui.formula.tree import Expr
from potgui.learn.least_squares import standardised
from potgui.learn.polynomial import proposals
from potgui.learn.polynomial.space import Monomial, Rows
from potgui.learn.polynomial.span import Span

MOST_CELLS = 20_000_000  # candidates times rows, which bounds the memory
FEWEST_CANDIDATES = 24
NEIGHBOURS = 150
WIDE_NEIGHBOURS = 600  # after a cycle without gain, where they fit in:
CHEAP_CELLS = 120_000
FAR_TERMS = 12  # of each degree


class Pool:
    """The working model's terms and what is proposed for its residual, as one span."""

    def __init__(
        self, rows: Rows, working: list[Monomial], runners_up: list[Monomial], wide: bool
    ) -> None:
        space, problem = rows.space, rows.problem
        columns = rows.unit_columns(working)
        residual = Span.of(columns, tuple(range(len(working))), problem.response).residual
        pull = residual * problem.root_weights
        pull = (pull / (np.abs(pull).max() + 1e-300)).astype(np.float32)

        of_inputs = proposals.potentials(rows.standard_squares[: space.input_count], residual)
        self.potentials: dict[Expr, float] = dict(
            zip(space.atoms, of_inputs.tolist(), strict=False)
        )
        if products := [i for i, monomial in enumerate(working) if len(monomial) > 1]:
            squares = standardised(standardised(columns[products]) ** 2)
            for i, potential in zip(products, proposals.potentials(squares, residual), strict=True):
                self.potentials[space.term(working[i])] = float(potential)

        room = max(MOST_CELLS // len(problem), FEWEST_CANDIDATES)
        stems = proposals.stems_of(working)
        count = NEIGHBOURS + 4 * len(working)
        if wide:
            count = max(count, min(WIDE_NEIGHBOURS, CHEAP_CELLS // len(problem)))
        near = proposals.neighbours(rows, stems, pull, min(count, room // 2))
        reach = proposals.wide_reach(rows) if wide else proposals.USUAL_REACH
        ranking = np.argsort(-of_inputs, kind="stable")
        far = proposals.far_terms(rows, ranking, pull, reach, FAR_TERMS) if len(ranking) else []
        if space.shift_of:
            far += [tuple(sorted(space.shift_of.get(place, place) for place in m)) for m in far]
        crossed = proposals.crossings(working) if wide else []
        offered = [*near, *stems, *runners_up, *far, *proposals.divisors(far), *crossed]
        chosen = dict.fromkeys([*working, *space.allowed(dict.fromkeys(offered))[:room]])

        self.rows = rows
        self.monomials = sorted(chosen, key=len, reverse=True)
        members = tuple(map(self.monomials.index, working))
        self.span = Span.of(rows.unit_columns(self.monomials), members, problem.response)

    def members(self, span: Span) -> list[Monomial]:
        return [self.monomials[place] for place in span.members]

    def beyond(self, span: Span) -> np.ndarray:
        """The span's basis, a little outside the rows."""
        return span.inverse.T @ np.array(list(map(self.rows.beyond, self.members(span))))

    def best(self, span: Span, count: int) -> dict[Monomial, float]:
        """The best candidates, with the share of the error that each would remove."""
        shares = np.minimum(span.gains() / (span.rss + 1e-300), 1)
        best = np.argsort(-shares, kind="stable")[:count].tolist()
        return {self.monomials[place]: float(shares[place]) for place in best if shares[place] > 0}
