"""All that the store keeps as JSON: named records, and the two functions that write and read them.

A `Document` says which format it is in. Fields that have their default are left out, so a new field
with a default needs nothing more. Any other change needs a migration that converts what is stored,
and the next `FORMAT`.
"""

import hashlib
import json
import zlib
from enum import IntEnum
from typing import Literal, NamedTuple, Self, TypeVar

import msgspec
from msgspec import Struct, field

from dwlineage.errors import LineageError, NewerFormatError

FORMAT = 1

ALL = "*"  # the column that stands for all those of a table that are not known
# What is stored as the expression of a column that a list of rows fills with literals.
MANY_LITERALS = "VALUES (…), (…)"


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    def _replace(self, **changes: object) -> Self:
        """A changed copy, as a named tuple makes it."""
        return msgspec.structs.replace(self, **changes)


class Document(Record, frozen=True, tag_field="format", tag=FORMAT):
    """The whole value of one column."""


class _Header(Struct):
    format: int = FORMAT


D = TypeVar("D", bound=Document)


def encode(value: object) -> str:
    try:
        return msgspec.json.encode(value, order="deterministic").decode()
    except UnicodeEncodeError:
        # A file's name may hold bytes that are no characters, which only `json` can escape.
        return json.dumps(msgspec.to_builtins(value, order="deterministic"), separators=(",", ":"))


def decode(text: str | bytes, kind: type[D]) -> D:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        pass  # It has those escapes, or it is in another format.
    try:
        fields = json.loads(text)
        if (found := msgspec.convert(fields, _Header).format) > FORMAT:
            raise NewerFormatError(
                f"the store (format {found}) is newer than this program (format {FORMAT});"
                " upgrade dwlineage"
            )
        return msgspec.convert(fields, kind)
    except (ValueError, msgspec.ValidationError) as error:
        raise LineageError(f"cannot read a stored {kind.__name__} record: {error}") from error


# A source


class FileOptions(Record, frozen=True):
    """How the files that match a pattern are read, where that differs from their source."""

    match: str = "**"
    dialect: str | None = None
    schema: str | None = None
    database: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    connections: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None


class Flags(FileOptions, frozen=True):
    """The options of the command line."""

    exclude: tuple[str, ...] = ()


class Tag(Record, frozen=True):
    name: str
    tag: str
    cleared: bool


class NamingRule(Record, frozen=True):
    schema_name: str
    kind: str
    pattern: str


class LayerRule(Record, frozen=True):
    schema_name: str
    may_read: str


class Rules(Record, frozen=True):
    """The rows that a `dwlineage.toml` puts into the tables of tags and rules."""

    tags: tuple[Tag, ...] = ()
    naming: tuple[NamingRule, ...] = ()
    layers: tuple[LayerRule, ...] = ()


class ProjectEntry(Record, frozen=True):
    """Where in a `dwlineage.toml` a source's options come from, so a refresh can read it again."""

    folder: str  # absolute
    source: str  # its name in the file, which is empty if that lists no source
    flags: Flags = Flags()
    rules: Rules = Rules()


class Options(Document, frozen=True):
    """What a source is loaded with, kept for a refresh."""

    paths: tuple[str, ...]  # absolute, or one database's URL
    dialect: str | None = None
    schema: str | None = None
    database: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    connections: dict[str, str] = field(default_factory=dict)  # [dialect:][database.]schema
    encoding: str | None = None
    exclude: tuple[str, ...] = ()
    files: tuple[FileOptions, ...] = ()  # Later ones override earlier ones.
    project: ProjectEntry | None = None


class SqlProject(Record, frozen=True):
    """A `.sqlproj` file, which describes the database that the files below it make."""

    name: str
    variables: dict[str, str] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)  # what it calls other projects


class Clues(Record, frozen=True):
    """What a file says about where its own code, or that of other files, belongs."""

    dumped_schema: str | None = None  # from its header
    tables_in_databases: tuple[tuple[str, str], ...] = ()  # database and table, as it names them
    project: SqlProject | None = None


RUN_IN = "%database"  # Among the variables of a run: the database that the client is started in.
RUN_AS_OWN = "%run"  # Another notebook runs this one's cells as if they were its own.


