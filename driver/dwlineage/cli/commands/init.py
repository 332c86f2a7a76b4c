"""The command that proposes a dwlineage.toml."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from dwlineage.cli.loader import absolute
from dwlineage.cli.output import remark
from dwlineage.errors import LineageError
from dwlineage.wording import counted


def init(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="The top of the repository.")] = ".",
    force: Annotated[
        bool, typer.Option("--force", help="Replace a dwlineage.toml that is already there.")
    ] = False,
) -> None:
    """Write a dwlineage.toml that says how to read a folder, from what is found there.

    Example: dwlineage init my-warehouse
    """
    from dwlineage.load.request import PROJECT_FILE, Request
    from dwlineage.propose.survey import survey_of
    from dwlineage.propose.text import proposal

    request, target = Request(absolute([folder])), Path(folder, PROJECT_FILE)
    if not Path(folder).is_dir():
        raise LineageError(f"no folder {request.storable().paths[0]}")
    if os.path.lexists(target) and not force:
        raise LineageError(f"{target} exists already; edit it, or replace it with --force")
    survey = survey_of(request.root())
    target.write_text(proposal(request.default_name(), survey), encoding="utf-8")
    remark(
        f"Wrote {target} from {counted(len(survey.files), 'file')} of code. Check what it sets and"
        f" excludes, fill in what its comments ask for, then run:\n"
        f"  dwlineage load {shlex.quote(folder)}"
    )
