"""Connections: in the document itself, in shared.xml, or in a file repository's .kdb files."""

import re
from collections.abc import Callable

from dwlineage.dialects import DIALECTS
from dwlineage.records import Connection
from dwlineage.scanners.etl.pentaho.variables import as_name
from dwlineage.scanners.shared.connections import database_in, dialect_of
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package


def _by_name(package: Package, files: list[str]) -> dict[str, Element]:
    """The connections of a file that cannot be read are listed as not mapped."""
    found: dict[str, Element] = {}
    for root in package.readable_xml(reversed(files)):
        listed = [root] if root.tag == "connection" else root.all("connection")
        found |= {each.value("name").lower(): each for each in listed}
    return found


def definitions(package: Package, root: Element, shared_file: str | None) -> dict[str, Element]:
    """As in Kettle, a shared connection goes before the document's own copy of it."""
    found = {each.value("name").lower(): each for each in root.all("connection")}
    shared = [shared_file] if shared_file else package.neighbours("shared.xml")[:1]
    found |= _by_name(package, shared)
    users = root.all("step") + root.all("entries/entry")
    if {each.value("connection").lower() for each in users} - {"", *found}:
        others = package.neighbours("*shared*.xml") + package.neighbours("*.kdb")
        return _by_name(package, others) | found
    return found


def described(
    package: Package, name: str, definition: Element, fill: Callable[[str], str]
) -> Connection:
    attributes = {
        each.value("code"): fill(each.value("attribute"))
        for each in definition.all("attributes/attribute")
    }
    product = definition.value("type")
    database = fill(definition.value("database"))
    schema = attributes.get("PREFERRED_SCHEMA_NAME", "")
    if product == "GENERIC":
        url = attributes.get("CUSTOM_URL", "")
        product = " ".join([attributes.get("CUSTOM_DRIVER_CLASS", ""), *url.split(":")[1:2]])
        database = database_in(url)
    if definition.value("access").upper() in ("JNDI", "ODBC"):
        database = ""  # It is the name of a data source.
    dialect = dialect_of(product)
    if dialect and DIALECTS[dialect].users_are_schemas:
        database, schema = "", schema or fill(definition.value("username"))
    elif re.search(r"[/\\:]", database):  # an embedded database's file
        database = re.split(r"[/\\:]", re.split(r"[;?]", database)[0])[-1].partition(".")[0]
    database = as_name(re.split(r"[;?]", database)[0])
    return package.connection(name, product, database or None, as_name(schema) or None)
