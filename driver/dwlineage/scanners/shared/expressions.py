"""Read an expression in a tool's own language, for its fields and its components.

Lineage needs no precedence of operators: only brackets, and which parts are conditions.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from dwlineage.dialects import words
from dwlineage.errors import UnreadableError
from dwlineage.functions import AGGREGATES
from dwlineage.model import Kind, Role, Tally
from dwlineage.records import Value
from dwlineage.scanners.shared.values import as_role, combined, constant, with_role

MAX_NESTING = 150
_COMPARISONS = words("= == != <> ^= < > <= >= === !== like in is between")
_CONNECTIVES = words("and or not xor andalso orelse && !")
_OPERATORS = words("+ - * / % ^ & | ~ \\ || mod")
_LITERALS = words("null true false nothing")
_AGGREGATES = AGGREGATES | words("first last countdistinct countrows")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Language:
    """Patterns for a language's tokens, without capturing groups. Case never matters."""

    name: str  # of a field, variable or function
    string: str
    comment: str = r"(?!)"
    cast: str = r"(?!)"  # one that stands before its operand
    connectives: frozenset[str] = _CONNECTIVES
    # Functions whose first argument is a condition, and those that are like Oracle's DECODE.
    conditionals: frozenset[str] = field(default=words("iif if"))
    decoders: frozenset[str] = field(default=words("decode"))

    @cached_property
    def tokens(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?P<comment>{self.comment})|(?P<cast>{self.cast})|(?P<string>{self.string})"
            rf"|(?P<name>{self.name})|(?P<number>\.?\d[\w.]*)"
            r"|(?P<sign>[=!]==|[=!<>^]=|<>|\|\||&&|\S)",
            re.IGNORECASE,
        )


class Token(NamedTuple):
    kind: str
    text: str
    word: str  # in lower case; nothing for a string
    inside: list[Token] | None = None


# Gives the value of a name as it is written. None: it is no field, so it counts as a constant.
Lookup = Callable[[str], Value | None]
# Gives the value of a call, from its name and its arguments. None: it is an ordinary function.
Caller = Callable[[str, list[Value]], Value | None]


def nested(text: str, language: Language) -> list[Token]:
    stack: list[tuple[str, list[Token]]] = [("", [])]
    for found in language.tokens.finditer(text):
        kind = found.lastgroup or ""
        word = "" if kind == "string" else found[0].lower()
        if word in _CLOSERS:
            inside: list[Token] = []
            stack[-1][1].append(Token("group", word, word, inside))
            stack.append((_CLOSERS[word], inside))
            if len(stack) > MAX_NESTING:
                raise UnreadableError(f"an expression is nested more than {MAX_NESTING} deep")
        elif word and word == stack[-1][0]:
            stack.pop()
        elif kind != "comment":
            stack[-1][1].append(Token(kind, found[0], word))
    return stack[0][1]


def split(tokens: list[Token], marks: Sequence[str] | frozenset[str]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.word in marks and token.inside is None:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def written(tokens: list[Token]) -> str:
    """The code again, without its blanks and comments."""
    return "".join(
        it.text if it.inside is None else it.text + written(it.inside) + _CLOSERS[it.word]
        for it in tokens
    )


def counted(function: str = "", predicates: int = 0) -> Value:
    """An operator or a comparison, which adds to the weight of the value that it is a part of."""
    return Value("", 0, (), Tally(0, 0, predicates, (function.lower(),) if function else ()))


@dataclass(frozen=True)
class Expressions:
    language: Language
    lookup: Lookup
    caller: Caller = lambda _name, _arguments: None

    def value(self, text: str, line: int = 0) -> Value:
        found = self._value(nested(text, self.language))
        if found.tally == Tally():
            return constant(text.strip(), line)
        return combined([found], text.strip(), line)

    def operands(self, condition: str, line: int = 0) -> list[Value]:
        """The values that a condition compares, which are its filters."""
        found = map(self._value, self._operands(nested(condition, self.language)))
        return [combined([each], condition.strip(), line) for each in found if each.uses]

    def _operands(self, tokens: list[Token]) -> Iterator[list[Token]]:
        for part in split(tokens, _COMPARISONS | self.language.connectives | {","}):
            if len(part) == 1 and part[0].word == "(":
                yield from self._operands(part[0].inside or [])
            else:
                yield part

    def _value(self, tokens: list[Token]) -> Value:
        parts: list[Value] = []
        start = 0  # of the parts since the last `:`, which `?` makes a condition
        pending = tokens[::-1]
        while pending:
            token = pending.pop()
            word = token.word
            if token.inside is not None:
                parts.append(self._value(token.inside))
            elif word == "?":
                parts[start:] = [as_role(each, Role.CONDITION) for each in parts[start:]]
                parts.append(counted("case"))
                start = len(parts)
            elif word == ":":
                start = len(parts)
            elif word in _COMPARISONS:
                parts.append(counted(predicates=1))
            elif word in self.language.connectives:
                continue
            elif word in _OPERATORS or token.kind == "cast":
                is_sign = word == "-" and not parts and pending and pending[-1].kind == "number"
                parts += [] if is_sign else [counted("cast" if token.kind == "cast" else word)]
            elif token.kind == "name" and pending and pending[-1].word == "(":
                parts.append(self._call(token.text, pending.pop().inside or []))
            elif token.kind == "name" and word not in _LITERALS:
                parts.append(self.lookup(token.text) or constant(token.text))
            elif token.kind != "sign":
                parts.append(constant(token.text))
        return combined(parts, "")

    def _call(self, name: str, inside: list[Token]) -> Value:
        word = name.lower()
        arguments = [self._value(part) for part in split(inside, [",", ";"]) if part]
        if (own := self.caller(name, arguments)) is not None:
            return own
        conditions: Sequence[int] = ()
        if word in self.language.conditionals:
            conditions = [0]
        elif word in self.language.decoders:
            conditions = [0, *range(1, len(arguments) - 1, 2)]
        arguments = with_role(arguments, conditions, Role.CONDITION)
        return combined(arguments, "", 0, word, Kind.AGGREGATE if word in _AGGREGATES else None)
