"""INSERT, UPDATE, DELETE and MERGE: which table they write, from what rows, under which filters."""

from collections.abc import Iterator
from dataclasses import dataclass

from dwlineage.catalog.names import plain
from dwlineage.model import (
    Change,
    FileName,
    Joined,
    Name,
    Query,
    Source,
    TableName,
    Trait,
    Write,
)
from dwlineage.resolve.columns import Columns
from dwlineage.resolve.context import Context
from dwlineage.resolve.engine import Engine
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.in_order import assigned_in_order, rows_that_look_back
from dwlineage.resolve.mappings import Column, Filters, Mapping, Table, table_of
from dwlineage.resolve.names import Names
from dwlineage.resolve.namespace import partitioned_table
from dwlineage.resolve.queries import Queries
from dwlineage.resolve.references import References
from dwlineage.resolve.relations import Field, Fields, Relation, Rows, Stored, spread, union_of
from dwlineage.resolve.scope import Entry, RowsOf, Scope
from dwlineage.resolve.values import Values
from dwlineage.resolve.writes import Writer


@dataclass
class Changes:
    context: Context
    names: Names
    columns: Columns
    recorder: Recorder
    references: References
    values: Values
    queries: Queries
    writer: Writer
    engine: Engine
    rows_of: RowsOf

    def change(self, change: Change, outer: Scope | None) -> Rows:
        scope = Scope(outer)
        twin = self._among_sources(change)
        if len(change.sources) > bool(twin):
            self.context.traits |= Trait.MULTIPLIES
        target = None if twin else self._target(change.target, scope)
        for source in change.sources:
            self.queries.add_source(source, scope)
        if target is None:
            name = (twin.alias,) if twin and twin.alias else change.target.rows.name  # type: ignore[union-attr]
            target = Entry(name, scope.relation(name) or Rows([]))
        scope.operands = change.filters
        self.values.filter(change.filters, scope)
        self.queries.test(change.tests, scope)
        scope.filters -= target.relation.filters if isinstance(target.relation, Stored) else set()
        keys = Scope(scope)
        self.values.filter(change.conflict_keys, keys)
        proposed, start = None, len(self.recorder.found.mappings)
        for write in change.writes:
            rows = self._write(write, target, scope, keys.filters)
            proposed = proposed or rows
        if change.empties:
            self.recorder.access(_tables(target.relation), "delete")
        if change.on_conflict and proposed is not None:
            self._on_conflict(change, target, proposed, keys)
        self.engine.follow(start, change.conflict)
        if change.returning is None:
            return Rows([])
        taken = self.references.variables.rows  # Inside a trigger, NEW is the trigger's own row.
        aliases = (
            "inserted",
            "deleted",
            *(name for name in change.row_aliases if name not in taken),
        )
        scope.entries += [Entry((name,), target.relation, only_qualified=True) for name in aliases]
        return self.queries.selected(change.returning, scope)

    def _among_sources(self, change: Change) -> Source | None:
        """The entry of FROM that is the target itself, as in T-SQL's UPDATE x … FROM t x."""
        target = change.target
        if (
            not isinstance(target.rows, TableName)
            or target.alias
            or self.context.dialect.meaning.target_is_own_table
        ):
            return None
        name = target.rows.name
        sources = list(_flattened(change.sources))
        if change.writes and change.writes[0].mode != "insert" and len(change.writes) == 1:
            same = [
                each
                for each in sources
                if isinstance(each.rows, TableName) and _same(each.rows.name, name)
            ]
            aliased = [each for each in sources if (each.alias,) == name]
            if self.context.dialect.meaning.target_takes_alias and len(same) == 1:
                return (aliased or same)[0]
            return next(iter(aliased or [each for each in same if not each.alias]), None)
        return None

    def _target(self, source: Source, scope: Scope) -> Entry:
        rows = source.rows
        relation: Relation
        if isinstance(rows, FileName):
            relation = self.recorder.stored([self.names.file(rows.path)])
        elif isinstance(rows, TableName) and not (
            self.context.dialect.meaning.writable_ctes
            and scope.cte(rows.name[-1])
            and len(rows.name) == 1
        ):
            relation = self.references.target(rows.name)
            if parent := partitioned_table(rows.name):  # It has no DDL, but its name tells.
                self.writer.feed(self.names.table(rows.name), self.names.table(parent))
        else:
            return self.queries.add_source(source, scope)
        name = (source.alias,) if source.alias else getattr(rows, "name", ("",))
        scope.entries.append(entry := Entry(name, relation))
        return entry

    def _write(
        self, write: Write, target: Entry, outer: Scope, conflict_keys: Filters
    ) -> Rows | None:
        guard = Scope(outer, outer.filters | conflict_keys)
        self.values.filter(write.filters, guard)
        if write.rows is None:
            for table in _tables(target.relation):
                self.writer.mapping(table, guard.filters, deletes=True)
            return None
        visible = [entry for entry in outer.entries if write.sees_target or entry is not target]
        scope = Scope(outer.parent, entries=visible, inner=outer.inner)
        rows = self._in_order(write, write.rows, target, scope) or self.rows_of(write.rows, scope)
        if write.mode == "update" and write.columns:
            self._update(write, rows, target, outer, guard.filters | rows.filters)
            return rows
        fixed: Fields = [
            Field(name, self.values.value(value, scope), value)
            for name, value in write.partition
            if value
        ]
        for table in _tables(target.relation):
            self.writer.put(table, write, rows, guard.filters, fixed)
        return rows

    def _in_order(self, write: Write, query: Query, target: Entry, scope: Scope) -> Rows | None:
        """None unless the order matters. An UPDATE of several tables promises none."""
        is_joined = any(each is not target and not each.only_qualified for each in scope.entries)
        if not self.context.dialect.meaning.assigns_left_to_right or is_joined:
            return None
        tables = _tables(target.relation)
        listed = [name[-1] for name in write.columns] or (tables[0].named if tables else ())
        columns = [plain(name) for name in listed]
        old = target.relation if write.mode == "update" else None
        arms = [
            assigned_in_order(row, columns, target.name, old, scope, self.values)
            for row in rows_that_look_back(query, columns)
        ]
        filters = set().union(*(each.filters for each in arms))
        return Rows(union_of(arms, by_name=False), filters) if arms else None

    def _update(
        self, write: Write, rows: Rows, target: Entry, scope: Scope, filters: Filters
    ) -> None:
        mappings: dict[Table, Mapping] = {}
        for name, field in zip(
            write.columns, spread(rows.entries, len(write.columns)), strict=False
        ):
            for column in self._updated(name, target, scope):
                if column.table not in mappings:
                    mappings[column.table] = self.writer.mapping(column.table, filters)
                    mappings[column.table].updates = True
                self.writer.assign(mappings[column.table], column, field)

    def _updated(self, name: Name, target: Entry, scope: Scope) -> list[Column]:
        relation = scope.relation(name[:-1]) if len(name) > 1 else None
        if name[1:] and not relation and self.context.dialect.meaning.struct_columns:
            return self._updated(name[:-1], target, scope)  # a field of the column before it
        key = name[-1] if relation or not self.context.dialect.meaning.set_names_fields else name[0]
        if key.startswith("@"):
            self.context.doubt(f"the value that UPDATE gives {key} is not followed")
            return []
        if relation is None or self.context.dialect.meaning.target_takes_alias:
            relation = target.relation
            if self.context.dialect.meaning.updates_joined_tables and not _has(relation, key):
                relation = next(
                    (each.relation for each in scope.entries if _has(each.relation, key)), relation
                )
        if isinstance(relation, Stored):
            return [self.writer.column(table, key) for table in relation.tables]
        through = self.columns.column_of(relation, key) or {}
        return [column for column in through if isinstance(column, Column)]

    def _on_conflict(self, change: Change, target: Entry, proposed: Rows, outer: Scope) -> None:
        """`excluded` is the row that was to be inserted. MySQL also sees the query's tables."""
        write = change.writes[0]
        names = tuple(name[-1] for name in write.columns) or tuple(
            _tables(target.relation)[0].named
        )
        entries = [target]
        if change.proposed_columns:
            entries.append(
                Entry((change.proposed_alias,), proposed.renamed(change.proposed_columns))
            )
        excluded = Rows([*Rows(proposed.entries).renamed(names).entries], rest={})
        aliases = {"excluded", change.proposed_alias}
        entries += [Entry((alias,), excluded, only_qualified=True) for alias in aliases]
        scope = Scope(
            outer.parent.parent if outer.parent else None, proposed.filters | outer.filters, entries
        )
        select = write.rows
        if self.context.dialect.meaning.upsert_sees_query:
            for source in getattr(select, "sources", ()):
                self.queries.add_source(source, scope)
            scope.outputs = {
                each.name: each.value for each in proposed.entries if isinstance(each, Field)
            }
        if change.on_conflict:
            update = change.on_conflict
            if self.context.dialect.meaning.updates_joined_tables:  # Only the target is written.
                update = update._replace(
                    columns=tuple((*target.name, name[-1]) for name in update.columns)
                )
            self._write(update, target, scope, set())


def _flattened(sources: tuple[Source, ...]) -> Iterator[Source]:
    for source in sources:
        yield from _flattened(source.rows.sources) if isinstance(source.rows, Joined) else [source]


def _same(one: Name, other: Name) -> bool:
    shared = min(len(one), len(other))
    return one[-shared:] == other[-shared:]


def _has(relation: Relation, key: str) -> bool:
    return isinstance(relation, Stored) and any(table.spelled(key) for table in relation.tables)


def _tables(relation: Relation) -> list[Table]:
    """The table itself, or the one behind an updatable subquery."""
    if isinstance(relation, Stored):
        return relation.tables
    return sorted(
        (table_of(each.source) for each in relation.filters if each.tally is None),
        key=lambda table: table.title,
    )[:1]
