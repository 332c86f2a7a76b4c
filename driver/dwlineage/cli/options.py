"""The options that commands share, and the store that they name."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import psycopg


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
Dsn = Annotated[
    str | None,
    typer.Option(
        "--dsn", metavar="URL", help="The store. Default: DWLINEAGE_DSN, else a private server."
    ),
]


def chosen_dsn(context: typer.Context, dsn: str | None) -> str | None:
    """--dsn may stand before the command or after it."""
    before: str | None = context.find_root().params.get("dsn")
    return dsn or before


def store(context: typer.Context, dsn: str | None) -> "psycopg.Connection":
    from dwlineage.store.connection import connect  # Not at the top, so that --help is quick.

    return connect(chosen_dsn(context, dsn))