class FileFacts(Record, frozen=True):
    digest: str
    format: str | None = None  # None: it is no code
    guess: str | None = None  # the dialect that it seems to be in
    is_sure: bool = False
    dialect: str = ""  # the one that it was read in
    encoding: str | None = None  # if none was given and it is not Unicode
    clues: Clues | None = None
    defaults: FileOptions | None = None  # what the clues of all files give it
    runs: tuple[dict[str, str], ...] = ()  # the variables of each run that another file starts
    used: tuple[str, ...] = ()  # its functions that other files call, and perhaps `RUN_AS_OWN`


class SourceFiles(Document, frozen=True):
    files: dict[str, FileFacts] = field(default_factory=dict)  # by printable path


class KeptRows(Record, frozen=True):
    """The rows of data that one file has for a table that drives dynamic SQL."""

    file: str
    name: tuple[str, ...]  # of the table, as the file writes it
    digest: str = ""  # of the file when it was read
    layout: tuple[str, ...] = ()  # the table's columns then
    count: int | None = None  # None: they are not kept
    columns: dict[str, tuple[str | None, ...]] = field(default_factory=dict)  # those asked for


class ControlRows(Document, frozen=True):
    tables: list[KeptRows] = field(default_factory=list)


# Expressions


class Role(IntEnum):
    VALUE = 0
    CONDITION = 1
    WINDOW_KEY = 2


class Kind(IntEnum):
    """Along a way through several expressions, the largest holds."""

    COPY = 0
    DERIVED = 1
    AGGREGATE = 2
    WINDOW = 3
    CONSTANT = 4


class Tally(Record, frozen=True, order=True, gc=False, cache_hash=True):
    """The components of an expression, which make its weight."""

    columns: int = 0
    constants: int = 0
    predicates: int = 0
    functions: tuple[str, ...] = ()


BARE = Tally(columns=1)


# What a scanner makes of a step of an ETL package or report

TARGET = "\0target"  # the alias of the table that a stage writes, for the keys of an update


class Connection(Record, frozen=True):
    name: str
    dialect: str
    database: str | None = None  # None: the source's own
    schema: str | None = None
    mapped_by: Literal["package", "option"] | None = "package"


class Use(Record, frozen=True):
    """A field in an expression. `alias` is a stream's name, or a key of the stage's inputs."""

    alias: str
    field: str
    role: int = Role.VALUE
    kind: int = Kind.COPY
    through: tuple[str, ...] = ()  # the functions around it
    is_guessed: bool = False  # It is one of several fields that may be meant.


class Value(Record, frozen=True):
    text: str  # as the tool shows it
    line: int  # 0: that of the stage
    uses: tuple[Use, ...]
    tally: Tally = BARE
    is_lost: bool = False  # It has sources, which are not known.


class Place(Record, frozen=True):
    kind: Literal["stream", "table", "file", "whole_file", "report", "sql"]
    name: tuple[str, ...]  # only a table's has several parts; SQL's is its text
    connection: Connection | None = None
    columns: tuple[str, ...] = ()  # names that are given by position
    binds: tuple[tuple[str, Value], ...] = ()  # the values of SQL's parameters
    lines: tuple[int, int] = (0, 0)  # SQL's first and last
    twins: tuple[str, ...] = ()  # a table's columns that keep quotes and case, as another is alike


class Passed(Record, frozen=True):
    """All the fields of an input, under their own names."""

    alias: str
    without: tuple[str, ...] = ()
    numbers: bool = False  # A name that is taken becomes name_1 or name_2, and is not left out.
    saved: tuple[str, ...] = ()  # The fields that the tool last saw stand in for unknown ones.


Mode = Literal["insert", "update", "delete"]


class Stage(Record, frozen=True):
    """It reads streams, tables, files or SQL, and writes one stream, table, file or report.

    A stream is a local: the rows between two steps, or a variable. Stages that write one stream add
    up, by name. With nothing to write or run, it only sets the connection of the SQL that follows.
    """

    target: Place | None = None
    mode: Mode = "insert"
    inputs: tuple[tuple[str, Place], ...] = ()
    fields: tuple[tuple[str, Value], ...] = ()
    passes: tuple[Passed, ...] = ()
    filters: tuple[Value, ...] = ()
    empties: bool = False
    connection: Connection | None = None
    resumes: bool = False  # That connection is as its earlier SQL left it. None is the file's own.


