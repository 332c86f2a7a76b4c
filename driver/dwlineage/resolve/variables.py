"""Reading and assigning variables. Each assignment is a local table; a scalar has one column."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dwlineage.catalog.facts import NEVER_KNOWN, PackageVariable
from dwlineage.catalog.names import plain
from dwlineage.model import (
    Block,
    Declare,
    Expression,
    Formula,
    Name,
    Run,
    Select,
    Star,
    Step,
    Variable,
    Write,
    type_name,
)
from dwlineage.resolve.flow import Assignment, Environment
from dwlineage.resolve.folding import formulas_of
from dwlineage.resolve.mappings import ALL, DIRECT, Table, Value, united
from dwlineage.resolve.relations import Field, Fields, Open, Rows, Stored, spread, union_of

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor

NO_RECORD = "?"  # the part of a parameter or shared variable that came from a plain value


def variable_table(identity: str) -> Table:
    table = Table(None, (NEVER_KNOWN,), identity=identity)
    table.is_variable = True
    return table


class Variables:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.rows: dict[str, Stored | None] = {}  # a trigger's NEW and OLD
        self.shared: dict[str, Assignment] = {}  # of packages and enclosing routines
        self.declared: dict[str, Declare] = {}
        self.carried: dict[str, Value] = {}  # what this statement's queries assign row by row
        self._by_step: dict[tuple[Step, Name], Assignment] = {}

    def reaching(
        self, name: Name, environment: Environment | None = None
    ) -> tuple[tuple[Assignment, ...], Name] | None:
        """The assignments that reach a variable, and the fields that the name goes on to."""
        environment = self.actor.flow.environment if environment is None else environment
        head = plain(name[0])
        spellings = [head]
        if head.startswith("${"):
            spellings = (
                [sigil + head[2:-1] for sigil in (":", "@", "$")]
                if self.actor.in_dynamic_sql
                else []
            )
        elif head.startswith(":"):
            spellings.append(head[1:])
        for spelling in spellings:
            if spelling in self.shared:
                return (self.shared[spelling],), name[1:]
            if spelling in environment:
                return environment[spelling], name[1:]
        if in_package := self._in_package(name):
            return in_package
        # A parameter may be qualified by its routine's name, a variable by its block's label.
        return (
            (environment[name[1]], name[2:]) if len(name) > 1 and name[1] in environment else None
        )

    def _in_package(self, name: Name) -> tuple[tuple[Assignment, ...], Name] | None:
        actor = self.actor
        if actor.dialect.family != "oracle":
            return None
        options: list[tuple[Name, int]] = [
            ((key[1], f"{key[2]}.{name[0]}"), 1) for key in actor.enclosing[:1]
        ]
        options += [
            ((*name[: length - 2], ".".join(name[length - 2 : length])), length)
            for length in (2, 3)
            if len(name) >= length
        ]
        for written, length in options:
            if key := actor.catalog.package_variable(actor.mention(written)):
                return (actor.unit.shared_variable(".".join(key)),), name[length:]
        return None

    def _row(self, name: Name) -> Stored | None:
        row = self.rows[name[0].lstrip(":")]
        if row is None:
            self.actor.doubt(
                f"no trigger uses this routine, so the table of {name[0].upper()} is not known"
            )
        return row and Stored(row.tables, self.actor.reads)

    def value(self, name: Name) -> Value | None:
        if name[0] in self.carried:
            return self.carried[name[0]]
        if name[0].lstrip(":") in self.rows:
            row = self._row(name)
            return (
                self.actor.queries.references.column_of(row, name[1] if name[1:] else ALL) or {}
                if row
                else {}
            )
        found = self.reaching(name)
        if found is None:
            return None
        reaching, members = found
        member = plain(members[0]) if members else None
        arms = self.actor.flow.arms
        for last in reaching if member else ():
            if (
                last.member == member
                and not last.adds
                and last.is_filled
                and arms[: len(last.arms)] == last.arms
            ):
                reaching = reaching[
                    reaching.index(last) :
                ]  # It has replaced the record's own field.
        return united(
            [
                _held(each, member)
                for each in reaching
                if None in (member, each.member) or member == each.member
            ]
        )

    def fields(self, name: Name) -> Fields | None:
        if name[0].lstrip(":") in self.rows:
            row = self._row(name)
            return row.fields() if row else []
        found = self.reaching(name)
        if found is None:
            return None
        reaching = [each for each in found[0] if each.formulas != {}]
        whole = [each.table for each in reaching if each.member is None]
        names = self._declared_fields(found[0][0].name)
        if not names and len(whole) > 1 and len({len(table.layout) for table in whole}) == 1:
            arms = [
                Rows(Stored([table], {}).fields()) for table in whole
            ]  # a cursor opened two ways
            return union_of(arms, by_name=False)
        layout = names or (
            whole[-1].layout
            if whole
            else tuple(dict.fromkeys(each.member for each in reaching if each.member))
        )
        return [
            Field(entry, self.value((*name, entry)) or {})
            if isinstance(entry, str)
            else Open(tuple(whole), entry, {})
            for entry in layout
        ]

    def record(self, expression: Expression | None) -> Fields | None:
        """The fields, if the expression is just a variable that has several."""
        name = expression.bare_name if expression else ""
        if name.startswith("@") and (table := self.actor.temporaries.own((name,))):
            return Stored([table], {}).fields()
        fields = self.fields((name,)) if name else None
        return fields if fields and len(fields) > 1 else None

    def _declared_fields(self, name: str) -> tuple[str, ...]:
        declared = self.declared.get(name)
        if declared is None or not declared.row_type:
            return declared.fields if declared else ()
        return self.fields_of_type(declared.row_type)

    def fields_of_type(self, name: Name) -> tuple[str, ...]:
        """A table is a type too, except in T-SQL."""
        actor = self.actor
        for spelling in (type_name(name), name)[: 1 if actor.dialect.family == "tsql" else 2]:
            table = actor.namespace.defined(actor.mention(spelling))
            if table and not table.is_open:
                return tuple(table.named)
        return ()

    def declare(self, declared: Declare) -> None:
        name = plain(declared.name)
        self.declared[name] = declared
        if name[0] == "@" and (columns := self._declared_fields(name)):
            self.actor.temporaries.make(name).lay_out(columns)

    # Assigning

    def enter(self, block: Block) -> None:
        actor = self.actor
        for name in block.shares:
            owner = actor.enclosing[-1] if actor.enclosing else ("", "", "\0".join(actor.unit.name))
            self.shared[name] = actor.unit.shared_variable(f"{'.'.join(owner)}.{name}")
            if actor.is_package:
                actor.unit.declarations.variables.append(PackageVariable(owner, name))

    def assignments_of(self, step: Step) -> list[Assignment]:
        action = step.action
        if isinstance(action, Declare):
            declared = self._assignment(step, (action.name,))
            if declared:
                declared.formulas, declared.is_filled = {}, True
                declared.table.lay_out(())
            return [declared] if declared else []
        if not isinstance(action, Run):
            return []
        names = (*action.into, *self.actor.calls.outputs(action.query))
        return [found for name in names if (found := self._assignment(step, name))]

    def _assignment(self, step: Step, name: Name) -> Assignment | None:
        """None for what is no variable of this routine's own."""
        key = plain(name[0]).lstrip(":")
        is_own = key in self.actor.flow.environment or isinstance(step.action, Declare)
        if key in self.rows or key in self.shared or (not is_own and self._in_package(name)):
            return None
        if (step, name) not in self._by_step:
            table = variable_table(self.actor.unit.private(key))
            made = Assignment(
                key,
                table,
                plain(name[1]) if name[1:] else None,
                getattr(step.action, "adds", False),
            )
            self._by_step[step, name] = made
        return self._by_step[step, name]

    def assign_all(self, step: Step, run: Run, rows: Rows) -> None:
        formulas = formulas_of(run.query)
        match run.query:
            case Select([Star(qualifier)], ()):  # FETCH
                named = (each.name for each in rows.entries if isinstance(each, Field))
                formulas = {name: Variable((*qualifier, name)) for name in named} or None
        if len(run.into) == 1:
            self.assign(step, run.into[0], rows, formulas)
            return
        for position, (name, field) in enumerate(
            zip(run.into, spread(rows.entries, len(run.into)), strict=False)
        ):
            formula = dict(list(formulas.items())[position : position + 1]) if formulas else None
            self.assign(step, name, Rows([field], rows.filters), formula)

    def assign(
        self, step: Step, name: Name, rows: Rows, formulas: dict[str, Formula] | None = None
    ) -> None:
        actor = self.actor
        if name[0].lstrip(":") in self.rows:
            for table in row.tables if name[1:] and (row := self._row(name)) else ():
                actor.writer.put(table, Write("update", (name[1:2],)), rows, set(), [])
            return
        assignment = self._assignment(step, name)
        if assignment is None:
            reaching, members = self.reaching(name) or ((), ())
            for shared in reaching:
                self.pour(shared.table, rows, members[0] if members else None)
                is_first = shared.environment is None
                shared.formulas, shared.environment = (
                    formulas if is_first else None,
                    actor.flow.environment,
                )
            return
        names = () if assignment.member else self._declared_fields(assignment.name)
        fits = names and len(rows.entries) == len(names)
        mappings = actor.writer.fill(
            assignment.table, Rows(rows.entries, rows.filters), names if fits else ()
        )
        actor.unit.answer_early_reads(mappings[0])
        assignment.is_filled, assignment.formulas = True, formulas
        assignment.environment, assignment.arms = actor.flow.environment, actor.flow.arms

    def pour(self, table: Table, rows: Rows, member: str | None = None) -> None:
        """Fill a variable whose readers cannot know its shape: they ask for a field, or for all."""
        mapping = self.actor.writer.mapping(table, rows.filters)
        is_record = len(rows.entries) > 1
        for each in rows.entries:
            value = each.value if isinstance(each, Field) else each.everything()
            own_name = plain(each.name) if isinstance(each, Field) else ""
            parts = [member] if member else [own_name] if is_record else [own_name, NO_RECORD]
            keys = dict.fromkeys([ALL, *(part or NO_RECORD for part in parts)])
            mapping.assignments += [(table.column(key), value, None) for key in keys]


def _held(assignment: Assignment, member: str | None) -> Value:
    table = assignment.table
    if assignment.is_parameter:
        return {table.column(key): DIRECT for key in ((member, NO_RECORD) if member else (ALL,))}
    if assignment.member:
        member = None
    if not assignment.is_filled:  # It comes round a loop, and will answer when it is filled.
        return {table.column(member or ALL): DIRECT}
    if member and (table.spelled(member) or table.is_open):
        return {table.column(table.spelled(member) or member): DIRECT}
    if member and len(table.layout) > 1:
        return {}
    return {
        table.column(entry if isinstance(entry, str) else ALL): DIRECT for entry in table.layout
    }
