"""Bringing a table into the document and saving one, off the window's thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from potgui.data.dataset import Dataset, Edit
from potgui.data.examples import Example
from potgui.data.reading import read_table, read_text
from potgui.data.table import AmbiguousFile, Question
from potgui.data.writing import write_csv
from potgui.gui.document import Document
from potgui.gui.jobs import Progress
from potgui.gui.notice import Notice


def open_files(document: Document, paths: Sequence[Path], **options: Any) -> None:
    def read(progress: Progress) -> Dataset:
        return Dataset.of(read_table(paths, progress=progress, **options))

    read_or_ask(
        document, read, document.show_table, partial(open_files, document, paths, **options)
    )


def paste(document: Document, text: str, **options: Any) -> None:
    def read(progress: Progress) -> Dataset:
        return replace(Dataset.of(read_text(text, progress=progress, **options)), pasted=text)

    read_or_ask(document, read, document.show_table, partial(paste, document, text, **options))


def reread(document: Document, **changes: Any) -> None:
    """Read the source again, perhaps in another way, keeping the roles and edits."""
    data = document.data
    assert data and data.source.reading
    if "sheet" in changes:  # another sheet is another table
        open_files(document, data.source.reading.paths, **changes)
        return

    def show(reloaded: tuple[Dataset, list[Edit]]) -> None:
        fresh, dropped = reloaded
        document.commit("reload", replace(document.workspace, data=fresh))
        if labels := ", ".join(dict.fromkeys(edit.label for edit in dropped)):
            text = f"Some rows or columns have changed, so these edits no longer apply: {labels}."
            document.tell(Notice(text, {"Undo": document.undo}))

    read_or_ask(
        document, partial(data.reloaded, **changes), show, partial(reread, document, **changes)
    )


def open_example(document: Document, example: Example) -> None:
    show = partial(document.show_table, method=example.method, hint=example.hint)
    document.work(lambda _: example.dataset(), show)


def save_table(document: Document, path: Path, replace: bool) -> None:
    data = document.data
    assert data

    def saved(_: None) -> None:
        document.done.emit(f"Saved {path.name}.")
        if count := len(data.excluded):
            document.tell(Notice(f"Saved {path.name} without the excluded rows ({count:,})."))

    document.work(lambda _: write_csv(data.table, path, data.excluded, replace), saved)


def asking(question: Question, again: Callable[..., None]) -> Notice:
    """The question, with a button for each answer that reads again with it."""
    answers = question.choices.items()
    return Notice(
        question.text, {say: partial(again, **{question.option: value}) for value, say in answers}
    )


def read_or_ask(
    document: Document,
    read: Callable[[Progress], object],
    show: Callable[[Any], None],
    again: Callable[..., None],
) -> None:
    def attempt(progress: Progress) -> Callable[[], None]:
        try:
            return partial(show, read(progress))
        except AmbiguousFile as doubt:
            return partial(document.tell, asking(doubt.question, again))

    document.work(attempt, lambda outcome: outcome())
