"""Make the places that a stage reads and writes, and the values that it gives its fields."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence

from dwlineage.functions import AGGREGATES
from dwlineage.model import ONE_CONSTANT, Kind, Role, Tally
from dwlineage.records import Connection, Place, Use, Value
from dwlineage.scan.secrets import without_secrets

_NAME_PART = re.compile(
    r'\[((?:[^\]]|\]\])*)\]|"((?:[^"]|"")*)"|`([^`]*)`|((?:\$\{[^}]*\}|[^.])+)|(?<=\.)(?=\.)'
)
_QUERY = re.compile(r"(?is)(?:\s|\(|--[^\n]*+|/\*.*?\*/)*+(?:select|with|from|values)\b")
_WRITE = re.compile(
    r"(?i)\b(?:insert\s+(?:into|overwrite)|merge\s+into|delete\s+from|update\s+\S+\s+set)\b"
)


def field(alias: str, name: str, line: int = 0) -> Value:
    """A copy of a field of a stream or input."""
    return Value(name, line, (Use(alias, name),))


def constant(text: str, line: int = 0) -> Value:
    """A value that comes from no data: a literal, a parameter, a sequence, the time."""
    return Value(without_secrets(text) or "''", line, (), ONE_CONSTANT)


def lost(text: str, line: int = 0) -> Value:
    """A value whose sources cannot be told. The columns that it alone fills are reported."""
    return Value(without_secrets(text), line, (), ONE_CONSTANT, True)


def as_role(value: Value, role: Role) -> Value:
    return value._replace(uses=tuple(use._replace(role=use.role or role) for use in value.uses))


def with_role(values: Sequence[Value], places: Container[int], role: Role) -> list[Value]:
    """The arguments of a call, of which those at these places have a role."""
    return [as_role(each, role) if place in places else each for place, each in enumerate(values)]


def combined(
    parts: Sequence[Value], text: str, line: int = 0, function: str = "", kind: Kind | None = None
) -> Value:
    """One value made of several, by a function if one is named."""
    name = function.lower()
    if kind is None:
        is_copy = len(parts) == 1 and not name
        kind = Kind.AGGREGATE if name in AGGREGATES else Kind.COPY if is_copy else Kind.DERIVED
    named = (name,) if name else ()
    uses = tuple(
        use._replace(kind=max(use.kind, kind), through=named + use.through)
        for part in parts
        for use in part.uses
    )
    tally = Tally(
        columns=sum(part.tally.columns for part in parts),
        constants=sum(part.tally.constants for part in parts),
        predicates=sum(part.tally.predicates for part in parts),
        functions=named + tuple(each for part in parts for each in part.tally.functions),
    )
    return Value(without_secrets(text), line, uses, tally, any(part.is_lost for part in parts))


def guessed(candidates: Sequence[Value], text: str, line: int = 0) -> Value:
    """A copy of one of these, and nothing tells which."""
    uses = tuple(use._replace(is_guessed=True) for each in candidates for use in each.uses)
    return Value(without_secrets(text), line, uses) if uses else lost(text, line)


def applied(function: str, *arguments: Value, line: int = 0, kind: Kind | None = None) -> Value:
    """What a step does without an expression of its own, shown as a call: sum(amount)."""
    text = f"{function}({', '.join(each.text for each in arguments)})"
    return combined(arguments, text, line, function, kind)


def name_parts(written: str) -> tuple[str, ...]:
    """`[dw].[a b]` is dw and a b. An omitted part, as in `db..t`, is empty."""
    parts = (found[found.lastindex or 0] for found in _NAME_PART.finditer(written.strip()))
    return tuple(part.replace("]]", "]").replace('""', '"').strip() for part in parts)


def stream(name: str) -> Place:
    return Place("stream", (name,))


def table(
    connection: Connection | None, name: str | Sequence[str], columns: Iterable[str] = ()
) -> Place:
    """A name as it is written in SQL, or its parts. An unknown part is written `${name}`."""
    parts = name_parts(name) if isinstance(name, str) else tuple(name)
    while len(parts) > 1 and not parts[0]:
        parts = parts[1:]
    return Place("table", parts or ("${table}",), connection, tuple(columns))


def file(path: str) -> Place:
    """A file whose fields the package names, which become its columns."""
    return Place("file", (without_secrets(f"{path} ".replace("\\", "/")).strip(),))


def is_query(sql: str) -> bool:
    """Whether it only gives rows."""
    return bool(_QUERY.match(sql)) and not _WRITE.search(sql)


def query(
    connection: Connection | None,
    text: str,
    line: int,
    *,
    columns: Iterable[str] = (),
    binds: Sequence[Value] | Mapping[str, Value] = (),
    spliced: Mapping[str, Value] | None = None,
    on_one_line: bool = False,
) -> Place:
    """SQL, with the rows that it gives. `columns` renames the first of them, by position.

    `binds` are the values of its `?` marks in order, or of parameters by name: `:p` in any
    dialect, or T-SQL's `@p`. `spliced` are more by name, for values that were written into the
    text. SQL in an XML attribute is `on_one_line` of the file, whatever breaks it has.
    """
    named = binds.items() if isinstance(binds, Mapping) else (("?", each) for each in binds)
    lines = line, line + (0 if on_one_line else text.count("\n"))
    given = (*named, *(spliced or {}).items())
    return Place("sql", (without_secrets(text),), connection, tuple(columns), given, lines)
