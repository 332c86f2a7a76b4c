"""The sources and sinks of a data flow."""

from dataclasses import dataclass

from dwlineage.dialects import words
from dwlineage.errors import UnreadableError
from dwlineage.records import TARGET, Mode, Passed, Place
from dwlineage.scanners.etl.adf.flows.formulas import Cache
from dwlineage.scanners.etl.adf.flows.node import Made, Node, Output
from dwlineage.scanners.etl.adf.flows.streams import Stream
from dwlineage.scanners.etl.adf.flows.transformations import selected
from dwlineage.scanners.etl.adf.scope import Scope
from dwlineage.scanners.etl.adf.sql import call, statement
from dwlineage.scanners.etl.adf.steps import Steps
from dwlineage.scanners.etl.adf.stores import Address, Dataset, Service, Stores
from dwlineage.scanners.etl.adf.unknowns import as_text
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.values import constant, field

_FILE_FORMATS = words("delimited parquet json avro orc excel xml delta cdm rest")
_LAKE_DATABASE = "spark"  # in the type of a database
# The options that say where an inline dataset leads, each with its name in a dataset.
_AS_IN_DATASETS = {
    **{name: name for name in ("fileSystem", "container", "folderPath", "fileName", "sheetName")},
    **{name: name for name in ("tableName", "schemaName", "entity", "database", "objectName")},
    "bucket": "bucketName",
    "resourceName": "objectName",
}


@dataclass
class Ends:
    stores: Stores
    steps: Steps
    scope: Scope  # of the data flow
    arguments: Json  # of this run

    def _dataset(self, node: Node) -> Dataset:
        name, settings = node.said.name, self.scope.resource.settings
        ends = (*members(settings, "sources"), *members(settings, "sinks"))
        end = next((each for each in ends if string(each, "name") == name), {})
        if reference := member(end, "dataset"):
            given = member(self.arguments, "datasetParameters", name)
            return self.stores.dataset(reference, self.scope, given)
        said = {new: node.option(old) for old, new in _AS_IN_DATASETS.items()}
        said = {key: value for key, value in said.items() if value}
        is_file = as_text(node.option("format")) in _FILE_FORMATS
        store = as_text(node.option("store"))
        if _LAKE_DATABASE in as_text(node.option("databaseType")).lower():  # It is a schema.
            said["schemaName"] = said.pop("database", "")
            return Dataset("", said, self.scope, Service("Spark", "spark", {}, self.scope))
        given = member(self.arguments, "linkedServiceParameters", name, "linkedService")
        service = self.stores.service(end, self.scope, store, given)
        if is_file and "entity" in said:
            said["fileName"] = said["entity"]
        return Dataset("", {"location": said, **said} if is_file else said, self.scope, service)

    def _files(self, node: Node, dataset: Dataset, option: str) -> list[Place]:
        """`option` lists paths: a source's start at the container, and a sink's at its folder."""
        address = self.stores.address(dataset)
        addresses = [
            Address(address.container, *each.rpartition("/")[::2])
            if node.said.kind == "source"
            else address._replace(name=each)
            for each in node.options(option)
        ]
        return [self.stores.file(dataset, each) for each in addresses or [address]]

    def _places(self, node: Node, dataset: Dataset) -> list[Place]:
        if dataset.is_file:
            return self._files(node, dataset, "wildcardPaths")
        connection, form = self.stores.connection_of(dataset), node.option("format")
        if form == "procedure":
            name = ".".join([*node.options("schemaName"), *node.options("procedureName")])
            text, line = call(connection, name, {}), node.said.line
        elif "query" in node.said.options and form in ("query", None):
            text, line = as_text(node.option("query")), node.said.options["query"].line
        else:
            return [self.stores.table(dataset)]
        node.step.text = text
        return [self.steps.place(node.step, statement(connection, text, line))]

    def source(self, node: Node) -> Stream:
        dataset, listed = self._dataset(node), node.declared("output")
        added = [it.lower() for it in node.options("rowUrlColumn")]
        made = [Made(it, field("in", it.name)) for it in listed if it.key not in added]
        made += [node.made(name, constant("the file's name")) for name in added]
        names = tuple(each.column.name for each in made)
        drifts = node.said.is_set("allowSchemaDrift") or not listed
        for place in self._places(node, dataset):
            if place.kind != "sql":
                node.step.text = f"{node.said.title}: {'.'.join(place.name)}"
            saved = names if listed else () if place.kind == "sql" else dataset.columns
            output = Output(made, [Passed("in", names, saved=saved)] if drifts else [])
            stream = node.emit(output, inputs={"in": place})
        return stream._replace(is_listed=bool(listed))

    def cache(self, node: Node) -> Cache:
        return Cache(node.emit(selected(node)), node.options("keys"))

    def sink(self, node: Node) -> None:
        dataset = self._dataset(node)
        if dataset.is_file:
            is_named = "partitionFileNames" in node.said.options
            targets = self._files(
                node, dataset, "partitionFileNames" if is_named else "filePattern"
            )
        else:
            targets = [self.stores.table(dataset)]
        self._scripts(node, dataset, "preSQLs")
        for target in targets:
            self._write(node, target)
        self._scripts(node, dataset, "postSQLs")

    def _scripts(self, node: Node, dataset: Dataset, option: str) -> None:
        for text in node.options(option):
            line, file = node.said.options[option].line, self.scope.resource.file
            with self.steps.guarded(node.said.title, line, file):
                self.steps.run(statement(self.stores.connection_of(dataset), text, line), file)

    def _write(self, node: Node, target: Place) -> None:
        node.step.text = f"{node.said.title}: {'.'.join(target.name)}"
        said, output, rows = node.said, selected(node), node.input
        fields = sent = {column.name.lower(): value for column, value in output.columns}
        if target.kind == "table" and not (said.listed("mapColumn") or said.is_set("recreate")):
            # Columns are matched by name, so only those that the table has are written.
            rows = node.emit(output, port="mapped")
            fields, output.passes = {}, [Passed(rows.name)]
        keys = [field(TARGET, name) for name in node.options("keys") if "${" not in name]
        keys += [sent.get(it.text.lower()) or node.formulas.column(it.text) for it in list(keys)]
        modes: dict[Mode, bool] = {
            "insert": said.is_set("insertable", usually=True) or said.is_set("upsertable"),
            "update": said.is_set("updateable") or said.is_set("upsertable"),
            "delete": said.is_set("deletable"),
        }
        if not any(modes.values()):
            raise UnreadableError("the sink allows no kind of write")
        for mode in (each for each, is_allowed in modes.items() if is_allowed):
            node.step.write(
                target,
                fields if mode != "delete" else (),
                passes=output.passes if mode != "delete" else (),
                filters=keys if mode != "insert" else (),
                rows_of=[rows.name],
                mode=mode,
                empties=mode == "insert" and (said.is_set("truncate") or said.is_set("recreate")),
            )
