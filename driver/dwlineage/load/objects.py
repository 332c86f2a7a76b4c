"""The names and ids of a unit's objects, and what the unit declares of each."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from dwlineage.catalog.names import exact_mention, number, plain, shown
from dwlineage.catalog.tables import TableFacts
from dwlineage.model import Statement
from dwlineage.records import (
    Key,
)
from dwlineage.resolve.mappings import RESULT, Column, Node, Table
from dwlineage.resolve.unit import Unit

# Of several declarations of one object, the highest holds.
DEDUCED, MENTIONED, SUPERSEDED, DEFINED, RETYPED = range(5)
# Those that others may name without knowing their kind share the ids of another.
_ID_KINDS = {"package": "routine", "job": "script", "query": "script"}


class Declared(Struct, frozen=True, gc=False):
    node_id: int
    parent_id: int | None
    precedence: int
    line: int | None
    name: str
    kind: str
    data_type: str | None
    file: str | None
    position: int | None = None  # of a column in its table


def _numbered(keys: list[str]) -> dict[str, int]:
    return {key: position for position, key in enumerate(dict.fromkeys(keys), 1)}


class Objects:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.ids: dict[Node, int] = {}
        self._labels: dict[Table, tuple[str, ...]] = {}
        self._others: dict[int, Declared] = {}

    def id(self, node: Node) -> int:
        """Asking for an id marks the node as used."""
        return self.ids.get(node) or self.ids.setdefault(node, self._new_id(node))

    def _new_id(self, node: Node) -> int:
        if isinstance(node, Column):
            self.id(node.table)
        return self.unmarked_id(node)

    def unmarked_id(self, node: Node) -> int:
        """Its id, without making it an object."""
        if isinstance(node, Column):
            if node.table.key:
                return number("column", self._name(node))
            return -number(node.table.identity, plain(node.key))
        if node.key:
            return number("file" if node.kind == "file" else "table", ".".join(self._label(node)))
        return -number(node.identity)

    def table_id(self, key: Key) -> int:
        return number("table", ".".join(self.unit.catalog.label(key)))

    def _label(self, table: Table) -> tuple[str, ...]:
        if table not in self._labels and table.key:
            self._labels[table] = (
                (table.key.name,) if table.kind == "file" else self.unit.catalog.label(table.key)
            )
        return self._labels[table]

    def _name(self, column: Column) -> str:
        table, key = column.table, column.key
        name = shown(key, table.alike(key)) if key[:1] == '"' else key
        return f"{'.'.join(self._label(table))}.{name}"

    def _declare(
        self, name: str, kind: str, parent: int | None, precedence: int, place: Statement | None
    ) -> int:
        node_id = number(_ID_KINDS.get(kind, kind), name)
        held = self._others.get(node_id)
        if held is None or precedence > held.precedence:
            line, file = (place.line, place.file) if place else (None, None)
            self._others[node_id] = Declared(
                node_id, parent, precedence, line, name, kind, None, file
            )
        return node_id

    def _schema(
        self, parts: tuple[str, ...], precedence: int, place: Statement | None = None
    ) -> int:
        precedence = precedence if place else min(precedence, MENTIONED)
        database = (
            self._declare(parts[0], "database", None, min(precedence, MENTIONED), None)
            if parts[1:]
            else None
        )
        return self._declare(".".join(parts), "schema", database, precedence, place)

    def routine_name(self, key: Key) -> str:
        return ".".join(plain(part) for part in key if part)

    def actor(self, actor: Key | str) -> int:
        if isinstance(actor, str):
            if (first := self.unit.found.jobs.get(actor)) and first.job:
                return self._declare(actor, first.job.kind, None, DEFINED, first)
            return self._declare(actor, "script", None, DEFINED, Statement(actor, 1, ""))
        return number("routine", self.routine_name(actor))

    def result(self, routine: Key, column: str, place: Statement) -> int:
        """A column of the rows that a routine returns."""
        name = f"{self.routine_name(routine)}.{column}"
        return self._declare(name, RESULT, self.actor(routine), DEFINED, place)

    def callee(self, key: Key, kind: str, deduced: bool, place: Statement) -> int:
        if kind == "script" and deduced:
            return self._declare(key.name, kind, None, DEDUCED, place)
        if kind == "script" and key.name not in self.unit.files:  # Its own unit knows its kind.
            return self._declare(key.name, kind, None, MENTIONED, Statement(key.name, 1, ""))
        if kind == "script":
            return self.actor(key.name)
        return self._routine(key, kind, DEDUCED, place) if deduced else self.actor(key)

    def _routine(self, key: Key, kind: str, precedence: int, place: Statement) -> int:
        parent = self._schema(
            tuple(plain(part) for part in (key.database, key.schema) if part), precedence
        )
        if (outer := key._replace(name=key.name.rpartition(".")[0])) in self.unit.found.routines:
            parent = self.actor(outer)
        return self._declare(self.routine_name(key), kind, parent, precedence, place)

    def declarations(self) -> Iterator[Declared]:
        """To be asked last. What the catalog defines is left to the file that defines it."""
        unit = self.unit
        for key, (kind, place) in unit.found.routines.items():
            self._routine(key, kind, DEFINED, place)
        for job in unit.found.jobs:
            self.actor(job)
        for (database, schema), place in unit.found.schemas.items():
            self._schema(unit.catalog.label(Key(database, schema, "-"))[:-1], DEFINED, place)
        for table in unit.namespace.all:
            yield from self._table(table)
        yield from self._others.values()

    def _precedence(self, table: Table, key: Key) -> int:
        if table.definition is None:
            return MENTIONED if table.in_catalog else DEDUCED
        is_current = self.unit.namespace.current.get(key) is table
        return DEFINED if is_current and table not in self.unit.found.superseded else SUPERSEDED

    def _table(self, table: Table) -> Iterator[Declared]:
        is_altered = any(column.statement for column in table.columns.values())
        is_wanted = table.definition is not None or is_altered or table in self.ids
        if table.key is None or table.kind == "type" or not is_wanted:
            return
        label, precedence = self._label(table), self._precedence(table, table.key)
        place = self._first_use(table, precedence) or table.statement
        line, file = (place.line, place.file) if place else (None, None)
        if table.kind == "file":
            yield Declared(self.id(table), None, MENTIONED, line, label[0], "file", None, file)
            for each in filter(self.ids.__contains__, table.columns.values()):
                name, holder = self._name(each), self.id(table)
                yield Declared(self.id(each), holder, MENTIONED, line, name, "column", None, file)
            return
        if precedence != MENTIONED or not table.settled:
            schema, name = self._schema(label[:-1], precedence), ".".join(label)
            yield Declared(self.id(table), schema, precedence, line, name, table.kind, None, file)
        listed = self._final_columns(table) if is_altered or table.definition is not None else {}
        for column, rank in self._columns(table, precedence, listed):
            place = column.statement or self._first_use(column, rank) or table.statement
            line, file = (column.line or place.line, place.file) if place else (None, None)
            name, data_type = self._name(column), column.data_type
            ids, position = (self.id(column), self.id(table)), listed.get(column.key)
            yield Declared(*ids, rank, line, name, "column", data_type, file, position)

    @cached_property
    def _first_uses(self) -> dict[Node, Statement]:
        return self.unit.found.first_uses()

    def _first_use(self, node: Node, precedence: int) -> Statement | None:
        """What has no definition is placed there, which is the same however its file is cut."""
        return self._first_uses.get(node) if precedence == DEDUCED else None

    def _columns(
        self, table: Table, precedence: int, listed: dict[str, int]
    ) -> Iterator[tuple[Column, int]]:
        """Those that this file defines or adds, and those in use that no other file declares."""
        defines = precedence == DEFINED or (precedence == SUPERSEDED and table.kind != "view")
        final = listed if defines else {}
        for key in final:
            yield (
                table.column(key),
                precedence if key in table.named or key in table.hidden else MENTIONED,
            )
        for column in table.columns.values():
            key, is_foreign = column.key, precedence <= MENTIONED
            if key in final:
                continue
            if is_foreign and column.statement and (key in table.named or key in table.hidden):
                yield column, RETYPED if column in self.unit.found.retyped else DEFINED
            elif column in self.ids and not (is_foreign and table.settled and key in table.named):
                is_listed = precedence != DEDUCED and table.spelled(key) == key
                yield column, MENTIONED if is_listed else DEDUCED

    def _final_columns(self, table: Table) -> dict[str, int]:
        """Its columns and their positions, once the ALTERs of other files have been applied."""
        own = table.key if table.definition is not None else None  # Else it came with those ALTERs.
        facts = own and self.unit.catalog.table(exact_mention(own), self.unit.name)
        if not isinstance(facts, TableFacts) or facts.key != table.key:
            return _numbered([*table.named, *table.hidden])
        listed = (entry for entry in facts.layout if isinstance(entry, str))
        kept = (key for key in table.named if key not in facts.retired)
        return _numbered([*listed, *kept, *facts.hidden])
