"""A live PostgreSQL as a source: its catalog, written out as one SQL file per object."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from dwlineage.errors import LineageError
from dwlineage.store.connection import open_database, without_password
from dwlineage.store.upgrade import PRIVATE_SCHEMA, PUBLIC_SCHEMA

_OLDEST_MAJOR = 12

# Each query gives (schema, folder, name, text).
_USER_OBJECTS = f"""
WITH schemas AS (
    SELECT oid, nspname
    FROM pg_namespace
    WHERE nspname !~ '^pg_'
      AND nspname NOT IN ('information_schema', '{PUBLIC_SCHEMA}', '{PRIVATE_SCHEMA}')
),
extension_members AS (
    SELECT classid, objid FROM pg_depend WHERE deptype = 'e'
),
relations AS (
    SELECT class.oid, class.relname, class.relkind, class.relispartition, class.relpartbound,
           schemas.nspname, format('%I.%I', schemas.nspname, class.relname) AS full_name
    FROM pg_class AS class
    JOIN schemas ON schemas.oid = class.relnamespace
    WHERE NOT EXISTS (
        SELECT FROM extension_members WHERE classid = 'pg_class'::regclass AND objid = class.oid
    )
)
"""

# Like pg_dump, this lists a partition's own columns and attaches it afterwards.
_TABLES = r"""
SELECT relations.nspname, 'tables', relations.relname, concat(
    'CREATE ', CASE WHEN relations.relkind = 'f' THEN 'FOREIGN ' END, 'TABLE ',
    relations.full_name, E' (\n', columns.list, E'\n)',
    CASE WHEN NOT relations.relispartition THEN E'\nINHERITS (' || parents.list || ')' END,
    E'\nPARTITION BY ' || pg_get_partkeydef(relations.oid),
    E'\nSERVER ' || quote_ident(server.srvname),
    ';',
    CASE WHEN relations.relispartition THEN format(
        E'\nALTER TABLE %s ATTACH PARTITION %s %s;',
        parents.list, relations.full_name, pg_get_expr(relations.relpartbound, relations.oid)
    ) END
)
FROM relations
CROSS JOIN LATERAL (
    SELECT string_agg(
        concat(
            '    ', quote_ident(attname), ' ', format_type(atttypid, atttypmod),
            CASE WHEN attgenerated <> '' THEN format(
                ' GENERATED ALWAYS AS (%s) %s',
                pg_get_expr(adbin, adrelid),
                CASE attgenerated WHEN 's' THEN 'STORED' ELSE 'VIRTUAL' END
            ) END
        ),
        E',\n' ORDER BY attnum
    ) AS list
    FROM pg_attribute
    LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
    WHERE attrelid = relations.oid AND attnum > 0 AND NOT attisdropped
      AND (attislocal OR relations.relispartition)
) AS columns
CROSS JOIN LATERAL (
    SELECT string_agg(inhparent::regclass::text, ', ' ORDER BY inhseqno) AS list
    FROM pg_inherits
    WHERE inhrelid = relations.oid
) AS parents
LEFT JOIN pg_foreign_table AS remote ON remote.ftrelid = relations.oid
LEFT JOIN pg_foreign_server AS server ON server.oid = remote.ftserver
WHERE relations.relkind IN ('r', 'p', 'f')
"""

_VIEWS = r"""
SELECT nspname, 'views', relname,
       CASE relkind WHEN 'm' THEN 'CREATE MATERIALIZED VIEW ' ELSE 'CREATE VIEW ' END
       || full_name || E' AS\n' || pg_get_viewdef(oid)
FROM relations
WHERE relkind IN ('v', 'm')
"""

# Overloads share a file, so that adding one does not rename another's.
_ROUTINES = r"""
SELECT schemas.nspname, 'routines', routine.proname, string_agg(
    rtrim(pg_get_functiondef(routine.oid), E'\n') || ';',
    E'\n\n' ORDER BY oidvectortypes(routine.proargtypes) COLLATE "C"
)
FROM pg_proc AS routine
JOIN schemas ON schemas.oid = routine.pronamespace
WHERE routine.prokind IN ('f', 'p')
  AND NOT EXISTS (
      -- An internal dependency marks what PostgreSQL made itself, such as a range's constructors.
      SELECT FROM pg_depend
      WHERE classid = 'pg_proc'::regclass AND objid = routine.oid AND deptype IN ('e', 'i')
  )
GROUP BY schemas.nspname, routine.proname
"""

_TRIGGERS = """
SELECT relations.nspname, 'triggers', relations.relname || '.' || pg_trigger.tgname,
       pg_get_triggerdef(pg_trigger.oid) || ';'
FROM pg_trigger
JOIN relations ON relations.oid = pg_trigger.tgrelid
WHERE NOT pg_trigger.tgisinternal
  AND NOT EXISTS (
      -- A partition's copy of its parent's trigger.
      SELECT FROM pg_depend
      WHERE classid = 'pg_trigger'::regclass AND objid = pg_trigger.oid AND deptype = 'P'
  )
"""

# The text must not depend on the settings of the role that reads it.
_SETTINGS = """
SET LOCAL search_path = '';
SET LOCAL quote_all_identifiers = off;
SET LOCAL standard_conforming_strings = on;
SET LOCAL datestyle = ISO;
SET LOCAL intervalstyle = postgres;
SET LOCAL timezone = UTC;
SET LOCAL extra_float_digits = 3;
SET LOCAL jit = off;
"""


def read_catalog(url: str) -> dict[str, str]:
    """SQL text by a path such as `sales/tables/orders.sql`, in path order.

    The folders are tables, views, routines and triggers. Every name is qualified, except inside
    the bodies of routines: see `default_search_path`.
    """
    files: dict[str, str] = {}
    with _snapshot(url) as connection:
        connection.execute(_SETTINGS)
        for query in (_TABLES, _VIEWS, _ROUTINES, _TRIGGERS):
            # The text is NULL for an object that was dropped since the snapshot.
            rows = (row for row in connection.execute(_USER_OBJECTS + query) if row[3])
            for schema, folder, name, text in sorted(rows):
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
        connection.read_only = True
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        try:
            with connection.transaction():
                yield connection
        except psycopg.Error as error:
            reason = str(error).partition("\n")[0]
            raise LineageError(f"cannot read {without_password(url)}: {reason}") from None


def _path_part(name: str) -> str:
    return re.sub(r"^\.|[%/\\\x00-\x1f]", lambda match: f"%{ord(match[0]):02X}", name)
