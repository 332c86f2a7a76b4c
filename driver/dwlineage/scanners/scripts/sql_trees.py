"""sqlglot's own tree of a query, for the few questions that a program's reader has about one."""

import logging
from typing import Any

import sqlglot

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)


def tree_of(query: str, grammar: str) -> Any:
    """None if sqlglot refuses it. Its faults are reported when the statement is parsed."""
    try:
        return sqlglot.parse_one(query, dialect=grammar)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return None
