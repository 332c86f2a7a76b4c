"""CREATE, ALTER, DROP and their kin: the kind of object decides how the rest is read."""

from dwlineage.errors import UnreadableError
from dwlineage.model import Action, Alter, Alteration, Create, DropRoutines, Empty, Run, Use
from dwlineage.parse import definitions, fragments, transfers
from dwlineage.parse.aggregates import read_aggregate
from dwlineage.parse.captures import APPLY_CHANGES, read_applied_changes
from dwlineage.parse.changes import read_query
from dwlineage.parse.constraints import check_domain, history_of, read_unique_index
from dwlineage.parse.dependents import read_index
from dwlineage.parse.into import gives_no_rows
from dwlineage.parse.span import IDENTIFIER, NAME, Span

_KINDS_WITH_LINEAGE = (
    "table|view|schema|database|synonym|alias|nickname|type|index|stream|pipe|flow|aggregate"
)
_OTHER_KINDS = (
    "account|alert|application|assembly|assignment|capacity|cast|catalog|certificate"
    "|cluster|collation|connection|context|contract|conversion|credential|datashare|default"
    "|dimension|directory|domain|event(?! table)|extension|format|fulltext|function|group"
    "|integration|java|key|language|library|link|listing|location|login|macro|message|method"
    "|notebook|operator|package|partition|policy|pool|proc|procedure|profile|project|projection"
    "|publication|queue|recipient|repository|reservation|resource|role|rule|search|secret|security"
    "|sequence|server|service|share|source|stage|statistics|streamlit|subscription|tablespace|tag"
    "|task|transform|trigger|user|volume|warehouse|widget|wrapper|xml"
    "|branch|bufferpool|mask|module|permission|stogroup|threshold|variable|workload"
)


def unknown_statement(span: Span) -> UnreadableError:
    return UnreadableError(f"unknown statement `{' '.join(span.written.split()[:3])[:60]}`")


_OTHER_WAYS_TO_FILL = r"set expression as|convert table|execute add_files\w*"


def _kind(span: Span) -> tuple[str, list[str]]:
    """Read from CREATE through the kind of object; give the kind and the words before it."""
    modifiers: list[str] = []
    while span and len(modifiers) < 24:
        if kind := span.take(f"{_KINDS_WITH_LINEAGE}|{_OTHER_KINDS}"):
            return kind[0].strip(), modifiers
        modifiers.append("security" if span.take(r"sql security \w+") else span.skip())
        if modifiers[-1] == "model":  # It is trained on a query, and may name a FUNCTION later.
            break
    return "", modifiers


def read_create(span: Span) -> list[Action]:
    whole = span.copy()
    kind, modifiers = _kind(span)
    if not kind:
        raise unknown_statement(whole)
    if span.syntax.pipelines and not {"live", "streaming", "refresh"}.isdisjoint(modifiers):
        _hide_pipeline_schema(span)
    if kind == "table":
        return read_table(span, modifiers)
    if kind == "view":
        return [] if span.at("log on") else [definitions.read_view(span, modifiers)]
    if kind in ("schema", "database", "stream") and (clone := span.find(f"clone {NAME}")):
        span.between(*clone.span()).leave("what CLONE copies")
    if kind in ("schema", "database"):
        return _container(span, kind)
    if kind == "type":
        return definitions.read_type(span)
    if kind == "aggregate":
        return read_aggregate(span)
    if kind == "domain":
        check_domain(span)
    if kind in ("operator", "cast"):
        _leave_function(span, kind)
    if kind in ("synonym", "alias", "nickname"):
        if span.find("for (?:module|sequence)"):
            return []
        return [definitions.read_synonym(span, modifiers)]
    if kind == "index" and "join" in modifiers:
        return [definitions.read_view(span, [])]
    if kind == "index":
        index = read_index(span.copy(), "unique" in modifiers)
        return index + read_unique_index(span) if "unique" in modifiers else index
    if kind == "stream" and span.find(_STREAMED):
        return [_stream(span)]
    if kind == "pipe":
        span.until("as").claim()
        span.expect("as")
        body = span.unwrapped()
        body.expect("copy")
        return transfers.read_transfer(body, transfers.read_copy)
    if kind == "flow":
        span.until(f"{APPLY_CHANGES}|insert").claim()
        return read_flow(span)
    if kind in ("projection", "widget", "policy"):
        span.claim()  # Its query says how a table is stored, or what a reader may choose or see.
    return []


def _leave_function(span: Span, kind: str) -> None:
    """The operands feed the result anyway, but the tables that the function reads are missed."""
    for found in span.matches(r"with function|(?:function|procedure)(?=\s*=)", anywhere=True):
        span.between(*found.span()).leave(f"the function that each use of the {kind} calls")


