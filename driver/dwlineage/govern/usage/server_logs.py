"""PostgreSQL's csvlog and jsonlog."""

import codecs
import csv
import io
import json
import re
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import cast

from dwlineage.errors import UnreadableError
from dwlineage.govern.usage.events import MAX_QUERY, TOO_LONG, Event, Reading
from dwlineage.govern.usage.times import Clock
from dwlineage.scan.decode import opened, read_head
from dwlineage.scan.sheets import MAX_LINE

# Line, time, user, database, session, SQL state, message, detail, failed query, application.
Record = tuple[int, str, str, str, str, str, str, str, str, str]

_CELL = r'(?:"[^"\n]*"|[^,"\n]*)'
_CSV_START = re.compile(
    rf"\d{{4}}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?(?: ?[A-Z+-][\w:]*)?,{_CELL},{_CELL},\d*,{_CELL},"
    rf'"?[\w.]*"?,\d*,(?:{_CELL},){{4}}"?[A-Z]\w+"?,'
)
_SECONDS = re.compile(r"(.{17})(\d\d(?:\.\d+)?)(.*)")
_JSON_START = '{"timestamp":'
_JSON_KEYS = (
    "user",
    "dbname",
    "session_id",
    "state_code",
    "message",
    "detail",
    "statement",
    "application_name",
)
_STATEMENT = re.compile(r"(?:duration: [\d.]+ ms +)?(?:statement|execute (?!fetch from )[^:]*): ")
_CUT = "the line is cut off or damaged"
_MAX_SESSIONS = 10_000
_MAX_DAMAGED = 100_000  # lines that are held to be looked through together


def _lines(path: Path, reading: Reading) -> Generator[str]:
    line = 0
    with opened(path) as start:
        has_mark = start.read(3) == codecs.BOM_UTF8
    encoding = "utf-8-sig" if has_mark else reading.encoding or "utf-8"
    with io.TextIOWrapper(opened(path), encoding, "replace") as stream:
        try:
            for line, text in enumerate(iter(lambda: stream.readline(MAX_LINE), ""), 1):
                if len(text) == MAX_LINE:
                    raise UnreadableError(f"the line is longer than {MAX_LINE >> 20} MiB", line)
                yield text
        except (EOFError, zlib.error):
            reading.lose(line + 1, "the packed file is cut off or damaged, so the rest is not read")


def _record(line: int, row: list[str]) -> Record:
    return line, row[0], row[1], row[2], row[5], row[12], row[13], row[14], row[19], row[22]


def _is_whole(row: list[str]) -> bool:
    """23 fields before PostgreSQL 13, and 26 from 14 on. A cut one runs into the next record."""
    time = row[0] if 23 <= len(row) <= 28 else ""
    return time[16:17] == ":" and len(time) < 36 and row[11].isupper()


def _recovered(lines: list[str], first: int, reading: Reading) -> Iterator[Record]:
    """A record that is cut off inside quotes swallows what follows, so look for starts in it."""
    text = "".join(lines)
    starts = sorted({0, *(found.start() for found in _CSV_START.finditer(text))})
    line = first
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        part = text[start:end]
        row: list[str] = []
        with suppress(csv.Error):
            row = next(csv.reader([part]), []) if part.count('"') % 2 == 0 else []
        if len(row) >= 23 and _CSV_START.match(part):
            yield _record(line, row)
        elif part.strip() and not part.startswith("log_time"):
            reading.lose(line, _CUT, part)
        line += part.count("\n")


def _csv_records(path: Path, reading: Reading) -> Iterator[Record]:
    held: list[str] = []  # the lines of the record that is being read
    damaged: list[str] = []

    def kept(lines: Iterable[str]) -> Iterator[str]:
        for text in lines:
            held.append(text)
            yield text

    csv.field_size_limit(MAX_LINE)
    line = 1
    with closing(_lines(path, reading)) as lines:
        reader = csv.reader(kept(lines), strict=True)
        while True:
            try:
                row = next(reader)
            except StopIteration:
                break
            except csv.Error:
                row = []
            is_whole = _is_whole(row)
            if damaged and (is_whole or len(damaged) > _MAX_DAMAGED):
                yield from _recovered(damaged, line - len(damaged), reading)
                damaged.clear()
            if is_whole:
                yield _record(line, row)
            else:
                damaged += held
            line += len(held)
            held.clear()
    yield from _recovered(damaged, line - len(damaged), reading)


def _json_records(path: Path, reading: Reading) -> Iterator[Record]:
    with closing(_lines(path, reading)) as lines:
        for line, text in enumerate(lines, 1):
            # After a crash the next record follows on the same line. In a string, " is escaped.
            start = max(text.rfind(_JSON_START), 0)
            try:
                entry = json.loads(text[start:])
                fields = [entry["timestamp"], *(entry.get(key) or "" for key in _JSON_KEYS)]
                "".join(fields)  # They must all be strings.
            except (ValueError, TypeError, KeyError, RecursionError):
                if text.strip():
                    reading.lose(line, _CUT, text)
                continue
            if text[:start].strip():
                reading.lose(line, _CUT, text[:start])
            yield cast(Record, (line, *fields))


def _events(records: Iterator[Record], clock: Clock, reading: Reading) -> Iterator[Event]:
    running: dict[str, Event] = {}  # by session
    minute, minute_began = "", 0
    for (
        line,
        time,
        user,
        database,
        session,
        state,
        message,
        detail,
        culprit,
        application,
    ) in records:
        if state[:2] not in ("00", "01", "02", ""):
            # log_statement logs a query before it runs, and its error afterwards.
            if failed := running.pop(session, None):
                *_, query, _ = failed
                if query.strip() == culprit.strip():
                    yield (*failed[:-1], -1)
            continue
        found = _STATEMENT.match(message)
        if not found:
            continue
        is_prepared = detail.startswith("prepare: ")
        query = detail.removeprefix("prepare: ") if is_prepared else message[found.end() :]
        try:
            if len(query) > MAX_QUERY:
                raise ValueError(TOO_LONG)
            parts = _SECONDS.match(time)
            if not parts:
                raise ValueError("the time cannot be read")
            if (key := f"{parts[1]}00{parts[3]}") != minute:
                minute, minute_began = key, clock.microseconds(key)
            at = minute_began + round(float(parts[2]) * 1e6)
        except ValueError as error:
            reading.lose(line, str(error), query)
            continue
        event = line, at, user, application, database, "", session, query, 1
        if len(running) > _MAX_SESSIONS:
            running.clear()
        running[session] = event
        yield event


def read_server_log(path: Path, clock: Clock, reading: Reading) -> Iterator[Event] | None:
    """None if the file is no such log."""
    head = read_head(path, reading.encoding) or ""
    if _CSV_START.search(head):
        return _events(_csv_records(path, reading), clock, reading)
    if re.search(r'(?m)^[ \t]*\{.*"timestamp":\s*"', head):
        return _events(_json_records(path, reading), clock, reading)
    return None
