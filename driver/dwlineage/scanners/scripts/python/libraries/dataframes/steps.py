"""The DataFrame methods that make another DataFrame."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import reduce

from msgspec import Struct

from dwlineage.dialects import words
from dwlineage.scanners.scripts.python.libraries.dataframes import carried
from dwlineage.scanners.scripts.python.libraries.dataframes.columns import (
    COLUMNS_OF,
    EVERY_COLUMN,
    OWNER,
    Column,
    column,
    condition,
    constant,
    is_unnamed,
    quote,
    selected,
)
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.values import (
    Call,
    Unknown,
    as_items,
    as_string,
    by_name,
    iterated,
)
from dwlineage.strings.built import Built

_SAME_ROWS = words(
    "cache persist unpersist repartition coalesce repartitionByRange hint checkpoint orderBy "
    "sort localCheckpoint sortWithinPartitions limit sample withWatermark copy reset_index "
    "sort_values astype offset observe withMetadata to sampleBy"
)
_NOT_FRAMES = words("count show head printSchema isEmpty explain display tail")
_SET_OPERATORS = {
    "union": "UNION ALL",
    "unionAll": "UNION ALL",
    "unionByName": "UNION ALL BY NAME",
    "intersect": "INTERSECT",
    "intersectAll": "INTERSECT ALL",
    "subtract": "EXCEPT",
    "exceptAll": "EXCEPT ALL",
}
_TAKE_UNKNOWNS = ("alias", "join", "fillna", "fill", "replace")
_TIDYING = re.compile(r"[lr]?trim\((.*)\)|CAST\((.*) AS [\w(), ]+\)")
_OWN_COLUMNS = f"*{carried.LEFT_OUT}"
_JOINS = {
    "left": "LEFT", "leftouter": "LEFT", "right": "RIGHT", "rightouter": "RIGHT",
    "outer": "FULL", "full": "FULL", "fullouter": "FULL",
    "semi": "LEFT SEMI", "leftsemi": "LEFT SEMI", "anti": "LEFT ANTI", "leftanti": "LEFT ANTI",
}  # fmt: skip


class Grouped(Struct, frozen=True):
    frame: Frame
    keys: tuple[object, ...]
    pivot: str = ""  # the column whose values become columns
    values: tuple[object, ...] = ()


def all_columns(frame: Frame) -> Unknown:
    """`frame.columns`, where their names are not known."""
    return Unknown("columns", f"{COLUMNS_OF}{frame.key}")


def step(frame: Frame, call: Call) -> object:
    name = call.name
    if name in _SAME_ROWS:
        return frame
    if name in _NOT_FRAMES:
        return Unknown(name)
    if name == "select" and [getattr(it, "origin", "") for it in call.flat] == [
        all_columns(frame).origin
    ]:
        return frame
    if name == "withColumn" and _only_tidies(call.argument(0, "colName"), call.argument(1, "col")):
        return frame
    if any(isinstance(value, Unknown) for value in call.flat) and name not in _TAKE_UNKNOWNS:
        frame = frame.doubting(f"an argument of the DataFrame step {name} is unknown")
    followed = _pandas_step(frame, call) if frame.pandas else _spark_step(frame, call)
    return followed or unfollowed(frame, call)


def _only_tidies(name: object, value: object) -> bool:
    """Whichever column is trimmed or cast in place, it stays a copy of itself."""
    if not (isinstance(name, Unknown) and isinstance(value, Column)):
        return False
    sql = OWNER.sub("", value.sql)
    while tidied := _TIDYING.fullmatch(sql):
        sql = tidied[1] or tidied[2]
    return sql in (column(name), as_string(name))


def unfollowed(frame: Frame, call: Call) -> Frame:
    """Keeps the tables that go into a step whose effect on columns is not known."""
    for value in (*call.flat, *call.keywords.values()):
        if isinstance(value, Frame) and value is not frame:
            frame = frame.join(value, "CROSS", "")
    return frame.doubting(f"the DataFrame step {call.name} is not followed by column")


def unknown_frame(name: str) -> Frame:
    return Frame.of(as_string(Unknown(name))).doubting(f"the DataFrame {name} has no known source")


def aggregate(grouped: Grouped, call: Call) -> object:
    frame, first = grouped.frame, call.argument(0)
    if call.name == "agg" and not isinstance(first, dict):
        results = [selected(value) for value in call.flat]
    elif call.name == "agg":
        results = [_named_call(as_string(how), name) for name, how in by_name(first).items()]
    elif call.name == "count":
        results = ["count(*) AS count"]
    elif call.name in ("sum", "avg", "mean", "min", "max") and call.args:
        results = [_named_call(call.name, as_string(name)) for name in call.flat]
    elif call.name == "pivot":
        values = iterated(call.argument(1, "values")) or ()
        if not values or any(isinstance(value, Unknown) for value in values):
            frame = frame.doubting("the columns that the DataFrame step pivot makes are not known")
        return Grouped(frame, grouped.keys, column(first), values)
    else:
        return unfollowed(frame, call)
    if grouped.pivot:
        results = [_pivoted(grouped, each, len(results) > 1) for each in results]
    tail = f"GROUP BY {column(grouped.keys)}" if grouped.keys else ""
    return frame.select(", ".join([*map(frame.item, map(selected, grouped.keys)), *results]), tail)


def _pivoted(grouped: Grouped, result: str, has_others: bool) -> str:
    """One aggregate for each value. Where those are not known, one stands for them all."""
    named = re.fullmatch(r"(.*) AS (\w+|`.*`)", result, re.S)
    sql, name = named.groups() if named else (result, "value")
    suffix = f"_{name.strip('`')}" if has_others else ""
    return ", ".join(
        f"CASE WHEN {grouped.pivot} = {constant(value)} THEN {sql} END"
        f" AS {quote(as_string(value) + suffix)}"
        for value in grouped.values or [Unknown("value")]
    )


def _named_call(function: str, name: str) -> str:
    function = "avg" if function == "mean" else function
    return f"{function}({quote(name)}) AS {quote(f'{function}({name})')}"


def _spark_step(frame: Frame, call: Call) -> Frame | Grouped | None:
    first = call.argument(0, "other", "condition", "colName", "existing", "colsMap")
    match call.name:
        case "select" if call.flat:
            return select(frame, call.flat)
        case "selectExpr" if any(
            is_unnamed(as_string(value).split()[-1:][0])
            for value in call.flat
            if as_string(value).strip()
        ):
            return None
        case "selectExpr" if call.flat:
            return frame.select(", ".join(frame.item(as_string(it).strip()) for it in call.flat))
        case "withColumn" | "withColumnRenamed" if is_unnamed(as_string(first)):
            return None
        case "toDF" if call.flat and not any(is_unnamed(as_string(it)) for it in call.flat):
            names = ", ".join(quote(as_string(name)) for name in call.flat)
            return frame.then(f"SELECT * FROM ({frame.query(_OWN_COLUMNS)}) AS renamed ({names})")
        case "unpivot" | "melt":
            return _unpivot(frame, call)
        case "dropna":
            return _without_nulls(frame, call)
        case "withColumn":
            return _replace(frame, {call.string(0, "colName"): call.argument(1, "col")})
        case "withColumns" if by_name(first):
            return _replace(frame, by_name(first))
        case "withColumnRenamed":
            return _rename(frame, {call.string(0, "existing"): call.argument(1, "new")})
        case "withColumnsRenamed" if by_name(first):
            return _rename(frame, by_name(first))
        case "drop":
            return _drop(frame, call.flat)
        case "filter" | "where" if condition(first):
            return frame.filter(condition(first))
        case "filter" | "where":
            return frame.doubting(f"an argument of the DataFrame step {call.name} is unknown")
        case "distinct" | "dropDuplicates" | "drop_duplicates" | "dropDuplicatesWithinWatermark":
            subset = call.argument(0, "subset")
            keys = "" if isinstance(subset, Unknown | None) else column(subset)
            return frame.select(f"DISTINCT ON ({keys}) *" if keys else "DISTINCT *")
        case "alias":
            return frame.alias(quote(call.string(0, "alias")))
        case "groupBy" | "groupby" | "rollup" | "cube":
            return Grouped(frame, tuple(call.flat))
        case "agg":
            result = aggregate(Grouped(frame, ()), call)
            return result if isinstance(result, Frame) else None
        case "join" | "crossJoin":
            return _join(frame, as_frame(first), call)
        case "fillna" | "fill":
            value, subset = call.argument(0, "value"), as_items(call.argument(1, "subset"))
            filled = (by_name(value) or dict.fromkeys(map(as_string, subset), value)).items()
            coalesced = {k: Column(f"coalesce({quote(k)}, {constant(v)})") for k, v in filled}
            return _replace(frame, {k: v for k, v in coalesced.items() if not is_unnamed(k)})
        case "replace":  # Some values become constants, and each column keeps its source.
            return frame
        case name if name in _SET_OPERATORS:
            return frame.combine(_SET_OPERATORS[name], as_frame(first))
    return None


def _pandas_step(frame: Frame, call: Call) -> Frame | None:
    columns = call.keyword("columns")
    if call.name == "rename" and by_name(columns):
        return _rename(frame, by_name(columns))
    if call.name == "drop" and isinstance(columns, tuple | Built):
        return _drop(frame, list(as_items(columns)))
    return None


def as_frame(value: object) -> Frame:
    if isinstance(value, Frame):
        return value
    return unknown_frame(value.name if isinstance(value, Unknown) else "value")


def select(frame: Frame, items: Sequence[object]) -> Frame:
    """Where the program works out some names as it runs, all of the frame's columns stand in."""
    names = list(map(_name_of, items))
    if any(map(is_unnamed, names)):
        frame = frame.doubting("the DataFrame step select takes columns whose names are not known")
        aliased = (item for item in items if isinstance(item, Column) and item.alias)
        return _replace(frame, {it.alias: it for it in aliased if not is_unnamed(it.alias)})
    # The arms of a branch may each have added a column of one name. The later go in further rows.
    rows: list[list[str]] = [[]]
    seen = Counter[str]()
    for item, name in zip(items, names, strict=True):
        turn = seen[name] if name and "*" not in name else 0
        seen[name] += 1
        rows += [[]] if turn == len(rows) else []
        rows[turn].append(frame.item(selected(item)))
    first, *others = (frame.select(", ".join(row)) for row in rows)
    return reduce(Frame.or_else, others, first)


