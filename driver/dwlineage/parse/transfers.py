"""Statements that move rows between a file and a table."""

import re
from collections.abc import Callable

from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Action,
    Change,
    Empty,
    FileName,
    Item,
    Name,
    Query,
    Run,
    Select,
    Source,
    Star,
    TableName,
    Union,
    Write,
)
from dwlineage.parse import fragments
from dwlineage.parse.changes import QUERY_START, read_partition, read_query
from dwlineage.parse.span import STRING, Span, Text


def read_transfer(span: Span, read: Callable[[Span], Query | Empty]) -> list[Action]:
    span.claim()  # Whatever is not a table, a column or a query describes the file.
    found = read(span)
    return [found if isinstance(found, Empty) else Run(found)]


def read_path(span: Span) -> str:
    span.take("local|program")
    if (quoted := span.string()) is not None:
        return quoted
    start = span.next_position()
    word = re.compile(r"[^\s;(]*").match(span.text.raw, start, span.end)
    span.start = word.end() if word else start
    return span.text.raw[start : span.start].strip('"')


def _paths(span: Span) -> list[str]:
    paths = [read_path(span)]
    while span.take(f",(?=\\s*{STRING})"):
        paths.append(read_path(span))
    return paths


def loaded(table: Source, paths: list[str], write: Write, span: Span) -> Change:
    files = tuple(Select((Star(line=span.line),), (Source(FileName(path)),)) for path in paths)
    rows = files[0] if len(files) == 1 else Union(files)
    return Change(table, (write._replace(rows=rows, sees_target=False),))


def unloaded(rows: Query, path: str) -> Change:
    return Change(Source(FileName(path)), (Write("insert", rows=rows, sees_target=False),))


def _columns(group: Span | None) -> tuple[tuple[str, ...], ...]:
    """Without MySQL's variables and Vertica's fillers, which only hold a field for a while."""
    entries = [entry for entry in group.split() if not entry.at(r"@|\S+ filler")] if group else []
    return tuple(entry.name()[-1:] for entry in entries)


def read_copy(span: Span) -> Query | Empty:
    """What follows COPY."""
    span.take("into|binary")
    if span.at("from|to"):
        raise UnreadableError("SQL*Plus's COPY is not read")
    if span.at("@|'"):
        path = read_path(span)
        span.expect("from")
        inside = span.group()
        return unloaded(read_query(inside) if inside else _whole(span), path)
    inside = span.group()
    names = () if inside else (fragments.table_name(span),)
    table = Source(TableName(names[0])) if names else None
    columns = _columns(span.group())
    span.until("from|to")
    direction = span.skip()
    if table and names and not direction and span.syntax.table_stages:
        return loaded(table, [f"@%{names[0][-1]}"], Write("insert", columns), span)
    if direction not in ("from", "to"):
        raise span.unexpected("FROM or TO")
    if span.at("(?:local )?p?stdin"):
        return Empty(names, drops=False, refills=True)
    if direction == "from" and table:
        write = Write("insert", columns, sees_target=False)
        if transform := span.group():
            stage = transform.copy()
            stage.until("from")
            stage.expect("from")
            return loaded(table, _paths(stage), write, span)
        if span.take(r"vertica(?=\s)"):  # another database
            return Change(table, (write._replace(rows=_whole(span)),))
        return loaded(table, _paths(span), write, span)
    listed = tuple(Item(name[0], fragments.reference(name, span.line)) for name in columns)
    rows = read_query(inside) if inside else Select(listed or (Star(),), (table,) if table else ())
    return rows if span.at("p?stdout") else unloaded(rows, read_path(span))


def _whole(span: Span) -> Query:
    name = fragments.table_name(span)
    columns = _columns(span.group())
    listed = tuple(Item(each[0], fragments.reference(each, span.line)) for each in columns)
    return Select(listed, (Source(TableName(name)),)) if listed else rows_of_table(name, span)


def rows_of_table(name: Name, span: Span) -> Query:
    return Select((Star(line=span.line),), (Source(TableName(name)),))


def read_load(span: Span) -> Query:
    """What follows LOAD DATA."""
    if span.take("into|overwrite"):  # BigQuery names the table first
        table = Source(TableName(fragments.table_name(span)))
        write = Write("insert", _columns(span.group()))
        span.start = span.text.mask.find("'", max(span.text.mask.find("uris"), 0))
        return loaded(table, _paths(span), write, span)
    span.until("'")
    path = read_path(span)
    empties = bool(span.until("into table").find("overwrite"))
    span.expect("into table")
    table = Source(TableName(fragments.table_name(span)))
    partition = read_partition(span.group()) if span.take("partition") else ()
    listed = span.until("(?<!character.)set")
    listed.until(r"\(")
    if lookup := next(span.matches("select", anywhere=True), None):
        span.between(*lookup.span()).leave("the query in SET")
    computed = tuple(entry.name()[-1:] for entry in span.split()) if span.take("set") else ()
    change = loaded(
        table,
        [path],
        Write("insert", _columns(listed.group()) + computed, partition=partition),
        span,
    )
    change.empties = empties
    return change


def read_bulk_insert(span: Span) -> Query:
    table = Source(TableName(fragments.table_name(span)))
    span.expect("from")
    return loaded(table, _paths(span), Write("insert"), span)


def read_using(span: Span) -> Run:
    """BTEQ's USING names the fields of the file that is being imported."""
    source = Source(FileName(read_path(span)))
    fields = _columns(span.unwrapped())
    return Run(Select((Star(line=span.line),), (source,)), fields)


def read_unload(span: Span) -> Query:
    """UNLOAD (query) TO 'path'. Redshift has the query in quotes."""
    inside = span.group()
    if inside and inside.at(QUERY_START):
        span.expect("to")
        return unloaded(read_query(inside), read_path(span))
    query = inside.string() if inside else None
    if query is None:
        raise span.unexpected("a query in quotes")
    span.expect("to")
    rows = read_query(Text(query, span.text.dialect, span.text.file, span.text.line).whole())
    return unloaded(rows, read_path(span))


def read_export(span: Span) -> Query:
    """What follows EXPORT: a query in BigQuery and Vertica, a table in Hive."""
    if span.take("table(?! metadata from)"):
        rows = _whole(span)
        span.until("to")
        span.expect("to")
        return unloaded(rows, read_path(span))
    if span.take("to vertica"):
        table = Source(TableName(fragments.table_name(span)))
        write = Write("insert", _columns(span.group()), sees_target=False)
        rows = _whole(span) if span.take("from") else _query_after_as(span)
        return Change(table, (write._replace(rows=rows),))
    options = span.until("as")
    place = next(options.matches(r"(?:uri|directory)\s*=", anywhere=True), None)
    if place is None:
        raise options.unexpected("the place to export to")
    destination = options.between(place.end(), options.end)
    if not destination.at(STRING):
        destination.leave("the path")
    return unloaded(_query_after_as(span), read_path(destination))


def _query_after_as(span: Span) -> Query:
    span.expect("as")
    return read_query(span)


def read_import(span: Span) -> Query:
    """What follows Hive's IMPORT."""
    if not span.take("(?:external )?table(?! from)"):
        raise span.unexpected("the table to import into")
    table = Source(TableName(fragments.table_name(span)))
    span.until("from")
    span.expect("from")
    return loaded(table, _paths(span), Write("insert"), span)


def exported(rows: Query, destination: Span) -> Query:
    """SELECT … INTO OUTFILE."""
    return unloaded(rows, read_path(destination))