def _container(span: Span, kind: str) -> list[Action]:
    is_used = span.syntax.creating_is_using
    if kind == "schema":
        schema = definitions.read_schema(span)
        *database, name = schema.name
        return [schema, Use(database[0] if database else None, (name,))] if is_used else [schema]
    span.take("if not exists")
    return [Use(span.name()[-1], ())] if is_used and not span.at(r"role \w") else []


def read_table(span: Span, modifiers: list[str]) -> list[Action]:
    """A table that a query fills, or that can only be written, feeds its files."""
    if template := span.find("using template"):  # Snowflake takes the columns from some files.
        span.between(template.start(), span.end).claim()
        span.end = template.start()
    whole = span.copy()
    is_empty = span.find("with no data|definition only")
    create = definitions.read_table(span, modifiers)
    if create.temporary and create.query and (is_empty or gives_no_rows(whole)):
        return [create, Empty((create.name,), drops=False)]
    if not create.location or not (create.query or "writable" in modifiers):
        return [create, *history_of(create.name, span)]
    path, create.location = create.location, None
    whole.claim()  # The rest describes the files.
    return [create, Run(transfers.unloaded(transfers.rows_of_table(create.name, span), path))]


_STREAMED = "on (?:(?:external |dynamic |event )?table|view)"


def _stream(span: Span) -> Create:
    span.take("if not exists")
    name = span.name()
    span.until(_STREAMED)
    span.expect(_STREAMED)
    table = span.until("append_only|insert_only|show_initial_rows|comment|at|before")
    return Create(name, "view", query=fragments.select_list(table, "select * from "))


def _hide_pipeline_schema(span: Span) -> None:
    """In a pipeline of Databricks, `live.orders` is the pipeline's own table `orders`."""
    for found in list(span.matches(r"(?:from|join|stream|into)[\s(]+(live\.)", anywhere=True)):
        span.text.blank(*found.span(1))


def read_flow(span: Span) -> list[Action]:
    """What keeps filling a table of a pipeline."""
    _hide_pipeline_schema(span)
    return [Run(read_query(span) if span.at("insert") else read_applied_changes(span))]


def read_alter(span: Span) -> list[Action]:
    if span.take("alter session set current_schema\\s*="):
        return [Use(path=span.name())]
    if span.take(rf"alter schema (?={IDENTIFIER}\s*transfer\b)"):
        schema = span.name()
        span.take(r"transfer(?: object\s*::)?")
        is_table = not span.find("::")
        return [Alter(span.name(), (Alteration("move", other=schema),))] if is_table else []
    kind, modifiers = _kind(span)
    if kind == "table" and (replaced := span.find("replace columns")):
        span.between(*replaced.span()).leave("REPLACE COLUMNS")
    if kind in ("schema", "database") and (moved := span.find(f"(?:rename to|swap with) {NAME}")):
        span.between(*moved.span()).leave(f"which tables get a new {kind}")
    if kind == "table" and (taken := span.find(_OTHER_WAYS_TO_FILL)):
        span.between(*taken.span()).leave("how the table is filled")
    if span.at("all in tablespace"):
        return []
    if kind == "view" and span.find(r"as(?=\s*[(\s]*(?:select|with)\b)"):
        return [definitions.read_view(span, modifiers)]
    return definitions.read_alter(span) if kind in ("table", "view") else []


def read_drop(span: Span) -> list[Action]:
    kind, _ = _kind(span)
    span.take("if exists")
    if kind in ("function", "procedure", "proc", "macro", "package") and not span.at("body"):
        return [DropRoutines(tuple(entry.name() for entry in span.split() if entry.at(NAME)))]
    if kind not in ("table", "view"):
        return []
    return [Empty(tuple(fragments.table_name(entry) for entry in span.split()), drops=True)]


def read_truncate(span: Span) -> list[Action]:
    span.take("truncate(?: table)?(?: if exists)?")
    entries = span.split()
    for entry in entries:
        entry.take("only")
    return [Empty(tuple(fragments.table_name(entry) for entry in entries), drops=False)]


def read_refresh(span: Span) -> list[Action]:
    if not span.take("refresh materialized view(?: concurrently)?"):
        return []
    return [Empty((span.name(),), drops=False, refills=True)]


def read_cache(span: Span) -> list[Action]:
    span.take("cache(?: lazy)? table")
    return [definitions.read_view(span, ["temp"])] if span.find("select") else []


def read_rename(span: Span) -> list[Action]:
    span.skip()
    return (
        definitions.read_renames(span)
        if span.at(rf"(?:table |view |object )?{NAME} (?:to|as)")
        else []
    )
