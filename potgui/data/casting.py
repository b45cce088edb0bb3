"""Giving columns the roles that a caller of the package or the command names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from potgui.data.dataset import Dataset, sentinel_doubt, sentinels_in
from potgui.data.reading.units import split_unit
from potgui.data.roles import Role, Roles, guess_roles
from potgui.data.table import Table, as_table, is_text
from potgui.errors import PotguiError
from potgui.lazy import pd


def as_dataset(data: pd.DataFrame | Table | Dataset) -> Dataset:
    """A table gets no roles yet. Only one that was read is searched for sentinels."""
    if isinstance(data, Dataset):
        return data
    table = as_table(data)
    return Dataset(table, table, Roles({}), sentinels=sentinels_in(table) if table.reading else {})


def cast(
    data: Dataset,
    target: str | None,
    inputs: Sequence[str] | None,
    categories: Sequence[str],
    weights: str | None,
    std_dev: str | None,
) -> Dataset:
    """A column that is named is always used. The dataset's own roles stand if none differs."""
    named = [(name, Role.CATEGORY) for name in as_list(categories)]
    named += [(name, Role.INPUT) for name in as_list(inputs) if name not in as_list(categories)]
    target = data.roles.target if target is None else target
    singles = (target, Role.TARGET), (weights, Role.WEIGHT), (std_dev, Role.DEVIATION)
    named += [(str(name), role) for name, role in singles if name is not None]
    chosen = _chosen(data.table, named)

    roles = data.roles
    if not (roles.of and chosen.items() <= roles.of.items()):
        roles = guess_roles(data.table, chosen)
        leaks = [name for name in data.made_from(str(roles.target)) if name not in chosen]
        roles = roles.ignoring(leaks, "made from the target")
    if inputs is not None:
        kept = {*chosen, roles.target}
        roles = Roles({name: roles.of[name] if name in kept else Role.IGNORED for name in roles.of})
    return replace(data, roles=roles)


def role_notes(data: Dataset) -> list[str]:
    notes = [f"“{name}” is ignored: {reason}." for name, reason in data.roles.reasons.items()]
    notes += [sentinel_doubt(name, value) for name, value in data.used_sentinels.items()]
    return [*notes, data.copies_doubt] if data.copies_doubt else notes


def as_list(names: Sequence[str] | None) -> list[str]:
    if names is None:
        return []
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _chosen(table: Table, named: list[tuple[str, Role]]) -> dict[str, Role]:
    chosen: dict[str, Role] = {}
    for name, role in named:
        # A column may be named as the file spells it, with its unit.
        bare, unit = split_unit(name)
        name = bare if name not in table.frame and table.units.get(bare) == unit else name
        if is_text(table.column(name)) and role is Role.INPUT:
            role = Role.CATEGORY
        if chosen.setdefault(name, role) is not role:
            raise PotguiError(f"“{name}” cannot be both {chosen[name]} and {role}. Choose one.")
    return chosen
