"""The conditions of one mapping, as the store keeps them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dwlineage.model import Kind
from dwlineage.records import ALL
from dwlineage.resolve.conditions import comparable, conditions_of
from dwlineage.resolve.mappings import (
    Column,
    Conditions,
    Constant,
    Mapping,
    Node,
    Reading,
    Table,
    table_of,
)

# Python is slow to look up an enumeration's member, and these are asked of every flow.
_COPY, _WINDOW = Kind.COPY, Kind.WINDOW


class Condition(NamedTuple):
    use: str  # read, write or update
    column: Column
    literals: tuple[str, ...] | None  # None: an update may assign anything
    source: Node | None = None  # None: every source in the column's table
    target: Node | None = None


def conditions_in(mapping: Mapping) -> Iterator[Condition]:
    yield from _on_rows_written(mapping)
    readings = (
        held for each in mapping.assignments for way in each.value.values() for held in way.readings
    )
    if any(held.guard or held.reading.conditions for held in readings):
        yield from _on_rows_read(mapping)


def _on_rows_written(mapping: Mapping) -> Iterator[Condition]:
    for assigned in mapping.assignments:
        target, value = assigned.target, assigned.value
        literals = value.literals if isinstance(value, Constant) else None
        literals = literals if literals and None not in map(comparable, literals) else None
        if isinstance(target, Column) and target.key != ALL and (literals or mapping.updates):
            yield Condition("update" if mapping.updates else "write", target, literals)


def _on_rows_read(mapping: Mapping) -> Iterator[Condition]:
    by_table: defaultdict[Table, dict[tuple[Node, Node], Conditions]] = defaultdict(dict)
    for assigned in mapping.assignments:
        target, value = assigned.target, assigned.value
        is_direct = all(table_of(source).key for source in value)  # or it may also come by a local
        for source, way in value.items():
            flows = by_table[table_of(source)]
            is_only_way = is_direct and (source, target) not in flows
            flows[source, target] = conditions_of(way) if is_only_way else {}
    has_locals = any(not table.key for table in by_table)
    for flows in by_table.values():
        first = next(iter(flows.values()))
        if not has_locals and all(each == first for each in flows.values()):
            yield from (Condition("read", *condition) for condition in first.items())
        else:
            for pair, conditions in flows.items():
                yield from (
                    Condition("read", *condition, *pair) for condition in conditions.items()
                )


def keeps_rows_together(mapping: Mapping) -> bool:
    """Do the columns that it takes from one table all come from the same row of it?"""
    readings: dict[Table, Reading] = {}
    for value in (each.value for each in mapping.assignments):
        for source, way in value.items():
            if way.kind == _WINDOW:
                continue
            if len(way.readings) != 1 or (way.kind == _COPY and len(value) > 1):
                return False
            reading = way.readings[0].reading
            if reading.is_closed or readings.setdefault(table_of(source), reading) is not reading:
                return False
    return True
