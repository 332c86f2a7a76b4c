"""The command that lists what a change would reach."""

from collections import Counter
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from dwlineage.cli.options import (
    Dsn,
    Format,
    FormatOption,
    Name,
    store,
)
from dwlineage.cli.output import one_line, print_result, print_rows, remark
from dwlineage.errors import UsageError
from dwlineage.govern.doubts import doubts_of_change, verdict
from dwlineage.wording import counted

if TYPE_CHECKING:
    import psycopg

_TABLES = """
    SELECT count(DISTINCT parent) FROM lineage.objects WHERE kind = 'column' AND name = ANY (%s)
"""
# Each report that the change reaches: how many of its fields change, and whether its rows do.
_REPORTS = """
    SELECT report.name, count(*) FILTER (WHERE reached.effect = 'values'),
           bool_or(reached.effect = 'rows')
    FROM unnest(%s::text[], %s::text[], %s::text[]) AS reached (name, kind, effect)
    LEFT JOIN lineage.objects AS field
        ON reached.kind = 'column' AND field.kind = 'column' AND field.name = reached.name
    JOIN lineage.objects AS report
        ON report.kind = 'report' AND report.name = coalesce(field.parent, reached.name)
    GROUP BY report.name
    ORDER BY report.name
"""
_MOST_REPORTS = 20


class Change(StrEnum):
    DROP = "drop"
    RENAME = "rename"
    RETYPE = "retype"


class _Reached(NamedTuple):
    """A row of `lineage.impact`."""

    name: str
    kind: str
    effect: str
    weight: float
    depth: int
    file: str | None
    line: int | None


def _reach(connection: "psycopg.Connection", name: str) -> list[_Reached]:
    return [
        _Reached(*row) for row in connection.execute("SELECT * FROM lineage.impact(%s)", [name])
    ]


def _headline(rows: list[_Reached], tables_of_columns: int) -> str:
    effects = Counter(row.effect for row in rows)
    fails, users = effects["fails"], effects["reads"]
    return (
        f"{counted(fails, 'statement')} {'fails' if fails == 1 else 'fail'};"
        f" values change in {counted(effects['values'], 'column')}"
        f" of {counted(tables_of_columns, 'table')};"
        f" rows change in {counted(effects['rows'], 'table')};"
        f" cost of change {sum(row.weight for row in rows if row.effect != 'reads'):.1f}"
    ) + (f"; {counted(users, 'user')} affected" if users else "")


def _print_reports(connection: "psycopg.Connection", rows: list[_Reached], output: Format) -> None:
    reached = [it.name for it in rows], [it.kind for it in rows], [it.effect for it in rows]
    reports = connection.execute(_REPORTS, reached).fetchall()
    if not reports:
        return
    say = print if output is Format.TABLE else remark
    say(f"{counted(len(reports), 'report')} {'are' if reports[1:] else 'is'} affected:")
    for name, fields, has_other_rows in reports[:_MOST_REPORTS]:
        effects = [f"values change in {counted(fields, 'field')}"] if fields else []
        effects += ["rows change"] if has_other_rows else []
        say(f"  {one_line(name)}: {'; '.join(effects) or 'a statement fails'}")
    if left := reports[_MOST_REPORTS:]:
        say(f"  … and {len(left)} more; the function lineage.impact lists them all.")
    if output is Format.TABLE:
        print()


def _print_reach(connection: "psycopg.Connection", name: str, output: Format) -> None:
    rows = _reach(connection, name)
    _print_reports(connection, rows, output)
    [(tables,)] = connection.execute(_TABLES, [[it.name for it in rows if it.effect == "values"]])
    (print if output is Format.TABLE else remark)(_headline(rows, tables))
    if output is not Format.TABLE:
        print_rows(_Reached._fields, rows, output)
    elif rows:
        print()
        shown = [
            (effect, found, weight, depth, file and f"{file}:{line}")
            for found, _, effect, weight, depth, file, line in rows
        ]
        print_rows(["effect", "name", "weight", "depth", "place"], shown, output)


def _print_consequences(cursor: "psycopg.Cursor[Any]", output: Format) -> None:
    if output is not Format.TABLE:
        print_result(cursor, output)
    elif cursor.rowcount:
        shown = [
            (effect, found, kind, f"{file}:{line}", reason)
            for effect, found, kind, reason, file, line in cursor
        ]
        print_rows(["effect", "name", "kind", "place", "reason"], shown, output)
    else:
        remark("This change disturbs nothing in the code that was understood.")


def impact(
    name: Name,
    change: Annotated[
        Change | None,
        typer.Option(
            help="List what this kind of change would disturb, including indexes and constraints."
        ),
    ] = None,
    new_type: Annotated[
        str | None,
        typer.Option(
            "--to", metavar="TYPE", help="The column's new type. It implies --change retype."
        ),
    ] = None,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List what a change to an object would break or alter.

    What depends on it most strongly comes first.

    Example: dwlineage impact src.order_lines.quantity
    """
    if new_type and change not in (None, Change.RETYPE):
        raise UsageError("--to gives a column's new type, so it goes with --change retype")
    with store(dsn) as connection:
        if change or new_type:
            query = "SELECT * FROM lineage.change_impact(%s, %s, %s)"
            kind = change or Change.RETYPE
            consequences = connection.execute(query, [name, kind.value, new_type])
            _print_reports(connection, _reach(connection, name), output)
            _print_consequences(consequences, output)
        else:
            _print_reach(connection, name, output)
        doubts = doubts_of_change(connection, name)
    for line in verdict(doubts):
        remark(line)
