"""The command that takes a source out of the store."""

from typing import Annotated

import typer

from dwlineage.cli.loader import loader_for
from dwlineage.cli.options import Dsn
from dwlineage.cli.output import remark
from dwlineage.wording import counted


def remove(
    source: Annotated[str, typer.Argument(help="Its name, as `dwlineage sources` lists it.")],
    dsn: Dsn = None,
) -> None:
    """Take a source and its lineage out of the store.

    Example: dwlineage remove shop
    """
    with loader_for(dsn, None, quiet=False) as loader:
        summary = loader.remove(source)
    remark(f"Removed source {source} and {counted(summary.edges_removed, 'column edge')}.")
