"""What is done with DataFrames, their columns, and their readers and writers."""

import ast
import re
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.dialects import words
from dwlineage.scanners.scripts.findings import Findings, is_unknown
from dwlineage.scanners.scripts.python.identifiers import with_names_filled_in
from dwlineage.scanners.scripts.python.libraries.databases import SQL_KEYWORDS, Databases
from dwlineage.scanners.scripts.python.libraries.dataframes import columns, steps
from dwlineage.scanners.scripts.python.libraries.dataframes.columns import Column, Window
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.libraries.dataframes.names import (
    ColumnNames,
    Schema,
    listed_names,
)
from dwlineage.scanners.scripts.python.libraries.dataframes.paths import at_path
from dwlineage.scanners.scripts.python.libraries.dataframes.storage import (
    FILE_FORMATS,
    TEMP_VIEW_METHODS,
    Channel,
    Storage,
)
from dwlineage.scanners.scripts.python.library import Library, Program
from dwlineage.scanners.scripts.python.sent import Sent
from dwlineage.scanners.scripts.python.strings import formatted_with, without_binds
from dwlineage.scanners.scripts.python.values import (
    Call,
    Function,
    Unknown,
    as_items,
    as_string,
    as_text,
    by_name,
    last_word,
)
from dwlineage.strings.built import Built, hole

_SPARK = re.compile(r"spark|sql_?context|hive_?context", re.I)
_SPARK_FUNCTIONS = "pyspark.sql.functions"
_NOT_SPARK_FUNCTIONS = re.compile(
    r"print|len|str|int|float|list|dict|set|tuple|range|zip|enumerate|sorted|open|isinstance"
    r"|spark|sc|sqlContext|dbutils|mssparkutils|notebookutils|getArgument|get_ipython|display|super"
    r"|any|all|map|next|type|bool|reversed|locals|globals|vars|getattr|hasattr|[A-Z_].*"
)
_ONLY_ON_FRAMES = {"withColumn", "withColumnRenamed", "selectExpr", "writeTo", *TEMP_VIEW_METHODS}
_READER_METHODS = words("format option options schema load table jdbc synapsesql") | FILE_FORMATS
_CLOCK = re.compile(r"^(?:datetime|time|uuid|random|decimal)\b")
_STORES = re.compile(r"write|save|insert|upsert|export|sink|store|persist|(?:^|_)to_", re.I)


class _Missing(Struct, frozen=True):
    """`frame.na`"""

    frame: Frame


