"""The functions of Power Query that put several tables together."""

import re
from collections.abc import Callable, Sequence

from dwlineage.records import Passed
from dwlineage.scanners.reports.powerbi.query.step import Step
from dwlineage.scanners.reports.powerbi.query.streams import Streams
from dwlineage.scanners.reports.powerbi.query.syntax import Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Frame,
    NotUnderstoodError,
    Record,
    Row,
    Scalar,
    Thing,
    entries_of,
    name_of,
    names_of,
    value_of,
)
from dwlineage.scanners.shared import values


def _nested_join(step: Step) -> Frame:
    other = step.other(1)
    keys = step.keys(0) + step.keys(2, other)
    return step.changed({name_of(step[3]): other}, filters=keys)


def _join(step: Step) -> Frame:
    frame, other = step.frame, step.other(1)
    keys = step.keys(0) + step.keys(2, other)
    named = {name: Scalar(other.column(name)) for name in other.names if name not in frame.names}
    own = {name: step.cell(name) for name in names_of(step[0])}
    return step.changed(named | own, beside=[Passed(other.alias)], filters=keys)


def _related(step: Step, name: str) -> Frame | None:
    """The table behind a column that a foreign key makes, such as `dw.customer(buyer_id)`."""
    table = step.frame.origin
    if not (table and step.frame.has_related_rows):
        return None
    parts = values.name_parts(re.sub(r"\(.*\)$", "", name))
    related = table._replace(name=parts if parts[1:] else (*table.name[:-1], *parts))
    return step.streams.stored(related, has_related_rows=True)


def _inside(step: Step, name: str) -> tuple[Thing, str | None]:
    """What a column of tables or records holds, and a doubt about it."""
    frame = step.frame
    if name in frame.nested:
        return frame.nested[name], None
    if frame.file and name in ("Column1", "Value", "Data"):  # The file is a list of records.
        return step.streams.stored(frame.file), None
    if name not in frame.names and (related := _related(step, name)):
        return related, f"{name} is taken for a related table, whose keys are not known"
    return step.computed(frame.column(name)), None


def _expand(step: Step) -> Frame:
    name = name_of(step[0])
    inside, doubt = _inside(step, name)
    table = inside.frame if isinstance(inside, Row) else inside
    if isinstance(table, Frame) and not isinstance(step[1], list):  # all its columns
        return step.changed(without=[name], beside=[Passed(table.alias)], doubt=doubt)

    def member(member: str) -> Thing:
        if isinstance(table, Frame):
            return table.nested.get(member) or Scalar(table.column(member))
        return (table.get(member) if isinstance(table, Record) else None) or table

    old = names_of(step[1])
    new = names_of(step[2]) if isinstance(step[2], list) else old
    columns = {each: member(source) for each, source in zip(new, old, strict=False)}
    return step.changed(columns, without=[name], doubt=doubt)


def _aggregate_nested(step: Step) -> Frame:
    name = name_of(step[0])
    table, doubt = _inside(step, name)
    if not isinstance(table, Frame):
        raise NotUnderstoodError
    totals = {
        name_of(entry[2]): step.called(entry[1], Scalar(table.column(name_of(entry[0]))))
        for entry in entries_of(step[1])
    }
    return step.changed(totals, without=[name], doubt=doubt)


def appended(streams: Streams, spot: Spot, title: str, frames: Sequence[Frame]) -> Frame:
    """By the names of their columns."""
    shape = Frame(
        "",
        tuple(dict.fromkeys(name for each in frames for name in each.names)),
        all(each.is_closed for each in frames),
        {name: it for each in frames for name, it in each.nested.items()},
        frames[0].origin if len({each.origin for each in frames}) == 1 else None,
    )
    return streams.write(spot, title, shape, arms=frames)


def _insert(step: Step) -> Frame:
    if not value_of(step[1]).uses:
        return step.frame
    return appended(step.streams, step.spot, step.function, [step.frame, step.other(1)])


STEPS: dict[str, Callable[[Step], Thing]] = {
    "NestedJoin FuzzyNestedJoin AddJoinColumn": _nested_join,
    "Join FuzzyJoin": _join,
    "ExpandTableColumn ExpandRecordColumn": _expand,
    "InsertRows": _insert,
    "AggregateTableColumn": _aggregate_nested,
}
