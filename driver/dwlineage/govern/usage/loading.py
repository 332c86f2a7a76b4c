"""Load logs into the store, all of them or none."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import IO

import psycopg

from dwlineage.errors import LineageError, UnreadableError
from dwlineage.govern.query_shapes import Context, loaded_names, publish_shapes, usual_dialect
from dwlineage.govern.usage.events import Event, Reading
from dwlineage.govern.usage.history import dialect_of, read_history
from dwlineage.govern.usage.server_logs import read_server_log
from dwlineage.govern.usage.spool import Spooler
from dwlineage.govern.usage.statistics import read_statistics
from dwlineage.govern.usage.times import Clock, DateOrder
from dwlineage.load.caps import Lost
from dwlineage.load.loader import writer_transaction
from dwlineage.load.request import is_database, printable
from dwlineage.load.workers import Workers
from dwlineage.store.connection import without_password

_COPY_BYTES = 1 << 20


@dataclass(frozen=True)
class Options:
    dialect: str | None = None
    schema: str | None = None
    database: str | None = None
    zone: tzinfo = UTC
    date_order: DateOrder | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Loaded:
    file: str
    queries: int
    new_queries: int
    first_time: datetime | None
    last_time: datetime | None
    lost_lines: int


def _in_database(events: Iterator[Event], database: str, can_reach: bool) -> Iterator[Event]:
    """With `can_reach`, a query that runs in another database may read this one by its name."""
    named = re.compile(rf"(?i)(?<!\w){re.escape(database)}[]\"`]?\s*\.")
    own = ("", database.lower())
    for event in events:
        _, _, _, _, runs_in, _, _, query, _ = event
        if runs_in.lower() in own or (can_reach and named.search(query)):
            yield event


class _UsageLoader:
    def __init__(self, connection: psycopg.Connection, options: Options) -> None:
        self.connection, self.options = connection, options
        self._names = loaded_names(connection, "table", "view", "routine")
        self._spooler = Spooler(self._names, loaded_names(connection, "schema"))
        self._usual_dialect = usual_dialect(connection)
        offsets = "SELECT abbrev, utc_offset FROM pg_catalog.pg_timezone_abbrevs"
        zones = connection.execute(offsets, binary=True)  # whatever the IntervalStyle
        self.clock = Clock(options.zone, dict(zones.fetchall()), options.date_order)

    def load(self, given: str) -> Loaded:
        self.connection.execute("CALL lineage_store.begin_log()")
        with tempfile.TemporaryFile(buffering=0) as spool:
            if is_database(given):
                name, reading = without_password(given), Reading()
                snapshot = read_statistics(given, self.connection, reading)
                self._spool(iter(snapshot.events), None, name, spool)
                self._copy(spool)
                return self._count(name, reading, snapshot.is_timed, snapshot.began, snapshot.taken)
            name = printable(given)
            self._spooler, reading = self._read_under_caps(Path(given), name, spool)
            self._copy(spool)
            return self._count(name, reading, is_timed=True)

    def _read_under_caps(self, path: Path, name: str, spool: IO[bytes]) -> tuple[Spooler, Reading]:
        def read(_: int) -> tuple[Spooler, Reading] | str:
            try:
                return self._spooler, self._read(path, name, spool)
            except UnreadableError as error:
                return f"{name}:{error.line or 1}: {error}"
            except OSError as error:
                return f"{name}: {error.strerror or error}"

        workers = Workers(self.connection.fileno())
        size = path.stat().st_size if path.is_file() else 0
        [(_, result)] = workers.map("Reading logs", read, [size], size_of=int)
        if isinstance(result, Lost):
            raise LineageError(f"{name}: reading this log was given up: {result.cause}")
        if isinstance(result, str):
            raise LineageError(result)
        return result

    def _read(self, path: Path, name: str, spool: IO[bytes]) -> Reading:
        reading = Reading(self.options.encoding, self._names)
        events = read_server_log(path, self.clock, reading) if path.stat().st_size else iter(())
        dialect = None
        if events is None:
            events = read_history(path, self.clock, reading)
            dialect = dialect_of(path) or self._usual_dialect
        self._spool(events, dialect, name, spool)
        return reading

    def _spool(
        self, events: Iterator[Event], dialect: str | None, name: str, spool: IO[bytes]
    ) -> None:
        """`dialect` is that of a history. None stands for what a PostgreSQL server wrote itself."""
        options = self.options
        if options.database:
            events = _in_database(events, options.database, can_reach=dialect is not None)
        usual = Context(options.dialect or dialect or "postgres", options.database, options.schema)
        spool.seek(0)  # A worker that dies is followed by another.
        spool.truncate()
        self._spooler.write(events, usual, name, spool)

    def _copy(self, spool: IO[bytes]) -> None:
        self._spooler.store(self.connection)
        spool.seek(0)
        with self.connection.cursor().copy("COPY pg_temp.event FROM STDIN") as copy:
            while rows := spool.read(_COPY_BYTES):
                copy.write(rows)

    def _count(
        self,
        name: str,
        reading: Reading,
        is_timed: bool,
        began: datetime | None = None,
        ended: datetime | None = None,
    ) -> Loaded:
        execute = self.connection.execute
        ending = "SELECT * FROM lineage_store.end_log(%s, %s, %s)"
        [(queries, added, first, last)] = execute(ending, [is_timed, began, ended])
        if not first and reading.lost_count > 1:
            line, cause = reading.lost[0]
            raise LineageError(f"{name}:{line}: {cause}; no line of this file can be read")
        execute("DELETE FROM lineage_store.lost_line WHERE file = %s", [name])
        self.connection.cursor().executemany(
            "INSERT INTO lineage_store.lost_line (file, line, error) VALUES (%s, %s, %s)",
            [(name, *each) for each in reading.lost],
        )
        lost_names = [sorted(reading.lost_names), last]
        execute("CALL lineage_store.note_lost_names(%s::text[], %s::timestamptz)", lost_names)
        return Loaded(name, queries, added, first, last, reading.lost_count)


def load_usage(connection: psycopg.Connection, logs: list[str], options: Options) -> list[Loaded]:
    """Each of `logs` is a file's path or a server's URL."""
    with writer_transaction(connection):
        loader = _UsageLoader(connection, options)
        loaded = [loader.load(each) for each in logs]
        publish_shapes(connection)
        return loaded


def clear_usage(connection: psycopg.Connection) -> None:
    with writer_transaction(connection):
        connection.execute("CALL lineage_store.clear_usage()")
