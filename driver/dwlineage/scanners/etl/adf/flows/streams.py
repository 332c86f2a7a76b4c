"""The rows between two transformations, and the columns that a rule picks from them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dwlineage.records import Passed, Value
from dwlineage.scanners.etl.adf.flows.constants import Constants
from dwlineage.scanners.etl.adf.flows.script import LANGUAGE, Code, unquoted
from dwlineage.scanners.etl.adf.unknowns import unknown
from dwlineage.scanners.shared.expressions import nested
from dwlineage.scanners.shared.values import field

# With only these, a rule says the same of all the names that it does not mention.
_BY_WHOLE_NAME = frozenset(["name", "in", "true", "false", "equals", "notequals", "not", "split"])


class Column(NamedTuple):
    name: str
    origin: str  # the transformation that made it, which tells namesakes apart: `orders@id`
    key: str  # its field in the stream
    type: str = ""


ANY_OTHER = Column("\0", "", "\0")  # stands for a column whose name the script does not say


class Stream(NamedTuple):
    name: str
    columns: tuple[Column, ...] = ()
    # The columns that the script does not list drift with the rows, under their own names.
    drifts: bool = False
    is_listed: bool = True  # The script lists all the columns that its author knew of.

    def find(self, name: str, origin: str = "") -> Column | None:
        named = [each for each in self.columns if each.name.lower() == name.lower()]
        own = (each for each in named if each.origin.lower() == origin.lower())
        return next(own, named[0] if named else None)

    def value(self, column: Column) -> Value:
        return field(self.name, column.key)._replace(text=column.name)

    def drifting(self, without: Iterable[str] = ()) -> list[Passed]:
        """What passes on the columns that are not listed."""
        listed = tuple(dict.fromkeys([*(each.key for each in self.columns), *without]))
        return [Passed(self.name, listed)] if self.drifts else []


class Match(NamedTuple):
    """What a rule such as `each(match(name != 'id'), ...)` picks."""

    columns: list[Column]
    takes_others: bool  # It picks the drifting columns too,
    but: list[str]  # apart from these.
    is_sure: bool


def names_for(column: Column, position: int = 0) -> dict[str, object]:
    """What the names in a rule stand for."""
    return {
        **dict.fromkeys(["name", "$$", "$0"], column.name),
        **dict.fromkeys(["stream", "origin"], column.origin or unknown("stream")),
        "type": column.type or unknown("type"),
        "position": position or unknown("position"),
    }


def _mentioned(test: str, constants: Constants) -> Iterator[str]:
    for token in LANGUAGE.tokens.finditer(test):
        if token.lastgroup == "string":
            yield unquoted(token[0])
        elif token[0].startswith("$"):
            value = constants.names.get(token[0].lower())
            values = value if isinstance(value, list) else str(value).split(",")
            yield from (each for each in values if isinstance(each, str))


def matched(rule: Code, stream: Stream, constants: Constants) -> Match:
    """`rule` is `match(test)` or `patternMatch(expression)`. In doubt, a column is picked."""
    [test] = rule.call("match", "patternMatch") or [rule]
    text = f"rlike(name, {test.text})" if rule.text.startswith("pattern") else test.text
    tokens = nested(text, LANGUAGE)

    def verdict(column: Column, position: int = 0) -> object:
        return constants.having(names_for(column, position)).of(tokens)

    verdicts = {it: verdict(it, place) for place, it in enumerate(stream.columns, 1)}
    is_sure = all(isinstance(each, bool) for each in verdicts.values())
    picked = [column for column, holds in verdicts.items() if holds is not False]
    if not stream.drifts:
        return Match(picked, False, [], is_sure)
    others = verdict(ANY_OTHER)
    words = {it[0].lower() for it in LANGUAGE.tokens.finditer(text) if it.lastgroup == "name"}
    is_exact = isinstance(others, bool) and all(
        it in _BY_WHOLE_NAME or it[0] == "$" for it in words
    )
    named = [
        Column(name, "", name.lower())
        for name in dict.fromkeys(_mentioned(text, constants))
        if re.fullmatch(r"[\w ]+", name) and not stream.find(name)
    ]
    if others is False:
        picked += [each for each in named if is_exact and verdict(each) is True]
    but = [each.key for each in named if verdict(each) is False]
    return Match(picked, others is not False, but, is_sure and (is_exact or stream.is_listed))
