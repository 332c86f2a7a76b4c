"""The commands that load a source, and load it again."""

from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.cli.commands.report import Style, written
from dwlineage.cli.loader import AllowLoss, absolute, loader_for
from dwlineage.cli.options import (
    Days,
    Dsn,
    Encoding,
    Format,
    FormatOption,
    Quiet,
    Schema,
    pairs,
    store,
)
from dwlineage.cli.output import print_json, print_rows, remark
from dwlineage.cli.summary import described, warnings
from dwlineage.dialects import DIALECTS, dialect_named
from dwlineage.errors import CheckFailedError, UsageError, message_of
from dwlineage.store.queries import named_query

if TYPE_CHECKING:
    from dwlineage.load.loader import Loader
    from dwlineage.load.summary import Summary
    from dwlineage.records import Flags

FailUnder = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT",
        min=0,
        max=100,
        help="Change nothing and exit with 3 if a smaller share of the statements is fully"
        " understood.",
    ),
]
MaxLoss = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT",
        min=0,
        max=100,
        help="Change nothing and exit with 3 if a source would lose a larger share of its"
        " column edges.",
    ),
]


def _connections(given: list[str] | None) -> dict[str, str]:
    from dwlineage.load.request import connection_target

    usage = "--connection takes NAME=[DIALECT:][DATABASE.]SCHEMA"
    return {name.lower(): connection_target(to, usage) for name, to in pairs(given, usage).items()}


def _loaded(
    loader: "Loader",
    paths: tuple[str, ...],
    flags: "Flags",
    source: str | None,
    replaces: list[str],
) -> list["Summary"]:
    from dwlineage.load.request import Request, project_folder

    folder = project_folder(paths)
    if folder is None:
        return [loader.load(Request(paths).flagged(flags), source)]
    from dwlineage.load.project_file import chosen, read_project

    requests = chosen(read_project(folder, flags), source)
    outdated = [] if source else loader.loaded_from(folder)
    return loader.load_project(requests, [*replaces, *outdated])


def _report(summaries: list["Summary"], output: Format, quiet: bool, as_list: bool) -> None:
    records = [asdict(summary) for summary in summaries]
    if output is Format.JSON:
        print_json(records if as_list else records[0])
    elif output is Format.CSV:
        print_rows(list(records[0]), [list(record.values()) for record in records], output)
    elif not quiet:
        remark("\n".join(line for summary in summaries for line in described(summary)))
    for warning in (each for summary in summaries for each in warnings(summary)):
        remark(warning)


def load(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH",
            help="Files and folders, or one postgresql:// URL. If you give a single folder that"
            " has a dwlineage.toml, its settings are used.",
        ),
    ],
    source: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The name to keep this code under. Default: taken from dwlineage.toml, or else"
            " from the path.",
        ),
    ] = None,
    dialect: Annotated[
        str | None,
        typer.Option(
            metavar="D", help=f"One of {', '.join(DIALECTS)}. Default: detected per file."
        ),
    ] = None,
    schema: Schema = None,
    database: Annotated[
        str | None,
        typer.Option(metavar="DB", help="The database of the names that do not give one."),
    ] = None,
    variables: Annotated[
        list[str] | None,
        typer.Option(
            "--var", metavar="NAME=VALUE", help="A value for a script's variable. Repeatable."
        ),
    ] = None,
    connections: Annotated[
        list[str] | None,
        typer.Option(
            "--connection",
            metavar="NAME=[DIALECT:][DB.]SCHEMA",
            help="Where a connection of a package or report leads. Repeatable.",
        ),
    ] = None,
    encoding: Encoding = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GLOB", help="Leave out what matches, as .gitignore would. Repeatable."
        ),
    ] = None,
    # `make load` fills the source main, which those of a dwlineage.toml then replace.
    replaces: Annotated[list[str] | None, typer.Option(hidden=True)] = None,
    fail_under: FailUnder = None,
    allow_loss: AllowLoss = False,
    max_loss: MaxLoss = None,
    quiet: Quiet = False,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Read the code in these files and folders, and store its lineage.

    The code is kept under a name, as one source. Loading a source again replaces all that it held,
    and leaves the other sources as they are.

    Example: dwlineage load examples/shop --source shop
    """
    import shlex

    from dwlineage.load.globs import checked_glob
    from dwlineage.load.losses import Guards
    from dwlineage.load.request import is_database
    from dwlineage.records import Flags

    if source == "":
        raise UsageError("the source's name is empty")
    if encoding and is_database(paths[0]):
        raise UsageError("--encoding is for files; a database tells its own")
    flags = Flags(
        dialect=dialect_named(dialect).name if dialect else None,
        schema=schema,
        database=database,
        variables=pairs(variables, "--var takes NAME=VALUE"),
        connections=_connections(connections),
        encoding=encoding,
        exclude=tuple(map(checked_glob, exclude or ())),
    )
    given = absolute(paths)
    with loader_for(dsn, Guards(fail_under, allow_loss, max_loss), quiet) as loader:
        summaries = _loaded(loader, given, flags, source, replaces or [])
        suggestion = loader.connection.execute(named_query("suggested_column")).fetchone()
    _report(summaries, output, quiet, as_list=len(summaries) > 1)
    if suggestion and not quiet and output is Format.TABLE:
        remark(
            f"Try next:\n  dwlineage upstream {shlex.quote(suggestion[0])}\n  dwlineage"
            " sql 'SELECT * FROM lineage.table_edges LIMIT 10'"
        )


def refresh(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="The sources to refresh. Default: all."),
    ] = None,
    fail_under: FailUnder = None,
    allow_loss: AllowLoss = False,
    max_loss: MaxLoss = None,
    on_problems: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="Run this shell command if the housekeeping report has new findings, or if the"
            " refresh fails. It gets the report or the error as its input.",
        ),
    ] = None,
    days: Days = 90,
    quiet: Quiet = False,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Load the sources again, and read only what has changed.

    Each source keeps the paths and options that it was loaded with.

    Example: dwlineage refresh --quiet --fail-under 95
    """
    from dwlineage.govern.alerts import alert, run_command
    from dwlineage.govern.report import read_report
    from dwlineage.load.losses import Guards

    try:
        with loader_for(dsn, Guards(fail_under, allow_loss, max_loss), quiet) as loader:
            summaries = loader.refresh(sources or ())
    except Exception as error:
        if on_problems:
            with suppress(CheckFailedError):
                run_command(on_problems, f"The refresh failed: {message_of(error) or error}\n")
        raise
    _report(summaries, output, quiet, as_list=True)
    if on_problems:
        with store(dsn) as connection:
            report = read_report(connection, days)
            alert(connection, on_problems, report, written(report, Style.TEXT))
