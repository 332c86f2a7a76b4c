"""The command that prints the report, as text, Markdown or JSON."""

from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dwlineage.cli.options import Days, Dsn, store
from dwlineage.cli.output import json_text, one_line, printable_lines, table_cell, table_lines
from dwlineage.export.markdown import plain_text
from dwlineage.govern.doubts import verdict

if TYPE_CHECKING:
    from dwlineage.govern.report import Report


class Style(StrEnum):
    TEXT = "text"
    TABLE = "table"  # the same, as other commands call it
    MARKDOWN = "markdown"
    JSON = "json"


_ROWS = 10


def _plain(value: object) -> str:
    return plain_text(table_cell(value))


def _markdown_table(columns: list[str], rows: list[Any]) -> Iterator[str]:
    yield f"| {' | '.join(map(_plain, columns))} |"
    yield "|" + " --- |" * len(columns)
    yield from (f"| {' | '.join(map(_plain, row))} |" for row in rows)


def _lines(report: "Report", is_markdown: bool) -> Iterator[str]:
    yield "# Warehouse report" if is_markdown else "Warehouse report"
    if report.notes:
        yield ""
    for note in report.notes:
        yield f"- {_plain(note)}" if is_markdown else f"Note: {one_line(note)}"
    for section in report.sections:
        rows = section.rows[: None if section.key == "coverage" else _ROWS]
        if not rows:
            continue
        title = f"{section.title} ({section.size:,})"
        if is_markdown:
            yield f"\n## {title}\n"
            yield from _markdown_table(section.columns, rows)
        else:
            yield f"\n{title}"
            yield from (f"  {line}" for line in table_lines(section.columns, rows))
        if more := len(section.rows) - len(rows):
            yield ("\n" if is_markdown else "  ") + f"… and {more:,} more"
        for line in verdict(section.doubts) if section.doubts is not None else ():
            yield f"\n{_plain(line)}" if is_markdown else f"  {printable_lines(line)}"
    empty = [each for each in report.sections if each.identity and not each.rows]
    if clean := [each.title.lower() for each in empty if not each.unchecked]:
        yield f"\nNone found: {', '.join(clean)}."
    if unchecked := [f"{it.title.lower()} ({it.unchecked})" for it in empty if it.unchecked]:
        yield f"\nNot checked: {'; '.join(unchecked)}."


def written(report: "Report", style: Style) -> str:
    if style is Style.JSON:
        return json_text(report.as_json()) + "\n"
    return "\n".join(_lines(report, style is Style.MARKDOWN)) + "\n"


def report(
    days: Days = 90,
    style: Annotated[
        Style,
        typer.Option(
            "--format", help="How to print the report. Only JSON has every row of the long lists."
        ),
    ] = Style.TEXT,
    dsn: Dsn = None,
) -> None:
    """Show new problems, stale and unused tables, schedule gaps, broken rules and coverage.

    Example: dwlineage report --days 30 --format markdown
    """
    from dwlineage.govern.report import read_report
    from dwlineage.store.connection import read_only

    with store(dsn) as connection, read_only(connection):
        print(written(read_report(connection, days), style), end="")
