"""Declarative pipelines (`dlt`, `pyspark.pipelines`), in which a function defines a table."""

from collections import defaultdict
from functools import partial

from dwlineage.scanners.scripts.paths import Paths
from dwlineage.scanners.scripts.python.libraries.dataframes.columns import column, condition, quote
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.libraries.dataframes.steps import as_frame
from dwlineage.scanners.scripts.python.libraries.dataframes.storage import Storage
from dwlineage.scanners.scripts.python.library import Library, Program
from dwlineage.scanners.scripts.python.values import Call, Function, Unknown, as_string, by_name
from dwlineage.strings.built import Built

_MODULES = ("dlt.", "pyspark.pipelines.")
# A view lasts here, since any file of the pipeline may read it, and in any order.
_HEADS = {
    **dict.fromkeys(["table", "create_table", "materialized_view"], "CREATE TABLE {} AS"),
    **dict.fromkeys(["view", "create_view", "temporary_view"], "CREATE VIEW {} AS"),
    "append_flow": "INSERT INTO {} BY NAME",
}
_CHANGES = ("apply_changes", "create_auto_cdc_flow")
_SNAPSHOTS = ("apply_changes_from_snapshot", "create_auto_cdc_from_snapshot_flow")


class Pipelines(Library):
    def __init__(self, program: Program, paths: Paths, storage: Storage) -> None:
        self._program, self._paths, self._storage = program, paths, storage
        self._marks: defaultdict[Function, dict[int, Call]] = defaultdict(dict)  # by line
        self._waiting: dict[Function, None] = {}

    def decorated(self, function: Function, decorator: Unknown, call: Call) -> object:
        if decorator.origin.startswith(_MODULES):
            self._storage.is_in_pipeline = True
            self._marks[function][call.line] = call
        return None

    def defined(self, function: Function) -> None:
        """It may use what is defined below it. But in a loop or a call, the values are these."""
        if function in self._marks and self._paths.context:
            self._define(function)
        elif function in self._marks:
            self._waiting[function] = None

    def finish(self) -> None:
        for function in self._waiting:
            self._paths.statement(partial(self._define, function))

    def call(self, callee: object, call: Call) -> object:
        if isinstance(callee, Call) and isinstance(function := call.argument(0), Function):
            self._storage.is_in_pipeline = True
            self._marks[function] = {callee.line: callee}  # `dlt.table(name=...)(function)`
            self.defined(function)
            return function
        if not (isinstance(callee, Unknown) and callee.origin.startswith(_MODULES)):
            return None
        if call.name in ("read", "read_stream", "readStream"):
            return Frame.of(_name(call.string(0, "name")))
        if call.name in (*_CHANGES, *_SNAPSHOTS):
            self._apply_changes(call)
            return Unknown(call.name)
        return call if call.name in _HEADS else None

    def _define(self, function: Function) -> None:
        marks = self._marks[function].values()
        if not (mark := next((each for each in marks if each.name in _HEADS), None)):
            return
        call = Call(function.name, mark.line, site=function.node)
        frame = as_frame(self._paths.pick(self._program.invoke(function, call)))
        for each in marks:
            if each.name == "expect_or_drop":
                frame = _kept(frame, each.argument(1, "inv"))
            elif each.name == "expect_all_or_drop":
                for rule in by_name(each.argument(0)).values() or [None]:
                    frame = _kept(frame, rule)
        name = mark.argument(0, "target" if mark.name == "append_flow" else "name")
        table = as_string(name) if isinstance(name, Built | Unknown) else function.name
        self._storage.write(_HEADS[mark.name].format(_name(table)), frame, mark.line)

    def _apply_changes(self, call: Call) -> None:
        target, source = _name(call.string(0, "target")), call.argument(1, "source")
        keys = column(call.argument(2, "keys"))
        sequence = call.argument(3, "sequence_by") if call.name in _CHANGES else None
        sql = f"APPLY CHANGES INTO {target} FROM {_name(as_string(source))} KEYS ({keys})"
        for name, verb in (("apply_as_deletes", "DELETE"), ("apply_as_truncates", "TRUNCATE")):
            if test := condition(call.keyword(name)):
                sql += f" APPLY AS {verb} WHEN {test}"
        sql += f" SEQUENCE BY {column(sequence)}"
        if listed := call.keyword("column_list"):
            sql += f" COLUMNS ({column(listed)})"
        elif listed := call.keyword("except_column_list"):
            sql += f" COLUMNS * EXCEPT ({column(listed)})"
        if as_string(call.keyword("stored_as_scd_type")) == "2":
            sql += " STORED AS SCD TYPE 2"
        doubts = ["an argument is unknown"] if "${" in sql.partition(" KEYS ")[2] else []
        self._storage.run(Frame.of("").bind(sql), call.line, doubts)


def _kept(frame: Frame, rule: object) -> Frame:
    test = condition(rule)
    return (
        frame.filter(test) if test else frame.doubting("an expectation that drops rows is unknown")
    )


def _name(table: str) -> str:
    return ".".join(map(quote, table.split(".")))
