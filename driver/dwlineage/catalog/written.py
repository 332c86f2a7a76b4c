"""What code is known to write: which tables, and which columns that their DDL lacks."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from dwlineage.catalog.names import candidates, plain
from dwlineage.catalog.tables import Tables
from dwlineage.records import Evidence, Key, Mention, UnitName


class _Star(NamedTuple):
    origin: Key
    left_out: set[str]


class Written:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.take_evidence(())

    def take_evidence(self, evidence: Iterable[tuple[UnitName, Evidence]]) -> None:
        self._writers: defaultdict[Key, set[UnitName]] = defaultdict(set)
        self._undeclared: defaultdict[Key, set[str]] = defaultdict(set)
        self._inherited: defaultdict[UnitName | None, dict[Key, set[str]]] = defaultdict(dict)
        self._shards: dict[Mention, tuple[Key, ...]] = {}
        for unit, found in evidence:
            for key in found.written:
                self._writers[key].add(unit)
            for each in found.undeclared:
                self._undeclared[each.table].add(each.column)

    def written_elsewhere(self, key: Key, asker: UnitName) -> bool:
        return bool(self._writers.get(key, set()) - {asker})

    def undeclared(self, key: Key, asker: UnitName) -> tuple[str, ...]:
        """The columns that code writes to a table, or to those from whose star it is made."""
        # Only a file whose definitions have rivals may see them otherwise than the rest do.
        known = self._inherited[asker if self._tables.contested(asker) else None]
        stars: dict[Key, list[_Star]] = {}
        pending = [key]
        while pending:
            if (table := pending.pop()) not in known:
                known[table] = self._written_to(table, asker) - self._tables.removed(table)
                stars[table] = self._stars(table, asker)
                pending += (star.origin for star in stars[table])
        has_grown = True
        while has_grown:  # Tables may be made from each other's stars.
            has_grown = False
            for table, own in reversed(stars.items()):
                for origin, left_out in own:
                    if more := known[origin] - left_out - known[table]:
                        known[table] |= more
                        has_grown = True
        return tuple(sorted(known[key]))

    def _stars(self, key: Key, asker: UnitName) -> list[_Star]:
        definition = self._tables.rivals(key).get(asker) or self._tables.definition(key)
        return [
            _Star(self._tables.key_of(each.table), self._tables.removed(key).union(each.without))
            for each in (definition.layout if definition else ())
            if not isinstance(each, str) and each.table
        ]

    def _written_to(self, key: Key, asker: UnitName) -> set[str]:
        """A file that defines the table goes by that, and not by what its rivals make of it."""
        found, rivals = set(self._undeclared.get(key, ())), self._tables.rivals(key)
        if len(rivals) > 1 and asker not in rivals:
            holding = self._tables.definition(key)
            for unit in self._writers.get(key, set()) & rivals.keys():
                if rivals[unit] is not holding and holding and holding.kind == "table":
                    found.update(each for each in rivals[unit].layout if isinstance(each, str))
        return found

    def shards(self, mention: Mention) -> tuple[Key, ...]:
        """The tables whose names start as a wildcard's does, be they defined or only written."""
        if mention not in self._shards:
            database, schema, pattern = next(candidates(mention))
            matching = sorted(
                key
                for key in {*self._tables.keys(), *self._writers}
                if plain(key.name).startswith(plain(pattern)[:-1])
                and (key.schema == schema and database in ("", key.database))
                and self._is_table(key)
            )
            self._shards[mention] = tuple(matching)
        return self._shards[mention]

    def _is_table(self, key: Key) -> bool:
        definition = self._tables.definition(key)
        return definition is None or definition.kind == "table"
