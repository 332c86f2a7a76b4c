"""The command that traces rows."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.cli.options import Depth, Dsn, Format, FormatOption, pairs, store
from dwlineage.cli.output import one_line, print_json, print_rows, remark, table_lines
from dwlineage.wording import counted

if TYPE_CHECKING:
    from dwlineage.trace.tracing import Traced


def _print_step(step: "Traced") -> None:
    feeds = f" → {', '.join(step.feeds)}" if step.feeds else ""
    exactness = "exact" if step.exact else "not exact"
    print(one_line(f"{step.table}{feeds}: {counted(step.count, 'row')}, {exactness}"))
    lines = [f"({one_line(reason)})" for reason in step.reasons]
    if step.rows:
        cells = (
            [one_line(str(it), 60) if isinstance(it, str) else it for it in row.values()]
            for row in step.rows
        )
        lines += table_lines(list(step.rows[0]), cells)
    if more := step.count - len(step.rows):
        lines.append(f"… and {more:,} more")
    print("\n".join(f"  {line}" for line in lines))


def trace(
    table: Annotated[
        str, typer.Argument(help="A table or view, by its full name or the end of it.")
    ],
    where: Annotated[
        str, typer.Option(metavar="CONDITION", help="A condition in SQL that picks the rows.")
    ],
    warehouse: Annotated[
        str,
        typer.Option(
            metavar="URL", help="The PostgreSQL database that holds the rows. It is only read."
        ),
    ],
    depth: Depth = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=2**31 - 1,
            help="Show at most this many rows of each table. Default: 20, or 10,000 in CSV and"
            " JSON.",
        ),
    ] = None,
    variables: Annotated[
        list[str] | None,
        typer.Option(
            "--var",
            metavar="NAME=VALUE",
            help="The value that a parameter had when the load ran. Repeatable.",
        ),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.001, max=1e6, help="Give up after this long.")
    ] = 60,
    only_sql: Annotated[
        bool, typer.Option("--sql", help="Print the tracing query instead of running it.")
    ] = False,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Show the source rows that made some rows, step by step.

    Example: dwlineage trace daily_sales --where "sales_date = '2024-01-21'" --warehouse $URL
    """
    from dwlineage.trace.tracing import Request, trace, tracing_query

    shown = limit if limit is not None else 20 if output is Format.TABLE else 10_000
    given = pairs(variables, "--var takes NAME=VALUE")
    request = Request(table, where, warehouse, depth, shown, timeout, given)
    with store(dsn) as connection:
        if only_sql:
            print(f"{tracing_query(connection, request)};")
            return
        steps = trace(connection, request)
    if output is Format.TABLE:
        for number, step in enumerate(steps):
            print(end="\n" if number else "")
            _print_step(step)
        return
    if output is Format.JSON:
        print_json(list(map(asdict, steps)))
    else:
        rows = ((step.table, step.exact, row) for step in steps for row in step.rows)
        print_rows(["table", "exact", "row"], rows, output)
    for step in steps:
        for reason in step.reasons:
            remark(f"{step.table}: {reason}")
        if step.count > len(step.rows):
            remark(f"{step.table}: only {len(step.rows):,} of {step.count:,} rows are shown")
