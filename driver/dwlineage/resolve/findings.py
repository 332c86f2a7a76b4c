"""All that is found in one unit, and the recorder that adds to it from the current statement."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from dwlineage.model import Alter, Create, CreateSchema, Dependent, Statement
from dwlineage.records import ALL, Connection, Declarations, DrivenCall, Key, Landing
from dwlineage.resolve.context import Context
from dwlineage.resolve.mappings import CallLink, Column, Mapping, Node, Table, table_of
from dwlineage.resolve.relations import Open, Stored

Caller = Key | str  # a routine, a job, or the file of a script


class Read(Struct):
    """The columns that a statement names, and the tables that it writes."""

    statement: Statement
    columns: list[Column]
    written: list[Table]


class Access(Struct, frozen=True):
    caller: Caller
    table: Table
    mode: str  # read, write or delete
    statement: Statement


class Invocation(Struct, frozen=True):
    caller: Caller
    callee: Key
    kind: str  # routine or script
    deduced: bool
    statement: Statement


class Descent(Struct, frozen=True):
    """A partition, or a table that inherits."""

    child: Table
    parent: Table
    keys: list[Column]  # of the parent, which decide the partition
    statement: Statement


class Undeclared(Struct, frozen=True):
    """A use of a column that its table's definition lacks."""

    column: Column
    statement: Statement
    is_written: bool


class Description(Struct, frozen=True):
    subject: Table | Column
    text: str
    statement: Statement
    is_inline: bool = False  # in a CREATE, so that any other holds over it


class Dependency(Struct, frozen=True):
    """An index or constraint names a column."""

    dependent: Dependent
    column: Column
    position: int
    statement: Statement
    parent: Table | None = None  # that a foreign key refers to
    key: Column | None = None  # of the parent; None for the one of its primary key


@dataclass
class Findings:
    declarations: Declarations = field(default_factory=Declarations)
    statements: dict[Statement, Key | None] = field(default_factory=dict)  # each with its routine
    fragments: set[Statement] = field(default_factory=set)  # listed only if they matter
    unlisted: dict[Statement, Key | None] = field(default_factory=dict)  # those that do not
    idle: set[Statement] = field(default_factory=set)  # moved no data, unless they are also busy
    busy: set[Statement] = field(default_factory=set)
    mappings: list[Mapping] = field(default_factory=list)
    stars: list[tuple[Mapping, Open]] = field(default_factory=list)  # that pass unknown columns on
    links: list[CallLink] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    accesses: dict[Access, None] = field(default_factory=dict)
    calls: dict[Invocation, None] = field(default_factory=dict)
    routines: dict[Key, tuple[str, Statement]] = field(default_factory=dict)  # each with its kind
    results: dict[Table, Key] = field(default_factory=dict)  # the locals that a routine gives
    jobs: dict[str, Statement] = field(default_factory=dict)  # each with its first statement
    connections: dict[Connection, Statement] = field(default_factory=dict)
    schemas: dict[tuple[str, str], Statement] = field(default_factory=dict)
    dropped: dict[Key, Statement] = field(default_factory=dict)  # by the script, and not made again
    dropped_routines: dict[Key, Statement] = field(default_factory=dict)
    retyped: set[Column] = field(default_factory=set)
    dependencies: list[Dependency] = field(default_factory=list)
    misfits: dict[tuple[Statement, str], None] = field(default_factory=dict)  # see `note_misfit`
    descents: list[Descent] = field(default_factory=list)
    landings: set[Landing] = field(default_factory=set)
    undeclared: dict[Undeclared, None] = field(default_factory=dict)
    candidates: set[tuple[Statement, Node]] = field(default_factory=set)  # each one of several
    # What each step writes from sources that were not found, so that no mapping has it
    lost: dict[Statement, list[Node]] = field(default_factory=dict)
    texts: dict[Statement, list[str]] = field(default_factory=dict)  # the SQL that each one runs
    unread_routines: set[Statement] = field(default_factory=set)  # their code is not SQL
    # For each routine, and for the script: the names of its variables and temporary tables
    local_names: dict[Key | None, set[str]] = field(default_factory=dict)
    descriptions: list[Description] = field(default_factory=list)
    superseded: set[Table] = field(default_factory=set)  # another file's definition holds
    driven_calls: list[DrivenCall] = field(default_factory=list)
    takes_arguments: bool = False  # Some dynamic SQL is built from a routine's parameters.

    def guesses(self) -> set[tuple[Statement, Node]]:
        """The columns that a statement may not mean, though it is taken to."""
        return self.candidates | {(use.statement, use.column) for use in self.undeclared}

    def first_uses(self) -> dict[Node, Statement]:
        """For each table and column, the topmost statement that reads or writes it."""
        uses: list[tuple[Statement, Iterable[Node]]] = []
        uses += [(read.statement, read.columns) for read in self.reads]
        uses += [(access.statement, [access.table]) for access in self.accesses]
        for mapping in (each for each in self.mappings if not each.is_void):
            uses.append((mapping.statement, [each.source for each in mapping.filters]))
            uses += [(mapping.statement, [it.target, *it.value]) for it in mapping.assignments]
        uses.sort(key=lambda use: (use[0].file, use[0].line), reverse=True)
        return {
            each: statement
            for statement, nodes in uses
            for node in nodes
            for each in (node, table_of(node))
        }


