"""Resolve the body of a routine, between its parameters and its results."""

from __future__ import annotations

from dwlineage.catalog.facts import Key, Layout, Signature, routine_actor
from dwlineage.catalog.names import exact_mention, fingerprint, plain
from dwlineage.model import Declare, Package, Routine, Statement, TableName
from dwlineage.parse.pieces import steps_in
from dwlineage.resolve.actor import Actor
from dwlineage.resolve.calls import ANYWHERE, output_table, parameter_table, result_table
from dwlineage.resolve.flow import Assignment, Environment, joined
from dwlineage.resolve.mappings import ALL
from dwlineage.resolve.relations import Field, Rows, Stored, everything_in
from dwlineage.resolve.variables import variable_table
from dwlineage.resolve.writes import layout_of


def _key(name: tuple[str, ...], outer: Actor) -> Key:
    if outer.enclosing and not outer.in_dynamic_sql and outer.dialect.family == "oracle":
        database, schema, owner = outer.enclosing[-1]
        return database, schema, f"{owner}.{plain(name[-1])}"
    database, schema, last = outer.namespace.home_key(outer.mention(name, home_only=True))
    return database, schema, plain(last)


def _inside(actor: Actor, outer: Actor, key: Key) -> None:
    actor.key, actor.name, actor.is_void = key, routine_actor(key), outer.is_void
    actor.identity = actor.name
    actor.database, actor.own_schema = key[0], key[1]
    actor.enclosing = (*outer.enclosing, key)


def define_package(package: Package, outer: Actor) -> None:
    actor = Actor(outer.unit, outer)
    key = _key(package.name, outer)
    _inside(actor, outer, key)
    actor.is_package = True
    outer.unit.routines[key] = "package", outer.statement
    package.body.shares = package.body.declares
    actor.flow.run([package.body], {})


def define_routine(routine: Routine, outer: Actor) -> None:
    unit, statement = outer.unit, outer.statement
    name = routine.name
    if routine.trigger_table and len(name) == 1:
        name = (*routine.trigger_table[:-1], *name)
    key = _key(name, outer)
    unit.routines[key] = "routine", statement
    place = "" if outer.in_dynamic_sql else f"{statement.file}:{statement.line}"
    holds, clash = outer.catalog.routine_rival(key, routine.overload, place, unit.name)
    if clash:
        statement.remark(f"{key[1]}.{key[2]} is defined again at {clash}, which holds")
    triggers = outer.catalog.triggers(key)
    for table, aliases in triggers or [(None, routine.row_aliases)]:
        actor = RoutineActor(routine, key, outer)
        actor.is_void |= not holds
        row = None
        if table:
            row = Stored(
                [
                    actor.namespace.defined(table)
                    or actor.namespace.deduced(table, table[2][0], statement)
                ],
                {},
            )
        elif routine.trigger_table:
            row = Stored(actor.tables(routine.trigger_table), {})
        is_trigger = "returns trigger" in " ".join(statement.sql.lower().replace('"', "").split())
        actor.variables.rows = dict.fromkeys(aliases or (("new", "old") if is_trigger else ()), row)
        actor.resolve(statement)
        result, records = actor.result, tuple(actor.records.items())
    if unit.is_survey:
        parameters = tuple(
            (each.name, each.takes, each.gives, each.optional) for each in routine.parameters
        )
        text = fingerprint(step.statement.sql.split() for step in steps_in([routine.body]))
        unit.declarations.routines.append(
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
            )
        )


