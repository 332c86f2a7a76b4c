"""What an expression of Power Query can stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from dwlineage.errors import UnreadableError
from dwlineage.model import Kind
from dwlineage.records import ALL, Place, Value
from dwlineage.scanners.shared import values
from dwlineage.strings.built import hole

MAX_USES = 5000


class NotUnderstoodError(Exception):
    """A step's argument is worked out when the query runs."""


@dataclass(frozen=True)
class Scalar:
    value: Value
    text: str | None = None  # if it is known. A part that is not is written `${name}`.
    operands: tuple[Value, ...] = ()  # that it compares, if it is a condition


@dataclass(frozen=True, eq=False)
class Frame:
    """A table: one that is stored, the result of some SQL, or the stream that a step writes."""

    alias: str
    names: tuple[str, ...] = ()  # the columns that it is known to have
    is_closed: bool = False  # It has no others.
    nested: Mapping[str, Thing] = field(default_factory=dict)  # columns of tables or records
    origin: Place | None = None  # the table, SQL or file whose columns it passes on
    has_related_rows: bool = False  # Its origin has a column for each foreign key.
    order: tuple[Value, ...] = ()  # what its rows are sorted by
    doubts: tuple[str, ...] = ()

    @property
    def file(self) -> Place | None:
        return self.origin if self.origin and self.origin.kind == "file" else None

    def column(self, name: str) -> Value:
        return values.field(self.alias, name)

    def columns(self, without: Iterable[str] = ()) -> list[Value]:
        """Nothing declares a file's columns, so those that the query has named stand for them."""
        left_out = {name.lower() for name in without}
        names = [name for name in self.names if name.lower() not in left_out]
        is_listed = self.is_closed or (self.file and names)
        return [self.column(name) for name in (names if is_listed else [ALL])]


@dataclass(frozen=True)
class Row:
    frame: Frame


@dataclass(frozen=True)
class Database:
    """A server, or the part of it that has been navigated to."""

    name: str  # of its connection, unless its database gives that
    product: str
    database: str | None = None
    schema: str | None = None
    path: tuple[str, ...] = ()  # the steps whose kind is not told, and last the table
    is_named: bool = False  # The model gives its connection a name.


@dataclass(frozen=True)
class Document:
    """A file, a folder, a web address or a sheet."""

    path: str


@dataclass(frozen=True)
class OtherModel:
    name: str


@dataclass(frozen=True)
class Unknown:
    reason: str
    inputs: tuple[Frame, ...] = ()  # the tables that it is made from


@dataclass(frozen=True)
class Function:
    call: Callable[[list[Thing]], Thing]
    code: str  # its body, or its name


@dataclass(frozen=True)
class Library:
    """A function or constant of the standard library, such as Text.Upper or JoinKind.Inner."""

    name: str


class Record:
    """Its members are worked out when they are first asked for. So are the steps of a `let`."""

    def __init__(self, members: Mapping[str, Callable[[], Thing]], outer: Record | None = None):
        self.members, self._outer = members, outer
        self._known: dict[str, Thing] = {}
        self._open: set[str] = set()

    def get(self, name: str) -> Thing | None:
        if name not in self._known and name in self.members:
            if name in self._open:
                return None  # Inside its own definition, a name means the one further out.
            self._open.add(name)
            try:
                self._known[name] = self.members[name]()
            finally:
                self._open.discard(name)
        return self._known.get(name)

    def find(self, name: str) -> Thing | None:
        found = self.get(name)
        return self._outer.find(name) if found is None and self._outer else found

    def text(self, name: str) -> str | None:
        return text_of(self.get(name))


Thing = (
    Scalar
    | Frame
    | Row
    | Database
    | Document
    | OtherModel
    | Unknown
    | Function
    | Library
    | Record
    | list["Thing"]
)


def literal(text: str | None) -> Scalar:
    return Scalar(values.constant("null" if text is None else text[:200]), text)


def text_of(thing: Thing | None) -> str | None:
    return thing.text if isinstance(thing, Scalar) else None


def text_or_hole(thing: Thing | None) -> str:
    text = text_of(thing)
    return hole("value") if text is None else text


def name_of(thing: Thing | None) -> str:
    text = text_of(thing)
    if text is None or "${" in text:
        raise NotUnderstoodError
    return text


def names_of(thing: Thing | None) -> list[str]:
    """One name, or a list of them."""
    return [name_of(each) for each in (thing if isinstance(thing, list) else [thing])]


def entries_of(thing: Thing | None) -> list[list[Thing]]:
    """A list of lists, each of which starts with a name. One may stand alone."""
    if not isinstance(thing, list):
        raise NotUnderstoodError
    entries = [each for each in thing if isinstance(each, list)]
    return entries if len(entries) == len(thing) else [thing]


def merged(parts: list[Value], function: str = "", kind: Kind | None = None) -> Value:
    if sum(len(each.uses) + len(each.tally.functions) for each in parts) > MAX_USES:
        raise UnreadableError(f"a value is made of more than {MAX_USES} parts")
    return values.combined(
        parts, function or "".join(it.text for it in parts[:1]), 0, function, kind
    )


def value_of(thing: Thing | None) -> Value:
    """All that it is made of."""
    match thing:
        case Scalar(value):
            return value
        case list():
            parts = [each for each in map(value_of, thing) if each.uses or each.is_lost]
            return merged(parts) if parts else values.constant("list")
        case Record():
            return value_of([it for name in thing.members if (it := thing.get(name)) is not None])
        case Row(frame) | (Frame() as frame):
            return merged(frame.columns())
        case Function():  # It may use the row around it.
            return value_of(thing.call([]))
        case Library(name):
            return values.constant(name)
        case None:
            return values.constant("null")
    return values.lost("value")
