"""What tests decide, as mappings between locals.

A guard's local has the test's operands and the guards around it as filters, and is the control
filter of each statement under it. A choice's local has the tests that pick one of several
assignments as sources, and is read along with them. Both are written when the routine has been
read, since a test late in a loop also decides what stands before it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dwlineage.catalog.names import is_system
from dwlineage.model import BARE, Expression, Guard, Kind, Role, Statement, Step, Tally, Trait
from dwlineage.records import ALL
from dwlineage.resolve.context import Origin
from dwlineage.resolve.mappings import (
    Filter,
    Filters,
    Mapping,
    Table,
    Value,
    Way,
    decide,
    table_of,
    variable_table,
)

_CASE = Tally(functions=("case",))


@dataclass(slots=True)
class Outcome:
    """What a test depends on. A query that serves as one has no operands."""

    statement: Statement
    filters: Filters  # of its queries
    operands: Filters = field(default_factory=set)
    sources: Value = field(default_factory=dict)  # each with what it adds to the test's tally
    tally: Tally = field(default_factory=Tally)
    order: Value = field(default_factory=dict)  # of the rows that drive a loop
    tables: Filters = field(default_factory=set)  # the lasting ones that those rows come from


@dataclass(slots=True)
class Choice:
    table: Table
    statement: Statement
    arms: Tally  # of the values that are chosen among
    causes: list[Guard]
    carried_by: list[Guard]  # the loops in which the value may be one of an earlier turn
    earlier: list[Table]  # choices that have been made among some of the values


def summed(tallies: Iterable[Tally]) -> Tally:
    parts = list(tallies)
    return Tally(
        sum(each.columns for each in parts),
        sum(each.constants for each in parts),
        sum(each.predicates for each in parts),
        tuple(name for each in parts for name in each.functions),
    )


def passing_on(table: Table) -> Filter:
    """A filter that stands for the filters of a local."""
    return Filter(table, BARE)


class Decisions:
    """Those of one script or routine."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.outcomes: dict[Step, Outcome] = {}
        self.failures: defaultdict[Step, Filters] = defaultdict(set)  # what makes a step fail
        self.choices: list[Choice] = []
        self._texts: list[tuple[Table, Statement, Value]] = []
        self._locals: dict[Guard, Table] = {}
        self._unwritten: list[tuple[Guard, Statement]] = []
        self._mappings: list[Mapping] = []

    def local_of(self, guard: Guard, statement: Statement) -> Table:
        if guard not in self._locals:
            self._locals[guard] = variable_table(self.origin.private("guard"))
            self._unwritten.append((guard, statement))
        return self._locals[guard]

    def behind_text(self, text: Value, statement: Statement) -> Table:
        """A local whose filters are the choices that went into the text of some dynamic SQL."""
        table = variable_table(self.origin.private("guard"))
        self._texts.append((table, statement, text))
        return table

    def tables_of(self, loop: Guard) -> Filters:
        return set().union(*(each.tables for each in self._outcomes_of([loop])))

    def gathered(self, filters: Filters, statement: Statement, table: Table | None = None) -> Table:
        """A local that has these filters."""
        table = table or variable_table(self.origin.private("guard"))
        self._mapping(statement, table, filters)
        return table

    def order_of(self, loop: Guard) -> Value:
        return {
            source: way for each in self._outcomes_of([loop]) for source, way in each.order.items()
        }

    def _outcomes_of(self, guards: list[Guard]) -> Iterator[Outcome]:
        """A test that could not be read has none. It is listed as a problem."""
        for guard in guards:
            yield from (self.outcomes[test] for test in guard.tests if test in self.outcomes)
            failing = (step for step in guard.attempts if self.failures.get(step))
            yield from (Outcome(step.statement, self.failures[step]) for step in failing)

    def _mapping(self, statement: Statement, table: Table, filters: Filters) -> Mapping:
        self._mappings.append(mapping := Mapping(statement, table, filters, traits=Trait.DECIDES))
        return mapping

    def _write_guard(self, guard: Guard, statement: Statement) -> None:
        table = self._locals[guard]
        for outcome in self._outcomes_of([guard]):
            self._mapping(outcome.statement, table, outcome.filters | outcome.operands)
        outer = (each for each in guard.parents if each.parents)
        filters = {passing_on(self.local_of(each, statement)) for each in outer}
        if guard.stops_early:
            decide(filters, self.order_of(guard))
        self._mapping(statement, table, filters)

    def _write_choice(self, choice: Choice) -> None:
        column = choice.table.column(ALL)
        outcomes = list(self._outcomes_of(choice.causes))
        case = summed([_CASE, choice.arms, *(each.tally for each in outcomes)])
        for outcome in outcomes:
            statement = outcome.statement
            shown = Expression((), case, (), statement.sql, statement.line)
            value = {
                source: _way(summed([case, way.tally]), Role.CONDITION, way.kind, shown)
                for source, way in outcome.sources.items()
            }
            self._mapping(statement, choice.table, outcome.filters).assign(column, value)
        for outcome in self._outcomes_of(choice.carried_by):
            value = {
                source: _way(summed([choice.arms, way.tally]), Role.WINDOW_KEY, Kind.WINDOW, None)
                for source, way in outcome.order.items()
            }
            self._mapping(outcome.statement, choice.table, set()).assign(column, value)
        earlier: Value = {
            each.column(ALL): Way(BARE, 0, Kind.COPY, None, (), ()) for each in choice.earlier
        }
        last_turn: Filters = set()
        for loop in (each for each in choice.causes if each.is_loop):
            decide(last_turn, self.order_of(loop))
        self._mapping(choice.statement, choice.table, last_turn).assign(column, earlier)

    def _write_texts(self, mappings: list[Mapping]) -> None:
        """Each variable on the way to a text gets a twin, to which only the choices are passed."""
        inputs: defaultdict[Table, set[Table]] = defaultdict(set)
        for mapping in (each for each in mappings if each.target.is_variable):
            inputs[mapping.target].update(
                table_of(it) for each in mapping.assignments for it in each.value
            )
        choices = {each.table for each in self.choices}
        twins: dict[Table, Table] = {}
        pending = [
            (twin, statement, set(map(table_of, text))) for twin, statement, text in self._texts
        ]
        for twin, statement, tables in pending:
            filters = {Filter(each.column(ALL), BARE) for each in tables & choices}
            for table in sorted(tables & inputs.keys(), key=lambda each: each.identity):
                if table not in twins:
                    twins[table] = variable_table(self.origin.private("guard"))
                    pending.append((twins[table], statement, inputs[table]))
                filters.add(passing_on(twins[table]))
            self._mapping(statement, twin, filters)

    def written(self, others: list[Mapping]) -> list[Mapping]:
        """Their mappings, without what no data decides. `others` are the routine's own."""
        while self._unwritten:
            self._write_guard(*self._unwritten.pop())
        for choice in self.choices:
            self._write_choice(choice)
        if self._texts:
            self._write_texts(others)
        if not self._mappings:
            return []
        idle = self._without_data([*others, *self._mappings])

        def counts(table: Table) -> bool:
            return table not in idle and not (table.key and is_system(table.key))

        for mapping in others:
            if mapping.control:
                mapping.control = {
                    each for each in mapping.control if counts(table_of(each.source))
                }
        for mapping in self._mappings:
            mapping.filters = {each for each in mapping.filters if counts(table_of(each.source))}
            for value in (each.value for each in mapping.assignments):
                for source in [each for each in value if not counts(table_of(each))]:
                    del value[source]
        return [each for each in self._mappings if len(each.tables()) > 1]

    def _without_data(self, mappings: list[Mapping]) -> set[Table]:
        """The variables that only constants, counts of rows and the system's catalog feed."""
        private = "\0".join(self.origin.name)
        idle = {each.target for each in mappings if each.target.identity.startswith(private)}
        readers: defaultdict[Table, list[Table]] = defaultdict(list)
        for mapping in mappings:
            tables = mapping.tables() if mapping.target in idle else set()
            lasting = [each.key for each in tables if each.key]
            asks_catalog = lasting and all(map(is_system, lasting))
            for table in () if asks_catalog and mapping.traits != Trait.DECIDES else tables:
                readers[table].append(mapping.target)
        fed = [
            each for each in readers if each not in idle and not (each.key and is_system(each.key))
        ]
        for table in fed:
            for reader in readers[table]:
                if reader in idle:
                    idle.remove(reader)
                    fed.append(reader)
        return idle


def _way(tally: Tally, role: int, kind: int, shown: Expression | None) -> Way:
    return Way(tally, role, max(kind, Kind.DERIVED), shown, (), ())
