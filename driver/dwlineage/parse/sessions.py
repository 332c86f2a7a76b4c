"""Statements that change the state of a session: its schema, variables and prepared statements."""

from dwlineage.model import ONE_CONSTANT, Action, Call, Declare, Expression, Run, Use
from dwlineage.parse import fragments
from dwlineage.parse.calls import prepared
from dwlineage.parse.changes import CHANGES, QUERY_START, read_query
from dwlineage.parse.span import NAME, STRING, Span, Text
from dwlineage.parse.variables import read_assignments, value_of


def read_use(span: Span) -> list[Action]:
    span.skip()
    if span.take(r"(?:role|warehouse|secondary roles)(?=\s*\S)"):
        return []
    is_usually_schema = span.syntax.use_names_schema or not span.text.dialect.has_databases
    word = span.take(r"(schema|database|catalog) (?=\S)")
    kind = word[1] if word else None
    is_schema = kind == "schema" or (is_usually_schema and kind != "catalog")
    name = search_path(span) if span.at(STRING) else span.name()
    if len(name) > 1:
        return [Use(name[0], name[1:])]
    return [Use(path=name)] if is_schema else [Use(name[0], ())]


def search_path(span: Span) -> tuple[str, ...]:
    names = []
    for entry in span.split():
        listed = entry.string()
        names += [entry.name()[-1]] if listed is None else _listed_schemas(listed, span)
    return tuple(
        name for name in names if name not in ("$user", "pg_temp", "pg_catalog", "default")
    )


def _listed_schemas(text: str, span: Span) -> list[str]:
    return [name[-1] for name in Text(text, span.text.dialect, "", 0).whole().names()]


def read_set(span: Span) -> list[Action]:
    span.skip()
    if span.syntax.session_variables and span.take(r"(?:var|variable)(?=\s*[\w(\"])"):
        return read_assignments(span)
    if span.take(r"(?:session |local )?(?:search_path\s*(?:to|=)|schema(?=\s*'))"):
        return [Use(path=search_path(span))]
    if span.take(r"(?:session )?(?:database|schema|current(?: |_)(?:schema|sqlid))\s*=?"):
        is_name = span.at(rf"{STRING}|(?!(?:session_|system_|current_)?user\b){NAME}")
        return [Use(path=search_path(span) if span.at(STRING) else span.name())] if is_name else []
    if span.take(r"@@dataset_id\s*=") and span.at(STRING):
        return [Use(path=search_path(span))]
    if span.take(r"context_info(?=\s*@)"):
        call = Call(("context_info",), fragments.arguments(span), is_statement=True)
        return [Run(call, discards=True)]
    if span.syntax.use_names_schema and span.take("catalog"):
        return [Use(search_path(span)[0], ())]
    return []


def read_reset(span: Span) -> list[Action]:
    return [Use(path=())] if span.take("reset (?:search_path|all)") else []


def read_prepare(span: Span) -> list[Action]:
    span.skip()
    name = span.name()[-1]
    if span.take("from") and not span.at(rf"{QUERY_START}|{CHANGES}(?!\s*\()"):
        return [Run(fragments.scalar(fragments.value(span)), (prepared(name),))]
    if span.at(r"\([^()]*(?:\([^()]*\)[^()]*)*\)\s*as") and (types := span.group()):
        types.claim()
    span.take("as")
    if not span.at(rf"{QUERY_START}|{CHANGES}"):
        return []
    text = Expression((), ONE_CONSTANT, formula=span.written)
    return [Run(fragments.scalar(text), (prepared(name),)), Run(read_query(span))]


def read_declare(span: Span) -> list[Action]:
    """Outside any block: a cursor whose rows go to the client, or a variable of the session."""
    span.take(r"declare(?: or replace)?(?: (?:variable|var)(?= (?!default\b)[\w\"]))?")
    name = span.name()[-1]
    if not span.syntax.session_variables:
        span.until("for").claim()
        span.expect("for")
        return [Run(read_query(span))]
    span.until("default|=").claim()
    return [Declare(name), *([Run(value_of(span), ((name,),))] if span.take("default|=") else [])]
