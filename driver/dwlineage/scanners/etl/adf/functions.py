"""The functions of pipeline expressions and of ARM templates, as far as names and SQL use them."""

import json
import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from dwlineage.dialects import words
from dwlineage.scanners.etl.adf.unknowns import (
    TIME,
    as_text,
    cells_in,
    fetched,
    is_hole,
    is_known,
    joined,
    unknown,
)
from dwlineage.strings.built import MAX_SIZE, Built
from dwlineage.strings.functions import lower, replace, upper

MAX_ITEMS = 2000  # of a list that a loop is read for
_CLOCK = words(
    "utcnow formatdatetime adddays addhours addminutes addseconds addtotime subtractfromtime"
    " convertfromutc converttimezone converttoutc startofday startofmonth startofhour getpasttime"
    " getfuturetime"
)


def _concat(*parts: Any) -> object:
    if all(isinstance(each, list) for each in parts) and sum(map(len, parts)) < MAX_SIZE // 100:
        return [item for each in parts for item in each]
    return joined(parts)


def _json(text: Any) -> object:
    return json.loads(text, strict=False) if isinstance(text, str) and not is_hole(text) else text


def _coalesce(*values: object) -> object:
    given = [each for each in values if each is not None]
    return unknown("", *given) if given and is_hole(given[0]) else next(iter(given), None)


def _union(*parts: Any) -> object:
    if all(isinstance(each, dict) for each in parts):
        return reduce(operator.or_, parts)
    items = (item for each in parts for item in (each if isinstance(each, list) else [each]))
    return list({as_text(each): each for each in items}.values())


def _format(text: str, *values: object) -> str:
    if re.search(r"\{\d+[:,]", text):  # a width or a pattern for the value
        return unknown("format", *values)
    return re.sub(r"\{(\d+)\}", lambda place: as_text(values[int(place[1])]), text)


def _connective(settled_by: bool) -> Callable[..., object]:
    def result(*tests: object) -> object:
        if any(each is settled_by for each in tests):
            return settled_by
        return not settled_by if is_known(list(tests)) else unknown("test", *tests)

    return result


def _contains(whole: Any, part: Any) -> object:
    if isinstance(whole, dict) and is_known(part):
        return part.lower() in map(str.lower, whole)
    is_sure = is_known([whole, part]) or (is_known(part) and not is_hole(whole) and part in whole)
    return part in whole if is_sure else unknown("test", whole, part)


def _edited(function: Callable[..., Built]) -> Callable[..., str]:
    def result(*texts: object) -> str:
        return function(Built.at(as_text(texts[0])), *map(as_text, texts[1:])).value

    return result


def _replace(text: object, old: object, new: object) -> str:
    return _edited(replace)(text, old, new) if is_known(old) else unknown("", text, old, new)


def _array(value: object) -> object:
    return value if isinstance(value, list) or is_hole(value) else [value]


def _split(text: str, separator: str) -> object:
    is_sure = is_known(separator) and not is_hole(text)
    return text.split(separator) if is_sure else unknown("", text, separator)


def _of_list(function: Callable[..., object]) -> Callable[..., object]:
    """For a function that needs to know how long its first argument is, but not its items."""

    def result(whole: Any, *others: Any) -> object:
        is_sized = isinstance(whole, list) or is_known(whole)
        return function(whole, *others) if is_sized else unknown("", whole, *others)

    return result


# These take text with holes.
_TOLERANT: dict[str, Callable[..., object]] = {
    "concat": _concat,
    "string": as_text,
    "json": _json,
    "coalesce": _coalesce,
    "tolower": _edited(lower),
    "toupper": _edited(upper),
    "trim": str.strip,
    "replace": _replace,
    "format": _format,
    "split": _split,
    "join": _of_list(joined),
    "array": _array,
    "createarray": lambda *values: list(values),
    "union": _union,
    "and": _connective(False),
    "or": _connective(True),
    "contains": _contains,
    "first": _of_list(lambda whole: whole[0]),
    "last": _of_list(lambda whole: whole[-1]),
    "length": _of_list(len),
    "empty": _of_list(operator.not_),
    "take": _of_list(lambda whole, count: whole[:count]),
    "skip": _of_list(lambda whole, count: whole[count:]),
}
_EXACT: dict[str, Callable[..., object]] = {
    "equals": operator.eq,
    "not": operator.not_,
    "greater": operator.gt,
    "greaterorequals": operator.ge,
    "less": operator.lt,
    "lessorequals": operator.le,
    "add": lambda left, right: int(left) + int(right),
    "sub": operator.sub,
    "int": int,
    "bool": lambda value: str(value).lower() not in ("false", "0"),
    "startswith": lambda text, part: text.lower().startswith(part.lower()),
    "endswith": lambda text, part: text.lower().endswith(part.lower()),
    "indexof": lambda text, part: text.lower().find(part.lower()),
    "lastindexof": lambda text, part: text.lower().rfind(part.lower()),
    "substring": lambda text, start, length=None: text[start:][:length],
}


def _with_cells(value: object, arguments: Sequence[object]) -> object:
    if isinstance(value, list):
        return [_with_cells(each, arguments) for each in value]
    if isinstance(value, dict):
        return {key: _with_cells(each, arguments) for key, each in value.items()}
    return fetched(value, cells_in([value, *arguments])) if isinstance(value, str) else value


def called(name: str, arguments: Sequence[object]) -> object:
    """A hole if the function is not known, or cannot be worked out for these arguments."""
    if name in _CLOCK:
        return fetched(TIME, (each._replace(hole=TIME) for each in cells_in(list(arguments))))
    function = _TOLERANT.get(name) or (_EXACT.get(name) if is_known(list(arguments)) else None)
    with suppress(TypeError, ValueError, LookupError, AttributeError):
        if function:
            result = function(*arguments)
            return _with_cells(result, arguments) if cells_in(list(arguments)) else result
    return unknown(name, *arguments)
