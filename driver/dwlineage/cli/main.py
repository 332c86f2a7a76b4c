"""The command line: its commands, and how a failure becomes one message and an exit code."""

import io
import sys
from typing import Annotated

import typer

from dwlineage.cli import (
    asking,
    checking,
    database,
    exporting,
    following,
    governing,
    indicators,
    loading,
    reporting,
    serving,
    tags,
)
from dwlineage.cli.options import Dsn
from dwlineage.cli.output import remark
from dwlineage.errors import message_of

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    loading.load,
    serving.serve,
    following.upstream,
    following.downstream,
    following.impact,
    following.path,
    asking.search,
    asking.sql,
    asking.problems,
    loading.refresh,
    reporting.report,
    reporting.retire,
    asking.diff,
    checking.check,
    exporting.export,
    asking.sources,
    asking.connections,
    loading.remove,
):
    app.command()(command)
app.add_typer(tags.app, name="tag")
app.add_typer(governing.usage, name="usage")
app.add_typer(governing.schedule, name="schedule")
app.add_typer(indicators.app, name="indicators")
app.add_typer(database.app, name="db")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"dwlineage {metadata.version('dwlineage')}")
        raise typer.Exit


@app.callback()
def dwlineage(
    dsn: Dsn = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", is_eager=True, callback=_print_version, help="Print the version."
        ),
    ] = False,
) -> None:
    """Read a data warehouse's code, and keep its column-level lineage in PostgreSQL."""


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="dwlineage")
    except Exception as error:
        message = message_of(error)
        if message is None:
            raise
        remark(f"dwlineage: {message}")
        sys.exit(getattr(error, "exit_code", 1))
