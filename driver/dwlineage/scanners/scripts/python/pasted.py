"""Values that a program has fetched from rows, and pastes into the text of SQL.

Such a value is a hole that carries the numbers of its fetches: `${latest__fetch3}`. Where the hole
stands for a value, a subquery takes its place, so `day > '${latest__fetch3}'` becomes
`day > (SELECT * FROM frame_7)`.
"""

import re
from collections.abc import Callable

from dwlineage.dialects import DIALECTS, words
from dwlineage.parse.pieces import syntax_error
from dwlineage.records import Piece
from dwlineage.scan.lexer import mask
from dwlineage.scanners.scripts.python.values import FETCH_MARK, fetches_in, without_fetches
from dwlineage.strings.built import HOLE

_MOVES_ROWS = re.compile(r"\b(?:select|insert|update|delete|merge|call|exec|execute)\b")
# In the mask: a string with its type, or else a hole with the name that it is a part of.
_PLACE = re.compile(r"""(?:\b(?:date|timestamp)\s*|\bn)?('_*'|"_*")|[\w.]*\x00[\w.\x00]*""")
_OPERATORS = words("= < > + - * / % | between then else when like ilike rlike limit")
_BEFORE_EXPRESSION = words("select distinct by where and or on having not case , (")
_IN_A_LIST = re.compile(r"\b(?:values|in|call\s+[^\s(]+)\s*\((?!.*\b(?:select|from)\b)", re.S)
_LOOK_BACK = 2_000  # characters
_ALIAS = re.compile(r"\s+as\b")


def with_subqueries(piece: Piece, subquery: Callable[[int], str | None]) -> Piece:
    """`subquery` gives that of a fetch, or None if what it has fetched is not known."""
    if not FETCH_MARK.search(f"{piece.text} {piece.error}"):
        return piece
    error, runs = (each and without_fetches(each) for each in (piece.error, piece.runs))
    plain = piece._replace(text=without_fetches(piece.text), error=error, runs=runs)
    dialect = DIALECTS[piece.dialect or "spark"]
    code = mask(HOLE.sub(lambda found: "z" * len(found[0]), piece.text), dialect)
    if piece.error or piece.runs or not _MOVES_ROWS.search(code):
        return plain
    parts, done, pasted, lost = [], 0, list[str](), list[str]()
    for place in _PLACE.finditer(_with_holes_marked(code, piece.text)):
        written = piece.text[slice(*place.span())]
        before = code[max(place.start() - _LOOK_BACK, 0) : place.start()].rstrip()
        last = "".join(re.findall(r"\w+$|\S$", before[-40:]))
        is_name = "`" in written or (written[0] == '"' and '"' in dialect.name_quotes)
        is_name |= not (place[1] or HOLE.fullmatch(written))
        if is_name or not fetches_in(written) or last not in _OPERATORS | _BEFORE_EXPRESSION:
            continue  # The resolver reports the names that have no value.
        names = [without_fetches(it[1]) for it in HOLE.finditer(written) if fetches_in(it[1])]
        is_value = place[1] or last in _OPERATORS or _IN_A_LIST.search(before)
        is_value = is_value or (last == "and" and re.search(r"between\s+\S+\s+and$", before[-200:]))
        is_named = _ALIAS.match(code, place.end())  # A value, or else the name of a column.
        queries = [*map(subquery, fetches_in(written))] if is_value or is_named else []
        lost += [] if is_value and all(queries) else names
        if known := [*filter(None, queries)]:
            is_whole = len(known) == 1 and HOLE.fullmatch(piece.text[slice(*_inside(place))])
            value = known[0] if is_whole else f"concat({', '.join(known)})"
            parts += [piece.text[done : place.start()], value, "\n" * written.count("\n")]
            done, pasted = place.end(), pasted + names
    text = without_fetches("".join([*parts, piece.text[done:]]))
    if pasted and syntax_error(text, dialect.name, piece.line):  # No subquery may stand there.
        text, lost = plain.text, lost + pasted
    doubts = filter(None, (piece.doubt, not_followed(lost) if lost else None))
    return piece._replace(text=text, doubt="; ".join(doubts) or None)


def not_followed(names: list[str]) -> str:
    listed = ", ".join(dict.fromkeys(names))
    return f"{listed} comes from rows that the program has fetched, and is not followed from there"


def _with_holes_marked(code: str, text: str) -> str:
    """The mask, with NUL for each hole that is outside strings and comments."""
    marked = list(code)
    for hole in HOLE.finditer(text):
        if code[hole.start()] == "z":
            marked[hole.start()] = "\0"
    return "".join(marked)


def _inside(place: re.Match[str]) -> tuple[int, int]:
    """Without the quotes, if it is a string."""
    return (place.start(1) + 1, place.end() - 1) if place[1] else place.span()
