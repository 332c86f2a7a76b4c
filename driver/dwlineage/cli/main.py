"""The command line: its commands, and how a failure becomes one message and an exit code."""

import io
import sys
from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from dwlineage.cli.commands import (
    check,
    db,
    diff,
    document,
    export,
    fetch,
    impact,
    indicators,
    init,
    load,
    mcp,
    path,
    problems,
    remove,
    report,
    retire,
    schedule,
    search,
    serve,
    sources,
    sql,
    tag,
    trace,
    upstream_downstream,
    usage,
)
from dwlineage.cli.options import Dsn
from dwlineage.cli.output import remark
from dwlineage.errors import message_of

_SECTIONS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Everyday commands": [
        load.load,
        upstream_downstream.upstream,
        impact.impact,
        serve.serve,
        problems.problems,
        load.refresh,
    ],
    "More questions": [
        upstream_downstream.downstream,
        path.path,
        search.search,
        sql.sql,
        trace.trace,
        document.document,
        export.export,
        mcp.mcp,
        tag.app,
        indicators.app,
    ],
    "Housekeeping": [
        report.report,
        diff.diff,
        check.check,
        retire.retire,
        usage.app,
        schedule.app,
    ],
    "The store": [
        init.init,
        fetch.fetch,
        sources.sources,
        sources.connections,
        remove.remove,
        db.app,
    ],
}


def _name(command: Callable[..., None] | typer.Typer) -> str:
    return str(command.info.name) if isinstance(command, typer.Typer) else command.__name__


class _Sections(TyperGroup):
    """Typer has sections only when it prints with Rich, which takes a while to import."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [_name(command) for commands in _SECTIONS.values() for command in commands]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in _SECTIONS.items():
            names = map(_name, commands)
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:11}", self.commands[name].get_short_help_str(200)) for name in names]
                )


app = typer.Typer(
    cls=_Sections,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in chain.from_iterable(_SECTIONS.values()):
    if isinstance(command, typer.Typer):
        app.add_typer(command)
    else:
        app.command()(command)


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
