"""Load, refresh and remove sources. Each call publishes in one transaction, or changes nothing."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import psycopg
from psycopg.pq import TransactionStatus

from dwlineage.errors import CheckFailedError, LineageError
from dwlineage.load.indexes import drop_spare_indexes
from dwlineage.load.losses import (
    Comparison,
    EdgeWatch,
    Guards,
    has_faults,
    losses_elsewhere,
    readings_in,
    refusal,
)
from dwlineage.load.parser_version import parser_version
from dwlineage.load.request import PROJECT_FILE, Request, printable
from dwlineage.load.rules import check_patterns, replace_rules, rules_of
from dwlineage.load.sources import Changes, changes_of, removal_of
from dwlineage.load.summary import Summary
from dwlineage.load.twins import twins_of
from dwlineage.load.workers import Workers
from dwlineage.records import decode
from dwlineage.store.upgrade import WRITER_LOCK

Progress = Callable[[str, int, int], None]


TRIAL_LOCK = WRITER_LOCK + 1  # shared by the trials that give way to other writers

_FILES_OF_UNITS = """
    SELECT count(DISTINCT (source_id, path)) FROM lineage_store.unit WHERE id = ANY (%s)
"""
_END_TRIALS = """
    SELECT pg_catalog.pg_terminate_backend(pid) FROM pg_catalog.pg_locks
    WHERE locktype = 'advisory' AND (classid::bigint << 32) + objid::bigint = %s AND objsubid = 1
      AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
