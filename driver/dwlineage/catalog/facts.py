"""What one file tells the others. It is stored as JSON, so the catalog needs no file parsed again.

Declarations depend on the file alone. Evidence depends on the file and on all declarations, but
never on other evidence. So the catalog comes out the same whatever was loaded before.
"""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dwlineage.model import Name

UnitName = tuple[str, str]  # source and path of a file, with all that it includes
Key = tuple[str, str, str]  # database ("" for none), schema, name
Mention = tuple[Name, str, tuple[str, ...]]  # a name as written, the database, the search path
# All the columns of another table (None: of something never to be known), but for those listed.
Unknown = tuple[Mention | None, tuple[str, ...]]
Layout = tuple[str | Unknown, ...]

NEVER_KNOWN: Unknown = (None, ())


class Definition(NamedTuple):
    key: Key
    kind: str
    layout: Layout
    place: str
    if_missing: bool
    fingerprint: str  # the same for rivals that do not clash
    computed: tuple[str, ...]


class ColumnChange(NamedTuple):
    """An ALTER of a table that another file defines."""

    table: Mention
    verb: str
    column: str
    new_name: str | None
    after: str | None


class Signature(NamedTuple):
    key: Key
    overload: str
    parameters: tuple[tuple[str, bool, bool, bool], ...]  # name, takes, gives, optional
    result: Layout
    records: tuple[tuple[int, tuple[str, ...]], ...]  # the fields of output parameters, by position
    returns_rows: bool
    readable: bool
    place: str
    fingerprint: str

    @property
    def identity(self) -> str:
        return f"{routine_actor(self.key)}({self.overload})"


class CallSite(NamedTuple):
    actor: str
    routine: Mention
    enclosing: tuple[Key, ...]  # the packages and routines that the call is inside
    arguments: tuple[tuple[str | None, tuple[str, ...]], ...]  # name, and the texts it may be


class Temporary(NamedTuple):
    actor: str
    name: str
    identity: str
    layout: Layout


class Trigger(NamedTuple):
    routine: Mention
    table: Mention
    row_aliases: tuple[str, ...]


class Alias(NamedTuple):
    key: Key
    target: Mention


class PackageVariable(NamedTuple):
    package: Key
    name: str


def routine_actor(key: Key) -> str:
    return "routine " + ".".join(key)


def tupled(value: Any) -> Any:
    if type(value) is not list:
        return value
    return tuple([tupled(each) if type(each) is list else each for each in value])


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


@dataclass
class Declarations:
    tables: list[Definition] = field(default_factory=list)
    changes: list[ColumnChange] = field(default_factory=list)
    routines: list[Signature] = field(default_factory=list)
    calls: list[CallSite] = field(default_factory=list)
    temporaries: list[Temporary] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    synonyms: list[Alias] = field(default_factory=list)
    variables: list[PackageVariable] = field(default_factory=list)

    def to_json(self) -> str:
        return as_json([list(dict.fromkeys(records)) for records in vars(self).values()])

    @classmethod
    def from_json(cls, text: str) -> "Declarations":
        kinds = (
            Definition,
            ColumnChange,
            Signature,
            CallSite,
            Temporary,
            Trigger,
            Alias,
            PackageVariable,
        )
        lists: Any = zip(kinds, json.loads(text), strict=True)
        return cls(*([kind(*tupled(record)) for record in records] for kind, records in lists))


@dataclass
class Evidence:
    columns: set[tuple[Key, str]] = field(default_factory=set)  # seen in a table with no DDL
    heirs: set[tuple[Key, Key]] = field(default_factory=set)  # a table, and one made from its star
    written: set[Key] = field(default_factory=set)

    def to_json(self) -> str:
        return as_json([sorted(records) for records in vars(self).values()])

    @classmethod
    def from_json(cls, text: str) -> "Evidence":
        return cls(*(set(tupled(records)) for records in json.loads(text)))
