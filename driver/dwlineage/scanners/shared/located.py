"""JSON whose objects know the lines that they stand on."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from dwlineage.scanners.shared.documents import reading_json

_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*:)?|[{}]')


class _Lines(NamedTuple):
    first: int
    last: int
    keys: list[int]


class Located(dict[str, Any]):
    line = last_line = 1
    key_lines: dict[str, int]


def _objects_in(text: str) -> Iterator[_Lines]:
    """In the order in which they close, which is the order in which `json` makes them."""
    unclosed: list[tuple[int, list[int]]] = []
    line, done = 1, 0
    for mark in _MARK.finditer(text):
        line, done = line + text.count("\n", done, mark.start()), mark.start()
        if mark[0] == "{":
            unclosed.append((line, []))
        elif mark[0] == "}":
            first, keys = unclosed.pop()
            yield _Lines(first, line, keys)
        elif mark["key"]:
            unclosed[-1][1].append(line)


def parse(text: str) -> Any:
    objects = _objects_in(text)

    def located(pairs: list[tuple[str, Any]]) -> Located:
        made, lines = Located(pairs), next(objects)
        made.line, made.last_line = lines.first, lines.last
        made.key_lines = dict(zip((key for key, _ in pairs), lines.keys, strict=True))
        return made

    with reading_json():
        return json.loads(text, object_pairs_hook=located, strict=False)


def line_of(holder: object, key: str = "") -> int:
    """The line of a member, or else that of the object. It is 0 for what no file holds."""
    return holder.key_lines.get(key, holder.line) if isinstance(holder, Located) else 0
