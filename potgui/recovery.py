"""A found formula against the one that a simulated target came from."""

from __future__ import annotations

from dataclasses import dataclass

from potgui.formula.algebra import multiplied_out, signature, without_coefficient
from potgui.formula.tree import Expr, summands
from potgui.result import Result


@dataclass(frozen=True)
class Recovery:
    found: tuple[Expr, ...]
    missed: tuple[Expr, ...]
    added: tuple[Expr, ...]


def compare(result: Result, truth: Expr) -> Recovery:
    """Term by term, with both multiplied out."""
    true = {signature(term): term for term, size in multiplied_out(truth).items() if size}
    fitted = {signature(t): t for t in map(without_coefficient, summands(result.multiplied_out()))}
    return Recovery(
        found=tuple(term for key, term in true.items() if key in fitted),
        missed=tuple(term for key, term in true.items() if key not in fitted),
        added=tuple(term for key, term in fitted.items() if key not in true),
    )
