"""A live PostgreSQL as a source: its catalog, written out as one SQL file per object."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from dwlineage.errors import LineageError, server_message
from dwlineage.store.connection import open_database, read_only, without_password
from dwlineage.store.queries import named_query

_OLDEST_MAJOR = 12


def read_catalog(url: str) -> dict[str, str]:
    """SQL text by a path such as `sales/tables/orders.sql`, in path order.

    The folders are tables, views, comments, routines, rules and triggers. Every name is qualified,
    except inside the bodies of routines: see `default_search_path`.
    """
    files: dict[str, str] = {}
    with _snapshot(url) as connection:
        connection.execute(named_query("warehouse/plain_settings"))
        definitions = connection.execute(named_query("warehouse/definitions")).fetchall()
    for schema, folder, name, text in sorted(row for row in definitions if all(row)):
        path = f"{_path_part(schema)}/{folder}/{_path_part(name)}.sql"
        files[path] = f"{files.get(path, '')}{text}\n"
    return dict(sorted(files.items()))


def default_search_path(url: str) -> list[str]:
    """The schemas, unquoted, in which a session at this URL looks for unqualified names."""
    with _snapshot(url) as connection:
        # current_schemas() would leave out those that this role may not use.
        [(setting, user, existing)] = connection.execute(
            "SELECT pg_catalog.current_setting('search_path'), current_user,"
            " ARRAY(SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_')"
        )
    written = [
        quoted.replace('""', '"') or bare.lower()
        for quoted, bare in re.findall(r'"((?:[^"]|"")*)"|([^\s,]+)', setting)
    ]
    schemas = (user if name == "$user" else name for name in written)
    return list(dict.fromkeys(schema for schema in schemas if schema in existing))


@contextmanager
def _snapshot(url: str) -> Iterator[psycopg.Connection]:
    with open_database(url) as connection:
        major = connection.info.server_version // 10_000
        if major < _OLDEST_MAJOR:
            raise LineageError(
                f"{without_password(url)} is PostgreSQL {major}, and a live source needs"
                f" {_OLDEST_MAJOR} or later; load the output of `pg_dump --schema-only` instead"
            )
        try:
            with read_only(connection):
                yield connection
        except psycopg.Error as error:
            reason = server_message(error)
            raise LineageError(f"cannot read {without_password(url)}: {reason}") from None


def _path_part(name: str) -> str:
    return re.sub(r"^\.|[%/\\\x00-\x1f]", lambda match: f"%{ord(match[0]):02X}", name)
