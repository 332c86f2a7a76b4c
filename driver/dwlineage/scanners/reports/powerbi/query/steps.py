"""What each function of Power Query does to the columns and rows of a table."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from dwlineage.model import Kind, Role
from dwlineage.records import ALL, Passed, Value
from dwlineage.scanners.reports.powerbi.query.streams import Streams
from dwlineage.scanners.reports.powerbi.query.syntax import Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Frame,
    Function,
    Library,
    NotUnderstoodError,
    Record,
    Row,
    Scalar,
    Thing,
    entries_of,
    literal,
    merged,
    name_of,
    names_of,
    text_of,
    value_of,
)
from dwlineage.scanners.shared import values

_CALLS_SERVICE = re.compile(r"\.(?:Contents|Feed|BrowserContents|DataSource|Query)\s*\(")


@dataclass
class Step:
    """One call of a function on a table."""

    streams: Streams
    apply: Callable[[Thing, list[Thing]], Thing]
    spot: Spot
    function: str
    frame: Frame
    arguments: list[Thing]  # those after the table

    def __getitem__(self, place: int) -> Thing | None:
        return self.arguments[place] if place < len(self.arguments) else None

    def other(self, place: int) -> Frame:
        return self.streams.frame(self[place], self.spot)

    def called(self, function: Thing | None, *arguments: Thing) -> Thing:
        """The result, shown as the function's code."""
        if not isinstance(function, (Function, Library)):
            return literal(None) if function is None else function
        result = self.apply(function, list(arguments))
        if not isinstance(result, Scalar):
            return result
        code = function.code if isinstance(function, Function) else function.name
        if isinstance(function, Library):
            code += f"({', '.join(value_of(each).text for each in arguments)})"
        if _CALLS_SERVICE.search(code):  # Its strings may be keys.
            code = re.sub(r'"(?:[^"]|"")*"', '"…"', code)
        operands = tuple(each._replace(text=code) for each in result.operands or [result.value])
        return Scalar(result.value._replace(text=code), result.text, operands)

    def cell(self, name: str) -> Thing:
        return self.frame.nested.get(name) or Scalar(self.frame.column(name))

    def cells(self, place: int) -> dict[str, Thing]:
        return {name: self.cell(name) for name in names_of(self[place])}

    def keys(self, place: int, frame: Frame | None = None) -> list[Value]:
        return [(frame or self.frame).column(name) for name in names_of(self[place])]

    def changed(
        self,
        columns: Mapping[str, Thing] | None = None,
        *,
        without: Iterable[str] = (),
        keeps: bool = True,
        beside: Sequence[Passed] = (),
        filters: Sequence[Value] = (),
        rows_of: Sequence[Frame] = (),
        doubt: str | None = None,
    ) -> Frame:
        """The table with these columns, and with its others unless it `keeps` none."""
        frame, columns = self.frame, columns or {}
        nested = {name: it for name, it in columns.items() if isinstance(it, (Frame, Row, Record))}
        fields = {name: value_of(it) for name, it in columns.items() if name not in nested}
        gone = {*without, *columns}
        names = [name for name in frame.names if keeps and name not in gone]
        shape = replace(
            frame,
            names=(*names, *(name for name in fields if name != ALL)),
            is_closed=(frame.is_closed or not keeps) and ALL not in fields and not beside,
            nested={it: each for it, each in frame.nested.items() if keeps and it not in gone}
            | nested,
        )
        passes = [Passed(frame.alias, (*without, *nested))] if keeps else []
        return self.streams.write(
            self.spot,
            self.function,
            shape,
            fields,
            passes=[*passes, *beside],
            filters=filters,
            rows_of=[frame, *rows_of],
            doubt=doubt,
        )

    def computed(self, *parts: Value, kind: Kind | None = None) -> Scalar:
        shown = f"{self.function}({', '.join(each.text for each in parts)})"
        return Scalar(merged(list(parts), self.function, kind)._replace(text=shown))


def unknown(step: Step, reason: str) -> Frame:
    return step.changed({ALL: Scalar(values.lost(ALL))}, doubt=reason)


# Columns


def _rename(step: Step) -> Frame:
    pairs = [names_of(entry[:2]) for entry in entries_of(step[0])]
    renamed = {new: step.cell(old) for old, new in pairs}
    return step.changed(renamed, without=[old for old, _ in pairs])


def _rename_all(step: Step) -> Frame:
    frame, sample = step.frame, "aB_c dE.f"
    if (text_of(step.called(step[0], literal(sample))) or "").lower() == sample.lower():
        return frame  # It changes only their case.
    renamed = {name_of(step.called(step[0], literal(it))): step.cell(it) for it in frame.names}
    if frame.is_closed:
        return step.changed(renamed, keeps=False)
    reason = f"the new names that {step.function} gives are not all known"
    return step.changed(renamed | {ALL: Scalar(values.lost(ALL))}, doubt=reason)


def _retype(step: Step) -> Frame:
    """It is a step of its own because it names columns, which may be all that tells of them."""
    try:
        return step.changed(
            {it: step.cell(it) for it in (name_of(e[0]) for e in entries_of(step[0]))}
        )
    except NotUnderstoodError:
        return step.frame


def _add(step: Step) -> Frame:
    return step.changed({name_of(step[0]): step.called(step[1], Row(step.frame))})


def _index(step: Step) -> Frame:
    order = [values.as_role(each, Role.WINDOW_KEY) for each in step.frame.order]
    index = step.computed(*order, kind=Kind.WINDOW) if order else literal("index")
    return step.changed({name_of(step[0]): index})


