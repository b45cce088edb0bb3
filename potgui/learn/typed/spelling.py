"""Names in a typed model that would be fitted as constants, but were probably meant otherwise."""

from __future__ import annotations

import re
from difflib import get_close_matches

from potgui.errors import PotguiError
from potgui.formula.tree import Column, Expr, Product, as_power, column_names, walk
from potgui.learn.problem import Problem
from potgui.wording import listed

_SYMBOL = re.compile(r"[^\W\d_]\d*")  # as k or b2


def check_spelling(text: str, formula: Expr, problem: Problem) -> None:
    used = [name for name in column_names(formula) if name in problem.columns]
    constants = [name for name in column_names(formula) if name not in used]
    inputs = [name for name in problem.table.frame.columns if name != problem.target]
    for name in constants:
        for column in filter(str.isidentifier, used or inputs):
            front = name.removesuffix(column)
            is_joined = front != name and (front in constants or _SYMBOL.fullmatch(front))
            if is_joined and not _multiplies(formula, name, column):
                raise _joined_error(text, front, column)
    if used:
        return
    by_folded = {name.casefold(): name for name in problem.table.frame.columns}
    for name in constants:
        for near in get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.8):
            raise PotguiError(
                f"The formula has no column. By “{name}”, did you mean “{by_folded[near]}”?"
            )
    if len(constants) > 1:
        raise PotguiError(f"The formula has no column. Use one of {listed(inputs)}.")


def _multiplies(formula: Expr, name: str, column: str) -> bool:
    """In bx*x, the name only says whose slope it is."""
    products = (node.factors for node in walk(formula) if isinstance(node, Product))
    bases = ({as_power(factor)[0] for factor in factors} for factors in products)
    return any({Column(name), Column(column)} <= own for own in bases)


def _joined_error(text: str, front: str, column: str) -> PotguiError:
    name, meant = front + column, f"{front}*{column}"
    if re.search(rf"(\^|\*\*|/)[\s−-]*{re.escape(name)}", text):
        meant = f"({meant})"
    return PotguiError(
        f"By “{name}”, did you mean {meant}? If it is one constant, call it {front}_{column}."
    )
