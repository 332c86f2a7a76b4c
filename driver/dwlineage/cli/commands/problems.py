"""The command that lists what was not understood."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.cli.options import Dsn, Format, FormatOption, store
from dwlineage.cli.output import one_line, print_result, remark
from dwlineage.errors import LineageError
from dwlineage.govern.problems import line_in_question, rival_of
from dwlineage.store.queries import named_query
from dwlineage.wording import abridged, counted

if TYPE_CHECKING:
    import psycopg

_SUBJECTS_SHOWN = 10
_AROUND = 100  # characters on either side of the word in question, where a line is longer
_AT_PLACE = "SELECT sql FROM lineage.statements WHERE file = %s AND line = %s LIMIT 1"


def _code(error: str, sql: str, first_line: int) -> str:
    line, text, column = line_in_question(error, sql, first_line)
    start, end = max(0, column - _AROUND), max(column, _AROUND) + _AROUND
    shown = ("… " if start else "") + text[start:end] + (" …" if text[end:].strip() else "")
    return f"      {line}: {one_line(shown)}"


def _groups(connection: "psycopg.Connection", source: str | None) -> Iterator[str]:
    entries: defaultdict[str, list[str]] = defaultdict(list)
    rows = connection.execute(named_query("problems_by_cause"), {"source": source})
    for cause, name, file, line, error, sql in rows:
        entries[cause].append(f"  {one_line(f'{name}: {file}:{line}')}  {one_line(error)}")
        if sql:
            entries[cause].append(_code(error, sql, line))
        if rival := rival_of(error):
            for (other,) in connection.execute(_AT_PLACE, rival):
                entries[cause] += [f"    and {one_line(rival.file)}", _code("", other, rival.line)]
    groups = connection.execute("SELECT * FROM lineage._problem_groups(%s)", [source])
    for number, (cause, cure, count, at_stake, subjects) in enumerate(groups):
        stake = f", with {counted(at_stake, 'table or column', 'tables and columns')} at stake"
        if number:
            yield ""
        yield f"{cause}: {counted(count, 'problem')}{stake if at_stake else ''}"
        yield f"  To do: {cure}"
        if subjects:
            yield f"  Concerns: {one_line(abridged(subjects, _SUBJECTS_SHOWN))}"
        yield from entries[cause]


def problems(
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="List only the problems of this source.")
    ] = None,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List what was not fully understood, by cause, with what to do about each.

    The cause that hides the most lineage comes first. CSV and JSON have the whole statements.

    Example: dwlineage problems --format csv
    """
    from dwlineage.store.connection import read_only

    with store(dsn) as connection, read_only(connection):
        known = "SELECT FROM lineage.statements WHERE source_name = %s LIMIT 1"
        if source is not None and not connection.execute(known, [source]).rowcount:
            raise LineageError(f"no source {source}; `dwlineage sources` lists them")
        if output is not Format.TABLE:
            print_result(connection.execute(named_query("problems"), {"source": source}), output)
        elif lines := list(_groups(connection, source)):
            print(*lines, sep="\n")
        else:
            remark("No problems.")
