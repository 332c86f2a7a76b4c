"""What the store remembers of a source's files, and how the files differ from that."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psycopg

from dwlineage.errors import LineageError
from dwlineage.load.discover import Listing, listing_of
from dwlineage.load.fates import store_fates
from dwlineage.load.losses import Files
from dwlineage.load.parser_version import parser_version
from dwlineage.load.request import Request, printable
from dwlineage.load.scanned import Scanned, StoredParts
from dwlineage.load.scanning import Scan, scan_source
from dwlineage.load.summary import Summary
from dwlineage.load.walk import OnLoss
from dwlineage.load.workers import Workers
from dwlineage.records import ControlRows, Outcomes, SourceFiles, decode, encode
from dwlineage.scanners.registry import TOOLS

_FIND_OR_ADD = """
    WITH found AS (
        SELECT id, request, files, parser FROM lineage_store.source WHERE name = %(name)s
    ),
    added AS (
        INSERT INTO lineage_store.source (name, request, files, parser)
        SELECT %(name)s, '', '{}', '' WHERE NOT EXISTS (SELECT FROM found)
        RETURNING id, request, files, parser
    )
    TABLE found UNION ALL TABLE added
"""
_FILES = """
    SELECT path, array_agg(id), min(digest), bool_or(has_includes) FROM lineage_store.unit
    WHERE source_id = %s GROUP BY path
"""
_PARTS = """
    SELECT part, outcomes FROM lineage_store.unit
    WHERE source_id = %s AND path = %s AND part <> '' AND parser = %s
