"""Which tests of dynamic tags can hold together."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from dwlineage.scanners.shared.markup import Element
from dwlineage.strings.readings import Decision, Rivals

_LITERAL = r"""(?:'[^']*'|"[^"]*"|-?[\d.]+|null|true|false)(?:\.toString\(\))?"""
_NAME = r"[^\W\d][\w.]*(?:\(\))?"
_SIGN = r"(==|!=|(?<=\s)n?eq(?=\s))"
_COMPARISON = re.compile(rf"({_NAME})\s*{_SIGN}\s*({_LITERAL})")
_REVERSED = re.compile(rf"({_LITERAL})\s*{_SIGN}\s*({_NAME})")
_EQUALS = re.compile(rf"(!?)({_LITERAL})\.equals\(\s*({_NAME})\s*\)")
_OR_OR_BRACKETS = re.compile(r"\bor\b|\|\||(?:^|[\s(!])\(")  # apart from those of a call
_TAGS = {"Null": "null", "Empty": ""}


class Claim(NamedTuple):
    """A name has, or has not, a value. A test that is not understood is a name that is true."""

    name: str
    value: str
    holds: bool = True


Test = tuple[Claim, ...]  # all of which must hold


def _claim(text: str) -> Claim:
    if found := _COMPARISON.fullmatch(text):
        name, sign, value = found.groups()
    elif found := _REVERSED.fullmatch(text):
        value, sign, name = found.groups()
    elif found := _EQUALS.fullmatch(text):
        sign, value, name = found[1] or "==", found[2], found[3]
    elif found := re.fullmatch(rf"(?:!|not\s)\s*({_NAME})", text):
        return Claim(found[1], "true", False)
    else:
        return Claim(text.replace(" ", ""), "true")
    return Claim(name, value.removesuffix(".toString()").strip("'\""), sign in ("==", "eq"))


def test_of(tag: Element) -> Test:
    """Of MyBatis's `if` and `when`, or of iBATIS's `isNotNull` and the like."""
    if tag.tag in ("if", "when"):
        text = " ".join(tag.get("test", "").split())
        parts = [text] if _OR_OR_BRACKETS.search(text) else re.split(r" and |&&", text)
        return tuple(_claim(each.strip()) for each in parts)
    kind = tag.tag.removeprefix("is").removeprefix("Not")
    name, holds = tag.get("property", ""), not tag.tag.startswith("isNot")
    compared = tag.get("compareValue", tag.get("compareProperty", ""))
    if kind in (*_TAGS, "Equal"):
        return (Claim(name, _TAGS.get(kind, compared), holds),)
    return (Claim(f"{name} {kind} {compared}", "true", holds),)


def in_round(test: Test, index: str, number: int) -> bool | None:
    """Whether a test of a loop's index alone holds in one round. None: it is another test."""
    name, value, holds = test[0]
    if test[1:]:
        return None
    if name == index and value.isdecimal():
        return (number == int(value)) == holds
    if found := re.fullmatch(rf"{re.escape(index)}(>=?|gte?)(\d+)", name):
        return number >= int(found[2]) + (found[1] in (">", "gt"))
    return None


def implied(test: Test, holds: bool) -> Test:
    """A test of several claims that fails does not tell which of them does."""
    if holds:
        return test
    return () if test[1:] else (test[0]._replace(holds=not test[0].holds),)


def rivals_among(tests: Iterable[Test]) -> Rivals:
    """Each test is a branch, whose first arm is taken if it holds."""
    claims: dict[Decision, Test] = {
        (test, arm): implied(test, holds=arm == 0) for test in tests for arm in (0, 1)
    }
    by_name = defaultdict(list)
    for decision, made in claims.items():
        for claim in made:
            by_name[claim.name].append((decision, claim))

    @cache
    def rivals(decision: Decision) -> list[Decision]:
        own = claims.get(decision, ())
        return [other for one in own for other, claim in by_name[one.name] if _clash(one, claim)]

    return rivals


def _clash(one: Claim, other: Claim) -> bool:
    return one.holds != other.holds if one.value == other.value else one.holds and other.holds
