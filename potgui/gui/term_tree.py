"""The tree of terms: each feature over those that it was made from."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from potgui.formula.printing import LABEL, rounded
from potgui.formula.tree import ONE, Expr, Number, Product, column_names, operands
from potgui.gui import theme
from potgui.gui.widgets import RoomyRows, tooltip
from potgui.learn.origin import Origin
from potgui.learn.pruning import Cut
from potgui.result import Result
from potgui.wording import in_order

TERM = Qt.ItemDataRole.UserRole
SHARE = Qt.ItemDataRole.UserRole + 1
NAME, COEFFICIENT, IMPORTANCE, STABILITY = range(4)
Indicator = QTreeWidgetItem.ChildIndicatorPolicy
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
OPEN_UP_TO = 4  # terms; a longer formula starts folded


def term_label(term: Expr) -> str:
    return "constant" if term == ONE else in_order(" ".join(LABEL.write(term).split()))


class TermTree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Terms")
        self.setHeaderLabels(["Term", "Coefficient", "Worth", "Stable"])
        self.headerItem().setToolTip(NAME, "Open a term to see the two that it was made from.")
        self.headerItem().setToolTip(
            COEFFICIENT, "What the term is multiplied by, in your own units."
        )
        self.headerItem().setToolTip(
            IMPORTANCE, "Importance: the R² that pruning the term would lose."
        )
        self.headerItem().setToolTip(
            STABILITY, "Stability: how often the search finds the term again on resampled rows."
        )
        self.setItemDelegate(RoomyRows(self))
        self.setItemDelegateForColumn(IMPORTANCE, _BarDelegate(self))
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(46)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(COEFFICIENT, QHeaderView.ResizeMode.ResizeToContents)
        header.resizeSection(IMPORTANCE, 46)
        header.resizeSection(STABILITY, 50)
        self._opened: dict[object, bool] = {}
        self._rows: _Rows
        self.itemExpanded.connect(self._fill)
        self.itemExpanded.connect(self._remember)
        self.itemCollapsed.connect(self._remember)

    @property
    def term(self) -> Expr | None:
        """The first that is selected."""
        return next((term for term, _ in self.chosen), None)

    @property
    def chosen(self) -> list[tuple[Expr, Expr]]:
        """The selected terms, each with the outermost term above it."""
        items = (item for item in self.selectedItems() if item.data(NAME, TERM) is not None)
        return [(item.data(NAME, TERM), _host(item)) for item in items]

    def show_result(self, result: Result | None) -> None:
        selected, scrolled = self.term, self.verticalScrollBar().value()
        self.clear()
        if result is None:
            self._opened.clear()
            return
        self._rows = rows = _Rows(result)
        items = [rows.item(term) for term in result.model.terms]
        for title, tip, members in (
            (
                "Spent",
                "Built on the way, but adding nothing to the formula.",
                [rows.item(t) for t in result.model.spent],
            ),
            ("Pruned", "Kept out of every search until you restore them.", rows.pruned()),
        ):
            if members:
                group = QTreeWidgetItem([f"{title} ({len(members)})"])
                group.setToolTip(NAME, tip)
                group.setForeground(NAME, theme.muted())
                group.addChildren(members)
                items.append(group)
        self.addTopLevelItems(items)
        self.blockSignals(True)
        for item in items:
            is_short = (
                item.data(NAME, TERM) is not None and len(result.model.features) <= OPEN_UP_TO
            )
            item.setExpanded(self._opened.get(_key(item), is_short or _key(item) == "Pruned"))
            if item.isExpanded():
                self._fill(item)
        self.blockSignals(False)
        self.select(selected)
        self.verticalScrollBar().setValue(scrolled)

    def show_stability(self, shares: Mapping[Expr, float]) -> None:
        for place in range(self.topLevelItemCount()):
            if item := self.topLevelItem(place):
                share = shares.get(item.data(NAME, TERM))
                item.setText(STABILITY, "" if share is None else f"{share:.0%}")
                item.setTextAlignment(STABILITY, RIGHT)

    def select(self, term: Expr | None) -> None:
        """Among the formula's terms, or else the spent and pruned ones."""
        tops = [self.topLevelItem(i) for i in range(self.topLevelItemCount())]
        groups = [top for top in tops if top and top.data(NAME, TERM) is None]
        for item in [
            *tops,
            *(group.child(i) for group in groups for i in range(group.childCount())),
        ]:
            if item and term is not None and item.data(NAME, TERM) == term:
                self.setCurrentItem(item)
                return

    def _fill(self, item: QTreeWidgetItem) -> None:
        """Parts are made when a term is opened, since a long formula has thousands."""
        if not item.childCount():
            item.addChildren(self._rows.parts(item.data(NAME, TERM)))

    def _remember(self, item: QTreeWidgetItem) -> None:
        if item.parent() is None:
            self._opened[_key(item)] = item.isExpanded()


