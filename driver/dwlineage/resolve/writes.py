"""Rows that are written to a table become mappings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from dwlineage.catalog.facts import Layout, Unknown
from dwlineage.catalog.names import deduced_key, plain
from dwlineage.model import Change, FileName, Joined, Name, Source, TableName, Trait, Write
from dwlineage.resolve.mappings import ALL, Column, Filters, Mapping, Node, Table
from dwlineage.resolve.relations import (
    Field,
    Fields,
    Open,
    Relation,
    Rows,
    Stored,
    everything_in,
    spread,
)
from dwlineage.resolve.scope import Entry, Scope

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor


def layout_of(fields: Fields) -> Layout:
    """Columns that share a name, as unnamed ones do, are told apart by a number."""
    layout: dict[object, None] = {}
    for position, each in enumerate(fields, 1):
        entry = each.unknown if isinstance(each, Open) else each.name
        layout[f"{entry}{position}" if entry in layout and isinstance(entry, str) else entry] = None
    return tuple(layout)  # type: ignore[arg-type]


def _flattened(sources: tuple[Source, ...]) -> Iterator[Source]:
    for source in sources:
        yield from _flattened(source.rows.sources) if isinstance(source.rows, Joined) else [source]


class Writer:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor

    def mapping(self, table: Table, filters: Filters, deletes: bool = False) -> Mapping:
        mapping = Mapping(self.actor.statement, table, filters, deletes)
        self.actor.add(mapping)
        return mapping

    def _assign(self, mapping: Mapping, column: Node, field: Field) -> None:
        mapping.assignments.append((column, field.value, field.expression))
        if mapping.target.key and mapping.target.kind != "file":
            for source in field.value:
                if (
                    isinstance(source, Column)
                    and source.key == ALL
                    and not source.table.is_variable
                ):
                    self._doubt_columns(source.table)

    def _doubt_columns(self, table: Table) -> None:
        if not table.key and table.origins:
            table = table.origins[0]
        self.actor.doubt(f"the columns of {table.title} are not known, so * stands for them")

    def _pass_through(self, mapping: Mapping, star: Open) -> None:
        """Unknown columns that keep their names. Nothing is lost: each one in use gets an edge."""
        mapping.assignments.append((mapping.target.column(ALL), star.everything(), None))
        self.actor.unit.pass_through(mapping, star)

    def fill(self, table: Table, rows: Rows, names: tuple[str, ...] = ()) -> list[Mapping]:
        """Give a new table or variable the columns of the rows."""
        whole = rows.renamed(names)
        table.lay_out(layout_of(whole.fields()))
        shape = [type(each) for each in whole.fields()]
        branches = [branch.renamed(names) for branch in rows.branches or ()]
        if not branches or any(
            [type(each) for each in branch.entries] != shape for branch in branches
        ):
            branches = [whole]
        mappings = []
        for branch, original in zip(branches, rows.branches or [rows], strict=False):
            mappings.append(mapping := self.mapping(table, branch.filters))
            if branch is not whole and original.traits is not None:
                mapping.traits = original.traits
            named = iter(table.named)
            for each in branch.fields():
                if isinstance(each, Field):
                    self._assign(mapping, table.column(next(named)), each)
                else:
                    self._pass_through(mapping, each)
        return mappings

    def put(self, table: Table, write: Write, rows: Rows, filters: Filters, fixed: Fields) -> None:
        """Insert rows into a table whose columns are given."""
        for branch in rows.branches or [rows]:
            mapping = self.mapping(table, filters | branch.filters)
            mapping.updates = write.mode == "update"
            mapping.traits = mapping.traits if branch.traits is None else branch.traits
            if table.is_whole:
                self._assign(mapping, table, Field(ALL, everything_in(branch.entries)))
                continue
            fields = list(branch.entries)
            dynamic = [name for name, value in write.partition if value is None]
            if (
                dynamic
                and len(fields) >= len(dynamic)
                and all(isinstance(each, Field) for each in fields[-len(dynamic) :])
            ):
                named = zip(dynamic, fields[-len(dynamic) :], strict=True)
                keyed = [Field(name, *each[1:]) for name, each in named]
                del fields[-len(dynamic) :]
                taken = {*dynamic}
            else:
                keyed, taken = [], set()
            taken |= {each.name for each in fixed if isinstance(each, Field)}
            for each in (*fixed, *keyed):
                if isinstance(each, Field):
                    self._assign(mapping, self._column(table, each.name), each)
            self._put_fields(mapping, write, fields, taken)

    def _put_fields(self, mapping: Mapping, write: Write, fields: Fields, taken: set[str]) -> None:
        table = mapping.target
        if write.by_name:
            for each in fields:
                if isinstance(each, Field) and (table.is_open or table.spelled(each.name)):
                    self._assign(mapping, self._column(table, each.name), each)
            given = taken | {each.name for each in fields if isinstance(each, Field)}
            for star in (each for each in fields if isinstance(each, Open)):
                for name in [
                    each for each in table.named if each not in given and star.offers(each)
                ]:
                    self._assign(mapping, table.column(name), Field(name, star.column(name)))
                if table.is_open:
                    self._pass_through(mapping, star)
            return
        if not write.columns and table.is_open and _are_alike(table.layout, fields):
            for entry, each in zip(table.layout, fields, strict=True):
                if isinstance(each, Open):
                    self._pass_through(mapping, each)
                elif isinstance(entry, str):
                    self._assign(mapping, table.column(entry), each)
            return
        listed = [name[-1] for name in write.columns if name[-1] not in taken]
        if not write.columns:
            known = next(
                (n for n, entry in enumerate(table.layout) if not isinstance(entry, str)),
                len(table.layout),
            )
            listed = [
                name for name in table.layout[:known] if isinstance(name, str) and name not in taken
            ]
            if self.actor.dialect.family == "tsql" and len(fields) < len(listed):
                listed = [name for name in listed if name not in table.computed]
        is_blind = not write.columns and table.is_open
        for name, each in zip(
            listed, spread(fields, len(listed), exact=not is_blind), strict=False
        ):
            self._assign(mapping, self._column(table, name), each)
        has_star = any(isinstance(each, Open) for each in fields)
        if is_blind and (rest := fields if has_star and listed else fields[len(listed) :]):
            for each in rest:
                field = each if isinstance(each, Field) else Field(ALL, each.everything())
                self._assign(mapping, table.column(ALL), field)
            sources = everything_in(rest)  # A file has no columns to lose.
            if table.key and any(isinstance(source, Column) for source in sources):
                self._doubt_columns(table)
        elif not has_star and fields and len(fields) != len(listed):
            may_leave_out = not write.columns and self.actor.dialect.family == "postgres"
            if (len(fields) > len(listed) or not may_leave_out) and everything_in(fields):
                self.actor.doubt(
                    f"{len(fields)} values go into {len(listed)} columns of {table.title}"
                )

    def _column(self, table: Table, name: str) -> Column:
        if "${" in name and table.key:
            self.actor.doubt(f"the column {name} is not known")
        column = table.column(table.spelled(name) or plain(name))
        column.is_sure = True
        return column

    # INSERT, UPDATE, DELETE and MERGE

    def change(self, change: Change, outer: Scope | None) -> Rows:
        actor, queries = self.actor, self.actor.queries
        scope = Scope(outer)
        twin = self._among_sources(change)
        if len(change.sources) > bool(twin):
            actor.traits |= Trait.MULTIPLIES
        target = None if twin else self._target(change.target, scope)
        for source in change.sources:
            queries.add_source(source, scope)
        if target is None:
            name = (twin.alias,) if twin and twin.alias else change.target.rows.name  # type: ignore[union-attr]
            target = Entry(name, scope.relation(name) or Rows([]))
        queries.filter(change.filters, scope)
        queries.test(change.tests, scope)
        scope.filters -= target.relation.filters if isinstance(target.relation, Stored) else set()
        keys = Scope(scope)
        queries.filter(change.conflict_keys, keys)
        proposed = None
        for write in change.writes:
            rows = self._write(write, target, scope, keys.filters)
            proposed = proposed or rows
        if change.empties:
            actor.access(_tables(target.relation), "delete")
        if change.on_conflict and proposed is not None:
            self._on_conflict(change, target, proposed, keys)
        if change.returning is None:
            return Rows([])
        scope.entries += [
            Entry((name,), target.relation, only_qualified=True) for name in ("inserted", "deleted")
        ]
        return queries.selected(change.returning, scope)

    def _among_sources(self, change: Change) -> Source | None:
        """The entry of FROM that is the target itself, as in T-SQL's UPDATE x … FROM t x."""
        target = change.target
        if (
            not isinstance(target.rows, TableName)
            or target.alias
            or self.actor.dialect.family == "postgres"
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
            if self.actor.dialect.family == "tsql" and len(same) == 1:
                return (aliased or same)[0]
            return next(iter(aliased or [each for each in same if not each.alias]), None)
        return None

    def _target(self, source: Source, scope: Scope) -> Entry:
        rows = source.rows
        relation: Relation
        if isinstance(rows, FileName):
            relation = self.actor.file(rows.path, reads=False)
        elif isinstance(rows, TableName) and not (
            self.actor.dialect.family == "tsql" and scope.cte(rows.name[-1]) and len(rows.name) == 1
        ):
            relation = self.actor.relation(rows.name, reads=False)
            self.actor.ddl.feed_parent(rows.name)
        else:
            return self.actor.queries.add_source(source, scope)
        name = (source.alias,) if source.alias else getattr(rows, "name", ("",))
        scope.entries.append(entry := Entry(name, relation))
        return entry

    def _write(
        self, write: Write, target: Entry, outer: Scope, conflict_keys: Filters
    ) -> Rows | None:
        queries = self.actor.queries
        guard = Scope(outer, outer.filters | conflict_keys)
        queries.filter(write.filters, guard)
        if write.rows is None:
            for table in _tables(target.relation):
                self.mapping(table, guard.filters, deletes=True)
            return None
        visible = [entry for entry in outer.entries if write.sees_target or entry is not target]
        scope = Scope(outer.parent, entries=visible, inner=outer.inner)
        rows = queries.rows(write.rows, scope)
        if write.mode == "update" and write.columns:
            self._update(write, rows, target, outer, guard.filters)
            return rows
        fixed: Fields = [
            Field(name, queries.value(value, scope), value)
            for name, value in write.partition
            if value
        ]
        for table in _tables(target.relation):
            self.put(table, write, rows, guard.filters, fixed)
        return rows

    def _update(
        self, write: Write, rows: Rows, target: Entry, scope: Scope, filters: Filters
    ) -> None:
        mappings: dict[Table, Mapping] = {}
        for name, field in zip(
            write.columns, spread(rows.entries, len(write.columns)), strict=False
        ):
            for column in self._updated(name, target, scope):
                if column.table not in mappings:
                    mappings[column.table] = self.mapping(column.table, filters | rows.filters)
                    mappings[column.table].updates = True
                self._assign(mappings[column.table], column, field)

    def _updated(self, name: Name, target: Entry, scope: Scope) -> list[Column]:
        relation = scope.relation(name[:-1]) if len(name) > 1 else None
        key = name[-1] if relation or self.actor.dialect.family != "postgres" else name[0]
        if key.startswith("@"):
            self.actor.doubt(f"the value that UPDATE gives {key} is not followed")
            return []
        if relation is None or self.actor.dialect.family == "tsql":
            relation = target.relation
            if self.actor.dialect.family == "mysql" and not _has(relation, key):
                relation = next(
                    (each.relation for each in scope.entries if _has(each.relation, key)), relation
                )
        if isinstance(relation, Stored):
            return [self._column(table, key) for table in relation.tables]
        through = self.actor.queries.references.column_of(relation, key) or {}
        return [column for column in through if isinstance(column, Column)]

    def _on_conflict(self, change: Change, target: Entry, proposed: Rows, outer: Scope) -> None:
        """`excluded` is the row that was to be inserted. MySQL also sees the query's tables."""
        write = change.writes[0]
        names = tuple(name[-1] for name in write.columns) or tuple(
            _tables(target.relation)[0].named
        )
        excluded = Rows([*Rows(proposed.entries).renamed(names).entries], rest={})
        aliases = {"excluded", change.proposed_alias}
        entries = [target, *(Entry((alias,), excluded, only_qualified=True) for alias in aliases)]
        scope = Scope(
            outer.parent.parent if outer.parent else None, proposed.filters | outer.filters, entries
        )
        select = write.rows
        if self.actor.dialect.family == "mysql":
            for source in getattr(select, "sources", ()):
                self.actor.queries.add_source(source, scope)
            scope.outputs = {
                each.name: each.value for each in proposed.entries if isinstance(each, Field)
            }
        if change.on_conflict:
            update = change.on_conflict
            if self.actor.dialect.family == "mysql":  # Only the target is written.
                update = update._replace(
                    columns=tuple((*target.name, name[-1]) for name in update.columns)
                )
            self._write(update, target, scope, set())


def _are_alike(layout: Layout, fields: Fields) -> bool:
    """Are the unknown columns of both those of one table, in the same place? LIKE makes them so."""

    def origin(entry: object) -> object:
        if isinstance(entry, (str, Field)):
            return None
        mention, hidden = cast(Unknown, entry.unknown if isinstance(entry, Open) else entry)
        return (deduced_key(mention), hidden) if mention else object()

    return list(map(origin, layout)) == list(map(origin, fields))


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
        (node for node, tally in relation.filters if tally is None and isinstance(node, Table)),
        key=lambda table: table.title,
    )[:1]
