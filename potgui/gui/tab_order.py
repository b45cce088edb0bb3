"""The Tab key's path. Qt's own is the order of making, and pages are made when first looked at."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget


def follow_layout(whole: QWidget) -> None:
    for stop, following in pairwise(list(_stops(whole))):
        QWidget.setTabOrder(stop, following)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if not widget.isVisible():
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
        return
    if layout := widget.layout():
        parts = list(_laid_out(layout))
    else:
        parts = [child for child in widget.children() if isinstance(child, QWidget)]
        parts.sort(key=lambda part: (part.y(), part.x()))
    for part in parts:
        yield from _stops(part)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from _laid_out(inner)
