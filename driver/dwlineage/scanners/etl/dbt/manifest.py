"""A project as its manifest.json describes it, and the files that its nodes come from."""

import posixpath
import re
from collections import Counter

from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.dbt.compiler import Compiler
from dwlineage.scanners.etl.dbt.project import MacroText, Project, Spot, compiled, template_of
from dwlineage.scanners.etl.dbt.settings import INSTALLED, PROJECT_FILE, yaml_or_nothing
from dwlineage.scanners.shared.documents import Json, document, member, members, string
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.shapes import misfits

JINJA = re.compile(r"\{%|\{\{\s*(?:\w+\.)?\w+\s*\(|\{\{\s*this\b")
_SELECTS = re.compile(r"\{\{\s*(?:ref|source)\s*\(")
_NOT_MODELS = ("macros", "tests", "analyses", "analysis")
_NODES = {"*": {"resource_type": str, "config": {}, "depends_on": {"nodes": [str]}}}
_SHAPE = {"nodes": _NODES, "sources": _NODES, "exposures": _NODES, "macros": {"*": {}}}


def project_file_of(package: Package, manifest: str) -> str | None:
    """The nearest dbt_project.yml above a manifest."""
    files = package.neighbours(PROJECT_FILE)
    above = (it for it in files if manifest.startswith(it[: -len(PROJECT_FILE)]))
    return max(above, key=len, default=None)


class _Files:
    """Those around a manifest."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._all = set(package.neighbours("*"))
        self._target = posixpath.dirname(package.file)
        self.project_file = project_file_of(package, package.file)
        self._root = posixpath.dirname(self.project_file or self._target)

    def _path(self, node: Json) -> str:
        return string(node, "original_file_path").replace("\\", "/")

    def of(self, node: Json) -> str | None:
        """Where the node is written, if that is among the source's files."""
        owner, path = string(node, "package_name"), self._path(node)
        folders = (*(f"{each}/{owner}" for each in INSTALLED), "")
        found = (posixpath.join(self._root, folder, path) for folder in folders)
        return next((each for each in found if each in self._all), None)

    def compiled_file(self, node: Json) -> str | None:
        path = posixpath.join(self._target, "compiled", string(node, "package_name"))
        path = posixpath.join(path, self._path(node))
        return path if path in self._all else None

    def catalog(self) -> dict[str, list[Json]]:
        file = posixpath.join(self._target, "catalog.json")
        found: Json = {}
        if file in self._all:
            with self._package.step("the catalog", 1, file):
                found = document(self._package.text(file))
        columns = {
            name: sorted(members(member(entry), "columns"), key=_place_of)
            for part in ("sources", "nodes")
            for name, entry in member(found, part).items()
        }
        return {name: _without_fields(each) for name, each in columns.items()}

    def cover(self, known: list[Json]) -> list[str]:
        """Keep templates and their copies from being read as SQL. Gives the models left out."""
        covered = {file for file in map(self.of, known) if file}
        is_output = posixpath.basename(self._target).startswith("target")
        folders = (
            *(posixpath.join(self._target, each, "") for each in ("compiled", "run")),
            *([f"{self._target}/"] if is_output else []),
            *(posixpath.join(self._root, each, "") for each in INSTALLED),
        )
        covered |= {file for file in self._all if file.startswith(folders)}
        unlisted = []
        for file in self._own_sql(covered):
            text = self._package.text_if_readable(file)  # If not, it fails by itself.
            if JINJA.search(text):
                covered.add(file)
                folder = posixpath.relpath(file, self._root or ".").partition("/")[0]
                unlisted += [file] if _SELECTS.search(text) and folder not in _NOT_MODELS else []
        self._package.cover(sorted(covered - {self._package.file}))
        return unlisted

    def _own_sql(self, covered: set[str]) -> list[str]:
        """The project's other SQL files, apart from those of a project inside it."""
        root = posixpath.join(self._root, "")
        others = (posixpath.dirname(each) for each in self._package.neighbours(PROJECT_FILE))
        inner = tuple(f"{each}/" for each in others if len(each) > len(self._root))
        return [
            file
            for file in self._package.neighbours("*.sql")
            if self.project_file and file.startswith(root) and not file.startswith(inner)
            if file not in covered
        ]


def _place_of(column: Json) -> float:
    index = column.get("index")
    return index if isinstance(index, int | float) else 0


def _without_fields(columns: list[Json]) -> list[Json]:
    """BigQuery's catalog lists each field of a structure as a column too: `pickup.city`."""
    names = {string(each, "name") for each in columns}
    return [it for it in columns if string(it, "name").rpartition(".")[0] not in names]


def _lines(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    line, counted = 1, 0
    for found in re.finditer(r'"(\w+\.[^"\n]+)":\s*\{', text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        lines.setdefault(found[1], line)
    return lines


def _empty_project(package: Package, metadata: Json, nodes: dict[str, Json]) -> Project:
    """Compiled code names each table in full, so the connection matters for its dialect."""
    models = [each for each in nodes.values() if each.get("resource_type") == "model"]
    homes = Counter(
        (string(each, "database") or None, string(each, "schema") or None) for each in models
    )
    [((database, schema), _)] = homes.most_common(1) or [((None, None), 0)]
    name = string(metadata, "project_name") or string(models[0] if models else {}, "package_name")
    adapter = string(metadata, "adapter_type")
    connection = package.connection(name or "dbt", adapter, database, schema)
    return Project(package, name, connection, {"name": "prod", "type": adapter}, nodes)


def _locate(project: Project, files: _Files, name: str) -> None:
    node = project.nodes[name]
    if not compiled(node) and (copy := files.compiled_file(node)):
        project.compiled_files[name] = copy
    if file := files.of(node):
        template = template_of(node).strip().replace("\r\n", "\n")  # dbt trims it.
        written = project.package.text_if_readable(file) if template else ""
        line = 1 + written.count("\n", 0, max(written.find(template), 0))
        project.written_at[name] = Spot(file, line)


def read_manifest(package: Package) -> Compiler:
    text = package.text()
    manifest, files = document(text), _Files(package)
    if "nodes" not in manifest:
        raise UnreadableError("this manifest has no nodes; run dbt compile")
    package.check(manifest, _SHAPE)
    nodes = {
        name: node
        for part in ("sources", "nodes", "exposures")
        for name, node in member(manifest, part).items()
        if isinstance(node, dict) and not misfits({name: node}, _NODES)
    }
    project = _empty_project(package, member(manifest, "metadata"), nodes)
    project.listed_at = {name: Spot(package.file, line) for name, line in _lines(text).items()}
    project.catalog = files.catalog()
    for name in nodes:
        _locate(project, files, name)
    macros, disabled = members(manifest, "macros"), member(manifest, "disabled")
    for macro in macros:
        owner, name = string(macro, "package_name"), string(macro, "name")
        if owner not in ("dbt", f"dbt_{project.target['type']}"):
            spot = Spot(files.of(macro) or f"{owner}/{string(macro, 'original_file_path')}")
            project.macros.setdefault(owner, {})[name] = MacroText(string(macro, "macro_sql"), spot)
    if files.project_file:
        settings = yaml_or_nothing(package, files.project_file)
        project.variables[project.name] = member(settings, "vars")
    known = [*nodes.values(), *macros, *members(manifest, "disabled")]
    for path in files.cover(
        known + [each for name in disabled for each in members(disabled, name)]
    ):
        unlisted = UnreadableError(f"{package.file} does not list this file; run dbt compile")
        package.fail("a dbt model", 1, unlisted, path)
    return Compiler(project)
