"""What the scanners of programs share: each text that a program sends is a script of SQL."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from dwlineage.dialects import DIALECTS
from dwlineage.records import Piece
from dwlineage.scan.detect import guess_dialect
from dwlineage.scanners.scripts.findings import place_chosen
from dwlineage.scanners.shared.package import Package, Surroundings

# Gives the texts that a program sends, from its code and the user's variables.
Finder = Callable[[str, Mapping[str, str]], list[Piece]]


def dialect_of(sent: Piece, surroundings: Surroundings) -> str:
    usual, is_given = surroundings.dialect, surroundings.dialect_is_given
    if sent.dialect:
        is_akin = DIALECTS[sent.dialect].is_akin_to(DIALECTS[usual])
        return usual if is_akin and is_given else sent.dialect
    guess, is_sure = (None, False) if is_given else guess_dialect("", sent.text)
    return guess if guess and is_sure else usual


def _distinct(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A statement that is sent again counts again only in another database or schema."""
    seen, place = set[tuple[Piece, str]](), ""
    for piece in pieces:
        before, place = place, "" if piece.session else place_chosen(piece.text) or place
        if place != before or (piece, place) not in seen:
            seen.add((piece, place))
            yield piece


def scan_program(package: Package, find: Finder) -> None:
    scripts, surroundings = package.scripts, package.surroundings

    def cut(text: str, first_line: int) -> Iterator[Piece]:
        for sent in find(text, surroundings.variables):
            dialect, line = dialect_of(sent, surroundings), sent.line + first_line - 1
            if sent.error or sent.runs or sent.session:
                package.give(sent.runs or "", dict(sent.gives))
                yield sent._replace(line=line, dialect=dialect, gives=())
                continue
            for piece in scripts.client(dialect).pieces(sent.text, line):
                yield piece._replace(doubt=sent.doubt)

    package.add_in_order(_distinct(scripts.read(package.file, surroundings.dialect, cut)))
