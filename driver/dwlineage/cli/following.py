"""The commands that follow the graph."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from dwlineage.cli.options import (
    SUBGRAPH_ARGUMENTS,
    Depth,
    Dsn,
    Format,
    FormatOption,
    Graph,
    GraphOption,
    Hide,
    HideKind,
    MinWeight,
    Name,
    Semantic,
    store,
)
from dwlineage.cli.output import counted, one_line, print_result, print_rows, remark
from dwlineage.cli.tree import Step, tree_lines

_NOT_UNDERSTOOD = r"""
    SELECT file, line FROM lineage.statements,
         regexp_replace(split_part(%s, '.', -1), '\W', '\\\&', 'g') AS word
    WHERE status IN ('partial', 'failed') AND sql ~* ('(?<!\w)' || word || '(?!\w)')
    ORDER BY file, line
"""
_TABLES = """
    SELECT count(DISTINCT parent) FROM lineage.objects WHERE kind = 'column' AND name = ANY (%s)
"""


def _trail_command(direction: str, description: str) -> Callable[..., None]:
    def command(
        context: typer.Context,
        name: Name,
        depth: Depth = None,
        graph: GraphOption = Graph.LINEAGE,
        min_weight: MinWeight = 0,
        hide: Hide = None,
        hide_kind: HideKind = None,
        semantic: Semantic = False,
        output: FormatOption = Format.TABLE,
        dsn: Dsn = None,
    ) -> None:
        with store(context, dsn) as connection:
            cursor = connection.execute(
                f"SELECT * FROM lineage.trail({SUBGRAPH_ARGUMENTS})",
                [name, direction, graph.value, depth, min_weight, hide, hide_kind, semantic],
            )
            if output is not Format.TABLE:
                print_result(cursor, output)
            elif steps := [Step(*row) for row in cursor]:
                print("\n".join(tree_lines(steps, direction == "upstream")))
            else:
                more = "; --graph impact follows filters too" if graph is Graph.LINEAGE else ""
                remark(f"Nothing is {direction} of {name}{more}.")

    command.__name__, command.__doc__ = direction, description
    return command


upstream = _trail_command(
    "upstream",
    "Show where a column or table comes from. Each step has its expression, file and line.\n\n"
    "Example: dwlineage upstream daily_sales.revenue",
)
downstream = _trail_command(
    "downstream",
    "Show what a column or table feeds. Each step has its expression, file and line.\n\n"
    "Example: dwlineage downstream src.order_lines.quantity --depth 2",
)


def _headline(rows: list[Any], tables_of_columns: int) -> str:
    fails, values, filtered, users = (
        sum(row[2] == effect for row in rows) for effect in ("fails", "values", "rows", "reads")
    )
    return (
        f"{counted(fails, 'statement')} {'fails' if fails == 1 else 'fail'};"
        f" values change in {counted(values, 'column')} of {counted(tables_of_columns, 'table')};"
        f" rows change in {counted(filtered, 'table')};"
        f" cost of change {sum(row[3] for row in rows if row[2] != 'reads'):.1f}"
    ) + (f"; {counted(users, 'user')} affected" if users else "")


def impact(
    context: typer.Context, name: Name, output: FormatOption = Format.TABLE, dsn: Dsn = None
) -> None:
    """List what a change to an object would break or alter. The heaviest comes first.

    Example: dwlineage impact src.order_lines.quantity
    """
    with store(context, dsn) as connection:
        cursor = connection.execute("SELECT * FROM lineage.impact(%s)", [name])
        rows = cursor.fetchall()
        [(tables,)] = connection.execute(_TABLES, [[row[0] for row in rows if row[2] == "values"]])
        doubts = connection.execute(_NOT_UNDERSTOOD, [name.strip('"`]')]).fetchall()
        (print if output is Format.TABLE else remark)(_headline(rows, tables))
        if output is not Format.TABLE:
            print_rows([column.name for column in cursor.description or ()], rows, output)
        elif rows:
            print()
            shown = [
                (effect, found, weight, depth, file and f"{file}:{line}")
                for found, _, effect, weight, depth, file, line in rows
            ]
            print_rows(["effect", "name", "weight", "depth", "place"], shown, output)
    if doubts:
        places = ", ".join(f"{file}:{line}" for file, line in doubts[:5]) + (
            ", …" if doubts[5:] else ""
        )
        remark(
            f"Warning: the name is in {counted(len(doubts), 'statement')} not fully"
            f" understood, so this may be incomplete: {places}"
        )


def path(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="Where the chain starts.")],
    target: Annotated[str, typer.Argument(help="Where it ends.")],
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Show the strongest chain from one column or table to another.

    Example: dwlineage path src.order_lines.quantity daily_sales.revenue
    """
    with store(context, dsn) as connection:
        query = "SELECT * FROM lineage.path(%s, %s)"
        cursor = connection.execute(query, [source, target])
        if not cursor.rowcount:
            is_reversed = connection.execute(query, [target, source]).rowcount
            remark(
                f"No path leads from {source} to"
                f" {target}{', but one leads back' if is_reversed else ''}."
            )
        if output is not Format.TABLE:
            print_result(cursor, output)
            return
        for step, start, end, weight, expression, file, line in cursor:
            if step == 1:
                print(one_line(start))
            written = f"  = {one_line(expression, 100)}" if expression else ""
            print(
                one_line(f"→ {end}")
                + f"  [{weight:.2f}]{written}"
                + (f"  ({one_line(file)}:{line})" if file else "")
            )
