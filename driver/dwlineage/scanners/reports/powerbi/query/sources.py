"""The functions that open a database or a file, and the navigation from there to a table."""

import re
from dataclasses import replace
from typing import NamedTuple

from dwlineage.dialects import words
from dwlineage.records import Connection, Place
from dwlineage.scanners.reports.powerbi.query.things import (
    Database,
    Document,
    OtherModel,
    Record,
    Thing,
    text_of,
    text_or_hole,
)
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.connections import dialect_of, settings
from dwlineage.scanners.shared.package import Package


class Connector(NamedTuple):
    product: str
    takes_database: bool = False  # as its second argument


_CONNECTORS = {
    "Sql.Database": Connector("sql server", True),
    "Sql.Databases": Connector("sql server"),
    "Fabric.Warehouse": Connector("fabric"),
    "Lakehouse.Contents": Connector("fabric"),
    "PostgreSQL.Database": Connector("postgres", True),
    "MySQL.Database": Connector("mysql", True),
    "MariaDB.Contents": Connector("mariadb", True),
    "AmazonRedshift.Database": Connector("redshift", True),
    "Vertica.Database": Connector("vertica", True),
    "Netezza.Database": Connector("netezza", True),
    "Sybase.Database": Connector("sybase", True),
    "DB2.Database": Connector("db2", True),
    "Oracle.Database": Connector("oracle"),
    "Teradata.Database": Connector("teradata"),
    "Snowflake.Databases": Connector("snowflake"),
    "GoogleBigQuery.Database": Connector("bigquery"),
    "GoogleBigQueryAad.Database": Connector("bigquery"),
    "Databricks.Catalogs": Connector("databricks"),
    "Databricks.Contents": Connector("databricks"),
    "Databricks.Query": Connector("databricks"),
    "DatabricksMultiCloud.Catalogs": Connector("databricks"),
    "Spark.Tables": Connector("spark"),
    "ApacheSpark.Tables": Connector("spark"),
    "Impala.Database": Connector("impala"),
    "AmazonAthena.Databases": Connector("athena"),
    "StarburstPresto.Contents": Connector("trino"),
}
WITH_FOREIGN_KEYS = {"sql server", *words("postgres mysql mariadb oracle teradata db2 sybase")}
_BY_STRING = ("Odbc.DataSource", "Odbc.Query", "OleDb.DataSource", "OleDb.Query")
_ADDRESSED = words(
    "File.Contents Web.Contents Web.BrowserContents Folder.Files Folder.Contents OData.Feed "
    "SharePoint.Files SharePoint.Contents SharePoint.Tables GoogleSheets.Contents Hdfs.Files "
    "AzureStorage.Blobs AzureStorage.BlobContents AzureStorage.DataLake AzureStorage.Tables "
    "AzureStorage.DataLakeContents"
)
_NAVIGATING = words(
    "name kind item itemkind id schema catalog signature workspaceid workspacename lakehouseid "
    "lakehousename warehouseid displayname"
)
_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def _address(written: str) -> str:
    """What follows `?`, and a user's name and password, may be credentials."""
    return re.sub(r"(?<=//)[^/]*@", "", written.partition("?")[0]).replace("\\", "/")


def document(address: str) -> Document:
    return Document(_address(address))


def _options(arguments: list[Thing]) -> Record:
    return next((each for each in arguments if isinstance(each, Record)), Record({}))


def from_string(written: str, name: str | None = None, provider: str = "") -> Database:
    said = settings(written)
    products = [said.get(key, "") for key in ("provider", "driver", "dsn")]
    server = said.get("dsn") or said.get("data source") or said.get("server") or "odbc"
    product = next(filter(dialect_of, [provider, *products]), "")
    database = said.get("initial catalog") or said.get("database")
    return Database(name or server, product, database, is_named=bool(name) or "dsn" in said)


def opened(function: str, arguments: list[Thing]) -> tuple[Thing, str | None] | None:
    """What a function opens, with the SQL that it is to run there. None if it opens nothing."""
    first, second = [*arguments, None, None][:2]
    options = _options(arguments)
    query = text_or_hole(options.get("Query")) if "Query" in options.members else None
    if connector := _CONNECTORS.get(function):
        database = text_or_hole(second) if connector.takes_database else options.text("Catalog")
        return Database(text_of(first) or connector.product, connector.product, database), query
    if function in _BY_STRING:
        written = text_of(first) or ";".join(
            f"{key}={options.text(key)}" for key in options.members
        )
        query = text_or_hole(second) if function.endswith(".Query") else query
        return from_string(written if "=" in written else f"dsn={written}"), query
    if function in _ADDRESSED:
        below = options.text("RelativePath")
        path = _address(text_or_hole(first))
        return document(f"{path.rstrip('/')}/{below.lstrip('/')}" if below else path), None
    if function == "AnalysisServices.Database":
        return OtherModel(text_or_hole(second)), query
    return None


def is_navigation(key: Record) -> bool:
    """Else it picks a row of a table by its values."""
    return {name.lower() for name in key.members} <= _NAVIGATING


def navigated(database: Database, key: Record) -> Database:
    """Such as `{[Schema="dw", Item="sales"]}` or `{[Name="dw", Kind="Schema"]}`."""
    said = {name.lower(): text_or_hole(key.get(name)) for name in key.members}
    name = said.get("item") or said.get("name") or said.get("id")
    kind = said.get("kind") or said.get("itemkind")
    database = replace(
        database,
        database=said.get("catalog") or database.database,
        schema=said.get("schema") or database.schema,
    )
    if name and kind == "Database":
        return replace(database, database=name)
    if name and kind == "Schema":
        return replace(database, schema=name)
    return replace(database, path=(*database.path, name)) if name else database


def below(document: Document, key: Record) -> Document:
    """A file in a folder, or a sheet or table in a file."""
    name = key.text("Item") or key.text("Name") or key.text("Title") or key.text("Id")
    if not name:
        return document
    folder = _address(key.text("Folder Path") or document.path).rstrip("/")
    is_file = (
        re.search(r"\.\w{2,7}$", folder.rpartition("/")[2]) and "Folder Path" not in key.members
    )
    is_sheet = "Item" in key.members or (is_file and not folder.endswith((".com", ".net", ".svc")))
    return Document(f"{folder}{'#' if is_sheet else '/'}{name}")


def connection(package: Package, source: Database, usual_dialect: str | None = None) -> Connection:
    """For SQL, which runs in the database that has been navigated to."""
    database = source.database or next(iter(source.path), None)
    name = source.name if source.is_named or not database else database
    is_known = database and not _GUID.fullmatch(database)  # Fabric may give only an id.
    return package.connection(
        name, source.product, database if is_known else None, None, usual_dialect
    )


def table(package: Package, source: Database) -> Place | None:
    """None if the navigation has not reached one."""
    if not source.path:
        return None
    *above, name = source.path
    schema = source.schema or (above.pop() if above and (source.database or above[1:]) else None)
    database = source.database or (above[0] if above else None)
    found = connection(package, replace(source, database=database, path=()))
    return values.table(found, [schema, name] if schema else [name])
