"""How the names in an exported CSV file split into table and column, for writer and reader."""

import re
from collections.abc import Sequence
from typing import Any

from dwlineage.export.drawings import Edge

_FILE = re.compile(
    r"(?is)((?:.*[/\\])?[^/\\]*\.(?:csv|tsv|txt|dat|jsonl?|xml|xlsx?|parquet|avro|orc|gz|zip)"
    r"|.*[/\\][^/\\.]*)(?:\.([^/\\]+))?"
)
_FIELD_WITH_SLASH = re.compile(r"(?:\w+\.){2,}[^/\\]*[/\\][^.]*")


def file_and_field(name: str) -> tuple[str, str] | None:
    """None for a name that does not look like a path."""
    found = _FILE.fullmatch(name)
    if not found or _FIELD_WITH_SLASH.fullmatch(name):
        return None
    # `dw.documents.xml` is a column.
    is_column = not re.search(r"[/\\]", name) and found[1].count(".") > 1
    return None if is_column else (found[1], found[2] or "")


def usual_table(name: str, is_column: bool = True) -> str:
    """An exported name always has its schema, so one of two parts is a table."""
    if file := file_and_field(name):
        return file[0]
    return name.rpartition(".")[0] if is_column and name.count(".") > 1 else name


def matrix(edges: list[Edge], tables: dict[str, str]) -> tuple[Sequence[str], list[Any]]:
    """The header and rows. They name the tables only if some name would be split wrongly."""
    rows = [
        (*edge, *(tables.get(name, name) for name in (edge.source, edge.target))) for edge in edges
    ]
    usual = [
        (*edge, usual_table(edge.source), usual_table(edge.target, edge.kind == "data"))
        for edge in edges
    ]
    if rows == usual:
        return Edge._fields, edges
    return (*Edge._fields, "source_table", "target_table"), rows
