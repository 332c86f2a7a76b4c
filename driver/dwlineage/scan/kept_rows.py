"""Keep the rows of data of a few named tables, while all others are passed over."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from dwlineage.dialects import Dialect
from dwlineage.scan.lexer import ESCAPES, unquote
from dwlineage.scan.secrets import without_secrets

MAX_KEPT_ROWS = 2000
NOT_KNOWN = "${value}"

TableName = tuple[str, ...]  # as it is written, in lower case and without quotes
Cell = str | None

_NAME = re.compile(r'[^\W\d][\w$]*|"[^"]+"|`[^`]+`|\[[^]]+\]')
_HEAD = re.compile(
    r"\s*(?:\\?copy|(?:insert|replace)(?:\s+(?:ignore|delayed|into)\b)*)\s+"
    rf"(?P<table>(?:(?:{_NAME.pattern})\.*)+)\s*(?:\((?P<columns>[^()]*)\))?(?P<rest>.*)",
    re.I | re.S,
)
_PLAIN_COPY = re.compile(r"from\s+stdin\s*;?\s*", re.I)
_STRING = re.compile(r"""(?:[ne]|_\w+\s*)?(['"])(?:(?!\1)[^\\]|\\.|\1\1)*\\?\1""", re.I | re.S)
_CAST = re.compile(r"::[\w ]+$")


class KeptRow(NamedTuple):
    columns: tuple[str, ...]  # none: all of the table's
    cells: list[Cell]


def _names(text: str) -> tuple[str, ...]:
    return tuple(each.strip('"`[]').lower() for each in _NAME.findall(text))


@lru_cache(maxsize=64)
def _table_in(head: str) -> TableName:
    found = _HEAD.match(head)
    return _names(found["table"]) if found else ()


class RowKeeper:
    def __init__(self, tables: Collection[TableName], dialect: Dialect) -> None:
        self._dialect = dialect
        # A table is taken out once it has too many rows, or some that cannot be read.
        self.rows: dict[TableName, list[KeptRow]] = {name: [] for name in tables}

    def wants(self, head: str) -> bool:
        """`head` is an INSERT up to its rows, or a COPY."""
        return _table_in(head) in self.rows

    def take_literals(self, head: str, rows: Iterable[list[str]]) -> None:
        for row in rows:
            if self.wants(head):
                self._add(head, [self._literal(each) for each in row])

    def take_copied(self, head: str, line: str) -> None:
        found = _HEAD.match(head)
        if found and _PLAIN_COPY.fullmatch(found["rest"].lstrip()) and line.endswith("\n"):
            self._add(head, [_copied(each) for each in line[:-1].split("\t")])
        else:
            del self.rows[_table_in(head)]

    def _add(self, head: str, cells: list[Cell]) -> None:
        found, table = _HEAD.match(head), _table_in(head)
        columns = _names(found["columns"] or "") if found else ()
        self.rows[table].append(KeptRow(columns, [it and without_secrets(it) for it in cells]))
        if len(self.rows[table]) > MAX_KEPT_ROWS:
            del self.rows[table]

    def _literal(self, written: str) -> Cell:
        written = _CAST.sub("", written)
        if _STRING.fullmatch(written):
            return unquote(written, self._dialect)
        if written.lower() == "null":
            return None
        return written if re.fullmatch(r"-?[\d.]+|true|false", written, re.I) else NOT_KNOWN


def _copied(field: str) -> Cell:
    if field == r"\N":
        return None
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), field)