def _name_of(item: object) -> str:
    """Of a column that is selected. It is empty for an expression, or a column of one side."""
    if isinstance(item, Column) and item.alias:
        return item.alias
    sql = column(item)
    if EVERY_COLUMN in sql:
        return "${column}"
    if "${" in re.sub(r"'[^']*'", "", sql) and not re.fullmatch(r"[\w${}]+", sql):
        return "${column}"
    return sql if re.fullmatch(r"[\w${}]+|`[^`]*`", sql) else ""


def _without_nulls(frame: Frame, call: Call) -> Frame | None:
    names = as_items(call.argument(2, "subset"))
    if any(is_unnamed(as_string(name)) for name in names if not isinstance(name, Column)):
        return None
    joint = " OR " if call.string(0, "how") == "all" else " AND "
    tests = [f"{column(name)} IS NOT NULL" for name in names]
    return frame.filter(joint.join(tests) or "struct(*) IS NOT NULL")


def _unpivot(frame: Frame, call: Call) -> Frame | None:
    kept, values = as_items(call.argument(0, "ids")), as_items(call.argument(1, "values"))
    if not values or any(isinstance(each, Unknown) for each in (*kept, *values)):
        return None
    label, name = call.string(2, "variableColumnName"), call.string(3, "valueColumnName")
    made = (
        [f"{constant(it)} AS {quote(label)}", f"{column(it)} AS {quote(name)}"] for it in values
    )
    arms = (frame.query(", ".join([*map(selected, kept), *each])) for each in made)
    return frame.then(" UNION ALL ".join(arms))


