"""The command that compares two loads."""

from typing import Annotated

import typer

from dwlineage.cli.differences import diff_lines
from dwlineage.cli.options import Dsn, Format, FormatOption, store
from dwlineage.cli.output import one_line, print_result, remark
from dwlineage.wording import counted


def diff(
    old: Annotated[
        int | None,
        typer.Argument(
            metavar="FROM",
            help="The earlier load, by its id in lineage.loads. Default: the state before the"
            " last load or refresh command.",
        ),
    ] = None,
    new: Annotated[
        int | None, typer.Argument(metavar="TO", help="The later load. Default: the last one.")
    ] = None,
    logic: Annotated[
        bool,
        typer.Option(
            "--logic",
            help="List only the changes of logic. Without it, CSV and JSON list only the edges.",
        ),
    ] = False,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List the column edges and the logic that changed between two loads.

    Example: dwlineage diff
    """
    with store(dsn) as connection:
        edges = connection.execute("SELECT * FROM lineage.diff(%s::int, %s::int)", [old, new])
        code = connection.execute("SELECT * FROM lineage.logic_diff(%s::int, %s::int)", [old, new])
        if output is not Format.TABLE:
            print_result(code if logic else edges, output)
            if code.rowcount and not logic:
                remark(f"--logic lists {counted(code.rowcount, 'change')} of logic.")
            return
        if edges.rowcount and not logic:
            print_result(edges, output)
        elif not logic:
            remark("No edge has changed.")
        if not code.rowcount:
            remark("No logic has changed.")
        for name, kind, before, after, file, line in code:
            print("\n" + one_line(f"{name}: {kind} at {file}:{line}"))
            print("\n".join(f"  {each}" for each in diff_lines(before, after)))
