"""Whether all the rows of a long table call for another polynomial than a sample did."""

from __future__ import annotations

import math

import numpy as np

from potgui.formula.tree import ONE
from potgui.learn.polynomial.proposals import stems_of
from potgui.learn.polynomial.space import Monomial, Rows
from potgui.learn.polynomial.span import Span
from potgui.learn.records import Model

BLOCK_CELLS = 500_000  # atoms times rows at a time, so that the table is never copied
INDEPENDENT = 1e-9  # of a squared length; differences of sums lose what is smaller


def has_more_to_show(sample: Rows, members: list[Monomial], model: Model) -> bool:
    """Whether a term fails to pay on all rows, or a neighbour would. `model` is fitted to all.

    Only the neighbours' pull on the error needs every row. Their geometry is the sample's.
    """
    space = sample.space
    problem, stems = space.task.problem, stems_of(members)
    error = problem.errors(problem.values(model.formula))
    pull, pulls = error * problem.root_weights, np.zeros((len(stems), len(sample.values)))
    height = BLOCK_CELLS // len(sample.values) + 1
    for start in range(0, len(problem), height):
        space.task.checkpoint()
        block = np.arange(start, min(start + height, len(problem)))
        rows = Rows(space, problem.only(block))
        pulls += (rows.products(stems) * pull[block]) @ rows.values.T

    weighted = sample.products(stems) * sample.problem.root_weights
    span = Span.of(
        sample.unit_columns(members), tuple(range(len(members))), sample.problem.response
    )
    lengths = np.square(weighted) @ np.square(sample.values).T
    inside = sum(np.square((weighted * direction) @ sample.values.T) for direction in span.basis)
    off = np.maximum(lengths - inside, INDEPENDENT * lengths) * len(problem) / len(sample.problem)

    cost = 1.5 * math.log(len(problem)) + 2 * math.log(pulls.size)
    worth = cost * model.unexplained / len(problem)  # as a share of the target's variance
    is_spare = any(f.importance < worth for f in model.features if f.term != ONE)
    return is_spare or bool((np.square(pulls) > worth * problem.total * off).any())
