"""The functions of Power Query that choose, name and compute a table's columns."""

import re
from collections.abc import Callable
from dataclasses import replace

from dwlineage.model import Kind, Role
from dwlineage.records import ALL
from dwlineage.scanners.reports.powerbi.query.rows import criteria
from dwlineage.scanners.reports.powerbi.query.step import Step, unknown
from dwlineage.scanners.reports.powerbi.query.things import (
    Frame,
    Function,
    NotUnderstoodError,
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


def _rename(step: Step) -> Frame:
    pairs = [names_of(entry[:2]) for entry in entries_of(step[0])]
    renamed = {new: step.cell(old) for old, new in pairs}
    return step.changed(renamed, without=[old for old, _ in pairs])


def _rename_all(step: Step) -> Frame:
    how = step[0]
    code = how.code if isinstance(how, Function) else ""
    # The sample holds each text that the function mentions, since it may look for that.
    frame, sample = step.frame, "aB_c dE." + "".join(re.findall(r'"([^"]*)"', code)) + "f"
    if (text_of(step.called(how, literal(sample))) or "").lower() == sample.lower():
        return frame  # It changes only their case.
    renamed = {name_of(step.called(how, literal(it))): step.cell(it) for it in frame.names}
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
    order = [values.as_role(each, Role.WINDOW_KEY) for each in criteria(step, step[1])]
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


def _column_names(step: Step) -> Thing:
    return list(map(literal, step.frame.names)) if step.frame.is_closed else literal(None)


STEPS: dict[str, Callable[[Step], Thing]] = {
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
    "Column": lambda step: step.cell(name_of(step[0])),
    "ColumnNames": _column_names,
}
