"""The target, and what each column is for."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
)

from potgui.data.edits import SetRole
from potgui.data.roles import Role
from potgui.gui import theme
from potgui.gui.document import Document
from potgui.gui.widgets import (
    STRETCH,
    Label,
    Panel,
    RoomyRows,
    column,
    described,
    row,
    tool,
    tooltip,
)
from potgui.wording import with_unit

FILTER_FROM = 20  # columns
NAME, ROLE = range(2)
ROLE_TIPS = {
    Role.TARGET: "The column that the formula explains.",
    Role.INPUT: "The formula may use it.",
    Role.CATEGORY: "Its values are labels, such as batches; each can have its own effect.",
    Role.WEIGHT: "Rows with a larger weight count for more.",
    Role.DEVIATION: "The uncertainty of the target in each row; precise rows count for more.",
    Role.IGNORED: "Left out of the fit.",
}


class ColumnsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.target = described(QComboBox(), ROLE_TIPS[Role.TARGET], name="Target")
        self.target.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.target.setPlaceholderText("Choose a column")
        self.target.activated.connect(
            lambda place: self._set((self.target.itemData(place),), Role.TARGET)
        )
        self.filter = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        self.filter.textChanged.connect(self._apply_filter)
        self.list = described(QTreeWidget(), name="Columns")
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setItemDelegate(RoomyRows(self))
        self.list.setHeaderLabels(["Column", "Role"])
        self.list.headerItem().setToolTip(NAME, "Tick the columns that the fit may use.")
        self.list.headerItem().setToolTip(ROLE, "Click a role to change it.")
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda at: self._offer_roles(self.list.viewport().mapToGlobal(at))
        )
        self.list.itemClicked.connect(self._clicked)
        self.list.itemChanged.connect(self._ticked)
        self.all = tool("All", "Use every listed column of numbers as an input.")
        self.none = tool("None", "Ignore every listed input.")
        self.all.clicked.connect(partial(self._set_listed, Role.INPUT))
        self.none.clicked.connect(partial(self._set_listed, Role.IGNORED))
        heading = row(Label("Inputs", bold=True), STRETCH, self.all, self.none, spacing=0)
        self.setLayout(
            column(
                Label("Target", bold=True), self.target, heading, self.filter, self.list, spacing=4
            )
        )

    def sources(self) -> tuple[object, ...]:
        return self.document.data, self.document.notice

    def refresh(self) -> None:
        if (data := self.document.data) is None:
            return
        table, roles = data.table, data.roles
        self.target.clear()
        for name, dtype in table.frame.dtypes.items():
            if dtype.kind != "O":
                self.target.addItem(with_unit(str(name), table.units.get(str(name))), name)
        self.target.setCurrentIndex(self.target.findData(roles.target))

        names = [name for name in roles.of if name != roles.target]
        self.list.blockSignals(True)
        if names != [item.data(NAME, Qt.ItemDataRole.UserRole) for item in self._items()]:
            self.list.clear()
            self.list.addTopLevelItems([QTreeWidgetItem() for _ in names])
        colours = {False: theme.ink(), True: theme.muted()}
        for item, name in zip(self._items(), names, strict=True):
            role, label = roles.of[name], with_unit(name, table.units.get(name))
            reason = (
                f"Ignored: {roles.reasons[name]}." if name in roles.reasons else ROLE_TIPS[role]
            )
            item.setData(NAME, Qt.ItemDataRole.UserRole, name)
            item.setText(NAME, " ".join(label.split()))
            item.setText(ROLE, ("std dev" if role is Role.DEVIATION else role) + " ▾")
            item.setCheckState(
                NAME, Qt.CheckState.Unchecked if role is Role.IGNORED else Qt.CheckState.Checked
            )
            item.setForeground(NAME, colours[role is Role.IGNORED])
            item.setForeground(ROLE, colours[True])
            for place in (NAME, ROLE):
                item.setToolTip(place, tooltip(f"{label}\n{reason}"))
        self.list.blockSignals(False)
        widths = map(self.fontMetrics().horizontalAdvance, {i.text(ROLE) for i in self._items()})
        self.list.header().resizeSection(ROLE, max(widths, default=40) + 12)
        self.filter.setVisible(len(names) >= FILTER_FROM)
        self._apply_filter()

    def _items(self) -> list[QTreeWidgetItem]:
        items = map(self.list.topLevelItem, range(self.list.topLevelItemCount()))
        return [item for item in items if item]

    def _apply_filter(self) -> None:
        wanted = "" if self.filter.isHidden() else self.filter.text().casefold()
        for item in self._items():
            item.setHidden(wanted not in item.text(NAME).casefold())

    def _clicked(self, item: QTreeWidgetItem, place: int) -> None:
        if place == ROLE:
            self._offer_roles(QCursor.pos())

    def _ticked(self, item: QTreeWidgetItem) -> None:
        role = Role.INPUT if item.checkState(NAME) is Qt.CheckState.Checked else Role.IGNORED
        self._set(_names(self.list.selectedItems() if item.isSelected() else [item]), role)

    def _set_listed(self, role: Role) -> None:
        data = self.document.data
        assert data
        listed = _names([item for item in self._items() if not item.isHidden()])
        if role is Role.IGNORED:
            changing = data.roles.having(Role.INPUT, Role.CATEGORY)
        else:
            changing = [
                n
                for n in data.roles.having(Role.IGNORED)
                if data.table.frame[n].dtype.kind in "fiub"
            ]
        self._set(tuple(set(listed) & set(changing)), role)

    def _offer_roles(self, position: QPoint) -> None:
        if names := _names(self.list.selectedItems()):
            role_menu(self, self.document, names).popup(position)

    def _set(self, names: tuple[str, ...], role: Role) -> None:
        data = self.document.data
        if data and any(data.roles.of[name] is not role for name in names):
            self.document.edit_data(SetRole(names, role))


def role_menu(parent: Panel, document: Document, names: tuple[str, ...]) -> QMenu:
    assert document.data
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for role, tip in ROLE_TIPS.items():
        action = menu.addAction(role.capitalize())
        action.setToolTip(tip)
        action.setCheckable(True)
        action.setChecked(all(document.data.roles.of[name] is role for name in names))
        action.setEnabled(len(names) == 1 or role in (Role.INPUT, Role.CATEGORY, Role.IGNORED))
        action.triggered.connect(
            lambda _=False, role=role: document.edit_data(SetRole(names, role))
        )
    return menu


def _names(items: list[QTreeWidgetItem]) -> tuple[str, ...]:
    return tuple(item.data(NAME, Qt.ItemDataRole.UserRole) for item in items)
