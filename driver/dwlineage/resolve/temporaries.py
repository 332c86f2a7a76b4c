"""The temporary tables of one script or routine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dwlineage.catalog.facts import NEVER_KNOWN
from dwlineage.catalog.names import plain
from dwlineage.model import Name
from dwlineage.resolve.flow import Arms
from dwlineage.resolve.mappings import Table

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor

_TEMPORARY_SCHEMAS = ("pg_temp", "tempdb", "_session", "session", "global_temp", "")


class Temporaries:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.made: list[tuple[str, Table]] = []
        self._current: dict[str, tuple[Table, Arms]] = {}
        self._generations: dict[str, int] = {}
        self._schemas: dict[str, str] = {}
        self._borrowed: dict[str, list[Table]] = {}

    def own(self, name: Name) -> Table | None:
        if len(name) > 1 and name[-2] not in _TEMPORARY_SCHEMAS and not name[-1].startswith("#"):
            # These let a temporary table be named with an ordinary schema, where it hides others.
            in_any_schema = self.actor.dialect.family in ("mysql", "snowflake", "teradata")
            if not in_any_schema or self._schemas.get(plain(name[-1]), name[-2]) != name[-2]:
                return None
        found = self._current.get(plain(name[-1]))
        return found and found[0]

    def _surely_follows(self, name: str) -> bool:
        """Has the current step's branch left behind every use of the table made before?"""
        arms = self.actor.flow.arms
        return self._current[name][1][: len(arms)] == arms

    def make(self, name: str, keep: bool = False) -> Table:
        """A table that is made again is a new node, unless the old one may still be there."""
        name = plain(name)
        if name in self._current and (keep or not self._surely_follows(name)):
            table = self._current[name][0]
            table.retired |= table.named.keys()
            return table
        generation = self._generations[name] = self._generations.get(name, -1) + 1
        table = Table(None, (), identity=f"{self.actor.identity}\0{generation}\0{name}")
        self.made.append((name, table))
        self._current[name] = table, self.actor.flow.arms
        return table

    def create(self, name: Name, keep: bool) -> Table:
        self._schemas[plain(name[-1])] = self.actor.namespace.home_key(self.actor.mention(name))[1]
        return self.make(name[-1], keep)

    def empty(self, name: Name, drops: bool) -> bool:
        table, key = self.own(name), plain(name[-1])
        if table is not None and self._surely_follows(key):
            if drops:
                del self._current[key]
            else:
                self.make(key).lay_out(table.layout)
        return table is not None

    def rename(self, old: str, new: str) -> None:
        if plain(old) in self._current:
            self._current[plain(new)] = self._current.pop(plain(old))

    def borrowed(self, name: str) -> list[Table]:
        """Those that a caller or a callee makes."""
        actor, name = self.actor, plain(name)
        if name not in self._borrowed:
            shared = actor.catalog.temporaries(actor.name, name)
            self._borrowed[name] = [
                Table(None, layout, identity=identity) for identity, layout in shared
            ]
        return self._borrowed[name]

    def unknown(self, name: str) -> Table:
        """One that nothing is known to make."""
        name = plain(name)
        table = Table(None, (NEVER_KNOWN,), identity=f"{self.actor.identity}\0{name}")
        table.is_unknown = True
        self._borrowed[name] = [table]
        return table
