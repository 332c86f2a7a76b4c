"""What SQL that was not understood could write and read, judged by its words alone.

The text may be broken or in any language, so strings are read as code. In doubt a name counts.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from dwlineage.dialects import words

ANY = "%"  # as in LIKE: any part of a name, or all of it

_COMMENT_OR_STRING = re.compile(r"('[^']*')|--[^\n]*|/\*.*?\*/", re.S)
_HOLE = re.compile(r"\$\{[:@]*\w*\}")
_QUOTED = r"\[[^\]\n]{1,128}\]|\"[^\"\s]{1,128}(?: [^\"\s.]+){0,1}\"|`[^`\s]{1,256}`"
_PART = rf"(?:[\w@#$\0]+|{_QUOTED})"
_TOKEN = re.compile(rf"{_PART}(?:\.+{_PART})*|:=|\(\s*\*\s*\)|[(),;=*]")
_NO_QUOTES = str.maketrans("", "", '[]"`')
_WRITING = words("insert ins into update upd merge upsert create replace copy rename to swap")
_READING = words("from join using")
_FILLERS = words("""
    table view only if not exists or temp temporary volatile global local materialized overwrite
    ignore all first multiset with transient external unlogged""")
_CHANGING = words("insert ins update upd merge upsert create")
_WRITING_NOTHING_ELSE = _CHANGING | words("""
    select sel with delete del truncate drop alter set declare return if while raise print grant
    revoke analyze vacuum comment collect lock ( dbcc""")
_RUNNING = words("exec execute call perform")
_NO_TABLE_FOLLOWS = words("index statistics schema sequence role user database login unique")


@dataclass
class Reach:
    """The tables that some code could write, or those that it could read."""

    tables: set[str] = field(default_factory=set)  # patterns: `table` or `schema.table`
    columns: set[str] | None = field(default_factory=set)  # None: any of theirs

    def add(self, table: str, columns: set[str] | None) -> None:
        self.tables.add(".".join(table.split(".")[-2:]).lstrip("."))
        self.widen(columns)

    def widen(self, columns: set[str] | None) -> None:
        if columns is None or self.columns is None:
            self.columns = None
        else:
            self.columns |= columns


def tokens_of(text: str) -> list[str]:
    """Names in lower case and without quotes, and the marks that set them apart."""
    text = _HOLE.sub("\0", _COMMENT_OR_STRING.sub(lambda found: found[1] or " ", text))
    tokens = (each.translate(_NO_QUOTES) for each in _TOKEN.findall(text.lower()))
    return [re.sub("\0+", ANY, each) if "\0" in each else each for each in tokens]


def _is_name(token: str) -> bool:
    return token[:1] not in "(),;=*:" and not token.isdigit()


def _own_names(names: list[str]) -> set[str] | None:
    own = {each.rpartition(".")[2] for each in names}
    return None if any(ANY in each for each in own) else own


@dataclass
class Skim:
    written: Reach = field(default_factory=Reach)
    read: Reach = field(default_factory=Reach)
    assigned: set[str] = field(default_factory=set)  # names that it sets, if they are variables
    gives_rows: bool = False  # It may give a routine's result.

    def add_anything(self) -> None:
        self.written.add(ANY, None)
        self.read.add(ANY, None)
        self.gives_rows = True

    def add(self, text: str, is_sql: bool = True) -> None:
        tokens = tokens_of(text)
        if not tokens:
            return
        pairs = list(pairwise(["", *tokens]))
        if _runs_unknown_text(pairs):
            self.add_anything()
        targets = _after(_WRITING, tokens)
        sources = _after(_READING, tokens)
        self._add_reads(tokens, targets, sources)
        for place in targets:
            self._add_write(tokens, place, sources)
        self.assigned |= {name for name, mark in pairs if mark in ("=", ":=", "out", "output")}
        is_assignment = ":=" in tokens[:2]
        is_known = is_sql and (tokens[0] in _WRITING_NOTHING_ELSE or is_assignment)
        if not is_known or _RUNNING.intersection(tokens):
            for name in filter(_is_name, tokens):
                if name != ANY and name[0] != "@":  # A call writes @name only with OUTPUT.
                    self.written.add(name, None)
            self.read.widen(None)
        self.gives_rows |= tokens[0] not in _CHANGING

    def _add_reads(self, tokens: list[str], targets: list[int], sources: list[int]) -> None:
        tables = {*targets, *sources}
        others = [it for place, it in enumerate(tokens) if _is_name(it) and place not in tables]
        self.read.widen(None if "*" in tokens else _own_names(others))
        for name in [*(tokens[place] for place in sources), *(it for it in others if it != ANY)]:
            self.read.add(name, set())
        if ANY in others and targets and not sources and not {"values", "set"} & {*tokens}:
            self.read.add(ANY, None)  # The hole may be the whole query.

    def _add_write(self, tokens: list[str], place: int, sources: list[int]) -> None:
        name, rest = tokens[place], tokens[place + 1 :]
        if tokens[place - 1] not in ("update", "upd"):
            listed = list(takewhile(lambda token: token != ")", rest))
            is_list = listed[:1] == ["("] and not {"select", "like"} & {*listed}
            is_list = is_list and tokens[0] != "create" and "update" not in rest
            self.written.add(name, _own_names([*filter(_is_name, listed)]) if is_list else None)
            self.assigned.update(takewhile(lambda token: token not in _READING, [name, *rest[:99]]))
            return
        pairs = list(pairwise(rest))
        named = [name for name, mark in pairs if mark == "=" and _is_name(name)]
        is_plain = not {(")", "="), ("set", ANY), (",", ANY)}.intersection(pairs)
        columns = _own_names(named) if is_plain and named else None
        self.written.add(name, columns)
        self.read.add(name, set())
        # An alias or a CTE stands for the table, and in MySQL each table of a join may be set.
        is_joined = {"join", ","}.intersection(takewhile(lambda token: token != "set", rest))
        for source in sources if is_joined or tokens.count(name) > 1 else ():
            self.written.add(tokens[source], columns)


def _after(keywords: frozenset[str], tokens: list[str]) -> list[int]:
    """The places of the names that follow one of these words."""
    places, is_expected = [], False
    for place, token in enumerate(tokens):
        if token in keywords:
            is_expected = True
        elif is_expected and token not in _FILLERS:
            is_expected = False
            if _is_name(token) and token not in _NO_TABLE_FOLLOWS | {"set", "values"}:
                places.append(place)
    return places


def _runs_unknown_text(pairs: list[tuple[str, str]]) -> bool:
    starts = {("", ANY), (";", ANY), ("begin", ANY), ("execute", "immediate")}
    return any(
        pair in starts
        or (pair[0] in _RUNNING and (pair[1] in ("(", ANY) or pair[1].endswith("sp_executesql")))
        for pair in pairs
    )