class Recorder:
    """Notes what the current statement does."""

    def __init__(self, context: Context, found: Findings) -> None:
        self.context, self.found = context, found
        self.reads: dict[Column, None] = {}
        self._written: dict[Table, None] = {}

    def list_statement(self) -> None:
        found, statement = self.found, self.context.statement
        found.statements.setdefault(statement, self.context.key)
        if statement.job:
            first = found.jobs.setdefault(statement.actor, statement)
            found.jobs[statement.actor] = min(first, statement, key=lambda each: each.line)
        if not self.context.step.listed:
            found.fragments.add(statement)

    def add(self, mapping: Mapping) -> None:
        context = self.context
        mapping.is_void, mapping.traits = context.is_void, context.traits
        mapping.defines = isinstance(context.step.action, (Create, CreateSchema, Alter))
        self.found.mappings.append(mapping)
        if not mapping.target.is_variable:
            self._written[mapping.target] = None
            if not isinstance(context.step.action, Alter) and mapping.target.kind != "view":
                self.access([mapping.target], "delete" if mapping.deletes else "write")

    def withdraw(self, mapping: Mapping) -> None:
        """Its rows go elsewhere. The statement still depends on the columns that it names."""
        mappings = self.found.mappings
        del mappings[next(n for n in reversed(range(len(mappings))) if mappings[n] is mapping)]
        self._written.pop(mapping.target, None)
        named = (each.target for each in mapping.assignments)
        self.reads.update((each, None) for each in named if isinstance(each, Column))

    def note_undeclared(self, column: Column, is_written: bool = False) -> None:
        table, context = column.table, self.context
        is_listed = table.layout and not table.is_open and table.kind in ("table", "view", "report")
        is_name = column.key != ALL and "${" not in column.key
        if is_listed and is_name and not (table.is_variable or context.is_void):
            self.found.undeclared[Undeclared(column, context.statement, is_written)] = None

    def note_candidates(self, sources: Iterable[Node], reason: str) -> None:
        """A name means one of these, and nothing tells which."""
        self.context.statement.guess(reason)
        self.note_guessed(sources)

    def note_guessed(self, sources: Iterable[Node]) -> None:
        """A name most likely means these, but a definition that is missing could say otherwise."""
        self.found.candidates.update((self.context.statement, each) for each in sources)

    def describe(self, subject: Table | Column, text: str | None) -> None:
        context = self.context
        if text is not None and table_of(subject).key and not context.is_void:
            is_inline = isinstance(context.step.action, (Create, CreateSchema))
            self.found.descriptions.append(Description(subject, text, context.statement, is_inline))

    def note_misfit(self, reason: str) -> None:
        """The statement gives a table or routine the wrong number of values, so it cannot run."""
        if not self.context.is_void:
            self.found.misfits[self.context.statement, reason] = None

    def _written_beyond(self, table: Table) -> list[str]:
        if table.key is None or table.is_open:
            return []
        written = self.context.catalog.undeclared(table.key, self.context.origin.name)
        return [name for name in written if name not in table.named and not table.alike(name)]

    def stored(self, tables: list[Table]) -> Stored:
        """The tables as a relation, whose columns count as read when they are asked for."""
        return Stored(tables, self.reads, self._written_beyond)

    def read(self, tables: list[Table]) -> Stored:
        self.access(tables, "read")
        return self.stored(tables)

    def access(self, tables: list[Table], mode: str) -> None:
        statement = self.context.statement
        for table in tables:
            if table.key and not self.context.is_void:
                self.found.accesses[Access(self._caller(), table, mode, statement)] = None

    def note_call(self, callee: Key, kind: str, deduced: bool = False) -> None:
        if not self.context.is_void:
            call = Invocation(self._caller(), callee, kind, deduced, self.context.statement)
            self.found.calls[call] = None

    def note_reads(self) -> None:
        if self.reads and not self.context.is_void:
            read = Read(self.context.statement, list(self.reads), list(self._written))
            self.found.reads.append(read)
        self.reads.clear()
        self._written.clear()

    def _caller(self) -> Caller:
        return self.context.key or self.context.statement.actor
