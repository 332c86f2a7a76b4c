"""Locals whose writer and reader cannot see each other: parameters, results and shared variables.

The writer stores every field that it knows of, by name and by place. The reader asks for the field
that it wants, and also for the columns in which a writer leaves what it could not take apart.
A column's key is the path to a field, followed by one of the endings below.
"""

from collections.abc import Callable

from dwlineage.model import Member
from dwlineage.records import ALL
from dwlineage.resolve.mappings import (
    DIRECT,
    OTHER_KEYS,
    Column,
    Mapping,
    Shape,
    Structured,
    Value,
    member_of,
)

_ANY_FIELD = "any field"
_ANY_NAME = "any name"  # from a row whose fields have no names
_ANY_PLACE = "any place"  # from an object whose fields have no order
_DEEPEST = 3


def _by_name(name: str) -> str:
    return f"name {name}/"


def _by_place(place: int) -> str:
    return f"place {place}/"


def _unordered(name: str) -> str:
    """For a reader that knows a field's place too, and goes by that where it can."""
    return f"key {name}/"


def write_port(mapping: Mapping, value: Value, path: str = "", depth: int = 0) -> None:
    def write(ending: str, part: Value) -> None:
        if part:
            mapping.assign(mapping.target.column(path + ending), part)

    shape = value.shape if isinstance(value, Structured) and depth < _DEEPEST else Shape()
    if shape.names or not depth:
        mapping.assign(mapping.target.column(path + ALL), value)
    write(_ANY_FIELD, member_of(value, OTHER_KEYS) if shape.names else value)
    if shape.names and not shape.is_ordered:
        write(_ANY_PLACE, value)
    for place, name in enumerate(shape.names):
        part = member_of(value, Member(name, place if shape.is_ordered else None, is_key=True))
        steps = [_by_place(place) if shape.is_ordered else _unordered(name)]
        if name:
            steps.append(_by_name(name))
        else:
            write(_ANY_NAME, part)
        for step in steps if part else ():
            write_port(mapping, part, path + step, depth + 1)


def read_port(column: Callable[[str], Column]) -> Structured:
    """`column` gives the local that stands for a key."""

    def field(paths: list[str], others: list[str], member: Member, depth: int) -> Value:
        name, place = member.name, member.position
        if not name and place is None:
            return {column(key): DIRECT for key in (*(path + ALL for path in paths), *others)}
        if place is None:
            steps, others = [_by_name(name)], [*others, *(path + _ANY_NAME for path in paths)]
        elif name:
            steps = [_by_place(place), _unordered(name)]
        else:
            steps, others = [_by_place(place)], [*others, *(path + _ANY_PLACE for path in paths)]
        inner = [path + step for path in paths for step in steps]
        others = [*others, *(path + _ANY_FIELD for path in inner)]
        whole = field(inner, others, OTHER_KEYS, depth)
        if depth >= _DEEPEST:
            return whole
        return Structured(whole, Shape(), lambda deeper: field(inner, others, deeper, depth + 1))

    return Structured(
        {column(ALL): DIRECT}, Shape(), lambda member: field([""], [_ANY_FIELD], member, 1)
    )
