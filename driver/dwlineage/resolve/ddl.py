"""What CREATE, ALTER, DROP and TRUNCATE do to a file's tables, lasting and temporary."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dwlineage.catalog.facts import NEVER_KNOWN, ColumnChange, Unknown
from dwlineage.catalog.tables import TableFacts, changed
from dwlineage.model import (
    Alter,
    Alteration,
    ColumnDefinition,
    Create,
    Empty,
    Name,
    TableName,
    Write,
)
from dwlineage.resolve.mappings import DIRECT, Mapping, Table
from dwlineage.resolve.namespace import partitioned_table
from dwlineage.resolve.relations import Field, Rows, Stored
from dwlineage.resolve.renames import rename
from dwlineage.resolve.scope import Entry, Scope

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor


class Ddl:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor

    def create(self, create: Create) -> None:
        actor = self.actor
        with actor.defining(create):
            rows = actor.queries.rows(create.query, None) if create.query else None
            parents = [actor.tables(name)[-1] for name in create.parents]
            layout = [entry for parent in parents for entry in parent.layout]
            for column in create.columns:
                layout += (
                    actor.tables(column.name)[-1].layout
                    if isinstance(column, TableName)
                    else [column.name]
                )
        table = self._made(create)
        # The catalog has this very definition too, and then nothing was there before.
        is_first = table.statement is actor.statement and actor.unit.holds(table)
        keeps_its_columns = create.if_missing and table.layout and not is_first
        if table.key and not keeps_its_columns:
            self._replace(table, create)
        listed = [each for each in create.columns if isinstance(each, ColumnDefinition)]
        before = table.layout
        if rows is None:
            table.lay_out(list(dict.fromkeys(layout)) or [NEVER_KNOWN])
        else:
            self._fill(table, create, rows, tuple(each.name for each in listed))
        if keeps_its_columns:
            table.lay_out(before)
        for column in listed:
            self._describe(table, column)
        for parent in parents:
            self.feed(table, parent)
        if create.location:
            self._read_from(table, create.location)

    def _made(self, create: Create) -> Table:
        actor = self.actor
        name = create.name
        if create.temporary or actor.is_local_name(name):
            return actor.temporaries.create(name, keep=create.if_missing)
        key = actor.namespace.home_key(actor.mention(name, home_only=True))
        actor.unit.dropped.pop(key, None)
        table = actor.namespace.current.get(key)
        if create.if_missing:
            table = actor.namespace.at(key) or table
        if table is None:
            table = actor.namespace.add(Table(key, ()), key)
        if table.definition is None:
            table.definition, table.statement = [], actor.statement
            table.if_missing = create.if_missing
            if not (create.if_missing and table.in_catalog):
                table.lay_out(())
        table.if_missing &= create.if_missing
        return table

    def _replace(self, table: Table, create: Create) -> None:
        if table.kind == "view":
            for mapping in table.definition or ():
                mapping.is_void = True
        table.kind, table.definition, table.statement = create.kind, [], self.actor.statement
        table.retired, table.computed, table.origins = set(), set(), []

    def _fill(self, table: Table, create: Create, rows: Rows, names: tuple[str, ...]) -> None:
        writer = self.actor.writer
        if names and create.kind == "table" and self.actor.dialect.family == "mysql":
            # MySQL matches by name, and appends the query's other columns.
            more = [each.name if isinstance(each, Field) else each.unknown for each in rows.entries]
            table.lay_out(list(dict.fromkeys([*names, *more])))
            writer.put(table, Write("insert", by_name=True), rows, set(), [])
            return
        mappings = writer.fill(table, rows, names)
        if table.definition is not None:
            table.definition += mappings

    def _describe(self, table: Table, definition: ColumnDefinition) -> None:
        actor = self.actor
        column = table.column(definition.name)
        column.data_type = definition.data_type or column.data_type
        column.statement, column.line = actor.statement, definition.line
        if definition.is_identity or definition.generated:
            table.computed.add(definition.name)
        if definition.generated:
            scope = Scope(
                None,
                entries=[
                    Entry(table.key[2:] if table.key else ("",), Stored([table], actor.reads))
                ],
            )
            value = actor.queries.value(definition.generated, scope)
            actor.writer.mapping(table, set()).assignments.append(
                (column, value, definition.generated)
            )

    def feed(self, child: Table, parent: Table) -> None:
        """A partition or child gives its parent the columns that they share."""
        rows = Rows(Stored([child], self.actor.reads).fields())
        self.actor.writer.put(parent, Write("insert", by_name=True), rows, set(), [])

    def feed_parent(self, name: Name) -> None:
        """A Greenplum partition has no DDL of its own. Its name tells its parent."""
        if parent := partitioned_table(name):
            self.feed(self.actor.tables(name)[-1], self.actor.tables(parent)[-1])

    def _read_from(self, table: Table, path: str) -> None:
        rows = Rows(self.actor.file(path).fields())
        self.actor.writer.put(table, Write("insert"), rows, set(), [])

    def empty(self, empty: Empty) -> None:
        actor = self.actor
        for name in empty.names:
            if actor.temporaries.empty(name, empty.drops):
                continue
            if not empty.drops:
                actor.access(actor.tables(name), "write" if empty.refills else "delete")
            elif actor.key is None and not actor.is_void:
                facts = actor.unit.catalog.table(actor.mention(name), actor.unit.name)
                if isinstance(facts, TableFacts):
                    actor.unit.dropped[facts.key] = actor.statement

    # ALTER

    def alter(self, alter: Alter) -> None:
        actor = self.actor
        is_rename = alter.alterations[0].verb in ("rename", "move")
        if (
            is_rename
            and actor.dialect.family == "tsql"
            and not actor.namespace.defined(actor.mention(alter.name))
            and not actor.unit.is_survey
        ):
            return  # sp_rename also renames indexes, constraints and routines.
        for table in actor.tables(alter.name):
            for alteration in alter.alterations:
                self._alteration(table, alter.name, alteration)

    def _alteration(self, table: Table, name: Name, alteration: Alteration) -> None:
        actor, other = self.actor, alteration.other
        if alteration.column is not None:
            self._alter_column(table, name, alteration, alteration.column)
        elif alteration.verb == "feed":
            self.feed(actor.tables(other)[-1], table)
        elif alteration.verb == "file":
            self._read_from(table, other[0])
        elif table.key is None:
            actor.temporaries.rename(name[-1], other[-1])
        elif alteration.verb == "swap":
            twin = actor.tables(other)[-1]
            if twin.key:
                rename(actor, {table: twin.key, twin: table.key})
        elif alteration.verb == "move":
            rename(actor, {table: (table.key[0], other[-1], table.key[2])})
        elif re.fullmatch(r"\$\{\w+\}", other[-1]):
            actor.doubt(f"the new name of {table.title} is not known")
        else:
            beside = len(other) == 1 and actor.dialect.family not in ("mysql", "hive", "snowflake")
            key = (
                (*table.key[:2], other[0])
                if beside
                else actor.namespace.home_key(actor.mention(other, home_only=True))
            )
            rename(actor, {table: key})

    def _alter_column(
        self, table: Table, name: Name, alteration: Alteration, column: ColumnDefinition
    ) -> None:
        actor, verb = self.actor, alteration.verb
        key = column.name if verb == "add" else table.spelled(column.name) or column.name
        new = alteration.other[0] if alteration.other else None
        if verb != "retype":
            layout: list[str | Unknown] = list(table.layout)
            changed(layout, verb, key, new, alteration.after)
            table.lay_out(layout)
            if table.key and table.definition is None:
                actor.unit.declarations.changes.append(
                    ColumnChange(actor.mention(name), verb, key, new, alteration.after)
                )
        if verb in ("add", "retype"):
            self._describe(table, column._replace(name=key))
        elif new:
            self._rename_column(table, key, new)
        else:
            table.retired.add(key)

    def _rename_column(self, table: Table, old: str, new: str) -> None:
        actor = self.actor
        moved = table.column(old)
        del table.columns[old]
        if new in table.columns:  # one that was dropped; its edges stay under the name
            table.columns[f"\0{len(table.columns)}"] = table.columns[new]
        moved.key, table.columns[new] = new, moved
        moved.statement, moved.line = (
            moved.statement or actor.statement,
            moved.line or actor.statement.line,
        )
        if table.key and actor.catalog.written_elsewhere(table.key, actor.unit.name):
            table.retired.add(old)
            mapping: Mapping = actor.writer.mapping(table, set())
            mapping.assignments.append((moved, {table.column(old): DIRECT}, None))
