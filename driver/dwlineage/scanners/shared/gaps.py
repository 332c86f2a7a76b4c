"""Make SQL readable in which text that is given at run time, `${name}`, can be any part."""

import re
from collections.abc import Callable

from dwlineage.dialects import Dialect, words
from dwlineage.errors import UnreadableError
from dwlineage.scan.lexer import mask
from dwlineage.strings.built import hole

_GAP = re.compile(r"\$\{([^{}]*)\}")
_BEFORE_NAME = words("from join into update table exists call exec execute as .")
_BEFORE_COUNT = words("limit offset top first next")
_BEFORE_CONDITION = words("where and or on having not")
_BEFORE_VALUE = _BEFORE_CONDITION | words(
    "select distinct by set case when then else like between interval ( , = < > + - * / % |"
)
_IN_COLUMN_LIST = re.compile(r"\binto\s+[^\s(]+\s*\([^()]*$")
_VALUE = r"(?:'[^']*'|\?|\d+\b)"
# What follows a gap that holds both a column and its operator.
_OPERANDS = re.compile(rf"\s*(?:{_VALUE}(?:\s+and\s+{_VALUE}(?!\s*[=<>!]))?|\(\s*{_VALUE}\s*\))")
_IN_QUOTES = r"(?:\bN)?(?<!')'(?P<quoted>\$\{\w+\})'(?!')"
_ALONE = r"(?P<before>[=<>,(])\s*(?P<bare>\$\{\w+\})(?![\w.$'])"
_WHOLE_VALUE = re.compile(f"{_IN_QUOTES}|{_ALONE}|--.*|'(?:[^']|'')*+'")
_IN_A_LIST = re.compile(r"(?i)\b(?:values|in|call\s+[^\s(]+)\s*\((?!.*\bselect\b)", re.S)


def with_values(sql: str, filling: Callable[[str, bool], str | None]) -> str:
    """Replace each gap that stands for one whole value, with its quotes.

    `filling` is given the gap and whether it is in quotes. It gives None to leave the gap.
    """

    def replaced(found: re.Match[str]) -> str:
        gap = found["quoted"] or found["bare"]
        before, so_far = found["before"] or "", sql[: found.start() + 1].rpartition(";")[2]
        if not gap or (before in ("(", ",") and not _IN_A_LIST.search(so_far)):
            return found[0]
        value = filling(gap, not before)
        return found[0] if value is None else f"{before} {value}"

    return _WHOLE_VALUE.sub(replaced, sql) if "${" in sql else sql


def closed(sql: str, dialect: Dialect, doubt: Callable[[str], None]) -> str:
    """A gap stays if it is a name or a part of one. A clause is left out, and a value is NULL."""
    if not _GAP.sub("", sql).strip(" \t\r\n;"):
        raise UnreadableError("the whole SQL is given at run time")
    code = mask(_as_words(sql), dialect)
    parts, done, before = [], 0, ""
    for gap in _GAP.finditer(sql):
        start, end = gap.span()
        if start < done or code[start] != "z":  # It is in a string or a comment.
            continue
        before = (before + code[done:start])[-2000:]
        text, end, is_harmless = _filling(gap, before, code)
        if not is_harmless:
            doubt(f"{gap[0]} is text that is given at run time")
        parts += [sql[done:start], text]
        before += _as_words(text)
        done = end
    return "".join([*parts, sql[done:]])


def _as_words(sql: str) -> str:
    return _GAP.sub(lambda gap: "z" * len(gap[0]), sql)


def _filling(gap: re.Match[str], before: str, code: str) -> tuple[str, int, bool]:
    """What stands for the gap, where that ends, and whether it needs no remark from us."""
    end = gap.end()
    last = "".join(re.findall(r"(?:\.|select\s+)\*$|\w+$|\S$", before.rstrip()[-40:]))
    is_joined = re.match(r"[\w.]", before[-1:]) or re.match(r"[\w.]", code[end : end + 1])
    name = hole(gap[1])
    is_column = _IN_COLUMN_LIST.search(before) or (
        last in ("set", ",") and re.match(r"\s*=", code[end : end + 40])
    )
    if is_joined or is_column or last in _BEFORE_NAME:
        return name, end, True  # The resolver reports names that have no value.
    if last in _BEFORE_COUNT or re.search(r"\blimit\s+\S+\s*,\s*$", before):
        return "1", end, True
    operands = _OPERANDS.match(code, end)
    if last in ("in", "values"):
        return "(null)", end, False
    if last not in _BEFORE_VALUE:
        return "=" if operands and last else "", end, False
    if operands and (last in _BEFORE_CONDITION or last == "("):
        return "null", operands.end(), False
    return "null", end, False
