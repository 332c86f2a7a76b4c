"""The way into the parser."""

import re
from functools import lru_cache

from dwlineage.dialects import DEFAULT, DIALECTS
from dwlineage.errors import reason_of
from dwlineage.model import Job, Node, Staged, Start, Statement, Step, Use
from dwlineage.parse.blocks import Blocks
from dwlineage.parse.escapes import hide_escapes
from dwlineage.parse.guards import place_guards
from dwlineage.parse.span import Text
from dwlineage.parse.steps import failed
from dwlineage.parse.tsql import Batch
from dwlineage.parse.walking import steps_in
from dwlineage.records import Piece


def parse_text(text: Text) -> list[Node]:
    try:
        hide_escapes(text)
        if not text.dialect.syntax.needs_semicolons:
            return place_guards(Batch(text.whole()).script())
        if directives := text.dialect.syntax.directives:
            text.mask = re.sub(directives, lambda found: " " * len(found[0]), text.mask)
        return place_guards(Blocks(text.whole(), procedural=False).script())
    except Exception as error:  # A fault of ours costs this piece, and is listed.
        return failed(text.whole(), reason_of(error))


@lru_cache(maxsize=256)
def syntax_error(sql: str, dialect: str, line: int) -> str | None:
    steps = steps_in(parse_text(Text(sql, DIALECTS[dialect], "", line, line)))
    return next(filter(None, (step.statement.error for step in steps)), None)


def text_of(piece: Piece) -> Text:
    last_line = piece.line if piece.on_one_line else None
    return Text(piece.text, DIALECTS[piece.dialect or DEFAULT], piece.file, piece.line, last_line)


def _nodes(piece: Piece, text: Text | None) -> list[Node]:
    dialect = DIALECTS[piece.dialect or DEFAULT]
    statement = Statement(piece.file, piece.line, piece.text, "skipped")
    if session := piece.session:
        use = Use(session.database, session.path, is_new_session=True)
        return [Step(statement, use, dialect.name, listed=False)]
    if piece.error:
        statement.fail(piece.error)
    if piece.error or piece.runs:
        return [Step(statement, Start(piece.runs) if piece.runs else None, dialect.name)]
    if piece.stages is None:
        return parse_text(text or text_of(piece))
    stages = piece.stages
    moves_data = any(stage.target or stage.inputs for stage in stages)
    statement.status = "parsed" if moves_data else "skipped"
    steps: list[Node] = [Step(statement, Staged(each), dialect.name, moves_data) for each in stages]
    return steps or [Step(statement, None, dialect.name)]


def parse_piece(piece: Piece, text: Text | None = None) -> list[Node]:
    """`text` is the piece's, if the caller has it already."""
    nodes = _nodes(piece, text)
    for step in steps_in(nodes) if piece.doubt or piece.job or piece.is_variant else ():
        step.statement.is_variant = piece.is_variant
        step.statement.job = Job(piece.job, piece.job_kind) if piece.job else None
        if piece.doubt:
            step.statement.doubt(piece.doubt)
    return nodes
