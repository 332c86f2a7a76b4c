"""The mapping: the one record that all code ends in, and the nodes that it joins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.catalog.names import plain
from dwlineage.model import BARE, Expression, Kind, Member, Predicate, Role, Statement, Tally
from dwlineage.records import NEVER_KNOWN, AnyBehaviour, Key, Layout, Unknown

RESULT = "result"  # the kind of a local that holds the rows which a routine returns


class Table:
    """A lasting table, view or file, which has a key; or a local, which has an identity.

    Mappings point at these objects rather than at names, so a RENAME takes its edges along.
    """

    __slots__ = (
        "_by_plain_name",
        "behaviours",
        "columns",
        "computed",
        "definition",
        "hidden",
        "identity",
        "if_missing",
        "in_catalog",
        "is_unknown",
        "is_variable",
        "key",
        "kind",
        "layout",
        "named",
        "origins",
        "retired",
        "settled",
        "statement",
    )

    def __init__(
        self, key: Key | None, layout: Layout, kind: str = "table", identity: str = ""
    ) -> None:
        self.key = key
        self.identity = identity
        self.kind = kind
        self.columns: dict[str, Column] = {}
        self.retired: set[str] = set()
        self.hidden: tuple[str, ...] = ()  # invisible columns, which are not in its layout
        self.behaviours: list[AnyBehaviour] | None = None  # None unless this file creates it
        self.computed: set[str] = set()  # T-SQL leaves these out of an INSERT's positions
        self.origins: list[Table] = []  # the tables whose unknown columns it took by a star
        self.statement: Statement | None = None  # where it is defined, or else first used
        self.definition: list[Mapping] | None = None  # None unless this file defines it
        self.if_missing = self.in_catalog = self.settled = self.is_variable = False
        self.is_unknown = False  # a local that stands for a table whose name is not known
        self.lay_out(layout)

    def lay_out(self, layout: Sequence[str | Unknown]) -> None:
        self.layout = tuple(layout)
        self.named = {entry: None for entry in layout if isinstance(entry, str)}
        self._by_plain_name: dict[str, list[str]] | None = None

    def widen(self, entries: Sequence[str | Unknown]) -> None:
        """Add those that it lacks. A report is widened once for each of its many fields."""
        added = [
            each
            for each in dict.fromkeys(entries)
            if each not in (self.named if isinstance(each, str) else self.layout)
        ]
        self.layout += tuple(added)
        self.named.update((each, None) for each in added if isinstance(each, str))
        self._by_plain_name = None

    @property
    def is_open(self) -> bool:
        return len(self.named) < len(self.layout)

    @property
    def is_whole(self) -> bool:
        """A file whose fields are not named stands in for them."""
        return self.kind == "file" and not self.layout

    @property
    def title(self) -> str:
        return ".".join(filter(None, self.key)) if self.key else self.identity.rpartition("\0")[2]

    def alike(self, key: str) -> list[str]:
        """The keys of its columns that differ from this one in case at most."""
        if self._by_plain_name is None:
            self._by_plain_name = {}
            for each in self.named:
                self._by_plain_name.setdefault(plain(each), []).append(each)
        return self._by_plain_name.get(plain(key), [])

    def spelled(self, key: str) -> str | None:
        """The column's own key, if the table is known to have it."""
        if key in self.named:
            return key
        alike = self.alike(key)
        if len(alike) == 1:
            return alike[0]
        if alike and plain(key) in alike:
            return plain(key)
        if key in self.retired:
            return key
        return next((each for each in self.hidden if plain(each) == plain(key)), None)

    def types(self) -> tuple[str, ...]:
        """Those of its columns, in order. None at all if its DDL gives none."""
        columns = (
            self.columns.get(each) if isinstance(each, str) else None for each in self.layout
        )
        types = tuple((each and each.data_type) or "" for each in columns)
        return types if any(types) else ()

    def column(self, key: str) -> Column:
        column = self.columns.get(key)
        if column is None:
            column = self.columns[key] = Column(self, key)
        return column


