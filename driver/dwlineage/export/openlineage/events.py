"""OpenLineage run events: one for each job, with the column lineage of the tables it writes."""

import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any

import msgspec
import psycopg
from msgspec import Struct

from dwlineage.export.openlineage.naming import Naming, Platform, Table
from dwlineage.records import ALL
from dwlineage.store.queries import named_query

Json = dict[str, Any]

_SPEC = "https://openlineage.io/spec"
_FACETS = {
    "columnLineage": ("1-2-0", "ColumnLineageDatasetFacet"),
    "schema": ("1-2-0", "SchemaDatasetFacet"),
    "sql": ("1-1-0", "SQLJobFacet"),
    "processing_engine": ("1-1-1", "ProcessingEngineRunFacet"),
}
_BY_ROLE = {"condition": ("INDIRECT", "CONDITIONAL"), "window_key": ("INDIRECT", "WINDOW")}
_BY_KIND = {"copy": ("DIRECT", "IDENTITY"), "aggregate": ("DIRECT", "AGGREGATION")}
_FILTER_SUBTYPES = {"join": "JOIN", "group": "GROUP_BY"}


class _Way(Struct):
    """A transformation; or, with no kind, a filter."""

    source: str
    source_table: str
    target: str
    target_table: str
    kind: str | None
    role: str
    expression: str | None
    weight: float

    def transformation(self) -> Json:
        if self.kind is None:
            directness, subtype = "INDIRECT", _FILTER_SUBTYPES.get(self.role, "FILTER")
        else:
            by_kind = _BY_KIND.get(self.kind, ("DIRECT", "TRANSFORMATION"))
            directness, subtype = _BY_ROLE.get(self.role, by_kind)
        said = {"description": self.expression, "kind": self.kind, "weight": self.weight}
        return {"type": directness, "subtype": subtype} | _without_nulls(said)


@dataclass
class _Lineage:
    """The column lineage facet of one output."""

    fields: dict[str, dict[str, Json]] = field(default_factory=dict)
    deciding: dict[str, Json] = field(default_factory=dict)
    # The standard has no place for the edges of a whole file or table, so we add one.
    whole: list[Json] = field(default_factory=list)

    def add(self, way: _Way, naming: Naming) -> None:
        source, target = naming.dataset(way.source_table), naming.dataset(way.target_table)
        read, written = source.fields.get(way.source), target.fields.get(way.target)
        entry: Json = source.identity() | ({"field": read.name} if read else {})
        entry["transformations"] = []
        if read and written:
            entry = self.fields.setdefault(written.name, {}).setdefault(way.source, entry)
        elif read and way.kind is None:
            entry = self.deciding.setdefault(way.source, entry)
        else:
            if way.kind is not None:
                entry["outputField"] = written.name if written else ""
            if way.source == f"{way.source_table}.{ALL}":
                entry["unknownFields"] = True
            if way.target == f"{way.target_table}.{ALL}":
                entry["unknownOutputFields"] = True
            self.whole.append(entry)
        entry["transformations"].append(way.transformation())

    def content(self) -> Json:
        fields = {name: _output_field([*inputs.values()]) for name, inputs in self.fields.items()}
        more = {"withoutFields": self.whole} if self.whole else {}
        return {"fields": fields, "dataset": [*self.deciding.values()], **more}


def _without_nulls(entries: Mapping[str, object]) -> Json:
    return {key: value for key, value in entries.items() if value is not None}


def _output_field(inputs: list[Json]) -> Json:
    """Marquez shows only the description of the whole field."""
    texts = (how.get("description") for each in inputs for how in each["transformations"])
    description = "; ".join(dict.fromkeys(filter(None, texts)))
    return {"inputFields": inputs, "transformationDescription": description}


class Events:
    """The same store gives the same events: time and run ids come from its last load."""

    def __init__(
        self, connection: psycopg.Connection, namespace: str, platforms: Mapping[str, Platform]
    ) -> None:
        self._connection, self._namespace = connection, namespace
        self._version = metadata.version("dwlineage")
        self._producer = f"urn:dwlineage:{self._version}"
        [(self._loaded,)] = connection.execute(
            "SELECT max(finished_at) FROM lineage.loads WHERE status = 'succeeded'"
        )
        rows = connection.execute("SELECT lineage._openlineage_datasets(%s)", [bool(platforms)])
        self._naming = Naming(
            (msgspec.convert(row, Table) for (row,) in rows), namespace, platforms
        )

    def of(self, names: list[str] | None, by_routine: bool) -> Iterator[Json]:
        """With the names of a subgraph, only what lies between them."""
        chosen = {"names": names, "by_routine": by_routine}
        for job, ways, sql in self._connection.execute(named_query("openlineage_jobs"), chosen):
            yield self._event(job, msgspec.convert(ways, list[_Way]), sql)

    def _facet(self, name: str, /, **content: object) -> Json:
        version, kind = _FACETS[name]
        schema = f"{_SPEC}/facets/{version}/{kind}.json#/$defs/{kind}"
        return {name: {"_producer": self._producer, "_schemaURL": schema, **content}}

    def _dataset(self, table: str, facets: Json) -> Json:
        """Marquez keeps a column edge only if the schemas at both its ends list the field."""
        dataset = self._naming.dataset(table)
        fields = [
            _without_nulls({"name": it.name, "type": it.data_type, "description": it.description})
            for it in dataset.fields.values()
        ]
        schema = self._facet("schema", fields=fields) if fields else {}
        return dataset.identity() | {"facets": facets | schema}

    def _event(self, job: str, ways: list[_Way], sql: str | None) -> Json:
        outputs: dict[str, _Lineage] = {}
        for way in ways:
            outputs.setdefault(way.target_table, _Lineage()).add(way, self._naming)
        run = uuid.uuid5(uuid.NAMESPACE_URL, f"{self._namespace} {job} {self._loaded.timestamp()}")
        # DataHub refuses an event from a producer that it does not know, unless it has an engine.
        engine = self._facet("processing_engine", name="dwlineage", version=self._version)
        return {
            "eventType": "COMPLETE",
            "eventTime": self._loaded.isoformat(),
            "producer": self._producer,
            "schemaURL": f"{_SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent",
            "run": {"runId": str(run), "facets": engine},
            "job": {
                "namespace": self._namespace,
                "name": job,
                "facets": self._facet("sql", query=sql) if sql else {},
            },
            "inputs": [self._dataset(it, {}) for it in sorted({way.source_table for way in ways})],
            "outputs": [
                self._dataset(table, self._facet("columnLineage", **lineage.content()))
                for table, lineage in outputs.items()
            ],
        }
