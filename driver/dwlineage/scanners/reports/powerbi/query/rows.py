"""The functions of Power Query that filter, sort, group and turn a table's rows."""

from collections.abc import Callable
from dataclasses import replace

from dwlineage.model import Kind, Role
from dwlineage.records import ALL, Value
from dwlineage.scanners.reports.powerbi.query.step import Step
from dwlineage.scanners.reports.powerbi.query.things import (
    Frame,
    Function,
    Row,
    Scalar,
    Thing,
    entries_of,
    literal,
    name_of,
    names_of,
    text_of,
    value_of,
)
from dwlineage.scanners.shared import values


def criteria(step: Step, said: Thing | None) -> list[Value]:
    """Names or functions, each perhaps with an order."""
    if isinstance(said, list):
        return [value for each in said for value in criteria(step, each)]
    if isinstance(said, Function):
        return [value_of(step.called(said, Row(step.frame)))]
    name = text_of(said)
    return [step.frame.column(name)] if name and not name.isdigit() else []


def _tests(step: Step, condition: Thing | None) -> list[Value]:
    result = step.called(condition, Row(step.frame))
    return list(result.operands) if isinstance(result, Scalar) else [value_of(result)]


def _distinct(step: Step) -> Frame:
    return step.changed(filters=criteria(step, step[0]) or step.frame.columns())


def _limit(step: Step) -> Frame:
    tests = _tests(step, step[0]) if isinstance(step[0], Function) else []
    filters = [*step.frame.order, *tests]
    return step.changed(filters=filters) if filters else step.frame


def _extreme(step: Step) -> Thing:
    chosen = step.changed(filters=criteria(step, step[0]))
    return chosen if step.function.endswith("N") else Row(chosen)


def _group(step: Step) -> Frame:
    keys = step.cells(0)
    totals = {name_of(entry[0]): step.called(entry[1], step.frame) for entry in entries_of(step[1])}
    return step.changed(keys | totals, keeps=False, filters=step.keys(0))


def _unpivot(step: Step) -> Frame:
    listed, name, value = names_of(step[0]), name_of(step[1]), name_of(step[2])
    if step.function == "Table.Unpivot":
        cells = {name: literal("name of the column"), value: step.computed(*step.keys(0))}
        return step.changed(cells, without=listed)
    others = step.changed(without=listed)
    cells = {name: literal("name of the column"), value: step.computed(*others.columns())}
    return step.changed(step.cells(0) | cells, keeps=False)


def _pivot(step: Step) -> Frame:
    frame, name, value = step.frame, name_of(step[1]), name_of(step[2])
    tested = values.as_role(frame.column(name), Role.CONDITION)
    cell = step.computed(frame.column(value), tested, kind=Kind.AGGREGATE)
    rest = step.changed(without=[name, value])
    if isinstance(step[0], list) and all(map(text_of, step[0])):
        cells = dict.fromkeys(names_of(step[0]), cell)
        return step.changed(cells, without=[name, value], filters=rest.columns())
    doubt = None if rest.is_closed else "it is not known which columns the pivot makes"
    keys = {each: step.cell(each) for each in rest.names}
    return step.changed(
        keys | {ALL: cell}, without=[name, value], filters=rest.columns(), doubt=doubt
    )


def _count(step: Step) -> Scalar:
    """As with `count(*)`, no column is its source. Its stream passes on the table's filters."""
    count = step.computed(values.constant("_"), kind=Kind.AGGREGATE)
    return Scalar(step.changed({"row count": count}).column("row count"))


STEPS: dict[str, Callable[[Step], Thing]] = {
    "SelectRows": lambda step: step.changed(filters=_tests(step, step[0])),
    "RemoveRowsWithErrors SelectRowsWithErrors": lambda step: step.changed(
        filters=criteria(step, step[0])
    ),
    "Distinct": _distinct,
    "Sort": lambda step: replace(step.frame, order=tuple(criteria(step, step[0]))),
    "FirstN LastN Skip Range RemoveFirstN RemoveLastN RemoveRows AlternateRows": _limit,
    "First Last SingleRow": lambda step: Row(_limit(replace(step, arguments=[]))),
    "Max Min MaxN MinN": _extreme,
    "Group": _group,
    "Unpivot UnpivotOtherColumns": _unpivot,
    "Pivot": _pivot,
    "RowCount IsEmpty": _count,
    "ToRecords ToRows ToList ToColumns": lambda step: Row(step.frame),
    # These leave each column with the sources that it has.
    "Buffer StopFolding ReorderColumns ReverseRows AddKey ReplaceKeys ReplaceErrorValues "
    "FillDown FillUp ExpandListColumn Repeat": lambda step: step.frame,
}
