"""The queries that compute signatures in the warehouse. Only counts and hashes come back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from dwlineage.indicators.keys import PERIODS, Key, Period
from dwlineage.indicators.warehouse import Table, Warehouse

# A share that is estimated from this many keys has a standard error of at most 0.011.
SAMPLE = 2048

Levels = tuple[int, ...]  # their ids, in order


@dataclass(frozen=True)
class ValueSketch:
    period: Period | None  # that the values are, if they are dates
    has_gaps: bool
    readings: dict[str | None, tuple[int, list[int]]]  # by period cut to: values, smallest hashes


@dataclass(frozen=True)
class KeySketch:
    levels: Levels
    keys: int
    is_unique: bool
    loses_rows: bool
    sample: list[list[int]]  # for each level


@dataclass(frozen=True)
class Pool:
    array: str  # of hashes, as PostgreSQL writes it
    size: int


def sketch_values(
    warehouse: Warehouse, relation: str, key: Key, periods: Collection[Period], size: int | None
) -> ValueSketch:
    def reading(cut: str, condition: str) -> str:
        return (
            "(SELECT json_build_array(count(*), coalesce(json_agg(hash) FILTER"
            f" (WHERE {f'place <= {size}' if size else 'true'}), '[]'))"
            " FROM (SELECT hash, row_number() OVER (ORDER BY hash) AS place FROM"
            f" (SELECT DISTINCT hashtextextended({cut}, 0) AS hash FROM keys WHERE {condition})"
            " AS hashes) AS ranked)"
        )

    readings = {None: reading("key", "key IS NOT NULL")} | {
        each.name: reading((each.cut or "{}").format("key"), r"key ~ '^\d{4}(-|$)'")
        for each in periods
    }
    shapes = ", ".join(
        f"NOT EXISTS (SELECT FROM keys WHERE key !~ '{each.pattern}')" for each in PERIODS
    )
    [(has_gaps, fits, *found)] = warehouse.rows(
        f"WITH keys AS MATERIALIZED (SELECT DISTINCT {key.sql} AS key"
        f" FROM (SELECT DISTINCT fact.{key.column} FROM {relation}) AS fact)"
        f" SELECT EXISTS (SELECT FROM keys WHERE key IS NULL), ARRAY[{shapes}],"
        f" {', '.join(readings.values())}"
    )
    fitting = (each for each, fit in zip(PERIODS, fits, strict=True) if fit)
    period = next((each for each in fitting if found[0][0] >= each.fewest), None)
    kept = zip(readings, found, strict=True)
    return ValueSketch(
        period, has_gaps, {name: each for name, each in kept if each[0] and (period or not name)}
    )


def hash_totals(warehouse: Warehouse, table: Table) -> dict[str, list[int | None]]:
    """Of each column of numbers, to 15 digits and to 5."""
    numbers = [column for column in table.columns if column.is_number]
    if not numbers:
        return {}
    totals = ", ".join(
        f"ARRAY[hashtextextended(to_char(sum({column.sql_name}::numeric), '9.{'9' * 14}EEEE'), 0),"
        f" hashtextextended(to_char(sum({column.sql_name}::numeric), '9.9999EEEE'), 0)]"
        for column in numbers
    )
    [row] = warehouse.rows(f"SELECT {totals} FROM {table.sql_name}")
    return {column.name: hashes for column, hashes in zip(numbers, row, strict=True)}


def _hashed(table: Table, keys: Mapping[int, Key]) -> str:
    """One scan serves all combinations, and each distinct value is made a key only once.

    Seeding by level keeps the equal members of two levels from cancelling in the XOR.
    """
    columns = ", ".join(dict.fromkeys(key.column for key in keys.values()))
    dictionaries = "".join(
        f", d{no} AS MATERIALIZED (SELECT fact.{key.column} AS value,"
        f" hashtextextended({key.sql}, {no}) AS h{no}"
        f" FROM (SELECT DISTINCT {key.column} FROM raw) AS fact {' '.join(key.joins)})"
        for no, key in keys.items()
    )
    hashes = ", ".join(f"d{no}.h{no}" for no in keys)
    joins = (f"LEFT JOIN d{no} ON d{no}.value = raw.{key.column}" for no, key in keys.items())
    return (
        f"WITH raw AS MATERIALIZED (SELECT {columns} FROM {table.sql_name}){dictionaries},"
        f" hashed AS MATERIALIZED (SELECT {hashes} FROM raw {' '.join(joins)}) "
    )


def _combined(levels: Levels) -> str:
    return " # ".join(f"h{no}" for no in levels)


def sketch_keys(
    warehouse: Warehouse, table: Table, keys: Mapping[int, Key], combinations: Sequence[Levels]
) -> Iterator[KeySketch]:
    def arm(place: int, levels: Levels) -> str:
        members, combined = ", ".join(f"h{no}" for no in levels), _combined(levels)
        arrays = ", ".join(f"array_agg(h{no})" for no in levels)
        # The XOR is hashed again, or the keys of a grid would be sampled in stripes.
        return f"""
            SELECT {place}, max(keys), max(placed) = max(keys),
                   max(placed) < (SELECT count(*) FROM hashed), ARRAY[{arrays}]
            FROM (
                SELECT {members}, count(*) OVER () AS keys, sum(count(*)) OVER () AS placed
                FROM hashed WHERE {combined} IS NOT NULL GROUP BY {members}
                ORDER BY hashint8extended({combined}, 0), {combined} LIMIT {SAMPLE}
            ) AS sample HAVING count(*) > 0
        """

    arms = " UNION ALL ".join(arm(*each) for each in enumerate(combinations))
    for place, *found in warehouse.rows(_hashed(table, keys) + arms):
        yield KeySketch(combinations[place], *found)


def held_keys(
    warehouse: Warehouse, table: Table, keys: Mapping[int, Key], pools: Mapping[Levels, Pool]
) -> dict[Levels, bytearray]:
    """A bit for each hash in a pool, numbered as get_bit does: has the table that key?"""
    arrays = ", ".join(
        f"ARRAY(SELECT place - 1 FROM unnest('{pool.array}'::bigint[]) WITH ORDINALITY"
        f" AS pool (hash, place) WHERE hash IN (SELECT {_combined(levels)} FROM hashed))"
        for levels, pool in pools.items()
    )
    [row] = warehouse.rows(f"{_hashed(table, keys)} SELECT {arrays}")
    held = {levels: bytearray(pool.size // 8 + 1) for levels, pool in pools.items()}
    for bits, places in zip(held.values(), row, strict=True):
        for place in places:
            bits[place // 8] |= 1 << place % 8
    return held
