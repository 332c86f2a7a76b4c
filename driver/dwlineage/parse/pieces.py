"""The way into the parser."""

import re
from collections.abc import Iterator

from dwlineage.dialects import DIALECTS
from dwlineage.model import Block, Branch, Loop, Node, Start, Statement, Step
from dwlineage.parse.blocks import Blocks
from dwlineage.parse.span import Text
from dwlineage.parse.steps import failed, reason_of
from dwlineage.parse.tsql import Batch
from dwlineage.scan.piece import Piece

_DIRECTIVE = re.compile(
    r"\$(?:if|elsif)\b[^;]*?\$then\b|\$error\b[^;]*?\$end\b|(?<![\w$])\$(?:else|end)\b"
)


def parse_text(text: Text) -> list[Node]:
    try:
        if text.dialect.family == "tsql":
            return Batch(text.whole()).script()
        if text.dialect.family == "oracle":  # Both arms of conditional compilation count.
            text.mask = _DIRECTIVE.sub(lambda found: " " * len(found[0]), text.mask)
        return Blocks(text.whole(), procedural=False).script()
    except Exception as error:  # A fault of ours costs this piece, and is listed.
        return failed(text.whole(), reason_of(error))


def steps_in(nodes: list[Node]) -> Iterator[Step]:
    """Every step, apart from those inside routines."""
    for node in nodes:
        if isinstance(node, Step):
            yield node
        elif isinstance(node, Branch):
            yield from (step for arm in node.arms for step in steps_in(arm))
        elif isinstance(node, (Loop, Block)):
            parts = [node.body, *(node.handlers if isinstance(node, Block) else ())]
            yield from (step for part in parts for step in steps_in(part))


def parse_piece(piece: Piece) -> list[Node]:
    dialect = DIALECTS[piece.dialect or "postgres"]
    if piece.error or piece.runs:
        status = "failed" if piece.error else "skipped"
        statement = Statement(piece.file, piece.line, piece.text, status, piece.error)  # type: ignore[arg-type]
        return [Step(statement, Start(piece.runs) if piece.runs else None, dialect.name)]
    nodes = parse_text(Text(piece.text, dialect, piece.file, piece.line))
    if piece.doubt:
        for step in steps_in(nodes):
            step.statement.doubt(piece.doubt)
    return nodes
