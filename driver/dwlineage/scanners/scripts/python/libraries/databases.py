"""Database drivers, SQLAlchemy, and any other function that is given SQL."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager

from dwlineage.dialects import DIALECTS
from dwlineage.records import Connection
from dwlineage.scanners.scripts.findings import looks_like_sql
from dwlineage.scanners.scripts.python.library import Library
from dwlineage.scanners.scripts.python.pasted import not_followed
from dwlineage.scanners.scripts.python.sent import Sent
from dwlineage.scanners.scripts.python.strings import without_binds
from dwlineage.scanners.scripts.python.values import (
    UNKNOWN_FETCH,
    Call,
    Unknown,
    as_items,
    as_string,
    as_text,
    fetches_in,
)
from dwlineage.scanners.shared.connections import database_in
from dwlineage.strings.built import Built, concat

SPARK = "spark"  # the dialect that DataFrames are restated in
_DIALECTS = {
    "redshift": "redshift",
    "postgres": "psycopg|postgres|asyncpg|pg8000",
    "vertica": "vertica",
    "mysql": "mysql|mariadb",
    "oracle": "oracle",
    "tsql": "mssql",
    "sybase": "sybase",
    "teradata": "teradata",
    "snowflake": "snowflake",
    "bigquery": "bigquery",
    "db2": "ibm_db|db2",
    "athena": "athena",
    "trino": "trino|presto",
    SPARK: "spark|databricks|awsglue",
    "hive": r"(?<![a-z]{3})hive|impala",
}
_DATABASE = re.compile(
    r"cur|conn|engine|session|db|database|hook|cnx|sql|\b(?:c|cs|con|tx)\b", re.I
)
_EXECUTE = {"execute", "executemany", "executescript", "exec_driver_sql", "execute_string"}
_EXECUTE_ON_CURSOR = {"execute_values", "execute_batch"}
SQL_KEYWORDS = ("sql", "query", "operation", "statement", "command", "hql", "bql", "stmt")
_ONLY_HANDLES_TEXT = re.compile(
    r"(?i:log|print|warn|debug|info|error|exception|critical|echo|assert|parse|format|mail)"
    r"|^(?:re|sqlglot|json|hashlib|pytest)\.|(?:^|\.)(?:write|append|add|len|put|mogrify)$"
)
_FETCHES = ("fetchone", "fetchall", "fetchmany", "fetchval", "scalar", "get_first", "get_records")
_WRITES = re.compile(r"(?i)\b(?:insert|update|delete|merge|create|call|exec|execute)\s")
_LINK = re.compile(r"#(\d+)")  # in an origin, the number of the connection that it goes through


def connection_to(driver: str, dialect: str, address: str) -> Connection | None:
    """It is named for its database, or else for its driver. None for Spark itself."""
    if DIALECTS[dialect].is_akin_to(DIALECTS[SPARK]):
        return None
    own, database = DIALECTS[dialect], database_in(address).strip("{}")
    if own.users_are_schemas or not re.fullmatch(r"[\w -]+", database):
        return Connection(driver, dialect)
    # As with psql's `\connect`, the database is no part of the names in PostgreSQL.
    return Connection(database, dialect, None if own.is_akin_to(DIALECTS["postgres"]) else database)


def dialect_of(names: str) -> str | None:
    return next((key for key, hint in _DIALECTS.items() if re.search(hint, names, re.I)), None)


class Databases(Library):
    def __init__(self, findings: Sent, module: ast.Module) -> None:
        self._findings = findings
        imported = {
            dialect_of(f"{getattr(node, 'module', '')}.{alias.name}")
            for node in ast.walk(module)
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        }
        self.uses_spark = SPARK in imported
        # Then a driver leads to another server, with a session of its own.
        self.has_own_session = self.uses_spark
        self._links: list[Connection | None] = []
        others = imported - {SPARK, None}
        self._only_driver = others.pop() if len(others) == 1 else None

    def dialect(self, connection: object) -> str | None:
        origin = connection.origin if isinstance(connection, Unknown) else ""
        url = connection.value.partition(":")[0] if isinstance(connection, Built) else ""
        return dialect_of(origin or url) or self._only_driver

    def _link(self, value: object) -> Connection | None:
        if not self.has_own_session:
            return None
        if isinstance(value, Built):
            return connection_to("sqlalchemy", self.dialect(value) or SPARK, value.value)
        number = _LINK.search(value.origin) if isinstance(value, Unknown) else None
        return self._links[int(number[1])] if number else None

    def is_elsewhere(self, connection: object) -> bool:
        return self._link(connection) is not None

    @contextmanager
    def on(self, connection: object) -> Iterator[str | None]:
        """What is sent inside goes through this connection or cursor. Gives its dialect."""
        link, dialect = self._link(connection), self.dialect(connection)
        if self.has_own_session and dialect and not link:
            link = connection_to(dialect, dialect, "")
        with self._findings.on(link):
            yield link.dialect if link else dialect

    def _connected(self, origin: str, call: Call) -> Unknown:
        address = call.string(0, "url") if call.name == "create_engine" else call.string(0)
        product = f"{address.partition(':')[0]} {call.string(len(call.args), 'driver')}"
        if origin.startswith(("pyodbc", "pypyodbc")):
            product = "".join(re.findall(r"(?i)driver\s*=([^;]*)", address)) or product
        named = dialect_of(re.sub(r"(?i)sql server", "mssql", product))
        dialect = named or dialect_of(origin) or self._only_driver
        dialect = dialect or ("tsql" if "pyodbc" in origin and self.has_own_session else None)
        database = call.string(len(call.args), "database", "dbname", "db")
        address = f"database={database}" if database else address
        link = connection_to(origin.partition(".")[0], dialect, address) if dialect else None
        self._links += [] if link in self._links else [link]
        prefix = f"{named.replace('tsql', 'mssql')}." if named else ""
        return Unknown(call.name, f"{prefix}#{self._links.index(link)}.{origin}")

    def call(self, callee: object, call: Call) -> object:
        if not isinstance(callee, Unknown):
            return None
        name, origin = call.name, callee.origin
        if origin.startswith(("sqlalchemy", "psycopg")) and (built := _built_sql(call)):
            return built
        if name in ("connect", "create_engine") and call.values and not _LINK.search(origin):
            return self._connected(origin, call)
        if name in _FETCHES:
            return Unknown(name, fetches=(UNKNOWN_FETCH,))
        statement = call.argument(name in _EXECUTE_ON_CURSOR, *SQL_KEYWORDS)
        if name == "callproc" and call.args:
            nulls = ", ".join("NULL" for _ in as_items(call.argument(1)))
            with self.on(callee) as dialect:
                self._findings.statement(f"CALL {call.string(0)}({nulls})", call.line, dialect)
        elif name in _EXECUTE | _EXECUTE_ON_CURSOR and statement is not None:
            if (
                _DATABASE.search(f"{origin} {call.receiver}")
                or _is_sql(statement)
                or self._only_driver
                or re.search("sql|query", as_string(statement), re.I)
            ):
                self._run(statement, callee, call)
        elif not _ONLY_HANDLES_TEXT.search(origin):
            for value in (*call.flat, *call.keywords.values()):
                if _is_sql(value):
                    self._run(value, callee, call)
        return None

    def _run(self, statement: object, callee: Unknown, call: Call) -> None:
        bound = len(call.values) > 1 + (call.name in _EXECUTE_ON_CURSOR) or "values" in call.name
        text = without_binds(as_text(statement, call.line), bound)
        binds = tuple(each for each in call.values if each is not statement)
        # A function may be given the connection, as in `run(sql, cursor)`.
        links = (it for it in (callee, *binds) if isinstance(it, Unknown) and self._link(it))
        with self.on(next(links, callee)) as dialect:
            if fetches_in(binds) and looks_like_sql(text.value) and _WRITES.search(text.value):
                doubt = not_followed(["a parameter"])
                self._findings.statement(text.value, text.line, dialect, doubt)
            else:
                self._findings.sql(text, dialect, call.name, call.line)


def _built_sql(call: Call) -> object:
    first = call.argument(0)
    match call.name:
        case "text" | "DDL" if isinstance(first, Built):
            return without_binds(first, bound=True)
        case "text" | "DDL" | "SQL":
            return first
        case "Identifier":
            return concat((as_text(part, call.line) for part in call.args), ".")
        case "Literal":
            return Built.at("NULL", call.line)
    return None


def _is_sql(value: object) -> bool:
    if not isinstance(value, Built):
        return False
    return looks_like_sql(value.value) or any(
        path.endswith((".sql", ".hql")) for path in value.files
    )
