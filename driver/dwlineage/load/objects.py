"""The names and ids of a unit's objects, and what the unit declares of each."""

from collections.abc import Iterator
from typing import NamedTuple

from dwlineage.catalog.facts import Key
from dwlineage.catalog.names import exact_mention, number, plain, shown
from dwlineage.catalog.tables import TableFacts
from dwlineage.model import Statement
from dwlineage.resolve.mappings import Column, Node, Table
from dwlineage.resolve.unit import Unit

# Of several declarations of one object, the highest holds.
DEDUCED, MENTIONED, SUPERSEDED, DEFINED = range(4)


class Declared(NamedTuple):
    node_id: int
    parent_id: int | None
    precedence: int
    line: int | None
    name: str
    kind: str
    data_type: str | None
    file: str | None


class Objects:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.ids: dict[Node, int] = {}
        self._labels: dict[Table, tuple[str, ...]] = {}
        self._others: dict[int, Declared] = {}

    def id(self, node: Node) -> int:
        """Asking for an id marks the node as used."""
        found = self.ids.get(node)
        if found is None:
            if isinstance(node, Column):
                table = node.table
                self.id(table)
                found = (
                    number("column", self._name(node))
                    if table.key
                    else -number(table.identity, plain(node.key))
                )
            elif node.key:
                found = number(
                    "file" if node.kind == "file" else "table", ".".join(self._label(node))
                )
            else:
                found = -number(node.identity)
            self.ids[node] = found
        return found

    def _label(self, table: Table) -> tuple[str, ...]:
        if table not in self._labels and table.key:
            self._labels[table] = (
                table.key[2:] if table.kind == "file" else self.unit.catalog.label(table.key)
            )
        return self._labels[table]

    def _name(self, column: Column) -> str:
        return f"{'.'.join(self._label(column.table))}.{shown(column.key, column.table.named)}"

    def _declare(
        self, name: str, kind: str, parent: int | None, precedence: int, place: Statement | None
    ) -> int:
        node_id = number("routine" if kind == "package" else kind, name)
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
            return self._declare(actor, "script", None, DEFINED, Statement(actor, 1, ""))
        return number("routine", self.routine_name(actor))

    def callee(self, key: Key, kind: str, deduced: bool, place: Statement) -> int:
        if kind == "script":
            return (
                self._declare(key[2], kind, None, DEDUCED, place) if deduced else self.actor(key[2])
            )
        return self._routine(key, kind, DEDUCED, place) if deduced else self.actor(key)

    def _routine(self, key: Key, kind: str, precedence: int, place: Statement) -> int:
        parent = self._schema(tuple(plain(part) for part in key[:2] if part), precedence)
        if (outer := (key[0], key[1], key[2].rpartition(".")[0])) in self.unit.routines:
            parent = self.actor(outer)
        return self._declare(self.routine_name(key), kind, parent, precedence, place)

    def declarations(self) -> Iterator[Declared]:
        """To be asked last. What the catalog defines is left to the file that defines it."""
        unit = self.unit
        for key, (kind, place) in unit.routines.items():
            self._routine(key, kind, DEFINED, place)
        for (database, schema), place in unit.schemas.items():
            self._schema(unit.catalog.label((database, schema, "-"))[:-1], DEFINED, place)
        for table in unit.namespace.all:
            yield from self._table(table)
        yield from self._others.values()

    def _table(self, table: Table) -> Iterator[Declared]:
        is_defined = table.definition is not None
        is_altered = any(column.statement for column in table.columns.values())
        if (
            table.key is None
            or table.kind == "type"
            or not (is_defined or is_altered or table in self.ids)
        ):
            return
        place = table.statement
        line, file = (place.line, place.file) if place else (None, None)
        label, table_id = self._label(table), self.id(table)
        if table.kind == "file":
            yield Declared(table_id, None, MENTIONED, line, label[0], "file", None, file)
            return
        holds = (
            self.unit.namespace.current.get(table.key) is table
            and table not in self.unit.superseded
        )
        precedence = (
            (DEFINED if holds else SUPERSEDED)
            if is_defined
            else MENTIONED
            if table.in_catalog
            else DEDUCED
        )
        if not table.settled or is_defined:
            yield Declared(
                table_id,
                self._schema(label[:-1], precedence),
                precedence,
                line,
                ".".join(label),
                table.kind,
                None,
                file,
            )
        final = self._final_columns(table) if is_defined and (holds or table.kind != "view") else {}
        for key in final:
            table.column(key)
        for column in table.columns.values():
            key = column.key
            is_listed = key in table.named or key in table.retired or key in final
            is_news = column.statement is not None and key in table.named and not is_defined
            is_used = column in self.ids and not (
                table.settled and key in table.named and not is_defined
            )
            if key in final or is_news or is_used:
                stated = column.statement or place
                rank = (
                    (
                        DEFINED
                        if is_news
                        else max(precedence, MENTIONED)
                        if key in table.named
                        else MENTIONED
                    )
                    if is_listed and (is_news or precedence != DEDUCED)
                    else DEDUCED
                )
                yield Declared(
                    self.id(column),
                    table_id,
                    rank,
                    column.line or (stated.line if stated else None),
                    self._name(column),
                    "column",
                    column.data_type,
                    stated.file if stated else None,
                )

    def _final_columns(self, table: Table) -> dict[str, None]:
        """Its columns once the ALTERs of other files have been applied."""
        facts = table.key and self.unit.catalog.table(exact_mention(table.key), self.unit.name)
        if not isinstance(facts, TableFacts) or facts.key != table.key:
            return table.named
        listed = (entry for entry in facts.layout if isinstance(entry, str))
        return dict.fromkeys([*listed, *(key for key in table.named if key not in facts.retired)])