"""
_CONTROL_ROWS = "SELECT control_rows FROM lineage_store.source WHERE id = %s"
_REMEMBER = "UPDATE lineage_store.source SET (request, files, parser) = (%s, %s, %s) WHERE id = %s"


class _StoredFile(NamedTuple):
    ids: list[int]  # of its units
    digest: str  # empty if it is in parts
    has_includes: bool

    def differs_from(self, unit: Scanned) -> bool:
        """One in parts may."""
        is_same = (self.digest, self.has_includes) == (unit.digest, unit.has_includes)
        return bool(unit.parts) or not is_same


class FilesAtHand(NamedTuple):
    """Those of the source that is being loaded."""

    source: str
    root: Path
    encodings: dict[str, str | None]  # the user's, for each file
    digests: dict[str, str]


@dataclass(frozen=True)
class Changes:
    source_id: int
    units: dict[str, Scanned]  # those whose code is new or different, by path
    gone: list[int]
    files: Files | None = None  # None: the source is being removed
    at_hand: FilesAtHand | None = None
    has_new_rows: bool = False  # A file with rows of a control table may have changed.
    # None unless another version of the parser read the source last. Then the files that are as
    # they were: whatever is now read differently in them is no change of their logic.
    same_files: list[str] | None = None


def _stored_files(connection: psycopg.Connection, source_id: int) -> dict[str, _StoredFile]:
    return {path: _StoredFile(*rest) for path, *rest in connection.execute(_FILES, [source_id])}


def _stored_parts(connection: psycopg.Connection, source_id: int, path: str) -> StoredParts:
    rows = connection.execute(_PARTS, [source_id, path, parser_version()]).fetchall()
    outcomes = (each for _, text in rows for each in decode(text, Outcomes).by_key.items())
    return StoredParts({name for name, _ in rows}, dict(outcomes))


def removal_of(connection: psycopg.Connection, name: str) -> Changes:
    query = "SELECT id FROM lineage_store.source WHERE name = %s"
    [(source_id,)] = connection.execute(query, [name])
    files = _stored_files(connection, source_id)
    return Changes(source_id, {}, [each for file in files.values() for each in file.ids])


def _count_files(listing: Listing, scan: Scan, summary: Summary) -> None:
    code = [facts for facts in scan.files.values() if facts.format]
    statuses = Counter(fate.status for fate in scan.fates.values())
    summary.files = len(code)
    summary.remarks += [f"The pattern {glob} matches no file." for glob in listing.idle_patterns]
    summary.files_passed_over = statuses["other"]
    summary.files_excluded = statuses["excluded"]
    kinds = sorted(str(each.kind) for each in scan.fates.values() if each.status == "unsupported")
    summary.unsupported = dict(Counter(kinds).most_common())
    summary.tools = dict(Counter(str(each.format) for each in code if each.format in TOOLS))
    summary.encodings = dict(Counter(each.encoding for each in code if each.encoding))
    detected = (
        facts.dialect
        for file, facts in scan.files.items()
        if facts.format == "sql" and not listing.options_of(file).dialect
    )
    summary.dialects = dict(Counter(detected).most_common())


def _nothing_to_read(request: Request, summary: Summary) -> LineageError:
    reason = "no SQL or script was found"
    if summary.unsupported:
        reason += f", only kinds that are not read: {', '.join(summary.unsupported)}"
    if request.exclude and summary.files_excluded:
        reason += f"; files excluded: {summary.files_excluded:,}"
    return LineageError(f"nothing to read in {', '.join(request.storable().paths)}: {reason}")


def _same_files(files: Files, units: dict[str, Scanned], without_includes: set[str]) -> list[str]:
    """One that reads others is the same if those are too. It may have read a file that is gone."""
    changed = {file for file in files.now if not files.is_unchanged(file)}
    has_all = files.earlier.keys() <= files.now.keys()

    def reads_the_same(unit: Scanned) -> bool:
        return has_all and changed.isdisjoint(map(printable, (*unit.included, *unit.consulted)))

    return sorted(
        file
        for file in files.now.keys() - changed
        if file in without_includes or file not in units or reads_the_same(units[file])
    )


def changes_of(
    connection: psycopg.Connection,
    request: Request,
    workers: Workers,
    summary: Summary,
    on_loss: OnLoss,
) -> Changes:
    """Scan the source that the summary names, remember its files, and count them there."""
    [(source_id, old_request, old_files, old_settings)] = connection.execute(
        _FIND_OR_ADD, {"name": summary.source}
    )
    remembered = decode(old_files, SourceFiles).files
    new_request = encode(request.storable())
    stored = _stored_files(connection, source_id)
    whole = {path for path, unit in stored.items() if not unit.has_includes}
    with listing_of(request, on_loss) as listing:
        settings = f"{parser_version()} {listing.options.schema or ''}"
        is_same = (old_request, old_settings) == (new_request, settings)
        known = {
            file: remembered[printable(file)]
            for file in listing.digests
            if is_same and printable(file) in remembered
        }
        parts = partial(_stored_parts, connection, source_id)
        scan = scan_source(summary.source, listing, known, whole, parts, workers)
    files = {printable(file): facts for file, facts in scan.files.items()}
    if not is_same or files != remembered:
        connection.execute(
            _REMEMBER, [new_request, encode(SourceFiles(files)), settings, source_id]
        )

    store_fates(connection, source_id, scan.fates)
    _count_files(listing, scan, summary)
    if not summary.files:
        raise _nothing_to_read(request, summary)

    changed = {
        path: unit
        for path, unit in scan.units.items()
        if path not in stored or stored[path].differs_from(unit)
    }
    gone_paths = stored.keys() - scan.kept - scan.units.keys()
    gone = [each for path in gone_paths for each in stored[path].ids]
    earlier = decode(old_request, Request) if old_request else request
    history = Files(
        listing.root,
        [*map(Path, request.paths)],
        files,
        earlier.root(),
        [*map(Path, earlier.paths)],
        # What the user now excludes is no loss.
        {
            file: facts
            for file, facts in remembered.items()
            if not (request.exclude and listing.exclusions.matching(listing.root / file))
        },
    )
    digests = {file: facts.digest for file, facts in files.items()}
    encodings = {printable(file): listing.options_of(file).encoding for file in scan.files}
    at_hand = FilesAtHand(summary.source, listing.root, encodings, digests)
    [(control_rows,)] = connection.execute(_CONTROL_ROWS, [source_id])
    kept = decode(control_rows, ControlRows).tables
    has_new_rows = any(each.digest != digests.get(each.file) for each in kept)
    same_files = None
    if not old_settings.startswith(parser_version()):
        has_same_options = earlier._replace(paths=()) == request.storable()._replace(paths=())
        same_files = _same_files(history, scan.units, whole) if has_same_options else []
    return Changes(source_id, changed, gone, history, at_hand, has_new_rows, same_files)