# Code


class Session(Record, frozen=True):
    """What USE and its like have set."""

    database: str | None = None  # None: the source's own
    path: tuple[str, ...] = ()


class Piece(Record, frozen=True):
    """SQL text of one or more whole statements. A part that is not known is written `${name}`."""

    text: str
    line: int  # of the text's first character
    dialect: str | None = None  # None until chosen, where the scanner cannot tell
    file: str = ""  # relative to the source's root
    doubt: str | None = None  # why its statements are only partly understood
    error: str | None = None  # why it cannot be read; `text` is then just evidence
    runs: str | None = None  # the script that it starts, as written; `text` is then the command
    gives: tuple[tuple[str, str], ...] = ()  # variables for that script; they are not stored
    sent_to: Connection | None = None  # another server than the program's own; it is not stored
    stages: tuple[Stage, ...] | None = None  # a package's step; `text` is then its title
    job: str | None = None  # what it is a part of, if that is not just its file
    job_kind: str = "job"
    on_one_line: bool = False  # of its file, though the text has line breaks
    session: Session | None = None  # what the code after it inherits; it then has no text
    is_variant: bool = False  # It reads code above in another way, so replaces nothing of that.


class Code(Document, frozen=True):
    """A unit's pieces and the context they start in: enough to read it again without its files."""

    pieces: list[Piece]
    database: str | None = None
    schema: str | None = None

    def moved(self, lines: int) -> Self:
        pieces = [piece._replace(line=piece.line + lines) for piece in self.pieces]
        return self._replace(pieces=pieces)

    def packed(self) -> tuple[bytes, str]:
        """The bytes to store, and their digest."""
        data = encode(self).encode()
        return zlib.compress(data, 1), hashlib.sha1(data).hexdigest()

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        return decode(zlib.decompress(data), cls)


# What one unit tells the others


class UnitName(NamedTuple):
    """A file, with all that it includes. The parts of a large file share its name."""

    source: str
    path: str


class Key(NamedTuple):
    """An object's full name. Like every name, it is stored as the list of its parts."""

    database: str  # empty for none
    schema: str
    name: str


class Mention(Record, frozen=True):
    """A name as it is written, with the database and search path in force there."""

    name: tuple[str, ...]
    database: str = ""
    path: tuple[str, ...] = ()


class Unknown(Record, frozen=True):
    """All the columns of another table, but for those listed."""

    table: Mention | None = None  # None: something that is never to be known
    without: tuple[str, ...] = ()


Layout = tuple[str | Unknown, ...]
NEVER_KNOWN = Unknown()


class Behaviour(Record, frozen=True, tag=True):
    """Something that a table does when code writes it."""


class UniqueKey(Behaviour, frozen=True):
    columns: tuple[str, ...]
    name: str = ""
    is_primary: bool = False
    drops_duplicates: bool = False  # in any insert, rather than refusing them


class Default(Behaviour, frozen=True):
    """A default that may have sources."""

    column: str
    local: str  # the identity of the local that holds its value
    text: str


Reaction = Literal["follow", "reset"]  # CASCADE; SET NULL or SET DEFAULT


class Cascade(Behaviour, frozen=True):
    """A foreign key of another table, whose rows change with this one's."""

    child: Mention
    columns: tuple[str, ...]
    keys: tuple[str, ...] = ()  # empty: the primary key
    on_delete: Reaction | None = None
    on_update: Reaction | None = None


class Base(Behaviour, frozen=True):
    """A table that a write to a view lands in."""

    table: Mention
    columns: tuple[tuple[str, str], ...] = ()  # the view's, each with the table's
    star: Literal["by name", "by position"] | None = None  # how the view shows all the others
    is_narrowed: bool = False  # The view shows only some of its rows.
    is_joined: bool = False  # It is not the first in FROM, so a DELETE spares it.


class Instead(Behaviour, frozen=True):
    """A trigger or rule runs in place of these writes."""

    modes: tuple[Mode, ...]


class Like(Behaviour, frozen=True):
    """It has the keys and defaults of another table."""

    table: Mention


class Generated(Behaviour, frozen=True):
    """A column that is computed from others, kept for the tables that are made like this one."""

    column: str
    inputs: tuple[str, ...]
    text: str
    tally: Tally


