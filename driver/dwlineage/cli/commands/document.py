"""The command that writes a source-to-target mapping."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from dwlineage.cli.options import Dsn, store
from dwlineage.cli.output import remark
from dwlineage.errors import UsageError
from dwlineage.wording import counted


def document(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME", help="The targets: columns, tables, reports or schemas."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The file to write. Its ending chooses the format: .xlsx, .html, .md or .csv.",
        ),
    ],
    dsn: Dsn = None,
) -> None:
    """Write a source-to-target mapping, for an audit or a migration.

    For each column it gives the type, description and first sources; each hop on the way, with its
    logic, joins, filters and place in the code; and the tags and doubts.

    Example: dwlineage document mart.daily_sales --output /tmp/mapping.xlsx
    """
    from dwlineage.export.document import WRITERS, write_document

    suffix = output.suffix.lower().removeprefix(".")
    if suffix not in WRITERS:
        raise UsageError(f"{output} must end in one of .{', .'.join(WRITERS)}")
    if not output.parent.is_dir():
        raise UsageError(f"there is no folder {output.parent}")
    content = BytesIO()  # A failure then leaves an older file as it was.
    with store(dsn) as connection:
        written = write_document(connection, names, suffix, content)
    output.write_bytes(content.getbuffer())
    remark(f"Wrote {counted(len(written.targets), 'column')} to {output}. {written.verdict}")