class Column:
    __slots__ = ("data_type", "is_sure", "key", "line", "statement", "table")

    def __init__(self, table: Table, key: str) -> None:
        self.table = table
        self.key = key
        self.data_type: str | None = None
        self.statement: Statement | None = None  # the DDL or the report's step that names it
        self.line = 0
        self.is_sure = False  # deduced, and from a use that leaves no doubt


def variable_table(identity: str) -> Table:
    table = Table(None, (NEVER_KNOWN,), identity=identity)
    table.is_variable = True
    return table


Node = Column | Table
Conditions = dict[Column, tuple[str, ...]]  # the literals that each column may equal


@dataclass(slots=True, eq=False)
class Reading:
    """One alias of a table, with the conditions that the queries around it put on its rows."""

    conditions: Conditions = field(default_factory=dict)
    is_closed: bool = False  # a copy that the queries further out do not narrow

    def closed(self) -> Reading:
        return self if self.is_closed else Reading(dict(self.conditions), True)


class Guarded(Struct, frozen=True):
    """A reading that a source may come from, with the conditions of a CASE around it."""

    reading: Reading
    guard: Conditions | None = None


Readings = tuple[Guarded, ...]


class Way(Struct, frozen=True):
    """How a source reaches a value."""

    tally: Tally  # the components on the way
    role: int
    kind: int
    shown: Expression | None  # None while it has passed through no expression
    through: tuple[str, ...]  # the functions that it surely passes through
    readings: Readings  # empty if nothing is known of its rows


class Interim(Struct, frozen=True, eq=False):
    """A result that a statement names on its way, such as a column of a CTE."""

    name: str
    expression: Expression | None
    inputs: tuple[Interim, ...]


class Filter(Struct, frozen=True):
    source: Node
    tally: Tally | None = None  # of its operand; None: it counts only if it is no source
    predicate: Predicate | None = None
    interims: tuple[Interim, ...] = ()  # that its operand reads


Value = dict[Node, Way]
Filters = set[Filter]

DIRECT = Way(BARE, int(Role.VALUE), int(Kind.COPY), None, (), ())
_MOST_READINGS = 32


class Worked(dict[Node, Way]):
    """A value that may have been worked out from interims."""

    interims: tuple[Interim, ...] = ()


def interims_of(value: Value) -> tuple[Interim, ...]:
    return value.interims if isinstance(value, Worked) else ()


def interims_in(values: list[Value]) -> tuple[Interim, ...]:
    found = [interim for each in values if isinstance(each, Worked) for interim in each.interims]
    return tuple(dict.fromkeys(found)) if found else ()


def with_interims(value: Value, interims: tuple[Interim, ...]) -> Value:
    if interims == interims_of(value):
        return value
    worked = copy(value) if isinstance(value, (Constant, Structured)) else Worked(value)
    worked.interims = interims
    return worked


class Constant(Worked):
    """A value that has no source, and is one of these literals."""

    __slots__ = ("literals",)

    def __init__(self, literals: tuple[str, ...]) -> None:
        self.literals = literals


OTHER_KEYS = Member(is_key=True)  # all the fields that a shape does not name


class Shape(Struct, frozen=True):
    """The fields that a value is known to have. Those of a row may have no names."""

    names: tuple[str, ...] = ()
    is_ordered: bool = False  # These are all, and in their places.

    def places_of(self, member: Member) -> list[int] | None:
        """Which of them are meant; None if any may be."""
        if member.position is not None and self.is_ordered:
            return [member.position] if member.position < len(self.names) else []
        if not member.name:
            return [] if member.position is None else None
        places = [place for place, name in enumerate(self.names) if name == member.name]
        is_sure = not self.is_ordered or (member.is_key and all(self.names))
        return places if places or is_sure else None


class Structured(Worked):
    """A value that has fields, or may have. Each is worked out when it is first asked for."""

    __slots__ = ("_members", "_select", "shape")

    def __init__(self, whole: Value, shape: Shape, select: Callable[[Member], Value]) -> None:
        super().__init__(whole)
        self.shape, self._select = shape, select
        self._members: dict[Member, Value] = {}

    def member(self, member: Member) -> Value:
        if member not in self._members:
            self._members[member] = self._select(member)
        return self._members[member]


