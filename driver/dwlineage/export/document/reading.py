"""Put the rows of the functions `lineage._document_*` together."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import psycopg
from psycopg import sql
from psycopg.rows import namedtuple_row

from dwlineage.errors import LineageError
from dwlineage.export.document.contents import (
    Code,
    Document,
    Doubt,
    Hop,
    Load,
    Logic,
    Predicate,
    Step,
    Target,
)
from dwlineage.export.document.shortening import Filter, shortened_filters, shortened_steps
from dwlineage.store.connection import read_only

MOST_HOPS = 200_000

MappingKey = tuple[int, int]  # its unit and its number there


def _rows(connection: psycopg.Connection, part: str, *arguments: object) -> list[Any]:
    query = sql.SQL("SELECT * FROM {}({})").format(
        sql.Identifier("lineage", f"_document_{part}"),
        sql.SQL(", ").join(sql.Placeholder() * len(arguments)),
    )
    with connection.cursor(row_factory=namedtuple_row) as cursor:
        return cursor.execute(query, arguments).fetchall()


def _unindented(text: str | None) -> str:
    """Without the indentation that it had in its file."""
    first, *rest = (line.rstrip() for line in (text or "").expandtabs(4).split("\n"))
    lines = [first, *textwrap.dedent("\n".join(rest)).split("\n")]
    return "\n  ".join(filter(None, lines))


def _load(row: Any, tests: list[Any]) -> Load:
    code = Code(row.file, row.line, row.sql)
    filters = [Filter(**each) for each in row.predicates]
    known = {each.expression for each in filters}
    filters += [
        Filter("where", each.expression, None, each.file, each.line, [])
        for each in tests
        if each.is_last and each.expression not in known
    ]
    predicates = tuple(
        Predicate(
            each.role,
            _unindented(each.expression),
            tuple(each.columns),
            code.place_of(each.file, each.line),
            each.clause or "",
        )
        for each in shortened_filters(filters)
    )
    tested = tuple(shortened_steps(_step(each, code) for each in tests if not each.is_last))
    return Load(row.table, row.deletes, row.routine or "", code, predicates, tested)


def _step(row: Any, code: Code) -> Step:
    return Step(row.name, _unindented(row.expression), code.place_of(row.file, row.line))


def _loads(connection: psycopg.Connection, rows: list[Any]) -> dict[MappingKey, Load]:
    units, mappings = [it.unit_id for it in rows], [it.mapping_no for it in rows]
    tests = defaultdict(list)
    for test in _rows(connection, "tests", units, mappings):
        tests[test.unit_id, test.mapping_no].append(test)
    return {(it.unit_id, it.mapping_no): _load(it, tests[it.unit_id, it.mapping_no]) for it in rows}


def _logic_of(connection: psycopg.Connection, ways: list[Any]) -> dict[int, list[Logic]]:
    """The loads of each column on the way, and the deletes of each table, by its id."""
    columns = list({way.column_id for way in ways})
    steps = _rows(connection, "steps", columns)
    keys = list({(step.unit_id, step.mapping_no) for step in steps})
    tables = list({way.table_id for way in ways})
    rows = _rows(connection, "loads", [unit for unit, _ in keys], [no for _, no in keys], tables)
    loads = _loads(connection, rows)
    found: dict[int, dict[MappingKey, Logic]] = defaultdict(dict)
    for row in rows:
        key = row.unit_id, row.mapping_no
        if row.deletes:
            found[row.table_id][key] = Logic(loads[key], "delete")
    for row in steps:
        key = row.unit_id, row.mapping_no
        logic = Logic(loads[key], "update" if row.updates else "load")
        found[row.column_id].setdefault(key, logic).steps.append(_step(row, loads[key].code))
    for logic in (each for by_mapping in found.values() for each in by_mapping.values()):
        logic.steps = list(shortened_steps(logic.steps))
    for row in _rows(connection, "sources", columns):
        if filled := found[row.column_id].get((row.unit_id, row.mapping_no)):
            filled.sources.append(f"{row.name} (guessed)" if row.guessed else row.name)
    return {node_id: list(by_mapping.values()) for node_id, by_mapping in found.items()}


def _refuse_too_many(hops: int) -> None:
    if hops > MOST_HOPS:
        raise LineageError(
            f"the mapping would have more than {MOST_HOPS:,} hops; document fewer tables at a time"
        )


def _add_hops(connection: psycopg.Connection, targets: dict[int, Target]) -> None:
    ways = _rows(connection, "ways", list(targets), MOST_HOPS + 1)
    _refuse_too_many(len(ways))
    logic_of = _logic_of(connection, ways)
    _refuse_too_many(sum(len(logic_of.get(way.column_id, ())) for way in ways))
    # A table's deletes follow the last of its columns.
    last_ways = {(way.target_id, way.table_id): way for way in ways}
    for way in ways:
        target = targets[way.target_id]
        if way.is_first_source:
            target.first_sources.append(way.name)
        target.hops += [Hop(way.distance, way.name, it) for it in logic_of.get(way.column_id, ())]
        is_last = way.table_id != way.column_id and last_ways[way.target_id, way.table_id] is way
        if is_last and target.hops:
            deletes = logic_of.get(way.table_id, ())
            target.hops += [Hop(way.distance, each.load.table, each) for each in deletes]


def _full_names(connection: psycopg.Connection, names: Sequence[str]) -> tuple[str, ...]:
    found = _rows(connection, "names", list(names))
    for each in found:
        if not each.has_columns:
            raise LineageError(
                f"the {each.kind} {each.name} has no known columns; name a column, table or schema"
            )
    return tuple(dict.fromkeys(each.name for each in found))


def read_document(connection: psycopg.Connection, names: Sequence[str]) -> Document:
    with read_only(connection, TimeZone="UTC"):
        full_names = _full_names(connection, names)
        targets = {
            row.id: Target(
                row.table,
                row.table_description or "",
                row.name,
                row.data_type or "",
                row.description or "",
                row.tags,
            )
            for row in _rows(connection, "targets", list(names))
        }
        _add_hops(connection, targets)
        for row in _rows(connection, "doubts", list(targets)):
            place = f"{row.file}:{row.line}" if row.file and row.line else row.file or ""
            doubt = Doubt(row.name or "", row.reason, place, row.cure or "")
            targets[row.column_id].doubts.append(doubt)
        loaded = (
            "SELECT name, loaded_at FROM lineage.sources WHERE loaded_at IS NOT NULL ORDER BY 1"
        )
        loaded_at: dict[str, datetime] = dict(connection.execute(loaded).fetchall())
    return Document(full_names, loaded_at, list(targets.values()))
