"""Column names as valid, distinct identifiers."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable

PYTHON_KEYWORDS = {*keyword.kwlist, "__debug__"}
LONGEST_STEM = 56  # with a count after it, within the 63 characters that MATLAB and C tell apart


def identifiers(
    names: Iterable[str], reserved: Collection[str], spell: Callable[[str], str]
) -> dict[str, str]:
    """A name that is already a free identifier keeps its spelling."""
    taken = set(reserved)
    spelled = {name: spell(name) for name in names}
    chosen: dict[str, str] = {}
    for name in sorted(spelled, key=lambda name: spelled[name] != name):
        identifier, count = spelled[name], 1
        while identifier in taken:
            count += 1
            identifier = f"{spelled[name]}_{count}"
        taken.add(identifier)
        chosen[name] = identifier
    return {name: chosen[name] for name in spelled}


def in_python(name: str) -> str:
    # Python folds names this way, so µ and μ would be one argument.
    folded = unicodedata.normalize("NFKC", name)
    spaced = "".join(
        c if f"_{c}".isidentifier() and (c.isalnum() or c == "_") else " " for c in folded
    )
    joined = "_".join(spaced.split())
    return joined if joined.isidentifier() else f"x_{joined}".rstrip("_")


def in_ascii(name: str) -> str:
    """A letter, then letters, digits and single underscores: valid in every other language."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    joined = "_".join(re.findall("[A-Za-z0-9]+", "".join(greek_name(c) or c for c in letters)))
    return (joined if joined[:1].isalpha() else f"x_{joined}")[:LONGEST_STEM].rstrip("_")


def greek_name(letter: str) -> str | None:
    """theta for θ, and Delta for Δ."""
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if not found:
        return None
    word = found[2].lower().replace("lamda", "lambda")
    return word if found[1] == "SMALL" else word.title()
