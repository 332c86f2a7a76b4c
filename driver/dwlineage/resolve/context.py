"""Where the resolver stands: in which unit, routine and statement, and with what search path."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.names import candidates, without_placeholders
from dwlineage.dialects import DEFAULT, DIALECTS, Dialect
from dwlineage.model import Create, Name, Statement, Step
from dwlineage.records import Key, Mention, UnitName, routine_actor
from dwlineage.resolve.relations import Rows


@dataclass(slots=True)
class Origin:
    """The unit that the code is in, with the database and search path that it was loaded with."""

    name: UnitName
    files: frozenset[str]
    database: str
    path: tuple[str, ...]
    catalog: Catalog
    is_survey: bool
    part: str = ""
    _count: int = 0

    def next_number(self) -> int:
        self._count += 1
        return self._count

    def private(self, name: str) -> str:
        """The identity of a new local that no other unit can name."""
        return "\0".join((*self.name, self.part, str(self.next_number()), name))


class Context:
    """Each script and routine has one, which changes from step to step."""

    def __init__(self, origin: Origin) -> None:
        self.origin, self.catalog = origin, origin.catalog
        # The script or routine
        self.name = self.identity = "script " + "\0".join(origin.name)
        self.key: Key | None = None  # None for a script
        self.enclosing: tuple[Key, ...] = ()  # the packages and routines around it, then itself
        self.is_package = self.is_function = False
        self.variables_first = False  # In this routine a variable hides a column of its name.
        self.is_void = False  # another definition of it holds
        # The session
        self.dialect = DIALECTS[DEFAULT]
        self.database = origin.database
        self.path: tuple[str, ...] = ()  # empty: the default
        self.own_schema: str | None = None  # where a routine or view looks before the path
        self.server: str | None = None  # the linked server that runs the code
        # The statement
        self.statement = Statement("", 0, "")
        self.step = Step(self.statement, None, self.dialect.name)
        self.traits = 0  # of its queries so far
        self.created: Create | None = None  # the table or view whose query is being read
        self.in_dynamic_sql = self.is_embedded = False
        self.captured: list[Rows] | None = None  # takes the rows of dynamic or embedded SQL

    def inside(self, key: Key) -> "Context":
        """The context of a routine or package that this step defines."""
        inner = Context(self.origin)
        inner.key, inner.enclosing, inner.is_void = key, (*self.enclosing, key), self.is_void
        inner.name = inner.identity = routine_actor(key)
        inner.database, inner.own_schema = key.database, key.schema
        inner.dialect, inner.path = self.dialect, self.path
        inner.step, inner.statement = self.step, self.statement
        inner.in_dynamic_sql = self.in_dynamic_sql
        return inner

    def doubt(self, reason: str) -> None:
        self.statement.doubt(reason)

    def connect(self, dialect: Dialect) -> None:
        """Start a new session, which knows nothing of an earlier USE or SET."""
        self.dialect, self.database, self.path = dialect, self.origin.database, ()

    def use(self, database: str | None, path: tuple[str, ...] | None) -> None:
        if database is not None:
            self.database = without_placeholders(database)
        if path is not None:
            self.path = tuple(map(without_placeholders, path))

    def search_path(self) -> tuple[str, ...]:
        return self.path or self.origin.path or (self.dialect.default_schema,)

    def mention(self, name: Name, home_only: bool = False) -> Mention:
        """A name with all that the catalog needs to tell what it means here."""
        path = self.search_path()
        if self.server:
            name = (self.server, *("",) * (3 - len(name)), *name)
        if self.own_schema and self.own_schema not in path[:1]:
            is_late = self.dialect.meaning.own_schema_last or (
                home_only and self.dialect.meaning.creates_in_default_schema
            )
            path = (*path, self.own_schema) if is_late else (self.own_schema, *path)
        if self.created and len(name) == 1 and name == self.created.name and len(path) > 1:
            path = path[1:]  # CREATE VIEW orders AS SELECT … FROM orders means one further down.
        database = self.database if self.dialect.has_databases or self.origin.database else ""
        return Mention(name, database, path)

    def first_meaning(self, name: Name) -> Key:
        return next(candidates(self.mention(name)))

    def home(self, name: Name) -> Key:
        """Where CREATE puts the name."""
        return next(candidates(self.mention(name, home_only=True)))

    @contextmanager
    def creating(self, create: Create) -> Iterator[None]:
        own_schema, self.created = self.own_schema, create
        if (
            create.kind == "view"
            and len(create.name) > 1
            and self.dialect.meaning.views_look_in_own_schema
        ):
            self.own_schema = without_placeholders(create.name[-2])
        try:
            yield
        finally:
            self.own_schema, self.created = own_schema, None
