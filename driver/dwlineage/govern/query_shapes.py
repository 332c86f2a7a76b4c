"""The shape of a query: its text without literals and comments. Shapes are what is stored."""

import re
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import NamedTuple

import psycopg

from dwlineage.catalog.names import number
from dwlineage.dialects import Dialect
from dwlineage.govern.remote_calls import unwrapped
from dwlineage.load.workers import Workers
from dwlineage.scan.lexer import UNCLOSED, mask, unquote
from dwlineage.scan.secrets import without_secrets

MAX_REMEMBERED = 1 << 24  # characters of the queries whose shapes are kept at hand

_VALUE = re.compile(
    r"(?P<string>(?:'[_\n]*'\s*?)*'[_\n]*'|(?<![\w$])\$\d+|%s\b|%\(\w+\)s"
    r"|(?<![\w)\]\"'] )\?(?![|&])|\?(?!\s*['|&]))"
    r"|(?P<number>(?<![\w$#@:])\.?\d(?:[\d.]*(?:e[-+]?\d+)?|x[\da-f]+|[\d_]*)(?:bd|[lsyd])?(?![\w$]))"
    r"|(?P<name>\"[_\n]*\")|(?P<blank>\s+)"
)
_ONE = r"-?(?:'\?'|1|null|true|false)(?:::\w+)?"
_LIST = re.compile(rf"(?i)(\bin ?\(|\barray\[) ?{_ONE}(?: ?, ?{_ONE})*+ ?(?=[)\]])")
_ROWS = re.compile(
    rf"(?i)(\( ?{_ONE}(?: ?, ?{_ONE})*+ ?\))(?: ?, ?\( ?{_ONE}(?: ?, ?{_ONE})*+ ?\))++"
)
# A session's temporary table is filled by one query and read by the next, so it goes by name.
_TEMPORARY = re.compile(r"(?i)\b(create|into) (?:(?:global|local) )?(?:temp|temporary|volatile) ")

# Splitting on this drops plain strings, numbers and comments, ten times faster than the lexer.
# Its group keeps quoted names, and all the rest of the text after anything less plain.
_PLAIN_LITERAL = re.compile(
    r"""[0-9'"`\[/\-$#](?<![\w$#@:][0-9])(?:(?<=[0-9])[0-9.]*(?![\w.$])|(?<=')(?<![qQ].)[^'\\]*'"""
    r"""|(?<=/)\*(?!!)[^*]*\*/|((?<=")[^"\\]*"|(?<=`)[^`]*`|(?<=\[)[^\]'"]*\]|(?<=-)-[^'"\n]*\n"""
    r"""|(?:(?<=(['"`\[#]))|(?<=/)\*|(?<=-)-|(?<=\$)(?<!\w.)\D)(?s:.*)))"""
)

# In a query with one of these, a string may be code or a name.
_RUNS_TEXT = re.compile(
    r"(?i)\bexec(?:ute)?\s*(?:\(|immediate\b)|\bsp_executesql\b|(?:\A|;)\s*do\s"
    r"|\b(?:identifier|crosstab\d?|dblink\w*|openquery|query_to_xml)\s*\(|\btable\s*\(\s*'"
    r"|\bset_config\b|\bsearch_path\b|\b(?:set|use)\s+(?:schema|catalog|database)\b"
)
_DO = re.compile(r"(?:\A|;)\s*do\s+(?:language\s+\w+\s+)?")
_BEFORE_A_NAME = re.compile(
    r"(?i)(?:\bsearch_path\s*(?:to|=)[^;]*|\b(?:identifier|table)\s*\("
    r"|\b(?:set|use) +(?:schema|catalog|database)|\bset_config\s*\(\s*'search_path'\s*,)\s*\Z"
)
_LOOKS_LIKE_SQL = re.compile(
    r"(?i)[\s(]*(?:select|with|insert|update|delete|merge|call|exec|execute|begin|declare|create"
    r"|truncate|from|join|where|union)\b"
)
_LOOK_BACK = 200  # characters before a string that may tell what it is
_DOTTED = re.compile(r'[\w$#"`\[\].]+')
_WORD = re.compile(r"[\w$#]+")


def names_in(text: str, names: Set[str]) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word in names]


def _stand_in(written: str, before: str, dialect: Dialect, names: Set[str]) -> str:
    """For a string in a query that runs text: its code and its names, but none of its data."""
    value = unquote(written, dialect)
    named = names_in(value, names)
    if _BEFORE_A_NAME.search(before) or value == "search_path":
        kept = value
    elif _LOOKS_LIKE_SQL.match(value) and (named or re.search(r"(?i)\b(?:from|into)\s", value)):
        kept = f" {shape_of(value, dialect, names)}{' ' * value[-1].isspace()}"
    elif named and _DOTTED.fullmatch(value) and _WORD.findall(value.lower())[-1] in names:
        kept = value
    else:
        kept = " ".join(["?", *named])
    return "'" + kept.replace("'", "\\'" if dialect.backslash_escapes else "''") + "'"


