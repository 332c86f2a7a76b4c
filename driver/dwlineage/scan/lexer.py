"""Tell code from strings, comments and client commands, with sqlparse's lexer.

The answer is a mask: a lower-case string as long as the text, in which comments are blanks, every
string is '___', every quoted name "___" and every client command a row of CLIENT. Whatever reads
the mask can look for keywords and brackets without knowing a dialect's quoting.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from sqlparse import tokens
from sqlparse.lexer import Lexer

from dwlineage.dialects import Dialect

CLIENT = "\x01"
UNCLOSED = "\x02"  # stands for a quote or comment that never ends
HOLE = "ǂ"  # a letter, so that `${name}` reads as part of a name: ǂǂnameǂ
MASKED_HOLE = re.compile(rf"{HOLE}{HOLE}(\w+?){HOLE}")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}  # after a backslash

# sqlparse finds $$ and /* by itself, by rules that fit few dialects. It is shown these instead.
_DOLLAR, _STAR = "\ue000", "\ue001"

_PREFIXED_STRING = re.compile(r"(?<![\w$#@])(?:u&|n?q|[enbxr]|rb|br|_utf8\w*)'(?=[_'\n])")
# Much quicker to look for than the above, since it starts at the quote.
_LETTER_AND_QUOTE = re.compile(r"'(?<=[^\W_]'|&')")
_PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
# mysqldump keeps the code of views and triggers in comments that the server runs.
# Inside one, the end of a plain comment closes nothing, and neither does a string's `*/`.
_UNCLOSING = r"[^*]|\*(?!/)"
_INSIDE_VERSIONED = (
    rf"/\*(?!!)(?:{_UNCLOSING})*+(?:\*/)?"  # a comment
    rf"|(?:--\s|#)(?:(?!\n)(?:{_UNCLOSING}))*+"  # one to the end of the line
    rf"|'(?:[^'\\\n]|\\.)*+'|{_UNCLOSING}"
)
_VERSIONED = re.compile(rf"(/\*!\d*)(?:((?:{_INSIDE_VERSIONED})*+)\*/|.*)", re.S)


def _comment(nested: bool) -> str:
    plain = rf"[^*{_STAR}/]++|[*{_STAR}](?!/)"
    pattern = rf"/{_STAR}(?:{plain}|/)*+[*{_STAR}]/"
    for _ in range(4 if nested else 0):
        pattern = rf"/{_STAR}(?:{plain}|{pattern}|/(?!{_STAR}))*+[*{_STAR}]/"
    return pattern


def _quoted(quote: str, backslash: bool) -> str:
    if backslash:
        return rf"{quote}(?:[^{quote}\\]++|\\[\s\S]|{quote}{quote})*+{quote}"
    return rf"{quote}(?:[^{quote}]++|{quote}{quote})*+{quote}"


def _strings(dialect: Dialect) -> Iterator[str]:
    if dialect.other_strings:
        yield dialect.other_strings
    if dialect.dollar_quotes:
        yield rf"(?<![\w{_DOLLAR}])({_DOLLAR}(?:[^\W\d]\w*)?{_DOLLAR})(?s:.*?)(?-i:\1)"
    for quote in dialect.string_quotes:
        yield _quoted(quote, dialect.backslash_escapes)


@cache
def _lexer(dialect: Dialect, clients: bool) -> Any:
    client = dialect.client.lines if clients else None
    quotes = re.escape(dialect.name_quotes + dialect.string_quotes)
    special = rf"{quotes}/\-#\\{_DOLLAR}"
    code = rf"(?:[^{special}\n]++|\n(?![ \t]*(?:{client})))++" if client else rf"[^{special}]++"
    names = {'"': _quoted('"', False), "`": _quoted("`", False), "[": r"\[(?:[^\]\n]++|\]\])*+\]"}
    unclosed = rf"[{quotes}]|/{_STAR}"
    if dialect.dollar_quotes:
        unclosed += rf"|(?<![\w{_DOLLAR}]){_DOLLAR}(?:[^\W\d]\w*)?{_DOLLAR}"
    rules = [
        (code, tokens.Text),
        *((pattern, tokens.String) for pattern in _strings(dialect)),
        *((names[quote], tokens.Name) for quote in dialect.name_quotes),
        (f"(?:{'|'.join(dialect.line_comments)}).*", tokens.Comment),
    ]
    rules += [(_comment(dialect.nested_comments), tokens.Comment), (unclosed, tokens.Error)]
    if client and dialect.client.passages:
        rules.append((dialect.client.passages, tokens.Generic))
    if client:
        rules.append((r"\n.*", tokens.Generic))
    if clients and dialect.client.backslash_commands:
        rules.append((r"\\.*", tokens.Generic))
    lexer: Any = Lexer()
    lexer.clear()
    lexer.set_SQL_REGEX([*rules, (r"[\s\S]", tokens.Text)])
    return lexer


def _filled(text: str, filler: str) -> str:
    if "\n" not in text:
        return filler * len(text)
    return "\n".join(filler * len(line) for line in text.split("\n"))


def _unwrapped(versioned: re.Match[str]) -> str:
    return versioned[0] if versioned[2] is None else " " * len(versioned[1]) + versioned[2] + "  "


def _masked(text: str, dialect: Dialect, clients: bool) -> str:
    if dialect.runs_versioned_comments:
        text = _VERSIONED.sub(_unwrapped, text)
    shown = "\n" + text.replace("$", _DOLLAR).replace("/*", "/" + _STAR)
    parts = []
    for kind, value in _lexer(dialect, clients).get_tokens(shown):
        if kind is tokens.Text:
            parts.append(value)
        elif kind is tokens.String:
            parts.append(f"'{_filled(value[1:-1], '_')}'")
        elif kind is tokens.Name:
            parts.append(f'"{_filled(value[1:-1], "_")}"')
        elif kind is tokens.Comment:
            parts.append(_filled(value, " "))
        else:
            parts.append(_filled(value, CLIENT if kind is tokens.Generic else UNCLOSED))
    return "".join(parts)[1:].replace(_DOLLAR, "$").replace(_STAR, "*")


def _runaway_string(mask: str, text: str) -> int | None:
    """Where the quote opens that lacks its partner.

    It pairs with the next one, turning code into strings, until the last is left over. The first
    string that crosses a line and is followed directly by a word gives it away.
    """
    for string in re.finditer(r"(['\"])[_\n]*\1", mask[: mask.index(UNCLOSED)]):
        start, end = string.span()
        if "\n" in string[0] and text[start] in "'\"":
            swallows_statement = re.search(r";\s*\n\s*\w+\s", text[start:end])
            if swallows_statement or text[end : end + 1].isalnum():
                return start
    return None


def mask(text: str, dialect: Dialect, clients: bool = False) -> str:
    """With `clients`, the text may hold the commands of the dialect's command-line client."""
    result = _masked(text, dialect, clients)
    if UNCLOSED in result and (start := _runaway_string(result, text)) is not None:
        retried = _masked(text[:start] + UNCLOSED + text[start + 1 :], dialect, clients)
        if retried.count(UNCLOSED) == 1:
            result = retried
    lowered = result.lower()
    if len(lowered) != len(result):  # İ has a lower case of two characters
        lowered = "".join(character.lower()[0] for character in result)
    if "${" in lowered:
        lowered = _PLACEHOLDER.sub(rf"{HOLE}{HOLE}\1{HOLE}", lowered)
    if _LETTER_AND_QUOTE.search(lowered):
        lowered = _PREFIXED_STRING.sub(lambda found: "'" + "_" * (len(found[0]) - 1), lowered)
    return lowered


def unquote(literal: str, dialect: Dialect) -> str:
    """The value of a string as it is written in the code."""
    if literal.startswith("$"):
        tag = literal.index("$", 1) + 1
        return literal[tag:-tag]
    opening = re.search("['\"]", literal)
    if opening is None:
        return literal
    prefix, quote = literal[: opening.start()].lower(), opening[0]
    body = literal[opening.end() : -1]
    if prefix.endswith("q"):
        return body[1:-1]
    if dialect.triple_quotes and body.startswith(quote * 2):
        body = body[2:-2]
    if prefix == "e" or (dialect.backslash_escapes and "r" not in prefix):
        return re.sub(
            rf"\\(.)|{quote}({quote})",
            lambda found: found[2] or ESCAPES.get(found[1], found[1]),
            body,
        )
    return body.replace(quote * 2, quote)
