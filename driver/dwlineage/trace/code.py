"""What the store knows of the statements that write a table."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import psycopg

from dwlineage.errors import LineageError

Name = tuple[str, str]  # a schema and a table, as the store spells them

# A table's name without its database, which is the warehouse.
_NAMES = """
    SELECT DISTINCT substr(holder.name, coalesce(length(place.name) + 2, 1)),
           substr(node.name, length(holder.name) + 2)
    FROM lineage_store.node
    JOIN lineage_store.node AS holder ON holder.id = node.parent_id
    LEFT JOIN lineage_store.node AS place ON place.id = holder.parent_id
    WHERE node.kind IN ('table', 'view') AND node.id IN ({}) ORDER BY 1, 2
"""
_STATEMENT = """
    SELECT id, unit_id, file, line, routine, sql, EXISTS (
        SELECT FROM lineage_store.access
        WHERE (unit_id, statement_id, mode) = (statement.unit_id, statement.id, 'read')
        UNION ALL
        SELECT FROM lineage_store.mapping
        JOIN lineage_store.flow ON (flow.unit_id, flow.mapping_no) = (mapping.unit_id, mapping.no)
        WHERE (mapping.unit_id, statement_id) = (statement.unit_id, statement.id)
          AND (reads_locals OR flow.source_id IS NOT NULL)
    )
    FROM lineage_store.statement
"""
_WRITERS = f"""
    {_STATEMENT} WHERE id IN (
        SELECT used.statement_id
        FROM lineage_store.node, LATERAL (
            SELECT statement_id FROM lineage_store.mapping WHERE target_id = node.id AND NOT deletes
            UNION ALL
            SELECT statement_id FROM lineage_store.access
            WHERE object_id = node.id AND mode = 'write'
        ) AS used
        WHERE node.name = ANY (%s) AND node.kind = 'table'
    )
    ORDER BY file, line
"""
_DEFINITION = f"""
    {_STATEMENT} WHERE sql ~* '^create' AND (file, line) IN (
        SELECT file, line FROM lineage_store.node WHERE name = ANY (%s) AND kind = 'table'
    )
"""
_READ = "SELECT object_id FROM lineage_store.access WHERE statement_id = %(id)s AND mode = 'read'"
_SOURCES = """
    SELECT source.table_id
    FROM lineage_store.mapping, LATERAL (
        SELECT source_id FROM lineage_store.transformation
        WHERE (unit_id, mapping_no) = (mapping.unit_id, mapping.no)
        UNION ALL
        SELECT source_id FROM lineage_store.mapping_filter
        WHERE (unit_id, mapping_no) = (mapping.unit_id, mapping.no)
    ) AS used
    JOIN lineage_store.node AS source ON source.id = used.source_id
    WHERE mapping.unit_id = %(unit)s AND mapping.statement_id = %(id)s
      AND source.table_id <> mapping.target_id
"""
_READ_BY_FUNCTION = """
    SELECT object_id FROM lineage_store.actor_accesses(ARRAY(
        SELECT id FROM lineage_store.node WHERE kind = 'routine' AND split_part(name, '.', -1) = %s
    )) WHERE mode = 'read'
"""
_BESIDE = f"""
    {_STATEMENT} WHERE unit_id = %s AND routine IS NOT DISTINCT FROM %s AND sql ~* %s
    ORDER BY file, line
