"""The command that writes lineage for other tools."""

import json
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import typer

from dwlineage.cli.extras import require
from dwlineage.cli.options import (
    SUBGRAPH_ARGUMENTS,
    Depth,
    Dsn,
    Format,
    Graph,
    GraphOption,
    Hide,
    HideKind,
    MinWeight,
    Semantic,
    store,
)
from dwlineage.cli.output import print_rows, remark
from dwlineage.errors import UsageError
from dwlineage.wording import counted


class Export(StrEnum):
    OPENLINEAGE = "openlineage"
    DOT = "dot"
    MERMAID = "mermaid"
    GRAPHML = "graphml"
    CSV = "csv"


class Direction(StrEnum):
    UPSTREAM = "upstream"
    DOWNSTREAM = "downstream"
    BOTH = "both"


class Level(StrEnum):
    COLUMN = "column"
    TABLE = "table"
    SCHEMA = "schema"


class Jobs(StrEnum):
    TABLES = "tables"
    ROUTINES = "routines"


_EVERYTHING = {
    Level.COLUMN: "SELECT source, target, 'data' AS kind, weight FROM lineage.column_edges"
    " UNION ALL SELECT source, target, 'filter', weight FROM lineage.filter_columns",
    Level.TABLE: "SELECT source, target, kind, weight FROM lineage.table_edges",
    Level.SCHEMA: "SELECT source, target, kind, weight FROM lineage.schema_edges",
}
_TABLES = "SELECT name, parent FROM lineage.objects WHERE kind = 'column' AND name = ANY (%s)"


def export(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="Write only the lineage around this object. Default: everything."
        ),
    ] = None,
    form: Annotated[Export, typer.Option("--format", help="What to write.")] = Export.CSV,
    level: Annotated[
        Level, typer.Option(help="Which edges to write when there is no NAME.")
    ] = Level.COLUMN,
    direction: Annotated[
        Direction, typer.Option(help="Which side of NAME to write.")
    ] = Direction.BOTH,
    depth: Depth = None,
    graph: GraphOption = Graph.LINEAGE,
    min_weight: MinWeight = 0,
    hide: Hide = None,
    hide_kind: HideKind = None,
    semantic: Semantic = False,
    namespace: Annotated[
        str, typer.Option(metavar="TEXT", help="The namespace of OpenLineage's jobs and datasets.")
    ] = "dwlineage",
    dataset_namespace: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]URI",
            help="Name the tables by OpenLineage's rules for this server, such as"
            " postgres://host:5432/db. With NAME=, it holds only for that source, database or"
            " schema. Repeatable.",
        ),
    ] = None,
    jobs: Annotated[
        Jobs,
        typer.Option(
            help="Make one OpenLineage job for each table that is written, or one for each routine."
        ),
    ] = Jobs.TABLES,
    post: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Send the OpenLineage events to this catalog, with $OPENLINEAGE_API_KEY if set.",
        ),
    ] = None,
    dsn: Dsn = None,
) -> None:
    """Write all the lineage, or that around one object, for another tool.

    Example: dwlineage export --format mermaid daily_sales.revenue
    """
    from dwlineage.export import drawings
    from dwlineage.export.names import matrix
    from dwlineage.export.openlineage.events import Events
    from dwlineage.export.openlineage.naming import platforms_of
    from dwlineage.store.connection import read_only

    if name is None and (depth or hide or hide_kind or semantic):
        raise UsageError("--depth, --hide, --hide-kind and --semantic need a NAME")
    if form is Export.OPENLINEAGE and (hide or hide_kind):
        raise UsageError("an OpenLineage event holds the code's own steps, so none can be hidden")
    if form is not Export.OPENLINEAGE and (dataset_namespace or post or jobs is Jobs.ROUTINES):
        raise UsageError("--dataset-namespace, --jobs and --post need --format openlineage")
    platforms = platforms_of(dataset_namespace or ())
    if post is not None:
        require("openlineage", "--post")
        from dwlineage.export.openlineage.posting import Catalog

        catalog = Catalog(post)
    with store(dsn) as connection, read_only(connection):
        if name is None:
            query = (
                f"SELECT * FROM ({_EVERYTHING[level]}) AS edge WHERE kind IN ('data', %s) AND"
                " weight >= %s ORDER BY 2, 1, 3"
            )
            rows = connection.execute(
                query, ["filter" if graph is Graph.IMPACT else "data", min_weight]
            )
        else:
            rows = connection.execute(
                f"SELECT source, target, kind, weight FROM lineage.subgraph({SUBGRAPH_ARGUMENTS})",
                [name, direction.value, graph.value, depth, min_weight, hide, hide_kind, semantic],
            )
        edges = [drawings.Edge(*row) for row in rows]
        names = sorted({each for edge in edges for each in (edge.source, edge.target)})
        tables: dict[str, str] = dict(connection.execute(_TABLES, [names]).fetchall())
        if form is Export.CSV:
            print_rows(*matrix(edges, tables), Format.CSV)
            return
        if form is Export.OPENLINEAGE:
            events = Events(connection, namespace, platforms).of(
                None if name is None else names, by_routine=jobs is Jobs.ROUTINES
            )
            if post is not None:
                remark(f"Sent {counted(catalog.post(events), 'event')} to {catalog.host}.")
                return
            lines: Iterator[str] = map(json.dumps, events)
        else:
            lines = drawings.BY_FORMAT[form](edges, tables)
        for line in lines:
            print(line)