def _host(item: QTreeWidgetItem) -> Expr:
    while (above := item.parent()) and above.data(NAME, TERM) is not None:
        item = above
    return item.data(NAME, TERM)


def _key(item: QTreeWidgetItem) -> object:
    return item.data(NAME, TERM) or item.text(NAME).split()[0]


class _Rows:
    """Makes the tree's items for one result."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.features = {feature.term: feature for feature in result.model.features}
        self.spent = set(result.model.spent)
        varying = [f.importance for f in result.model.features if f.term != ONE]
        self.most = max(varying, default=0) or 1
        self.pin = theme.icon("pin") if result.steering.pinned else None

    def item(self, term: Expr, is_part: bool = False) -> QTreeWidgetItem:
        steering = self.result.steering
        item = QTreeWidgetItem([label := term_label(term)])
        item.setData(NAME, TERM, term)
        item.setToolTip(NAME, tooltip(label))
        item.setTextAlignment(COEFFICIENT, RIGHT)
        if (feature := self.features.get(term)) and not is_part:
            item.setText(
                COEFFICIENT,
                rounded(Number(feature.coefficient, min(feature.digits, 6))).replace("-", "−"),
            )
            item.setToolTip(COEFFICIENT, repr(feature.coefficient))
            item.setToolTip(IMPORTANCE, f"Pruning it would lose {feature.importance:.3g} of R².")
            if term != ONE:
                item.setData(IMPORTANCE, SHARE, feature.importance / self.most)
            if self.pin and steering.is_pinned(term):
                item.setIcon(NAME, self.pin)
        elif not steering.allows(term):
            item.setText(COEFFICIENT, "pruned")
        elif term in self.spent:
            item.setText(COEFFICIENT, "spent")
        if is_part or not feature:
            for place in (NAME, COEFFICIENT):
                item.setForeground(place, theme.muted())
        if self._parts(term):
            item.setChildIndicatorPolicy(Indicator.ShowIndicator)
        return item

    def parts(self, term: Expr) -> list[QTreeWidgetItem]:
        return [self.item(part, is_part=True) for part in self._parts(term)]

    def pruned(self) -> list[QTreeWidgetItem]:
        items = []
        for ban in self.result.steering.pruned:
            items.append(item := self.item(ban.term))
            item.setChildIndicatorPolicy(Indicator.DontShowIndicator)
            item.setText(COEFFICIENT, "")
            if isinstance(ban, Origin):
                item.setText(NAME, "all that is not zero at the origin")
            elif isinstance(ban, Cut) and ban.part != ban.term:
                item.setText(NAME, f"{term_label(ban.part)} from {item.text(NAME)}")
            elif ban.multiples:
                item.setText(NAME, f"all with {item.text(NAME)}")
        return items

    def _parts(self, term: Expr) -> list[Expr]:
        if term in self.result.model.parents:
            return list(self.result.model.parents[term])
        parts = [part for part in operands(term) if column_names(part)]
        is_leaf = len(parts) == 1 and not operands(parts[0]) and not isinstance(term, Product)
        return [] if is_leaf else parts


class _BarDelegate(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        if (share := index.data(SHARE)) is not None:
            track = QRectF(option.rect).adjusted(4, 6, -4, -6)
            painter.fillRect(track.adjusted(-1, -1, 1, 1), theme.ink(0.1))  # it shows when selected
            track.setWidth(max(1, share * track.width()))
            painter.fillRect(track, theme.accent())
