"""Propose where to cut a large script, without lexing it.

Whether a place is chosen depends on the text just before it, so an edit moves no cut but the
nearest ones. A place may turn out to be inside a string or block, which its reader has to check.
"""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from dwlineage.dialects import Dialect
from dwlineage.scan.clients import read_command

USUAL_SIZE = 1 << 15
_URGE = 4  # times likelier a cut becomes with each usual size that has passed since the last

_BEFORE_CREATE = r"[ \t]*\n(?=(?:\s|--.*|/\*[^*]*\*/)*+create\s)"
# Management Studio writes the time of day above each object.
_DATED_HEADING = re.compile(r"(?m)(\A|^GO\n)/\*{6} Object:.*\*/$")


class Stretch(NamedTuple):
    line: int
    text: str
    is_last: bool  # Nothing goes on from it: the file ends, or the rows of a COPY follow.


def undated(text: str) -> bytes:
    """What is compared to tell whether a stretch has changed."""
    return (_DATED_HEADING.sub(r"\1", text) if "* Object:" in text else text).encode()


def _statement_ends(text: str, dialect: Dialect) -> Iterator[int]:
    if not dialect.syntax.needs_semicolons:
        yield from (found.end() for found in re.finditer(r"(?i)\ngo[ \t]*\n", text))
        return
    ends_in_slash = read_command("/", dialect.client).verb == "send"
    ending = r"(?:;|\n/)" if ends_in_slash else ";"
    for found in re.finditer(ending + _BEFORE_CREATE, text, re.I):
        line = text[text.rfind("\n", 0, found.start() + 1) + 1 : found.end()]
        if not ("--" in line or "#" in line or "//" in line or ";;" in line):
            yield found.end()


def stretches_of(text: str, line: int, dialect: Dialect) -> Iterator[Stretch]:
    start = last = 0
    for end in _statement_ends(text, dialect):
        statements, last = undated(text[last:end]), end
        overdue = min((end - start) // USUAL_SIZE, 8)
        if zlib.crc32(statements) % USUAL_SIZE < len(statements) * _URGE**overdue:
            yield Stretch(line, text[start:end], False)
            line, start = line + text.count("\n", start, end), end
    yield Stretch(line, text[start:], True)
