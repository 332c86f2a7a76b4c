"""A relation's column to its sources, deducing those of tables whose DDL is missing or stale."""

from dataclasses import dataclass

from dwlineage.catalog.names import plain
from dwlineage.dialects import words
from dwlineage.model import Member
from dwlineage.records import ALL
from dwlineage.resolve.context import Context
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.mappings import DIRECT, Column, Table, Value, member_of, united
from dwlineage.resolve.relations import Open, Relation, Stored, everything_in


@dataclass
class Columns:
    context: Context
    recorder: Recorder

    @property
    def reads(self) -> dict[Column, None]:
        """Those of the current statement."""
        return self.recorder.reads

    def column_of(self, relation: Relation, name: str) -> Value | None:
        if found := relation.known(name):
            return found.value
        if name == ALL:
            return everything_in(relation.fields())
        if name in ("ctid", "rowid", "xmin", "tableoid", "gp_segment_id"):
            return None
        if opens := [each for each in relation.opens() if each.offers(name)]:
            return self.deduced(opens, name)
        if isinstance(relation, Stored):  # Its DDL is out of date, but the code is clear.
            return self._read(dict.fromkeys(self._lacking(relation.tables, name), relation.way))
        if relation.rest is None:
            self.context.doubt(f"a subquery has no column {name}")
        return member_of(relation.rest or {}, Member(plain(name)))

    def undeclared(self, tables: list[Table], name: str) -> Value:
        """A column that must be of one of these tables, though none is known to have it."""
        if not tables:
            self.context.doubt(f"{name} is no column or variable that is known here")
            return {}
        seen = [table for table in tables if len(tables) > 1 and self._has_been_seen(table, name)]
        columns = self._lacking(seen or tables, name)
        if len(columns) > 1:
            reason = f"{name} is not in the definition of {_titles(tables, 'or')}"
            self.recorder.note_candidates(columns, reason)
        return self._read(dict.fromkeys(columns, DIRECT), is_sure=len(tables) == 1)

    def _lacking(self, tables: list[Table], name: str) -> list[Column]:
        columns = [table.column(plain(name)) for table in tables]
        meaning = self.context.dialect.meaning
        is_built_in = plain(name) in words(f"{meaning.niladic} {meaning.pseudo_columns}")
        for column in () if is_built_in else columns:
            self.recorder.note_undeclared(column)
        return columns

    def deduced(self, opens: list[Open], name: str, is_sure: bool = True) -> Value:
        if len({each.tables for each in opens}) > 1:
            is_sure = False
            opens = self.seen_in(opens, name) or opens
        value = united([each.column(name, is_sure) for each in opens])
        if len({each.tables for each in opens}) > 1:
            tables = [table for each in opens for table in each.tables]
            self.recorder.note_candidates(value, f"{name} may belong to {_titles(tables, 'or')}")
        return self._read(value, is_sure=False)

    def _read(self, value: Value, is_sure: bool = True) -> Value:
        for column in value:
            if isinstance(column, Column):
                column.is_sure |= is_sure
                self.reads[column] = None
        return value

    def seen_in(self, opens: list[Open], name: str) -> list[Open]:
        return [
            each for each in opens if any(self._has_been_seen(table, name) for table in each.tables)
        ]

    def _has_been_seen(self, table: Table, name: str) -> bool:
        pending, visited = [table], set()
        while pending:
            table = pending.pop()
            if table.key and plain(name) in self.context.catalog.seen(table.key):
                return True
            if not table.key and (column := table.columns.get(plain(name))) and column.is_sure:
                return True
            visited.add(table)
            pending += [origin for origin in table.origins if origin not in visited]
        return False


def _titles(tables: list[Table], word: str) -> str:
    return f" {word} ".join(dict.fromkeys(table.title for table in tables))
