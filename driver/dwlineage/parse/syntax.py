"""Apply a dialect's rewrites (see `dialects.rewrites`) to masked code. Every position is kept."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from dwlineage.dialects import DIALECTS, Dialect
from dwlineage.dialects.rewrites import ANY_TYPE_OR_OPERATOR, COMMON, Rewrite
from dwlineage.parse.span import ANY_NAME, IDENTIFIER, STRING, key_of

# Letters that stand in for sigils, so that a variable or a temporary table reads as a name.
_LETTERS = {"@": "\u01c1", "#": "\u01c3", ":": "\u01c0", "$": "\u0298"}
_SIGILS = {ord(letter): sigil for sigil, letter in _LETTERS.items()}
_HOST_VARIABLE = re.compile(r":(?<![:\w\"\])]:)(?=\w)")

_WORD_START, _WORD_END = r"(?<![\w$#@.])", r"(?![\w$#@])"
_JOINING = "and|as|between|else|from|in|is|join|like|on|or|then|when|where"
_LEADING = f"{_JOINING}|by|case|distinct|having|not|select"  # words that an operand follows
_TRAILING = f"{_JOINING}|asc|cross|desc|end|group|having|inner|order|union"  # that follow one
_CONTEXT = 300  # how many characters before a rewrite's tokens its `after` can see


def as_written(text: str) -> str:
    """A text from sqlglot's tree, with its sigils and placeholders back in."""
    return key_of(text.translate(_SIGILS))


def _balanced(depth: int) -> str:
    return rf"(?:[^()]++|\({_balanced(depth - 1)}\))*+" if depth else "[^()]*+"


KINDS = {
    "WORD": r"(?<![\w$#@])[\w$#@]++",
    "NAME": rf"(?!(?:{_TRAILING})\b){IDENTIFIER}(?:\s*\.+\s*{IDENTIFIER})*+{_WORD_END}",
    "KEPT": rf"(?P<kept>{IDENTIFIER})",  # a name that stays in its place
    "QUOTED": r'"[_\n]*"',
    "STRING": STRING,
    "NUMBER": r"\d++",
    "HEXADECIMAL": rf"{_WORD_START}0x[\da-f_]++",
    "UNUSUAL_NUMBER": rf"\b(?:\d++(?:_\d+)+|0[ob][\d_]+){_WORD_END}",
    "OPERATOR": r"[-+*/<>=~!@#%^&|?]++",
    "UNUSUAL_OPERATOR": (
        r"(?:[-+*/<>=~!|]{0,3}[@#%^&?~][-+*/<>=~!@#%^&|?]*|-\|-|<->|<=>|>>=|<<=|\|>>|<<\|)"
    ),
    "GROUP": rf"\({_balanced(6)}\)",
    "CONTENTS": _balanced(6),  # all up to the parenthesis that closes, or to the end
    # The last token of an operand, and the first. A keyword stands between the two; a name cannot.
    "OPERAND": rf"(?:[)\]'\"*]|(?<![\w$#@])(?!(?<!\.)(?:{_LEADING})\b)[\w$#@]++)",
    "VALUE": rf"(?:[('\":]|-(?=\S)|(?!(?:{_TRAILING})\b)[\w$#@])",
    "START": r"\A",
    "END": r"\Z",
}
_KIND_CUES = {"HEXADECIMAL": "0x"}
_NOTATION = re.compile(r"'[^']+'|\.\.\.|[][{}|]|[^][{}|\s.]+")

# Each rewrite beside a text without which it cannot match, so that most are never tried.
_Cued = list[tuple[str, Rewrite]]


class _Pattern(NamedTuple):
    regex: str
    cues: tuple[str, ...]  # Code that matches holds one of these texts.


def _token(symbol: str) -> _Pattern:
    if symbol in KINDS:
        return _Pattern(KINDS[symbol], (_KIND_CUES.get(symbol, ""),))
    text = symbol.strip("'")
    regex = re.escape(text)
    return _Pattern(_WORD_START + regex + _WORD_END if text[-1].isalpha() else regex, (text,))


def _choice(symbols: Iterator[str]) -> _Pattern:
    """Read the notation up to the bracket that closes."""
    arms: list[list[_Pattern]] = [[]]
    for symbol in symbols:
        if symbol in ("]", "}"):
            break
        if symbol == "|":
            arms.append([])
        elif symbol == "...":
            regex, cues = arms[-1].pop()
            arms[-1].append(_Pattern(f"(?:{regex})+", cues))
        elif symbol == "[":
            arms[-1].append(_Pattern(f"{_choice(symbols).regex}?", ("",)))
        elif symbol == "{":
            arms[-1].append(_choice(symbols))
        else:
            regex, cues = _token(symbol)
            arms[-1].append(_Pattern(rf"{regex}\s*+", cues))
    rarest = (max(arm, key=lambda part: min(map(len, part.cues))) for arm in arms)
    either = "|".join("".join(part.regex for part in arm) for arm in arms)
    return _Pattern(f"(?:{either})", tuple(cue for part in rarest for cue in part.cues))


