"""The resources of a source's factories and workspaces, wherever their files lie."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import read_head, read_text
from dwlineage.scanners.etl.adf.arm import Template
from dwlineage.scanners.shared import located
from dwlineage.scanners.shared.documents import Json, member, string

# By the last part of an ARM type.
_KINDS = {
    "pipelines": "pipeline",
    "datasets": "dataset",
    "linkedservices": "linked service",
    "dataflows": "data flow",
    "triggers": "trigger",
    "sqlscripts": "script",
    "notebooks": "notebook",
    "globalparameters": "globals",
}
_SIGN = re.compile(
    r'"(?:activities|typeProperties|linkedServiceName|pipelineReference|globalParameters'
    r'|factoryName|workspaceName|logicalId)"\s*:|"content"\s*:\s*\{\s*"query"'
    r"|Microsoft\.(?:DataFactory/factories|Synapse/workspaces)/(?!notebooks)"
)
_SETTINGS: Json = {"source": {}, "sink": {}, "scripts": ([{}], dict, str)}
_ACTIVITIES = [
    {"type": str, "typeProperties": _SETTINGS, "dependsOn": [{}], "inputs": [{}], "outputs": [{}]}
]
_SETTINGS |= {"activities": _ACTIVITIES, "cases": [{"activities": _ACTIVITIES}]}
_SETTINGS |= {f"{arm}Activities": _ACTIVITIES for arm in ("ifTrue", "ifFalse", "default")}
_SHAPES = {
    "pipeline": {"activities": _ACTIVITIES},
    "data flow": {"typeProperties": {"sources": [{}], "sinks": [{}], "scriptLines": [str]}},
    "script": {"content": {"query": str}},
}


@dataclass(frozen=True, eq=False)
class Resource:
    kind: str
    name: str
    file: str
    properties: Json = field(repr=False)
    line: int = 1

    @property
    def settings(self) -> Json:
        return member(self.properties, "typeProperties")

    @property
    def shape(self) -> object:
        """That which its properties must have."""
        return _SHAPES.get(self.kind, {})


def _kind_in_git(properties: Json) -> str | None:
    """Files in git need not say what they are."""
    kind = string(properties, "type")
    signs = {
        "pipeline": "activities" in properties,
        "dataset": "linkedServiceName" in properties,
        "data flow": kind.endswith(("DataFlow", "Flowlet")),
        "trigger": kind.endswith("Trigger"),
        "script": "query" in member(properties, "content"),
        "globals": "globalParameters" in properties,
        "linked service": bool(kind) and "typeProperties" in properties,
    }
    return next((name for name, is_shown in signs.items() if is_shown), None)


class Factory:
    """Of the resources of one name, a file means its own, else the nearest."""

    def __init__(
        self, root: Path, files: Iterable[str], encoding: str | None, given: Mapping[str, str]
    ) -> None:
        """`files` are the JSON files, and the `.platform` files that describe Fabric's items."""
        self._root, self._encoding, self._given = root, encoding, given
        self._files = dict.fromkeys(files)
        self._in_file: dict[str, list[Resource]] = {}
        self._named: defaultdict[tuple[str, str], list[Resource]] = defaultdict(list)
        self.faults: dict[str, str] = {}  # by the file's name without its suffix
        self.all: list[Resource] = []
        for file in self._files:
            try:
                if _SIGN.search(read_head(root / file, encoding) or ""):
                    self.in_file(file)
            except UnreadableError as error:
                self.faults[PurePosixPath(file).stem.lower()] = f"{file}:{error.line or 1}: {error}"

    def _json(self, file: str) -> Json:
        return member(located.parse(read_text(self._root / file, self._encoding)))

    def _beside(self, file: str, name: str) -> Json:
        """A file that only adds to another, which makes do without it."""
        other = posixpath.join(posixpath.dirname(file), name)
        with suppress(UnreadableError):
            return self._json(other) if other in self._files and other != file else {}
        return {}

    def in_file(self, file: str) -> list[Resource]:
        if file not in self._in_file:
            try:
                self._in_file[file] = list(self._read(file))
            except RecursionError:
                reason = "the template is nested too deeply, or one of its values is made of itself"
                raise UnreadableError(reason) from None
            self.all += self._in_file[file]
            for each in self._in_file[file]:
                self._named[each.kind, each.name.lower()].append(each)
        return self._in_file[file]

    def _read(self, file: str) -> Iterator[Resource]:
        root, path = self._json(file), PurePosixPath(file)
        if "resources" in root:
            yield from self._in_template(root, file)
        elif logical_id := string(member(root, "config"), "logicalId"):
            yield Resource("item", logical_id, file, member(root, "metadata"))
        elif kind := _kind_in_git(properties := member(root, "properties") or root):
            name = string(root, "name") or path.stem
            if path.name.lower() == "pipeline-content.json":
                item = member(self._beside(file, ".platform"), "metadata")
                name = string(item, "displayName") or path.parent.stem or name
            yield Resource(kind, name, file, properties)

    def _in_template(self, root: Json, file: str) -> Iterator[Resource]:
        beside = posixpath.basename(file).replace("TemplateFor", "TemplateParametersFor")
        beside = re.sub(r"^arm_template(?=\.)", "arm_template_parameters", beside)
        for each in Template(root, self._beside(file, beside), self._given).resources():
            properties = member(each, "properties")
            kind = _KINDS.get(string(each, "type").rpartition("/")[2].lower())
            if kind := kind or ("globals" if "globalParameters" in properties else None):
                yield Resource(kind, each["name"], file, properties, located.line_of(each, "name"))

    def nearest(self, found: list[Resource], asker: Resource) -> Resource | None:
        here = asker.file.split("/")

        def nearness(each: Resource) -> int:
            return len(posixpath.commonprefix([here, each.file.split("/")]))

        return max(found, key=nearness, default=None)

    def item(self, identifier: str, asker: Resource) -> Resource | None:
        """An item of Fabric. Its id in git has the bytes of its id in the workspace, reversed."""
        digits = identifier.lower().replace("-", "")
        parts = (
            digits[24:],
            digits[20:24],
            digits[16:20],
            digits[12:16],
            digits[8:12] + digits[:8],
        )
        found = self._named.get(("item", identifier.lower()))
        return self.nearest(found or self._named.get(("item", "-".join(parts)), []), asker)

    def find(self, kind: str, name: str, asker: Resource) -> Resource | None:
        if item := self.item(name, asker):
            name, asker = string(item.properties, "displayName"), item
        return self.nearest(self._named.get((kind, name.lower()), []), asker)

    def get(self, kind: str, name: str, asker: Resource) -> Resource:
        if found := self.find(kind, name, asker):
            return found
        fault = self.faults.get(name.lower())
        cause = f"cannot be read: {fault}" if fault else "is not in the folders given"
        raise UnreadableError(f"the {kind} {name} {cause}")