class PartitionKey(Behaviour, frozen=True):
    columns: tuple[str, ...]


class Child(Behaviour, frozen=True):
    table: Mention
    is_partition: bool = False  # Else it only inherits, and takes none of the parent's inserts.


AnyBehaviour = (
    UniqueKey | Default | Cascade | Base | Instead | Like | Generated | PartitionKey | Child
)


class Attached(Record, frozen=True):
    """A behaviour that a statement other than its definition gives a table."""

    table: Mention
    behaviour: AnyBehaviour


class Definition(Record, frozen=True):
    key: Key
    kind: str
    layout: Layout
    place: str
    if_missing: bool = False
    fingerprint: str = ""  # the same for rivals that do not clash
    computed: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # the invisible columns, which are not in its layout
    behaviours: tuple[AnyBehaviour, ...] = ()
    types: tuple[str, ...] = ()  # of the layout's columns, if the DDL gives them


class ReportFields(Record, frozen=True):
    """A report or a model, as the reports that use it see it."""

    key: Key
    layout: Layout


class ColumnChange(Record, frozen=True):
    """An ALTER of a table that another file defines."""

    table: Mention
    verb: str
    column: str
    new_name: str | None = None
    after: str | None = None


class Formal(Record, frozen=True):
    """A routine's parameter, as its callers see it."""

    name: str
    takes: bool = True
    gives: bool = False
    optional: bool = False
    data_type: str = ""  # given only where overloads may need it
    is_variadic: bool = False
    computes_default: bool = False


class OutputFields(Record, frozen=True):
    """The fields of an output parameter that holds a record."""

    position: int
    names: tuple[str, ...]


class Signature(Record, frozen=True):
    key: Key
    overload: str = ""
    parameters: tuple[Formal, ...] = ()
    result: Layout = ()
    records: tuple[OutputFields, ...] = ()
    returns_rows: bool = False
    readable: bool = True
    place: str = ""
    fingerprint: str = ""
    writes: bool = False  # by a statement of its own
    is_function: bool = False
    raises: bool = False  # It may end with an error of its own. The catalog adds its callees'.
    drops_rows: bool = False  # As a trigger's function, it may return NULL.
    is_decided: bool = False  # It writes, and data may decide a call. Only the catalog can tell.
    has_fields: bool = False  # Its one result is a record, a cursor or an object.
    spliced: tuple[str, ...] = ()  # parameters that become code; the catalog adds those passed on
    texts: tuple[str, ...] = ()  # that a function may give, with a hole for each parameter
    query: str = ""  # that gives a function's result, if it is short

    @property
    def gives_row(self) -> bool:
        return self.returns_rows or len(self.result) > 1

    @property
    def actor(self) -> str:
        return routine_actor(self.key)

    @property
    def identity(self) -> str:
        return f"{self.actor}({self.overload})"


def routine_actor(key: Key) -> str:
    return "routine " + ".".join(key)


class GivenTexts(Record, frozen=True):
    """The texts that an argument may be."""

    name: str | None = None  # None: it is given by position
    texts: tuple[str, ...] = ()


class CallSite(Record, frozen=True):
    actor: str
    routine: Mention
    enclosing: tuple[Key, ...] = ()  # the packages and routines that the call is inside
    arguments: tuple[GivenTexts, ...] = ()
    is_decided: bool = False  # It stands under a test, or in a loop.
    passes_errors: bool = False  # An error that the callee raises ends the caller too.


class DrivenCall(Record, frozen=True):
    """A call that takes its arguments from known rows."""

    site: CallSite
    rows: tuple[tuple[GivenTexts, ...], ...]


class Seed(Record, frozen=True):
    """A write to a table. With no SQL, file or updates, it adds rows that are not known."""

    table: Mention
    sql: str = ""  # the statement, if it spells out its rows
    dialect: str = ""
    file: str = ""  # that holds them, if they are rows of data
    updates: tuple[str, ...] = ()  # the columns that it changes


class Temporary(Record, frozen=True):
    actor: str
    name: str
    identity: str
    layout: Layout


class Trigger(Record, frozen=True):
    routine: Mention
    table: Mention
    row_aliases: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()


class Firing(Record, frozen=True):
    """These changes to a table run a trigger's code or function."""

    table: Mention
    routine: Mention
    events: tuple[Mode, ...] = ()


