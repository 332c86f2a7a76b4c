"""What an expression can stand for, besides numbers, None, `Built`, tuples and dicts.

Every value is immutable: lists are tuples, and changing a dict makes a new one.
"""

import ast
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import replace

from dwlineage.scanners.scripts.findings import SECRET_NAME
from dwlineage.strings.built import Built, hole

FETCH_MARK = re.compile(r"(?i)__fetch(\d+)(?=\w*\})")  # `pasted` explains it.
UNKNOWN_FETCH = 0  # of rows whose query is not followed


class Unknown(Struct, frozen=True):
    name: str  # for its placeholder
    origin: str = ""  # the names it was reached by, such as `psycopg2.connect.cursor`
    fetches: tuple[int, ...] = ()  # the numbers of the values from rows that it is made of

    def reach(self, name: str) -> str:
        """The origin of one of its attributes."""
        return f"{self.origin}.{name}"[-300:]


class Scope(Struct, frozen=True):
    key: Hashable
    parent: "Scope | None" = None

    @property
    def outermost(self) -> "Scope":
        return self.parent.outermost if self.parent else self


class Module(Struct, frozen=True):
    """As a file imports it. `level` counts the dots before its name."""

    importer: str
    name: str
    level: int = 0

    def child(self, name: str) -> "Module":
        return replace(self, name=f"{self.name}.{name}".lstrip("."))


class Perhaps(tuple[object, ...]):
    """A list that holds some of these items: a test that is not known has sifted them."""

    __slots__ = ()


class Class(Struct, frozen=True):
    node: ast.ClassDef
    scope: Scope
    bases: "tuple[Class, ...]"


class Instance(Struct, frozen=True):
    of: Class
    key: Hashable


class Function(Struct, frozen=True):
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    receiver: Instance | Class | None = None

    @property
    def name(self) -> str:
        return "lambda" if isinstance(self.node, ast.Lambda) else self.node.name


class Call(Struct, frozen=True):
    name: str
    line: int
    args: tuple[object, ...] = ()
    keywords: dict[str, object] = field(default_factory=dict)
    site: Hashable = None  # tells it from the other calls in the program's text
    receiver: str = ""  # for a method of something unknown, the name that this goes by

    def argument(self, position: int, *names: str) -> object:
        for name in names:
            if name in self.keywords:
                return self.keywords[name]
        return self.args[position] if position < len(self.args) else None

    def keyword(self, *names: str) -> object:
        return self.argument(len(self.args), *names)

    def string(self, position: int, *names: str) -> str:
        value = self.argument(position, *names)
        return "" if value is None else as_string(value)

    def passing(self, args: str, keywords: str) -> "Call":
        """The call that is made with the list and the dict in two keywords of this one."""
        listed = iterated(self.keyword(args)) or ()
        return replace(self, args=listed, keywords=by_name(self.keyword(keywords)))

    @property
    def values(self) -> tuple[object, ...]:
        return (*self.args, *self.keywords.values())

    @property
    def flat(self) -> list[object]:
        """The positional arguments, with lists spread out."""
        return [item for value in self.args for item in as_items(value)]


class Partial(Struct, frozen=True):
    """A function with some of its arguments, as `functools.partial` makes it."""

    function: Function
    given: Call


def iterated(value: object) -> tuple[object, ...] | None:
    return value if isinstance(value, tuple) else tuple(value) if isinstance(value, dict) else None


def supplied(name: str, variables: Mapping[str, str], line: int, origin: str = "") -> object:
    """The value that the user gave for something unknown, if any."""
    if name in variables and not SECRET_NAME.search(name):
        return Built.at(variables[name], line)
    return Unknown(name, origin)


def as_items(value: object) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else () if value is None else (value,)


def as_text(value: object, line: int) -> Built:
    match value:
        case Built():
            return value
        case Unknown():
            marks = "".join(f"__fetch{number}" for number in value.fetches)
            return Built.at(f"{hole(value.name)[:-1]}{marks}}}", line)
        case None | int() | float():
            return Built.at(str(value), line)
        case tuple() if len(value) < 1_000 and not any(isinstance(one, tuple) for one in value):
            items = (repr(one.value) if isinstance(one, Built) else as_string(one) for one in value)
            return Built.at(f"({', '.join(items)})", line)
    is_fetched = getattr(value, "pandas", False)  # such as `frame["day"].max()`
    return as_text(Unknown("value", fetches=(UNKNOWN_FETCH,) if is_fetched else ()), line)


@dataclass(frozen=True, eq=False)
class _Collection:
    """A list or dictionary as a key. None is ever changed, so its identity will do."""

    held: tuple[object, ...] | dict[Hashable, object]

    def __hash__(self) -> int:
        return id(self.held)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Collection) and other.held is self.held


@lru_cache(maxsize=1024)
def _fetches_among(collection: _Collection) -> tuple[int, ...]:
    """A program may look into one large table of settings thousands of times."""
    items = collection.held.values() if isinstance(collection.held, dict) else collection.held
    return _fetches_of_all(items)


def _fetches_of_all(values: Iterable[object]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(map(fetches_in, values))))


def fetches_in(value: object) -> tuple[int, ...]:
    match value:
        case Unknown():
            return value.fetches
        case str():
            return tuple(dict.fromkeys(map(int, FETCH_MARK.findall(value))))
        case Built(is_plain=True):
            return fetches_in(value.value)
        case tuple() | dict():
            return _fetches_among(_Collection(value))
    return ()


def made_of(result: object, *inputs: object) -> object:
    """An unknown result holds the data of all that went into it."""
    if not isinstance(result, Unknown):
        return result
    fetches = _fetches_of_all((result, *inputs))
    return result if fetches == result.fetches else replace(result, fetches=fetches)


def without_fetches(text: str) -> str:
    return FETCH_MARK.sub("", text)


def as_string(value: object) -> str:
    return as_text(value, 1).value


def as_key(value: object) -> Hashable:
    return value if isinstance(value, Built | int | Unknown) else Unknown("key")


def by_name(value: object) -> dict[str, object]:
    return {as_string(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def last_word(name: str) -> str:
    return name.rpartition(".")[2].rpartition("/")[2]