def _rank(step: Step) -> Frame:
    order = [values.as_role(each, Role.WINDOW_KEY) for each in _criteria(step, step[1])]
    return step.changed({name_of(step[0]): step.computed(*order, kind=Kind.WINDOW)})


def _transform(step: Step) -> Frame:
    entries = ((name_of(entry[0]), entry[1]) for entry in entries_of(step[0]))
    return step.changed({name: step.called(how, step.cell(name)) for name, how in entries})


def _replace(step: Step) -> Frame:
    old, new = (value_of(step.called(step[place], Row(step.frame))) for place in (0, 1))
    if not isinstance(step[3], list) and not (old.uses or new.uses):
        return step.frame
    tested = values.as_role(old, Role.CONDITION)
    columns = names_of(step[3])
    return step.changed({it: step.computed(step.frame.column(it), tested, new) for it in columns})


def _split(step: Step) -> Frame:
    name = name_of(step[0])
    count = text_of(step[2]) or ""
    numbered = (
        [f"{name}.{n}" for n in range(1, min(int(count), 1000) + 1)] if count.isdigit() else []
    )
    parts = dict.fromkeys(numbered or names_of(step[2]), step.computed(step.frame.column(name)))
    return step.changed(parts, without=[name])


def _combine_columns(step: Step) -> Frame:
    joined = {name_of(step[2]): step.computed(*step.keys(0))}
    return step.changed(joined, without=names_of(step[0]))


def _promote(step: Step) -> Frame:
    """The headers of a file name its columns, whatever was done to them by their numbers."""
    if not (file := step.frame.file):
        return unknown(step, "the names of the columns come from the data")
    whole = step.streams.stored(file)
    if step.streams.place(step.frame) == file:
        return whole
    return replace(step, frame=whole).changed(rows_of=[step.frame])


# Rows


def _criteria(step: Step, said: Thing | None) -> list[Value]:
    """Names or functions, each perhaps with an order."""
    if isinstance(said, list):
        return [value for each in said for value in _criteria(step, each)]
    if isinstance(said, Function):
        return [value_of(step.called(said, Row(step.frame)))]
    name = text_of(said)
    return [step.frame.column(name)] if name and not name.isdigit() else []


def _tests(step: Step, condition: Thing | None) -> list[Value]:
    result = step.called(condition, Row(step.frame))
    return list(result.operands) if isinstance(result, Scalar) else [value_of(result)]


def _distinct(step: Step) -> Frame:
    return step.changed(filters=_criteria(step, step[0]) or step.frame.columns())


def _limit(step: Step) -> Frame:
    tests = _tests(step, step[0]) if isinstance(step[0], Function) else []
    filters = [*step.frame.order, *tests]
    return step.changed(filters=filters) if filters else step.frame


def _extreme(step: Step) -> Thing:
    chosen = step.changed(filters=_criteria(step, step[0]))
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


# Several tables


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


def _column_names(step: Step) -> Thing:
    return list(map(literal, step.frame.names)) if step.frame.is_closed else literal(None)


def _count(step: Step) -> Scalar:
    """As with `count(*)`, no column is its source. Its stream passes on the table's filters."""
    count = step.computed(values.constant("_"), kind=Kind.AGGREGATE)
    return Scalar(step.changed({"row count": count}).column("row count"))


_STEPS: dict[str, Callable[[Step], Thing]] = {
    "SelectColumns": lambda step: step.changed(step.cells(0), keeps=False),
    "RemoveColumns": lambda step: step.changed(without=names_of(step[0])),
    "DuplicateColumn": lambda step: step.changed({name_of(step[1]): step.cell(name_of(step[0]))}),
    "RenameColumns": _rename,
    "TransformColumnNames": _rename_all,
    "TransformColumnTypes": _retype,
    "AddColumn": _add,
    "AddIndexColumn": _index,
    "AddRankColumn": _rank,
    "TransformColumns": _transform,
    "ReplaceValue": _replace,
    "SplitColumn": _split,
    "CombineColumns": _combine_columns,
    "PromoteHeaders": _promote,
    "SelectRows": lambda step: step.changed(filters=_tests(step, step[0])),
    "RemoveRowsWithErrors SelectRowsWithErrors": lambda step: step.changed(
        filters=_criteria(step, step[0])
    ),
    "Distinct": _distinct,
    "Sort": lambda step: replace(step.frame, order=tuple(_criteria(step, step[0]))),
    "FirstN LastN Skip Range RemoveFirstN RemoveLastN RemoveRows AlternateRows": _limit,
    "First Last SingleRow": lambda step: Row(_limit(replace(step, arguments=[]))),
    "Max Min MaxN MinN": _extreme,
    "Group": _group,
    "Unpivot UnpivotOtherColumns": _unpivot,
    "Pivot": _pivot,
    "NestedJoin FuzzyNestedJoin AddJoinColumn": _nested_join,
    "Join FuzzyJoin": _join,
    "ExpandTableColumn ExpandRecordColumn": _expand,
    "AggregateTableColumn": _aggregate_nested,
    "Column": lambda step: step.cell(name_of(step[0])),
    "ColumnNames": _column_names,
    "RowCount IsEmpty": _count,
    "ToRecords ToRows ToList ToColumns": lambda step: Row(step.frame),
    # These leave each column with the sources that it has.
    "Buffer StopFolding ReorderColumns ReverseRows AddKey ReplaceKeys ReplaceErrorValues "
    "FillDown FillUp ExpandListColumn InsertRows Repeat": lambda step: step.frame,
}
STEPS = {f"Table.{name}": step for names, step in _STEPS.items() for name in names.split()}
