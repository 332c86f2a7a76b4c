"""Code as the parser hands it to the resolver: the same few shapes for every dialect.

A name is a tuple of keys. A key is an identifier in lower case, or in double quotes when the
dialect tells it apart from its unquoted spelling. An unknown part of one is written `${name}`.

The model is a tree, so the garbage collector need not track its many small records.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dwlineage.records import BARE as BARE
from dwlineage.records import Kind as Kind
from dwlineage.records import Mode, PartitionKey, Reaction, Record, Stage, UniqueKey
from dwlineage.records import Role as Role
from dwlineage.records import Tally as Tally

Name = tuple[str, ...]


# Expressions


class Trait:
    """What a query does to rows, as bits. They are plain integers, since every query adds some."""

    MULTIPLIES = 1  # joins, or makes several rows of one
    GROUPS = 2
    DROPS_KEYS = 4  # of its groups
    MIXES = 8  # makes a row depend on the rows of other groups
    VOLATILE = 16
    DEDUPLICATES = 32
    DECIDES = 64  # It is no query, but stands for a test of the control flow.
    GUARDED = 128  # The control flow decides whether it runs.
    BY_POSITION = 256  # It is an insert that lists no columns.


ONE_CONSTANT = Tally(constants=1)


class Test(Record, frozen=True, gc=False):
    """`name = 'a'` or `name IN ('a', 'b')`."""

    name: Name
    literals: tuple[str, ...]  # as they are written


class Around(Record, frozen=True, gc=False):
    """What a part of an expression is inside."""

    through: tuple[str, ...] = ()  # the functions
    tests: tuple[Test, ...] = ()  # that a CASE puts before it


NOTHING_AROUND = Around()


class Member(Record, frozen=True, gc=False):
    """A field of a value, by its name, its place or both."""

    name: str = ""
    position: int | None = None
    is_key: bool = False  # A value that lacks it gives NULL, as JSON does.


class Reshape(Record, frozen=True, gc=False):
    """Something that an expression does to the fields of one of its parts."""

    verb: Literal[
        "take",  # one field
        "index",  # it by a subscript that is not constant
        "put",  # it in a field of a new value
        "type",  # it as a type, whose name is given
        "match",  # its keys to a row's fields by name
        "blur",  # its fields into one value
    ]
    member: Member = Member()
    names: Name = ()  # of all the fields of the new value, or of the type
    inside: int = 0  # how many of the functions around the part come first


class Reference(Record, frozen=True, gc=False):
    """A name in an expression, with its Role and Kind there."""

    name: Name
    role: int = Role.VALUE
    kind: int = Kind.COPY
    around: Around = NOTHING_AROUND
    reshapes: tuple[Reshape, ...] = ()  # the innermost first
    is_quoted: bool = False  # [user] is a column, where USER is a function


class Variable(NamedTuple):
    name: Name


class Operation(NamedTuple):
    """A function of strings. `either` stands for any one of its arguments."""

    function: str
    arguments: tuple[Formula, ...]


class Inner(NamedTuple):
    """A subquery, whose rows may be known."""

    query: Query


# How a string is put together, kept so that dynamic SQL can be worked out.
Formula = str | Variable | Operation | Inner


class Nested(Record, frozen=True, gc=False):
    """A subquery, or a call of what may be a user's function, inside an expression."""

    query: Query
    role: int
    kind: int
    gives_values: bool = True  # EXISTS gives none
    around: Around = NOTHING_AROUND
    reshapes: tuple[Reshape, ...] = ()


FilterRole = Literal["join", "where", "group", "order", "key", "control"]


class Predicate(Record, frozen=True, gc=False):
    """A test or key that decides rows, as it is written."""

    role: FilterRole
    text: str = ""
    line: int = 0  # 0: that of its statement
    clause: str = ""  # as in `lineage.filters`


class Expression(Record, frozen=True, gc=False):
    references: tuple[Reference, ...]
    tally: Tally
    nested: tuple[Nested, ...] = ()
    text: str = ""
    line: int = 0
    formula: Formula | None = None
    literal: str | None = None  # as written, if it is just that
    predicate: Predicate | None = None  # of which it is an operand

    @property
    def copied(self) -> Name:
        """The one name that it consists of, or else nothing."""
        return self.references[0].name if self.tally == BARE and len(self.references) == 1 else ()

    @property
    def bare_name(self) -> str:
        """The same, if the name is unqualified."""
        name = self.copied
        return name[0] if len(name) == 1 else ""