def member_of(value: Value, member: Member) -> Value:
    """A field of a value that is not taken apart has all its sources."""
    return value.member(member) if isinstance(value, Structured) else value


def blurred(value: Value) -> Value:
    return with_interims(dict(value), value.interims) if isinstance(value, Structured) else value


def common_shape(values: list[Value]) -> Shape:
    """That of a value which is any one of these."""
    shapes = [each.shape for each in values if isinstance(each, Structured) and each.shape.names]
    if shapes and all(it.is_ordered and len(it.names) == len(shapes[0].names) for it in shapes):
        return shapes[0]
    names = dict.fromkeys(name for each in shapes for name in each.names)
    return Shape() if "" in names else Shape(tuple(names))


def closed(readings: Readings) -> Readings:
    return tuple(Guarded(each.reading.closed(), each.guard) for each in readings)


def table_of(node: Node) -> Table:
    return node.table if isinstance(node, Column) else node


def _size(tally: Tally) -> int:
    return tally.columns + tally.constants + tally.predicates + len(tally.functions)


def add_way(value: Value, source: Node, way: Way) -> None:
    """Of several ways keep the one with the fewest components, and the most direct role."""
    held = value.get(source)
    if held is not None:
        best, other = (way, held) if _size(way.tally) < _size(held.tally) else (held, way)
        # What a test on the value says of a copy, it does not say of a way that changes it.
        more = other.readings if other.kind == best.kind else closed(other.readings)
        readings = best.readings + more if best.readings and more else ()
        way = replace(
            best,
            role=min(way.role, held.role),
            through=tuple(name for name in best.through if name in other.through),
            readings=readings if len(readings) <= _MOST_READINGS else (),
        )
    value[source] = way


def decide(filters: Filters, value: Value, predicate: Predicate | None = None) -> None:
    interims = interims_of(value)
    for source, way in value.items():
        filters.add(Filter(source, way.tally, predicate, interims))


def united(values: list[Value]) -> Value:
    return values[0] if len(values) == 1 else with_interims(_merged(values), interims_in(values))


def _merged(values: list[Value]) -> Value:
    if values and all(isinstance(each, Constant) for each in values):
        literals = (one for each in values if isinstance(each, Constant) for one in each.literals)
        return Constant(tuple(dict.fromkeys(literals)))
    result: Value = {}
    has_fields = False
    for value in values:
        has_fields = has_fields or isinstance(value, Structured)
        for source, way in value.items():
            add_way(result, source, way)
    if not has_fields:
        return result
    return Structured(
        result, common_shape(values), lambda it: united([member_of(each, it) for each in values])
    )


class Assigned(Struct, frozen=True):
    """A column that a mapping writes, or a whole file."""

    target: Node
    value: Value
    expression: Expression | None = None  # to show where no way has one, as for a constant


@dataclass(slots=True)
class Mapping:
    statement: Statement
    target: Table
    filters: Filters
    deletes: bool = False
    updates: bool = False
    defines: bool = False  # part of the DDL of its table, which goes if the table does
    assignments: list[Assigned] = field(default_factory=list)
    traits: int = 0
    is_void: bool = False  # its view or routine was replaced
    is_followed: bool = False  # What the database does upon it has been added.
    control: Filters | None = None  # what decides whether its statement runs

    def assign(self, target: Node, value: Value, expression: Expression | None = None) -> None:
        self.assignments.append(Assigned(target, value, expression))

    def tables(self) -> set[Table]:
        """All that it reads or writes."""
        sources = (source for each in self.assignments for source in each.value)
        filters = (each.source for each in self.filters)
        return {self.target, *map(table_of, sources), *map(table_of, filters)}


@dataclass(slots=True)
class CallLink:
    """Joins a local of one call to its counterpart in the routine that is called."""

    call: int
    routine: str
    outer: Node
    inner: Node
    inward: bool
