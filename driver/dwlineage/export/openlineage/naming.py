"""What OpenLineage calls a table, a file and their fields."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from dwlineage.errors import UsageError
from dwlineage.records import ALL

_GLUE = "arn:aws:glue:"
_SCHEMES = {"postgresql": "postgres", "s3a": "s3", "s3n": "s3", "abfs": "abfss", "wasb": "wasbs"}
_NAMESPACE = re.compile(r"(?P<platform>[\w:.+-]+)(?P<server>://[^/@\s]+)?(?:/(?P<database>[^/]*))?")
_REMOTE_FILE = re.compile(r"(?s)(\w+)://([^/]*)(/.*)?")
_KEYED_STORES = {"s3", "gs", "wasbs"}  # Their objects have keys, which start with no slash.
# What a platform makes of a name without quotes, and the platforms that lower one with quotes too.
_FOLDING = {"postgres": str.lower, "snowflake": str.upper, "oracle": str.upper, "db2": str.upper}
_ALL_LOWER = {"redshift", "hive", "trino", "awsathena", "athena", "databricks", "unitycatalog"}

_NO_NAMES = re.compile(r"(?s)--[^\n]*|/\*.*?\*/|'[^']*'")
_NAME = r'"[^"]+"|`[^`]+`|\[[^\]]+\]|[\w$#]+'
# Where a definition gives a name, the surest last: anywhere, at the start of an entry, as an alias.
_PLACES = tuple(
    re.compile(pattern, re.I)
    for pattern in (rf"({_NAME})", rf"[(,]\s*({_NAME})", rf"\bas\s+({_NAME})(?=\s*,|\s+from\b)")
)
_DEFINED = re.compile(rf"(?i)\b(?:table|view|exists|into)\s+((?:(?:{_NAME})\s*\.\s*)*(?:{_NAME}))")


class Field(Struct):
    name: str
    data_type: str | None
    description: str | None


class Table(Struct):
    """A row of `openlineage_datasets.sql`."""

    name: str
    kind: str
    source: str | None
    definition: str | None
    fields: list[Field]


class Platform(NamedTuple):
    """The server that `--dataset-namespace` names for some tables."""

    namespace: str
    database: str | None

    def spelled(self, name: str, written: str) -> str:
        """A name as the server keeps it. `written` is how the code has it, with its quotes."""
        platform = self.namespace.partition("://")[0]
        if name.startswith('"'):
            return name.strip('"')
        if self.namespace.startswith(_GLUE) or platform in _ALL_LOWER:
            return name
        if written[0] in '"`[':
            return written[1:-1]
        return _FOLDING[platform](name) if platform in _FOLDING else written

    def dataset_name(self, parts: list[str]) -> str:
        if self.namespace.startswith(_GLUE):
            return "/".join(["table", *parts[-2:]])
        return ".".join([self.database, *parts] if self.database and len(parts) < 3 else parts)


def platforms_of(options: Iterable[str]) -> dict[str, Platform]:
    """By the source, database or schema that each is for. The one for all has no name."""
    found = {}
    for option in options:
        holder, _, address = option.rpartition("=")
        if not (parts := _NAMESPACE.fullmatch(address)):
            raise UsageError(
                "--dataset-namespace takes [NAME=]platform[://host:port][/database],"
                " with no user or password"
            )
        platform = _SCHEMES.get(parts["platform"], parts["platform"])
        found[holder] = Platform(platform + (parts["server"] or ""), parts["database"])
    return found


def _as_written(definition: str) -> dict[str, str]:
    code = _NO_NAMES.sub(" ", definition)
    names = [name for place in _PLACES for name in reversed(place.findall(code))]
    return {name.strip('"`[]').lower(): name for name in names}


def _own_name(definition: str) -> dict[str, str]:
    found = _DEFINED.search(_NO_NAMES.sub(" ", definition))
    names = re.findall(_NAME, found[1]) if found else []
    # BigQuery writes a whole path in one pair of quotes.
    parts = (part for name in names for part in name.strip("`").split("."))
    return {part.strip('"[]').lower(): part for part in parts}


def _file(path: str) -> tuple[str, str]:
    if not (remote := _REMOTE_FILE.fullmatch(path)):
        return "file", path
    scheme, host, rest = _SCHEMES.get(remote[1], remote[1]), remote[2], remote[3] or "/"
    name = rest.lstrip("/") or "/" if scheme in _KEYED_STORES else rest
    return f"{scheme}://{host}" if host else scheme, name


class Dataset(NamedTuple):
    namespace: str
    name: str
    fields: dict[str, Field]  # by our full name of each

    def identity(self) -> dict[str, str]:
        return {"namespace": self.namespace, "name": self.name}


class Naming:
    def __init__(
        self, tables: Iterable[Table], namespace: str, platforms: Mapping[str, Platform]
    ) -> None:
        self._tables = {table.name: table for table in tables}
        self._namespace, self._platforms = namespace, platforms
        self.dataset = lru_cache(maxsize=None)(self._dataset)
        holders = {each for table in self._tables.values() for each in self._holders(table)}
        if unknown := sorted(platforms.keys() - holders):
            raise UsageError(f"--dataset-namespace: no source, database or schema {unknown[0]}")
        # A view that takes its columns by a star does not spell them.
        self._elsewhere: dict[str, str] = {}
        for table in self._tables.values() if platforms else ():
            written = _as_written(table.definition or "")
            self._elsewhere |= {} if table.kind == "view" else written

    @staticmethod
    def _holders(table: Table) -> list[str]:
        """What `--dataset-namespace` may call it by, the narrowest first."""
        schema = table.name.rpartition(".")[0]
        return [schema, schema.rpartition(".")[0] or schema, table.source or "", ""]

    def _dataset(self, name: str) -> Dataset:
        table = self._tables[name]
        fields = {
            each.name: Field(each.name[len(name) + 1 :], each.data_type, each.description)
            for each in table.fields
            if each.name != f"{name}.{ALL}"
        }
        if table.kind == "file":
            return Dataset(*_file(name), fields)
        holder = next((each for each in self._holders(table) if each in self._platforms), None)
        if holder is None or table.kind == "report":
            return Dataset(self._namespace, name, fields)
        platform, definition = self._platforms[holder], table.definition or ""
        inside = _as_written(definition)
        own = inside | _own_name(definition)

        def spelled(part: str, written: Mapping[str, str]) -> str:
            return platform.spelled(part, written.get(part) or self._elsewhere.get(part) or part)

        for each in fields.values():
            each.name = spelled(each.name, inside)
        parts = [spelled(part, own) for part in name.split(".")]
        return Dataset(platform.namespace, platform.dataset_name(parts), fields)
