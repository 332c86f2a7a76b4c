"""Control flow while a script or routine is resolved: what decides each write, read and call."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from dwlineage.model import (
    BARE,
    Alter,
    Attach,
    Declare,
    Guard,
    Item,
    Package,
    Predicate,
    Return,
    Risk,
    Routine,
    Run,
    Select,
    Step,
    Tally,
    Trait,
)
from dwlineage.records import ALL
from dwlineage.resolve.context import Context
from dwlineage.resolve.decisions import Choice, Decisions, passing_on, summed
from dwlineage.resolve.findings import Findings
from dwlineage.resolve.flow import Assignment, Joined, is_many
from dwlineage.resolve.mappings import (
    DIRECT,
    CallLink,
    Filter,
    Filters,
    Mapping,
    Node,
    Table,
    Value,
    decide,
    table_of,
    united,
    variable_table,
)
from dwlineage.resolve.relations import Field, Fields, Rows
from dwlineage.resolve.scope import Scope

_CHOICE = "a choice"


def entry_table(identity: str) -> Table:
    """What decides the calls of a routine comes in by this, as if by a parameter."""
    return variable_table(f"{identity} is called")


def raising_table(identity: str) -> Table:
    """Its filters decide whether the routine ends with an error."""
    return variable_table(f"{identity} raises")


class _Made(NamedTuple):
    """A choice, and the guard of the read for which it was made."""

    table: Table | None
    guard: Guard | None


class _Call(NamedTuple):
    number: int
    routine: str
    entry: Table
    scope: Scope
    control: Filters


class Control:
    def __init__(self, context: Context, found: Findings) -> None:
        self.context, self.found = context, found
        self.decisions = Decisions(context.origin)
        self.entry: Table | None = None  # None if no data decides a call of this routine
        self.ending: Guard | None = None  # of getting to the routine's end
        self.places: list[Guard | None] = []  # of the step, then of those in its dynamic SQL
        self.fired_by: list[Table] = []  # a trigger's table
        self.effects: set[Table] = set()  # the results of the calls of routines that write
        self._texts: list[Table] = []  # stand for the choices behind the dynamic SQL that runs
        self._first_mapping = len(found.mappings)
        self._steps: dict[Assignment, Step] = {}
        self._chosen: dict[object, Table | None] = {}
        self._pooled: dict[int, tuple[Joined, _Made]] = {}
        self._calls: list[_Call] = []
        self._guarded: list[tuple[Mapping, Guard]] = []

    @property
    def is_guarded(self) -> bool:
        return any(self.places)

    # Statements and calls

    def filters(self) -> Filters:
        """What decides whether the current step runs."""
        statement = self.context.statement
        tables = [self.decisions.local_of(each, statement) for each in self.places if each]
        return set(map(passing_on, [*tables, *self._texts, *filter(None, [self.entry])]))

    def enter(self, step: Step) -> int:
        """Gives the number of the first mapping that the step will make."""
        self.places.append(step.guard)
        return len(self.found.mappings)

    def leave(self, step: Step, first_mapping: int) -> None:
        if (self.entry or self.fired_by or self._texts or self.is_guarded) and _is_governed(step):
            self._govern(self.found.mappings[first_mapping:])
        self.places.pop()

    def _govern(self, mappings: Sequence[Mapping]) -> None:
        for mapping in mappings:
            if not (mapping.target.is_variable or mapping.target.kind == "view" or mapping.control):
                mapping.control = self.filters()
                self._guarded += [(mapping, each) for each in self.places if each]

    def call(self, number: int, routine: str, entry: Table, scope: Scope) -> None:
        """The callee writes as often as the step runs, and once for each row of its query."""
        self._calls.append(_Call(number, routine, entry, scope, self.filters()))

    def may_raise(self, number: int, routine: str, raising: Table) -> None:
        if self.context.step.risks & Risk.CALL:
            outer = variable_table(self.context.origin.private("guard"))
            self.found.links.append(CallLink(number, routine, outer, raising, False))
            self.decisions.failures[self.context.step].add(passing_on(outer))

    @contextmanager
    def running(self, text: Value, filters: Filters, is_driven: bool) -> Iterator[Filters]:
        """Dynamic SQL. The tests that choose among its texts decide which statement runs.

        So does all that makes up the text, if data is driving the code and not only its values.
        """
        statement, depth = self.context.statement, len(self._texts)
        if is_driven and (text or filters):
            filters = set(filters)
            decide(filters, text, Predicate("control", statement.sql))
            self._texts.append(self.decisions.gathered(filters, statement))
        elif text and self.decisions.choices:
            self._texts.append(self.decisions.behind_text(text, statement))
        try:
            yield set(map(passing_on, self._texts[depth:]))
        finally:
            del self._texts[depth:]

    def gathered(self, filters: Filters) -> Filters:
        """The same as one local."""
        return {passing_on(self.decisions.gathered(filters, self.context.statement))}

    def link(self, number: int, routine: str, entry: Table, filters: Filters) -> None:
        if filters:
            outer = self.decisions.gathered(filters, self.context.statement)
            self.found.links.append(CallLink(number, routine, outer, entry, True))

    def drop_rows(self, table: Table, control: Filters) -> None:
        """These keep rows out of the table, whoever writes them."""
        mapping = Mapping(self.context.statement, table, set(), deletes=True, traits=Trait.DECIDES)
        mapping.control, mapping.is_void = control, self.context.is_void
        self.found.mappings.append(mapping)

    def empty(self, tables: list[Table]) -> None:
        """What decides whether a table is emptied decides its rows."""
        if tables and (control := self.filters()):
            for table in tables:
                self.drop_rows(table, control)

    # Choices

    def note(self, step: Step, assignments: list[Assignment]) -> None:
        self._steps.update(dict.fromkeys(assignments, step))

    def deciding(self, reaching: tuple[Assignment, ...], is_undeclared: bool = False) -> Value:
        """The tests that decide which of these assignments the current step sees."""
        if is_many(reaching) and isinstance(reaching, Joined):
            return _read(self._choice([], [self._pool(reaching)], True))
        steps = [step for each in reaching if (step := self._steps.get(each))]
        if not any(step.guard for step in steps):
            return {}
        has_rivals = len(reaching) > 1 or is_undeclared
        return _read(self._choice(steps, [], has_rivals, len(reaching) - len(steps)))

    def choosing(self, steps: list[Step]) -> Value:
        """The tests that decide which of these steps gives a value to others."""
        if not any(step.guard for step in steps):
            return {}
        places, self.places = self.places, [self.ending]
        try:
            return _read(self._choice(steps, [], True))
        finally:
            self.places = places

    def chosen(self, rows: Rows) -> Rows:
        """What the current step assigns for others to read, with the tests around it."""
        tests = self.choosing([self.context.step])
        if not tests:
            return rows
        fields: Fields = [
            each._replace(value=united([each.value, tests])) if isinstance(each, Field) else each
            for each in rows.entries
        ]
        return Rows(fields, rows.filters)

    @staticmethod
    def is_choice(node: Node) -> bool:
        return table_of(node).title == _CHOICE

    def _pool(self, reaching: Joined) -> _Made:
        """A choice among many is made in stages, or a row of IFs would each read all before."""
        if id(reaching) not in self._pooled:
            steps: dict[Step, None] = {}
            earlier: dict[_Made, None] = {}
            for way in reaching.ways():
                if is_many(way) and isinstance(way, Joined):
                    earlier[self._pool(way)] = None
                else:
                    steps.update((self._steps[each], None) for each in way if each in self._steps)
            table = self._choice(list(steps), list(earlier), True, len(earlier))
            guard = next(filter(None, reversed(self.places)), None)
            self._pooled[id(reaching)] = reaching, _Made(table, guard)
        return self._pooled[id(reaching)][1]

    def _choice(
        self, steps: list[Step], earlier: list[_Made], has_rivals: bool, others: int = 0
    ) -> Table | None:
        """`others` counts the values that no step here gives, such as a parameter's."""
        guards = [*(step.guard for step in steps), *(each.guard for each in earlier)]
        causes = self._causes(list(filter(None, guards)), has_rivals)
        carried_by = self._carriers(steps, others) if has_rivals else []
        tables = [each.table for each in earlier if each.table]
        if not (causes or carried_by) and len(tables) < 2:
            return tables[0] if tables else None
        key = (*steps, None, *causes, None, *carried_by, *tables)
        if key not in self._chosen:
            table = self._chosen[key] = variable_table(self.context.origin.private(_CHOICE))
            arms = summed([*map(_tally_of, steps), *[BARE] * others])
            choice = Choice(table, self.context.statement, arms, causes, carried_by, tables)
            self.decisions.choices.append(choice)
        return self._chosen[key]

    def _inside(self, guard: Guard) -> int:
        """What the current step is inside, in the code that the guard belongs to."""
        return next((it.inside for it in self.places if it and it.causes is guard.causes), 0)

    def _causes(self, guards: list[Guard], has_rivals: bool) -> list[Guard]:
        """The tests and loops around the assignments, and not around the read.

        One that has no rival is seen whatever its tests say, but from some turn of a loop.
        """
        causes: list[Guard] = []
        for body in {id(each.causes): each for each in guards}.values():
            seen, pending = self._inside(body), 0
            for guard in guards:
                pending |= guard.inside if guard.causes is body.causes else 0
            if not has_rivals:
                pending = sum(each.bit for each in _among(body, pending & ~seen) if each.is_loop)
            while pending := pending & ~seen:
                seen |= pending
                for cause in list(_among(body, pending)):
                    causes += [cause] if cause.tests or cause.attempts else []
                    pending |= cause.implies
        return causes

    def _carriers(self, steps: list[Step], others: int) -> list[Guard]:
        """The loops around the read in which a turn may leave the value as the last one left it."""
        place = self.places[0] if self.places else None
        if place is None:
            return []
        inside, everywhere = 0, 0 if others else -1
        for step in steps:
            bits = step.guard.inside if step.guard and step.guard.causes is place.causes else 0
            everywhere &= bits
            if not _belongs_to_fetch(step):
                inside |= bits
        return [
            each for each in place.loops if each.bit & inside & ~everywhere and _has_query(each)
        ]

    # The end

    def give_ending(self, table: Table) -> None:
        if self.ending and self.ending.parents:
            statement = self.context.statement
            ending = self.decisions.local_of(self.ending, statement)
            self.decisions.gathered({passing_on(ending)}, statement, table)

    def _add_drivers(self, mapping: Mapping, guard: Guard) -> None:
        """What the queries of the loops around a write decide of it, beyond their filters."""
        loops = list(filter(_has_query, guard.loops))
        if not loops or mapping.control is None:
            return
        read = mapping.tables() - {mapping.target}
        for loop in loops:
            if mapping.updates:  # Of two updates of a row, the later holds.
                decide(mapping.control, self.decisions.order_of(loop))
            if not any(table.is_variable for table in read):
                tables = self.decisions.tables_of(loop)
                mapping.control |= {each for each in tables if each.source not in read}

    def finish(self) -> None:
        decisions, found = self.decisions, self.found
        if self.context.origin.is_survey or self.context.is_void:
            return
        for mapping, guard in self._guarded:
            self._add_drivers(mapping, guard)
        for call in self._calls:
            filters = call.control.union(*(each.filters for each in _outward(call.scope)))
            self.link(call.number, call.routine, call.entry, filters)
        own = found.mappings[self._first_mapping :]
        found.mappings += decisions.written(own)
        for mapping in own if self.fired_by else ():
            self._add_trigger_table(mapping)

    def _add_trigger_table(self, mapping: Mapping) -> None:
        """A trigger that writes nothing of the changed row still writes once for each change."""
        if mapping.control is None or any(it.source is not self.entry for it in mapping.control):
            return
        tables = mapping.tables()
        if tables.isdisjoint(self.fired_by) and not any(each.is_variable for each in tables):
            mapping.control |= {Filter(table, BARE) for table in self.fired_by}


