"""The command that saves what a report server says of its reports."""

import os
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dwlineage.cli.output import remark
from dwlineage.errors import UsageError
from dwlineage.wording import counted

PASSWORD_VARIABLE = "DWLINEAGE_REPORT_PASSWORD"
_FAILURES_SHOWN = 10


class Tool(StrEnum):
    BUSINESSOBJECTS = "businessobjects"
    MICROSTRATEGY = "microstrategy"


def fetch(
    tool: Annotated[Tool, typer.Argument(metavar="TOOL", help="The kind of server.")],
    url: Annotated[
        str, typer.Argument(help="The address that ends in /biprws or /MicroStrategyLibrary.")
    ],
    folder: Annotated[
        Path, typer.Argument(help="The folder to save into. Use a separate one for each server.")
    ],
    user: Annotated[
        str, typer.Option(metavar="NAME", help=f"The password is taken from {PASSWORD_VARIABLE}.")
    ],
    ldap: Annotated[bool, typer.Option("--ldap", help="Sign the user in through LDAP.")] = False,
    project: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Fetch only this MicroStrategy project. Repeatable."),
    ] = None,
) -> None:
    """Save a report server's descriptions of its reports to a folder, which load then reads.

    It changes nothing on the server and runs no report. The files of an earlier fetch are replaced.

    Example: dwlineage fetch microstrategy https://bi.example.com/MicroStrategyLibrary bi --user ann
    """
    from dwlineage.fetch import businessobjects, microstrategy
    from dwlineage.fetch.session import Login

    password = os.environ.get(PASSWORD_VARIABLE)
    if password is None:
        raise UsageError(f"set {PASSWORD_VARIABLE} to the password of {user}")
    login = Login(url, user, password, ldap)
    if tool is Tool.MICROSTRATEGY:
        saved = microstrategy.fetch(login, folder, project or ())
    elif project:
        raise UsageError("only MicroStrategy has projects; leave out --project")
    else:
        saved = businessobjects.fetch(login, folder)
    for failure in saved.failures[:_FAILURES_SHOWN]:
        remark(f"Not saved in full: {failure}")
    if more := saved.failures[_FAILURES_SHOWN:]:
        remark(f"… and {len(more):,} more, which `dwlineage problems` lists after the load.")
    remark(
        f"Saved {counted(saved.reports, 'report')} to {folder}. Read them with:\n"
        f"  dwlineage load {shlex.quote(str(folder))} --dialect DIALECT"
    )
