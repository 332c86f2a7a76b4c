"""The table or file that a dataset's namespace and name mean."""

import re

from dwlineage.dialects import Dialect
from dwlineage.export.names import file_and_field
from dwlineage.records import Connection, Place
from dwlineage.scanners.imports.imported import End
from dwlineage.scanners.shared.declarations import declaration, quoted
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import file, name_parts, table

_STORAGE = re.compile(r"(?i)(?:file|s3[an]?|gs|hdfs|abfss?|wasbs?|dbfs|s?ftp|oss)(?::|$)")
_GLUE_TABLE = re.compile(r"table/([^/]+)/([^/]+)")


def _identity(dataset: Json) -> tuple[str, str]:
    return string(dataset, "namespace"), string(dataset, "name")


def _folded(name: str, dialect: Dialect) -> str:
    """Producers fold names either way, so only one of mixed case keeps its own."""
    if name not in (name.lower(), name.upper()):
        return name
    return name.upper() if dialect.folds_to == "upper" else name.lower()


def _schema(dataset: Json) -> list[Json]:
    fields = members(member(dataset, "facets", "schema"), "fields")
    return [each for each in fields if string(each, "name")]


def _declaration(place: Place, dataset: Json, dialect: Dialect) -> str:
    name = ".".join(quoted(_folded(part, dialect), dialect) for part in place.name)
    types = {_folded(string(it, "name"), dialect): string(it, "type") for it in _schema(dataset)}
    return declaration(name, types, dialect)


class Datasets:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._tables: dict[tuple[str, str], tuple[str, str]] = {}
        self._declared: dict[tuple[str, str], tuple[Json, int]] = {}
        self.own: set[str] = set()  # the namespaces of our own export, whose names have no quotes

    def note(self, dataset: Json, line: int) -> None:
        """Spark names a table by its folder, and gives the table's name as a link."""
        if _schema(dataset):
            self._declared[_identity(dataset)] = dataset, line
        for link in members(member(dataset, "facets", "symlinks"), "identifiers"):
            if string(link, "type").upper() == "TABLE" and _STORAGE.match(_identity(dataset)[0]):
                self._tables[_identity(dataset)] = "", string(link, "name")

    def declare(self) -> None:
        """The latest schema of each table.

        Our own export also lists the columns of deduced tables, which may not be all.
        """
        for (namespace, _), (dataset, line) in self._declared.items():
            place = self.end(dataset).place
            if place.kind == "table" and namespace not in self.own:
                connection = self.connection(dataset)
                sql = _declaration(place, dataset, self._package.dialect_on(connection))
                self._package.script(connection, sql, line, on_one_line=True)

    def connection(self, dataset: Json, product: str = "", home: Place | None = None) -> Connection:
        """It has the namespace's name, less any user and password, and the schema of `home`."""
        namespace = re.sub(r"(?<=//).*@|[?;].*", "", _identity(dataset)[0]) or "openlineage"
        parts = home.name[:-1] if home and home.kind == "table" else ()
        database, schema = (None, None, *parts)[-2:]
        product = product or namespace.partition("://")[0]
        return self._package.connection(namespace, product, database, schema)

    def end(self, dataset: Json, column: str = "") -> End:
        namespace, name = self._tables.get(_identity(dataset)) or _identity(dataset)
        is_own = namespace in self.own
        if not _STORAGE.match(namespace) and (in_glue := _GLUE_TABLE.fullmatch(name)):
            name = ".".join(in_glue.groups())
        if _STORAGE.match(namespace) or (not is_own and "/" in name and file_and_field(name)):
            is_remote = "://" in namespace and not namespace.startswith("file")
            place = file(f"{namespace.rstrip('/')}/{name.lstrip('/')}" if is_remote else name)
            return End(place if column else place._replace(kind="whole_file"), column)
        return End(self._table(dataset, name, is_own), column)

    def _table(self, dataset: Json, name: str, is_own: bool) -> Place:
        parts = name.split(".") if is_own else name_parts(name)
        if self._package.dialect_on(self.connection(dataset)).users_are_schemas:
            parts = parts[-2:]  # Before them stands the service, which no code names.
        return table(None if parts[1:] else self.connection(dataset), parts)
