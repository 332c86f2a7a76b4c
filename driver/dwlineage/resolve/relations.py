"""What a FROM clause's entries offer: columns by name, and columns in order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from dwlineage.catalog.names import plain
from dwlineage.model import Expression, Member
from dwlineage.records import ALL, NEVER_KNOWN, Unknown
from dwlineage.resolve.mappings import (
    DIRECT,
    Column,
    Filter,
    Filters,
    Guarded,
    Reading,
    Shape,
    Structured,
    Table,
    Value,
    Way,
    blurred,
    member_of,
    united,
)

ORDER = "\0order"  # the column of a local that holds what its rows are sorted by


class Field(NamedTuple):
    name: str
    value: Value
    expression: Expression | None = None


class Open(NamedTuple):
    """The columns of tables whose DDL is missing. Each table is an arm of a union."""

    tables: tuple[Table, ...]
    unknown: Unknown
    more: Value  # what other arms of a union put in the same places
    way: Way = DIRECT

    def hiding(self, names: tuple[str, ...]) -> Open:
        return self._replace(unknown=Unknown(self.unknown.table, (*self.unknown.without, *names)))

    def offers(self, name: str) -> bool:
        return name not in self.unknown.without

    def column(self, name: str, is_sure: bool = False) -> Value:
        if not self.tables and name != ALL:
            return member_of(self.more, Member(plain(name)))
        value: Value = {}
        for table in self.tables:
            column = table.column(table.spelled(name) or plain(name))
            column.is_sure |= is_sure
            value[column] = self.way
        return united([value, self.more]) if self.more else value

    def everything(self) -> Value:
        return self.column(ALL)


Fields = list[Field | Open]


class Record(Structured):
    """A whole row as one value."""

    __slots__ = ("fields",)

    def __init__(self, fields: Fields) -> None:
        named = [each for each in fields if isinstance(each, Field)]
        opens = [each for each in fields if isinstance(each, Open)]
        shape = Shape(tuple(plain(each.name) for each in named), is_ordered=not opens)
        whole = blurred(everything_in(fields))

        def select(member: Member) -> Value:
            places = shape.places_of(member)
            if places is None:
                return whole
            values = [named[place].value for place in places]
            unknown = [each for each in opens if each.offers(member.name)]
            return united(values or [each.column(member.name or ALL) for each in unknown])

        super().__init__(whole, shape, select)
        self.fields = fields


def as_value(fields: Fields) -> Value:
    """A row of one column stands for that column's value."""
    match fields:
        case []:
            return {}
        case [Field(value=value)] | [Open(tables=(), more=value)]:
            return value
    return Record(fields)


def everything_in(fields: Fields) -> Value:
    return united([each.value if isinstance(each, Field) else each.everything() for each in fields])


@dataclass(slots=True)
class Rows:
    """The result of a query."""

    entries: Fields
    filters: Filters = field(default_factory=set)
    branches: list[Rows] | None = None  # of a set operation
    rest: Value | None = None  # what a function gives for a column that we do not know of
    traits: int | None = None  # of a branch, where they are not those of its whole statement
    order: Value | None = None  # what they are sorted by
    _index: dict[str, Field] | None = None

    def fields(self) -> Fields:
        return self.entries

    def known(self, name: str) -> Field | None:
        if self._index is None:
            named = [each for each in reversed(self.entries) if isinstance(each, Field)]
            self._index = {plain(each.name): each for each in named} | {
                each.name: each for each in named
            }
        return self._index.get(name) or self._index.get(plain(name))

    def opens(self) -> list[Open]:
        return [each for each in self.entries if isinstance(each, Open)]

    def renamed(self, names: tuple[str, ...]) -> Rows:
        if not names:
            return self
        fields = self.entries
        known = next((n for n, each in enumerate(fields) if isinstance(each, Open)), len(fields))
        renamed: Fields = [
            each._replace(name=name)
            for name, each in zip(names, fields[:known], strict=False)
            if isinstance(each, Field)
        ]
        if len(names) > known and is_one_value(fields[known:]):
            spread_out = zip(names[known:], spread(fields[known:], len(names) - known), strict=True)
            renamed += [each._replace(name=name) for name, each in spread_out]
        elif len(names) > known:
            rest = everything_in(fields[known:]) if fields[known:] else self.rest or {}
            renamed += [Field(name, rest) for name in names[known:]]
        else:
            renamed += fields[len(names) :]
        return Rows(renamed, self.filters, rest=self.rest, order=self.order)


