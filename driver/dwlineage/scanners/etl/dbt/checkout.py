"""A project as it lies in git: find its nodes and macros, and work out what dbt would call them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from pathspec import GitIgnoreSpec

from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import read_head
from dwlineage.scanners.etl.dbt.compiler import Compiler
from dwlineage.scanners.etl.dbt.macros import blocks_in
from dwlineage.scanners.etl.dbt.manifest import JINJA, project_file_of
from dwlineage.scanners.etl.dbt.project import MacroText, Project, Spot, template_of
from dwlineage.scanners.etl.dbt.properties import Properties
from dwlineage.scanners.etl.dbt.settings import (
    INSTALLED,
    PROJECT_FILE,
    folder_settings,
    folders,
    listed,
    merged,
    read_yaml,
    target_of,
    yaml_or_nothing,
)
from dwlineage.scanners.registry import kind_of
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.package import Package

_BUILT = ("model", "seed", "snapshot")


def is_read_elsewhere(package: Package) -> bool:
    """A manifest wins, and an installed package is read with the project that uses it."""
    return not set(INSTALLED).isdisjoint(package.file.split("/")) or any(
        project_file_of(package, file) == package.file
        and kind_of(file, read_head(package.surroundings.root / file)) == "dbt"
        for file in package.neighbours("*manifest*.json")
    )


class _Folder:
    """That of the project, or of a package that it uses."""

    def __init__(self, project: Project, file: str, settings: Json) -> None:
        self.project, self.package = project, project.package
        self.file, self.settings, self.root = file, settings, posixpath.dirname(file)
        self.name = string(settings, "name") or posixpath.basename(self.root) or "dbt"
        start = posixpath.join(self.root, "")
        ignore = f"{start}.dbtignore"
        is_there = ignore in self.package.neighbours(".dbtignore")
        ignored = GitIgnoreSpec.from_lines(
            self.package.text(ignore).split("\n") if is_there else []
        )
        below = sorted(it for it in self.package.neighbours("*") if it.startswith(start))
        self._files = [it for it in below if not ignored.match_file(it[len(start) :])]
        self.ignored = sorted(set(below).difference(self._files))
        self.definitions: dict[str, list[tuple[Spot, Json]]] = {}  # of each node, in all files

    def files(self, kind: str, *suffixes: str) -> Iterator[tuple[str, str]]:
        """Each with its path below the folder that the settings name."""
        left_out = () if kind == "installed" else folders(self.settings, self.root, "installed")
        for folder in folders(self.settings, self.root, kind):
            for file in self._files:
                is_inside = file.startswith(folder) and not file.startswith(left_out)
                if is_inside and file.lower().endswith(suffixes):
                    yield file, file[len(folder) :]

    def text(self, file: str) -> str:
        self.package.cover([file])
        with self.package.costing(file):
            return self.package.text(file)
        return ""

    def read_macros(self) -> None:
        self.project.variables[self.name] = member(self.settings, "vars")
        macros = self.project.macros.setdefault(self.name, {})
        for file, _ in self.files("macro", ".sql"):
            for block in blocks_in(self.text(file), "macro"):
                macros[block.name] = MacroText(block.whole, Spot(file, block.line))

    def _add(self, kind: str, name: str, path: str, spot: Spot, **more: object) -> None:
        key = f"{kind}.{self.name}.{name}"
        fqn = [self.name, *path.split("/")[:-1], name]
        node = {"resource_type": kind, "name": name, "package_name": self.name, "unique_id": key}
        file = posixpath.relpath(spot.file, self.root or ".")
        written = {"path": path, "original_file_path": file, "fqn": fqn, **more}
        self.definitions.setdefault(key, []).append((spot, written))
        self.project.define(key, node | written, spot)

    def read_nodes(self) -> None:
        def stem(path: str) -> str:
            return posixpath.splitext(posixpath.basename(path))[0]

        for file, path in self.files("model", ".sql", ".py"):
            language, text = "sql" if file.lower().endswith(".sql") else "python", self.text(file)
            if language == "sql" or re.search(r"\bdef\s+model\s*\(", text):
                self._add("model", stem(path), path, Spot(file), raw_code=text, language=language)
        for file, path in self.files("seed", ".csv"):
            self.package.cover([file])
            self._add("seed", stem(path), path, Spot(file))
        for file, path in self.files("snapshot", ".sql"):
            for block in blocks_in(self.text(file), "snapshot"):
                spot, below = Spot(file, block.line), f"{posixpath.splitext(path)[0]}/"
                self._add("snapshot", block.name, below, spot, raw_code=block.body)
        for when in ("on-run-start", "on-run-end"):
            line = self.package.text(self.file).partition(f"\n{when}")[0].count("\n") + 2
            for number, sql in enumerate(listed(self.settings.get(when))):
                name = f"{self.name}-{when}-{number}"
                self._add("operation", name, "", Spot(self.file, line), raw_code=str(sql))

    def settings_of(self, node: Json) -> Json:
        return folder_settings(member(self.settings, f"{node['resource_type']}s"), node["fqn"])

    def cover_the_rest(self) -> None:
        """Tests and analyses make no tables, and dbt's output only repeats the models."""
        checks = [file for kind in ("test", "analysis") for file, _ in self.files(kind, ".sql")]
        self.package.cover(it for it in checks if JINJA.search(self.package.glance(it)))
        self.package.cover(it for it in self.ignored if JINJA.search(self.package.glance(it)))
        self.package.cover(file for file, _ in self.files("installed", ""))
        copies = (file for file, path in self.files("output", "") if "/" in path)
        self.package.cover(it for it in copies if re.search(r"/(?:compiled|run)/", it))

    def installed(self) -> list[str]:
        found = self.files("installed", f"/{PROJECT_FILE}")
        return [file for file, path in found if path.count("/") == 1]

    def local_packages(self) -> list[str]:
        lists = {posixpath.join(self.root, each) for each in ("packages.yml", "dependencies.yml")}
        paths = [
            posixpath.normpath(posixpath.join(self.root, string(entry, "local"), PROJECT_FILE))
            for file in lists.intersection(self._files)
            for entry in members(yaml_or_nothing(self.package, file), "packages")
        ]
        return [
            it for it in self.package.neighbours(PROJECT_FILE) if it in paths and it != self.file
        ]


