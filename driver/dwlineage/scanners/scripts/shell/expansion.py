"""Turns shell words into values, given the variables set so far."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase

from dwlineage.scanners.scripts.findings import SECRET_NAME
from dwlineage.scanners.scripts.paths import MAX_TURNS, Paths
from dwlineage.scanners.scripts.shell.syntax import (
    Array,
    Block,
    Literal,
    Parameter,
    Part,
    Substitution,
    Word,
)
from dwlineage.strings.built import EMPTY, HOLE, Built, concat, hole
from dwlineage.strings.functions import lower, replace, upper

Items = dict[str, Built]  # Every variable reads as an array; a scalar is its item "0".

_BRACES = re.compile(r"(?<!\$)\{(?:(\d{1,6})\.\.(\d{1,6})|([^{},]*,[^{}]*))\}")
_HIVE_NAMESPACES = {"hivevar", "hiveconf", "env", "system"}
_NAMELESS = {"output", "OPTARG", "REPLY"}
_MAX_TRIMMED = 2_000


def items_of(values: list[Built], first: int = 0) -> Items:
    return {str(index): value for index, value in enumerate(values, first)}


class Expander:
    def __init__(
        self, paths: Paths, given: Mapping[str, str], capture: Callable[[Block], Built]
    ) -> None:
        self.arguments: list[Built] | None = None  # None until a caller gives them
        self._paths, self._given, self._capture = paths, given, capture

    def items(self, name: str, line: int) -> Items | None:
        if SECRET_NAME.search(name):
            return None
        if self.arguments is not None and (name in ("@", "*") or _is_position(name)):
            chosen = self.arguments[int(name) - 1 :][:1] if name.isdigit() else self.arguments
            return items_of(chosen)
        value = self._paths.get_open(name)
        if isinstance(value, Built):
            return {"0": value}
        if isinstance(value, dict):
            return value
        return {"0": Built.at(self._given[name], line)} if name in self._given else None

    def assign(self, name: str, value: Built, line: int, key: str | None = None) -> None:
        """An argument or a command's output, being unknown, takes the variable's name."""
        unknown = HOLE.fullmatch(value.value) if value.is_plain and value.size < 100 else None
        if unknown and not value.files and (unknown[1].isdigit() or unknown[1] in _NAMELESS):
            value = self.unknown(name, line)
        self._paths.set(name, {**(self.items(name, line) or {}), key: value} if key else value)

    def unknown(self, name: str, line: int) -> Built:
        supplied = name in self._given and not SECRET_NAME.search(name)
        return Built.at(self._given[name] if supplied else hole(name), line)

    def text(self, word: Word) -> Built:
        return self._paths.plain(self.open_text(word))

    def open_text(self, word: Word) -> Built:
        """With its choices left open, for a caller that only keeps it or adds to it."""
        return concat(concat(self._values(part), " ") for part in word)

    def fields(self, words: list[Word]) -> list[Built]:
        return [field for word in words for field in self._split(word)]

    def _split(self, word: Word) -> list[Built]:
        self._paths.spend()
        fields: list[list[Built]] = [[]]
        braces = False
        for part in word:
            for index, value in enumerate(self._values(part)):
                if index:
                    fields.append([])
                if isinstance(part, Literal | Array) or part.quoted:
                    fields[-1].append(value)
                    braces |= isinstance(part, Literal) and not part.quoted and "{" in part.value
                    continue
                value = self._paths.plain(value)
                self._paths.spend(len(value.value) * len(value.fragments) // 2_000)
                for found in re.finditer(r"(\S+)|\s+", value.value):
                    if found[1]:
                        fields[-1].append(value.cut(*found.span()))
                    else:
                        fields.append([])
        texts = [self._paths.plain(concat(field)) for field in fields if field]
        return [one for text in texts for one in _brace_items(text)] if braces else texts

    def _values(self, part: Part) -> list[Built]:
        match part:
            case Literal():
                return [Built.at(part.value, part.line)]
            case Array():
                return self.fields(list(part.items))
            case Substitution():
                output = self._capture(part.body)
                output = output.cut(0, len(output.value.rstrip("\n")))
                return [output if output.value else Built.at("${output}", part.line)]
            case Parameter():
                return self._parameter(part)

    def _parameter(self, part: Parameter) -> list[Built]:
        name, line = part.name, part.line
        if name == "$" or (name in _HIVE_NAMESPACES and part.operator == ":"):
            # The author means these for the database, though a shell would expand them.
            kept = "$$" if name == "$" else f"${{{name}:{self.text(part.operand).value}}}"
            return [Built.at(kept, line)]
        index = self.text(part.index).value if part.index else "@" if name in ("@", "*") else "0"
        items = self.items(name, line)
        if part.prefix == "!" and items:
            if index in ("@", "*"):
                return [Built.at(key, line) for key in items]
            name = self._paths.plain(items.get("0", EMPTY)).value
            items = self.items(name, line)
        if part.prefix == "#":
            return [Built.at("${output}", line)]
        if items is not None and index in ("@", "*"):
            return list(items.values())
        if items is not None and index not in items and (counter := self.items(index, line)):
            index = self._paths.plain(counter.get("0", EMPTY)).value
        value = None if items is None or "${" in index else items.get(index, EMPTY)
        if value and not part.operator:
            return [value]
        value = value and self._paths.plain(value)
        if part.operator.lstrip(":") in ("-", "=") and not (value and value.value):
            default = self.text(part.operand)
            if default.value or value is not None:
                value = default
                if part.operator.endswith("="):
                    self.assign(name, value, line)
        if part.operator.lstrip(":") == "+":
            return [EMPTY if value == EMPTY else self.text(part.operand)]
        if value is None:
            return [Built.at(hole("arguments" if name in ("@", "*") else name), line)]
        return [_edit(value, part.operator, self.text(part.operand).value)]


def _is_position(name: str) -> bool:
    return name.isdecimal() and len(name) < 4 and int(name) > 0


def _edit(value: Built, operator: str, operand: str) -> Built:
    text = value.value
    if operator in ("/", "//"):
        old, new = [*re.split(r"(?<!\\)/", operand, maxsplit=1), ""][:2]
        old = re.sub(r"\\(.)", r"\1", old)
        if old and operator == "//":
            return replace(value, old, new)
        return value.rewritten(text.replace(old, new, 1)) if old else value
    if operator in ("^^", ",,"):
        return upper(value) if operator == "^^" else lower(value)
    if operator == ":" and value.known:
        if bounds := re.fullmatch(r" *(-?\d{1,9})(?::(-?\d{1,9}))?", operand):
            return value.cut(int(bounds[1])).cut(0, int(bounds[2]) if bounds[2] else None)
        return value.rewritten("${output}")
    if operator in ("#", "##", "%", "%%") and len(text) <= _MAX_TRIMMED:
        cuts = range(len(text) + 1)
        for cut in cuts if operator in ("#", "%%") else reversed(cuts):
            if operator[0] == "#" and fnmatchcase(text[:cut], operand):
                return value.cut(cut)
            if operator[0] == "%" and fnmatchcase(text[cut:], operand):
                return value.cut(0, cut)
    return value


def _brace_items(text: Built) -> list[Built]:
    found = _BRACES.search(text.value)
    if found is None:
        return [text]
    if found[3] is not None:
        items = found[3].split(",")
    else:
        width = len(found[1]) if found[1].startswith("0") else 0
        numbers = range(int(found[1]), int(found[2]) + 1)[: MAX_TURNS + 1]
        items = [str(number).zfill(width) for number in numbers]
    before, after = text.value[: found.start()], text.value[found.end() :]
    return [text.rewritten(before + item + after) for item in items]
