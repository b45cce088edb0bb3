"""The report's HTML and its style. Every function here escapes the text that it is given."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from potgui.wording import in_order

# The policy makes a browser refuse scripts and outside resources, whatever the page holds.
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
@page { margin: 18mm }
html { background: white; color: #111; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; margin: 0 }
h2 { font-size: 1.15rem; margin: 1.8rem 0 .5rem; break-after: avoid }
p, ul { margin: .5rem 0 }
.quiet, figcaption { color: #555; font-size: .9rem }
.formula { display: flex; flex-wrap: wrap; align-items: baseline; gap: .4em 0; margin: .8rem 0;
  font-size: 1.3rem }
math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", math, serif }
table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .18rem 1.2rem .18rem 0; text-align: left; vertical-align: top }
thead th { border-bottom: 1px solid #777 }
tbody th { font-weight: normal; color: #555; white-space: nowrap }
.number { text-align: right; white-space: nowrap }
.figures { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem 1.5rem }
figure { margin: 0 }
figure, tr, .short { break-inside: avoid }
@media print { html { font-size: 10pt } body { max-width: none; margin: 0; padding: 0 } }
</style>
"""


def escape(text: str) -> str:
    return html.escape(in_order(text))


def page(title: str, parts: Iterable[str]) -> str:
    """The parts are HTML already."""
    body = "\n".join([f"<h1>{escape(title)}</h1>", *parts])
    return f"{_HEAD}<title>{escape(title)}</title>\n<body>\n{body}\n</body>\n</html>\n"


def section(title: str, *parts: str) -> str:
    """The parts are HTML already. Nothing, if they are all empty."""
    body = "\n".join(filter(None, parts))
    return body and f'<section class="short">\n<h2>{escape(title)}</h2>\n{body}\n</section>'


def paragraph(text: str, quiet: bool = False) -> str:
    style = ' class="quiet"' * quiet
    return text and f"<p{style}>{escape(text)}</p>"


def bullets(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return items and f"<ul>{items}</ul>"


def facts(rows: Mapping[str, str]) -> str:
    """Names and values, without the names that have none."""
    lines = (f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in rows.items() if v)
    return f"<table><tbody>{''.join(lines)}</tbody></table>"


def table(columns: Mapping[str, Sequence[str]], words: Sequence[str]) -> str:
    """The columns that are not `words` hold numbers. An empty column is left out."""
    columns = {title: cells for title, cells in columns.items() if any(cells)}

    def cell(tag: str, title: str, text: str) -> str:
        if title in words:
            return f"<{tag}>{escape(text)}</{tag}>"
        signed = text.replace("-", "−") if tag == "td" else text
        return f'<{tag} class="number">{escape(signed)}</{tag}>'

    def line(tag: str, texts: Iterable[str]) -> str:
        return f"<tr>{''.join(map(partial(cell, tag), columns, texts))}</tr>"

    body = "\n".join(line("td", texts) for texts in zip(*columns.values(), strict=True))
    return body and f"<table><thead>{line('th', columns)}</thead><tbody>\n{body}\n</tbody></table>"


def formula(pieces: Iterable[str]) -> str:
    """The pieces are MathML. A line may break between them."""
    inner = "".join(f'<math displaystyle="true">{piece}</math>' for piece in pieces)
    return f'<div class="formula">{inner}</div>'


def figures(drawings: Iterable[tuple[str, str]]) -> str:
    """Captions, with drawings that are SVG already."""
    inner = "\n".join(
        f"<figure>{svg}<figcaption>{escape(caption)}</figcaption></figure>"
        for caption, svg in drawings
    )
    return f'<div class="figures">{inner}</div>'
