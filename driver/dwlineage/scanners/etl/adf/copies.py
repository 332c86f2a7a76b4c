"""The Copy activity: its mapping of columns, and the ways in which its sink writes them."""

import re
from dataclasses import dataclass

from dwlineage.records import TARGET, Passed, Place, Value
from dwlineage.scanners.etl.adf.control import Activity
from dwlineage.scanners.etl.adf.functions import called
from dwlineage.scanners.etl.adf.scope import Scope
from dwlineage.scanners.etl.adf.sources import Source, dataset_of, source_of
from dwlineage.scanners.etl.adf.sql import arguments_of, call, needs_of, statement, value_of
from dwlineage.scanners.etl.adf.steps import Steps
from dwlineage.scanners.etl.adf.stores import Dataset, Stores
from dwlineage.scanners.etl.adf.unknowns import as_text, is_known
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.located import line_of
from dwlineage.scanners.shared.package import Step
from dwlineage.scanners.shared.values import field

_PATH_PART = re.compile(r"\['((?:[^']|'')*)'\]|\[\d+\]|([^.\[\]$][^.\[\]]*)")
_PROCEDURE = "sqlWriterStoredProcedureName"
_END = {"name": str, "path": str}
# Text in place of a list or an object is an expression whose value is not known.
_TRANSLATOR = {
    "mappings": ([{"source": _END, "sink": _END}], str),
    "schemaMapping": ({"*": str}, str),
    "columnMappings": ({"*": str}, str),
}


def _dotted(path: str) -> str:
    """`$['a'][0]['b']` is the field a.b."""
    return ".".join(filter(None, (it[1] or it[2] for it in _PATH_PART.finditer(path))))


def _column(end: Json, collection: str = "") -> str:
    if path := string(end, "path"):
        return _dotted(path if path.startswith("$") else f"{collection}.{path}")
    return string(end, "name") or (f"column {end['ordinal']}" if "ordinal" in end else "")


def _pairs(translator: Json) -> list[tuple[str, str]]:
    """Source and sink of each mapping, in today's form or in one of the older ones."""
    collection = string(translator, "collectionReference")
    if mappings := members(translator, "mappings"):
        return [
            (_column(member(each, "source"), collection), _column(member(each, "sink")))
            for each in mappings
        ]
    if older := member(translator, "schemaMapping"):
        return [(_column({"path": path}, collection), str(it)) for path, it in older.items()]
    older = member(translator, "columnMappings")
    written = re.findall(r"([^,:]+):([^,]+)", string(translator, "columnMappings"))
    return [(source.strip(), str(sink).strip()) for source, sink in older.items() or written]


