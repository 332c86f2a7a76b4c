"""Follow each session's database and search path through a log, as its server did."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import Literal, NamedTuple

from dwlineage.dialects import DIALECTS, Dialect
from dwlineage.govern.query_shapes import Context
from dwlineage.govern.usage.events import Event
from dwlineage.model import Use
from dwlineage.parse.pieces import parse_text
from dwlineage.parse.span import Text
from dwlineage.parse.walking import steps_in
from dwlineage.scan.lexer import mask

MAX_SESSIONS = 100_000  # that have left their defaults; the oldest is then forgotten

_USER = "$user"
_USER_AS_A_NAME = "dwlineage_session_user"  # The parser leaves "$user" out of a path.
_SETTING = (
    r"(?P<local>set local (?:search_path|schema)\b|select (?:\w+\.)?set_config ?\([^;]*\btrue\b)"
    r"|(?P<set>set (?:session )?(?:search_path|schema)\b|select (?:\w+\.)?set_config\b)"
    r"|(?P<use>alter session set current_schema\b|(?:set (?:session )?)?database\b"
    r"|set (?:catalog|current[ _]s\w+)\b)"
)
_STATEMENT = re.compile(
    rf"(?:\A|;)\s*(?:{_SETTING}|(?P<reset>reset (?:search_path|all)\b|discard all\b)"
    r"|(?P<begin>(?:begin|start transaction)\b)|(?P<commit>(?:commit|end)\b)"
    r"|(?P<rollback>(?:rollback|abort)\b(?!(?: work| transaction)? to\b)))[^;]*"
    r"|(?<![\w@#.(])(?P<database>use (?!(?:index|key|hint|plan)\b)"
    r"(?:schema |database |catalog )?\S+)"
)
_CUE = re.compile(r"(?i)search_path|schema|sqlid|catalog|database|\buse\b")


class _Change(NamedTuple):
    verb: Literal["use", "set", "local", "begin", "commit", "rollback"]
    database: str | None = None  # None: it stays
    path: tuple[str, ...] | None = None  # empty: the default


class _Choice(NamedTuple):
    """What a session has chosen for itself."""

    database: str | None = None
    path: tuple[str, ...] = ()
    is_sure: bool = True

    def after(self, change: _Change) -> "_Choice":
        path = self.path if change.path is None else change.path
        return _Choice(change.database or self.database, path)


class _Session(NamedTuple):
    now: _Choice = _Choice()
    on_commit: _Choice = _Choice()
    on_rollback: _Choice = _Choice()
    has_begun: bool = False  # A BEGIN is seen only after the session has first chosen something.
    has_failed: bool = False  # A COMMIT then rolls back.
    since: int = 0  # the time of its last change

    def after(self, change: _Change) -> "_Session":
        match change.verb:
            case "local":
                return self._replace(now=self.now.after(change))
            case "set":
                return self._replace(now=self.now.after(change), on_commit=self.now.after(change))
            case "use":
                chosen = self.now.after(change)
            case "begin":
                return _Session(self.on_commit, self.on_commit, self.on_commit, has_begun=True)
            case "commit" if not self.has_failed:
                chosen = self.on_commit
            case _ if self.has_begun or self.on_rollback == self.on_commit:
                chosen = self.on_rollback
            case _:  # Its SET is undone, unless no transaction was open.
                chosen = self.on_rollback._replace(is_sure=False)
        return _Session(chosen, chosen, chosen)


def _uses(statement: str, dialect: Dialect) -> Iterator[Use]:
    named = re.sub(r'"?\$user\b"?', _USER_AS_A_NAME, statement.lstrip("; "))
    for step in steps_in(parse_text(Text(named, dialect, "", 1))):
        if isinstance(step.action, Use):
            yield step.action


@lru_cache(maxsize=1 << 14)
def _changes_in(shape: str, dialect: Dialect) -> tuple[_Change, ...]:
    changes = []
    for found in _STATEMENT.finditer(mask(shape, dialect)):
        match found.lastgroup:
            case "begin" | "commit" | "rollback" as verb:
                changes.append(_Change(verb))
            case "reset":
                changes.append(_Change("set", path=()))
            case "set" | "local" as verb:
                uses = _uses(shape[slice(*found.span())], dialect)
                changes += [_Change(verb, use.database, use.path) for use in uses]
            case _:
                uses = _uses(shape[slice(*found.span())], dialect)
                changes += [_Change("use", use.database, use.path) for use in uses]
    return tuple(changes)


@lru_cache(maxsize=1 << 14)
def _may_choose(shape: str) -> bool:
    return _CUE.search(shape) is not None


class Sessions:
    """They last from one log to the next, as a session outlives the rotation of its log."""

    def __init__(self, schemas: Set[str]) -> None:
        self._schemas = schemas
        self._open: dict[tuple[str, ...], _Session] = {}
        self._before_last: dict[tuple[str, ...], tuple[str, _Session]] = {}  # with that query
        self._contexts: dict[tuple[Context, str, str, str, _Choice | None], Context] = {}

    def contexts(self, events: list[Event], shapes: Sequence[str], usual: Context) -> list[Context]:
        """That in which each event starts. `usual` has what the user gave."""
        if len(self._contexts) > MAX_SESSIONS:
            self._contexts.clear()
        found, known, dialect = [], self._contexts, DIALECTS[usual.dialect]
        is_idle = not self._open and not any(map(_may_choose, set(shapes)))
        for event, shape in zip(events, shapes, strict=True):
            chosen = None if is_idle else self._follow(event, shape, dialect)
            _, _, user, _, database, schema, _, _, _ = event
            key = usual, user, database, schema, chosen
            found.append(known.get(key) or known.setdefault(key, self._context(*key)))
        return found

    def _follow(self, event: Event, shape: str, dialect: Dialect) -> _Choice | None:
        """What the session had chosen before this event."""
        _, time, user, application, _, _, session_id, _, calls = event
        key = user, session_id or application
        if calls < 0 and (last := self._before_last.pop(key, None)) and last[0] == shape:
            self._open[key] = last[1]
        session = self._open.get(key)
        if session is None and not _may_choose(shape):
            return None
        if session is None or time < session.since:  # The log is not in the order of time.
            session = _Session()
        self._before_last.pop(key, None)
        if calls < 0:
            self._keep(key, session._replace(has_failed=True))
        elif calls and (changes := _changes_in(shape, dialect)):
            self._before_last[key], changed = (shape, session), session
            for change in changes:
                changed = changed.after(change)
            self._keep(key, changed._replace(since=time))
        # With no id, two sessions of one user cannot be told apart.
        return session.now if session_id else session.now._replace(is_sure=False)

    def _keep(self, key: tuple[str, ...], session: _Session) -> None:
        self._open.pop(key, None)
        self._open[key] = session
        if len(self._open) > MAX_SESSIONS:
            for oldest in list(self._open)[: MAX_SESSIONS // 2]:
                del self._open[oldest]
                self._before_last.pop(oldest, None)

    def _context(
        self, usual: Context, user: str, database: str, schema: str, chosen: _Choice | None
    ) -> Context:
        """What the log's row says holds over what the session chose, and that over the defaults."""
        dialect, chosen = DIALECTS[usual.dialect], chosen or _Choice()
        if not dialect.has_databases:
            database, schema = "", schema or ("" if dialect.users_are_schemas else database)
        if schema:
            # SQL Server's audit gives the schema of one of the objects, and not the user's.
            path, is_sure = [schema, dialect.default_schema], not dialect.calls_by_exec
        elif chosen.path:
            path, is_sure = list(chosen.path), chosen.is_sure
        elif usual.schema:
            path, is_sure = usual.schema.split(","), chosen.is_sure
        else:
            path = [_USER] * dialect.looks_in_users_schema + [dialect.default_schema]
            is_sure = False
        own = [user.lower()] if user.lower() in self._schemas else []
        schemas = [it for each in path for it in (own if _is_user(each) else [each])]
        database = database or chosen.database or usual.database or ""
        return Context(usual.dialect, database or None, ",".join(schemas) or None, is_sure)


def _is_user(schema: str) -> bool:
    return schema.strip('" ') in (_USER, _USER_AS_A_NAME)
