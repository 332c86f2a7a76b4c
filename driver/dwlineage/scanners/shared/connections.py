"""Where a package's connection leads: its dialect, database and schema, and nothing else of it."""

import re
from collections.abc import Mapping
from functools import lru_cache

from dwlineage.dialects import DIALECTS
from dwlineage.records import Connection

# How tools, providers and drivers name each database. The first that fits holds.
_PRODUCTS = {
    "redshift": "redshift",
    "greenplum": "greenplum",
    "vertica": "vertica",
    "postgres": "postgres|npgsql|pgnp|netezza",
    "mysql": "mysql|mariadb",
    "oracle": r"oracle|oraoledb|msdaora|^msora$",
    "teradata": "teradata|tdoledb|^mstera$",
    "sybase": "sybase|aseoledb|adaptive server",
    "snowflake": "snowflake",
    "bigquery": "bigquery",
    "db2": "db2|ibmda|iseries|as/?400",
    "athena": "athena",
    "trino": "trino|presto|starburst",
    "databricks": "databricks",
    "spark": "spark",
    "hive": "hive|impala",
    "tsql": r"sql ?server|mssql|sqlncli|sqloledb|msoledbsql|sqlclient|azure ?sql|sqlazure|synapse"
    r"|fabric|^t?sql(?:dw)?$",
}
_SETTING = re.compile(r"""\s*([^=;]+?)\s*=\s*("(?:[^"]|"")*"|'(?:[^']|'')*'|\{[^}]*\}|[^;]*)""")


@lru_cache(maxsize=256)
def dialect_of(product: str) -> str | None:
    """From a provider's, driver's or database's name."""
    found = (name for name, pattern in _PRODUCTS.items() if re.search(pattern, product, re.I))
    return next(found, None)


def settings(connection_string: str) -> dict[str, str]:
    """An OLE DB, ADO.NET or ODBC connection string, by keys in lower case."""
    pairs = _SETTING.findall(connection_string)
    return {key.lower(): value.strip().strip("\"'") for key, value in pairs}


def database_in(address: str) -> str:
    """The one that a URL or a connection string names, if any."""
    said = settings(address)
    path = re.search(r"//(?:[^/;?@]*@)?[^/;?@]*/([^/;?&@:]+)(?:[;?]|$)", address)
    named = map(said.get, ("databasename", "database", "dbname", "initial catalog"))
    return next(filter(None, named), path[1] if path else "")


def chosen(said: Connection, given: Mapping[str, str]) -> Connection:
    """What the package says, unless `--connection NAME=[dialect:][database.]schema` overrides."""
    option = given.get(said.name.lower())
    if option is not None:
        dialect, _, place = option.rpartition(":")
        database, _, schema = place.rpartition(".")
        said = said._replace(dialect=dialect or said.dialect, mapped_by="option")
        if place:
            said = said._replace(database=database or None, schema=schema or None)
    elif "${" in f"{said.database}{said.schema}" or not (said.database or said.schema):
        said = said._replace(mapped_by=None)
    if not DIALECTS[said.dialect].has_databases:
        said = said._replace(database=None, schema=said.schema or said.database)

    def key(name: str | None) -> str | None:
        """A placeholder with no value is kept as its name."""
        filled = re.sub(r"\$\{([^}]*)\}", lambda hole: re.sub(r"\W", "_", hole[1]), name or "")
        return filled.lower() or None

    return said._replace(database=key(said.database), schema=key(said.schema))
