"""The pages of docs/, as the HTML that the Help window shows."""

from __future__ import annotations

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from potgui.gui.shipped import DOCS

FIRST_PAGES = ("tutorial", "window", "files")
LAST_PAGES = ("package", "install", "architecture")  # the others stand between, by name


def titles() -> dict[str, str]:
    """Each page's title by its file's stem, in reading order."""
    others = {path.stem for path in DOCS.glob("*.md")} - {*FIRST_PAGES, *LAST_PAGES}
    stems = (*FIRST_PAGES, *sorted(others), *LAST_PAGES)
    return {stem: _markdown(stem).partition("\n")[0].lstrip("# ") for stem in stems}


def page_html(stem: str) -> str:
    parser = MarkdownIt("js-default")  # with tables, and without raw HTML
    tokens = parser.parse(_markdown(stem))
    for opening, inside in pairwise(tokens):
        if opening.type == "heading_open":
            opening.attrSet("id", _anchor(inside.content))
        elif opening.type == "paragraph_open" and _is_picture(inside):
            opening.attrSet("class", "picture")
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html.replace("\n</code></pre>", "</code></pre>")  # Qt would show an empty last line


def _markdown(stem: str) -> str:
    return (DOCS / f"{stem}.md").read_text(encoding="utf-8")


def _anchor(heading: str) -> str:
    """As GitHub names it, so that one link serves both."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _is_picture(paragraph: Token) -> bool:
    return [child.type for child in paragraph.children or ()] == ["image"]