class RoutineActor(Actor):
    def __init__(self, routine: Routine, key: Key, outer: Actor) -> None:
        super().__init__(outer.unit, outer)
        _inside(self, outer, key)
        self.routine = routine
        self.identity = f"{self.name}({routine.overload})"
        self.path = routine.path or self.path
        self._sees = outer.flow.environment if outer.key and not outer.in_dynamic_sql else {}
        self._outputs = (
            [plain(each.name) for each in routine.parameters if each.gives]
            if self.dialect.family == "postgres"
            else []
        )
        self._outputs += [plain(each) for each in routine.result if isinstance(each, str)]
        self.result: Layout = tuple(self._outputs) or tuple(
            (self.mention(each.name), ()) for each in routine.result if isinstance(each, TableName)
        )
        self.records: dict[int, tuple[str, ...]] = {}
        self._is_declared = bool(self._outputs)

    def resolve(self, header: Statement) -> None:
        routine = self.routine
        start = self._start_environment()
        end = joined([self.flow.run([routine.body], start), *self.flow.returns]) or start
        self.statement, self.flow.environment = header, end
        for position, parameter in enumerate(routine.parameters):
            if parameter.gives:
                fields = self.variables.fields((parameter.name,)) or []
                output = output_table(self.identity, position)
                self.unit.results[output] = self.enclosing[-1]
                self.variables.pour(output, Rows(fields))
                if len(fields) > 1 and not Rows(fields).opens():
                    self.records[position] = tuple(
                        plain(each.name) for each in fields if isinstance(each, Field)
                    )
        if routine.result_table:
            self._returned(Rows(self.relation((routine.result_table,)).fields()))
        elif self._outputs:
            self.give(None)
        self.note_reads()
        self.unit.finish_actor(self)

    def _start_environment(self) -> Environment:
        routine = self.routine
        environment = dict(self._sees)
        for name in () if routine.queries_are_results else self._outputs:
            environment[name] = (Assignment(name, variable_table(""), is_filled=True, formulas={}),)
            environment[name][0].table.lay_out(())
        for position, parameter in enumerate(routine.parameters):
            name = plain(parameter.name) or f"${position + 1}"
            table = parameter_table(self.identity, position)
            if (
                parameter.takes
                or not routine.queries_are_results
                or self.dialect.family != "postgres"
            ):
                environment[name] = environment[f"${position + 1}"] = (
                    Assignment(name, table, is_parameter=True),
                )
            self.variables.declared[name] = Declare(
                name, parameter.row_type, is_text=parameter.is_text
            )
            if isinstance(parameter.default, str):
                self.defaults[name] = parameter.default
        if routine.result_table:
            self.temporaries.make(routine.result_table).lay_out(self._outputs)
        return environment

    def give(self, rows: Rows | None) -> None:
        if self.variables.rows or (
            self.dialect.family == "tsql" and self.routine.queries_are_results
        ):
            return  # A trigger's row, or a procedure's status.
        if rows is None:
            self._returned(
                Rows([Field(name, self.variables.value((name,)) or {}) for name in self._outputs])
            )
            return
        only = rows.entries[0] if len(rows.entries) == 1 else None
        if isinstance(only, Field) and (record := self.variables.record(only.expression)):
            rows = Rows(record, rows.filters)
        self._returned(rows)

    def show(self, rows: Rows) -> None:
        if self.routine.queries_are_results:
            self._returned(rows)

    def _returned(self, rows: Rows) -> None:
        if not rows.entries:
            return
        if self.unit.is_survey:
            if not self._is_declared and (
                len(rows.entries) > 1 or self.routine.returns_rows or not self.result
            ):
                # RETURNS SETOF t names the columns, if t turns out to be a table.
                self.result = self.result or layout_of(rows.entries)
            return
        target = result_table(self.identity)
        self.unit.results[target] = self.enclosing[-1]
        mapping = self.writer.mapping(target, rows.filters)
        by_position = not rows.opens() and self._width() in (len(rows.entries), None)
        for position, each in enumerate(rows.entries):
            column = target.column(str(position) if by_position else ANYWHERE)
            mapping.assignments.append(
                (column, everything_in([each]), getattr(each, "expression", None))
            )
            if by_position:
                mapping.assignments.append((target.column(ALL), everything_in([each]), None))

    def _width(self) -> int | None:
        for signature in self.catalog.routines(exact_mention(self.enclosing[-1]), ()):
            if signature.overload == self.routine.overload and all(
                isinstance(each, str) for each in signature.result
            ):
                return len(signature.result) or None
        return None
