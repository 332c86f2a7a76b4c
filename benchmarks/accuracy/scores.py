"""Compare the lineage that was found with answers that were had without dwlineage."""

import csv
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

Edge = tuple[str, str]


@dataclass(frozen=True)
class Score:
    right: set[Edge]
    missing: set[Edge]
    extra: set[Edge]


def _table_of(name: str) -> str:
    return ".".join(name.split(".")[:2])  # A column's own name may hold dots.


def score(truth_file: Path, verdict: str, found: set[Edge]) -> Score:
    """Against the rows of pg_truth.py with this verdict, which is `must` or `reads`.

    Only edges into tables that the truth writes are scored, and `may` rows count neither way.
    """
    truth: defaultdict[str, set[Edge]] = defaultdict(set)
    for line in truth_file.read_text("utf-8").splitlines():
        its_verdict, source, target = line.split("\t")
        truth[its_verdict].add((source, target))
    tables = {_table_of(target) for edges in truth.values() for _, target in edges}
    scored = {(source, target) for source, target in found if _table_of(target) in tables}
    scored -= truth["may"]
    wanted = truth[verdict]
    return Score(scored & wanted, wanted - scored, scored - wanted)


def _short(column: str) -> str:
    return ".".join(column.split(".")[-2:])


@dataclass(frozen=True)
class Drawn:
    """A column and all the sources that one file gives it. Names are `table.column`."""

    file: str
    target: str
    sources: frozenset[str]

    def found_in(self, edges_of_file: Collection[Edge]) -> set[str]:
        return {
            _short(source)
            for source, target in edges_of_file
            if _short(target) == self.target and source != target
        }


def drawn_columns(listing: Path, corpus: str) -> list[Drawn]:
    with listing.open(encoding="utf-8", newline="") as file:
        return [
            Drawn(row["file"], row["target"], frozenset(row["sources"].split()))
            for row in csv.DictReader(file, delimiter="\t")
            if row["corpus"] == corpus
        ]
