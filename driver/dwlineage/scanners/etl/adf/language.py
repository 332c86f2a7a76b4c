"""The expressions of pipelines, `@concat(a, b)` and `text @{a}`. ARM templates have the same."""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.adf.functions import called
from dwlineage.scanners.etl.adf.unknowns import (
    as_text,
    cells_in,
    fetched,
    is_hole,
    is_known,
    joined,
    unknown,
)
from dwlineage.scanners.shared.expressions import Language, Token, nested, split, written
from dwlineage.strings.built import hole

_LANGUAGE = Language(name=r"[^\W\d][\w$]*|\$\w+", string=r"'(?:[^']|'')*+'")
_INTERPOLATION = re.compile(r"@(@)(?=\{)|@\{((?:'[^']*'|[^}'])*+)\}")
_LITERALS = {"true": True, "false": False, "null": None}
# Of the objects that these give, all members are listed. A run adds its own to `pipeline()`.
_WHOLLY_KNOWN = ("item", "json", "variables")

# Gives the number of the arm to take, from the branch and the number of its arms. None: no arm.
Choose = Callable[[Hashable, int], int | None]


@lru_cache(maxsize=4096)
def _tokens(code: str) -> list[Token]:
    return nested(code, _LANGUAGE)


def _lacks(whole: object, key: object) -> bool:
    return whole is None or (isinstance(whole, dict) and called("contains", [whole, key]) is False)


def _member_of_hole(whole: str, key: str) -> str:
    cells = cells_in(whole)
    if not key:
        return whole
    text = hole(key)
    return fetched(text, (each._replace(hole=text, column=each.column or key) for each in cells))


@dataclass(frozen=True)
class Evaluator:
    context: Mapping[str, Callable[..., object]]  # the functions that give names their values
    choose: Choose = lambda _branch, _arms: None
    given: Mapping[str, str] | None = None  # what the user says that a hole is, by its name
    # Whether a test only looks at a default, which whoever starts the pipeline may change.
    is_open: Callable[[str], bool] = lambda _test: False

    def value(self, setting: object) -> object:
        """Of any part of a pipeline's JSON."""
        if isinstance(setting, list):
            return list(map(self.value, setting))
        if isinstance(setting, dict):
            if setting.get("type") == "Expression":
                return self.value(setting.get("value", setting.get("content")))
            if setting.get("type") in ("SecureString", "AzureKeyVaultSecret"):
                return unknown("secret")
            return {key: self.value(each) for key, each in setting.items()}
        return self._string(setting) if isinstance(setting, str) and "@" in setting else setting

    def text(self, setting: object) -> str:
        text = as_text(self.value(setting))
        return fetched(text.replace("\0", "").encode(errors="replace").decode(), cells_in(text))

    def _string(self, text: str) -> object:
        if text.startswith("@@"):
            return text[1:]
        if re.match(r"@\s*\w+\s*\(", text):
            return self.expression(text[1:])
        parts: list[object] = []
        done = 0
        for found in _INTERPOLATION.finditer(text):
            parts += [text[done : found.start()], found[1] or self.expression(found[2])]
            done = found.end()
        return joined([*parts, text[done:]])

    def expression(self, code: str) -> object:
        return self._term(_tokens(code))

    def _term(self, tokens: list[Token]) -> object:
        value, rest = self._start(tokens)
        is_optional = False
        for token in rest:
            if token.word == "[" or token.kind in ("name", "number"):
                key = self._term(token.inside) if token.inside else token.text.lstrip(".")
                is_null = is_optional and tokens[0].word in _WHOLLY_KNOWN and _lacks(value, key)
                value, is_optional = None if is_null else self._member(value, key), False
            elif token.word == "?":
                is_optional = True
            elif token.word != ".":
                raise UnreadableError(f"an expression has {token.text} where it should end")
        return value

    def _start(self, tokens: list[Token]) -> tuple[object, list[Token]]:
        match tokens:
            case [Token(kind="string", text=text), *rest]:
                return text[1:-1].replace("''", "'"), rest
            case [Token(kind="number", text=text), *rest]:
                return int(text) if text.isdecimal() else text, rest
            case [Token(word="-"), Token(kind="number", text=text), *rest]:
                return -int(text) if text.isdecimal() else f"-{text}", rest
            case [Token(kind="name", word=name), Token(word="(", inside=list(inside)), *rest]:
                return self._call(name, [each for each in split(inside, [","]) if each]), rest
            case [Token(kind="name", word=name), *rest]:
                return _LITERALS.get(name, unknown(name)), rest
            case [Token(word="(", inside=list(inside)), *rest]:
                return self._term(inside), rest
        raise UnreadableError(f"an expression has {written(tokens[:1]) or 'nothing'} for a value")

    def _call(self, name: str, arguments: list[list[Token]]) -> object:
        if name == "if" and len(arguments) == 3:
            return self._one_of(*arguments)
        values = list(map(self._term, arguments))
        if name not in self.context:
            return called(name, values)
        try:
            return self.context[name](*values)
        except (TypeError, AttributeError):
            raise UnreadableError(f"an expression gives {name}() the wrong arguments") from None

    def _one_of(self, test: list[Token], *arms: list[Token]) -> object:
        holds = self._term(test)
        if is_known(holds) and not self.is_open(written(test)):
            return self._term(arms[0 if holds else 1])
        if (taken := self.choose(written(test), 2)) is None:
            return unknown("value", holds, *map(self._term, arms))
        return self._term(arms[taken])

    def _member(self, whole: object, key: object) -> object:
        if isinstance(whole, list) and isinstance(key, int) and 0 <= key < len(whole):
            return whole[key]
        name = key if isinstance(key, str) and is_known(key) else ""
        if isinstance(whole, dict) and name:
            for each, value in whole.items():
                if each.lower() == name.lower():
                    return value
        if self.given and name.lower() in self.given:
            return self.given[name.lower()]
        if isinstance(whole, str) and is_hole(whole):
            return _member_of_hole(whole, name)
        return unknown(name or "item")
