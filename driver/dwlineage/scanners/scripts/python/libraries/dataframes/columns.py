"""PySpark's Column expressions, as Spark SQL."""

import ast
import re

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.dialects import words
from dwlineage.scanners.scripts.findings import is_unknown
from dwlineage.scanners.scripts.python.values import Call, Unknown, as_string, last_word
from dwlineage.strings.built import HOLE, MAX_SIZE, Built, TooLarge

# A reference's owner (a frame or an alias) is kept between these until the FROM clause is known.
OWNER = re.compile("\x01([^\x02]*)\x02")

COLUMNS_OF = "columns of "  # starts the origin of `frame.columns` and of its items, if not known
EVERY_COLUMN = "struct( * )"  # stands for one of those in an expression

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%",
    ast.BitAnd: "AND", ast.BitOr: "OR",
    ast.Eq: "=", ast.NotEq: "<>", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
# Only their first argument names a column; a string after it is a constant.
_COLUMN_FIRST = words(
    "date_format to_date to_timestamp unix_timestamp from_unixtime regexp_replace "
    "regexp_extract split substring_index lpad rpad translate trunc instr get_json_object "
    "json_tuple from_json array_contains array_join array_remove element_at from_utc_timestamp "
    "to_utc_timestamp next_day window decode encode lag lead sha2 from_csv from_xml to_json "
    "regexp_extract_all array_position array_append session_window"
)
_CONSTANT_FIRST = {"concat_ws", "date_trunc", "format_string", "locate"}
_RENAMED = {"mean": "avg", "substr": "substring", "rowNumber": "row_number"}
_DISTINCT = re.compile(r"(count|sum)_?[dD]istinct")
_TYPES = {"integer": "int", "long": "bigint", "short": "smallint", "byte": "tinyint"}
_RESERVED = words(
    "all and as by case cast distinct else end from group having in is join limit not null on "
    "or order select table then to union when where with between cross current_date desc exists "
    "false fetch for full inner interval into lateral left like natural offset outer over "
    "partition pivot qualify right set true using values window"
)


class Column(Struct, frozen=True):
    sql: str
    alias: str = ""
    open_case: bool = False  # may still take `when` and `otherwise`

    def __post_init__(self) -> None:
        if len(self.sql) > MAX_SIZE:
            raise TooLarge


class Window(Struct, frozen=True):
    partition: str = ""
    order: str = ""


def quote(name: str) -> str:
    plain = re.fullmatch(r"(?!\d)(?:\w|\$\{\w+\})+|\*|`.*`", name) and name.lower() not in _RESERVED
    return name if plain else f"`{name.replace('`', '``')}`"


def is_unnamed(name: str) -> bool:
    """Whether the program works out this name of a column as it runs."""
    return bool(HOLE.fullmatch(name.strip("`")))


def is_any_column(value: object) -> bool:
    return isinstance(value, Unknown) and value.origin.startswith(COLUMNS_OF)


def condition(value: object) -> str:
    """SQL for a test, where a string is SQL. It is empty if that is not known."""
    if isinstance(value, Built):
        return "" if is_unknown(value) else value.value.strip()
    return value.sql if isinstance(value, Column) else ""


def reference(name: str, owner: str = "") -> Column:
    parts = [quote(part) for part in re.findall(r"`[^`]*`|[^.]+", name)] or ["``"]
    if not owner and len(parts) > 1:
        owner = parts.pop(0) + "."
    return Column((f"\x01{owner}\x02" if owner else "") + ".".join(parts))


def constant(value: object) -> str:
    """SQL for an operand, where a string is a constant."""
    match value:
        case Column():
            return value.sql
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case int() | float():
            return str(value)
        case tuple():
            return ", ".join(map(constant, value))
    escaped = as_string(value).replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    return f"'{escaped}'"


def column(value: object) -> str:
    """SQL for an argument, where a string names a column."""
    if isinstance(value, tuple):
        return ", ".join(map(column, value))
    if is_any_column(value):
        return EVERY_COLUMN
    return (
        reference(as_string(value)).sql if isinstance(value, Built | Unknown) else constant(value)
    )


def selected(value: object) -> str:
    alias = value.alias if isinstance(value, Column) else ""
    return f"{column(value)} AS {alias}" if alias else column(value)


