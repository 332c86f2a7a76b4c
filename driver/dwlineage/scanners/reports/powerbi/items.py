"""The objects of a model or report, in the shape of their JSON, each with its place."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from dwlineage.errors import UnreadableError
from dwlineage.scanners.shared.documents import reading_json, string

_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')
_CODE_KEY = re.compile(r'"(?:expression|query)"\s*:\s*(\[\s*)?')


class Code(NamedTuple):
    """Some DAX, Power Query or SQL."""

    text: str
    file: str
    line: int
    on_one_line: bool = True  # of its file, though the text may have line breaks

    def trimmed(self) -> "Code":
        blank = self.text[: len(self.text) - len(self.text.lstrip())]
        skipped = 0 if self.on_one_line else blank.count("\n")
        return self._replace(text=self.text.strip(), line=self.line + skipped)


class Item(dict[str, Any]):
    """A member may be missing or of another type. Code is a string, or a list of its lines."""

    file = ""
    line = 1
    code_line = 0  # on which its code starts, if that has lines of its own

    @property
    def name(self) -> str:
        return self.text("name")

    def text(self, key: str) -> str:
        found = self.get(key)
        return string({key: "\n".join(map(str, found)) if isinstance(found, list) else found}, key)

    def code(self, key: str = "expression") -> Code:
        has_lines = bool(self.code_line) and isinstance(self.get(key), list)
        line = self.code_line or self.line
        return Code(self.text(key), self.file, line, not has_lines).trimmed()

    def one(self, *path: str) -> "Item":
        found: object = self
        for key in path:
            found = found.get(key) if isinstance(found, Item) else None
        return found if isinstance(found, Item) else placed({}, self.file, self.line)

    def all(self, key: str) -> list["Item"]:
        found = self.get(key)
        return [each for each in found if isinstance(each, Item)] if isinstance(found, list) else []

    def embedded(self, key: str) -> object:
        """A member that is JSON inside a string."""
        return parsed(self.text(key) or "null", self.file, self.line)


def placed(members: dict[str, Any], file: str, line: int = 1) -> Item:
    item = Item(members)
    item.file, item.line = file, line
    return item


def _places(text: str) -> Iterator[tuple[int, int]]:
    """The line of each object and of its code, in the order in which the objects close."""
    opened: list[list[int]] = []
    line, position = 1, 0
    while found := _NEXT_BRACE.match(text, position):
        if opened and (key := _CODE_KEY.search(text, position, found.end())):
            opened[-1][1] = line + text.count("\n", position, key.end())
        line += text.count("\n", position, found.end())
        position = found.end()
        if found[1] == "{":
            opened.append([line, 0])
        else:
            first, code = opened.pop()
            yield first, code


def parsed(text: str, file: str, line: int | None = None) -> object:
    """With a `line`, that is where all of it is."""
    places = _places(text)

    def item(members: dict[str, Any]) -> Item:
        first, code = (line, 0) if line else next(places)
        made = placed(members, file, first)
        made.code_line = code
        return made

    try:
        with reading_json():
            return json.loads(text, object_hook=item, strict=False)
    except UnreadableError as error:
        raise UnreadableError(str(error), line or error.line) from None


def as_item(found: object) -> Item:
    return found if isinstance(found, Item) else Item()


def document(text: str, file: str, line: int | None = None) -> Item:
    found = parsed(text, file, line)
    if not isinstance(found, Item):
        raise UnreadableError("the JSON is not an object", line)
    return found
