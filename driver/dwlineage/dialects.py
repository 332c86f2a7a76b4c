"""What sets one SQL dialect apart from another, as data."""

from dataclasses import dataclass, replace
from typing import Literal

from dwlineage.errors import UsageError

Family = Literal[
    "postgres", "oracle", "tsql", "teradata", "hive", "mysql", "snowflake", "bigquery"
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Dialect:
    name: str
    family: Family  # decides the procedural language and the client's commands
    grammar: str  # sqlglot's name for it
    default_schema: str = "public"
    folds_to: Literal["lower", "upper"] | None = None  # None: case never matters
    has_databases: bool = True  # False where a database is what we call a schema
    name_quotes: str = '"'
    string_quotes: str = "'"
    backslash_escapes: bool = False
    dollar_quotes: bool = False
    nested_comments: bool = False
    line_comments: tuple[str, ...] = ("--",)
    aliases_everywhere: bool = False  # WHERE and the select list can use the select list's names
    variables_first: bool = False  # a variable hides a column of the same name


_POSTGRES = Dialect(
    "postgres", "postgres", "postgres", folds_to="lower", dollar_quotes=True, nested_comments=True
)
_TSQL = Dialect("tsql", "tsql", "tsql", "dbo", name_quotes='"[', nested_comments=True)
_HIVE = Dialect(
    "hive",
    "hive",
    "spark",  # A superset of Hive's, and people run one's scripts on the other.
    "default",
    has_databases=False,
    name_quotes="`",
    string_quotes="'\"",
    backslash_escapes=True,
)

DIALECTS = {
    dialect.name: dialect
    for dialect in (
        _POSTGRES,
        replace(_POSTGRES, name="greenplum"),
        replace(
            _POSTGRES,
            name="redshift",
            grammar="redshift",
            folds_to=None,
            backslash_escapes=True,
            aliases_everywhere=True,
        ),
        replace(_POSTGRES, name="vertica", folds_to=None, aliases_everywhere=True),
        Dialect("oracle", "oracle", "oracle", folds_to="upper", has_databases=False),
        _TSQL,
        replace(_TSQL, name="sybase", name_quotes="[", string_quotes="'\""),
        Dialect("teradata", "teradata", "teradata", has_databases=False, aliases_everywhere=True),
        _HIVE,
        replace(_HIVE, name="spark", aliases_everywhere=True),
        Dialect(
            "mysql",
            "mysql",
            "mysql",
            has_databases=False,
            name_quotes="`",
            string_quotes="'\"",
            backslash_escapes=True,
            line_comments=("--", "#"),
            variables_first=True,
        ),
        Dialect(
            "snowflake",
            "snowflake",
            "snowflake",
            folds_to="upper",
            backslash_escapes=True,
            dollar_quotes=True,
            line_comments=("--", "//"),
            aliases_everywhere=True,
        ),
        Dialect(
            "bigquery",
            "bigquery",
            "bigquery",
            name_quotes="`",
            string_quotes="'\"",
            backslash_escapes=True,
            line_comments=("--", "#"),
        ),
    )
}


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def string_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def dialect_named(name: str) -> Dialect:
    try:
        return DIALECTS[name.lower()]
    except KeyError:
        raise UsageError(f"unknown dialect {name!r}; choose from {', '.join(DIALECTS)}") from None