def shape_of(
    query: str, dialect: Dialect, names: Set[str] = frozenset(), is_block: bool = False
) -> str:
    """`names` are those of the loaded tables and routines, which are no data."""
    query = query.replace("\0", " ")
    masked = mask(query, dialect).partition(UNCLOSED)[0]  # A log may have cut it inside a string.
    runs_text = _RUNS_TEXT.search(masked) or (is_block and re.search(r"\bexecute\b", masked))
    blocks = {found.end() for found in _DO.finditer(masked)} if runs_text else ()
    parts, done = [], 0
    for found in _VALUE.finditer(masked):
        start, written = found.start(), query[found.start() : found.end()]
        stand_in = {"string": "'?'", "number": "1", "name": written, "blank": " "}
        if runs_text and found[0][0] == "'":
            before = query[max(start - _LOOK_BACK, 0) : start]
            stand_in["string"] = (
                f"$$ {shape_of(unquote(written, dialect), dialect, names, is_block=True)}$$"
                if start in blocks
                else _stand_in(written, before, dialect, names)
            )
        parts += [query[done:start], stand_in[found.lastgroup or ""]]
        done = found.end()
    text = "".join([*parts, query[done : len(masked)]]).strip().removesuffix(";")
    if named := names_in(query[len(masked) :], names):
        text += f" '{' '.join(named)}"  # It stays unclosed, and so is listed as not understood.
    text = _ROWS.sub(r"\1", _LIST.sub(r"\1'?'", text))
    return without_secrets(_TEMPORARY.sub(r"\1 ", text)).encode(errors="replace").decode()


class Context(NamedTuple):
    """What the names in queries are resolved with."""

    dialect: str
    database: str | None = None
    schema: str | None = None  # the search path
    is_sure: bool = False  # The server is known to have had that path, and not just by default.


class Shape(NamedTuple):
    """A row of `lineage_store.shape`."""

    id: int
    text: str
    context: Context
    file: str
    line: int


class Shapes:
    """Gives each query the id of its shape, and keeps the new shapes until they are stored."""

    def __init__(self, names: Set[str]) -> None:
        self._names = names
        self._texts: dict[str, dict[object, str]] = {}  # by dialect and quick key
        self._ids: dict[tuple[str, Context], int] = {}
        self._new: dict[int, Shape] = {}
        self._size = 0

    def texts_of(self, queries: Sequence[str], dialect: Dialect) -> list[str]:
        if self._size > MAX_REMEMBERED:
            self._texts, self._ids, self._size = {}, {}, 0
        if dialect.calls_by_exec:
            queries = list(map(unwrapped, queries))
        known = self._texts.setdefault(dialect.name, {})
        keys = list(map(tuple, map(_PLAIN_LITERAL.split, queries)))
        with suppress(KeyError):
            return list(map(known.__getitem__, keys))
        texts = []
        for key, query in zip(keys, queries, strict=True):
            text = known.get(key) or known.get(query)
            if text is None:
                text = shape_of(query, dialect, self._names)
                # The quick key has none of the strings, which here may matter.
                known[query if _RUNS_TEXT.search(text) else key] = text
                self._size += len(query) + 200
            texts.append(text)
        return texts

    def ids_of(
        self, texts: Sequence[str], contexts: Sequence[Context], file: str, lines: Sequence[int]
    ) -> list[int]:
        keys = list(zip(texts, contexts, strict=True))
        with suppress(KeyError):
            return list(map(self._ids.__getitem__, keys))
        for (text, context), line in zip(keys, lines, strict=True):
            if (text, context) not in self._ids:
                self._ids[text, context] = key = number(text, *map(str, context))
                self._new.setdefault(key, Shape(key, text, context, file, line))
        return list(map(self._ids.__getitem__, keys))

    def store(self, connection: psycopg.Connection) -> None:
        connection.cursor().executemany(
            "INSERT INTO lineage_store.shape"
            " (id, text, dialect, database_name, search_path, is_path_sure, file, line)"
            " VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (id) DO NOTHING",
            [(it.id, it.text, *it.context, it.file, it.line) for it in self._new.values()],
        )
        self._new.clear()


def loaded_names(connection: psycopg.Connection, *kinds: str) -> frozenset[str]:
    """The last part of each, in lower case."""
    query = "SELECT DISTINCT own_name FROM lineage_store.named_node WHERE kind = ANY (%s)"
    return frozenset(name for (name,) in connection.execute(query, [list(kinds)]))


def usual_dialect(connection: psycopg.Connection) -> str:
    """That of most loaded files."""
    [(name,)] = connection.execute("SELECT lineage_store.usual_dialect()")
    return name or "postgres"


def publish_shapes(connection: psycopg.Connection) -> None:
    """Resolve the shapes that are new, and derive again all that rests on shapes."""
    from dwlineage.load.logged_queries import resolve_shapes  # It imports sqlglot.

    resolve_shapes(connection, Workers(connection.fileno()))
    connection.execute("CALL lineage_store.publish_shapes()")
    connection.execute("CALL lineage_store.publish_schedule()")
