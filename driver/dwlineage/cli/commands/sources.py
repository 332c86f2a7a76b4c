"""The commands that list the sources and their connections."""

from dwlineage.cli.options import Dsn, Format, FormatOption, store
from dwlineage.cli.output import print_result, print_rows
from dwlineage.wording import abridged


def sources(output: FormatOption = Format.TABLE, dsn: Dsn = None) -> None:
    """List the sources in the store.

    Example: dwlineage sources
    """
    header = [
        "name",
        "files",
        "statements",
        "parse_rate",
        "loaded_at",
        "dialect",
        "schema",
        "paths",
    ]
    with store(dsn) as connection:
        query = f"SELECT {', '.join(header)} FROM lineage.sources ORDER BY name"
        rows = connection.execute(query).fetchall()
    if output is Format.TABLE:
        rows = [(*figures, abridged(paths, 1)) for *figures, paths in rows]
    print_rows(header, rows, output)


def connections(output: FormatOption = Format.TABLE, dsn: Dsn = None) -> None:
    """List where the connections of packages and reports lead, the unmapped ones first.

    Example: dwlineage connections
    """
    with store(dsn) as connection:
        query = "SELECT * FROM lineage.connections ORDER BY mapped_by IS NOT NULL, 1, 2, file"
        print_result(connection.execute(query), output)
