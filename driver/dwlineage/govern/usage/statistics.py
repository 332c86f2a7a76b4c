"""The counters of pg_stat_statements on a live server. Only what they have gained is new."""

from dataclasses import dataclass
from datetime import datetime

import psycopg
from psycopg import sql

from dwlineage.errors import LineageError, message_of
from dwlineage.govern.usage.events import Event, Reading
from dwlineage.store.connection import open_database, read_only, without_password
from dwlineage.store.queries import named_query


@dataclass(frozen=True)
class Snapshot:
    events: list[Event]
    began: datetime  # since when no query is missing
    taken: datetime
    is_timed: bool  # The events are since an earlier snapshot, so their time is roughly known.


def _read(warehouse: psycopg.Connection, store: psycopg.Connection, reading: Reading) -> Snapshot:
    installed = warehouse.execute(named_query("warehouse/statistics_schema")).fetchone()
    if installed is None:
        raise LineageError("run CREATE EXTENSION pg_stat_statements in that database first")
    schema = sql.Identifier(installed[0])
    [(taken, server, database)] = warehouse.execute(named_query("warehouse/identity"))
    counting = sql.SQL(named_query("warehouse/statistics_counters")).format(schema)
    rows = warehouse.execute(counting).fetchall()
    began, evictions = taken, 0
    if is_dated := warehouse.info.server_version >= 140000:
        info = sql.SQL("SELECT stats_reset, dealloc FROM {}.pg_stat_statements_info").format(schema)
        [(began, evictions)] = warehouse.execute(info)
    # A reset starts new counters.
    counters = {f"{began.timestamp() if is_dated else ''} {row[0]}": row for row in rows if row[0]}
    if evictions:
        reading.lose(0, "the server has forgotten rare queries; raise pg_stat_statements.max")
    if hidden := sum(key is None for key, *_ in rows):
        reading.lose(0, f"{hidden} queries of other users are hidden; grant pg_read_all_stats")
    query = "SELECT key, calls FROM lineage_store.replace_counters(%s, %s, %s)"
    totals = [calls for *_, calls in counters.values()]
    before: dict[str, int] = dict(store.execute(query, [server, list(counters), totals]).fetchall())
    events, time = [], round(taken.timestamp() * 1e6)
    for key, (_, user, text, calls) in counters.items():
        gained = calls - before.get(key, 0) if calls >= before.get(key, 0) else calls
        if gained and text:
            # Each is a session of its own, since nothing tells what a SET came before.
            events.append((0, time, user, "", database, "", key, text, gained))
    return Snapshot(events, taken if reading.lost else began, taken, bool(before))


def read_statistics(url: str, store: psycopg.Connection, reading: Reading) -> Snapshot:
    with open_database(url) as warehouse:
        try:
            with read_only(warehouse):
                return _read(warehouse, store, reading)
        except (psycopg.Error, LineageError) as error:
            raise LineageError(
                f"cannot read pg_stat_statements of {without_password(url)}: {message_of(error)}"
            ) from None