def _empty_project(package: Package, settings: Json) -> Project:
    """`--database` and `--schema` go before the profile."""
    name, given = string(settings, "name") or "dbt", package.surroundings
    project = Project(package, name, package.connection(name), {})
    project.target = target_of(package, settings, Compiler(project).setting)
    database = given.database or project.target["database"]
    schema = (given.schema or "").partition(",")[0].strip() or project.target["schema"]
    project.connection = package.connection(name, project.target["type"], database, schema)
    return project


def _configure(compiler: Compiler, name: str, outer: list[Json], last: list[Json]) -> None:
    """What dbt does when it parses a node: its `config` and `ref` calls tell the rest."""
    node = compiler.project.nodes[name]
    node["config"] = merged(outer)
    node["config"] = config = merged([*outer, *compiler.survey(name), *last])
    config.setdefault("materialized", "view" if node["resource_type"] == "model" else "table")
    for key in ("materialized", "enabled", "schema", "database", "alias", "unique_key"):
        if isinstance(config.get(key), str):
            config[key] = compiler.setting(config[key])
    compiler.name_by("dbt", node)
    compiler.name_by(compiler.project.name, node)


def _is_enabled(node: Json) -> bool:
    return str(member(node, "config").get("enabled")).lower() not in ("false", "0")


def _choose(compiler: Compiler, name: str, owner: _Folder, own: _Folder) -> bool:
    """Keep the node's first definition that is enabled, and tell whether it has one.

    Several files may define it, such as one for each database, if all but one are disabled.
    """
    project, package = compiler.project, compiler.project.package
    described = project.nodes[name]
    enabled: tuple[Json, Spot] | None = None
    for spot, written in owner.definitions.get(name, [(project.spot(name), {})]):
        node = {**described, **written}
        project.define(name, node, spot)
        overrides = [] if owner is own else [own.settings_of(node)]
        _configure(compiler, name, [owner.settings_of(node), member(node, "config")], overrides)
        if not _is_enabled(node):
            package.note(f"{name} is disabled", spot.line, file=spot.file)
        elif enabled:
            kind, first = node["resource_type"], enabled[1].file
            reason = f"the {kind} {node['name']} is also in {first}, which is read instead"
            package.fail(name, spot.line, UnreadableError(reason), spot.file)
        else:
            enabled = node, spot
    if enabled:
        project.define(name, *enabled)
    return bool(enabled)


def read_checkout(package: Package) -> Compiler:
    settings = read_yaml(package, package.file)
    project = _empty_project(package, settings)

    def folder_of(file: str) -> _Folder:
        return _Folder(project, file, yaml_or_nothing(package, file))

    own = _Folder(project, package.file, settings)
    built = {each.name: each for each in [*map(folder_of, own.installed()), own]}
    for each in map(folder_of, own.local_packages()):  # Its models are read where they lie.
        each.read_macros()
    compiler = Compiler(project)
    properties = Properties(project, compiler.setting)
    for each in built.values():
        each.read_macros()
    for each in built.values():
        each.read_nodes()
        for kind in _BUILT:
            for file, _ in each.files(kind, ".md"):
                with suppress(UnreadableError):
                    properties.read_docs(package.text(file))
    for each in built.values():
        for file in sorted({it for kind in _BUILT for it, _ in each.files(kind, ".yml", ".yaml")}):
            properties.read(each.name, file)
    own.cover_the_rest()
    compiler.references.index()
    disabled = []
    for name, node in project.nodes.items():
        if node["resource_type"] in _BUILT:
            if not _choose(compiler, name, built[node["package_name"]], own):
                disabled.append(name)
        elif template_of(node):
            compiler.survey(name)
    for name in disabled:
        del project.nodes[name]
    if not project.nodes and not any(project.macros.values()):
        package.note(package.file, 1, "none of this project's models is in the folders given")
    compiler.references.index()
    return compiler
