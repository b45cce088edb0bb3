"""Column names as valid, distinct identifiers."""

from __future__ import annotations

import keyword
import unicodedata
from collections.abc import Collection, Iterable


def identifiers(names: Iterable[str], reserved: Collection[str]) -> dict[str, str]:
    """A name that is already a free identifier keeps its spelling."""
    taken = {*reserved, *keyword.kwlist, "__debug__"}
    cleaned = {name: _cleaned(name) for name in names}
    chosen: dict[str, str] = {}
    for name in sorted(cleaned, key=lambda name: cleaned[name] != name):
        identifier, count = cleaned[name], 1
        while identifier in taken:
            count += 1
            identifier = f"{cleaned[name]}_{count}"
        taken.add(identifier)
        chosen[name] = identifier
    return {name: chosen[name] for name in cleaned}


def _cleaned(name: str) -> str:
    # Python folds names this way, so µ and μ would be one argument.
    folded = unicodedata.normalize("NFKC", name)
    spaced = "".join(
        c if f"_{c}".isidentifier() and (c.isalnum() or c == "_") else " " for c in folded
    )
    joined = "_".join(spaced.split())
    return joined if joined.isidentifier() else f"x_{joined}".rstrip("_")
