"""A cursor over masked code (see `scan.lexer`), on which the small grammars are written.

Patterns are regular expressions in lower case. A space in one matches any white space, and a word
at either end matches only a whole word. What a grammar takes counts as read. What it steps over in
a statement that moves data, it must claim, or else the statement is `partial`.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from dwlineage.dialects.dialect import Dialect, Syntax
from dwlineage.errors import UnreadableError
from dwlineage.model import Name, Source
from dwlineage.scan.lexer import HOLE, MASKED_HOLE, mask, unquote

IDENTIFIER = r'(?:[\w$#@]+|"[_\n]*")'
NAME = rf"{IDENTIFIER}(?:\s*\.+\s*{IDENTIFIER})*"
STRING = r"'[_\n]*'"

STAND_IN = "\u018d"  # a letter, which with a number names a source in `Text.lifted`

ANY_NAME = re.compile(r'(?<![\w$#@])(?:(?:_*[^\W\d_]|[$#@](?=\w))[\w$#@]*|"[_\n]*")')

_TOKEN = re.compile(rf"\s*({IDENTIFIER}|{STRING}|\S)")
_PART = re.compile(rf"({IDENTIFIER})|\.\.")
_BRACKET = re.compile(r"[()]")
_AWAITS_OPERAND = re.compile(
    r"(?:[,=+/<>|-]|(?<![\w$#@.])(?:select|distinct|set|where|and|or|not|by|as|when|then|else"
    r"|top\s\d+))\Z"
)


@cache
def _anchored(pattern: str) -> re.Pattern[str]:
    return re.compile(r"\s*" + _searched(pattern).pattern)


@cache
def _searched(pattern: str) -> re.Pattern[str]:
    spaced = pattern.replace(" ", r"\s+")
    return re.compile(rf"(?:{spaced})(?:(?![\w$#@])|(?<!\w))")


@lru_cache(maxsize=1 << 16)
def key_of(word: str) -> str:
    """The key of an unquoted identifier in a mask."""
    return MASKED_HOLE.sub(r"${\1}", word) if HOLE in word else word


def quoted_key(text: str, dialect: Dialect) -> str:
    text = text.rstrip() if dialect.syntax.padded_names else text
    plain = text.upper() if dialect.folds_to == "upper" else text.lower()
    return text.lower() if dialect.folds_to is None or text == plain else f'"{text}"'


_PROCEDURAL = re.compile(r"declare|exec|prepare\b|identifier")
_KEEPS_A_RESULT = re.compile(r"into(?<!insert into)|loop|set|call|perform|return|[:@]")


class Text:
    def __init__(
        self,
        raw: str,
        dialect: Dialect,
        file: str,
        line: int,
        last_line: int | None = None,
        masked: str | None = None,
        is_dynamic: bool = False,
    ) -> None:
        self.raw = raw
        self.mask = mask(raw, dialect) if masked is None else masked
        self.dialect = dialect
        self.file = file
        self.line = line
        self.last_line = last_line  # if the text has more lines than it takes up in the file
        self.is_dynamic = is_dynamic
        self.read: list[tuple[int, int]] = []  # the stretches that a grammar has read or claimed
        self.leftovers: list[str] = []  # what was not read, here or in a part
        self.lifted: list[Source] = []  # see `parse.lifting`
        self.is_looked_up = False  # It is read for the rows that it spells or selects.
        self._breaks: list[int] | None = None
        self._is_procedural: bool | None = None

    def part(self, raw: str, line: int, masked: str | None = None) -> Text:
        part = Text(raw, self.dialect, self.file, line, self.last_line, masked, self.is_dynamic)
        part.leftovers, part.lifted = self.leftovers, self.lifted
        part.is_looked_up, part._is_procedural = self.is_looked_up, self.is_procedural() or None
        return part

    def is_procedural(self) -> bool:
        """May it put the result of a query into a variable?"""
        if self._is_procedural is None:
            self._is_procedural = bool(
                _PROCEDURAL.search(self.mask)
                or ("begin" in self.mask and _KEEPS_A_RESULT.search(self.mask))
            )
        return self._is_procedural or self.is_looked_up

    def line_at(self, position: int) -> int:
        if self._breaks is None:
            self._breaks = [found.start() for found in re.finditer("\n", self.raw)]
        line = self.line + bisect_left(self._breaks, position)
        return min(line, self.last_line or line)

    def blank(self, start: int, end: int, instead: str = "") -> None:
        """Hide a clause from the grammars."""
        self.mask = self.mask[:start] + instead.ljust(end - start) + self.mask[end:]

    def whole(self) -> Span:
        return Span(self, 0, len(self.raw))

    def quoted_name(self, start: int, end: int) -> str:
        closing = self.raw[end - 1]
        return self.raw[start + 1 : end - 1].replace(closing * 2, closing)


class Span:
    """A stretch of a text. Reading moves its start."""

    __slots__ = ("end", "start", "text")

    def __init__(self, text: Text, start: int, end: int) -> None:
        self.text = text
        self.start = start
        self.end = end

    def __bool__(self) -> bool:
        return _TOKEN.match(self.text.mask, self.start, self.end) is not None

    @property
    def syntax(self) -> Syntax:
        return self.text.dialect.syntax

    @property
    def code(self) -> str:
        return self.text.mask[self.start : self.end]

    @property
    def written(self) -> str:
        trimmed = self.trimmed()
        return self.text.raw[trimmed.start : trimmed.end]

    @property
    def line(self) -> int:
        return self.text.line_at(self.next_position())

    def next_position(self) -> int:
        token = _TOKEN.match(self.text.mask, self.start, self.end)
        return token.start(1) if token else self.start

    def copy(self) -> Span:
        return Span(self.text, self.start, self.end)

    def between(self, start: int, end: int) -> Span:
        return Span(self.text, start, end)

    def trimmed(self) -> Span:
        return Span(self.text, self.next_position(), self.start + len(self.code.rstrip()))

    def isolated(self) -> Span:
        """The same code as a text of its own, whose clauses are cheap to blank."""
        span, text = self.trimmed(), self.text
        raw = text.raw[span.start : span.end]
        return text.part(raw, span.line, span.code).whole()

    def claim(self) -> None:
        """Account for all that is left of the span: it has been read, or it holds no data."""
        self.text.read.append((self.start, self.end))

    def leave(self, what: str | None = None) -> None:
        """Note that the model lacks something that starts here, by default the next token."""
        token = self.copy()
        token.end = token.next_position() + len(token.peek())
        self.text.leftovers.append(f"{what or f'`{token.written[:60]}`'} on line {self.line}")

    def peek(self) -> str:
        token = _TOKEN.match(self.text.mask, self.start, self.end)
        return token[1] if token else ""

    def skip(self) -> str:
        """Read one token."""
        token = _TOKEN.match(self.text.mask, self.start, self.end)
        start, self.start = self.start, token.end() if token else self.end
        self.text.read.append((start, self.start))
        return token[1] if token else ""

    def at(self, pattern: str) -> re.Match[str] | None:
        return _anchored(pattern).match(self.text.mask, self.start, self.end)

    def take(self, pattern: str) -> re.Match[str] | None:
        found = _anchored(pattern).match(self.text.mask, self.start, self.end)
        if found:
            self.start = found.end()
            self.text.read.append(found.span())
        return found

    def expect(self, word: str) -> None:
        if not self.take(word):
            raise self.unexpected(word.split("|")[0].upper())

    def unexpected(self, wanted: str) -> UnreadableError:
        near = " ".join(self.written[:40].split())
        place = f"line {self.line}, near `{near}`" if near else "the end of the statement"
        return UnreadableError(f"expected {wanted} at {place}")

    def name(self) -> Name:
        found = self.take(NAME)
        if not found:
            raise self.unexpected("a name")
        if (word := found[0].lstrip()).isidentifier():
            return (key_of(word),)
        text, parts = self.text, []
        for part in _PART.finditer(text.mask, found.start(), found.end()):
            if part[0].startswith('"'):
                written = text.quoted_name(*part.span())
                inner = written.split(".") if self.syntax.quoted_paths else [written]
                parts += [quoted_key(each, text.dialect) for each in inner]
            else:
                parts.append(key_of(part[1] or ""))
        return tuple(parts)

    def names(self) -> tuple[Name, ...]:
        """The name that each entry of a list starts with."""
        return tuple(entry.name() for entry in self.split())

    def string(self) -> str | None:
        start = self.next_position()
        found = self.take(STRING)
        return unquote(self.text.raw[start : found.end()], self.text.dialect) if found else None

    def quoted_code(self) -> Span | None:
        """The next string, as code."""
        line, inside = self.line, self.string()
        return None if inside is None else self.text.part(inside, line).whole()

    def group(self) -> Span | None:
        """What the next parentheses hold, if parentheses come next."""
        opening = self.at(r"\(")
        if not opening:
            return None
        depth = 0
        for bracket in _BRACKET.finditer(self.text.mask, opening.end() - 1, self.end):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                self.start = bracket.end()
                return Span(self.text, opening.end(), bracket.start())
        raise UnreadableError(f"the parenthesis opened on line {self.line} is never closed")

    def unwrapped(self) -> Span:
        """Without parentheses around the whole."""
        rest = self.copy()
        inside = rest.group()
        return inside.unwrapped() if inside is not None and not rest else self

    def matches(self, pattern: str, anywhere: bool = False) -> Iterator[re.Match[str]]:
        """Each match outside brackets, or with `anywhere` each at all."""
        code, search = self.text.mask, _searched(pattern).search
        depth, counted, position = 0, self.start, self.start
        while found := search(code, position, self.end):
            start = found.start()
            before = code[start - 1] if start > self.start else " "
            if code[start].isalpha() and (before.isalnum() or before in "_.$#@"):
                position = start + 1
                continue
            position = found.end()
            if not anywhere:
                between = code[counted:start]
                counted = start
                depth += between.count("(") - between.count(")")
                depth += between.count("[") - between.count("]")
                if depth > 0:
                    position = start + 1
                    continue
            yield found

    def find(self, pattern: str) -> re.Match[str] | None:
        return next(self.matches(pattern), None)

    def is_name_at(self, position: int) -> bool:
        """Must a word there be a name, since an operand is due?"""
        code = self.text.mask
        while position and code[position - 1].isspace():
            position -= 1
        found = _AWAITS_OPERAND.search(code, max(position - 16, 0), position)
        if found and found[0] in ("by", "set"):  # These may be columns themselves.
            return not self.is_name_at(found.start())
        return bool(found)

    def keywords(self, pattern: str) -> Iterator[re.Match[str]]:
        """Each match that is not a column of that name."""
        return (found for found in self.matches(pattern) if not self.is_name_at(found.start()))

    def until_keyword(self, pattern: str) -> Span:
        return self._up_to(next(self.keywords(pattern), None))

    def until(self, pattern: str) -> Span:
        """Read up to the first match outside brackets, or to the end."""
        return self._up_to(self.find(pattern))

    def until_outside_case(self, pattern: str) -> Span:
        depth = 0
        for found in self.matches(f"case|end|{pattern}"):
            if found[0] == "case":
                depth += 1
            elif found[0] == "end" and depth:
                depth -= 1
            elif (not depth or found[0] == ";") and _searched(pattern).match(found[0]):
                return self._up_to(found)
        return self._up_to(None)

    def _up_to(self, found: re.Match[str] | None) -> Span:
        passed = Span(self.text, self.start, found.start() if found else self.end)
        self.start = passed.end
        if found:
            self.text.read.append(found.span())
        return passed

    def statement(self) -> Span:
        """Read through the next semicolon, even one in brackets: it then costs one statement."""
        end = self.text.mask.find(";", self.start, self.end)
        passed = Span(self.text, self.start, self.end if end < 0 else end)
        self.start = min(passed.end + 1, self.end)
        return passed

    def split(self, separator: str = ",") -> list[Span]:
        entries, start = [], self.start
        for found in self.matches(separator):
            entries.append(Span(self.text, start, found.start()))
            if separator != ",":
                self.text.read.append(found.span())
            start = found.end()
        entries.append(Span(self.text, start, self.end))
        return [entry for entry in entries if entry]

    def clauses(self, keywords: str) -> dict[str, Span]:
        """Cut at the first of each keyword. What comes before them all has the key ""."""
        found_clauses, keyword, start = {}, "", self.start
        for found in self.keywords(rf"distinct from|{keywords}"):
            word = " ".join(found[0].split())
            if word not in found_clauses and word not in (keyword, "distinct from"):
                found_clauses[keyword] = Span(self.text, start, found.start())
                keyword, start = word, found.end()
                self.text.read.append(found.span())
        found_clauses[keyword] = Span(self.text, start, self.end)
        return found_clauses
