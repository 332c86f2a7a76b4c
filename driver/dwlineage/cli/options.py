"""The options that commands share, and the store that they name."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.errors import UsageError

if TYPE_CHECKING:
    import psycopg


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


class Graph(StrEnum):
    LINEAGE = "lineage"
    IMPACT = "impact"


def _chosen_dsn(context: typer.Context, dsn: str | None) -> str | None:
    """--dsn may stand before the command or after it."""
    before: str | None = context.find_root().params.get("dsn")
    return dsn or before


def _known_encoding(encoding: str | None) -> str | None:
    from dwlineage.scan.encoding import checked_encoding

    return None if encoding is None else checked_encoding(encoding)


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
Dsn = Annotated[
    str | None,
    typer.Option(
        "--dsn",
        metavar="URL",
        callback=_chosen_dsn,
        help="The PostgreSQL database that stores the lineage. Default: DWLINEAGE_DSN, or"
        " else a private server.",
    ),
]

Quiet = Annotated[
    bool,
    typer.Option(
        "--quiet",
        "-q",
        help="Print only errors and warnings, and any summary that --format asks for.",
    ),
]
Dialect = Annotated[
    str | None,
    typer.Option(metavar="D", help="The dialect of the SQL. Default: that of the loaded code."),
]
Schema = Annotated[
    str | None,
    typer.Option(
        metavar="S[,S2]", help="The schemas in which to look for a name that has none, in order."
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_known_encoding,
        help="The files' encoding, such as cp1250. Default: detected for each file.",
    ),
]
Days = Annotated[
    int,
    typer.Option(
        metavar="N",
        min=0,
        max=36500,
        help="Call a table unused if nobody read it in the last N days of the query logs. 0"
        " means all their days.",
    ),
]
Name = Annotated[
    str,
    typer.Argument(
        help="A column, table or schema. The end of its name is enough if no other name ends so."
    ),
]
Depth = Annotated[
    int | None,
    typer.Option(
        "--depth",
        "--max-depth",
        metavar="N",
        min=1,
        max=2**31 - 1,
        help="Follow at most this many steps.",
    ),
]
GraphOption = Annotated[
    Graph,
    typer.Option("--graph", help="Follow data edges only (lineage), or filters too (impact)."),
]
MinWeight = Annotated[
    float,
    typer.Option(metavar="W", min=0, max=1, help="Leave out the edges that weigh less than this."),
]
Hide = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Hide this object, or those that match a LIKE pattern, and join their neighbours"
        " directly. Repeatable.",
    ),
]
HideKind = Annotated[
    list[str] | None,
    typer.Option(
        "--hide-kind",
        "--hide-kinds",
        metavar="KIND",
        help="Hide all objects of a kind, such as view, in the same way. Repeatable.",
    ),
]
Semantic = Annotated[
    bool,
    typer.Option(
        "--semantic",
        help="Leave out the flows that cannot happen, as when a load writes only type = 'A'"
        " and a view reads only type = 'B'.",
    ),
]

# The arguments of lineage.subgraph and lineage.trail.
SUBGRAPH_ARGUMENTS = "%s, %s, %s, %s, %s, %s::text[], %s::text[], %s"


def pairs(given: list[str] | None, usage: str) -> dict[str, str]:
    """The values of a repeatable option NAME=VALUE."""
    found = [each.partition("=") for each in given or ()]
    if not all(name and equals for name, equals, _ in found):
        raise UsageError(usage)
    return {name: value for name, _, value in found}


def store(dsn: str | None) -> "psycopg.Connection":
    from dwlineage.store.connection import connect  # Not at the top, so that --help is quick.

    return connect(dsn)
