"""The state of the warehouse on one page. It reads public views only, so an analyst can too."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import psycopg


class _Part(NamedTuple):
    key: str
    title: str
    query: str
    identity: int = 0  # If its rows call for action: how many columns tell them apart.


_NEW_PROBLEMS = """
    SELECT source_name, file, status, error, line FROM lineage.problems
    WHERE since_load >= (
        SELECT max(id) FROM lineage.loads
        WHERE loads.source_name = problems.source_name AND loads.status = 'succeeded'
    )
    ORDER BY source_name, file, line
"""
_PARTS = (
    _Part("new_problems", "New problems since the last load", _NEW_PROBLEMS, 4),
    _Part(
        "stale",
        "Stale tables",
        "SELECT name, last_written, upstream, upstream_written FROM lineage.freshness WHERE stale"
        " ORDER BY name",
        2,
    ),
    _Part("schedule_gaps", "Schedule gaps", "TABLE lineage.schedule_gaps ORDER BY 1, 2, 3", 3),
    _Part(
        "schedule_cycles", "Schedule cycles", "TABLE lineage.schedule_cycles ORDER BY 1, 2, 3, 4", 3
    ),
    _Part("zombies", "Zombies", "SELECT * FROM lineage.zombies(%(days)s)", 1),
    _Part("naming_breaches", "Naming breaches", "TABLE lineage.naming_breaches ORDER BY 1, 2", 2),
    _Part("layer_breaches", "Layer breaches", "TABLE lineage.layer_breaches ORDER BY 2, 1", 2),
    _Part(
        "unused_columns",
        "Unused columns",
        "SELECT name, last_read FROM lineage.unused_columns(%(days)s)",
    ),
    _Part(
        "most_read",
        "Most read tables",
        "SELECT name, sum(reads)::bigint AS reads, count(*) AS users, max(last_read) AS last_read"
        " FROM lineage.usage WHERE kind <> 'column' GROUP BY name ORDER BY 2 DESC, 1 LIMIT 10",
    ),
    _Part("coverage", "Coverage", "TABLE lineage.coverage ORDER BY schema_name"),
    _Part("uncovered", "Without lineage", "SELECT name, kind FROM lineage.uncovered ORDER BY 1"),
    _Part("schedule_problems", "Jobs not understood", "TABLE lineage.schedule_problems ORDER BY 1"),
    _Part(
        "usage_problems",
        "Log lines not understood",
        "SELECT file, line, error FROM lineage.usage_problems ORDER BY file, line",
    ),
)
_NOTES = """
    SELECT 'no schedule is loaded; see dwlineage schedule load'
    WHERE NOT EXISTS (SELECT FROM lineage.schedule_order)
    UNION ALL
    SELECT format('statements with problems, old and new: %s; see dwlineage problems', count(*))
    FROM lineage.problems HAVING count(*) > 0
"""


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    columns: list[str]
    rows: list[Any]
    identity: int


@dataclass(frozen=True)
class Report:
    days: int
    notes: list[str]
    sections: list[Section]

    def as_json(self) -> dict[str, object]:
        found = {
            each.key: [dict(zip(each.columns, row, strict=True)) for row in each.rows]
            for each in self.sections
        }
        return {"days": self.days, "notes": self.notes, **found}


@contextmanager
def warnings_of(connection: psycopg.Connection) -> Iterator[list[str]]:
    """Gathers what the server warns of, each thing once."""
    said: list[str] = []

    def note(notice: psycopg.errors.Diagnostic) -> None:
        if notice.severity_nonlocalized == "WARNING" and notice.message_primary not in said:
            said.append(notice.message_primary or "")

    connection.add_notice_handler(note)
    try:
        yield said
    finally:
        connection.remove_notice_handler(note)


def read_report(connection: psycopg.Connection, days: int) -> Report:
    sections = []
    with warnings_of(connection) as notes:
        for key, title, query, identity in _PARTS:
            cursor = connection.execute(query, {"days": days})
            columns = [column.name for column in cursor.description or ()]
            sections.append(Section(key, title, columns, cursor.fetchall(), identity))
    return Report(days, notes + [note for (note,) in connection.execute(_NOTES)], sections)
