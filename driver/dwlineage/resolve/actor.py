"""Put together the parts that resolve a script or routine, and hand each step to the right one."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from dwlineage import model
from dwlineage.dialects import DIALECTS
from dwlineage.errors import reason_of
from dwlineage.model import Step
from dwlineage.resolve.behaviours import Behaviours
from dwlineage.resolve.calls import Calls
from dwlineage.resolve.changes import Changes
from dwlineage.resolve.checks import Checks
from dwlineage.resolve.columns import Columns
from dwlineage.resolve.context import Context
from dwlineage.resolve.control import Control
from dwlineage.resolve.ddl import Ddl
from dwlineage.resolve.descriptions import subject_of
from dwlineage.resolve.driving import Driving
from dwlineage.resolve.dynamic import DynamicSql
from dwlineage.resolve.embedded import EmbeddedSql
from dwlineage.resolve.engine import Engine
from dwlineage.resolve.findings import Findings, Recorder
from dwlineage.resolve.flow import Assignment, Flow
from dwlineage.resolve.mappings import Value, blurred, united
from dwlineage.resolve.names import Names
from dwlineage.resolve.namespace import Namespace
from dwlineage.resolve.queries import Queries
from dwlineage.resolve.references import References
from dwlineage.resolve.relations import Rows
from dwlineage.resolve.renames import Renames
from dwlineage.resolve.scope import Scope
from dwlineage.resolve.stages import Stages
from dwlineage.resolve.temporaries import Temporaries
from dwlineage.resolve.triggers import Triggers
from dwlineage.resolve.values import Values
from dwlineage.resolve.variables import Variables
from dwlineage.resolve.writes import Writer


def _sets(step: Step) -> bool:
    """May it write a setting of the session?"""
    settings, sql = DIALECTS[step.dialect].meaning.settings, step.statement.sql.lower()
    return any(each.writer in sql for each in settings)


class Actor:
    """A script. `routines.RoutineActor` adds parameters and results.

    A part knows only those that are made before it. Where code nests, a part calls back: through
    `rows` for a query, through `_result` for a call in an expression, and through the flow for
    the steps of dynamic SQL.
    """

    def __init__(
        self,
        context: Context,
        namespace: Namespace,
        found: Findings,
        define: Callable[[model.Routine | model.Package, Actor], None],
        outer: Actor | None = None,
    ) -> None:
        self.context, self.namespace, self.found, self.define = context, namespace, found, define
        self.flow: Flow = Flow(self._assignments_of, self._visit, self._enter)
        self.recorder = recorder = Recorder(context, found)
        self.temporaries: Temporaries = Temporaries(
            context, self.flow, outer.temporaries if outer else None
        )
        self.names = names = Names(context, namespace, self.temporaries)
        self.columns = columns = Columns(context, recorder)
        self.writer = writer = Writer(context, recorder)
        self.control = control = Control(context, found)
        self.variables: Variables = Variables(context, self.flow, names, columns, writer, control)
        if outer:
            self.variables.inherit(outer.variables)
        self.references = references = References(
            context, names, columns, self.variables, recorder, self._implied
        )
        self.values = values = Values(context, references, self.variables, self.rows, self._result)
        self.queries = Queries(context, references, columns, self.variables, values, self.rows)
        self.behaviours = Behaviours(context, names, recorder, values, writer)
        self.checks = Checks(context, control, self.variables, values, self.behaviours)
        self.engine = Engine(context, names, recorder, writer, self.behaviours)
        self.changes = Changes(
            context,
            names,
            columns,
            recorder,
            references,
            values,
            self.queries,
            writer,
            self.engine,
            self.rows,
        )
        self.driving = Driving(found, names, self.variables)
        self.dynamic = DynamicSql(context, found, self.flow, self.variables, values, self.driving)
        self.calls = Calls(context, recorder, self.variables, values, self.rows, self.driving)
        renames = Renames(context, namespace, found, writer)
        self.ddl = Ddl(
            context, names, recorder, values, writer, renames, self.behaviours, self.rows
        )

    @cached_property
    def stages(self) -> Stages:
        context, recorder = self.context, self.recorder
        sql = EmbeddedSql(context, self.flow, self.namespace, recorder, self.variables)
        return Stages(
            context, self.names, self.columns, recorder, self.values, self.writer, self.engine, sql
        )

    # Queries

    def rows(self, query: model.Query, outer: Scope | None) -> Rows:
        if isinstance(query, model.Select):
            return self.queries.selected(query, Scope(outer))
        if isinstance(query, model.With):
            return self.rows(query.query, self.queries.with_ctes(query.ctes, outer))
        if isinstance(query, model.Union):
            return self.queries.union(query, outer)
        if isinstance(query, model.Change):
            return self.changes.change(query, outer)
        if isinstance(query, model.Call):
            return self.calls.rows(query, Scope(outer))
        if isinstance(query, model.Dynamic):
            return self.dynamic.rows(query, Scope(outer))
        for each in query.queries:
            self.rows(each, outer)
            self.recorder.note_reads()
        return Rows([])

    def _result(self, call: model.Call, scope: Scope) -> Value:
        return self.calls.scalar(call, scope)

    def _implied(self, call: model.Call, scope: Scope) -> Value | None:
        return self.calls.implied(call, scope)

    # Steps

    def _enter(self, block: model.Block) -> None:
        self.found.declarations.variables.extend(self.variables.shared.share(block.shares))

    def _assignments_of(self, step: Step) -> list[Assignment]:
        dialect = DIALECTS[step.dialect]
        if dialect is not self.context.dialect:  # A script has started another client.
            self.context.connect(dialect)
        match step.action:
            case model.Declare() as declared:
                made = self.variables.emptied(step, declared)
            case model.Run() as run:
                made = self.variables.assignments_of(step, run)
                self.driving.note_assignments(step, run)
            case _:
                return []
        self.control.note(step, made)
        return made

    def _visit(self, step: Step) -> None:
        context = self.context
        context.step = step
        self.variables.carried.clear()
        was_dynamic = context.in_dynamic_sql
        context.in_dynamic_sql |= self.dynamic.depth > 0
        # Dynamic SQL, and that in a package's step, counts as the statement that runs it.
        if not (context.in_dynamic_sql or context.is_embedded):
            context.statement, context.traits = step.statement, 0
            self.recorder.list_statement()
            self.calls.results.clear()
        elif step.statement.status != "skipped":
            self.found.texts.setdefault(context.statement, []).append(step.statement.sql)
        first_mapping, environment = self.control.enter(step), self.flow.environment
        try:
            self._act(step)
            self.driving.note(step, environment)
        except Exception as error:  # It costs this statement only.
            context.statement.fail(reason_of(error))
        self.control.leave(step, first_mapping)
        if not context.is_embedded:
            self.recorder.note_reads()
        context.in_dynamic_sql = was_dynamic

    def _act(self, step: Step) -> None:
        match step.action:
            case model.Run() as run:
                self._run(step, run)
            case model.Check() as check:
                self.checks.check(step, check)
            case model.Return(query):
                self.give(self.rows(query, None) if query else None)
            case model.Create() as create:
                self.ddl.create(create)
            case model.Alter() as alter:
                self.control.empty(self.ddl.alter(alter))
            case model.Constrain(name, constraints):
                self.behaviours.constrain(name, constraints)
            case model.Describe() as describe:
                self.recorder.describe(subject_of(describe, self.names), describe.text)
            case model.Empty() as empty:
                self.control.empty(self.ddl.empty(empty))
            case model.DropRoutines(names):
                self.ddl.drop_routines(names)
            case model.Declare() as declared:
                self.variables.declare(declared)
                if self.context.is_package and (declared.row_type or declared.fields):
                    self.ddl.create(self.variables.types.of_package(declared))
            case model.Use(database, path, is_new_session):
                if is_new_session:
                    self.context.connect(self.context.dialect)
                self.context.use(database, path)
            case model.CreateSchema() as schema:
                self.ddl.create_schema(schema)
            case model.Synonym() as synonym:
                self.ddl.create_synonym(synonym)
            case model.Attach() as trigger:
                self.ddl.create_trigger(trigger)
                Triggers(self.names, self.recorder, self.checks).attach(trigger)
            case model.Start(path):
                self.calls.start_script(path)
            case model.Routine() | model.Package() as definition:
                self.define(definition, self)
            case model.Staged(stage):
                self.stages.run(stage)

    def _run(self, step: Step, run: model.Run) -> None:
        context = self.context
        if context.origin.is_survey and isinstance(run.query, model.Change) and not _sets(step):
            for name in self.variables.assigned_in(run):
                self.variables.may_be_assigned(name)
            return
        first_mapping = len(self.found.mappings)
        rows = self.rows(run.query, None)
        self.variables.assign_carried(step, run, rows)
        if run.into:
            scope = Scope(None, rows.filters)
            subscripts = united([self.values.value(each, scope) for each in run.subscripts])
            rows = self.checks.ordered(run, rows)
            self.variables.assign_all(step, run, rows, blurred(subscripts))
        elif rows.entries and context.captured is not None:
            if not run.discards or isinstance(run.query, model.Call):
                context.captured.append(rows)
        elif rows.entries and not run.discards:
            self.show(rows)
        self.checks.report(step, run, rows, self.found.mappings[first_mapping:])

    def finish(self) -> None:
        self.control.finish()
        self.found.declarations.temporaries.extend(self.temporaries.declarations())
        names = self.found.local_names.setdefault(self.context.key, set())
        names.update(self.variables.names_known(), self.temporaries.names_made())

    def give(self, rows: Rows | None) -> None:
        """RETURN. A script returns nothing."""

    def show(self, rows: Rows) -> None:
        """A query whose rows go to the caller."""
