"""The SQL that writes a value so that case, spaces and date types do not hide a match.

Signatures and printed queries use the same expressions, so what is estimated is what joins.
"""

from dataclasses import dataclass, replace

from dwlineage.indicators.warehouse import Column, Warehouse, literal

_DATE = r"^((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])[-/.]?([0-3]\d)"
_MIDNIGHT = r"([ t]00:00(:00(\.0+)?)?(z|\+00(:00)?)?)?$"
_GLANCE = 1000  # rows


@dataclass(frozen=True)
class Key:
    column: str  # the one that it is made from, quoted
    sql: str  # over the alias `fact`
    label: str  # how a result shows it
    joins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Period:
    name: str
    grain: int
    pattern: str  # that all keys match
    cut: str | None  # from a finer key
    fewest: int = 1  # One first of January does not make a column of years.


# The first that fits holds.
PERIODS = (
    Period("year", 4, r"^(19|20)\d\d$", "left({}, 4)"),
    Period("year start", 4, r"^\d{4}-01-01$", "left({}, 4) || '-01-01'", fewest=2),
    Period("month", 2, r"^\d{4}-(0[1-9]|1[0-2])$", "left({}, 7)"),
    Period("quarter start", 3, r"^\d{4}-(01|04|07|10)-01$", None, fewest=3),
    Period("month start", 2, r"^\d{4}-\d\d-01$", "left({}, 7) || '-01'", fewest=2),
    Period("day", 1, r"^\d{4}-\d\d-\d\d$", "left({}, 10)"),
    Period("instant", 0, r"^\d{4}-\d\d-\d\d([ t]\d\d:|$)", None),
)


def cut_to(key: Key, period: str | None) -> Key:
    for each in PERIODS:
        if each.name == period and each.cut:
            return replace(key, sql=each.cut.format(key.sql), label=each.cut.format(key.sql))
    return key


def key_of(warehouse: Warehouse, relation: str, column: Column) -> Key | None:
    """None for a type that holds no members. `relation` gives the alias `fact`."""
    value = f"fact.{column.sql_name}"
    match column.type:
        case "date":
            key = f"to_char({value}, 'YYYY-MM-DD')"
        case "timestamp" | "timestamptz":
            if column.type == "timestamptz":
                value += f" AT TIME ZONE {literal(warehouse.time_zone)}"
            key = f"replace(to_char({value}, 'YYYY-MM-DD HH24:MI:SS'), ' 00:00:00', '')"
        case "int2" | "int4" | "int8":
            key = _dated(warehouse, relation, f"{value}::text")
        case "numeric" | "float8":
            key = _dated(warehouse, relation, f"trim_scale({value}::numeric)::text")
        case "text":
            return _text_key(warehouse, relation, column)
        case _:
            return None
    return Key(column.sql_name, key, key)


def _text_key(warehouse: Warehouse, relation: str, column: Column) -> Key:
    spaces = r"'[\s\u00a0]+'" if warehouse.is_unicode else r"'\s+'"
    text = plain = f"fact.{column.sql_name}::text"
    if warehouse.collation or column.has_collation:
        text += f' COLLATE "{warehouse.collation or "default"}"'
    key = f"nullif(lower(btrim(regexp_replace({text}, {spaces}, ' ', 'g'))), '')"
    dated = _dated(warehouse, relation, key)
    return Key(column.sql_name, dated, f"btrim({plain})" if dated == key else dated)


def _dated(warehouse: Warehouse, relation: str, key: str) -> str:
    """With 20240131, 2024/01/31 and 2024-01-31T00:00 as 2024-01-31, where most values are dates."""
    [(is_dated,)] = warehouse.rows(
        f"SELECT avg((key ~ '{_DATE}{_MIDNIGHT}')::int) > 0.5"
        f" FROM (SELECT {key} AS key FROM {relation} WHERE {key} IS NOT NULL LIMIT {_GLANCE}) AS s"
    )
    return rf"regexp_replace({key}, '{_DATE}{_MIDNIGHT}', '\1-\2-\3')" if is_dated else key