class Alias(Record, frozen=True):
    key: Key
    target: Mention


class PackageVariable(Record, frozen=True):
    package: Key
    name: str


class Setter(Record, frozen=True):
    """A script or routine that assigns a variable of a package or of the session, or a setting."""

    actor: str
    name: str
    is_dynamic: bool = False  # It does so in dynamic SQL.
    in_trigger: bool = False


TRIGGERS = "triggers"  # stands for the caller of all triggers


class Declarations(Document, frozen=True):
    """They depend on the unit alone, so the catalog is built with no unit parsed again."""

    tables: list[Definition] = field(default_factory=list)
    changes: list[ColumnChange] = field(default_factory=list)
    routines: list[Signature] = field(default_factory=list)
    calls: list[CallSite] = field(default_factory=list)
    temporaries: list[Temporary] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    firings: list[Firing] = field(default_factory=list)
    synonyms: list[Alias] = field(default_factory=list)
    variables: list[PackageVariable] = field(default_factory=list)
    behaviours: list[Attached] = field(default_factory=list)
    setters: list[Setter] = field(default_factory=list)
    seeds: list[Seed] = field(default_factory=list)
    reports: list[ReportFields] = field(default_factory=list)

    def without_repeats(self) -> Self:
        return type(self)(*(list(dict.fromkeys(each)) for each in msgspec.structs.astuple(self)))


def moved_place(place: str, lines: int) -> str:
    """A place is `file:line`, or empty."""
    file, _, line = place.rpartition(":")
    return place and f"{file}:{int(line) + lines}"


def line_of(place: str) -> int:
    return int(place.rpartition(":")[2])


class Seen(Record, frozen=True, order=True):
    """A column that code uses, of a table whose DDL does not tell."""

    table: Key
    column: str


class Heir(Record, frozen=True, order=True):
    """A table, and one that is made from its star."""

    table: Key
    heir: Key


class Landing(Record, frozen=True, order=True):
    """What code does to a table that has partitions or children."""

    table: Key
    column: str = ""  # that it writes; `*` for whole rows
    deletes: bool = False


class Evidence(Document, frozen=True):
    """It depends on the unit and on all declarations, and on other evidence only from callers.

    So the catalog comes out the same whatever was loaded before.
    """

    columns: set[Seen] = field(default_factory=set)
    heirs: set[Heir] = field(default_factory=set)
    written: set[Key] = field(default_factory=set)
    undeclared: set[Seen] = field(default_factory=set)  # that it writes
    landings: set[Landing] = field(default_factory=set)
    calls: list[DrivenCall] = field(default_factory=list)


# What a stretch of a large file leaves for the rest of it


class Link(Record, frozen=True, order=True):
    """Code can reach a table by another name: a synonym's, or that of its trigger's routine."""

    table: str
    stand_in: str


ANY_TYPE = "\0"  # among the shapes


class Ties(Record, frozen=True):
    tables: set[Key] = field(default_factory=set)  # that it defines
    routines: set[Key] = field(default_factory=set)
    schemas: set[tuple[str, str]] = field(default_factory=set)
    ordered: set[str] = field(default_factory=set)  # names that mean something else after it
    shapes: set[str] = field(default_factory=set)  # tables whose columns its declarations take
    links: set[Link] = field(default_factory=set)
    has_types: bool = False
    is_dynamic: bool = False  # It may use names that are not in its text.
    binds_all: bool = False


class Outcome(Record, frozen=True):
    session: Session
    ties: Ties
    is_open: bool = False  # It ends inside a string or block, so the cut was a wrong one.


class Outcomes(Document, frozen=True):
    """By a digest of the stretch's text and of all that it inherits."""

    by_key: dict[str, Outcome] = field(default_factory=dict)


# What one unit asks of the others


class Question(Record, frozen=True):
    """A call of a method of the catalog. The other fields are its arguments, but for the asker."""

    ask: str
    mention: Mention | None = None
    key: Key | None = None
    enclosing: tuple[Key, ...] = ()
    actor: str = ""
    name: str = ""
    overload: str = ""
    place: str = ""
    wanted: tuple[str, ...] = ()
    written: str = ""


class Asked(Document, frozen=True):
    questions: list[Question] = field(default_factory=list)
