"""How sure an answer is, in words: what may be missing from it, and how to cure that."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from dwlineage.store.queries import named_query
from dwlineage.wording import abridged

if TYPE_CHECKING:
    import psycopg

COMPLETE = "This answer is complete for the code loaded."

_PLACES_SHOWN = 5
_REASON_WIDTH = 200
_GUESSED_EDGES = """
    SELECT source, target FROM lineage.column_edges WHERE target = ANY (%(targets)s) AND guessed
    UNION ALL
    SELECT source_table, target_table FROM lineage.column_edges
    WHERE target_table = ANY (%(targets)s)
    GROUP BY source_table, target_table HAVING bool_and(guessed)
"""


class Doubt(NamedTuple):
    """A row of `lineage._doubts_about`."""

    name: str | None  # None if it could touch any table
    reason: str
    file: str
    line: int
    kind: str
    cure: str

    @property
    def is_guess(self) -> bool:
        return self.kind == "guess"


def doubts_about(
    connection: "psycopg.Connection", names: Iterable[str], direction: str, graph: str = "lineage"
) -> list[Doubt]:
    query = "SELECT * FROM lineage._doubts_about(%s, %s, %s)"
    return [Doubt(*row) for row in connection.execute(query, [list(names), direction, graph])]


def doubts_between(
    connection: "psycopg.Connection", source: str, target: str, stops: Collection[str]
) -> list[Doubt]:
    """Of the chain through these nodes."""
    arguments = {"source": source, "target": target, "stops": list(stops)}
    return [Doubt(*row) for row in connection.execute(named_query("doubts_between"), arguments)]


def doubts_of_change(connection: "psycopg.Connection", name: str) -> list[Doubt]:
    rows = connection.execute(named_query("doubts_of_change"), {"node": name})
    return [Doubt(*row) for row in rows]


def among(doubts: list[Doubt], names: Collection[str | None]) -> list[Doubt]:
    """Those that could touch one of these nodes."""
    return [each for each in doubts if each.name is None or each.name in names]


def guessed_edges(connection: "psycopg.Connection", targets: Iterable[str]) -> set[tuple[str, str]]:
    """Those into these columns or tables. One between tables is if all its column edges are."""
    return set(connection.execute(_GUESSED_EDGES, {"targets": list(set(targets))}))


def _line(doubts: list[Doubt]) -> str:
    """The first of the doubts that one statement raises."""
    first = doubts[0]
    names = list(dict.fromkeys(each.name for each in doubts if each.name))
    subject = f"{abridged(names, 1)}: " if first.name else ""
    reason = " ".join(first.reason.split())
    reason = reason if len(reason) <= _REASON_WIDTH else reason[: _REASON_WIDTH - 1] + "…"
    return f"  {subject}{reason}  ({first.file}:{first.line})"


def verdict(doubts: list[Doubt]) -> Iterator[str]:
    """The lines that close an answer. What is sure to concern it comes first."""
    if not doubts:
        yield COMPLETE
        return
    by_place: defaultdict[tuple[str, int], list[Doubt]] = defaultdict(list)
    for doubt in sorted(doubts, key=lambda each: each.name is None):
        by_place[doubt.file, doubt.line].append(doubt)
    places = list(by_place.values())
    yield "This answer may be incomplete or wrong:"
    yield from map(_line, places[:_PLACES_SHOWN])
    if more := len(places[_PLACES_SHOWN:]):
        yield f"  … and {more:,} more; the function lineage.doubts lists them all."
    yield from dict.fromkeys(place[0].cure for place in places[:_PLACES_SHOWN])
