"""A project's nodes, in the form that a manifest gives them, and what their templates can use."""

import re
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from dwlineage.dialects import DIALECTS, Dialect, string_literal
from dwlineage.records import Connection, Place
from dwlineage.scanners.shared.declarations import quoted
from dwlineage.scanners.shared.documents import Json, member, string
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import name_parts, table

# It stands for the target's database where that is not known, and is left out of names.
_NO_DATABASE = re.compile(r"""(?i)(["`\[]?)\$\{target_database\}(?:["`\]]\.|(\.))""")
NO_DATABASE = "${target_database}"


def without_unknown_database(sql: str) -> str:
    return _NO_DATABASE.sub(lambda found: found[1] if found[2] else "", sql)


class Spot(NamedTuple):
    file: str
    line: int = 1


class MacroText(NamedTuple):
    text: str
    spot: Spot


def parents(node: Json) -> list[str]:
    return list(dict.fromkeys(member(node, "depends_on").get("nodes") or ()))


def is_ephemeral(node: Json) -> bool:
    return member(node, "config").get("materialized") == "ephemeral"


def compiled(node: Json) -> str:
    return string(node, "compiled_code", "compiled_sql", "injected_sql")


def template_of(node: Json) -> str:
    return string(node, "raw_code", "raw_sql")


@dataclass
class Project:
    """All that is kept by node has the node's id as its key, such as `model.shop.sales`."""

    package: Package
    name: str
    connection: Connection
    target: dict[str, str]  # its name and type; the database and schema are the connection's
    nodes: dict[str, Json] = field(default_factory=dict)
    listed_at: dict[str, Spot] = field(default_factory=dict)
    written_at: dict[str, Spot] = field(default_factory=dict)  # where a template or a seed starts
    compiled_files: dict[str, str] = field(default_factory=dict)
    catalog: dict[str, list[Json]] = field(default_factory=dict)  # the database's columns, in order
    macros: dict[str, dict[str, MacroText]] = field(default_factory=dict)  # by package and name
    variables: dict[str, Json] = field(default_factory=dict)  # the `vars` of each package

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.connection.dialect]

    def define(self, name: str, node: Json, spot: Spot) -> None:
        self.nodes[name], self.listed_at[name] = node, spot
        if "path" in node:  # A snapshot in a YAML file has no text of its own.
            self.written_at[name] = spot

    def spot(self, name: str) -> Spot:
        return self.listed_at.get(name, Spot(self.package.file))

    def in_order(self) -> list[str]:
        """Each node after those that it reads."""
        graph = {name: parents(node) for name, node in sorted(self.nodes.items())}
        try:
            return [name for name in TopologicalSorter(graph).static_order() if name in graph]
        except CycleError:
            return list(graph)

    def quoted(self, name: str) -> str:
        return quoted(name, self.dialect)

    def literal(self, text: str) -> str:
        if not self.dialect.backslash_escapes:
            return string_literal(text)
        return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"

    def written(self, database: str, schema: str, name: str) -> str:
        """Adapters quote every name, but for those of databases that fold names to upper case."""
        is_bare = self.dialect.folds_to == "upper"
        has_database = self.dialect.has_databases and database.lower() != NO_DATABASE
        parts = filter(None, (database if has_database else "", schema, name))
        return ".".join(
            part
            if is_bare and re.fullmatch(r'[\w${}]+|".*"', part)
            else self.quoted(part.strip('"'))
            for part in parts
        )

    def relation(self, node: Json) -> str:
        """As compiled code writes it."""
        name = string(node, "identifier", "alias", "name")
        if is_ephemeral(node):
            return self.written("", "", f"__dbt__cte__{name}")
        parts = string(node, "database"), string(node, "schema"), name
        return string(node, "relation_name") or self.written(*parts)

    def place(self, node: Json) -> Place:
        return table(self.connection, name_parts(self.relation(node)))

    def read_by(self, node: Json, but_for: str = "") -> list[Place]:
        """The tables that it refers to, but for those that are named in some SQL."""
        found: dict[Place, None] = {}
        pending, seen = parents(node), set()
        while pending:
            name = pending.pop(0)
            other = self.nodes.get(name)
            if other and name not in seen and self.relation(other) not in but_for:
                seen.add(name)
                if is_ephemeral(other):
                    pending += parents(other)
                else:
                    found[self.place(other)] = None
        return list(found)

    def start(self, name: str) -> Spot:
        return self.written_at.get(name) or self.spot(name)

    def script(self, sql: str, spot: Spot, doubt: str | None = None) -> None:
        """SQL that stands on no lines of its own."""
        file, line = spot
        self.package.script(self.connection, sql, line, on_one_line=True, file=file, doubt=doubt)
