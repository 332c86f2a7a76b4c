"""The SQL that declares a table whose columns another tool has listed."""

import re
from collections.abc import Mapping

from dwlineage.dialects import Dialect

_PLAIN_TYPE = re.compile(r"\w[\w ]*(?:\([\d, ]*\))?")


def quoted(name: str, dialect: Dialect) -> str:
    opening = dialect.name_quotes[-1]
    closing = "]" if opening == "[" else opening
    return opening + name.replace(closing, closing * 2) + closing


def declaration(table: str, types: Mapping[str, str], dialect: Dialect) -> str:
    """`types` has each column's type. IF NOT EXISTS lets the table's own DDL hold."""
    plain = {name: _PLAIN_TYPE.match(kind) for name, kind in types.items()}
    columns = (quoted(name, dialect) + (f" {it[0]}" if it else "") for name, it in plain.items())
    return f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(columns)})"