def _pattern(notation: str) -> _Pattern:
    return _choice(iter(_NOTATION.findall(notation)))


@lru_cache(maxsize=1024)
def _compiled(notation: str) -> re.Pattern[str]:
    return re.compile(_pattern(notation).regex)


def _cued(rewrites: Iterable[Rewrite]) -> _Cued:
    return [
        (cue, rewrite)
        for rewrite in rewrites
        for cue in rewrite.inside.split() or _pattern(rewrite.tokens).cues
    ]


@cache
def _usual_and_rare(dialect: str) -> tuple[_Cued, _Cued]:
    rewrites = (*COMMON, *DIALECTS[dialect].rewrites)
    usual = _cued(each for each in rewrites if not each.if_refused)
    return usual, _cued(each for each in rewrites if each.if_refused)


class Rewriter:
    """Holds code while it is rewritten, and the positions of the names that went with no claim."""

    def __init__(self, code: str, dialect: Dialect) -> None:
        self.code = code
        self.lost: list[int] = []
        self._dialect = dialect
        self._calls: list[tuple[int, str]] = []

    def attempts(self) -> Iterator[str]:
        """The code to show to sqlglot, and then what to try each time that it refuses."""
        usual, rare = _usual_and_rare(self._dialect.name)
        self._apply(usual)
        self._hide_sigils()
        yield self.code
        for cues in (rare, _cued(_using_aliases(self.code)), _cued(ANY_TYPE_OR_OPERATOR)):
            refused = self.code
            self._apply(cues)
            if self.code != refused:
                yield self.code

    def _hide_sigils(self) -> None:
        for sigil in self._dialect.sigils:
            if sigil != ":":
                self.code = self.code.replace(sigil, _LETTERS[sigil])
            elif sigil in self.code:
                self.code = _HOST_VARIABLE.sub(_LETTERS[sigil], self.code)

    def _apply(self, cues: _Cued) -> None:
        code = self.code
        for rewrite in {rewrite: None for cue, rewrite in cues if cue in code}:
            self._rewrite(rewrite)

    def _rewrite(self, rewrite: Rewrite) -> None:
        code, search = self.code, _compiled(rewrite.tokens).search
        parts, done, position = [], 0, 0
        while found := search(code, position):
            start, position = found.span()
            if len(rewrite.becomes) > position - start or not self._in_scope(rewrite, found):
                position = start + 1
                continue
            new = rewrite.becomes
            if "kept" in found.re.groupindex:
                new = new.ljust(found.start("kept") - start) + found["kept"]
            parts += [code[done:start], new.ljust(position - start)]
            done = position
            if not rewrite.claims:
                self.lost += _lost(rewrite, found)
        if parts:
            self.code, self._calls = "".join(parts) + code[done:], []

    def _in_scope(self, rewrite: Rewrite, found: re.Match[str]) -> bool:
        code, (start, end) = self.code, found.span()
        if rewrite.before and not _compiled(rewrite.before).match(code, end):
            return False
        if rewrite.not_before and _compiled(rewrite.not_before).match(code, end):
            return False
        if rewrite.inside and self._call_around(start) not in rewrite.inside.split():
            return False
        if not rewrite.after:
            return True
        while start and code[start - 1].isspace():
            start -= 1
        return bool(_compiled(f"{rewrite.after} END").search(code, max(start - _CONTEXT, 0), start))

    def _call_around(self, position: int) -> str:
        """The word before the innermost parenthesis that is open at the position."""
        if not self._calls:
            self._calls, unclosed = [(0, "")], [""]
            for bracket in re.finditer(r"(?:\b(\w++)\s*+)?\(|\)", self.code):
                if bracket[0] != ")":
                    unclosed.append(bracket[1] or "")
                elif unclosed[1:]:
                    unclosed.pop()
                self._calls.append((bracket.end(), unclosed[-1]))
        return self._calls[bisect_right(self._calls, position, key=lambda call: call[0]) - 1][1]


def _lost(rewrite: Rewrite, found: re.Match[str]) -> list[int]:
    own = ANY_NAME.findall(rewrite.tokens)
    names = ANY_NAME.finditer(found.string, *found.span())
    return [name.start() for name in names if name[0] not in own]


def _using_aliases(code: str) -> tuple[Rewrite, ...]:
    """After USING (a) AS j, j.a is just a."""
    aliases = [found["kept"] for found in _compiled("using GROUP as KEPT").finditer(code)]
    return tuple(
        rewrite
        for alias in filter(str.isidentifier, aliases)
        for rewrite in (Rewrite(f"as {alias}", after="using GROUP"), Rewrite(f"{alias} '.'"))
    )
