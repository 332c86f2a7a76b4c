"""What a source-to-target mapping says, in whichever format it is written."""

from dataclasses import dataclass, field
from datetime import datetime

from dwlineage.wording import abridged


@dataclass(frozen=True)
class Predicate:
    role: str  # as in lineage.filters
    expression: str  # empty where the code names none
    columns: tuple[str, ...]
    line: str  # with its file, if that is not the load's
    clause: str = ""  # as in lineage.filters

    @property
    def written(self) -> str:
        """A join's predicate comes after its kind and table."""
        return f"{self.clause} ON {self.expression}" if "JOIN" in self.clause else self.expression

    @property
    def text(self) -> str:
        return self.written or ", ".join(self.columns)

    @property
    def label(self) -> str:
        return self.role if "JOIN" in self.clause else self.clause.lower() or self.role


@dataclass(frozen=True)
class Step:
    name: str  # of what it computes
    expression: str
    line: str  # with its file, if that is not the load's


@dataclass(frozen=True)
class Code:
    """The statement of a load, which shows how its subqueries and joins fit together."""

    file: str
    line: int
    sql: str

    @property
    def numbered(self) -> str:
        lines = enumerate(self.sql.expandtabs(4).split("\n"), self.line)
        return "\n".join(f"{number:5}  {line.rstrip()}" for number, line in lines if line.strip())

    def place_of(self, file: str, line: int) -> str:
        """Of a part of the load, which may be in a routine that it calls."""
        return f"line {line}" if file == self.file else f"{file}:{line}"


@dataclass(frozen=True, eq=False)
class Load:
    """A statement, or one branch of it, that writes a table."""

    table: str
    deletes: bool
    routine: str
    code: Code
    predicates: tuple[Predicate, ...]  # in the order of the code
    tested: tuple[Step, ...]  # what is computed for its predicates to test

    @property
    def place(self) -> str:
        return f"{self.code.file}:{self.code.line}"


@dataclass
class Logic:
    """How one load fills one column."""

    load: Load
    action: str  # load, update or delete
    steps: list[Step] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)

    @property
    def conditions(self) -> list[Predicate]:
        """An update or delete makes little sense without these, so a page shows them beside it."""
        chosen = (each for each in self.load.predicates if each.role in ("where", "control"))
        return [] if self.action == "load" else [it for it in chosen if it.clause != "subquery"]


@dataclass(frozen=True)
class Hop:
    distance: int  # 1 where the target itself is written, 2 for its sources, and so on
    written: str  # a column, or the table of a delete
    logic: Logic


@dataclass(frozen=True)
class Doubt:
    name: str  # empty if it could concern any table
    reason: str
    place: str
    cure: str

    def __str__(self) -> str:
        said = f"{self.name}: {self.reason}" if self.name else self.reason
        return f"{said} ({self.place})" if self.place else said


@dataclass
class Target:
    table: str
    table_description: str
    name: str
    data_type: str
    description: str
    tags: list[str]
    first_sources: list[str] = field(default_factory=list)
    hops: list[Hop] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def why_no_sources(self) -> str:
        if not self.hops:
            return "No code that was understood writes it."
        if any(hop.logic.sources for hop in self.hops):
            return "None; the columns on its way are computed from constants, counts or each other."
        return "None; its logic reads no column."


@dataclass(frozen=True)
class Document:
    names: tuple[str, ...]
    loaded_at: dict[str, datetime]  # by source
    targets: list[Target]

    @property
    def title(self) -> str:
        return f"Source-to-target mapping of {abridged(self.names, 1)}"

    @property
    def loads(self) -> list[Load]:
        return list(dict.fromkeys(hop.logic.load for each in self.targets for hop in each.hops))

    @property
    def verdict(self) -> str:
        doubted = sum(bool(each.doubts) for each in self.targets)
        if not doubted:
            return "No column has a doubt: the mapping is complete for the code loaded."
        return (
            f"The mapping may be incomplete or wrong for {doubted:,} of {len(self.targets):,}"
            " columns; see their doubts."
        )

    @property
    def basis(self) -> str:
        loads = (f"{name} at {time:%Y-%m-%d %H:%M %Z}" for name, time in self.loaded_at.items())
        return f"It is read from the code as it was loaded: {'; '.join(loads)}."


LEGEND = (
    "A first source is a column or file that nothing else feeds. Hop 1 is the code that writes the"
    " target, hop 2 the code that writes its sources, and so on. The logic lists the steps in the"
    " order of computing; a name that is given twice takes either value, as from the arms of a"
    " UNION. An update changes rows that are already there. A doubt is a guess,"
    " or code that was not understood and could write something on the way."
)
