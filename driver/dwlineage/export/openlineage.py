"""OpenLineage run events: one for each table that is written, with its column lineage."""

import json
import uuid
from collections.abc import Iterator
from importlib import metadata
from typing import Any

import psycopg

_SPEC = "https://openlineage.io/spec"
_FACETS = {"columnLineage": "ColumnLineageDatasetFacet", "schema": "SchemaDatasetFacet"}
_BY_ROLE = {"condition": ("INDIRECT", "CONDITIONAL"), "window_key": ("INDIRECT", "WINDOW")}
_BY_KIND = {"copy": ("DIRECT", "IDENTITY"), "aggregate": ("DIRECT", "AGGREGATION")}

# With a subgraph, what lies between two of its nodes or their tables.
_TABLES = """
    WITH chosen AS (SELECT unnest(%(names)s::text[]) AS name),
    ways AS (
        SELECT target_table,
               jsonb_agg(
                   DISTINCT jsonb_build_array(source, source_table, target, kind, role, expression)
               ) AS found
        FROM lineage.transformations
        WHERE source IS NOT NULL AND (%(names)s::text[] IS NULL
            OR (source IN (TABLE chosen) OR source_table IN (TABLE chosen))
           AND (target IN (TABLE chosen) OR target_table IN (TABLE chosen)))
        GROUP BY target_table
    ),
    filters AS (
        SELECT target_table,
               jsonb_agg(jsonb_build_array(source, source_table) ORDER BY source) AS found
        FROM lineage.filter_columns
        WHERE %(names)s::text[] IS NULL OR target IN (SELECT target_table FROM ways)
           OR (source IN (TABLE chosen) OR source_table IN (TABLE chosen))
               AND target IN (TABLE chosen)
        GROUP BY target_table
    )
    SELECT target_table, coalesce(ways.found, '[]'), coalesce(filters.found, '[]'),
           (SELECT coalesce(jsonb_agg(jsonb_build_array(name, data_type) ORDER BY line, name), '[]')
            FROM lineage.objects WHERE parent = target_table AND kind = 'column')
    FROM ways FULL JOIN filters USING (target_table)
    ORDER BY target_table
"""


def events(
    connection: psycopg.Connection, names: list[str] | None, namespace: str
) -> Iterator[str]:
    """The same store gives the same events: time and run ids come from its last load."""
    producer = f"urn:dwlineage:{metadata.version('dwlineage')}"
    [(loaded,)] = connection.execute(
        "SELECT max(finished_at) FROM lineage.loads WHERE status = 'succeeded'"
    )

    def facet(name: str, **content: object) -> dict[str, object]:
        kind = _FACETS[name]
        schema = f"{_SPEC}/facets/1-2-0/{kind}.json#/$defs/{kind}"
        return {name: {"_producer": producer, "_schemaURL": schema, **content}}

    def input_field(column: str, table: str) -> dict[str, Any]:
        return {
            "namespace": namespace,
            "name": table,
            "field": column[len(table) + 1 :],
            "transformations": [],
        }

    for table, ways, filters, columns in connection.execute(_TABLES, {"names": names}):
        fields: dict[str, dict[str, dict[str, Any]]] = {}
        for source, source_table, target, kind, role, expression in ways:
            if source != source_table and target != table:  # A file has no columns.
                inputs = fields.setdefault(target[len(table) + 1 :], {})
                directness, subtype = _BY_ROLE.get(role) or _BY_KIND.get(
                    kind, ("DIRECT", "TRANSFORMATION")
                )
                inputs.setdefault(source, input_field(source, source_table))[
                    "transformations"
                ].append({"type": directness, "subtype": subtype, "description": expression})
        deciding = [
            input_field(source, source_table)
            | {"transformations": [{"type": "INDIRECT", "subtype": "FILTER"}]}
            for source, source_table in filters
            if source != source_table
        ]
        lineage = {name: {"inputFields": list(inputs.values())} for name, inputs in fields.items()}
        listed = [
            {"name": name[len(table) + 1 :]} | ({"type": kind} if kind else {})
            for name, kind in columns
        ]
        facets = facet("columnLineage", fields=lineage, dataset=deciding) | facet(
            "schema", fields=listed
        )
        event = {
            "eventType": "COMPLETE",
            "eventTime": loaded.isoformat(),
            "producer": producer,
            "schemaURL": f"{_SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent",
            "run": {
                "runId": str(
                    uuid.uuid5(uuid.NAMESPACE_URL, f"{namespace} {table} {loaded.timestamp()}")
                )
            },
            "job": {"namespace": namespace, "name": table},
            "inputs": [
                {"namespace": namespace, "name": name}
                for name in sorted({row[1] for row in ways + filters})
            ],
            "outputs": [{"namespace": namespace, "name": table, "facets": facets}],
        }
        yield json.dumps(event)
