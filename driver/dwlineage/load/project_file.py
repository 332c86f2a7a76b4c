"""Read a `dwlineage.toml`: a repository's sources with their options, and its tags and rules."""

import os
import re
import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from dwlineage.dialects import dialect_named
from dwlineage.errors import LineageError, UnreadableError
from dwlineage.load.globs import checked_glob
from dwlineage.load.request import PROJECT_FILE, Request, connection_target, is_database, printable
from dwlineage.records import FileOptions, Flags, LayerRule, NamingRule, ProjectEntry, Rules, Tag
from dwlineage.scan.decode import read_text
from dwlineage.scan.encoding import checked_encoding

_T = TypeVar("_T")
_Text = Annotated[str, msgspec.Meta(min_length=1, pattern=r"\A[^\x00]*\Z")]
# A table whose keys are the user's is checked entry by entry, so that an error can name the key.
_Table = dict[str, Any]


class _Form(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class _Options(_Form, kw_only=True):
    dialect: _Text | None = None
    schema: _Text | list[_Text] = ""
    database: _Text | None = None
    encoding: _Text | None = None
    vars: _Table = {}
    connections: _Table = {}


class _Files(_Options):
    match: _Text


class _Source(_Options):
    paths: Annotated[list[_Text], msgspec.Meta(min_length=1)] | None = None
    exclude: list[_Text] = []
    files: list[_Table] = []


class _Naming(_Form):
    schema: _Text
    kind: Literal["table", "view", "column", "routine"]
    pattern: _Text


class _Rules(_Form):
    naming: list[_Table] = []
    layers: _Table = {}


class _Project(_Form):
    sources: _Table = {}
    connections: _Table = {}
    tags: _Table = {}
    rules: _Table = {}


def _below(key: str, name: str) -> str:
    written = name if re.fullmatch(r"[\w-]+", name) else f'"{name}"'
    return f"{key}.{written}" if key else written


def _checked(value: object, form: Any, key: str) -> Any:
    """The value in this form. An error starts with the whole key, as the file writes it."""
    try:
        return msgspec.convert(value, form)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
    if unknown := re.search(r"unknown field `(.*)`", cause, re.S):
        known = form.__struct_fields__
        near = get_close_matches(unknown[1].lower(), known, 1)
        advice = f"did you mean {near[0]}?" if near else f"the keys here are {', '.join(known)}"
        raise LineageError(f"{_below(key, unknown[1])}: no such key; {advice}")
    if missing := re.search(r"missing required field `(.*)`", cause):
        raise LineageError(f"{_below(key, missing[1])}: this key is missing")
    cause = cause.replace("`", "").replace("object", "table").replace(" | null", "")
    raise LineageError(f"{(key + place.rstrip('`')).lstrip('.')}: {cause[0].lower()}{cause[1:]}")


def _valid(check: Callable[[str], _T], value: str, key: str) -> _T:
    try:
        return check(value)
    except LineageError as error:
        raise LineageError(f"{key}: {error}") from None


def _connections(table: _Table, key: str) -> dict[str, str]:
    found = {}
    for name, value in table.items():
        place = _below(key, name)
        found[name.lower()] = _valid(connection_target, _checked(value, _Text, place), place)
    return found


def _variables(table: _Table, key: str) -> dict[str, str]:
    """TOML makes a table of a name with a dot, such as `params.day`."""
    found: dict[str, str] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            inner = _variables(value, _below(key, name))
            found |= {f"{name}.{rest}": text for rest, text in inner.items()}
        else:
            found[name] = str(_checked(value, str | int, _below(key, name)))
    return found


def _options(given: _Options, key: str) -> FileOptions:
    schema = given.schema if isinstance(given.schema, str) else ",".join(given.schema)
    return FileOptions(
        dialect=given.dialect and _valid(dialect_named, given.dialect, f"{key}.dialect").name,
        schema=schema or None,
        database=given.database,
        variables=_variables(given.vars, f"{key}.vars"),
        connections=_connections(given.connections, f"{key}.connections"),
        encoding=given.encoding and _valid(checked_encoding, given.encoding, f"{key}.encoding"),
    )


def _file_options(entry: _Table, key: str) -> FileOptions:
    files = _checked(entry, _Files, key)
    return _options(files, key)._replace(match=_valid(checked_glob, files.match, f"{key}.match"))


def _paths(folder: Path, written: list[str], key: str) -> tuple[str, ...]:
    if any(map(is_database, written)):
        raise LineageError(f"{key}: these are files and folders; load a database by its URL")
    paths = {os.path.normpath(folder / path.replace("\\", "/")): path for path in written}
    if not any(map(os.path.exists, paths)):  # One of several that is gone counts as a loss.
        raise LineageError(f"{key}: no such file or folder: {written[0]}")
    return tuple(sorted(paths))


def _request(folder: Path, entry: object, key: str, connections: dict[str, str]) -> Request:
    source = _checked(entry, _Source, key)
    request = Request(
        _paths(folder, source.paths or ["."], f"{key}.paths"),
        connections=connections,
        exclude=tuple(_valid(checked_glob, glob, f"{key}.exclude") for glob in source.exclude),
        files=tuple(
            _file_options(each, f"{key}.files[{place}]") for place, each in enumerate(source.files)
        ),
    )
    return request.overridden(_options(source, key))


def _lists(table: _Table, key: str) -> list[tuple[str, str]]:
    """Each key with each item of its list."""
    return [
        (_checked(name, _Text, _below(key, name)), item)
        for name, items in table.items()
        for item in _checked(items, list[_Text], _below(key, name))
    ]


def _rules(project: _Project) -> Rules:
    rules = _checked(project.rules, _Rules, "rules")
    naming = [
        _checked(each, _Naming, f"rules.naming[{place}]") for place, each in enumerate(rules.naming)
    ]
    return Rules(
        tuple(
            Tag(name.removeprefix("!").lower(), tag, cleared=name.startswith("!"))
            for tag, name in _lists(project.tags, "tags")
        ),
        tuple(NamingRule(each.schema, each.kind, each.pattern) for each in naming),
        tuple(LayerRule(*pair) for pair in _lists(rules.layers, "rules.layers")),
    )


def _requests(folder: Path, text: str, flags: Flags) -> dict[str, Request]:
    project = _checked(tomllib.loads(text), _Project, "")
    connections, rules = _connections(project.connections, "connections"), _rules(project)
    found = {}
    for name, entry in (project.sources or {"": {}}).items():
        key = _below("sources", name)
        if project.sources:
            _checked(name, _Text, key)
        request = _request(folder, entry, key, connections).flagged(flags)
        origin = ProjectEntry(str(folder), name, flags, rules)
        found[name or request.default_name()] = request._replace(project=origin)
    return found


def read_project(folder: Path, flags: Flags) -> dict[str, Request]:
    """By the sources' names. A file that lists no source stands for its whole folder."""
    path = folder / PROJECT_FILE
    try:
        return _requests(folder, read_text(path), flags)
    except RecursionError:
        raise LineageError(f"{printable(str(path))}: its values are nested too deeply") from None
    except (tomllib.TOMLDecodeError, UnreadableError, LineageError) as error:
        line = f":{error.line}" if isinstance(error, UnreadableError) and error.line else ""
        raise LineageError(f"{printable(str(path))}{line}: {error}") from None


def chosen(requests: dict[str, Request], name: str | None) -> dict[str, Request]:
    """What `--source` leaves of a file's sources. It renames a file's only source."""
    if name is None:
        return requests
    if name in requests:
        return {name: requests[name]}
    if len(requests) == 1:
        return dict.fromkeys([name], *requests.values())
    raise LineageError(f"{PROJECT_FILE} has no source {name}; it has: {', '.join(requests)}")


def reread(earlier: ProjectEntry) -> Request:
    """A stored source as its file has it now."""
    folder = Path(earlier.folder)
    for request in read_project(folder, earlier.flags).values():
        if request.project and request.project.source == earlier.source:
            return request
    raise LineageError(
        f"{printable(str(folder / PROJECT_FILE))} no longer has the source that was loaded as"
        f" {_below('sources', earlier.source)}; run dwlineage load on its folder"
    )


def as_checked_out(folder: Path, stored: dict[str, Request]) -> dict[str, Request]:
    """The sources of another checkout's file, with the names and flags they were loaded with."""
    origins = {name: request.project for name, request in stored.items() if request.project}
    found = {}
    for name, request in read_project(folder, Flags()).items():
        entry = request.project and request.project.source
        loaded = [each for each, origin in origins.items() if origin.source == entry]
        own = name if name in stored or not loaded else loaded[0]
        found[own] = read_project(folder, origins[own].flags)[name] if own in origins else request
    return found
