"""The catalog's tables: which definition holds, and with which columns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from dwlineage.catalog.directory import Directory
from dwlineage.catalog.names import deduced_key
from dwlineage.model import type_name
from dwlineage.records import (
    ColumnChange,
    Declarations,
    Definition,
    Key,
    Layout,
    Mention,
    UnitName,
    Unknown,
    line_of,
)

_GIVING = ("add", "show", "place")  # the changes after which a star has the column


class TableFacts(NamedTuple):
    key: Key
    kind: str
    layout: Layout
    retired: tuple[str, ...]  # columns that another file dropped or renamed, or only a rival has
    computed: tuple[str, ...]
    settled: bool  # the asker sees it as it ends up
    hidden: tuple[str, ...]


def changed(
    layout: list[str | Unknown], verb: str, column: str, new: str | None, after: str | None
) -> None:
    """Apply one ALTER to a list of columns."""
    if verb == "place" and column in layout:
        layout.remove(column)
    if verb in _GIVING:
        if column not in layout:
            layout.insert(
                0 if after == "" else layout.index(after) + 1 if after in layout else len(layout),
                column,
            )
    elif column in layout:
        position = layout.index(column)
        layout[position : position + 1] = [new] if new else []
    else:
        for position, entry in enumerate(layout):
            if not isinstance(entry, str):
                layout[position] = Unknown(entry.table, (*entry.without, column))
        if new and new not in layout:
            layout.append(new)


class Tables:
    def __init__(self, declarations: list[tuple[UnitName, Declarations]]) -> None:
        self._rank = {unit: rank for rank, (unit, _) in enumerate(declarations)}
        self._definitions: defaultdict[Key, dict[UnitName, Definition]] = defaultdict(dict)
        self._synonyms: dict[Key, Mention] = {}
        for unit, declared in declarations:
            for definition in declared.tables:
                self._definitions[definition.key][unit] = definition
            self._synonyms.update((each.key, each.target) for each in declared.synonyms)
        self._tables = Directory([*self._definitions, *self._synonyms])
        self._changes: defaultdict[Key, list[tuple[UnitName, ColumnChange]]] = defaultdict(list)
        for unit, declared in declarations:
            for change in declared.changes:
                if key := self._defined(change.table):
                    self._changes[key].append((unit, change))
        self._layouts: dict[tuple[Key, UnitName], Layout] = {}
        self._undisputed: dict[Key, TableFacts] = {}  # Every asker sees these alike.
        self._being_laid_out: set[tuple[Key, UnitName]] = set()
        # In a fixed order, because tables made from each other's stars depend on where one starts.
        for key in sorted(self._definitions):
            for unit in self._definitions[key]:
                self._layout(key, unit)

    def _followed(self, mention: Mention) -> tuple[Key | None, Mention]:
        for _ in range(16):  # Synonyms may form a loop.
            key = self._tables.find(mention)
            if key is None or key in self._definitions:
                return key, mention
            mention = self._synonyms[key]
        return None, mention

    def _defined(self, mention: Mention) -> Key | None:
        return self._followed(mention)[0]

    def _shaped(self, mention: Mention) -> Key | None:
        """The table, or else the type, whose columns a name stands for."""
        as_type = mention._replace(name=type_name(mention.name))
        return self._defined(mention) or self._defined(as_type)

    def _winner(self, key: Key, among: Iterable[UnitName] | None = None) -> UnitName:
        rivals = self._definitions[key]
        units = list(rivals if among is None else among)
        if len(units) == 1:
            return units[0]
        return next((unit for unit in reversed(units) if not rivals[unit].if_missing), units[0])

    def _changes_after(self, key: Key, definer: UnitName) -> list[tuple[UnitName, ColumnChange]]:
        """An ALTER that sorts before every definition can only be meant to follow them."""
        first = self._rank[next(iter(self._definitions[key]))]
        return [
            (unit, change)
            for unit, change in self._changes.get(key, ())
            if not first <= self._rank[unit] <= self._rank[definer]
        ]

    def expanded(self, layout: Layout) -> list[str | Unknown]:
        if all(type(entry) is str for entry in layout):
            return list(layout)
        columns: list[str | Unknown] = []
        for entry in layout:
            key = None if isinstance(entry, str) or not entry.table else self._shaped(entry.table)
            free = (
                [unit for unit in self._definitions[key] if (key, unit) not in self._being_laid_out]
                if key
                else []
            )
            if isinstance(entry, str) or not key or not free:
                columns.append(entry)
                continue
            for inner in self._layout(key, self._winner(key, free)):
                if not isinstance(inner, str):
                    columns.append(Unknown(inner.table, (*inner.without, *entry.without)))
                elif inner not in entry.without:
                    columns.append(inner)
        return list(dict.fromkeys(columns))

    def _laid_out(
        self, key: Key, definer: UnitName, changes: list[tuple[UnitName, ColumnChange]]
    ) -> Layout:
        self._being_laid_out.add((key, definer))
        layout = self.expanded(self._definitions[key][definer].layout)
        self._being_laid_out.discard((key, definer))
        for _, change in changes:
            changed(layout, change.verb, change.column, change.new_name, change.after)
        return tuple(layout)

    def _layout(self, key: Key, definer: UnitName) -> Layout:
        if (key, definer) not in self._layouts:
            self._layouts[key, definer] = self._laid_out(
                key, definer, self._changes_after(key, definer)
            )
        return self._layouts[key, definer]

    def table(self, mention: Mention, asker: UnitName) -> TableFacts | Mention:
        """The table that a name means; else the name that it is a synonym of, or itself.

        A file sees its own definition. One that alters the table sees it as the files before left
        it.
        """
        key, mention = self._followed(mention)
        if key is None:
            return mention
        if len(self._definitions[key]) > 1 or key in self._changes:
            return self._facts(key, asker)
        if key not in self._undisputed:
            self._undisputed[key] = self._facts(key, asker)
        return self._undisputed[key]

    def _facts(self, key: Key, asker: UnitName) -> TableFacts:
        rivals, winner = self._definitions[key], self._winner(key)
        definer = asker if asker in rivals and not rivals[asker].if_missing else winner
        layout, changes = self._layout(key, definer), self._changes_after(key, definer)
        units = [unit for unit, _ in changes]
        if asker in units:
            layout = self._laid_out(key, definer, changes[: units.index(asker)])
        retired = tuple(change.column for _, change in changes if change.verb not in _GIVING)
        elsewhere = (each for unit in rivals if unit != definer for each in rivals[unit].layout)
        only_there = [each for each in elsewhere if isinstance(each, str) and each not in layout]
        retired += tuple(only_there) if rivals[definer].kind == "table" else ()
        settled = definer == winner and asker not in units
        definition = rivals[definer]
        hidden = (*definition.hidden, *(it.column for _, it in changes if it.verb == "hide"))
        hidden = tuple(each for each in hidden if each not in layout)
        return TableFacts(
            key, definition.kind, layout, retired, definition.computed, settled, hidden
        )

    def key_of(self, mention: Mention) -> Key:
        """That of the table which the name means, be it defined or deduced."""
        key, meant = self._followed(mention)
        return key or deduced_key(meant)

    def definition(self, key: Key) -> Definition | None:
        """The one that holds."""
        return self._definitions[key][self._winner(key)] if key in self._definitions else None

    def rivals(self, key: Key) -> Mapping[UnitName, Definition]:
        return self._definitions.get(key, {})

    def removed(self, key: Key) -> set[str]:
        """The columns that an ALTER has dropped, renamed or hidden."""
        return {it.column for _, it in self._changes.get(key, ()) if it.verb not in _GIVING}

    def tables_named(self, name: str) -> tuple[Key, ...]:
        """Those that have this last name, in any case. All, if it is empty."""
        keys = self._tables.namesakes(name) if name else sorted(self._definitions)
        return tuple(key for key in keys if key in self._definitions and "${" not in key.name)

    def keys(self) -> Iterable[Key]:
        return self._definitions

    @cached_property
    def _contested(self) -> dict[UnitName, list[Key]]:
        found = defaultdict(list)
        for key, rivals in sorted(self._definitions.items()):
            for unit in rivals if key in self._changes or len(rivals) > 1 else ():
                found[unit].append(key)
        return found

    def contested(self, asker: UnitName) -> tuple[Key, ...]:
        """The asker's tables that another file alters or defines too."""
        return tuple(self._contested.get(asker, ()))

    def made_above(self, key: Key, place: str, asker: UnitName) -> Layout | None:
        """The columns that the asker's file has given one of its tables, if it has by then."""
        own = self._definitions.get(key, {}).get(asker)
        if own is None or (own.if_missing and self._winner(key) != asker):
            return None
        return own.layout if line_of(own.place) < line_of(place) else None

    def column_type(self, key: Key, name: str) -> str:
        """Empty if it is not known, or if another file has altered the table."""
        if key not in self._definitions or key in self._changes:
            return ""
        definition = self._definitions[key][self._winner(key)]
        return dict(zip(definition.layout, definition.types, strict=False)).get(name, "")

    def label(self, key: Key) -> tuple[str, ...]:
        return self._tables.label(key)

    def rival(self, key: Key, asker: UnitName) -> tuple[bool, str | None]:
        """Does the asker's definition hold, and if not, where is one that clashes with it?"""
        rivals = self._definitions.get(key, {})
        if asker not in rivals or (winner := self._winner(key)) == asker:
            return True, None
        differs = rivals[winner].fingerprint != rivals[asker].fingerprint
        if rivals[winner].kind == rivals[asker].kind == "table":  # One may be a copy of the other.
            differs &= self._layout(key, winner) != self._layout(key, asker)
        return False, rivals[winner].place if differs else None
