"""The YAML files beside the models: sources, exposures, snapshots, versions and descriptions."""

import re
from collections.abc import Callable

from dwlineage.scanners.etl.dbt.macros import blocks_in
from dwlineage.scanners.etl.dbt.project import NO_DATABASE, Project, Spot
from dwlineage.scanners.etl.dbt.settings import PROJECT_FILE, listed, yaml_or_nothing
from dwlineage.scanners.shared.documents import Json, member, members, string

_DOC = re.compile(r"""\{\{-?\s*doc\s*\((?:[^,)]*,)?\s*['"]([^'"]+)['"]\s*\)\s*-?\}\}""")
_NAMING = re.compile(r"""\bname\s*:\s*['"]?([^'"#\s,}]+)""")
_SHAPE = {
    "sources": [{"tables": [{}]}],
    **{kind: [{"config": {}}] for kind in ("models", "seeds", "snapshots", "exposures")},
}


class Properties:
    def __init__(self, project: Project, setting: Callable[[object], str]) -> None:
        self._project, self._setting = project, setting
        self._docs: dict[str, str] = {}
        self._spots: dict[str, Spot] = {}  # of the names in the file that is being read
        self._file = self._owner = ""

    def read_docs(self, text: str) -> None:
        self._docs |= {block.name: block.body for block in blocks_in(text, "docs")}

    def read(self, owner: str, file: str) -> None:
        package = self._project.package
        document = yaml_or_nothing(package, file)
        package.check(document, {} if file.endswith(PROJECT_FILE) else _SHAPE, file)
        lines = reversed(list(enumerate(package.text_if_readable(file).split("\n"), 1)))
        self._spots = {it: Spot(file, line) for line, text in lines for it in _NAMING.findall(text)}
        self._file, self._owner = file, owner
        for source in members(document, "sources"):
            for table in members(source, "tables"):
                self._source(source, table)
        for entry in members(document, "exposures"):
            reads = "".join(f"{{{{ {each} }}}}" for each in listed(entry.get("depends_on")))
            self._add("exposure", entry, type=string(entry, "type"), raw_code=reads)
        for entry in members(document, "snapshots"):
            if relation := string(entry, "relation"):
                self._add("snapshot", entry, raw_code=f"select * from {{{{ {relation} }}}}")
        for kind in ("model", "seed", "snapshot"):
            for entry in members(document, f"{kind}s"):
                self._amend(f"{kind}.{owner}.", entry)

    def _described(self, entry: Json) -> Json:
        def text(holder: Json) -> str:
            return _DOC.sub(lambda doc: self._docs.get(doc[1], ""), string(holder, "description"))

        columns = [
            {"name": str(each["name"]), "description": text(each)}
            for each in members(entry, "columns")
            if each.get("name")
        ]
        return {"description": text(entry), "columns": columns}

    def _add(self, kind: str, entry: Json, scope: str = "", **more: object) -> None:
        name = self._setting(entry.get("name"))
        key = ".".join(filter(None, (kind, self._owner, scope, name)))
        node = {"resource_type": kind, "name": name, "package_name": self._owner, "unique_id": key}
        self._project.nodes[key] = {**node, "fqn": [self._owner, name], **more}
        self._project.listed_at[key] = self._spots.get(name, Spot(self._file))

    def _source(self, source: Json, table: Json) -> None:
        setting = self._setting
        name = setting(source.get("name"))
        self._add(
            "source",
            table,
            name,
            source_name=name,
            database=setting(string(source, "database", "project", "catalog"))
            or self._project.connection.database
            or NO_DATABASE,
            schema=setting(string(source, "schema", "dataset")) or name,
            identifier=setting(table.get("identifier")),
            **self._described(table),
        )

    def _amend(self, prefix: str, entry: Json) -> None:
        nodes, name = self._project.nodes, str(entry.get("name"))
        known = {"config": member(entry, "config"), **self._described(entry)}
        versions = members(entry, "versions")
        if not versions and prefix + name in nodes:
            nodes[prefix + name] |= known
        numbers = [str(each.get("v")) for each in versions]
        latest = entry.get("latest_version") or max(numbers, key="{:>20}".format, default="")
        for number, version in zip(numbers, versions, strict=True):
            files = string(version, "defined_in"), f"{name}_v{number}", name
            if node := next(filter(None, (nodes.get(prefix + each) for each in files)), None):
                node |= known | {"name": name, "version": number, "latest_version": str(latest)}
                node["config"] = {**node["config"], **member(version, "config")}