"""


class Statement(NamedTuple):
    id: int
    unit_id: int
    file: str
    line: int
    routine: str | None
    sql: str
    reads: bool  # a table or a local

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def _has(self, before: str, name: str) -> bool:
        named = rf'(?:"?\w+"?\.)?"?{re.escape(name)}(?!\w)'
        return re.search(rf"(?is)(?:{before})\s*{named}", self.sql) is not None

    def writes(self, table: str) -> bool:
        verbs = (
            r"\b(?:into(?:\s+temp\w*)?(?:\s+table)?|update|copy)\s"
            r"|^create\b[^(]*?\s(?:table|view|exists)\s"
        )
        return self._has(verbs, table)

    def changes_rows_of(self, table: str) -> bool:
        return self._has(r"^(?:delete\s+from|truncate(?:\s+table)?)\s", table)

    def sets(self, variable: str) -> bool:
        assigns = re.match(rf"(?i){re.escape(variable)}\s*(?::?=|in\s)", self.sql)
        return bool(assigns) or self._has(
            r"\binto\s(?:\s*strict\s)?(?:\s*\w+\s*,)*|^for\s", variable
        )


def _word(name: str) -> str:
    return r"(?<![\w.])" + re.sub(r"\W", r"\\\g<0>", name) + r"(?!\w)"


@dataclass
class Code:
    store: psycopg.Connection
    database: str = ""  # of the table that is traced, with its dot, if the store names one

    def find(self, asked: str) -> Name:
        [(node_id, name, kind)] = self.store.execute(
            "SELECT id, name, kind FROM lineage_store.find_node(%s)", [asked]
        )
        if kind not in ("table", "view"):
            raise LineageError(
                f"{name} is a {kind}; only the rows of a table or view can be traced"
            )
        [(schema, table)] = self.store.execute(_NAMES.format("%s"), [node_id])
        self.database = name.removesuffix(f"{schema}.{table}")
        return schema.strip('"'), table.strip('"')

    def _names(self, query: str, parameters: Any) -> list[Name]:
        rows = self.store.execute(_NAMES.format(query), parameters)
        return [(schema.strip('"'), name.strip('"')) for schema, name in rows]

    def schemas(self) -> list[str]:
        """The search paths that the sources were loaded with."""
        requests = self.store.execute("SELECT request FROM lineage_store.source ORDER BY name")
        paths = (json.loads(request)["schema"] or "" for (request,) in requests)
        return [each.strip().strip('"') for path in paths for each in path.split(",") if each]

    def writers(self, schema: str, table: str) -> list[Statement]:
        """A name that needs quotes keeps them only if another differs from it by case alone."""
        exact = ".".join(it if it == it.lower() else f'"{it}"' for it in (schema, table))
        for name in dict.fromkeys((exact, f"{schema}.{table}".lower())):
            if rows := self.store.execute(_WRITERS, [[self.database + name, name]]).fetchall():
                return [Statement(*row) for row in rows]
        return []

    def history(self, schema: str, table: str) -> list[Statement]:
        """How a lasting table is made from others: its definition, and its writers."""
        writers = self.writers(schema, table)
        if not any(each.reads for each in writers):
            return []
        name = f"{schema}.{table}".lower()
        made = self.store.execute(_DEFINITION, [[self.database + name, name]])
        return list(dict.fromkeys([*(Statement(*row) for row in made), *writers]))

    def read_by(self, statement: Statement) -> list[Name]:
        """The lasting tables that it names."""
        return self._names(_READ, {"id": statement.id})

    def sources(self, statement: Statement) -> list[Name]:
        """The lasting tables that reach it, also through locals and functions."""
        return self._names(_SOURCES, {"id": statement.id, "unit": statement.unit_id})

    def read_by_function(self, name: str) -> list[Name]:
        return self._names(_READ_BY_FUNCTION, [name.lower()])

    def mentioning(self, reader: Statement, name: str) -> list[Statement]:
        """The statements of the same routine or script that have a word."""
        rows = self.store.execute(_BESIDE, [reader.unit_id, reader.routine, _word(name)])
        return [Statement(*row) for row in rows]

    def makers(self, reader: Statement, name: str) -> list[Statement]:
        """The statements that name a temporary table, from the one that makes it to its reader.

        If the reader's own routine does not make it, then the only other one that does.
        """
        makes = (
            r"(?i)^(?:create|select|with)\M.*\mtemp(?:orary)?\s+"
            r'(?:(?:table|view)\s+)?(?:if not exists )?"?'
        )
        query = f"{_STATEMENT} WHERE sql ~* %s AND (unit_id = %s OR %s) ORDER BY file, line"

        def found(anywhere: bool) -> list[Statement]:
            rows = self.store.execute(query, [makes + _word(name), reader.unit_id, anywhere])
            return [Statement(*row) for row in rows]

        def is_before(statement: Statement) -> bool:
            here = (statement.file, statement.routine) == (reader.file, reader.routine)
            return here and statement.line <= reader.line and statement != reader

        made = list(filter(is_before, found(False)))[-1:] or found(True)
        if len(made) != 1:
            return []
        later = [it for it in self.mentioning(made[0], name) if it.line >= made[0].line]
        if is_before(made[0]):
            return sorted(filter(is_before, later), key=lambda it: (it.line, it != made[0]))
        return later + list(filter(is_before, self.mentioning(reader, name)))
