"""Expressions of a data flow that need no row: names, paths, queries, and tests on column names."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

from dwlineage.scanners.etl.adf.flows.script import LANGUAGE, Code, unquoted
from dwlineage.scanners.etl.adf.functions import called
from dwlineage.scanners.etl.adf.unknowns import TIME, is_known, joined, unknown
from dwlineage.scanners.shared.expressions import Token, nested, split

INTERPOLATION = re.compile(r"\{([^{}]*\$[^{}]+)\}")
# Those that pipelines have under another name.
_RENAMED = {
    "lower": "tolower",
    "upper": "toupper",
    "tostring": "string",
    "tointeger": "int",
    "iifnull": "coalesce",
    "array": "createarray",
    "size": "length",
    "==": "equals",
    "===": "equals",
    ">": "greater",
    "<": "less",
    ">=": "greaterorequals",
    "<=": "lessorequals",
}


def _like(text: str, pattern: str) -> bool:
    return bool(re.fullmatch(re.escape(pattern).replace("%", ".*").replace("_", "."), text, re.S))


_OWN: dict[str, Callable[..., object]] = {
    "true": lambda: True,
    "false": lambda: False,
    "!=": lambda left, right: left != right,
    "notequals": lambda left, right: left != right,
    "equalsignorecase": lambda left, right: left.lower() == right.lower(),
    "in": lambda items, item: item in items,
    "left": lambda text, length: text[: max(length, 0)],
    "right": lambda text, length: text[-length:] if length > 0 else "",
    "substring": lambda text, start, length=None: text[start - (start > 0) :][:length],
    "instr": lambda text, part: text.find(part) + 1,
    "locate": lambda part, text: text.find(part) + 1,
    "startswith": str.startswith,
    "endswith": str.endswith,
    "like": _like,
    "rlike": lambda text, pattern: bool(re.search(pattern, text)),
    "regexmatch": lambda text, pattern: bool(re.search(pattern, text)),
    "regexreplace": lambda text, pattern, new: re.sub(
        pattern, re.sub(r"\$(\d)", r"\\\1", new), text
    ),
    "initcap": str.title,
}


def _called(name: str, arguments: list[Any]) -> object:
    if name.startswith("current"):
        return TIME
    if name == "iif" and len(arguments) == 3 and isinstance(arguments[0], bool):
        return arguments[1 if arguments[0] else 2]
    if name not in _OWN:
        is_replaced = name == "replace" and len(arguments) == 2
        return called(_RENAMED.get(name, name), [*arguments, ""] if is_replaced else arguments)
    with suppress(TypeError, AttributeError, re.error):
        if is_known(arguments):
            return _OWN[name](*arguments)
    return unknown(name, *arguments)


@dataclass(frozen=True)
class Constants:
    names: Mapping[str, object]  # such as `$parameter`, `$$` and `name`, in lower case

    def having(self, names: Mapping[str, object]) -> "Constants":
        return Constants({**self.names, **names})

    def value(self, code: str) -> object:
        """What is not known is a hole."""
        return self.of(nested(code, LANGUAGE))

    def of(self, tokens: list[Token]) -> object:
        for sign, function in (("||", "or"), ("&&", "and")):
            if len(parts := split(tokens, [sign])) > 1:
                return called(function, list(map(self.of, parts)))
        for place, token in enumerate(tokens):
            if token.word in ("==", "===", "!=", ">", "<", ">=", "<="):
                return _called(token.word, [self.of(tokens[:place]), self.of(tokens[place + 1 :])])
        return reduce(_plus, map(self._term, split(tokens, ["+"])))

    def _list(self, tokens: list[Token]) -> list[object]:
        return [self.of(each) for each in split(tokens, [","]) if each]

    def _term(self, tokens: list[Token]) -> object:
        match tokens:
            case [Token(word="!"), *rest]:
                return called("not", [self._term(rest)])
            case [Token(kind="string", text=text)]:
                return self._interpolated(unquoted(text)) if text[0] == '"' else unquoted(text)
            case [Token(kind="number", text=text)]:
                return int(text) if text.isdecimal() else text
            case [Token(kind="name", word=name, text=text)]:
                value = self.names.get(name, unknown(text))
                return _as_constant(value) if isinstance(value, Code) else value
            case [Token(word="(", inside=list(inside))]:
                return self.of(inside)
            case [Token(word="[", inside=list(inside))]:
                return self._list(inside)
            case [Token(kind="name", word=name), Token(word="(", inside=list(inside))]:
                return _called(name, self._list(inside))
            case [*whole, Token(word="[", inside=list(inside))]:
                items, place = self._term(whole), self.of(inside)
                if isinstance(items, list) and isinstance(place, int) and 0 < place <= len(items):
                    return items[place - 1]
                return unknown("item", items)
        return unknown("value")

    def _interpolated(self, text: str) -> str:
        parts = INTERPOLATION.split(text)
        return joined(self.value(each) if place % 2 else each for place, each in enumerate(parts))


def _as_constant(passed: Code) -> str:
    """An expression that a pipeline passes. A word alone is taken for a name without its quotes."""
    return passed.text if re.fullmatch(r"[\w./ -]+", passed.text) else unknown("value")


def _plus(left: object, right: object) -> object:
    """A number that a pipeline passes arrives as text."""
    has_number = isinstance(left, int) or isinstance(right, int)
    return called("add" if has_number else "concat", [left, right])
