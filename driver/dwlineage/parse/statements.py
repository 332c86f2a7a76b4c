"""One plain SQL statement to what it does. Control flow and routines are read elsewhere."""

import re
from collections.abc import Callable

from dwlineage.dialects import DIALECTS, words
from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Action,
    Dynamic,
    Empty,
    Expression,
    Formula,
    Operation,
    Query,
    Run,
    Start,
    Tally,
    Use,
    Variable,
)
from dwlineage.parse import definitions, objects, sessions, transfers, utilities
from dwlineage.parse.built_ins import as_built_in, read_table_function
from dwlineage.parse.calls import read_call, read_dynamic, read_execute, read_prepared
from dwlineage.parse.captures import APPLY_CHANGES
from dwlineage.parse.descriptions import read_comment
from dwlineage.parse.into import lift_into, read_query_statement
from dwlineage.parse.span import IDENTIFIER, STRING, Span
from dwlineage.scan.lexer import HOLE

# A dialect may have been guessed, so a verb that moves no data in one is taken so in all.
_MOVES_NO_DATA = words(
    "grant revoke commit rollback savepoint release begin end start analyze show "
    "describe desc lock deallocate close fetch"
).union([""], *(dialect.syntax.idle_verbs.split() for dialect in DIALECTS.values()))
_IDLE_OPENINGS = "|".join(
    sorted({opening for dialect in DIALECTS.values() for opening in dialect.syntax.idle_openings})
)
_NAME_IN_A_VALUE = re.compile(
    rf"\b(?:identifier|table)\s*\(\s*(?:[$:](\w+)|({STRING}))\s*\)|\bidentifier\s*\(\s*(\w+)\s*\)"
)


def read_statement(span: Span, procedural: bool) -> list[Action]:
    """No action means that the statement is known to move no data."""
    verb, syntax = span.peek(), span.syntax
    if (
        verb in ("execute", "exec")
        and syntax.execute_verb == "string"
        and not procedural
        and not span.text.is_dynamic
    ):
        span.skip()  # PREPARE has shown what it runs. Only a call can bring data to its arguments.
        has_calls = span.at(rf"{IDENTIFIER}\s*\([^(]*\(")
        return [Run(read_prepared(span))] if has_calls else []
    if setting := span.at(rf"(?:select|perform) (?:pg_catalog\.)?set_config\s*\(\s*(?={STRING})"):
        name, value, *_ = [*span.between(setting.end(), span.end).split(), span, span]
        if name.string() == "search_path" and value.at(STRING):
            return [Use(path=sessions.search_path(value.until(r"\)")))]
    if syntax.identifier_function and _NAME_IN_A_VALUE.search(span.code):
        return [_with_names_filled_in(span)]
    if syntax.verbs.get(verb) == "request modifier":
        head = span.until("sel|select|ins|insert|upd|update|del|delete|merge|with")
        head.claim()
        imported = [transfers.read_using(head)] if head.take("using file") else []
        return [*imported, *read_statement(span, procedural)] if span else []
    if syntax.verbs.get(verb) == "create table":
        span.skip()
        return [definitions.read_table(span, [])]
    if syntax.verbs.get(verb) == "create" or span.at("replace (?:(?:recursive )?view|table)"):
        return objects.read_create(span)
    if span.take(_IDLE_OPENINGS):
        return []
    if span.take("declare global temporary table"):
        return objects.read_table(span, ["temporary"])
    if span.at(utilities.OPENING):
        return transfers.read_transfer(span, utilities.read_utility)
    if syntax.table_functions and (moves := read_table_function(span)):
        return moves
    if syntax.pipelines and span.at(APPLY_CHANGES):
        return objects.read_flow(span)
    if span.at("perform|assert|desc|describe"):
        span.claim()  # The rows of a query in it go nowhere.
        return []
    if verb in _QUERIES:
        return read_query_statement(span, procedural)
    if verb in _READERS:
        return _READERS[verb](span)
    if verb in _MOVES_NO_DATA:
        return []
    if HOLE in verb:
        raise UnreadableError("the statement starts with a variable that has no value; see --var")
    raise objects.unknown_statement(span)


def _with_names_filled_in(span: Span) -> Run:
    """IDENTIFIER(x) makes the statement dynamic SQL with x in that place."""
    span.claim()  # It is accounted for when that SQL is read.
    raw, done = span.text.raw, span.start
    parts: list[Formula] = []
    for found in _NAME_IN_A_VALUE.finditer(span.text.mask, span.start, span.end):
        sigil = "$" if "$" in found[0] else ""
        value = span.between(*found.span(2)).string() if found[2] else None
        parts += [
            raw[done : found.start()],
            value or Variable((sigil + (found[1] or found[3] or ""),)),
        ]
        done = found.end()
    formula = Operation("concat", (*parts, raw[done : span.end]))
    into = lift_into(span)
    return Run(
        Dynamic(Expression((), Tally(), (), "", span.line, formula)), into[0] if into else ()
    )


def _explain(span: Span) -> list[Action]:
    """EXPLAIN ANALYZE really runs its statement."""
    options = span.until("select|with|insert|update|delete|merge|create")
    options.claim()
    if span and "analyze" in options.code:
        return read_statement(span, False)
    span.claim()
    return []


def _asynchronous(span: Span) -> list[Action]:
    span.skip()
    return read_statement(span.unwrapped(), procedural=True)


def _call(span: Span) -> list[Action]:
    span.skip()
    if span.take(r"dbc\.sysexecsql|(?:sysproc\.)?admin_cmd"):
        return [read_dynamic(span)]
    return [read_call(span)]


def _execute(span: Span) -> list[Action]:
    if span.at("exec(?:ute)? as|execute task"):
        return []
    if span.take("execute immediate from"):
        span.claim()
        return [Start(transfers.read_path(span))]
    return [as_built_in(read_execute(span), span)]


def _transfer(
    opening: str, read: Callable[[Span], Query | Empty]
) -> Callable[[Span], list[Action]]:
    return lambda span: transfers.read_transfer(span, read) if span.take(opening) else []


_QUERIES = words(
    "select sel with values table ( from insert ins update upd delete del merge replace"
)
_READERS: dict[str, Callable[[Span], list[Action]]] = {
    "create": objects.read_create,
    "alter": objects.read_alter,
    "comment": read_comment,
    "drop": objects.read_drop,
    "truncate": objects.read_truncate,
    "refresh": objects.read_refresh,
    "use": sessions.read_use,
    "database": sessions.read_use,
    "ss": sessions.read_set,
    "declare": sessions.read_declare,
    "set": sessions.read_set,
    "reset": sessions.read_reset,
    "prepare": sessions.read_prepare,
    "explain": _explain,
    "async": _asynchronous,
    "call": _call,
    "exec": _execute,
    "execute": _execute,
    "rename": objects.read_rename,
    "cache": objects.read_cache,
    "copy": _transfer("copy", transfers.read_copy),
    "load": _transfer("load (?:data|xml)", transfers.read_load),
    "bulk": _transfer("bulk insert", transfers.read_bulk_insert),
    "export": _transfer("export", transfers.read_export),
    "import": _transfer("import(?! foreign schema)", transfers.read_import),
    "unload": _transfer("unload", transfers.read_unload),
}
# In PL/SQL any other word starts a call, so words that only other dialects use are left out.
VERBS = _QUERIES | {
    "exec",
    "execute",
    "call",
    "copy",
    "commit",
    "rollback",
    "savepoint",
    "lock",
    "analyze",
    "vacuum",
    "checkpoint",
    "close",
}
