"""Baselines that search for nothing: one regression on a fixed set of products."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from potgui.errors import PotguiError
from potgui.formula.algebra import degree
from potgui.formula.tree import ONE, Expr, multiply
from potgui.learn.least_squares import weighted_columns
from potgui.learn.paper.features import varying_inputs
from potgui.learn.paper.ratings import potential_rating, squared_errors
from potgui.learn.paper.selection import full_model
from potgui.learn.records import Cycle, Stop
from potgui.learn.task import Task

MOST_COLUMNS = 2000  # the regression is one step that cannot be stopped, and takes seconds here
MOST_CELLS = 50_000_000  # 400 MB, and the regression holds three copies


def expansion(task: Task) -> Iterator[Cycle]:
    problem, method, highest = task.problem, task.settings.method, task.settings.expansion_degree
    inputs = varying_inputs(task)
    check_size(method, len(inputs), highest, len(problem))
    terms = task.steering.applied_to(expanded(method, inputs, highest))
    model = full_model(task, terms)
    fitted = {feature.term: feature.coefficient for feature in model.features}
    cycle = Cycle(
        model,
        len(problem) * model.unexplained,
        {term: fitted.get(term, 0) for term in terms},
        new_terms=tuple(term for term in terms if degree(term) > 1),
        stop=Stop.EXACT,
    )
    if model.unexplained > task.exact:
        ratings = potential_rating(
            weighted_columns(problem, inputs)[0], squared_errors(problem, model)
        )
        potentials = dict(zip(inputs, ratings.tolist(), strict=True))
        cycle = replace(cycle, potentials=potentials, stop=Stop.EXPANDED)
    yield cycle


def expanded(method: str, inputs: Sequence[Expr], highest: int) -> list[Expr]:
    """The constant, then degree by degree every product of inputs from one group."""
    groups = [[inputs[place] for place in group] for group in _groups(method, len(inputs))]
    products = (
        multiply(*chosen)
        for times in range(2, highest + 1)
        for group in groups
        for chosen in combinations_with_replacement(group, times)
    )
    return [ONE, *inputs, *products]


def check_size(method: str, inputs: int, highest: int, rows: int) -> int:
    """The number of columns, counted without building them. Raises if they are too many."""
    groups = _groups(method, inputs)
    columns = 1 + sum(math.comb(len(group) + highest, highest) - 1 for group in groups)
    for is_over, limit in (
        (columns > rows, f"more than the {rows:,} rows can settle"),
        (columns > MOST_COLUMNS, f"and the limit is {MOST_COLUMNS:,}"),
        (columns * rows > MOST_CELLS, f"too many to hold for {rows:,} rows"),
    ):
        if is_over:
            raise PotguiError(
                f"This expansion of {inputs:,} inputs to degree {highest} has {columns:,} columns, "
                f"{limit}. Lower the degree, or use fewer inputs."
            )
    return columns


def _groups(method: str, inputs: int) -> list[Sequence[int]]:
    """The places of the inputs that are multiplied with one another."""
    if method == "full":
        return [range(inputs)]
    half = inputs // 2 if method == "binomial" else 0
    pairs = ((place, half + place) for place in range(half))
    return [*pairs, *((place,) for place in range(2 * half, inputs))]
