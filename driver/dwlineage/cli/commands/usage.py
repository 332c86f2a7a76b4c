"""The commands that load query logs."""

from dataclasses import astuple, fields
from enum import StrEnum
from typing import Annotated

import typer

from dwlineage.cli.options import Dialect, Dsn, Encoding, Format, FormatOption, Quiet, Schema, store
from dwlineage.cli.output import print_rows, remark, remark_problems
from dwlineage.dialects import dialect_named
from dwlineage.errors import UsageError
from dwlineage.wording import counted

app = typer.Typer(
    name="usage", help="Load query logs, which tell who uses what.", no_args_is_help=True
)
_USAGE_PROBLEMS = """
    SELECT file, line, error FROM lineage.usage_problems WHERE file = ANY (%s)
    ORDER BY sql IS NOT NULL, file, line
"""


class Order(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


@app.command("load")
def load_usage(
    logs: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            help="PostgreSQL's csvlog or jsonlog; a query history as CSV or XLSX, with at least"
            " a time, a user and a query; or a postgresql:// URL, for pg_stat_statements.",
        ),
    ],
    dialect: Dialect = None,
    schema: Schema = None,
    database: Annotated[
        str | None,
        typer.Option(
            metavar="DB",
            help="Count only the queries of this database, and leave out those of the server's"
            " other databases.",
        ),
    ] = None,
    time_zone: Annotated[
        str,
        typer.Option(
            metavar="ZONE",
            help="The zone of the times that do not give one, such as Europe/Tallinn.",
        ),
    ] = "UTC",
    date_order: Annotated[
        Order | None,
        typer.Option(
            help="Whether 01/02/2024 has the day or the month first, if no other date in the file"
            " settles that."
        ),
    ] = None,
    encoding: Encoding = None,
    quiet: Quiet = False,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Read query logs, and count who reads and writes each table and column.

    The literals in queries are not stored. A query that was loaded before is not counted again.

    Example: dwlineage usage load log/postgresql-*.csv
    """
    from zoneinfo import ZoneInfo

    from dwlineage.govern.usage.loading import Loaded, Options, load_usage

    try:
        zone = ZoneInfo(time_zone)
    except (KeyError, ValueError, OSError):
        raise UsageError(f"no time zone {time_zone}; name one such as Europe/Tallinn") from None
    name = dialect and dialect_named(dialect).name
    options = Options(
        name, schema, database, zone, date_order.value if date_order else None, encoding
    )
    with store(dsn) as connection:
        loaded = load_usage(connection, logs, options)
        problems = connection.execute(_USAGE_PROBLEMS, [[each.file for each in loaded]]).fetchall()
    if output is not Format.TABLE:
        print_rows([each.name for each in fields(Loaded)], map(astuple, loaded), output)
    for each in () if quiet else loaded:
        queries = counted(each.queries, "query", "queries")
        said = f"Loaded {each.file}: {queries}, {each.new_queries:,} of them new"
        if each.first_time:
            said += f", from {each.first_time:%Y-%m-%d} to {each.last_time:%Y-%m-%d}"
        else:
            said += "; a server logs them only with log_statement = all and lc_messages = C"
        remark(said + (f"; {counted(each.lost_lines, 'line')} lost." if each.lost_lines else "."))
    remark_problems(problems, "usage_problems")


@app.command("clear")
def clear_usage(dsn: Dsn = None) -> None:
    """Forget all usage, so that logs can be loaded afresh.

    Example: dwlineage usage clear
    """
    from dwlineage.govern.usage.loading import clear_usage

    with store(dsn) as connection:
        clear_usage(connection)
    remark("All usage is forgotten.")
