"""The commands that follow the graph in one direction."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from dwlineage.cli.logic import Logic, logic_of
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
from dwlineage.cli.output import one_line, print_rows, remark
from dwlineage.cli.tree import Step, tree_lines
from dwlineage.govern.doubts import among, doubts_about, guessed_edges, verdict
from dwlineage.store.queries import named_query

if TYPE_CHECKING:
    from psycopg import Connection

_RESULTS_SHOWN = 10


def _logic_in(connection: "Connection", start: str, steps: list[Step], depth: int | None) -> Logic:
    """That of each node whose branch the tree opens."""
    opened = (step.source for step in steps if not depth or step.depth < depth)
    names = {start, *(step.target for step in steps), *filter(None, opened)}
    return logic_of(connection, names, {(step.file, step.line) for step in steps})


def _returned(connection: "Connection", start: str, steps: list[Step]) -> list[str]:
    """The columns that routines return from the tree. They are in no graph, so it lacks them."""
    names = list({start, *(step.target for step in steps)})
    return [
        each for (each,) in connection.execute(named_query("returned_columns"), {"names": names})
    ]


def _remark_returned(columns: list[str]) -> None:
    more = len(columns[_RESULTS_SHOWN:])
    rest = f", and {more:,} more that lineage.result_columns lists" if more else ""
    shown = one_line(", ".join(columns[:_RESULTS_SHOWN]))
    remark(f"Routines return these values to their callers, as {shown}{rest}.")


def _trail_command(direction: str, description: str) -> Callable[..., None]:
    def command(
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
        with store(dsn) as connection:
            cursor = connection.execute(
                f"SELECT * FROM lineage.trail({SUBGRAPH_ARGUMENTS})",
                [name, direction, graph.value, depth, min_weight, hide, hide_kind, semantic],
            )
            rows = cursor.fetchall()
            steps = [Step(*row) for row in rows]
            doubts = doubts_about(connection, [name], direction, graph.value)
            guessed = guessed_edges(connection, (step.target for step in steps))
            [(start,)] = connection.execute("SELECT name FROM lineage.find(%s)", [name])
            has_logic = direction == "upstream" and output is Format.TABLE
            logic = _logic_in(connection, start, steps, depth) if has_logic else Logic()
            returned = _returned(connection, start, steps) if direction == "downstream" else []
        if depth and steps:
            doubts = among(doubts, {end for step in steps for end in (step.source, step.target)})
        if output is not Format.TABLE:
            print_rows([column.name for column in cursor.description or ()], rows, output)
        elif steps or logic.columns:
            steps = [it._replace(is_guessed=(it.source, it.target) in guessed) for it in steps]
            print("\n".join(tree_lines(steps, direction == "upstream", logic)), flush=True)
        else:
            more = "; --graph impact follows filters too" if graph is Graph.LINEAGE else ""
            nothing = "No table" if returned else "Nothing"
            remark(f"{nothing} {'was found' if doubts else 'is'} {direction} of {name}{more}.")
        if returned:
            _remark_returned(returned)
        remark("\n".join(verdict(doubts)))

    command.__name__, command.__doc__ = direction, description
    return command


upstream = _trail_command(
    "upstream",
    "Show where a column or table comes from. Each step has its expression, file, line and routine."
    " For a column, it also shows the steps inside each load, and any later updates.\n\n"
    "Example: dwlineage upstream daily_sales.revenue",
)
downstream = _trail_command(
    "downstream",
    "Show what a column or table feeds. Each step has its expression, file and line.\n\n"
    "Example: dwlineage downstream src.order_lines.quantity --depth 2",
)
