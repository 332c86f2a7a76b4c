"""What can set one SQL dialect apart from another. The defaults are what most dialects do.

Patterns are regular expressions. Those of `Syntax` are read by `parse.span.Span`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dwlineage.dialects.rewrites import Rewrite

ClientVerb = Literal[
    "set",
    "unset",
    "if",
    "endif",
    "include",
    "sql",
    "send",
    "generate",
    "delimiter",
    "import",
    "schema",
    "ignore",
    "refuse",
]

# Parts of the patterns of client commands.
REST = r"(?:.*[^\s;])??"  # of the line, without the blanks and semicolons at its end
NAME = r"(?P<name>[\w.]+)"
VALUE = rf"(?P<value>{REST})"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def string_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


@dataclass(frozen=True, slots=True)
class Client:
    """The command-line client, whose commands and variables stand between the SQL."""

    lines: str | None = None  # how a line starts that is a command
    passages: str | None = None  # several lines that are commands, whatever they hold
    backslash_commands: bool = False  # anywhere in a line, as in psql, with `:name` variables
    set_statements: str | None = None  # the names that make `SET name = value;` a command
    terminator: str | None = None  # what ends a statement, beside the semicolon
    commands: tuple[tuple[ClientVerb, str], ...] = ()
    variables: str | None = None  # filled in everywhere
    variables_in_code: str | None = None  # in a string or comment, only if the name has a value


@dataclass(frozen=True, slots=True)
class Phrase:
    points: int
    cue: str  # The pattern is looked for only in a text that holds this.
    pattern: str


@dataclass(frozen=True, slots=True)
class Signs:
    """How a file shows its dialect: 3 points for what no other has, less for what a few share."""

    suffixes: str = ""
    header: str | None = None  # that its dump tool writes
    dumped_schema: str | None = None  # where that header names the schema that was dumped
    sure_words: str = ""
    likely_words: str = ""
    phrases: tuple[Phrase, ...] = ()


@dataclass(frozen=True, slots=True)
class TableFunction:
    """A function that copies or moves the rows of the table that its first argument names."""

    target: int  # which argument names the other table, counting from 0
    swaps: bool = False


@dataclass(frozen=True, slots=True)
class Syntax:
    """How statements are written."""

    # Statements
    verbs: Mapping[str, Literal["create", "create table", "request modifier"]] = field(
        default_factory=dict
    )
    idle_verbs: str = ""  # its own statements that move no data
    idle_openings: tuple[str, ...] = ()  # the same, where it takes more than the verb to tell
    table_functions: Mapping[str, TableFunction] = field(default_factory=dict)
    pipelines: bool = False  # streaming tables, flows and APPLY CHANGES
    table_stages: bool = False  # COPY INTO t needs no FROM.
    use_names_schema: bool = False  # A database is chosen by USE CATALOG, or with its schema.
    creating_is_using: bool = False  # A new database or schema becomes the current one.
    session_variables: bool = False  # DECLARE VARIABLE and SET VAR
    column_patterns: bool = False  # A quoted name in a select list may be a regular expression.
    needs_semicolons: bool = True
    directives: str | None = None  # of conditional compilation, whose arms all count
    set_verb: Literal["setting", "assigns", "assigns in routines", "assigns $name"] = "assigns"
    execute_verb: Literal["macro", "string", "prepared", "prepared with using", "batch"] = "macro"
    select_into_creates: Literal["always", "outside routines", "never"] = "never"
    identifier_function: bool = False  # IDENTIFIER(x) stands for the name that x holds
    # Blocks
    script_blocks: bool = True  # BEGIN, IF and loops may stand outside a routine
    do_blocks: bool = False  # Scripts are plain SQL with DO blocks; there, END commits.
    immediate_blocks: bool = False  # EXECUTE IMMEDIATE $$ … $$
    declare_sections: bool = False  # DECLARE opens a block, in which `name := value` assigns
    declare_lists: bool = False  # DECLARE @a int, @b int
    bare_calls: bool = False  # A routine's name alone calls it.
    goto_labels: bool = False
    loops_declare: bool = True  # the variable of a FOR
    loops_name_columns: bool = False  # Inside a FOR, its query's columns need no qualifier.
    counting: str = r"\.\."  # what stands between the bounds of a FOR
    return_adds: str | None = None  # the words after RETURN with which the routine goes on
    resultsets: bool = False  # A variable can hold a query's rows.
    parenthesised_subscripts: bool = False
    # Routines
    routine_body: Literal["statement", "string", "declarations"] = "statement"
    default_language: str = "sql"  # of a body in quotes
    foreign_functions_are_pure: bool = False  # One in another language cannot reach a table.
    nested_routines: bool = False
    function_is_expression: bool = False  # The string of a SQL function holds no statement.
    queries_are_results: bool = False  # of a procedure
    overloads: bool = False
    unnamed_parameters: bool = False
    outputs_take: bool = False  # An output parameter also receives a value.
    outputs_are_result: bool = False
    tables_are_types: bool = True
    returns_row_types: bool = False
    raising_function: bool = False  # ERROR(text) in a query ends the run.
    equals_assigns: bool = False  # in `SELECT @v = a`, `SELECT 'name' = a` and `EXEC p @v = a`
    # Changes
    returning: str = "returning"
    output_clause: bool = False  # OUTPUT stands before the rows or FROM, and may fill a table.
    table_hints: bool = False
    static_partitions: bool = False  # PARTITION (day = '…') gives a column its value.
    optional_values_word: bool = False  # INSERT t (1, 2)
    bare_values: bool = False  # VALUES 1, 2 has two rows.
    upsert_else: bool = False  # UPDATE … ELSE INSERT …, and UPDATE … ALL
    sets_whole_row: bool = False  # UPDATE t SET ROW = a_record
    insert_row_by_position: bool = False  # in MERGE
    # Definitions
    bare_computed_columns: bool = False  # `total AS a + b`
    bracketed_types: bool = False
    idle_constraints: bool = False  # Keys are only declared, so no row conflicts or cascades.
    defaults_name_columns: bool = False  # of the same row
    generated_by: str | None = None  # what marks a column that an insert by position leaves out
    angle_types: bool = False  # STRUCT<a int>
    lasting_global_temporaries: bool = False
    table_options_first: bool = False  # CREATE TABLE t, NO LOG (…)
    alter_lists: bool = False  # One ADD or DROP serves a list.
    # Names and queries
    quoted_paths: bool = False  # `a.b.c` in one pair of quotes is a name of three parts.
    quoted_table_paths: bool = False  # The same, but only where a table stands.
    padded_names: bool = False  # Blanks at the end of a quoted name mean nothing.
    dashed_projects: bool = False
    links: bool = False  # table@link
    own_sources: tuple[str, ...] = ()  # the constructs of `parse.lifting` that it has
    measures_come_last: bool = False  # among the columns of MATCH_RECOGNIZE's ALL ROWS PER MATCH
    implicit_recursion: bool = False  # WITH needs no RECURSIVE.
    lambdas: bool = False
    reserves_interval: bool = False  # `interval - 1` is then no column less one.
    inline_assignments: bool = False  # `@v := value` inside an expression
    trailing_commas: bool = False
    xml_methods: bool = False
    plus_joins_text: bool = False
    unit_comes_last: bool = False  # in date_diff(a, b, day)
    values_columns: str = "column"  # what the columns of VALUES are called, before their number
    first_values_column: int = 1
    trim_is_btrim: bool = False  # in the name that it gives a column


@dataclass(frozen=True, slots=True)
class Setting:
    """A pair of routines that keep values in the session. The value follows the name's parts."""

    writer: str
    reader: str
    name_parts: int = 1
    parameters: tuple[str, ...] = ()  # of the writer, where a call may name them