class DataFrames(Library):
    def __init__(
        self, program: Program, findings: Sent, storage: Storage, databases: Databases
    ) -> None:
        self._program, self._names = program, ColumnNames(findings.query_of)
        self._findings, self._storage, self._databases = findings, storage, databases

    def call(self, callee: object, call: Call) -> object:
        if not isinstance(callee, Unknown):
            return None
        name, origin = call.name, callee.origin
        if origin == "udf":
            return Column(f"{callee.name}({columns.column(call.args)})")
        if origin.startswith(_SPARK_FUNCTIONS + "."):
            args = tuple(self._operand(value, call) for value in call.args)
            return columns.function(replace(call, args=args))
        is_spark = _SPARK.search(f"{origin} {call.receiver}")
        if name == "sql" and (is_spark or self._databases.uses_spark):
            return self._spark_sql(call)
        if name == "table" and is_spark and call.args:
            return Frame.of(call.string(0))
        if name == "createDataFrame":
            return _created(call)
        if name == "range" and is_spark and call.receiver:
            return Frame.of("").then("SELECT 0 AS id")
        if name in ("setCurrentDatabase", "setCurrentCatalog"):
            kind = "CATALOG " if name.endswith("Catalog") else ""
            self._storage.run(f"USE {kind}{call.string(0)}", call.line, ())
        if name == "Row" and origin.startswith("pyspark") and call.keywords:
            return {Built.at(key, call.line): value for key, value in call.keywords.items()}
        if name in ("read_sql", "read_sql_query", "read_sql_table", "get_pandas_df", "read_gbq"):
            return replace(self._read_sql(callee, call), pandas=True)
        if origin.startswith("pandas.") and name in ("read_csv", "read_parquet", "read_json"):
            path = call.string(0, "filepath_or_buffer", "path", "path_or_buf")
            return replace(Frame.of(at_path(name.removeprefix("read_"), path)), pandas=True)
        return None

    def method(self, receiver: object, call: Call) -> object:
        if call.name == "__getitem__":
            return _item(receiver, call.argument(0), call.line)
        match receiver:
            case Frame():
                return self._frame_method(receiver, call)
            case _Missing(frame):
                name = {"drop": "dropna", "fill": "fillna"}.get(call.name, call.name)
                return steps.step(frame, replace(call, name=name))
            case steps.Grouped():
                return steps.aggregate(receiver, call)
            case Channel():
                return self._storage.channel_method(receiver, call)
            case Column():
                args = tuple(self._operand(value, call) for value in call.args)
                return columns.column_method(receiver, replace(call, args=args))
            case Window():
                return columns.window_method(receiver, call)
            case Unknown(name, origin):
                return self._unknown_method(name, origin, call)
        return None

    def changed(self, receiver: object, call: Call) -> object:
        if not isinstance(receiver, Frame):
            return None
        if call.name == "__setitem__":
            step = f"[{call.string(0)}] ="
            return receiver.doubting(f"the DataFrame step {step} is not followed by column")
        return steps.step(receiver, call) if call.keyword("inplace") is True else None

    def attribute(self, owner: object, name: str, line: int) -> object:
        match owner:
            case Frame() if name in ("write", "writeStream"):
                return Channel(owner)
            case Frame() if name in ("columns", "schema", "dtypes"):
                return self._described(owner, name, line)
            case Frame() if name in ("sparkSession", "_jdf", "sql_ctx"):
                return Unknown("spark", "spark")
            case Frame() if name in ("shape", "empty", "isStreaming"):
                return Unknown(name)
            case Frame() if name == "na":
                return _Missing(owner)
            case Frame() if name == "rdd" or owner.pandas:
                return steps.unfollowed(owner, Call(name, line))
            case Frame():
                return columns.reference(name, owner.key)
            case Column():
                return Column(f"{owner.sql}.{name}")
            case Unknown() if name in ("write", "writeStream"):
                return Unknown(owner.name, owner.reach(name))
        return None

    def operator(self, operator: ast.AST, operands: tuple[object, ...], line: int) -> object:
        if not any(isinstance(operand, Column) for operand in operands):
            return None
        return columns.operation(
            operator, tuple(self._operand(it, Call("", line)) for it in operands)
        )

    def item(self, collection: object) -> object:
        return collection if columns.is_any_column(collection) else None

    def _operand(self, value: object, call: Call) -> object:
        """A function becomes a lambda."""
        if isinstance(value, Function) and "udf" not in call.name:
            names = [f"{each.arg}_{call.line}" for each in value.node.args.args]
            body = self._program.invoke(
                value, replace(call, args=tuple(map(Column, names)), keywords={})
            )
            return Column(f"({', '.join(names)}) -> {columns.constant(body)}")
        return value

    def decorated(self, function: Function, decorator: Unknown, call: Call) -> object:
        return Unknown(function.name, "udf") if call.name in ("udf", "pandas_udf") else None

    def exported(self, module: str, name: str) -> object:
        is_function = module == _SPARK_FUNCTIONS and not _NOT_SPARK_FUNCTIONS.fullmatch(name)
        return Unknown(name, f"{module}.{name}") if is_function else None

    def _described(self, frame: Frame, what: str, line: int) -> object:
        names = None if frame.doubts else self._names.of(frame)
        if names is None:
            return steps.all_columns(frame) if what == "columns" else Unknown(what)
        texts = tuple(Built.at(name, line) for name in names)
        typed = tuple((text, Unknown("type")) for text in texts)
        return texts if what == "columns" else typed if what == "dtypes" else Schema(names)

    def _spark_sql(self, call: Call) -> Frame | None:
        if not (query := call.argument(0, "sqlQuery", "query")):
            return None
        text = as_text(query, call.line)
        if named := {key: value for key, value in call.keywords.items() if key != "args"}:
            for key, frame in named.items():
                if isinstance(frame, Frame):
                    named[key] = Built.at(self._storage.as_view(frame, call.line), call.line)
            text = formatted_with(text, (), named)
        if given := call.argument(1, "args"):
            values = {name: as_string(value) for name, value in by_name(given).items()}
            text = text.rewritten(
                with_names_filled_in(text.value, lambda it: values.get(it, hole(it)))
            )
            text = without_binds(text, bound=True)
        return self._storage.query(text, "spark", call)

    def _read_sql(self, callee: Unknown, call: Call) -> Frame:
        text = as_text(call.argument(0, *SQL_KEYWORDS, "table_name"), call.line)
        link = call.argument(1, "con") or callee
        if re.fullmatch(r"[\w.${}]+", text.value) and not is_unknown(text):
            table = _in_schema(text.value, call)
            if not self._databases.is_elsewhere(link):
                return Frame.of(table)
            text = Built.at(f"SELECT * FROM {table}", call.line)
        text = without_binds(text, call.keyword("params", "parameters") is not None)
        with self._databases.on(link) as dialect:
            return self._storage.query(text, dialect, call)

    def _unknown_method(self, name: str, origin: str, call: Call) -> object:
        last = last_word(origin)
        if last in ("read", "readStream") and call.name in _READER_METHODS:
            return self._storage.channel_method(Channel(), call)
        if last in ("write", "writeStream"):
            return self._storage.channel_method(Channel(steps.unknown_frame(name)), call)
        if last == "Window" and origin.startswith("pyspark"):
            return columns.window_method(Window(), call)
        if call.name in _ONLY_ON_FRAMES or call.name == "to_sql":
            return self._frame_method(steps.unknown_frame(name), call)
        return None

    def _frame_method(self, frame: Frame, call: Call) -> object:
        if call.name in TEMP_VIEW_METHODS:
            self._storage.temp_view(frame, call)
        elif call.name == "writeTo":
            return Channel(frame).with_options({"table": call.argument(0, "table")})
        elif call.name == "to_sql":
            head = f"INSERT INTO {_in_schema(call.string(0, 'name'), call)} BY NAME"
            link = call.argument(1, "con")
            if self._databases.is_elsewhere(link):  # The frame's own names mean Spark's tables.
                frame = Frame.of(self._storage.as_view(frame, call.line))
            with self._databases.on(link) as dialect:
                self._storage.write(head, frame, call.line, dialect)
        elif call.name in ("toPandas", "pandas_api", "to_spark"):
            return replace(frame, pandas=call.name != "to_spark")
        elif call.name in ("foreach", "foreachPartition"):
            reason = f"what {call.name} does with the DataFrame's rows is not followed"
            self._findings.error(call.name, call.line, reason)
        elif call.name in ("to_csv", "to_parquet") and call.args:
            path = at_path(call.name.removeprefix("to_"), call.string(0))
            self._storage.write(f"CREATE TABLE {path} AS", frame, call.line)
        else:
            return steps.step(frame, call)
        return Unknown(call.name)


