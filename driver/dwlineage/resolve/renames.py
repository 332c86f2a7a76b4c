"""RENAME and SWAP. The edges that the same code made earlier go along to the new name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dwlineage.catalog.facts import Key
from dwlineage.model import Statement
from dwlineage.resolve.mappings import Column, Node, Table

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor


def rename(actor: Actor, new_keys: dict[Table, Key]) -> None:
    current = actor.namespace.current
    old_keys = {table: table.key for table in new_keys if table.key}
    for table, old in old_keys.items():
        if current.get(old) is table:
            del current[old]
        _leave_behind(actor, table, old)
    for table in old_keys:
        table.key, table.settled, table.if_missing = new_keys[table], False, False
        current[table.key] = table
        actor.unit.dropped.pop(table.key, None)
        if table.definition is None or not _is_own(actor, table.statement):
            table.definition, table.statement = [], actor.statement


def _is_own(actor: Actor, statement: Statement | None) -> bool:
    """Is it in the same file as the RENAME, and if that is in a routine, in the same routine?"""
    if statement is None or statement.file != actor.statement.file:
        return False
    return actor.key is None or actor.unit.statements.get(statement) == actor.key


def _leave_behind(actor: Actor, table: Table, old: Key) -> None:
    """Other code goes on using the old name. If it writes there, copy edges join old to new."""
    unit = actor.unit
    former = Table(old, table.layout, table.kind)
    former.statement = table.statement
    former.in_catalog = table.in_catalog or table.definition is not None
    actor.namespace.all.append(former)
    if table.definition is not None and not _is_own(actor, table.statement):
        former.definition = table.definition
        actor.namespace.current[old] = former
        for key, column in table.columns.items():
            twin = former.column(key)
            twin.data_type, twin.statement, twin.line = (
                column.data_type,
                column.statement,
                column.line,
            )

    def moved(node: Node) -> Node:
        if isinstance(node, Column):
            return former.column(node.key) if node.table is table else node
        return former if node is table else node

    is_written = actor.catalog.written_elsewhere(old, unit.name)
    for mapping in unit.mappings:
        if not _is_own(actor, mapping.statement) and table in mapping.tables():
            if mapping.target is table:
                mapping.target, is_written = former, True
            mapping.filters = {(moved(node), tally) for node, tally in mapping.filters}
            mapping.assignments = [
                (moved(target), {moved(source): way for source, way in value.items()}, shown)
                for target, value, shown in mapping.assignments
            ]
    for statement, columns, written in unit.reads:
        if not _is_own(actor, statement):
            columns[:] = [
                former.column(each.key) if each.table is table else each for each in columns
            ]
            written[:] = [former if each is table else each for each in written]
    unit.accesses = {
        (who, former if what is table and not _is_own(actor, place) else what, mode, place): None
        for who, what, mode, place in unit.accesses
    }
    if is_written:
        actor.ddl.feed(former, table)
