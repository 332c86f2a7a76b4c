"""Resolve the body of a routine, between its parameters and its results."""

import re

from dwlineage.catalog.names import exact_mention, fingerprint, plain
from dwlineage.model import (
    Change,
    Create,
    Declare,
    Dynamic,
    Empty,
    Name,
    Package,
    Parameter,
    Return,
    Routine,
    Run,
    Several,
    Statement,
    Step,
    TableName,
    Trait,
    With,
)
from dwlineage.parse.guards import place_guards_again
from dwlineage.parse.outcomes import call_of
from dwlineage.parse.walking import steps_in
from dwlineage.records import ALL, Firing, Formal, Key, Layout, OutputFields, Signature, Unknown
from dwlineage.resolve.actor import Actor
from dwlineage.resolve.calls import (
    ANYWHERE,
    default_table,
    output_table,
    parameter_table,
    result_table,
    status_table,
)
from dwlineage.resolve.context import Context
from dwlineage.resolve.control import entry_table, raising_table
from dwlineage.resolve.flow import Assignment, Environment, joined
from dwlineage.resolve.mappings import Column, Mapping, Structured, decide, variable_table
from dwlineage.resolve.ports import write_port
from dwlineage.resolve.relations import ORDER, Field, Open, Rows, Stored, as_value, everything_in
from dwlineage.resolve.results import keep_result
from dwlineage.resolve.scope import Scope
from dwlineage.resolve.shared import is_in_package
from dwlineage.resolve.signatures import signatures_of
from dwlineage.resolve.structures import fields_of, has_fields, typed
from dwlineage.resolve.triggers import constants_of, dropping_table, firing
from dwlineage.resolve.writes import layout_of

_RETURNS_TRIGGER = re.compile(r"returns\s+trigger")


def define(definition: Routine | Package, outer: Actor) -> None:
    if isinstance(definition, Package):
        _define_package(definition, outer)
    else:
        _define_routine(definition, outer)


def _key(name: Name, outer: Context) -> Key:
    if outer.enclosing and not outer.in_dynamic_sql and outer.dialect.syntax.nested_routines:
        owner = outer.enclosing[-1]
        return owner._replace(name=f"{owner.name}.{plain(name[-1])}")
    key = outer.home(name)
    return key._replace(name=plain(key.name))


def _define_package(package: Package, outer: Actor) -> None:
    key = _key(package.name, outer.context)
    context = outer.context.inside(key)
    context.is_package = True
    outer.found.routines[key] = "package", context.statement
    package.body.shares = package.body.declares
    actor = Actor(context, outer.namespace, outer.found, define, outer)
    actor.flow.run([package.body], {})
    actor.control.finish()


