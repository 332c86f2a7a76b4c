"""For each statement that was not understood, the objects that it could write and read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from dwlineage.model import Statement
from dwlineage.records import ALL, Key
from dwlineage.resolve.findings import Findings
from dwlineage.resolve.mappings import Column, Mapping, Node, table_of
from dwlineage.resolve.skim import Reach, Skim, tokens_of

_CLASH = re.compile(r"[^;]* is defined again at [^;]*")


@dataclass
class Suspicion:
    """Lineage into these objects, or out of them, may be missing or wrong."""

    statement: Statement
    cause: str  # which tells the cure; see sql/doubts/cure_for.sql
    reason: str
    writes: bool
    objects: list[Node] = field(default_factory=list)  # that the statement was seen to use
    named: Reach = field(default_factory=Reach)  # by its words
    routine: Key | None = None  # whose result it could give


def _is_sql(statement: Statement) -> bool:
    return statement.gist is not None


def _skimmed(statement: Statement, found: Findings, has_mappings: bool) -> Skim:
    skim, texts = Skim(), found.texts.get(statement, [])
    is_foreign = statement in found.unread_routines
    for text in dict.fromkeys(texts) or ([statement.sql] if _is_sql(statement) else []):
        skim.add(text, is_sql=not is_foreign)
    if texts:
        skim.read.widen(None)  # A part that is not known may have been left out.
    if is_foreign:
        skim.gives_rows = True
        # A procedure whose code is elsewhere could do anything, but a function gives a result.
        if {"from", "into", "update", "function"}.isdisjoint(tokens_of(statement.sql)):
            skim.add_anything()
    elif not (_is_sql(statement) or texts or has_mappings):
        skim.add_anything()
    if statement.job and statement.job.kind == "report":
        skim.written = Reach()
    return skim


def _targets(mapping: Mapping) -> Iterator[Node]:
    for assigned in mapping.assignments:
        yield assigned.target
        if isinstance(assigned.target, Column) and assigned.target.key == ALL:
            yield mapping.target
    if not mapping.target.key:
        yield mapping.target
        yield from mapping.target.columns.values()


def _sources(mapping: Mapping) -> Iterator[Node]:
    for assigned in mapping.assignments:
        yield from assigned.value
    for table in mapping.tables() - {mapping.target}:
        yield from () if table.key else table.columns.values()


class Suspicions:
    def __init__(self, found: Findings) -> None:
        self.found = found
        self._words = cache(lambda text: {it.partition(".")[0] for it in tokens_of(text)})
        self._words_in = cache(self._all_words)
        self._headers = {header: key for key, (_, header) in found.routines.items()}
        self._by_statement: defaultdict[Statement, list[Mapping]] = defaultdict(list)
        self._by_routine: defaultdict[Key | None, list[Mapping]] = defaultdict(list)
        for mapping in found.mappings:
            if not mapping.is_void:
                self._by_statement[mapping.statement].append(mapping)
                self._by_routine[found.statements.get(mapping.statement)].append(mapping)

    def __iter__(self) -> Iterator[Suspicion]:
        for statement in self.found.statements:
            if statement.gap:
                yield from self._of_gap(statement, statement.gap)
        for call in self.found.calls:
            if call.deduced and call.kind == "routine" and not call.statement.gap:
                name = ".".join(filter(None, call.callee))
                reason = f"the routine {name} is not defined in any source"
                yield from self._of_gap(call.statement, reason, "code")
        yield from self._of_stars()
        yield from self._of_unknown_locals()
        yield from self._of_clashes()

    def _of_clashes(self) -> Iterator[Suspicion]:
        """A definition that another has replaced gives no edges, but it may be the one in use."""
        lost: defaultdict[Statement, list[Mapping]] = defaultdict(list)
        for mapping in (each for each in self.found.mappings if each.is_void):
            key = self.found.statements.get(mapping.statement)
            routine = self.found.routines.get(key) if key else None
            if mapping.target.kind == "view" or routine:
                lost[routine[1] if routine else mapping.statement].append(mapping)
        for header, mappings in lost.items():
            if clash := _CLASH.search(header.error or ""):
                written = [it.target for it in mappings if it.target.key]
                sources = [source for it in mappings for source in _sources(it)]
                read = [each for each in sources if table_of(each).key]
                yield Suspicion(header, "clash", clash[0].strip(), True, [*written])
                yield Suspicion(header, "clash", clash[0].strip(), False, read)

    def _of_gap(self, statement: Statement, reason: str, cause: str = "") -> Iterator[Suspicion]:
        mappings = self._by_statement[statement]
        skim = _skimmed(statement, self.found, bool(mappings))
        assigned = self._locals_among(skim.assigned | skim.written.tables, statement)
        read = self._locals_among(skim.read.tables | skim.assigned, statement)
        written = [target for mapping in mappings for target in _targets(mapping)]
        written += self.found.lost.get(statement, [])
        written += self._fed_by(assigned, statement)
        sources = [source for mapping in mappings for source in _sources(mapping)]
        sources += self._locals_named(read, statement)
        routine = self._headers.get(statement) or self.found.statements.get(statement)
        routine = routine if skim.gives_rows or assigned else None
        cause = cause or self._cause(statement, [*written, *sources])
        yield Suspicion(statement, cause, reason, True, written, skim.written, routine)
        yield Suspicion(statement, cause, reason, False, sources, skim.read)

    def _locals_among(self, names: set[str], statement: Statement) -> set[str]:
        known = self.found.local_names.get(self.found.statements.get(statement), set())
        firsts = {each.partition(".")[0] for each in names}
        return {each for each in firsts if each in known or each.startswith(("@", "#"))}

    def _cause(self, statement: Statement, used: list[Node]) -> str:
        if any("${" in text for text in self.found.texts.get(statement, [statement.sql])):
            return "hole"
        if statement.status == "failed":
            return "statement" if _is_sql(statement) else "code"
        is_unlisted = any(table.key and table.is_open for table in map(table_of, used))
        return "definition" if is_unlisted else "statement"

    def _neighbours(self, names: set[str], statement: Statement) -> Iterator[Mapping]:
        """The mappings of the same script or routine whose statements have one of the names."""
        for mapping in self._by_routine[self.found.statements.get(statement)] if names else ():
            if not names.isdisjoint(self._words_in(mapping.statement)):
                yield mapping

    def _all_words(self, statement: Statement) -> set[str]:
        texts = [statement.sql, *self.found.texts.get(statement, ())]
        return {word for text in texts for word in self._words(text)}

    def _fed_by(self, names: set[str], statement: Statement) -> Iterator[Node]:
        """The columns and variables that take a value from one of these locals."""
        for mapping in self._neighbours(names, statement):
            for assigned in mapping.assignments:
                tables = {table_of(source) for source in assigned.value}
                words = self._words(assigned.expression.text) if assigned.expression else names
                if names & words or any(each.title in names for each in tables if not each.key):
                    yield assigned.target

    def _locals_named(self, names: set[str], statement: Statement) -> Iterator[Node]:
        for mapping in self._neighbours(names, statement):
            if not mapping.target.key:
                yield from (assigned.target for assigned in mapping.assignments)

    def _of_stars(self) -> Iterator[Suspicion]:
        """A star passes on columns that no code names, and these have no edges."""
        for mapping, star in self.found.stars:
            if mapping.target.key and not mapping.is_void:
                for table in (each for each in star.tables if each.key):
                    reason = (
                        f"* takes the columns of {table.title} into {mapping.target.title},"
                        " and they are not all known"
                    )
                    for writes, node in (True, mapping.target.column(ALL)), (False, table):
                        yield Suspicion(mapping.statement, "definition", reason, writes, [node])

    def _of_unknown_locals(self) -> Iterator[Suspicion]:
        filled = {mapping.target for mapping in self.found.mappings}
        for statement, mappings in self._by_statement.items():
            if statement.gap:
                continue
            for assigned in (each for mapping in mappings for each in mapping.assignments):
                for table in map(table_of, assigned.value):
                    if table.is_unknown and table not in filled:
                        reason = f"no code that was read fills {table.title}"
                        yield Suspicion(statement, "code", reason, True, [assigned.target])