def _is_governed(step: Step) -> bool:
    """Not so a definition, or an assignment to a trigger's row, which is a matter of choice."""
    if isinstance(step.action, Run):
        return not (step.action.into and isinstance(step.action.query, Select))
    return not isinstance(step.action, (Routine, Package, Attach, Alter))


def _read(choice: Table | None) -> Value:
    return {choice.column(ALL): DIRECT} if choice else {}


def _among(body: Guard, bits: int) -> Iterator[Guard]:
    while bits:
        lowest = bits & -bits
        yield body.causes[lowest.bit_length() - 1]
        bits ^= lowest


def _outward(scope: Scope | None) -> Iterable[Scope]:
    while scope is not None:
        yield scope
        scope = scope.parent


def _tally_of(step: Step) -> Tally:
    """What the step's value would add to a CASE, as one of its arms."""
    match step.action:
        case Run(Select([Item(_, value)], ())) | Return(Select([Item(_, value)], ())):
            return value.tally
        case Declare():
            return Tally()
    return BARE


def _belongs_to_fetch(step: Step) -> bool:
    """Is it a FETCH, or the handler that runs when one finds no row?"""
    handled = step.guard.tests if step.guard and not step.guard.is_loop else []
    return any(isinstance(it.action, Run) and it.action.fetches for it in [step, *handled])


def _has_query(loop: Guard) -> bool:
    return any(isinstance(test.action, Run) for test in loop.tests)