def _define_routine(routine: Routine, outer: Actor) -> None:
    origin, statement = outer.context.origin, outer.context.statement
    name = routine.name
    if routine.trigger_table and len(name) == 1:
        name = (*routine.trigger_table[:-1], *name)
    key = _key(name, outer.context)
    outer.found.routines[key] = "routine", statement
    if not routine.readable:
        outer.found.unread_routines.add(statement)
    outer.behaviours.intercept(routine.trigger_table, routine.instead_of)
    if routine.trigger_table:
        changed = outer.context.mention(routine.trigger_table)
        outer.found.declarations.firings.append(Firing(changed, exact_mention(key), routine.events))
    place = "" if outer.context.in_dynamic_sql else f"{statement.file}:{statement.line}"
    holds, clash = origin.catalog.routine_rival(key, routine.overload, place, origin.name)
    holds |= statement.is_variant and not clash
    if clash:
        statement.remark(f"{key.schema}.{key.name} is defined again at {clash}, which wins")
    for trigger in origin.catalog.triggers(key) or [None]:
        table, aliases = (
            (trigger.table, trigger.row_aliases) if trigger else (None, routine.row_aliases)
        )
        actor = RoutineActor(routine, key, outer)
        actor.context.is_void |= not holds
        row = None
        if trigger and table:
            defined = outer.namespace.defined(table)
            row = Stored([defined or outer.namespace.deduced(table, statement)], {})
            actor.variables.constants = constants_of(trigger, row.tables[0])
        elif routine.trigger_table:
            row = Stored(actor.names.tables(routine.trigger_table), {})
        is_trigger = _RETURNS_TRIGGER.search(statement.sql.lower().replace('"', ""))
        actor.variables.rows = dict.fromkeys(aliases or (("new", "old") if is_trigger else ()), row)
        actor.control.fired_by = row.tables if row else []
        actor.resolve(statement, table.name[-1] if table else None)
        result, records = actor.result, tuple(actor.records)
    if origin.is_survey:
        parameters = tuple(_formal(each, routine) for each in routine.parameters)
        steps = list(steps_in([routine.body]))
        text = fingerprint(step.statement.sql.split() for step in steps)
        is_pure = routine.is_function and outer.context.dialect.meaning.functions_only_read
        outer.found.declarations.routines.append(
            Signature(
                key,
                routine.overload,
                parameters,
                result,
                records,
                routine.returns_rows,
                routine.readable,
                place,
                text,
                writes=not is_pure and any(map(_may_write, steps)),
                is_function=routine.is_function,
                raises=bool(routine.ending and routine.ending.parents),
                drops_rows=any(step.guard and _returns_null(step) for step in steps),
                has_fields=actor.gives_fields,
                spliced=tuple(sorted(actor.driving.spliced)),
                texts=actor.driving.results() if routine.is_function else (),
                query=actor.driving.result_query() if routine.is_function else "",
            )
        )


def _may_write(step: Step) -> bool:
    action = step.action
    query = action.query if isinstance(action, (Run, Return, Create)) else None
    if isinstance(query, With):
        parts = [query.query, *(each.query for each in query.ctes)]
        return any(isinstance(each, (Change, Several)) for each in parts)
    is_filled = isinstance(action, Create) and query is not None
    is_emptied = isinstance(action, Empty) and not action.drops
    return is_filled or is_emptied or isinstance(query, (Change, Several, Dynamic))


def _returns_null(step: Step) -> bool:
    return isinstance(step.action, Return) and step.statement.sql.lower().split()[1:] == ["null"]


def _is_zero(entry: Field | Open) -> bool:
    return isinstance(entry, Field) and bool(entry.expression and entry.expression.literal == "0")


def _formal(parameter: Parameter, routine: Routine) -> Formal:
    return Formal(
        parameter.name,
        parameter.takes,
        parameter.gives,
        parameter.optional,
        parameter.data_type if routine.overload else "",
        parameter.is_variadic,
        parameter.computed_default is not None,
    )


