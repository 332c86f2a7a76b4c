"""The operators that edit a variable's value, as in `${name%.csv}` and `${name/old/new}`."""

import re
from fnmatch import fnmatchcase

from dwlineage.strings.built import Built
from dwlineage.strings.functions import lower, replace, upper

_LONGEST_TRIMMED = 2_000
_LONGEST_SEARCHED = 100  # for a pattern with wildcards
_BOUNDS = re.compile(r" *(?P<start>-?\d{1,9})(?::(?P<length>-?\d{1,9}))?")


def slice_of(operand: str, first: int = 0) -> slice | None:
    """What `${name:start:length}` takes, of things that are counted from `first`."""
    if not (bounds := _BOUNDS.fullmatch(operand)):
        return None
    start, length = int(bounds["start"]), bounds["length"]
    start = max(start - first, 0) if start >= 0 else start
    if length is None or int(length) < 0:
        return slice(start, None if length is None else int(length))
    end = start + int(length)
    return slice(start, None if start < 0 <= end else end)


def edit(value: Built, operator: str, operand: str) -> Built:
    match operator:
        case "/" | "//":
            return _substituted(value, operand, everywhere=operator == "//")
        case "^^":
            return upper(value)
        case ",,":
            return lower(value)
        case ":" if value.known:
            taken = slice_of(operand)
            return value.cut(taken.start, taken.stop) if taken else value.rewritten("${output}")
        case "#" | "##" | "%" | "%%":
            return _trimmed(value, operator, operand) or value
    return value


def _trimmed(value: Built, operator: str, pattern: str) -> Built | None:
    """None if the pattern matches nothing."""
    text = value.value
    cuts = range(len(text) + 1 if len(text) <= _LONGEST_TRIMMED else 0)
    for cut in cuts if operator in ("#", "%%") else reversed(cuts):
        if operator[0] == "#" and fnmatchcase(text[:cut], pattern):
            return value.cut(cut)
        if operator[0] == "%" and fnmatchcase(text[cut:], pattern):
            return value.cut(0, cut)
    return None


def _substituted(value: Built, operand: str, everywhere: bool) -> Built:
    pattern, new = [*re.split(r"(?<!\\)/", operand, maxsplit=1), ""][:2]
    if pattern[:1] in ("#", "%") and not everywhere:  # It must match at the start, or at the end.
        if (rest := _trimmed(value, pattern[0] * 2, pattern[1:])) is None:
            return value
        return value.rewritten(new + rest.value if pattern[0] == "#" else rest.value + new)
    if re.search(r"(?<!\\)[*?\[]", pattern) and len(value.value) <= _LONGEST_SEARCHED:
        return value.rewritten(_with_matches_replaced(value.value, pattern, new, everywhere))
    old = re.sub(r"\\(.)", r"\1", pattern)
    if everywhere or not old:
        return replace(value, old, new)
    return value.rewritten(value.value.replace(old, new, 1))


def _with_matches_replaced(text: str, pattern: str, new: str, everywhere: bool) -> str:
    """The first match counts, at its longest."""
    for start in range(len(text)):
        for end in range(len(text), start, -1):
            if fnmatchcase(text[start:end], pattern):
                rest = text[end:]
                rest = _with_matches_replaced(rest, pattern, new, True) if everywhere else rest
                return text[:start] + new + rest
    return text
