"""A name in an expression to its sources, deducing the columns of tables that have no DDL."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dwlineage.catalog.names import plain
from dwlineage.functions import NILADIC
from dwlineage.model import Name, Source, TableName
from dwlineage.resolve.mappings import DIRECT, Column, Table, Value, united
from dwlineage.resolve.relations import Open, Record, Relation, Rows, Stored, everything_in, spread
from dwlineage.resolve.scope import Scope

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor


class References:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor

    def value(self, name: Name, scope: Scope, in_filter: bool) -> Value | None:
        """None for a function that is written without parentheses."""
        if len(name) > 1:
            return self._qualified(name, scope, in_filter)
        return self._unqualified(name[0], scope, in_filter)

    def _qualified(self, name: Name, scope: Scope, in_filter: bool) -> Value | None:
        for length in range(len(name) - 1, 0, -1):  # What follows the column is a field of it.
            if (relation := scope.relation(name[:length])) is not None:
                return self._member(self.column_of(relation, name[length]), name[length + 1 :])
        if (variable := self.actor.variables.value(name)) is not None:
            return variable
        outer: Scope | None = scope
        while outer is not None:
            if (structure := outer.known(name[0])) is not None:
                return self._member(structure, name[1:])
            outer = outer.parent
        if self.actor.dialect.family == "teradata":  # A table that is merely named is joined.
            entry = self.actor.queries.add_source(Source(TableName(name[:-1])), scope)
            return self.column_of(entry.relation, name[-1])
        if self.actor.dialect.family in ("hive", "bigquery") and scope.opens(name[0]):
            return self._unqualified(name[0], scope, in_filter)
        if name[0].startswith(("dbms_", "utl_", "odciconst")) or self.actor.calls.without_arguments(
            name
        ):
            return None
        self.actor.doubt(f"{'.'.join(name)} belongs to no table or variable here")
        return {}

    def _member(self, value: Value | None, members: Name) -> Value | None:
        if members and isinstance(value, Record):
            return self._member(
                self.column_of(Rows(value.fields, rest=value), members[0]), members[1:]
            )
        return value

    def column_of(self, relation: Relation, name: str) -> Value | None:
        if found := relation.known(name):
            return found.value
        if name == "*":
            return everything_in(relation.fields())
        if name in ("ctid", "rowid", "xmin", "tableoid", "gp_segment_id"):
            return None
        if opens := [each for each in relation.opens() if each.offers(name)]:
            return self.deduced(opens, name)
        if isinstance(relation, Stored):  # Its DDL is out of date, but the code is clear.
            return self._read(
                {table.column(plain(name)): relation.way for table in relation.tables}
            )
        if relation.rest is None:
            self.actor.doubt(f"a subquery has no column {name}")
        return relation.rest or {}

    def _unqualified(self, name: str, scope: Scope, in_filter: bool) -> Value | None:
        actor = self.actor
        if not name:
            if actor.dialect.family != "tsql":  # There it may be an empty string.
                actor.doubt("a quoted name is empty")
            return {}
        if actor.dialect.variables_first or name[0] in "@:$":
            if (variable := actor.variables.value((name,))) is not None:
                return variable
            if name[0] in "@:$":
                return self._without_value(name, scope)
        opens: list[Open] = []
        outer: Scope | None = scope
        while outer is not None:
            found = outer.known(name)
            if found is None:
                found = outer.outputs.get(name)
            if found is not None:
                # The innermost table wins if it has the column, and here we cannot be sure.
                if opens and (not in_filter or self._seen_in(opens, name)):
                    return self.deduced(opens, name, is_sure=False)
                return found
            opens = opens or outer.opens(name)
            outer = outer.parent
        # Inside Snowflake's SQL statements a variable needs a colon.
        may_be_variable = not (opens and actor.dialect.family == "snowflake")
        if may_be_variable and (variable := actor.variables.value((name,))) is not None:
            return variable
        if name in NILADIC[actor.dialect.family]:
            return None
        whole_row = scope.relation((name,))
        if whole_row is not None and (
            actor.dialect.family in ("postgres", "bigquery") or not opens
        ):
            return Record(whole_row.fields())
        return self.deduced(opens, name) if opens else self._unknown(name, scope)

    def _without_value(self, name: str, scope: Scope) -> Value:
        """A session's variable, a bind marker or a placeholder."""
        if name.startswith("${") and not self.actor.in_dynamic_sql:
            self.actor.doubt(f"{name} has no value; give it with --var")
        if name[1:].isdigit() and name[0] == "$" and self.actor.dialect.family == "snowflake":
            position = int(name[1:])
            return everything_in([*spread(scope.star(), position, exact=False)[position - 1 :]])
        return scope.known(name) or {}

    def _unknown(self, name: str, scope: Scope) -> Value | None:
        outer: Scope | None = scope
        while outer is not None:
            for entry in outer.entries:
                if entry.relation.rest is not None:
                    return entry.relation.rest
            outer = outer.parent
        if self.actor.calls.without_arguments((name,)):
            return None
        while not scope.entries and scope.parent is not None:
            scope = scope.parent
        stored = [
            entry.relation
            for entry in scope.entries
            if isinstance(entry.relation, Stored) and not entry.only_qualified
        ]
        tables = [table for relation in stored for table in relation.tables]
        if not tables:
            self.actor.doubt(f"{name} is no column or variable that is known here")
            return {}
        seen = [table for table in tables if len(tables) > 1 and self._has_been_seen(table, name)]
        if len(seen or tables) > 1:
            self.actor.doubt(f"{name} is not in the definition of {_titles(tables, 'or')}")
        return self._read(
            {table.column(plain(name)): DIRECT for table in seen or tables},
            is_sure=len(tables) == 1,
        )

    def deduced(self, opens: list[Open], name: str, is_sure: bool = True) -> Value:
        if len({each.tables for each in opens}) > 1:
            is_sure = False
            opens = self._seen_in(opens, name) or opens
            if len({each.tables for each in opens}) > 1:
                tables = [table for each in opens for table in each.tables]
                self.actor.doubt(f"{name} may belong to {_titles(tables, 'or')}")
        return self._read(united([each.column(name, is_sure) for each in opens]), is_sure=False)

    def _read(self, value: Value, is_sure: bool = True) -> Value:
        for column in value:
            if isinstance(column, Column):
                column.is_sure |= is_sure
                self.actor.reads[column] = None
        return value

    def _seen_in(self, opens: list[Open], name: str) -> list[Open]:
        return [
            each for each in opens if any(self._has_been_seen(table, name) for table in each.tables)
        ]

    def _has_been_seen(self, table: Table, name: str) -> bool:
        pending, visited = [table], set()
        while pending:
            table = pending.pop()
            if table.key and plain(name) in self.actor.catalog.seen(table.key):
                return True
            if not table.key and (column := table.columns.get(plain(name))) and column.is_sure:
                return True
            visited.add(table)
            pending += [origin for origin in table.origins if origin not in visited]
        return False


def _titles(tables: list[Table], word: str) -> str:
    return f" {word} ".join(dict.fromkeys(table.title for table in tables))
