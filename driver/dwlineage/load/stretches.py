"""What a worker does with one stretch of a large file: scan it, parse it and survey it."""

import pickle
from dataclasses import dataclass, field
from typing import NamedTuple

from dwlineage.dialects import DIALECTS
from dwlineage.load import analysis
from dwlineage.load.request import Request, printable
from dwlineage.model import Node
from dwlineage.parse.pieces import parse_piece, text_of
from dwlineage.parse.walking import steps_in
from dwlineage.records import RUN_IN, Code, Outcome, Piece, Session, UnitName, encode
from dwlineage.resolve.ties import ties_of
from dwlineage.resolve.unit import Unit
from dwlineage.scan.lexer import UNCLOSED
from dwlineage.scan.secrets import cleaned
from dwlineage.scan.stretches import Stretch, stretches_of
from dwlineage.scanners.shared.package import Package, Surroundings
from dwlineage.scanners.sql import session_in


@dataclass(frozen=True)
class State:
    """What a stretch inherits. Only the session is ever stored: a variable may be a password."""

    session: Session = field(default_factory=Session)
    variables: dict[str, str] = field(default_factory=dict)  # the client's
    imported: str | None = None


class Reading(NamedTuple):
    outcome: Outcome
    state: State  # at its end
    code: bytes  # packed, with lines counted from its start
    parsed: analysis.Parsed
    declarations: str


def _ends_in_a_block(unit: Unit, nodes: list[Node], last: Piece) -> bool:
    """Or in parentheses. Where there are no blocks, only the last statement can be cut short."""
    line = last.line
    if not unit.script.context.dialect.syntax.script_blocks:
        line = max(step.statement.line for step in steps_in(nodes))
    errors = (each.error or "" for each in unit.found.statements if each.line >= line)
    return any("is never closed" in error for error in errors)


@dataclass(eq=False)
class Reader:
    source: str
    file: str
    surroundings: Surroundings
    request: Request
    schema: str | None

    def settings(self) -> object:
        """All else that decides how its text is read."""
        options = self.request.storable()
        return self.surroundings.dialect, options.database, self.schema, options.variables

    def first_state(self) -> State:
        [run] = self.surroundings.runs or [{}]
        return State(session_in(run.get(RUN_IN, ""), DIALECTS[self.surroundings.dialect]))

    def size(self) -> int:
        return (self.surroundings.root / self.file).stat().st_size

    def stretches(self) -> list[Stretch]:
        """Empty if there is nothing to cut, or the file cannot be read to its end."""
        dialect = DIALECTS[self.surroundings.dialect]
        scripts = Package(self.file, self.surroundings).scripts
        texts = list(
            scripts.read(
                self.file, dialect.name, lambda text, line: [Piece(text, line)], is_sql=True
            )
        )
        if any(each.error for each in texts):
            return []
        found = [each for text in texts for each in stretches_of(text.text, text.line, dialect)]
        return found if len(found) > len(texts) else []

    def read(self, stretch: Stretch, state: State) -> Reading | None:
        """None if it shows that the file has to be read whole."""
        name, dialect = UnitName(self.source, printable(self.file)), self.surroundings.dialect
        scripts = Package(self.file, self.surroundings).scripts
        client = scripts.client(dialect)
        client.variables, client.imported = dict(state.variables), state.imported
        start = Piece("", stretch.line, dialect, session=state.session)
        found = [start, *client.pieces(stretch.text, stretch.line)]
        if scripts.has_includes:
            return None
        pieces = [cleaned(piece._replace(file=name.path)) for piece in found]
        texts = [text_of(piece) for piece in pieces]
        ends_in_a_quote = any(UNCLOSED in text.mask for text in texts)
        nodes = [node for each in zip(pieces, texts, strict=True) for node in parse_piece(*each)]
        code = Code(pieces, self.request.database, self.schema)
        parsed = analysis.parsed_from(code, [pickle.dumps(nodes, pickle.HIGHEST_PROTOCOL)])
        unit = analysis.surveyed_unit(name, parsed, nodes)
        session = Session(unit.script.context.database, unit.script.context.path)
        is_open = ends_in_a_quote or client.delimiter != ";"
        is_open |= stretch.text.rstrip().endswith(";") and _ends_in_a_block(unit, nodes, pieces[-1])
        return Reading(
            Outcome(session, ties_of(unit, nodes), is_open),
            State(session, client.variables, client.imported),
            code.moved(1 - stretch.line).packed()[0],
            parsed,
            encode(unit.found.declarations.without_repeats()),
        )
