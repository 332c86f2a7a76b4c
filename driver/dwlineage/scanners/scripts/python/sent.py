"""The SQL that a program sends, in an order in which each temporary view is the right one."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from dwlineage.records import Connection, Piece
from dwlineage.scanners.scripts.findings import Findings
from dwlineage.scanners.scripts.paths import Paths
from dwlineage.scanners.scripts.python.gates import Gates
from dwlineage.scanners.scripts.python.pasted import with_subqueries

_OPENING = r"(?:\s|--[^\n]*\n|/\*.*?\*/)*+"
_VIEW = re.compile(
    _OPENING + r"create\s+(?:or\s+replace\s+)?(?:global\s+)?temp(?:orary)?\s+view\s+"
    r"`?(?:global_temp\.)?(\w+)`?\s",
    re.I | re.S,
)
_SETTING = re.compile(_OPENING + r"(?:use|set)\s", re.I | re.S)


class Sent(Findings):
    """The pieces are read from first to last, with no branches. So where two ways through the
    program define a view differently, a statement that reads it is listed after each definition."""

    def __init__(self, paths: Paths) -> None:
        super().__init__(paths)
        self.quiet: set[int] = set()  # the places in `pieces` of those that were added quietly
        self._is_quiet = False
        self.gates = Gates()
        # From a fetch's number and a line, the subquery that gives its value.
        self.subquery: Callable[[int, int], str | None] = lambda *_: None
        self._connection: Connection | None = None
        self._views: dict[str, tuple[Piece, int]] = {}  # the last definition, and its place

    @contextmanager
    def quietly(self, is_quiet: bool = True) -> Iterator[None]:
        """For code that is listed elsewhere. Only what later statements depend on is kept."""
        outer, self._is_quiet = self._is_quiet, self._is_quiet or is_quiet
        try:
            yield
        finally:
            self._is_quiet = outer

    @contextmanager
    def on(self, connection: Connection | None) -> Iterator[None]:
        """What is sent inside goes to another server than the program's own."""
        outer, self._connection = self._connection, connection
        try:
            yield
        finally:
            self._connection = outer

    def with_subqueries(self, piece: Piece) -> Piece:
        with self.on(None):
            return with_subqueries(piece, lambda number: self.subquery(number, piece.line))

    def query_of(self, view: str) -> str | None:
        """What a temporary view is defined as, on this way."""
        piece = self._paths.get(("view", view))
        defined = _VIEW.match(piece.text) if isinstance(piece, Piece) and not piece.doubt else None
        query = defined and re.match(r"(?is)\s*as\s([^;]*)", defined.string[defined.end() :])
        return query[1] if query else None

    def add(self, piece: Piece, state: Hashable = None) -> None:
        piece = self.with_subqueries(piece)
        piece = piece._replace(sent_to=self._connection) if self._connection else piece
        defined = None if piece.error or piece.runs else _VIEW.match(piece.text)
        if self._is_quiet and not (defined or _SETTING.match(piece.text)):
            return
        if not (defined or piece.error) and (gated := self.gates.doubt_about(piece.text)):
            piece = piece._replace(doubt="; ".join(filter(None, (piece.doubt, gated))))
        rest = piece.text[defined.end() if defined else 0 :].lower()
        read = sorted(self._views.keys() & re.findall(r"\w+", rest)) if self._views else []
        for name in read:
            meant = self._paths.get(("view", name))
            if isinstance(meant, Piece) and meant != self._views[name][0]:
                self._views[name] = meant, len(self.pieces)
                self.pieces.append(meant)
        name, place = defined[1].lower() if defined else "", len(self.pieces)
        last, last_place = self._views.get(name, (piece, None))
        replaced = None if last == piece else last_place
        super().add(
            piece, (piece.sent_to, replaced, *(self._views[it][1] for it in read if it != name))
        )
        if self._is_quiet:
            self.quiet.update(range(place, len(self.pieces)))
        if defined and (place < len(self.pieces) or name in self._views):
            self._paths.set(("view", name), piece)
            if place < len(self.pieces):
                self._views[name] = piece, place