class RoutineActor(Actor):
    def __init__(self, routine: Routine, key: Key, outer: Actor) -> None:
        context = outer.context.inside(key)
        super().__init__(context, outer.namespace, outer.found, define, outer)
        self.routine, self.key = routine, key
        context.identity = f"{context.name}({routine.overload})"
        context.path = routine.path or context.path
        is_nested = outer.context.key and not context.in_dynamic_sql
        context.variables_first, context.is_function = routine.variables_first, routine.is_function
        self.variables.shared.in_trigger = bool(routine.trigger_table)
        seen = outer.flow.environment if is_nested else {}
        self._sees = {key: each for key, each in seen.items() if not is_in_package(key)}
        self._outputs = (
            [plain(each.name) for each in routine.parameters if each.gives]
            if self.context.dialect.syntax.outputs_are_result
            else []
        )
        self._outputs += [plain(each) for each in routine.result if isinstance(each, str)]
        self.result: Layout = tuple(self._outputs) or tuple(
            Unknown(self.context.mention(each.name))
            for each in routine.result
            if isinstance(each, TableName)
        )
        self.records: list[OutputFields] = []
        self.gives_fields = False
        self._is_declared = bool(self._outputs)
        self._called_as = context.identity
        self._returns: dict[Step, Mapping] = {}  # those of which one gives the result

    def resolve(self, header: Statement, trigger_table: str | None = None) -> None:
        routine, control = self.routine, self.control
        if trigger_table:
            self._called_as = firing(self.context.identity, trigger_table)
        if (signature := self._signature()) and signature.is_decided:
            control.entry = entry_table(self._called_as)
        if raising := set(filter(self._calls_raiser, steps_in([routine.body]))):
            place_guards_again(routine, raising)
        control.ending = routine.ending
        self._compute_defaults()
        start = self._start_environment()
        start |= self.variables.shared_at_start(routine.body)
        end = joined([self.flow.run([routine.body], start), *self.flow.returns]) or start
        self.context.statement, self.flow.environment = header, end
        control.places.append(routine.ending)
        self._choose_result()
        self.context.step = Step(header, None, self.context.dialect.name)
        for position, parameter in enumerate(routine.parameters):
            if parameter.gives:
                value = self.variables.value((parameter.name or f"${position + 1}",)) or {}
                output = output_table(self.context.identity, position)
                self.found.results[output] = self.key
                self.variables.pour(output, Rows([Field(parameter.name, value)]))
                if isinstance(value, Structured) and value.shape.is_ordered:
                    self.records.append(OutputFields(position, value.shape.names))
        if routine.result_table:
            result = self.references.relation((routine.result_table,), Scope(None))
            self._returned(Rows(result.fields()))
        elif self._outputs:
            self.give(None)
        self.recorder.note_reads()
        if signature and signature.raises:
            control.give_ending(raising_table(self.context.identity))
        self.finish()

    def _calls_raiser(self, step: Step) -> bool:
        call = call_of(step)
        return bool(call and any(each.raises for each, _ in signatures_of(call, self.context)))

    def _compute_defaults(self) -> None:
        """A call that leaves a parameter out takes its argument from here."""
        for position, parameter in enumerate(self.routine.parameters):
            if parameter.computed_default:
                rows = self.values.argument(parameter.computed_default, Scope(None))
                self.variables.pour(default_table(self.context.identity, position), rows)

    def _start_environment(self) -> Environment:
        routine = self.routine
        environment = dict(self._sees)
        for name in () if routine.queries_are_results else self._outputs:
            environment[name] = (Assignment(name, variable_table(""), is_filled=True, formulas={}),)
            environment[name][0].table.lay_out(())
        for position, parameter in enumerate(routine.parameters):
            name = plain(parameter.name) or f"${position + 1}"
            table = parameter_table(self.context.identity, position)
            if (
                parameter.takes
                or not routine.queries_are_results
                or not self.context.dialect.syntax.outputs_are_result
            ):
                environment[name] = (Assignment(name, table, is_parameter=True),)
            declared = Declare(name, parameter.row_type, (), parameter.is_text, parameter.data_type)
            self.variables.declared[name] = declared
            self.variables.visibility.declare_parameter(position, declared)
            if isinstance(parameter.default, str):
                self.variables.defaults[name] = parameter.default
        if routine.result_table:
            self.temporaries.make(routine.result_table).lay_out(self._outputs)
        return environment

    def _choose_result(self) -> None:
        """The tests that decide which RETURN gives the result are among its sources."""
        if tests := self.control.choosing(list(self._returns)):
            target = result_table(self.context.identity)
            assigned = (each for mapping in self._returns.values() for each in mapping.assignments)
            mapping = self.writer.mapping(target, set())
            mapping.traits = Trait.DECIDES
            for key in dict.fromkeys(
                it.target.key for it in assigned if isinstance(it.target, Column)
            ):
                mapping.assign(target.column(key), tests)

    def _drop_row(self) -> None:
        """A trigger's function returns NULL, or a rule runs instead of the change."""
        control = self.control
        if self.routine.replaces_change:
            for table in self.names.tables(self.routine.trigger_table):
                control.drop_rows(table, control.filters())
        elif control.is_guarded and _returns_null(self.context.step):
            control.drop_rows(dropping_table(self._called_as), control.filters())

    def _replace_row(self, rows: Rows | None) -> None:
        """A trigger's function returns another record than NEW or OLD."""
        only = rows.entries[0] if rows and len(rows.entries) == 1 else None
        if not (rows and isinstance(only, Field) and isinstance(only.value, Structured)):
            return
        returned = only.expression.copied if only.expression else ()
        if not returned or self.variables.visibility.unaliased(returned)[0] not in ("new", "old"):
            self.variables.assign(self.context.step, ("new",), rows)

    def give(self, rows: Rows | None) -> None:
        if self.variables.rows:
            self._drop_row()
            self._replace_row(rows)
            return
        if self.context.dialect.meaning.returns_status and self.routine.queries_are_results:
            self._give_status(rows)
            return
        if rows is None:
            self._returned(
                Rows([Field(name, self.variables.value((name,)) or {}) for name in self._outputs])
            )
            return
        self._returned(rows)

    def _give_status(self, rows: Rows | None) -> None:
        """It is 0 unless a RETURN says otherwise, so the tests around the others decide it."""
        if rows is None or any(_is_zero(each) for each in rows.entries):
            return
        rows = rows if self.context.step.follows_error else self.control.chosen(rows)
        if rows.filters or everything_in(rows.entries):
            self.variables.pour(status_table(self.context.identity), rows)

    def show(self, rows: Rows) -> None:
        if self.routine.queries_are_results:
            self._returned(rows)

    def _returned(self, rows: Rows) -> None:
        if not rows.entries:
            return
        value = as_value(rows.entries)
        is_one = len(rows.entries) == 1 and isinstance(value, Structured)
        if self.context.origin.is_survey:
            self.gives_fields |= has_fields(value) and (is_one or not self.routine.returns_rows)
            if is_one and has_fields(value) and self.routine.returns_rows:
                rows = Rows(fields_of(value))
            if not self._is_declared and (
                len(rows.entries) > 1 or self.routine.returns_rows or not self.result
            ):
                # RETURNS SETOF t names the columns, if t turns out to be a table.
                self.result = self.result or layout_of(rows.entries)
            return
        target = result_table(self.context.identity)
        self.found.results[target] = self.key
        is_procedure = self.routine.queries_are_results and not self.routine.is_function
        if self.routine.returns_rows or is_procedure:
            keep_result(self.writer, self.key, rows, tuple(self._outputs))
        mapping = self.writer.mapping(target, set(rows.filters))
        if rows.order and self.routine.returns_rows:
            mapping.assign(target.column(ORDER), rows.order)
        elif rows.order and self.routine.is_function:
            decide(mapping.filters, rows.order)  # Only the first row is the result.
        step = self.context.step
        if self.routine.returns_rows or not isinstance(step.action, Return):
            mapping.control = self.control.filters() if step.action else None
        elif step.action.query:
            self._returns[step] = mapping
        signature = self._signature()
        if signature and signature.has_fields and not signature.gives_row:
            write_port(mapping, value)
            return
        names = tuple(map(plain, self.variables.types.of_result(signature))) if signature else ()
        if is_one and len(names) > 1:
            rows = Rows(fields_of(typed(value, names)))
        by_position = not rows.opens() and len(names) in (len(rows.entries), 0)
        for position, each in enumerate(rows.entries):
            column = target.column(str(position) if by_position else ANYWHERE)
            mapping.assign(column, everything_in([each]), getattr(each, "expression", None))
            if by_position:
                mapping.assign(target.column(ALL), everything_in([each]))

    def _signature(self) -> Signature | None:
        """As its callers see it."""
        signatures = self.context.catalog.routines(exact_mention(self.key), ())
        return next((each for each in signatures if each.overload == self.routine.overload), None)