def _replace(frame: Frame, values: Mapping[str, object]) -> Frame:
    if not values:
        return frame
    if not all(isinstance(value, Column) for value in values.values()):
        frame = frame.doubting("an argument of the DataFrame step withColumn is unknown")
    items = (f"{constant(value)} AS {quote(name)}" for name, value in values.items())
    return frame.select(f"* REPLACE ({', '.join(items)})")


def _rename(frame: Frame, names: Mapping[str, object]) -> Frame:
    if any(is_unnamed(as_string(new)) for new in names.values()):
        frame = frame.doubting("the new name of a column of the DataFrame is not known")
    items = (f"{quote(old)} AS {quote(as_string(new))}" for old, new in names.items())
    return frame.select(f"* RENAME ({', '.join(items)})")


def _drop(frame: Frame, dropped: list[object]) -> Frame:
    known = [value for value in dropped if not isinstance(value, Unknown)]
    names = [frame.bind(column(value)) for value in known]
    if any(map(carried.is_used, names)):
        return reduce(_drop_after_join, names, frame)
    if len(frame.sides) > 1 and any(OWNER.match(column(value)) for value in dropped):
        stars = []
        for side in frame.sides:
            prefix = f"{side.alias}."
            own = [n.removeprefix(prefix) for n in names if n.startswith(prefix) or "." not in n]
            stars.append(f"{prefix}* EXCEPT ({', '.join(own)})" if own else f"{prefix}*")
        return frame.select(", ".join(stars))
    return frame.select(f"* EXCEPT ({', '.join(names)})") if names else frame


def _drop_after_join(frame: Frame, name: str) -> Frame:
    """One side's column is dropped so that the other's is left, as a rule."""
    plain = carried.without_marks(name).rpartition(".")[2]
    others = [it.alias for side in frame.sides for it in side.behind if it.alias not in name]
    if not carried.is_used(name) or len(others) != 1:
        frame = (
            frame.doubting(f"a {plain} of another side of the join may be left")
            if carried.is_used(name)
            else frame
        )
        return frame.select(f"* EXCEPT ({plain})")
    is_key = any(len(re.findall(rf"\.{re.escape(plain)}\b", query)) > 1 for _, query in frame.steps)
    frame = frame if is_key else frame.doubting(f"the join's other side may have no {plain}")
    return frame.select(f"* EXCEPT ({plain}), {carried.use(others[0])}{plain} AS {plain}")


def _join(frame: Frame, other: Frame, call: Call) -> Frame:
    keys = as_items(call.argument(1, "on"))
    kind = _JOINS.get(call.string(2, "how").lower().replace("_", ""), "INNER")
    if keys and all(isinstance(key, Built) and not is_unnamed(key.value) for key in keys):
        return frame.join(other, kind, f"USING ({column(keys)})")
    if keys and all(isinstance(key, Column) for key in keys):
        return frame.join(other, kind, f"ON {' AND '.join(map(column, keys))}")
    joined = frame.join(other, "CROSS", "")
    return joined.doubting("an argument of the DataFrame step join is unknown") if keys else joined