@dataclass
class Copy:
    stores: Stores
    steps: Steps
    activity: Activity
    scope: Scope

    @property
    def _sink(self) -> Json:
        return member(self.activity.settings, "sink")

    def read(self) -> None:
        activity, scope = self.activity, self.scope
        sink = dataset_of(self.stores, activity, scope, "sink")
        if not sink.is_file and (before := scope.text(self._sink, "preCopyScript")).strip():
            line = line_of(self._sink, "preCopyScript")
            with self.steps.guarded(activity.title, line):
                self.steps.run(statement(self.stores.connection_of(sink), before, line))
        source = source_of(self.stores, activity, scope)
        target = self._target(sink, source)
        with self.steps.step(
            source.sql.text if source.sql else activity.title, activity.line
        ) as step:
            place = self.steps.place(step, source.sql) if source.sql else source.place
            if not source.sql:
                step.text += f": {'.'.join(place.name)} to {'.'.join(target.name)}"
            fields, passes = self._fields(step, source)
            if place.kind == "table" and _may_be_namesakes(place, target):
                step.doubt(
                    "its source and its sink have the same name, and their connections do not say"
                    " which databases they lead to; give that with --connection"
                )
            if scope.text(self._sink, _PROCEDURE):
                self._call(step, sink, place, fields, passes)
            else:
                self._write(step, target, place, fields, passes)

    def _target(self, sink: Dataset, source: Source) -> Place:
        """A folder that is given no name for the file takes that of the source's."""
        if not sink.is_file:
            return self.stores.table(sink)
        address = self.stores.address(sink)
        behaviour = self.scope.text(member(self._sink, "storeSettings"), "copyBehavior")
        keeps_name = sink.type == source.dataset.type and behaviour in ("", "PreserveHierarchy")
        if source.address and keeps_name and not address.name and "*" not in source.address.name:
            address = address._replace(name=source.address.name)
        return self.stores.file(sink, address)

    def _added(self) -> dict[str, Value]:
        """The columns that the activity adds to those of its source."""
        said = member(self.activity.settings, "source")
        added = {}
        for each in members({"": self.scope.value(said.get("additionalColumns"))}, ""):
            text = as_text(each.get("value"))
            self.steps.fetch(needs_of(text))
            copied = text.partition("$$COLUMN:")[2]
            added[string(each, "name").lower()] = field("in", copied) if copied else value_of(text)
        return added

    def _fields(self, step: Step, source: Source) -> tuple[list[tuple[str, Value]], list[Passed]]:
        written = self.activity.settings.get("translator")
        translator = called("json", [self.scope.value(written)])
        step.check({"translator": translator}, {"translator": (_TRANSLATOR, str)})
        added, pairs = self._added(), _pairs(member(translator))
        mapped = translator if isinstance(translator, str) else member(translator).get("mappings")
        if not pairs and not is_known(mapped):
            step.doubt("its mapping is known only when it runs, so columns are matched by name")
        if not pairs:
            saved = () if source.sql else source.dataset.columns
            return list(added.items()), [Passed("in", saved=saved)]
        lines = [line_of(each) for each in members(member(written), "mappings")] or [0] * len(pairs)
        return [
            (sink or name, (added.get(name.lower()) or field("in", name))._replace(line=line))
            for (name, sink), line in zip(pairs, lines, strict=False)
            if name
        ], []

    def _write(
        self,
        step: Step,
        target: Place,
        place: Place,
        fields: list[tuple[str, Value]],
        passes: list[Passed],
    ) -> None:
        sink, inputs = self._sink, {"in": place}
        empties = self.scope.text(sink, "tableActionOption").startswith("Overwrite")
        step.write(target, fields, inputs=inputs, passes=passes, empties=empties)
        keys = self.scope.value(member(sink, "upsertSettings").get("keys"))
        if isinstance(keys, list) and (names := [it for it in map(as_text, keys) if is_known(it)]):
            values = {name.lower(): value for name, value in fields}
            filters = [field(TARGET, name) for name in names]
            filters += [values.get(name.lower()) or field("in", name) for name in names]
            step.write(target, fields, inputs=inputs, passes=passes, filters=filters, mode="update")

    def _call(
        self,
        step: Step,
        sink: Dataset,
        place: Place,
        fields: list[tuple[str, Value]],
        passes: list[Passed],
    ) -> None:
        """The rows go to a procedure, in a parameter of a table type."""
        said, text = self._sink, self.scope.text
        connection, target = self.stores.connection_of(sink), self.stores.table(sink)
        parameter = text(said, "storedProcedureTableTypeParameterName") or target.name[-1]
        arguments = {**arguments_of(self.scope, said), parameter.lstrip("@"): "@rows"}
        sql = f"DECLARE @rows {text(said, 'sqlWriterTableType')};"
        if passes:
            fields += [(name, field("in", name)) for name in passes[0].saved]
        if not fields:
            step.doubt("with no mapping, the columns that its procedure is given are not known")
        else:
            names = ", ".join(f"[{name}]" for name, _ in fields)
            sql += f" INSERT INTO @rows ({names}) VALUES ({', '.join('?' * len(fields))});"
        stream = self.steps.new_stream(self.activity.name, place, *fields)
        step.write(stream, fields, inputs={"in": place})
        run = statement(connection, call(connection, text(said, _PROCEDURE), arguments), step.line)
        binds = (*(("?", field(stream, name)) for name, _ in fields), *run.binds.items())
        whole = self.steps.place(step, run._replace(text=f"{sql} {run.text}"))
        step.run(whole._replace(binds=binds), [stream])


def _may_be_namesakes(source: Place, target: Place) -> bool:
    one, other = source.connection, target.connection
    if not (one and other) or one.name == other.name:
        return False
    is_alike = ".".join(source.name).lower() == ".".join(target.name).lower()
    return is_alike and (one.database == other.database or not (one.database and other.database))
