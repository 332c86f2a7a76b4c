"""Values that a program has fetched from rows, and pastes into the text of SQL.

Such a value is a hole that carries the numbers of its fetches: `${latest__fetch3}`. Where the hole
stands for a value, a subquery takes its place, so `day > '${latest__fetch3}'` becomes
`day > (SELECT * FROM frame_7)`. A hole in a name stays, and the resolver reports it.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dwlineage.dialects import DIALECTS, Dialect, words
from dwlineage.parse.pieces import syntax_error
from dwlineage.records import Piece
from dwlineage.scan.lexer import mask
from dwlineage.scanners.scripts.python.values import FETCH_MARK, fetches_in, without_fetches
from dwlineage.strings.built import HOLE

# Gives the subquery of a fetch, or None if what it has fetched is not known.
Subquery = Callable[[int], str | None]

_FETCHED = re.compile(r"(?i)(\$\{\w+?(?:__fetch\d+)+\})")
_MOVES_ROWS = re.compile(r"\b(?:select|insert|update|delete|merge|call|exec|execute)\b")
# In the mask: a string with its type, or else a word.
_TERM = re.compile(r"""(?:\b(?:date|timestamp)\s*|\bn)?(?P<string>'[_\n]*'|"[_\n]*")|[\w.]+""")
_OPERATORS = words("= < > + - * / % | between then else when like ilike rlike limit")
_BEFORE_EXPRESSION = words("select distinct by where and or on having not case , (")
# What goes before a value that follows no operator: a list of values, or BETWEEN's first bound.
_BEFORE_VALUE = re.compile(
    r"(?s)\b(?:values|in|call\s+[^\s(]+)\s*\((?!.*\b(?:select|from|where|and|or)\b)"
    r"|\bbetween\s+(?:(?:date|timestamp)\s*)?\S+\s+and$"
)
_ALIAS = re.compile(r"\s+as\b")
_LOOK_BACK = 2_000  # characters


class _Place(NamedTuple):
    """A string or a bare hole with fetched values, where an expression may stand."""

    start: int
    end: int
    quote: str
    inside: str
    is_value: bool  # Otherwise it may as well be the name of a column, or some code.
    has_alias: bool


def _places(text: str, dialect: Dialect) -> Iterator[_Place]:
    code = mask(HOLE.sub(lambda found: "z" * len(found[0]), text), dialect)
    for term in _TERM.finditer(code) if _MOVES_ROWS.search(code) else ():
        written = text[slice(*term.span("string" if term["string"] else 0))]
        quote = written[0] if term["string"] else ""
        is_string = quote and quote not in dialect.name_quotes and _FETCHED.search(written)
        if not (is_string or _FETCHED.fullmatch(written)):
            continue
        before = code[max(term.start() - _LOOK_BACK, 0) : term.start()].rstrip()
        last = "".join(re.findall(r"\w+$|\S$", before[-40:]))
        if last in _OPERATORS | _BEFORE_EXPRESSION:
            is_value = bool(quote or last in _OPERATORS or _BEFORE_VALUE.search(before))
            inside, has_alias = written[1:-1] if quote else written, _ALIAS.match(code, term.end())
            yield _Place(*term.span(), quote, inside, is_value, bool(has_alias))


def _expression(place: _Place, subquery: Subquery) -> str | None:
    """None if one of its fetches is not known."""
    parts: list[str | None] = []
    for part in filter(None, _FETCHED.split(place.inside)):
        parts += [*map(subquery, fetches_in(part))] or [place.quote + part + place.quote]
    if not all(parts):
        return None
    return f"concat({', '.join(map(str, parts))})" if parts[1:] else parts[0]


def with_subqueries(piece: Piece, subquery: Subquery) -> Piece:
    """It has a doubt for each fetched value that is not followed."""
    if not FETCH_MARK.search(f"{piece.text} {piece.error}"):
        return piece
    if piece.error or piece.runs:
        error, runs = (each and without_fetches(each) for each in (piece.error, piece.runs))
        return piece._replace(text=without_fetches(piece.text), error=error, runs=runs)
    dialect = DIALECTS[piece.dialect or "spark"]
    parts, done, pasted, lost = [], 0, list[str](), list[str]()
    for place in _places(piece.text, dialect):
        names = [without_fetches(each)[2:-1] for each in _FETCHED.findall(place.inside)]
        value = _expression(place, subquery) if place.is_value or place.has_alias else None
        lost += [] if value and place.is_value else names
        if value:
            parts += [piece.text[done : place.start], value]
            done, pasted = place.end, pasted + names
    text = without_fetches("".join([*parts, piece.text[done:]]))
    if pasted and syntax_error(text, dialect.name, piece.line):  # No subquery may stand there.
        text, lost = without_fetches(piece.text), lost + pasted
    doubts = filter(None, (piece.doubt, not_followed(lost) if lost else None))
    return piece._replace(text=text, doubt="; ".join(doubts) or None)


def not_followed(names: list[str]) -> str:
    listed = ", ".join(dict.fromkeys(names))
    return f"{listed} comes from rows that the program has fetched, and is not followed from there"
