"""One read-only snapshot of a warehouse, with a time limit, and what its catalog says."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

import psycopg

from dwlineage.errors import LineageError, server_message
from dwlineage.store.connection import open_database, quoted, read_only
from dwlineage.store.queries import named_query

_SYNTAX = "SELECT word FROM pg_get_keywords() UNION SELECT typname FROM pg_type WHERE typtype = 'b'"


class RefusedError(Exception):
    """The warehouse does not take a query that was put together, or none can be."""


@dataclass(frozen=True)
class Relation:
    oid: int
    schema: str
    name: str
    kind: str  # pg_class.relkind
    definition: str | None
    columns: dict[str, str] = field(compare=False)  # with their types
    key: frozenset[str] = field(compare=False)

    @property
    def sql(self) -> str:
        return quoted(self.schema, self.name)

    @property
    def title(self) -> str:
        return f"{self.schema}.{self.name}".lower()

    @property
    def has_row_ids(self) -> bool:
        return self.kind not in "vf"


class Function(NamedTuple):
    """What holds for any function of one name."""

    aggregates: bool
    gives_rows: bool
    is_volatile: bool
    may_read: bool


class Warehouse:
    def __init__(self, connection: psycopg.Connection, seconds: float) -> None:
        self._connection, self._deadline = connection, time.monotonic() + seconds
        self._relation, self._type = cache(self._read_relation), cache(self._read_type)
        self.comparable = cache(self._comparable)

    def rows(self, query: str, parameters: Any = None) -> psycopg.Cursor[Any]:
        """Binary results need the extended protocol, which takes one statement only."""
        left = max(1, round((self._deadline - time.monotonic()) * 1000))
        self._connection.execute(f"SET LOCAL statement_timeout = {min(left, 2**31 - 1)}")
        return self._connection.execute(query.encode(), parameters, binary=True)

    def describe(self, query: str) -> list[tuple[str, str]]:
        """The names and types of a query's columns. It is planned, and not run."""
        try:
            with self._connection.transaction():
                result = self.rows(f'SELECT * FROM ({query}) AS "dw:described" LIMIT 0').pgresult
        except (psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError) as error:
            if isinstance(error, psycopg.errors.InsufficientPrivilege):
                raise
            raise RefusedError(error.diag.message_primary) from None
        assert result
        return [
            ((result.fname(n) or b"").decode(), self._type(result.ftype(n), result.fmod(n)))
            for n in range(result.nfields)
        ]

    def _read_type(self, oid: int, modifier: int) -> str:
        [(name,)] = self.rows("SELECT format_type(%s::oid, %s::integer)", [oid, modifier])
        return str(name)

    def _comparable(self, type_name: str) -> str:
        """The type as which values of this one can be compared, and gathered in an array."""
        try:
            self.describe(f"SELECT DISTINCT NULL::{type_name}")
        except RefusedError:
            return "text"
        return "text" if type_name == "record" or type_name.endswith("]") else type_name

    def _read_relation(self, oid: int) -> Relation | None:
        for schema, name, kind, definition in self.rows(named_query("warehouse/relation"), [oid]):
            columns = self.rows(named_query("warehouse/relation_columns"), [oid]).fetchall()
            types = {column: type_name for column, type_name, _ in columns}
            key = frozenset(column for column, _, is_key in columns if is_key)
            return Relation(oid, schema, name, kind, definition, types, key)
        return None

    def _found(self, query: str, **parameters: object) -> list[Relation]:
        """The tables and views among the oids that a query gives."""
        return [found for (oid,) in self.rows(query, parameters) if (found := self._relation(oid))]

    def relation(self, schema: str | None, name: str) -> Relation | None:
        """A name in lower case also finds one that needs quotes."""
        if schema is None:
            found = self._found("SELECT to_regclass(%(name)s)::oid", name=quoted(name))
        else:
            found = self._found(named_query("warehouse/relations_named"), schema=schema, name=name)
        return next(iter(found), None)

    def partitions(self, table: Relation) -> list[Relation]:
        """Those above and below it, whose rows it shares."""
        return self._found(named_query("warehouse/partitions"), oid=table.oid)

    def read_by(self, view: Relation) -> list[Relation]:
        return self._found(named_query("warehouse/read_by_view"), oid=view.oid)

    @cached_property
    def functions(self) -> dict[str, Function]:
        rows = self.rows(named_query("warehouse/functions"))
        return {name: Function(*facts) for name, *facts in rows}

    @cached_property
    def plain_functions(self) -> frozenset[str]:
        """Those whose names mean nothing else in SQL."""
        return frozenset(self.functions.keys() - {word for (word,) in self.rows(_SYNTAX)})

    def search(self, schemas: list[str]) -> None:
        """Look for unqualified functions and types in these schemas too."""
        path = "SELECT set_config('search_path', current_setting('search_path') || %s, true)"
        self.rows(path, ["".join(f", {quoted(each)}" for each in schemas)])


@contextmanager
def snapshot(url: str, seconds: float) -> Iterator[Warehouse]:
    # The planner cannot tell how many rows are traced, and guesses too few.
    settings = {"enable_nestloop": "off", "work_mem": "64MB"}
    with open_database(url) as connection, read_only(connection, **settings):
        try:
            yield Warehouse(connection, seconds)
        except psycopg.errors.QueryCanceled:
            raise LineageError(
                f"the trace took over {seconds:g} s; ask for less, or raise --timeout"
            ) from None
        except psycopg.Error as error:
            raise LineageError(f"the warehouse says: {server_message(error)}") from None