class Stored:
    """A table in a FROM clause. A temporary one that several callers make is several tables."""

    __slots__ = ("reads", "tables", "undeclared", "way")
    rest = None

    def __init__(
        self,
        tables: list[Table],
        reads: dict[Column, None],
        undeclared: Callable[[Table], list[str]] | None = None,
    ) -> None:
        self.undeclared = undeclared  # the columns that code writes, though the DDL lacks them
        self.tables = tables
        self.reads = reads
        self.way = replace(DIRECT, readings=(Guarded(Reading()),))

    @property
    def filters(self) -> Filters:
        return {Filter(table) for table in self.tables}

    @property
    def order(self) -> Value:
        return {each.column(ORDER): DIRECT for each in self.tables if ORDER in each.columns}

    def known(self, name: str) -> Field | None:
        """A column that the table no longer has comes without a name, so that others go first."""
        value: Value = {}
        is_current = True
        for table in self.tables:
            if table.is_whole:
                value[table] = DIRECT
            elif (key := name if name in table.named else table.spelled(name)) is not None:
                name, column = key, table.column(key)
                is_current = key in table.named or key in table.hidden
                self.reads[column] = None
                value[column] = self.way
        if value and self.tables[1:]:  # Those whose columns are not known have it too.
            for table in (each for each in self.tables if each.is_open and not each.spelled(name)):
                self.reads[table.column(plain(name))] = None
                value[table.column(plain(name))] = self.way
        return Field(name if is_current else "", value) if value else None

    def opens(self) -> list[Open]:
        return [each for each in self._fields(named=False) if isinstance(each, Open)]

    def fields(self) -> Fields:
        return self._fields(named=True)

    def _fields(self, named: bool) -> Fields:
        first = self.tables[-1]
        if first.is_whole:
            return [Open((), NEVER_KNOWN, {first: DIRECT})]
        if not named and not first.is_open:
            return []
        fields: Fields = []
        for entry in first.layout:
            if not isinstance(entry, str):
                fields.append(Open(tuple(self.tables), entry, {}, self.way))
            elif named and (found := self.known(entry)):
                fields.append(found)
        for name in self.undeclared(first) if named and self.undeclared else ():
            self.reads[first.column(name)] = None
            fields.append(Field(name, {first.column(name): self.way}))
        return fields

    def renamed(self, names: tuple[str, ...]) -> Stored | Rows:
        return Rows(self.fields(), self.filters).renamed(names) if names else self


Relation = Rows | Stored


def union_of(arms: list[Rows], by_name: bool) -> Fields:
    """By position. An arm's unknown columns may feed any that are left."""
    if by_name:
        values: dict[str, list[Value]] = {}
        for named in (each for arm in arms for each in arm.entries if isinstance(each, Field)):
            values.setdefault(named.name, []).append(named.value)
        opens: list[Open] = []
        for arm in arms:
            own = {each.name for each in arm.entries if isinstance(each, Field)}
            for star in arm.opens():  # It may hold what the other arms name.
                held = tuple(name for name in values if name not in own and star.offers(name))
                for name in held:
                    values[name].append(star.column(name))
                opens.append(star.hiding(held))
        stars = _distinct(opens, all(len(arm.opens()) < 2 for arm in arms))
        return [*(Field(name, united(found)) for name, found in values.items()), *stars]
    first = arms[0].entries
    if all(len(arm.entries) == len(first) for arm in arms):
        places = list(zip(*(arm.entries for arm in arms), strict=True))
        if all(type(each) is type(place[0]) for place in places for each in place):
            return [_merged(list(place)) for place in places]
    width = next((n for n, each in enumerate(first) if isinstance(each, Open)), len(first))
    columns = [spread(arm.entries, width, exact=width == len(first)) for arm in arms]
    fields: Fields = [
        each._replace(value=united([arm[n].value for arm in columns if n < len(arm)]))
        for n, each in enumerate(first[:width])
        if isinstance(each, Field)
    ]
    others = united([everything_in(arm.entries[width:] or list(arm.opens())) for arm in arms[1:]])
    for each in first[width:]:
        fields.append(
            each._replace(more=united([each.more, others]))
            if isinstance(each, Open)
            else each._replace(value=united([each.value, others]))
        )
    return fields


def _distinct(stars: list[Open], one_in_each: bool) -> Fields:
    """Those of the arms of a union. Two in one arm are the sides of a join, and stay apart."""
    if one_in_each and len({frozenset(star.unknown.without) for star in stars}) == 1:
        return [_merged(list(stars))]
    by_tables: dict[tuple[Table, ...], Open] = {}
    for star in stars:
        other = by_tables.get(star.tables, star)
        hidden = tuple(name for name in other.unknown.without if not star.offers(name))
        more = other.more if other is star else united([other.more, star.more])
        by_tables[star.tables] = other._replace(
            unknown=Unknown(other.unknown.table, hidden), more=more
        )
    return list(by_tables.values())


def _merged(place: Fields) -> Field | Open:
    first = place[0]
    if isinstance(first, Field):
        return first._replace(value=everything_in(place))
    opens = [each for each in place if isinstance(each, Open)]
    tables = dict.fromkeys(table for each in opens for table in each.tables)
    return Open(tuple(tables), first.unknown, united([each.more for each in opens]))


def is_one_value(fields: Fields) -> bool:
    """A star over a value that can give its fields, though it cannot list them."""
    match fields:
        case [Open(tables=(), more=Structured())]:
            return True
    return False


def spread(fields: Fields, width: int, exact: bool = True) -> list[Field]:
    """The value for each of `width` positions. Those under a star of unknown columns get it all."""
    opens = [n for n, each in enumerate(fields) if isinstance(each, Open)]
    named = [each for each in fields if isinstance(each, Field)]
    if not opens:
        only = named[0].value if len(named) == 1 < width else None
        if isinstance(only, Structured) and len(only.shape.names) == width:  # a record's fields
            return [Field(ALL, only.member(Member(position=place))) for place in range(width)]
        return named[:width]
    if is_one_value(fields) and width > 1:
        whole = everything_in(fields)
        return [Field(ALL, member_of(whole, Member(position=place))) for place in range(width)]
    head, tail = named[: opens[0]], named[len(named) - (len(fields) - opens[-1] - 1) :]
    if not exact or len(head) + len(tail) > width:
        tail = []
    middle = Field(ALL, everything_in(fields[len(head) : len(fields) - len(tail)]))
    return (head + [middle] * (width - len(head) - len(tail)) + tail)[:width]