@dataclass(frozen=True)
class Unfollowed(Library):
    """Asked last: a DataFrame or column goes into a function that no other model knows."""

    findings: Findings

    def call(self, callee: object, call: Call) -> object:
        if not isinstance(callee, Unknown):
            return None
        given = (*call.flat, *call.keywords.values())
        if frames := [value for value in given if isinstance(value, Frame)]:
            if _STORES.search(call.name):
                reason = f"the DataFrame goes to {call.name}, which is not defined in this file"
                self.findings.error(call.name, call.line, reason)
            if call.name not in ("len", "isinstance", "print", "str", "display", "type"):
                return steps.unfollowed(frames[0], call)
        if any(isinstance(value, Column) for value in given):
            return Column(f"{call.name}({columns.constant(call.values)})")
        return None


def _created(call: Call) -> Frame:
    """Rows that the program spells out are constants."""
    data, names = call.argument(0, "data"), listed_names(call.argument(1, "schema"))
    if isinstance(data, Frame):
        return replace(data, pandas=False)
    rows = data if isinstance(data, tuple) else (data,)
    names = names or listed_names(
        next(iter(rows), None) if isinstance(rows[:1] and rows[0], dict) else None
    )
    cells = [it for row in rows for it in (by_name(row).values() or as_items(row))]
    # An empty list may have been filled in a way that was not followed.
    is_spelled_out = all(isinstance(row, tuple | dict | Built | int | float) for row in rows)
    if names and is_spelled_out:
        frame = Frame.of("").then(
            f"SELECT {', '.join(f'NULL AS {columns.quote(it)}' for it in names)}"
        )
        if any(isinstance(cell, Unknown) and not _CLOCK.search(cell.origin) for cell in cells):
            return frame.doubting("some values of createDataFrame come from Python")
        return frame
    frame = steps.unknown_frame("data")
    return frame.select(", ".join(map(columns.quote, names))) if names else frame


def _item(owner: object, key: object, line: int) -> object:
    match owner, key:
        case (Frame() as frame, tuple() as names) if names:
            return steps.select(frame, names)
        case (Frame(pandas=False) as frame, Column()):
            return steps.step(frame, Call("filter", line, (key,)))
        case (Frame(pandas=False) as frame, _):
            return columns.reference(as_string(key), frame.key)
        case (Frame() as frame, _):
            return steps.unfollowed(frame, Call("[]", line))
        case (Column() as column, _):
            return columns.column_method(column, Call("getItem", line, (key,)))
    return None


def _in_schema(table: str, call: Call) -> str:
    schema = call.keyword("schema")
    return f"{as_string(schema)}.{table}" if schema else table