# Queries


class Item(Record, frozen=True, gc=False):
    name: str
    value: Expression


class Star(Record, frozen=True, gc=False):
    qualifier: Name = ()
    line: int = 0
    without: tuple[str, ...] = ()
    replaced: tuple[Item, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    like: str | None = None  # a regular expression that the names must match
    of_record: bool = False  # as in `(f(x)).*`


class TableName(Record, frozen=True, gc=False):
    name: Name


class FileName(Record, frozen=True, gc=False):
    path: str


class Generator(Record, frozen=True, gc=False):
    """Rows made by a built-in function, such as unnest or explode."""

    columns: tuple[Item, ...]  # those that have values of their own
    rest: Expression | None  # the value of any other column
    # Are the fields of its first column the columns?
    spreads: Literal["never", "if a record", "always"] = "never"
    if_map: tuple[Item, ...] = ()  # its columns instead, if what it explodes is a map


class Pivot(Record, frozen=True, gc=False):
    """PIVOT or UNPIVOT: the columns that it uses up, and those that it adds."""

    consumed: tuple[str, ...]
    added: tuple[Item, ...]
    groups: bool
    alias: str | None
    columns: tuple[str, ...]
    drops_nulls: bool = False  # as UNPIVOT does, unless it is told to include them


class Source(Record, frozen=True, gc=False):
    """One entry of a FROM clause."""

    rows: TableName | FileName | Generator | Joined | Query
    alias: str | None = None
    columns: tuple[str, ...] = ()
    using: tuple[str, ...] = ()
    natural: bool = False
    side: str = ""  # LEFT, RIGHT or FULL for an outer join
    lateral: bool = False
    only_filters: bool = False  # a semi or anti join
    pivots: tuple[Pivot, ...] = ()


class Joined(Record, frozen=True, gc=False):
    """Sources in parentheses."""

    sources: tuple[Source, ...]


class Cte(Record, frozen=True, gc=False):
    name: str
    columns: tuple[str, ...]
    query: Query
    recursive: bool
    extras: tuple[Item, ...] = ()  # the columns that SEARCH and CYCLE add


class Key(Record, frozen=True, gc=False):
    """A key of GROUP BY, ORDER BY or DISTINCT ON, which may mean an entry of the select list."""

    value: Expression | int | None  # None: every entry that is no aggregate
    output_first: bool
    decides_rows: bool
    role: FilterRole = "order"


class Recipe(Record, frozen=True, gc=False):
    """How a query picks its rows, kept where they may drive dynamic SQL."""

    condition: Formula | None = None
    joins: tuple[Formula | None, ...] = ()  # the ON of each source after the first
    groups: tuple[Formula, ...] = ()
    order: tuple[Formula, ...] = ()
    is_distinct: bool = False


@dataclass(slots=True)
class Select:
    items: tuple[Item | Star, ...]
    sources: tuple[Source, ...] = ()
    filters: tuple[Expression, ...] = ()  # the operands of JOIN's and WHERE's predicates
    late_filters: tuple[Expression, ...] = ()  # of HAVING and QUALIFY, which see the select list
    keys: tuple[Key, ...] = ()
    tests: tuple[Test, ...] = ()  # that every row passes
    traits: int = 0  # those that its clauses show
    assigns: tuple[Item, ...] = ()  # MySQL's `@v := value` among its items
    is_listed: bool = False  # Its rows become one value, as in ARRAY(…) or with FOR XML.
    recipe: Recipe | None = None


@dataclass(slots=True)
class Union:
    branches: tuple[Query, ...]
    subtracted: tuple[Query, ...] = ()  # the right arms of EXCEPT
    by_name: bool = False
    traits: int = 0
    order: tuple[Key, ...] = ()  # an ORDER BY with no row limit


@dataclass(slots=True)
class With:
    ctes: tuple[Cte, ...]
    query: Query


class Write(Record, frozen=True, gc=False):
    """One thing that a statement does to a table."""

    mode: Literal["insert", "update", "delete"]
    columns: tuple[Name, ...] = ()
    rows: Query | None = None
    filters: tuple[Expression, ...] = ()
    partition: tuple[tuple[str, Expression | None], ...] = ()
    by_name: bool = False
    sees_target: bool = True


class Conflict(Record, frozen=True, gc=False):
    """An insert merges or drops rows by keys whose columns it does not name."""

    constraint: str | None = None  # None: any of the table's keys
    deletes: bool = False  # the rows that are in the way


@dataclass(slots=True)
class Change:
    """INSERT, UPDATE, DELETE or MERGE. As a query, it gives the rows of RETURNING."""

    target: Source
    writes: tuple[Write, ...]
    sources: tuple[Source, ...] = ()
    filters: tuple[Expression, ...] = ()
    on_conflict: Write | None = None
    conflict_keys: tuple[Expression, ...] = ()
    conflict: Conflict | None = None
    proposed_alias: str = "excluded"
    proposed_columns: tuple[str, ...] = ()  # other names for the columns of that row
    row_aliases: tuple[str, ...] = ()  # what RETURNING may call the target, besides its name
    returning: Select | None = None
    empties: bool = False  # INSERT OVERWRITE
    tests: tuple[Test, ...] = ()


class Argument(Record, frozen=True, gc=False):
    value: Expression
    name: str | None = None
    data_type: str = ""  # that a cast or a literal shows
    is_output: bool = False  # The call says so, as T-SQL's must.


@dataclass(slots=True)
class Call:
    """A call of a routine. As a query, it gives the routine's result."""

    name: Name
    arguments: tuple[Argument, ...] = ()
    is_statement: bool = False  # surely a routine, even if its definition is missing
    columns: tuple[str, ...] = ()  # the names that the caller gives the result
    conditions: tuple[Expression, ...] = ()  # the operands by which a CASE decides to call it


@dataclass(slots=True)
class Dynamic:
    """SQL in a string. As a query, it gives the rows of the queries in that SQL."""

    text: Expression
    arguments: tuple[Argument, ...] = ()
    outputs: tuple[int, ...] = ()  # the positions of the arguments that it assigns
    server: str | None = None  # the linked server that runs it
    parameters: Expression | None = None  # the text that declares the names of its arguments
    database: str | None = None  # in which it runs, if not the current one


@dataclass(slots=True)
class Several:
    """Statements that are written as one, such as a multi-table insert."""

    queries: tuple[Query, ...]


Query = Select | Union | With | Change | Call | Dynamic | Several


# Statements

ELEMENT = "[]"  # stands for a subscript in a name that is assigned; the other elements stay


@dataclass(slots=True)
class Run:
    """Run a query, and perhaps keep its row in variables."""

    query: Query
    into: tuple[Name, ...] = ()
    discards: bool = False  # PERFORM: the rows are no result
    subscripts: tuple[Expression, ...] = ()  # that choose the element which it assigns
    keeps: bool = False  # the variables stay as they are if there is no row
    carries: tuple[Name, ...] = ()  # the variables that `@v := value` assigns inside the query
    opens: bool = False  # The rows are a cursor's or a loop's, and are taken one by one.
    fetches: str | None = None  # the cursor whose next row it takes
    takes_turns: bool = False  # It fetches from a cursor that drives a loop.
    reports: tuple[Name, ...] = ()  # the variables that then say whether it found a row


@dataclass(slots=True)
class Check:
    """The test of an IF, a CASE or a loop."""

    operands: tuple[Expression, ...]
    tally: Tally  # of the whole test


@dataclass(slots=True)
class Return:
    query: Query | None  # None: the output parameters as they stand


class ColumnDefinition(Record, frozen=True, gc=False):
    name: str
    data_type: str | None = None
    line: int = 0
    generated: Expression | None = None
    is_identity: bool = False
    is_hidden: bool = False  # from stars and from inserts by position
    description: str | None = None


class ForeignKey(Record, frozen=True, gc=False):
    columns: tuple[str, ...]
    parent: Name
    keys: tuple[str, ...]  # empty: the parent's primary key
    on_delete: Reaction | None
    on_update: Reaction | None


class DefaultValue(Record, frozen=True, gc=False):
    column: str
    value: Expression
    fills_rows: bool = False  # that are there already, since the column is new


class Dependent(Record, frozen=True, gc=False):
    """An index or constraint, as something that a change to its columns would disturb."""

    kind: str
    name: str  # empty if it has none
    columns: tuple[str, ...]
    line: int
    parent: Name = ()  # the table that a foreign key refers to
    keys: tuple[str, ...] = ()  # of the parent; empty for its primary key


Constraint = UniqueKey | PartitionKey | ForeignKey | DefaultValue | Dependent


def type_name(name: Name) -> Name:
    """A type with fields is kept among the tables, under a name that no table has."""
    return (*name[:-1], f"type {name[-1]}")


@dataclass(slots=True)
class Create:
    name: Name
    kind: Literal["table", "view", "type"] = "table"
    temporary: bool = False
    columns: tuple[ColumnDefinition | TableName, ...] = ()  # a TableName is LIKE
    query: Query | None = None
    parents: tuple[Name, ...] = ()
    is_partition: bool = False  # of its parent, rather than only its heir
    constraints: tuple[Constraint, ...] = ()
    location: str | None = None
    if_missing: bool = False
    description: str | None = None


ColumnVerb = Literal["add", "drop", "rename_column", "retype", "place", "hide", "show"]
TableVerb = Literal["rename", "move", "swap", "feed", "attach", "inherit", "file"]


class Alteration(Record, frozen=True, gc=False):
    verb: ColumnVerb | TableVerb
    column: ColumnDefinition | None = None
    other: Name = ()  # the new name, or the other table
    after: str | None = None  # the column that an added one follows; "" for none
    converted: Expression | None = None  # what a column with a new type is filled with


@dataclass(slots=True)
class Alter:
    name: Name
    alterations: tuple[Alteration, ...]


@dataclass(slots=True)
class Constrain:
    """Keys, indexes and defaults that a table gets after it is made."""

    name: Name
    constraints: tuple[Constraint, ...]


@dataclass(slots=True)
class Describe:
    """COMMENT ON and its kin."""

    table: Name
    column: str | None
    text: str  # empty: it has no description from now on


@dataclass(slots=True)
class Empty:
    """TRUNCATE or DROP. With `refills`, a write with no lineage: REFRESH, or COPY from a client."""

    names: tuple[Name, ...]
    drops: bool
    refills: bool = False


@dataclass(slots=True)
class DropRoutines:
    names: tuple[Name, ...]


@dataclass(slots=True)
class Use:
    database: str | None = None
    path: tuple[str, ...] | None = None  # empty: back to the default
    is_new_session: bool = False  # With no database named, it is in the source's own again.


@dataclass(slots=True)
class CreateSchema:
    name: Name
    elements: tuple[Create, ...] = ()


@dataclass(slots=True)
class Synonym:
    name: Name
    target: Name


@dataclass(slots=True)
class Attach:
    """A trigger whose code is a separate routine."""

    table: Name
    routine: Name
    row_aliases: tuple[str, ...] = ()
    instead_of: tuple[Mode, ...] = ()
    when: Check | None = None
    events: tuple[Mode, ...] = ()
    may_drop_rows: bool = False  # It runs before the change, or instead of it.
    arguments: tuple[str, ...] = ()


@dataclass(slots=True)
class Start:
    """Start another script."""

    path: str


@dataclass(slots=True)
class Declare:
    """A variable with no value yet."""

    name: str
    row_type: Name = ()  # a table whose columns are its fields
    fields: tuple[str, ...] = ()
    is_text: bool = True  # False for a number or a time, which can never hold SQL
    data_type: str = ""  # as written
    alias_for: Name = ()  # the variable of which it is another name
    is_type: bool = False  # It declares no variable, but a type for some.


class Parameter(Record, frozen=True, gc=False):
    name: str
    takes: bool = True
    gives: bool = False
    default: Formula | None = None
    optional: bool = False
    is_text: bool = True
    row_type: Name = ()
    data_type: str = ""
    is_variadic: bool = False
    computed_default: Expression | None = None  # one that may read a table or a variable


@dataclass(slots=True)
class Routine:
    name: Name
    body: Block
    parameters: tuple[Parameter, ...] = ()
    overload: str = ""  # the parameters' types, which tell routines of one name apart
    result: tuple[str | TableName, ...] = ()
    returns_rows: bool = False
    result_table: str | None = None  # the table variable that holds the result
    queries_are_results: bool = False
    readable: bool = True
    variables_first: bool = False  # A variable hides a column of the same name.
    trigger_table: Name = ()
    events: tuple[Mode, ...] = ()  # the writes that set the trigger off
    instead_of: tuple[Mode, ...] = ()  # the writes that the trigger takes the place of
    row_aliases: tuple[str, ...] = ()
    path: tuple[str, ...] | None = None
    replaces_change: bool = False  # a rule with INSTEAD
    is_function: bool = False  # A query may call it.
    ending: Guard | None = None  # of getting to its end without an error


@dataclass(slots=True)
class Package:
    name: Name
    body: Block


@dataclass(slots=True)
class Staged:
    """A part of a step of an ETL package or report."""

    stage: Stage


Action = (
    Run
    | Check
    | Return
    | Create
    | Alter
    | Constrain
    | Describe
    | Empty
    | DropRoutines
    | Use
    | CreateSchema
    | Synonym
    | Attach
    | Start
    | Declare
    | Routine
    | Package
    | Staged
)

Status = Literal["parsed", "partial", "failed", "skipped"]
JumpKind = Literal["exit", "continue", "return", "raise", "goto"]


class Job(NamedTuple):
    name: str
    kind: str


@dataclass(slots=True, eq=False)
class Statement:
    """A row of `lineage.statements`."""

    file: str
    line: int
    sql: str
    status: Status = "parsed"
    error: str | None = None
    job: Job | None = None  # what it is a part of
    gist: int | None = None  # see `parse.gist`; None if it is no SQL
    is_variant: bool = False  # see `Piece`
    gap: str | None = None  # the first reason why some of its lineage may not have been found

    @property
    def actor(self) -> str:
        return self.job.name if self.job else self.file

    def remark(self, text: str) -> None:
        if self.error is None:
            self.error = text
        elif text not in self.error and len(self.error) < 600:
            self.error += f"; {text}"

    def guess(self, reason: str) -> None:
        """All its lineage is found, but some that is found may be false."""
        if self.status != "failed":
            self.status = "partial"
        self.remark(reason)

    def doubt(self, reason: str) -> None:
        self.gap = self.gap or reason
        self.guess(reason)

    def fail(self, reason: str) -> None:
        self.status = "failed"
        self.doubt(reason)


# Control flow


class Risk:
    """The ways in which data can make a statement fail, as bits."""

    VALUE = 1  # A conversion or a division fails.
    KEY = 2  # A key is taken.
    CONSTRAINT = 4  # Any other constraint refuses a value.
    CALL = 8  # The routine that it calls raises an error.
    ROW_BY_ROW = 16  # Only the values of variables count.


@dataclass(slots=True, eq=False)
class Guard:
    """What decides whether, and how often, some code runs: its own tests and its parents'.

    A cause is the guard of an arm, a loop or a jump, and has a bit of its own. Code is inside the
    arms and loops around it, and inside each earlier jump that may skip it.
    """

    causes: list[Guard]  # all those of the script or routine, in the order of their bits
    parents: list[Guard] = field(default_factory=list)
    tests: list[Step] = field(default_factory=list)
    attempts: list[Step] = field(default_factory=list)  # steps that decide it by failing
    bit: int = 0
    inside: int = 0
    implies: int = 0  # for a jump, the causes that lead to it; for a loop, the jumps out of it
    loops: tuple[Guard, ...] = ()  # those that it is inside
    is_loop: bool = False
    stops_early: bool = False  # The loop may be left while there are still rows.


@dataclass(slots=True, eq=False)
class Step:
    statement: Statement
    action: Action | None
    dialect: str
    listed: bool = True  # False for a fragment, which is listed only if it goes wrong
    guard: Guard | None = None  # None if nothing in its script or routine decides that it runs
    is_test: bool = False  # of some guard
    risks: int = 0  # the failures by which it decides some guard
    follows_error: bool = False  # It runs only when some statement has failed.
    is_shielded: bool = False  # If it fails, the routine's caller learns nothing new.


@dataclass(slots=True)
class Branch:
    """Exactly one of the arms runs. An IF without ELSE has an empty one."""

    arms: list[list[Node]]
    tests: list[list[Step]] = field(default_factory=list)  # of each arm; they stand before it too


@dataclass(slots=True)
class Loop:
    body: list[Node]
    label: str | None = None
    at_least_once: bool = False
    endless: bool = False  # left only by a jump
    tests: list[Step] = field(default_factory=list)  # its condition, or the query that drives it


@dataclass(slots=True)
class Block:
    body: list[Node]
    declares: list[str] = field(default_factory=list)
    shares: list[str] = field(default_factory=list)  # those that other routines can see
    handlers: list[list[Node]] = field(default_factory=list)
    label: str | None = None
    catches: set[str] = field(default_factory=set)  # the errors that its handlers name
    on_no_row: list[Node] = field(default_factory=list)  # a handler, after which the code goes on
    resuming: list[list[Node]] = field(default_factory=list)  # the handlers after which it goes on


@dataclass(slots=True)
class Jump:
    to: JumpKind
    label: str | None = None  # or the name of the error


@dataclass(slots=True)
class Label:
    """Where a GOTO may land."""

    name: str


Node = Step | Branch | Loop | Block | Jump | Label
