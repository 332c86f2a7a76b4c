"""SQL's tests on strings. A test gives TRUE, FALSE or NULL, or MAYBE if a string is not known."""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from dwlineage.strings.built import Built, hole
from dwlineage.strings.sql import FALSE, TRUE, TRUTHS

NULL = Built()  # It equals the empty string, so it is told by `is`.
MAYBE = Built.at(hole("test"))

_WILDCARD = re.compile(r"\\.|(?P<set>\[[^][\\]+\])|.", re.S)
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "neq": operator.ne,
    "lt": operator.lt,
    "lte": operator.le,
    "gt": operator.gt,
    "gte": operator.ge,
}
COMPARISONS = frozenset({*_ORDERS, "like", "ilike"})


@lru_cache(maxsize=4096)
def sort_key(text: str) -> tuple[float, str]:
    """Numbers go by their value. Case is ignored, as most servers do for names."""
    if re.fullmatch(r"-?\d+(?:\.\d+)?", text):
        return float(text), ""
    return float("inf"), text.lower().rstrip()


def truth(value: Built) -> Built:
    if value is NULL or not value.known:
        return NULL if value is NULL else MAYBE
    return FALSE if TRUTHS.get(value.value.lower(), value.value) == "0" else TRUE


@lru_cache(maxsize=256)
def _like(pattern: str) -> re.Pattern[str]:
    stretches = [""]  # between the percent signs, as regular expressions
    for found in _WILDCARD.finditer(pattern):
        if found[0] == "%":
            stretches.append("")
        elif found["set"]:
            stretches[-1] += found[0]
        else:
            stretches[-1] += "." if found[0] == "_" else re.escape(found[0][-1])
    first, *rest = stretches
    # Each stretch keeps its first match, so the time is linear.
    middle = "".join(f"(?>.*?{each})" for each in rest[:-1])
    return re.compile(first + middle + (f".*{rest[-1]}" if rest else ""), re.I | re.S)


def compared(test: str, left: Built, right: Built) -> Built:
    if left is NULL or right is NULL:
        return NULL
    if not (left.known and right.known):
        return MAYBE
    if test not in _ORDERS:
        with suppress(re.error):
            return TRUE if _like(right.value).fullmatch(left.value) else FALSE
        return MAYBE
    keys = [sort_key(left.value), sort_key(right.value)]
    if {"true", "false"} & {word for _, word in keys}:  # COPY writes t, and MySQL 1.
        keys = [sort_key(TRUTHS[key[1]]) if key[1] in TRUTHS else key for key in keys]
    return TRUE if _ORDERS[test](*keys) else FALSE


def all_of(verdicts: Sequence[Built]) -> Built:
    return _first_among(verdicts, FALSE, NULL, MAYBE) or TRUE


def any_of(verdicts: Sequence[Built]) -> Built:
    return _first_among(verdicts, TRUE, MAYBE, NULL) or FALSE


def negated(verdict: Built) -> Built:
    return FALSE if verdict is TRUE else TRUE if verdict is FALSE else verdict


def may_hold(verdict: Built) -> bool:
    return verdict is TRUE or verdict is MAYBE


def _first_among(verdicts: Sequence[Built], *ranked: Built) -> Built | None:
    for each in ranked:
        for verdict in verdicts:
            if verdict is each:
                return each
    return None
