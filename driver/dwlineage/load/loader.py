"""Load, refresh and remove sources. Each call publishes in one transaction, or changes nothing."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count

import psycopg

from dwlineage.errors import CheckFailedError, LineageError
from dwlineage.load.code import parser_version
from dwlineage.load.discover import Listing, listing_of
from dwlineage.load.request import Request
from dwlineage.load.scanning import FileFacts, Scanned, scan_source
from dwlineage.load.summary import Summary
from dwlineage.load.workers import Workers
from dwlineage.store.upgrade import WRITER_LOCK

Progress = Callable[[str, int, int], None]


class Loader:
    def __init__(
        self,
        connection: psycopg.Connection,
        fail_under: float | None = None,
        on_progress: Progress = lambda *_: None,
    ) -> None:
        self.connection = connection
        self.fail_under = fail_under
        self._on_progress = on_progress
        self._source: str | None = None
        self._phases: dict[str, float] = {}
        self._phase_began = time.monotonic()
        self._workers = Workers(connection.fileno(), on_progress)

    def requests(self) -> dict[str, Request]:
        rows = self.connection.execute(
            "SELECT name, request FROM lineage_store.source ORDER BY name"
        )
        return {name: Request.from_json(request) for name, request in rows}

    def load(self, request: Request, name: str | None = None) -> Summary:
        with self._writing("load"):
            return self._load(name or self._free_name(request), request)

    def refresh(self, names: Sequence[str] = ()) -> list[Summary]:
        with self._writing("load"):
            requests = self.requests()
            if not requests:
                raise LineageError("no source is loaded yet; run `dwlineage load PATH` first")
            self._check_names(names)
            return [self._load(name, requests[name]) for name in dict.fromkeys(names or requests)]

    def remove(self, name: str) -> Summary:
        with self._writing("remove"):
            self._check_names([name])
            summary = self._begin(name, "remove")
            [(source_id,)] = self.connection.execute(
                "SELECT id FROM lineage_store.source WHERE name = %s", [name]
            )
            gone = [unit_id for unit_id, *_ in self._units(source_id).values()]
            touched = self._update(source_id, {}, gone)
            self.connection.execute("DELETE FROM lineage_store.source WHERE id = %s", [source_id])
            self._publish(touched, summary)
            return summary

    def _check_names(self, names: Sequence[str]) -> None:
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
        connection.add_notice_handler(self._on_notice)
        try:
            with connection.transaction():
                connection.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                # So that the server gives up soon after a driver is killed, and frees the lock.
                with suppress(psycopg.errors.InvalidParameterValue), connection.transaction():
                    connection.execute("SET LOCAL client_connection_check_interval = 500")
                connection.execute("SELECT pg_catalog.pg_advisory_xact_lock(%s)", [WRITER_LOCK])
                yield
        except (LineageError, psycopg.Error) as error:
            self._record_failure(action, began, str(error))
            raise
        finally:
            connection.remove_notice_handler(self._on_notice)

    def _record_failure(self, action: str, began: datetime, reason: str) -> None:
        if self._source is not None:
            with suppress(psycopg.Error):  # The connection may be what failed.
                self.connection.execute(
                    "INSERT INTO lineage_store.load (source_name, started_at, finished_at, status, action, error)"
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

    def _units(self, source_id: int) -> dict[str, tuple[int, str, bool]]:
        query = "SELECT path, id, digest, has_includes FROM lineage_store.unit WHERE source_id = %s"
        return {path: tuple(rest) for path, *rest in self.connection.execute(query, [source_id])}  # type: ignore[misc]

    def _load(self, name: str, request: Request) -> Summary:
        summary = self._begin(name, "load")
        with listing_of(request) as listing:
            source_id, changed, gone = self._scan(name, request, listing, summary)
        self._end_phase("scan")
        outdated = "SELECT EXISTS (SELECT FROM lineage_store.unit WHERE parser <> %s)"
        [(has_outdated,)] = self.connection.execute(outdated, [parser_version()])
        touched = (
            self._update(source_id, changed, gone) if changed or gone or has_outdated else set()
        )
        summary.files_read = len(touched) - len(gone)
        summary.count_statements(self.connection, source_id)
        if not (summary.parsed or summary.partial or summary.failed or summary.skipped):
            raise LineageError(
                f"nothing to read in {', '.join(request.storable().paths)}: no statement was found"
            )
        if self.fail_under is not None and summary.parse_rate * 100 < self.fail_under - 1e-9:
            raise CheckFailedError(
                f"the parse rate of {name} is {summary.parse_rate:.2%}, under {self.fail_under:g}%"
                f" ({summary.partial} partial, {summary.failed} failed); nothing was published"
            )
        self._publish(touched, summary)
        return summary

    def _scan(
        self, name: str, request: Request, listing: Listing, summary: Summary
    ) -> tuple[int, dict[str, Scanned], list[int]]:
        """The source's id, the units whose code has changed, and those that are gone."""
        settings = json.dumps([parser_version(), listing.schema])
        [(source_id, old_request, files, old_settings)] = self.connection.execute(
            "WITH new AS (INSERT INTO lineage_store.source (name, request, files, parser)"
            "  SELECT %(name)s, '', '{}', '' WHERE NOT EXISTS (SELECT FROM lineage_store.source WHERE name = %(name)s)"
            "  RETURNING id, request, files, parser)"
            " TABLE new UNION ALL SELECT id, request, files, parser FROM lineage_store.source WHERE name = %(name)s",
            {"name": name},
        )
        is_same = (old_request, old_settings) == (request.to_json(), settings)
        known = (
            {file: FileFacts(*facts) for file, facts in json.loads(files).items()}
            if is_same
            else {}
        )
        stored = self._units(source_id)
        whole = {path for path, (_, _, has_includes) in stored.items() if not has_includes}
        scan = scan_source(listing, request, known, whole, self._workers)
        if scan.files != known:
            self.connection.execute(
                "UPDATE lineage_store.source SET (request, files, parser) = (%s, %s, %s) WHERE id = %s",
                [request.to_json(), json.dumps(scan.files), settings, source_id],
            )
        read = [facts for facts in scan.files.values() if facts.format]
        summary.files, summary.files_passed_over = (
            len(read),
            listing.passed_over + len(scan.files) - len(read),
        )
        if not listing.dialect:
            summary.dialects = dict(
                Counter(facts.dialect for facts in read if facts.format == "sql").most_common()
            )
        changed = {
            path: unit
            for path, unit in scan.units.items()
            if path not in stored or stored[path][1:] != (unit.digest, unit.has_includes)
        }
        return (
            source_id,
            changed,
            [stored[path][0] for path in stored.keys() - scan.kept - scan.units.keys()],
        )

    def _update(self, source_id: int, changed: dict[str, Scanned], gone: list[int]) -> set[int]:
        from dwlineage.load.update import (
            Update,
        )  # It imports sqlglot, which an idle refresh spares.

        update = Update(self.connection, self._workers, self._end_phase)
        update.apply(source_id, changed, gone)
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
        summary.count_graph(connection)
        connection.execute(
            "UPDATE lineage_store.load SET finished_at = clock_timestamp() WHERE id = %s",
            [summary.load_id],
        )
        self._end_phase("summary")
        summary.phases = {name: round(seconds, 3) for name, seconds in self._phases.items()}
        summary.seconds = round(sum(self._phases.values()), 3)
