"""The levels that a table's rows can be grouped by: its own, and those known to lie above them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dwlineage.indicators.keys import Key, key_of
from dwlineage.indicators.model import Level
from dwlineage.indicators.warehouse import Column, Warehouse, literal

MEMBER, _PARENT = Column("", "member", "text"), Column("", "parent", "text")


@dataclass(frozen=True)
class Placing:
    column: str
    containment: float
    is_own: bool
    has_strays: bool
    rival: str | None
    key: Key


@dataclass(frozen=True)
class Lookup:
    """A relation that gives the parents of a level's members."""

    level: str
    parent_level: str
    relation: str
    member: Key
    parent: Key

    def is_ambiguous(self, warehouse: Warehouse) -> bool:
        return bool(
            warehouse.rows(
                f"SELECT FROM {self.relation} WHERE {self.member.sql} IS NOT NULL"
                f" GROUP BY {self.member.sql} HAVING count(DISTINCT {self.parent.sql}) > 1 LIMIT 1"
            )
        )

    def applied(self, key: Key, alias: str) -> Key:
        """It is grouped first, so that a member that is listed twice doubles nothing."""
        join = (
            f"LEFT JOIN (\n        SELECT {self.member.sql} AS member,"
            f"\n               min({self.parent.sql}) AS parent,"
            f"\n               min({self.parent.label}) AS label"
            f"\n        FROM {self.relation} GROUP BY 1"
            f"\n    ) AS {alias} ON {alias}.member = {key.sql}"
        )
        return Key(key.column, f"{alias}.parent", f"{alias}.label", (*key.joins, join))


def listed(**columns: list[str] | None) -> str:
    """Lists from the model as a relation, so that the warehouse reads them as it does its own."""
    arrays = ", ".join(f"{literal(values)}::text[]" for values in columns.values())
    return f"unnest({arrays}) AS fact ({', '.join(columns)})"


def listed_lookups(warehouse: Warehouse, level: Level) -> Iterator[Lookup]:
    for parent_level, parents in level.parents.items():
        relation = listed(member=level.members, parent=parents)
        member, parent = (key_of(warehouse, relation, each) for each in (MEMBER, _PARENT))
        assert member and parent
        yield Lookup(level.name, parent_level, relation, member, parent)


def rolled_up(
    levels: Sequence[Level],
    own: Mapping[str, Placing],
    by_calendar: Mapping[str, Placing],
    lookups: Sequence[Lookup],
) -> dict[str, Placing]:
    """A lookup goes before the calendar, because a year may be a fiscal one."""
    placed: dict[str, Placing] = {}
    for number, level in enumerate(levels, 1):
        ways = (each for each in lookups if each.parent_level == level.name)
        lookup = next((each for each in ways if each.level in placed), None)
        if level.name in own:
            placed[level.name] = own[level.name]
        elif lookup:
            finer = placed[lookup.level]
            key = lookup.applied(finer.key, f"up{number}")
            placed[level.name] = replace(finer, is_own=False, key=key)
        elif level.name in by_calendar:
            placed[level.name] = by_calendar[level.name]
    return placed
