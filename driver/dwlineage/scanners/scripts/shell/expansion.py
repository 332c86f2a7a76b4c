"""Turns shell words into values, given the variables set so far."""

import re
from collections.abc import Callable, Mapping

from dwlineage.scanners.scripts.findings import SECRET_NAME
from dwlineage.scanners.scripts.paths import MAX_TURNS, Paths
from dwlineage.scanners.scripts.shell.editing import edit, slice_of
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

Items = dict[str, Built]  # Every variable reads as an array; a scalar is its item "0".

_BRACES = re.compile(r"(?<!\$)\{(?:(\d{1,6})\.\.(\d{1,6})|([^{},]*,[^{}]*))\}")
_HIVE_NAMESPACES = {"hivevar", "hiveconf", "env", "system"}
_BLANKS = " \t"
_NAMELESS = {"output", "OPTARG", "REPLY"}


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

    def cells(self, row: str, count: int) -> list[str]:
        """What `read` gives its variables. The last takes the rest of the row."""
        if count < 2 or not row:
            return [row.strip()] if row else []
        between = f"[{re.escape(self._separators() or _BLANKS)}]+"
        return re.split(between, row.strip(), maxsplit=count - 1)

    def _separators(self) -> str:
        """The characters of IFS, if the script has chosen any."""
        chosen = self._paths.get("IFS")
        return chosen.value if isinstance(chosen, Built) and chosen.known else ""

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
                separators = r"\s" + re.escape(self._separators())
                for found in re.finditer(f"([^{separators}]+)|[{separators}]+", value.value):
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
            values = self._all_items(part, list(items.values()))
            is_one_word = part.quoted and "*" in (name, index)
            return [concat(values, self._separators()[:1] or " ")] if is_one_word else values
        value = None if items is None else self._item(items, index, line)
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
        return [edit(value, part.operator, self.text(part.operand).value)]

    def _all_items(self, part: Parameter, values: list[Built]) -> list[Built]:
        if not part.operator:
            return values
        operand = self.text(part.operand).value
        if part.operator != ":":
            return [edit(self._paths.plain(each), part.operator, operand) for each in values]
        first = int(part.index is None)  # Arguments count from 1, and items from 0.
        taken = slice_of(operand, first)
        return values[taken] if taken else values

    def _item(self, items: Items, index: str, line: int) -> Built | None:
        """None if it is not known which one is meant."""
        if index not in items and (counter := self.items(index, line)):
            index = self._paths.plain(counter.get("0", EMPTY)).value
        if re.fullmatch(r"-\d{1,9}", index):
            index = str(len(items) + int(index))
        return items.get(index, EMPTY if re.fullmatch(r"\w*", index) else None)


def _is_position(name: str) -> bool:
    return name.isdecimal() and len(name) < 4 and int(name) > 0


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