@dataclass(frozen=True, slots=True)
class Meaning:
    """What statements mean, where dialects differ. The resolver reads these."""

    dynamic_use_ends: bool = False  # A USE in dynamic SQL holds only there.
    null_joins_as_empty: bool = False  # `'a' || NULL` is 'a'.

    # Tables
    temporaries_in_any_schema: bool = False  # where they hide the table of that name
    qualified_borrowing: bool = False  # A caller's temporary table may be named with a schema.
    marked_locals: bool = False  # #name and @name are no lasting tables.
    own_schema_last: bool = False  # A routine looks in its own schema after the search path.
    creates_in_default_schema: bool = False  # also inside a routine of another schema
    views_look_in_own_schema: bool = False
    use_hides_other_schemas: bool = False
    renames_into_current_schema: bool = False  # if the new name has no schema
    renames_any_object: bool = False  # sp_rename may mean an index or a routine.
    create_matches_by_name: bool = False  # CREATE TABLE t (columns) SELECT …
    wildcard_tables: bool = False  # hits_* is every table whose name starts so.
    refers_to_own_schema: bool = False  # A foreign key looks beside its table before the path.
    # Changes
    updatable_views: Literal["none", "one table", "joins"] = "joins"  # with subqueries and unions
    may_omit_last_values: bool = False
    target_is_own_table: bool = False  # UPDATE's target is never an entry of its FROM.
    target_takes_alias: bool = False  # UPDATE t … FROM t x, and SET x.a, both mean the target.
    writable_ctes: bool = False
    like_copies_generated: bool = False  # CREATE TABLE … LIKE does so without being told.
    set_names_fields: bool = False  # SET a.b is a field of the column a.
    updates_joined_tables: bool = False
    upsert_sees_query: bool = False  # ON DUPLICATE KEY UPDATE can use the SELECT's tables.
    # Queries
    # With USING, a star follows the first table's order, and in a RIGHT JOIN that is the right one.
    right_join_leads: bool = False
    aliases_ahead: bool = False  # An entry of a select list can use the name of a later one.
    groups_by_alias: bool = False  # In GROUP BY, an entry of the select list hides a column.
    arrays_in_from: bool = False  # FROM alias.array needs no UNNEST.
    assigns_left_to_right: bool = False  # A value sees the columns that its row has assigned.
    # Names in expressions
    niladic: str = ""  # Functions without parentheses, which look like columns.
    pseudo_columns: str = ""  # that tables have, though no DDL lists them
    implicit_joins: bool = False  # A table that is merely named is joined.
    struct_columns: bool = False
    empty_name_is_string: bool = False
    variables_need_colon: bool = False  # inside SQL statements
    whole_rows: bool = False  # A table's alias is a value.
    column_numbers: bool = False  # $1 is the first column.
    functions_as_fields: bool = False  # `row.f` may mean `f(row)`.
    # Variables
    session_sigil: str | None = None  # starts the name of one that all routines of a session see
    settings: tuple[Setting, ...] = ()
    no_row_keeps_values: bool = False  # if SELECT … INTO finds none
    # Routines
    packages: bool = False
    calls_without_parentheses: bool = False
    handlers_undo: bool = False  # A block's work is rolled back before its handler runs.
    fetch_signals: bool = False  # A FETCH past the last row runs the handler for "not found".
    only_strict_signals: bool = False  # Without STRICT, a SELECT INTO may find no row.
    functions_only_read: bool = False  # They can fill no table but a variable.
    returns_status: bool = False  # A procedure's RETURN value is apart from its rows.
    # The marks that take arguments. They take them in order, unless they have a `number`.
    dynamic_binds: str | None = r"\?|(?<![:\w]):(?P<number>\d+)"
    parameter_sigil: Literal["$", "@", ":"] = ":"  # $ is followed by a number, the others by a name
    question_mark_operator: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    name: str
    family: str  # the name of the dialect that it is a variant of, or its own
    grammar: str  # sqlglot's name for it
    default_schema: str = "public"
    folds_to: Literal["lower", "upper"] | None = None  # None: case never matters
    has_databases: bool = True  # False where a database is what we call a schema
    looks_in_users_schema: bool = False  # before the default one, unless the session chooses
    aliases_everywhere: bool = False  # WHERE and the select list can use the select list's names
    variables_first: bool = False  # a variable hides a column of the same name
    # Lexing
    name_quotes: str = '"'  # The last is the one to write.
    string_quotes: str = "'"
    other_strings: str | None = None
    backslash_escapes: bool = False
    dollar_quotes: bool = False
    triple_quotes: bool = False
    nested_comments: bool = False
    line_comments: tuple[str, ...] = ("--",)
    runs_versioned_comments: bool = False  # /*!50001 … */
    sigils: str = "$"  # signs that may be part of a name; a colon only as its start
    # How to write a rename: by sp_rename, by RENAME, or by ALTER with or without the new schema.
    renames_by: Literal[
        "procedure", "rename table", "rename", "alter or rename", "alter", "move"
    ] = "alter"
    # How to write the SQL that a package implies, and to read its connections
    calls_by_exec: bool = False  # EXEC p @a = 1, after which a SELECT can show the outputs
    one_row_table: str | None = None  # for a SELECT that needs a FROM
    hash_temporaries: bool = False  # #name is a table.
    users_are_schemas: bool = False  # and a connection's database is only the name of a service

    client: Client = Client()
    signs: Signs = Signs()
    rewrites: tuple[Rewrite, ...] = ()  # beside those that all dialects share
    syntax: Syntax = field(default_factory=Syntax)
    meaning: Meaning = Meaning()

    def is_akin_to(self, other: "Dialect") -> bool:
        return self.family == other.family

    def call_of(self, procedure: str, arguments: str) -> str:
        if self.calls_by_exec:
            return f"EXEC {procedure} {arguments}"
        return f"CALL {procedure}({arguments})"

    def select_of(self, values: str) -> str:
        """A query that gives one row and reads no table."""
        return f"SELECT {values}" + (f" FROM {self.one_row_table}" if self.one_row_table else "")