def operation(operator: ast.AST, operands: tuple[object, ...]) -> Column | None:
    if isinstance(operator, ast.unaryop):
        return Column(f"({'-' if isinstance(operator, ast.USub) else 'NOT '}{constant(operands)})")
    if symbol := _OPERATORS.get(type(operator)):
        return Column(f"({constant(operands[0])} {symbol} {constant(operands[1])})")
    if isinstance(operator, ast.cmpop):  # `is` and `in` are Python's own.
        return None
    return Column(f"{type(operator).__name__.lower()}({constant(operands)})")


def function(call: Call) -> object:
    """A call of one of `pyspark.sql.functions`."""
    name, first = call.name, call.argument(0)
    match name:
        case "col" | "column" | "asc" | "desc":
            return Column(column(first))
        case "lit":
            return Column(constant(first))
        case "expr":
            return Column(call.string(0).strip())
        case "when":
            return column_method(Column("CASE END", open_case=True), call)
        case "struct" if any(isinstance(it, Column) and it.alias for it in call.flat):
            return Column(f"struct({', '.join(map(selected, call.flat))})")
        case "broadcast":
            return first
        case "udf" | "pandas_udf":
            return Unknown("udf", "udf")
    if distinct := _DISTINCT.fullmatch(name):
        return Column(f"{distinct[1]}(DISTINCT {column(call.args)})")
    arguments = []
    for index, value in enumerate(call.values):
        is_constant = (
            index >= (1 if name in _COLUMN_FIRST else len(call.args))
            or (index == 0 and name in _CONSTANT_FIRST)
            or (index > 0 and isinstance(value, Unknown) and not is_any_column(value))
        ) and not (index == 0 and not call.args and name not in _CONSTANT_FIRST)
        arguments.append(constant(value) if is_constant else column(value))
    return Column(f"{_RENAMED.get(name, name)}({', '.join(arguments)})")


def column_method(receiver: Column, call: Call) -> Column:
    sql, first = receiver.sql, call.argument(0)
    match call.name:
        case "alias" | "name":
            names = ", ".join(quote(as_string(name)) for name in call.args)
            return Column(sql, f"({names})" if len(call.args) > 1 else names)
        case "when" if receiver.open_case:
            arm = f"WHEN {constant(first)} THEN {constant(call.argument(1, 'value'))}"
            return Column(f"{sql[:-3]}{arm} END", open_case=True)
        case "otherwise" if receiver.open_case:
            return Column(f"{sql[:-3]}ELSE {constant(first)} END")
        case "cast" | "astype" | "try_cast":
            return Column(f"CAST({sql} AS {_type(first)})", receiver.alias)
        case "over":
            window = first if isinstance(first, Window) else Window()
            return Column(f"{sql} OVER ({f'{window.partition} {window.order}'.strip()})")
        case "isNull" | "isNotNull":
            return Column(f"({sql} IS {'NULL' if call.name == 'isNull' else 'NOT NULL'})")
        case "isin":
            return Column(f"({sql} IN ({constant(tuple(call.flat)) or 'NULL'}))")
        case "between":
            return Column(f"({sql} BETWEEN {constant(first)} AND {constant(call.argument(1))})")
        case "like" | "rlike" | "ilike":
            return Column(f"({sql} {call.name.upper()} {constant(first)})")
        case "eqNullSafe":
            return Column(f"({sql} <=> {constant(first)})")
        case "getItem" | "getField":
            return Column(f"{sql}[{constant(first)}]")
    if call.name.startswith(("asc", "desc")):
        return receiver
    return Column(f"{_RENAMED.get(call.name, call.name)}({constant((receiver, *call.args))})")


def window_method(window: Window, call: Call) -> Window:
    keys = column(tuple(call.flat))
    if call.name == "partitionBy" and keys:
        return replace(window, partition=f"PARTITION BY {keys}")
    return replace(window, order=f"ORDER BY {keys}") if call.name == "orderBy" and keys else window


def _type(value: object) -> str:
    if isinstance(value, Built) and value.known:
        return value.value
    name = last_word(value.origin) if isinstance(value, Unknown) else ""
    name = name.removesuffix("Type").lower() if re.fullmatch(r"[A-Z]\w+Type", name) else "string"
    name = "string" if name in ("data", "array", "map", "struct") else name
    return _TYPES.get(name, name)
