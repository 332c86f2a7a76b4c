"""What workers do with one unit: parse it, survey it and resolve it."""

import pickle
from typing import NamedTuple

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.questions import Questions
from dwlineage.dialects import DIALECTS
from dwlineage.errors import UnreadableError
from dwlineage.load.rows import Rows
from dwlineage.model import Node
from dwlineage.parse.pieces import parse_piece
from dwlineage.parse.span import Text
from dwlineage.records import Code, Piece, UnitName, encode
from dwlineage.resolve.unit import Unit

_MODEL_BYTES_PER_BYTE = 5


class Parsed(NamedTuple):
    """Pickled, a unit's model takes a tenth of the memory. It never leaves this load."""

    chunks: list[bytes]
    files: frozenset[str]  # and jobs
    database: str
    path: tuple[str, ...]
    part: str = ""
    lines_above: int = 0
    dynamic_bytes: int = 0  # of the SQL that the survey saw it build

    def size(self) -> int:
        """In bytes, with the model of its dynamic SQL, which is made as it is resolved."""
        return sum(map(len, self.chunks)) + _MODEL_BYTES_PER_BYTE * self.dynamic_bytes


class Resolved(NamedTuple):
    rows: dict[str, bytes]  # by table, in COPY's text format
    evidence: str
    questions: str
    answers: str


def _nodes(pieces: list[Piece]) -> list[Node]:
    return [node for piece in pieces for node in parse_piece(piece)]


def _keys(option: str | None, code: Code) -> tuple[str, ...]:
    """The names in --schema or --database. Quotes are needed only to keep a case."""
    dialect = DIALECTS[next((piece.dialect for piece in code.pieces if piece.dialect), "postgres")]
    keys = []
    for entry in Text(option or "", dialect, "", 0).whole().split():
        written = entry.written
        try:
            name = entry.name()
        except UnreadableError:
            name = ()
        keys.append(name[0] if len(name) == 1 and not entry else written.lower())
    return tuple(keys)


def parsed_from(code: Code, chunks: list[bytes]) -> Parsed:
    files = frozenset(name for piece in code.pieces for name in (piece.file, piece.job) if name)
    return Parsed(chunks, files, "".join(_keys(code.database, code)), _keys(code.schema, code))


def parse_chunk(pieces: list[Piece]) -> bytes:
    return pickle.dumps(_nodes(pieces), pickle.HIGHEST_PROTOCOL)


def _unit(
    name: UnitName, parsed: Parsed, catalog: Catalog | None, nodes: list[Node] | None = None
) -> Unit:
    if nodes is None:
        nodes = [node for chunk in parsed.chunks for node in pickle.loads(chunk)]
    files, database, path = parsed.files, parsed.database, parsed.path
    unit = Unit(name, files, database, path, catalog, parsed.part, parsed.lines_above)
    return unit.resolve(nodes)


def surveyed_unit(name: UnitName, parsed: Parsed, nodes: list[Node]) -> Unit:
    return _unit(name, parsed, None, nodes)


def resolved_unit(name: UnitName, code: Code, catalog: Catalog) -> Unit:
    """Code that declares nothing for others."""
    return _unit(name, parsed_from(code, []), catalog, _nodes(code.pieces))


def survey(
    name: UnitName, code: Code, chunks: list[bytes] | None, part: str = "", lines_above: int = 0
) -> tuple[Parsed, str]:
    """The model and the declarations. `chunks` are there if the unit has been parsed."""
    nodes = None
    if chunks is None:
        nodes = _nodes(code.pieces)
        chunks = [pickle.dumps(nodes, pickle.HIGHEST_PROTOCOL)]
    parsed = parsed_from(code, chunks)._replace(part=part, lines_above=lines_above)
    found = _unit(name, parsed, None, nodes).found
    built = sum(len(text) for texts in found.texts.values() for text in texts)
    return parsed._replace(dynamic_bytes=built), encode(found.declarations.without_repeats())


def resolve(name: UnitName, unit_id: int, parsed: Parsed, catalog: Catalog) -> Resolved:
    questions = Questions(catalog)
    unit = _unit(name, parsed, questions.as_catalog())
    rows = Rows(unit, unit_id).encoded()
    return Resolved(rows, encode(unit.evidence), encode(questions.asked()), questions.digest())
