"""The commands that list what the store holds."""

import json
from typing import Annotated

import typer

from dwlineage.cli.options import Dsn, Format, FormatOption, store
from dwlineage.cli.output import one_line, print_result, print_rows, remark
from dwlineage.errors import LineageError

_SOURCES = """
    SELECT source.name, source.request, count(DISTINCT statement.file), count(statement.id),
           count(*) FILTER (WHERE status = 'parsed')::float8
               / nullif(count(*) FILTER (WHERE status <> 'skipped'), 0),
           (SELECT max(finished_at) FROM lineage.loads
            WHERE source_name = source.name AND status = 'succeeded')
    FROM lineage_store.source
    LEFT JOIN lineage_store.unit ON unit.source_id = source.id
    LEFT JOIN lineage_store.statement ON statement.unit_id = unit.id
    GROUP BY source.id ORDER BY source.name
"""
_PROBLEMS = """
    SELECT source_name, file, line, routine, status, error, sql FROM lineage.problems
    WHERE source_name = %(source)s OR %(source)s::text IS NULL
    ORDER BY source_name, file, line, statement_id
"""


def sql(
    context: typer.Context,
    query: Annotated[
        str, typer.Argument(help="One statement or several. The last one's rows are printed.")
    ],
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Run a query on the store.

    Example: dwlineage sql 'SELECT * FROM lineage.schema_edges'
    """
    with store(context, dsn) as connection:
        connection.add_notice_handler(
            lambda notice: remark(f"{notice.severity}: {notice.message_primary}")
        )
        cursor = connection.execute(query.encode(errors="replace"))
        while cursor.nextset():
            pass
        if cursor.description is None:
            remark(cursor.statusmessage or "")
        else:
            print_result(cursor, output)


def problems(
    context: typer.Context,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Only this source's.")] = None,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List the statements that were not fully understood, and the definitions that clash.

    Example: dwlineage problems --format csv
    """
    with store(context, dsn) as connection:
        known = "SELECT FROM lineage.statements WHERE source_name = %s LIMIT 1"
        if source is not None and not connection.execute(known, [source]).rowcount:
            raise LineageError(f"no source {source}; `dwlineage sources` lists them")
        cursor = connection.execute(_PROBLEMS, {"source": source})
        if output is not Format.TABLE:
            print_result(cursor, output)
        elif not cursor.rowcount:
            remark("No problems.")
        else:
            rows = [
                (name, f"{file}:{line}", status, error, one_line(text, 60))
                for name, file, line, _, status, error, text in cursor
            ]
            print_rows(["source", "place", "status", "reason", "statement"], rows, output)


def sources(context: typer.Context, output: FormatOption = Format.TABLE, dsn: Dsn = None) -> None:
    """List the sources in the store.

    Example: dwlineage sources
    """
    from dwlineage.load.request import printable

    rows = []
    with store(context, dsn) as connection:
        for name, request, *figures in connection.execute(_SOURCES):
            options = json.loads(request)
            paths = [printable(path) for path in options["paths"]]
            more = f" and {len(paths) - 1} more" if paths[1:] else ""
            rows.append(
                (
                    name,
                    *figures,
                    options["dialect"],
                    options["schema"],
                    paths[0] + more if output is Format.TABLE else paths,
                )
            )
    print_rows(
        ["name", "files", "statements", "parse_rate", "loaded_at", "dialect", "schema", "paths"],
        rows,
        output,
    )


def connections(
    context: typer.Context, output: FormatOption = Format.TABLE, dsn: Dsn = None
) -> None:
    """List where the connections of packages and reports lead, the unmapped ones first.

    Example: dwlineage connections
    """
    with store(context, dsn) as connection:
        query = "SELECT * FROM lineage.connections ORDER BY mapped_by IS NOT NULL, 1, 2, file"
        print_result(connection.execute(query), output)


def diff(
    context: typer.Context,
    old: Annotated[
        int | None,
        typer.Argument(
            metavar="[FROM]", help="An id in lineage.loads. Default: the load before the last."
        ),
    ] = None,
    new: Annotated[
        int | None, typer.Argument(metavar="[TO]", help="Default: the last load.")
    ] = None,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List the column edges that were added, removed or reweighted between two loads.

    Example: dwlineage diff
    """
    with store(context, dsn) as connection:
        cursor = connection.execute("SELECT * FROM lineage.diff(%s::int, %s::int)", [old, new])
        if output is Format.TABLE and not cursor.rowcount:
            remark("No edge has changed.")
        else:
            print_result(cursor, output)


def search(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="Words that the name holds, in any case.")],
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="List at most this many.")] = 50,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Find objects by a part of their name.

    Example: dwlineage search revenue
    """
    with store(context, dsn) as connection:
        cursor = connection.execute("SELECT * FROM lineage.search(%s)", [text])
        print_rows(["name", "kind", "file", "line"], cursor.fetchmany(limit), output)
        if cursor.rowcount > limit:
            remark(f"{cursor.rowcount - limit:,} more; raise --limit to see them.")
