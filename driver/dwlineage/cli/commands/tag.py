"""The commands that set tags."""

from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.cli.options import Dsn, Format, FormatOption, store
from dwlineage.cli.output import print_rows, remark
from dwlineage.errors import LineageError, UsageError
from dwlineage.govern.doubts import among, doubts_about, verdict
from dwlineage.wording import counted

if TYPE_CHECKING:
    import psycopg

app = typer.Typer(
    name="tag", help="Tag columns, and see where the tags travel.", no_args_is_help=True
)

Name = Annotated[
    str,
    typer.Argument(
        help="A column, table or schema; or a pattern for columns, in which * is any text."
    ),
]
Tag = Annotated[str, typer.Argument(help="Any text, such as pii.")]


def _full_name(connection: "psycopg.Connection", name: str) -> str:
    """A pattern stays as it is, so that it also covers the columns of later loads."""
    if "*" in name or "%" in name:
        return name.lower()
    [(full_name, kind)] = connection.execute(
        "SELECT name, kind FROM lineage_store.find_node(%s)", [name]
    )
    if kind not in ("column", "table", "view", "report", "schema"):
        raise LineageError(f"{full_name} is a {kind}; tag a column, table or schema")
    return str(full_name)


def _set(dsn: str | None, name: str, tag: str, cleared: bool) -> None:
    if not tag:
        raise UsageError("the tag is empty")
    with store(dsn) as connection, connection.transaction():
        full_name = _full_name(connection, name)
        connection.execute(
            "INSERT INTO lineage.tags (name, tag, cleared) VALUES (%s, %s, %s)"
            " ON CONFLICT (name, tag) DO UPDATE SET cleared = excluded.cleared",
            [full_name, tag, cleared],
        )
        [(matches, first)] = connection.execute(
            "SELECT count(DISTINCT name), min(name) FROM lineage_store.named_by_tag"
            " WHERE (written, tag) = (%s, %s)",
            [full_name, tag],
        )
        if not matches:
            raise LineageError(f"no column matches {name}; look for names with `dwlineage search`")
        [(columns,)] = connection.execute(
            "SELECT count(DISTINCT name) FROM lineage.tagged WHERE tag = %s", [tag]
        )
    what = first if matches == 1 else f"{matches:,} columns that match {full_name}"
    verb = "Cleared" if cleared else "Tagged"
    remark(f"{verb} {what}; {tag} is now on {counted(columns, 'column')}.")


@app.command()
def add(name: Name, tag: Tag, dsn: Dsn = None) -> None:
    """Tag an object. The tag travels to every column that is computed from it.

    A pattern such as '*.email' must match some column now. It also tags the matching columns that
    later loads bring.

    Example: dwlineage tag add src.customers.email pii
    """
    _set(dsn, name, tag, cleared=False)


@app.command()
def clear(name: Name, tag: Tag, dsn: Dsn = None) -> None:
    """Stop a tag at this object, so that it neither carries the tag nor passes it on.

    Example: dwlineage tag clear stg.customers.email pii
    """
    _set(dsn, name, tag, cleared=True)


@app.command()
def remove(name: Name, tag: Tag, dsn: Dsn = None) -> None:
    """Undo an add or a clear.

    Example: dwlineage tag remove stg.customers.email pii
    """
    with store(dsn) as connection:
        # The object may be gone, and then only its full name finds the tag.
        delete = "DELETE FROM lineage.tags WHERE (name, tag) = (%s, %s)"
        if not (
            connection.execute(delete, [name, tag]).rowcount
            or connection.execute(delete, [_full_name(connection, name), tag]).rowcount
        ):
            raise LineageError(
                f"{tag} is not set on {name}; if it only travels there, use `tag clear`"
            )


@app.command("list")
def list_tagged(
    tag: Annotated[
        str | None, typer.Argument(metavar="TAG", help="The tag to list. Default: all.")
    ] = None,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List the columns that carry a tag, and where they have it from.

    Example: dwlineage tag list pii
    """
    # Scripts rely on the columns of CSV and JSON.
    query = (
        f"SELECT {'*' if output is Format.TABLE else 'name, tag, origin'} FROM lineage.tagged"
        " WHERE tag = coalesce(%s, tag) ORDER BY tag, name, origin"
    )
    with store(dsn) as connection:
        cursor = connection.execute(query, [tag])
        header, rows = [column.name for column in cursor.description or ()], cursor.fetchall()
        names = {row[0] for row in rows}
        doubts = among(doubts_about(connection, names, "downstream"), names)
    if output is Format.TABLE and (guessed := {each.name for each in doubts if each.is_guess}):
        header.append("edge")
        rows = [(*row, "guessed" if row[0] in guessed else None) for row in rows]
    print_rows(header, rows, output)
    if rows:
        remark("\n".join(verdict(doubts)))
