"""A transformation or job, with the variables that it runs with."""

from __future__ import annotations

import posixpath
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from dwlineage.errors import UnreadableError
from dwlineage.records import Connection, Place
from dwlineage.scan.decode import read_text
from dwlineage.scanners.etl.pentaho import connections
from dwlineage.scanners.etl.pentaho.variables import as_name, filled, properties, with_plain_holes
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package

Skim = Callable[[str], frozenset[str]]
_HERE = re.compile(
    r"(?i)(?:\$\{|%%)Internal\.(?:Entry\.Current|\w+\.Filename|\w+\.Repository)\.Directory(?:\}|%%)"
)
_JOB_STARTERS = ("JOB", "JobExecutor")


def is_set(element: Element, path: str) -> bool:
    return element.value(path).lower() in ("y", "t", "yes", "true")


def texts(element: Element, path: str) -> list[str]:
    return [text for each in element.all(path) if (text := each.value("."))]


def is_on_one_line(holder: Element, sql: str, line: int) -> bool:
    """Kettle 5 and 6 write line breaks as references, so the next element comes too soon."""
    later = [each.line for each in holder.below() if each.line > line]
    return bool(later) and min(later) < line + sql.count("\n")


def callee_of(starter: Element) -> str:
    """The file that a step or entry starts. What a repository holds is looked for as a file."""
    name = next(filter(None, map(starter.value, ("transname", "trans_name", "jobname"))), "")
    name = name or starter.value("job_name")
    is_by_name = starter.value("specification_method").startswith("rep_")
    if not name or (starter.value("filename") and not is_by_name):
        return starter.value("filename")
    folder = starter.value("directory") or starter.value("directory_path")
    suffix = ".kjb" if starter.value("type") in _JOB_STARTERS else ".ktr"
    return posixpath.join(folder, name.removesuffix(suffix) + suffix)


@lru_cache(maxsize=20_000)
def _skimmed(path: Path, encoding: str | None, skim: Skim, _version: object) -> frozenset[str]:
    return skim(read_text(path, encoding))


def skimmed(package: Package, file: str, skim: Skim) -> frozenset[str]:
    """The names that `skim` finds in a file. Many files ask, so the answer is kept."""
    path = package.surroundings.root / file
    try:
        status = path.stat()
        version = (status.st_mtime_ns, status.st_size)
        return _skimmed(path, package.surroundings.encoding, skim, version)
    except (OSError, UnreadableError):
        return frozenset()  # That file reports it.


@dataclass(frozen=True)
class Document:
    package: Package
    file: str
    root: Element
    inherited: Mapping[str, str] = field(default_factory=dict)  # its caller's variables
    assigned: Mapping[str, str] = field(default_factory=dict)  # parameters, and what it has set

    @cached_property
    def _defaults(self) -> dict[str, str]:
        declared = self.root.all("info/parameters/parameter") + self.root.all(
            "parameters/parameter"
        )
        pairs = ((each.value("name").lower(), each.value("default_value")) for each in declared)
        return {name: value for name, value in pairs if value}

    @cached_property
    def _properties(self) -> dict[str, str]:
        nearest = next(iter(self.package.neighbours("kettle.properties")), None)
        return properties(self.package.text_if_readable(nearest))

    @cached_property
    def variables(self) -> dict[str, str]:
        layers = (self.package.variables, self.assigned, self._defaults, self.inherited)
        return dict(ChainMap(*map(dict, layers), self._properties))

    def setting(self, pairs: Iterable[tuple[str, str]]) -> Document:
        assigned = {name.lower(): self.fill(value) for name, value in pairs}
        return replace(self, assigned={**self.assigned, **assigned})

    def without(self, names: Iterable[str]) -> Document:
        """These variables are known only when it runs: no default holds."""
        holes = {name.lower(): "${" + name + "}" for name in names}
        return replace(self, assigned={**self.assigned, **holes}) if holes else self

    def joined(self, other: Document) -> Document:
        """Where two ways through a job meet. A value that only one of them has is kept."""
        if other is self:
            return self
        own, others = self.variables, other.variables
        both = replace(self, assigned={**other.assigned, **self.assigned})
        shared = (name for name in both.assigned if name in own and name in others)
        return both.without(name for name in shared if own[name] != others[name])

    def fill(self, text: str) -> str:
        return filled(text, self.variables) if "${" in text or "%%" in text else text

    def sql(self, text: str) -> str:
        return with_plain_holes(self.fill(text))

    # Files

    def path(self, written: str) -> str:
        """A path from the document's own folder becomes one from the source's root."""
        path = _HERE.sub(lambda _: posixpath.dirname(self.file) or ".", self.fill(written))
        path = re.sub(r"^file:/*(?=/|[a-zA-Z]:)", "", path.replace("\\", "/"))
        return path if "://" in path or not path else posixpath.normpath(path)

    def from_package(self, file: str) -> str:
        return posixpath.relpath(f"/{file}", f"/{posixpath.dirname(self.package.file)}")

    def locate(self, written: str) -> str | None:
        path = self.path(written)
        is_near = _HERE.search(self.fill(written))
        return self.package.locate(self.from_package(path) if is_near else path) if path else None

    def callee(self, starter: Element) -> Document | None:
        """What a step or entry starts, with the parameters that it is given."""
        file = self.locate(callee_of(starter))
        return self.called(starter, file, self.package.xml(file)) if file else None

    def called(self, starter: Element, file: str, root: Element) -> Document:
        given = {}
        for each in starter.all("parameters/parameter") + starter.all(".//variablemapping"):
            name = each.value("name") or each.value("variable")
            if each.value("stream_name") or each.value("field"):
                given[name.lower()] = "${" + name + "}"  # It comes from data: no default holds.
            elif value := each.value("value") or each.value("input"):
                given[name.lower()] = self.fill(value)
        passes_all = starter.value("parameters/pass_all_parameters") != "N"
        own = {name: self.variables[name] for name in (*self._defaults, *self.assigned)}
        assigned = {**own, **given} if passes_all else given
        return Document(self.package, file, root, self.variables, assigned)

    def start(self, written: str, text: str, line: int) -> None:
        file = self.locate(written)
        self.package.start(self.from_package(file) if file else self.path(written), text, line)

    # Databases

    @cached_property
    def _connections(self) -> dict[str, Element]:
        shared_file = self.locate(self.root.value(".//shared_objects_file"))
        return connections.definitions(self.package, self.root, shared_file)

    def connection(self, user: Element) -> Connection | None:
        written = user.value("connection")
        name = self.fill(written)
        found = self._connections.get(name.lower(), self._connections.get(written.lower()))
        if found is None:
            return self.package.connection(name) if name else None
        return connections.described(self.package, name, found, self.fill)

    def script(self, user: Element, text: str, line: int) -> None:
        is_flat = is_on_one_line(user, text, line)
        self.package.script(self.connection(user), text, line, on_one_line=is_flat, file=self.file)

    def table(self, user: Element, schema: str, name: str) -> Place:
        parts = values.name_parts(as_name(self.fill(name)))
        outer = values.name_parts(as_name(self.fill(schema))) if len(parts) < 2 else ()
        return values.table(self.connection(user), (*outer, *(parts or ("${table}",))))
