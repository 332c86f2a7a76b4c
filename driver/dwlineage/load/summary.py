"""What a load found."""

from dataclasses import dataclass, field

import psycopg
from psycopg.rows import class_row, dict_row
from psycopg.types.json import Jsonb

from dwlineage.store.queries import named_query

_MOST_ADVICE = 2

_CHANGES = """
    SELECT * FROM (
        SELECT count(*) - count(old_weight) AS edges_added, count(old_weight) AS edges_reweighted
        FROM lineage_store.column_edge WHERE since_load = %(load)s
    ) AS edges, (
        SELECT count(*) AS edges_removed
        FROM lineage_store.past_edge WHERE until_load = %(load)s AND was_removed
    ) AS past, (
        SELECT ARRAY(SELECT name FROM lineage_store.graph WHERE NOT is_closed ORDER BY id)
    ) AS graphs (without_closure)
"""
_KEPT_TOTALS = "SELECT totals FROM lineage_store.source WHERE name = %(source)s"
_KEEP_TOTALS = "UPDATE lineage_store.source SET totals = %s WHERE name = %s"
_TOTALS = """
    SELECT * FROM (
        SELECT count(*) FILTER (WHERE kind IN ('table', 'view')) AS tables,
               count(*) FILTER (WHERE kind = 'column') AS columns
        FROM lineage_store.node
    ) AS nodes, (
        SELECT count(*) AS column_edges FROM lineage_store.column_edge
    ) AS edges, (
        SELECT count(*) AS tables_connected FROM lineage_store.linked_table WHERE is_linked
    ) AS linked, (
        SELECT count(DISTINCT statement.file) AS files_with_lineage
        FROM lineage_store.source
        JOIN lineage_store.unit ON unit.source_id = source.id
        JOIN lineage_store.statement ON statement.unit_id = unit.id
        WHERE source.name = %(source)s AND EXISTS (
            SELECT FROM lineage_store.read
            WHERE read.statement_id = statement.id AND read.target_id IS NOT NULL
        )
    ) AS files
"""


@dataclass(frozen=True)
class Advice:
    """An option that would connect more."""

    option: str  # schema, database or var
    value: str  # for var, its name
    count: int  # of the pairs of tables that it would join; for var, of the files that lack it
    example: str


@dataclass
class Summary:
    source: str
    load_id: int
    files: int = 0
    files_read: int = 0  # parsed or resolved again, in this source or another
    files_passed_over: int = 0
    dialects: dict[str, int] = field(default_factory=dict)  # files by detected dialect
    tools: dict[str, int] = field(default_factory=dict)  # files by the tool that they are from
    unmapped_connections: list[str] = field(default_factory=list)
    parsed: int = 0
    partial: int = 0
    failed: int = 0
    skipped: int = 0
    clashes: int = 0
    parse_rate: float = 1.0
    tables: int = 0  # This and what follows count the whole store.
    columns: int = 0
    column_edges: int = 0
    edges_added: int = 0
    edges_removed: int = 0
    edges_reweighted: int = 0
    without_closure: list[str] = field(default_factory=list)
    seconds: float = 0.0
    phases: dict[str, float] = field(default_factory=dict)
    encodings: dict[str, int] = field(default_factory=dict)  # files by guessed encoding
    losses: list[str] = field(default_factory=list)  # that --allow-loss let through
    files_excluded: int = 0  # A folder that was not entered counts as one.
    unsupported: dict[str, int] = field(default_factory=dict)  # files by kind
    files_with_lineage: int = 0  # that hold a statement which fills a table from another
    tables_connected: int = 0  # of the whole store, by a data or filter edge
    advice: list[Advice] = field(default_factory=list)
    twins: list[str] = field(default_factory=list)  # the sources with mostly the same files
    remarks: list[str] = field(default_factory=list)

    def count_statements(self, connection: psycopg.Connection, source_id: int) -> None:
        for status, count, remarks in connection.execute(
            "SELECT status, count(*), count(error) FROM lineage_store.statement"
            " JOIN lineage_store.unit ON unit.id = unit_id WHERE source_id = %s GROUP BY status",
            [source_id],
        ):
            setattr(self, status, count)
            self.clashes += remarks if status in ("parsed", "skipped") else 0
        self.unmapped_connections = [
            name
            for (name,) in connection.execute(
                "SELECT DISTINCT name FROM lineage.connections"
                " WHERE source_name = %s AND mapped_by IS NULL ORDER BY name",
                [self.source],
            )
        ]
        attempted = self.parsed + self.partial + self.failed
        self.parse_rate = self.parsed / attempted if attempted else 1.0

    def count_graph(self, connection: psycopg.Connection) -> None:
        arguments = {"load": self.load_id, "source": self.source}
        cursor = connection.cursor(row_factory=dict_row)
        [changes] = cursor.execute(_CHANGES, arguments)
        [totals] = connection.execute(_KEPT_TOTALS, arguments).fetchone() or [None]
        if totals is None:
            [totals] = cursor.execute(_TOTALS, arguments)
            connection.execute(_KEEP_TOTALS, [Jsonb(totals), self.source])
        vars(self).update(changes | totals)

    def note_idle_connections(self, connection: psycopg.Connection, given: list[str]) -> None:
        """A name that was mapped and that nothing uses may be mistyped."""
        query = "SELECT DISTINCT name FROM lineage.connections WHERE mapped_by = 'option'"
        used = {name.lower() for (name,) in connection.execute(query)} if given else ()
        self.remarks += [
            f"Nothing uses a connection named {name}; `dwlineage connections` lists those in use."
            for name in dict.fromkeys(given)
            if name not in used
        ]

    def advise(self, connection: psycopg.Connection) -> None:
        cursor = connection.cursor(row_factory=class_row(Advice))
        cursor.execute(named_query("advice"), {"source": self.source})
        self.advice = cursor.fetchmany(_MOST_ADVICE)