"""


@contextmanager
def writer_transaction(
    connection: psycopg.Connection, roll_back: bool = False, gives_way: bool = False
) -> Iterator[None]:
    """A transaction that holds the lock for which all writers queue.

    One that `gives_way` loses its connection as soon as a writer comes who means to publish.
    """
    is_outermost = connection.info.transaction_status == TransactionStatus.IDLE
    with connection.transaction(force_rollback=roll_back):
        if is_outermost:
            connection.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        # So that the server gives up soon after a driver is killed, and frees the lock.
        with suppress(psycopg.errors.InvalidParameterValue), connection.transaction():
            connection.execute("SET LOCAL client_connection_check_interval = 500")
        # The transaction is idle for as long as the workers parse.
        connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        if gives_way:
            connection.execute("SELECT pg_catalog.pg_advisory_xact_lock_shared(%s)", [TRIAL_LOCK])
        elif is_outermost and not roll_back:
            # The trial of a role that this one may not signal is waited for.
            with suppress(psycopg.errors.InsufficientPrivilege), connection.transaction():
                connection.execute(_END_TRIALS, [TRIAL_LOCK])
        connection.execute("SELECT pg_catalog.pg_advisory_xact_lock(%s)", [WRITER_LOCK])
        yield


def _check_rate(summary: Summary, share_unread: float, least_percent: float) -> None:
    rate = summary.parse_rate * (1 - share_unread)
    if rate * 100 < least_percent - 1e-9:
        unread = f"; {share_unread:.0%} of it is in files not read whole" if share_unread else ""
        raise CheckFailedError(
            f"the parse rate of {summary.source} is {rate:.2%}, under {least_percent:g}%"
            f" ({summary.partial} partial, {summary.failed} failed{unread}); nothing was published"
        )


def _as_it_is_now(request: Request) -> Request:
    if not request.project:
        return request
    from dwlineage.load.project_file import reread

    return reread(request.project)


def _home(request: Request) -> tuple[str, ...]:
    return (request.project.folder,) if request.project else request.paths


class Loader:
    def __init__(
        self,
        connection: psycopg.Connection,
        guards: Guards | None = None,
        on_progress: Progress = lambda *_: None,
    ) -> None:
        self.connection = connection
        self._guards = guards or Guards()
        self._edges = EdgeWatch(connection, self._guards.max_loss)
        self._on_progress = on_progress
        self._source: str | None = None
        self._is_outermost = True
        self._phases: dict[str, float] = {}
        self._phase_began = time.monotonic()
        self._workers = Workers(connection.fileno(), on_progress)

    def requests(self) -> dict[str, Request]:
        rows = self.connection.execute(
            "SELECT name, request FROM lineage_store.source ORDER BY name"
        )
        return {name: decode(request, Request) for name, request in rows}

    def load(self, request: Request, name: str | None = None) -> Summary:
        with self._writing("load"):
            summary = self._load(name or self._free_name(request), request)
            self._review(summary)
            summary.note_idle_connections(self.connection, request.connection_names())
            return summary

    def load_project(
        self, requests: Mapping[str, Request], replaced: Collection[str] = ()
    ) -> list[Summary]:
        """Load sources of a `dwlineage.toml`, in the stead of those that are `replaced`."""
        with self._writing("load"):
            earlier, remarks = self.requests(), []
            for name in sorted((earlier.keys() & replaced) - requests.keys()):
                self._remove(name)
                remarks.append(f"Removed source {name}: those of {PROJECT_FILE} take its place.")
            summaries = [self._load(name, request) for name, request in requests.items()]
            summaries[-1].remarks += remarks
            for summary, request in zip(summaries, requests.values(), strict=True):
                old_home = _home(earlier.get(summary.source, request))
                if old_home != _home(request):
                    was = printable(", ".join(old_home))
                    summary.remarks.append(f"Until now, source {summary.source} came from {was}.")
                self._review(summary)
            # The sources of a project share its connections.
            names = [name for each in requests.values() for name in each.connection_names()]
            summaries[-1].note_idle_connections(self.connection, names)
            return summaries

    def loaded_from(self, folder: Path) -> list[str]:
        """The sources that came from this folder as a whole, or from its `dwlineage.toml`."""
        return [name for name, each in self.requests().items() if _home(each) == (str(folder),)]

    def refresh(self, names: Sequence[str] = ()) -> list[Summary]:
        with self._writing("load"):
            requests = self.requests()
            if not requests:
                raise LineageError("no source is loaded yet; run `dwlineage load PATH` first")
            self.check_names(names)
            return [
                self._refresh(name, requests[name]) for name in dict.fromkeys(names or requests)
            ]

    def remove(self, name: str) -> Summary:
        with self._writing("remove"):
            self.check_names([name])
            return self._remove(name)

    def check_names(self, names: Sequence[str]) -> None:
        known = self.requests()
        for name in names:
            if name not in known:
                raise LineageError(
                    f"no source {name}; "
                    + (f"there are: {', '.join(known)}" if known else "none is loaded")
                )

    def _free_name(self, request: Request) -> str:
        """The name of the source that has these paths already, or else one that no source has."""
        requests, stem = self.requests(), request.default_name()
        same = [name for name, other in requests.items() if other.paths == request.storable().paths]
        numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return same[0] if same else next(name for name in numbered if name not in requests)

    @contextmanager
    def _writing(self, action: str) -> Iterator[None]:
        connection, began = self.connection, datetime.now(UTC)
        self._source = None
        self._is_outermost = connection.info.transaction_status == TransactionStatus.IDLE
        connection.add_notice_handler(self._on_notice)
        try:
            with writer_transaction(connection):
                self._edges = EdgeWatch(connection, self._guards.max_loss)
                old_rules = rules_of(self.requests().values())
                yield
                replace_rules(connection, old_rules, rules_of(self.requests().values()))
                self._edges.check()
        except (LineageError, psycopg.Error) as error:
            self._record_failure(action, began, str(error))
            raise
        finally:
            connection.remove_notice_handler(self._on_notice)

    def _record_failure(self, action: str, began: datetime, reason: str) -> None:
        if self._source is not None:
            with suppress(psycopg.Error):  # The connection may be what failed.
                self.connection.execute(
                    "INSERT INTO lineage_store.load"
                    " (source_name, started_at, finished_at, status, action, error)"
                    " VALUES (%s, %s, clock_timestamp(), 'failed', %s, %s)",
                    [self._source, began, action, reason.encode(errors="replace").decode()],
                )

    def _on_notice(self, notice: psycopg.errors.Diagnostic) -> None:
        if (message := notice.message_primary or "").startswith("dwlineage: "):
            self._end_phase(message.removeprefix("dwlineage: "))

    def _end_phase(self, name: str) -> None:
        now = time.monotonic()
        self._phases[name] = self._phases.get(name, 0) + now - self._phase_began
        self._phase_began = now

    def _begin(self, name: str, action: str) -> Summary:
        self._source, self._phases, self._phase_began = name, {}, time.monotonic()
        [(load_id,)] = self.connection.execute(
            "SELECT lineage_store.begin_load(%s, %s)", [name, action]
        )
        return Summary(name, load_id)

    def _load(self, name: str, request: Request) -> Summary:
        summary = self._begin(name, "load")
        check_patterns(self.connection, rules_of([request]))
        changes = changes_of(
            self.connection,
            request,
            self._workers,
            summary,
            lambda loss: self._lose([loss], summary),
        )
        self._end_phase("scan")
        touched, share_unread = self._guarded_update(changes, summary)
        [(summary.files_read,)] = self.connection.execute(_FILES_OF_UNITS, [[*touched]])
        summary.count_statements(self.connection, changes.source_id)
        if not (summary.parsed or summary.partial or summary.failed or summary.skipped):
            raise LineageError(
                f"nothing to read in {', '.join(request.storable().paths)}: no statement was found"
            )
        if self._guards.fail_under is not None:
            _check_rate(summary, share_unread, self._guards.fail_under)
        self._publish(touched, summary)
        return summary

    def _refresh(self, name: str, request: Request) -> Summary:
        self._source = name  # A fault in its dwlineage.toml is recorded as its failed load.
        return self._load(name, _as_it_is_now(request))

    def _remove(self, name: str) -> Summary:
        summary = self._begin(name, "remove")
        touched, _ = self._guarded_update(removal_of(self.connection, name), summary)
        self.connection.execute("DELETE FROM lineage_store.source WHERE name = %s", [name])
        self._publish(touched, summary)
        return summary

    def _review(self, summary: Summary) -> None:
        """What is worth telling someone who has just chosen the paths and options."""
        summary.advise(self.connection)
        summary.twins = twins_of(self.connection, summary.source)

    def _lose(self, losses: list[str], summary: Summary) -> None:
        if losses and not self._guards.allow_loss:
            raise refusal(losses)
        summary.losses += losses

    def _guarded_update(self, changes: Changes, summary: Summary) -> tuple[set[int], float]:
        """Gives the units that were read again or are gone, and the share of the source that lies
        in files which cannot be read whole."""
        connection, name = self.connection, summary.source
        outdated = "SELECT EXISTS (SELECT FROM lineage_store.unit WHERE parser <> %s)"
        [(has_outdated,)] = connection.execute(outdated, [parser_version()])
        has_changes = changes.units or changes.gone or changes.has_new_rows or has_outdated
        touched: set[int] = set()
        if has_changes:
            self._edges.before_change()
            before = readings_in(connection)
            touched = self._update(changes)
            after = readings_in(connection)
        elif self._guards.fail_under is not None and has_faults(connection):
            before = after = readings_in(connection)
        else:
            before = after = {}
        losses = list(losses_elsewhere(name, before, after))
        if changes.files is None:
            self._lose(losses, summary)
            return touched, 0
        own = Comparison(changes.files, before.get(name, {}), after.get(name, {}))
        self._lose([*own.losses(), *losses], summary)
        return touched, own.share_unread()

    def _update(self, changes: Changes) -> set[int]:
        """Store the new mappings. Gives the units that were read again or are gone."""
        # They import sqlglot, which an idle refresh is spared.
        from dwlineage.load.logged_queries import resolve_shapes
        from dwlineage.load.update import Update

        if self._is_outermost:  # An outer transaction may roll back, and the drop would stay.
            code_bytes = sum(len(it.code) for file in changes.units.values() for it in file.units())
            drop_spare_indexes(self.connection, code_bytes)
        update = Update(self.connection, self._workers, self._end_phase, changes.at_hand)
        update.apply(changes)
        if self.connection.execute("SELECT FROM lineage_store.shape LIMIT 1").rowcount:
            resolve_shapes(self.connection, self._workers)
        return update.touched

    def _publish(self, touched: set[int], summary: Summary) -> None:
        connection = self.connection
        if touched:
            self._on_progress("Applying the rules", 0, 0)
            connection.execute("SET LOCAL client_min_messages = debug1")
            connection.execute(
                "CALL lineage_store.publish(%s::integer[], %s, false)",
                [sorted(touched), summary.load_id],
            )
            connection.execute("SET LOCAL client_min_messages = notice")
        else:
            # A load that dropped them may have failed.
            connection.execute("CALL lineage_store.ensure_indexes()")
        summary.count_graph(connection)
        connection.execute(
            "UPDATE lineage_store.load SET finished_at = clock_timestamp() WHERE id = %s",
            [summary.load_id],
        )
        self._end_phase("summary")
        summary.phases = {name: round(seconds, 3) for name, seconds in self._phases.items()}
        summary.seconds = round(sum(self._phases.values()), 3)
