"""The names of tables behind a JDBC URL, for Sqoop and for Spark's readers and writers."""

import re

from sqlglot import exp

from dwlineage.scanners.scripts.sql_trees import tree_of
from dwlineage.strings.built import HOLE

_URL_DATABASE = re.compile(
    r"(?:databaseName|database)=([^;,&/]+)|^jdbc:(?:mysql|mariadb)://[^/]*/([^?;/]+)", re.I
)
_AFTER_FROM = re.compile(r"\b(?:from|join)\s+(?=[\w${}`]+(?![\w${}`.(]))", re.I)


def jdbc_schema(url: str) -> str:
    """What a JDBC URL puts before a bare table name, as SQL; nothing if it does not say."""
    if url.startswith("jdbc:postgresql:"):
        found = re.search(r"currentSchema=(\w+)", url)
        return found[1] if found else "public"
    found = _URL_DATABASE.search(url)
    if found is None:
        return ""
    name = found[1] or found[2]
    name = name if re.fullmatch(r"[\w${}]+", name) else f"`{name}`"
    return f"{name}.dbo" if url.startswith("jdbc:sqlserver:") else name


def unplaced(schema: str, query: str) -> str | None:
    """The doubt about a query that leaves the place of some table to a URL which does not say."""
    if schema or not _bare_table_offsets(query):
        return None
    return "the JDBC URL does not show which database or schema the table is in"


def qualified(schema: str, table: str) -> str:
    if schema.endswith(".dbo") and table.count(".") == 1:  # It lacks only its database.
        return f"{schema.removesuffix('.dbo')}.{table}"
    return f"{schema}.{table}" if schema and table and "." not in table else table


def qualify_tables(query: str, schema: str) -> str:
    """Names the schema in the text itself: a USE would outlast the statement."""
    if not schema:
        return query
    for start in sorted(_bare_table_offsets(query), reverse=True):
        query = f"{query[:start]}{schema}.{query[start:]}"
    return query


def _bare_table_offsets(query: str) -> set[int]:
    same_length = HOLE.sub(lambda found: "_" * len(found[0]), query)
    if (tree := tree_of(same_length, "mysql")) is None:
        return {found.end() for found in _AFTER_FROM.finditer(query)}
    local = {cte.alias for cte in tree.find_all(exp.CTE)}
    return {
        table.this.meta["start"]
        for table in tree.find_all(exp.Table)
        if isinstance(table.this, exp.Identifier) and not table.db and table.name not in local
        if "start" in table.this.meta
    }
