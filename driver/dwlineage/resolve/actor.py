"""Resolve the steps of one script or routine, in the order of its control flow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from dwlineage import model
from dwlineage.catalog.facts import Alias, Key, Mention, Trigger
from dwlineage.catalog.names import without_placeholders
from dwlineage.dialects import DIALECTS, Dialect
from dwlineage.errors import reason_of
from dwlineage.model import Name, Statement, Step
from dwlineage.resolve.calls import Calls
from dwlineage.resolve.ddl import Ddl
from dwlineage.resolve.dynamic import DynamicSql
from dwlineage.resolve.flow import Assignment, Flow
from dwlineage.resolve.mappings import Column, Mapping, Table
from dwlineage.resolve.queries import Queries
from dwlineage.resolve.relations import Relation, Rows, Stored
from dwlineage.resolve.stages import Stages
from dwlineage.resolve.temporaries import Temporaries
from dwlineage.resolve.variables import Variables
from dwlineage.resolve.writes import Writer

if TYPE_CHECKING:
    from dwlineage.resolve.unit import Unit

_ONLY_A_HOLE = re.compile(r"(\$\{\w+\})+")


class Actor:
    """A script. `routines.RoutineActor` adds parameters and results."""

    step: Step
    statement: Statement
    dialect: Dialect

    def __init__(self, unit: Unit, outer: Actor | None = None) -> None:
        self.unit, self.catalog, self.namespace = unit, unit.catalog, unit.namespace
        self.outer = outer
        self.name = self.identity = "script " + "\0".join(unit.name)
        self.key: Key | None = None
        self.enclosing: tuple[Key, ...] = outer.enclosing if outer else ()
        self.database: str = outer.database if outer else unit.database
        self.path: tuple[str, ...] = outer.path if outer else ()  # empty: the default
        self.own_schema: str | None = None  # where a routine or view looks before the path
        self.server: str | None = None
        self.is_package = self.is_void = False
        self.traits = 0  # of the queries of this statement so far
        self.defaults: dict[str, str] = {}
        self.reads: dict[Column, None] = {}
        self._written: dict[Table, None] = {}
        self._defining: model.Create | None = None
        self.variables = Variables(self)
        self.flow = Flow(self._assignments_of, self._visit, self.variables.enter)
        self.queries, self.writer, self.calls = Queries(self), Writer(self), Calls(self)
        self.ddl, self.dynamic, self.temporaries = Ddl(self), DynamicSql(self), Temporaries(self)
        self.in_dynamic_sql = self.is_embedded = False
        if outer:
            self.step, self.statement, self.dialect = outer.step, outer.statement, outer.dialect
            self.in_dynamic_sql = outer.in_dynamic_sql
            self.variables.shared |= outer.variables.shared
            self.variables.declared |= outer.variables.declared

    @cached_property
    def stages(self) -> Stages:
        return Stages(self)

    # Steps

    def _assignments_of(self, step: Step) -> list[Assignment]:
        dialect = DIALECTS[step.dialect]
        if dialect is not getattr(self, "dialect", dialect):  # A script has started another client.
            self.database, self.path = self.unit.database, ()
        self.dialect = dialect
        return self.variables.assignments_of(step)

    def _visit(self, step: Step) -> None:
        self.step = step
        self.variables.carried.clear()
        was_dynamic = self.in_dynamic_sql
        self.in_dynamic_sql |= self.dynamic.depth > 0
        # Dynamic SQL, and that in a package's step, counts as the statement that runs it.
        if not (self.in_dynamic_sql or self.is_embedded):
            self.statement = step.statement
            self.unit.list_statement(step, self.key)
            self.calls.results.clear()
            self.traits = 0
        try:
            self._act(step)
        except Exception as error:  # It costs this statement only.
            self.statement.fail(reason_of(error))
        if not self.is_embedded:
            self.note_reads()
        self.in_dynamic_sql = was_dynamic

    def _act(self, step: Step) -> None:
        match step.action:
            case model.Run() as run:
                self._run(step, run)
            case model.Return(query):
                self.give(self.queries.rows(query, None) if query else None)
            case model.Create() as create:
                self.ddl.create(create)
            case model.Alter() as alter:
                self.ddl.alter(alter)
            case model.Empty() as empty:
                self.ddl.empty(empty)
            case model.Declare() as declared:
                self.variables.declare(declared)
            case model.Use(database, path):
                self._use(database, path)
            case model.CreateSchema(name, elements):
                self._create_schema(name, elements)
            case model.Synonym(name, target):
                key = self.namespace.home_key(self.mention(name, home_only=True))
                self.unit.declarations.synonyms.append(Alias(key, self.mention(target)))
            case model.Attach(table, routine, aliases):
                self.unit.declarations.triggers.append(
                    Trigger(self.mention(routine), self.mention(table), aliases)
                )
            case model.Start(path):
                self._start(path)
            case model.Routine() | model.Package() as routine:
                self.unit.define(routine, self)
            case model.Staged(stage):
                self.stages.run(stage)

    def _run(self, step: Step, run: model.Run) -> None:
        if self.unit.is_survey and isinstance(run.query, model.Change):
            return
        rows = self.queries.rows(run.query, None)
        if run.into:
            gives_status = self.dialect.family == "tsql" and isinstance(run.query, model.Call)
            self.variables.assign_all(step, run, Rows([]) if gives_status else rows)
        elif rows.entries and self.dynamic.results is not None:
            if not run.discards or isinstance(run.query, model.Call):
                self.dynamic.results.append(rows)
        elif rows.entries and not run.discards:
            self.show(rows)

    def give(self, rows: Rows | None) -> None:
        """RETURN. A script returns nothing."""

    def show(self, rows: Rows) -> None:
        """A query whose rows go to the caller."""

    def _use(self, database: str | None, path: tuple[str, ...] | None) -> None:
        if database is not None:
            self.database = without_placeholders(database)
        if path is not None:
            self.path = tuple(map(without_placeholders, path))

    def _create_schema(self, name: Name, elements: tuple[model.Create, ...]) -> None:
        database, schema, _ = self.namespace.home_key(self.mention((*name, "")))
        self.unit.schemas[database, schema] = self.statement
        outer = self.path
        self.path = (schema, *self._search_path())
        for element in elements:
            self.ddl.create(element)
            self.note_reads()
        self.path = outer

    def _start(self, path: str) -> None:
        is_included = path in self.unit.files
        found = (path,) if is_included else self.catalog.scripts(path, self.unit.name)
        for script in found or [re.sub(r"^.*\$\{\w+\}/", "", path)]:
            self.note_call(("", "", script), "script", deduced=not found)

    # Names

    def _search_path(self) -> tuple[str, ...]:
        return self.path or self.unit.path or (self.dialect.default_schema,)

    def mention(self, name: Name, home_only: bool = False) -> Mention:
        path = self._search_path()
        if self.server:
            name = (self.server, *("",) * (3 - len(name)), *name)
        if self.own_schema and self.own_schema not in path[:1]:
            is_late = self.dialect.family == "postgres" or (
                home_only and self.dialect.family == "tsql"
            )
            path = (*path, self.own_schema) if is_late else (self.own_schema, *path)
        if self._defining and len(name) == 1 and name == self._defining.name and len(path) > 1:
            path = path[1:]  # CREATE VIEW orders AS SELECT … FROM orders means one further down.
        return name, self.database if self.dialect.has_databases or self.unit.database else "", path

    @contextmanager
    def defining(self, create: model.Create) -> Iterator[None]:
        own_schema, self._defining = self.own_schema, create
        if (
            create.kind == "view"
            and len(create.name) > 1
            and self.dialect.family in ("oracle", "tsql", "snowflake")
        ):
            self.own_schema = without_placeholders(create.name[-2])
        try:
            yield
        finally:
            self.own_schema, self._defining = own_schema, None

    def is_local_name(self, name: Name) -> bool:
        marked = name[-1][:1] in ("#", "@") and self.dialect.family in ("tsql", "postgres")
        return marked or name[-2:-1] == ("pg_temp",) or bool(_ONLY_A_HOLE.fullmatch(name[-1]))

    def tables(self, name: Name) -> list[Table]:
        if own := self.temporaries.own(name):
            return [own]
        if "${" in name[-1] and not self.in_dynamic_sql and self.statement.status != "skipped":
            self.doubt(f"{name[-1]} has no value; give it with --var")
        mention = self.mention(name)
        defined = None if self.is_local_name(name) else self.namespace.defined(mention)
        if defined and (len(name) > 1 or self._is_in_reach(defined, mention)):
            return [defined]
        outer = self.outer
        while outer is not None:
            if own := outer.temporaries.own(name):
                return [own]
            outer = outer.outer
        if (len(name) == 1 or self.dialect.family == "mysql") and (
            borrowed := self.temporaries.borrowed(name[-1])
        ):
            return borrowed
        if self.is_local_name(name):
            return [self.temporaries.unknown(name[-1])]
        return [
            self.namespace.deduced(
                mention, self.mention(name, home_only=True)[2][0], self.statement
            )
        ]

    def _is_in_reach(self, table: Table, mention: Mention) -> bool:
        """After USE there is no search path, so a table elsewhere is only a namesake."""
        if not self.path or self.dialect.has_databases or self.dialect.family == "oracle":
            return True
        reach = (*mention[2], *self.unit.path, self.dialect.default_schema)
        return table.key is None or table.key[1] in reach

    def relation(self, name: Name, reads: bool = True) -> Relation:
        if len(name) == 1 and (row := self.variables.rows.get(name[0])):
            return Stored(row.tables, self.reads)
        is_variable = name[0][:1] in (":", "@") and not self.temporaries.own(name)
        if is_variable and reads and (fields := self.variables.fields(name)):
            return Rows(fields)
        tables = self.tables(name)
        if reads and not (self._defining and self._defining.kind == "view"):
            self.access(tables, "read")
        return Stored(tables, self.reads)

    def file(self, path: str, reads: bool = True) -> Stored:
        table = self.namespace.file(path.rstrip("/") or path, self.statement)
        if reads:
            self.access([table], "read")
        return Stored([table], self.reads)

    # What is found

    def doubt(self, reason: str) -> None:
        self.statement.doubt(reason)

    def add(self, mapping: Mapping) -> None:
        mapping.is_void, mapping.traits = self.is_void, self.traits
        mapping.defines = isinstance(
            self.step.action, (model.Create, model.CreateSchema, model.Alter)
        )
        self.unit.mappings.append(mapping)
        if not mapping.target.is_variable:
            self._written[mapping.target] = None
            if not isinstance(self.step.action, model.Alter) and mapping.target.kind != "view":
                self.access([mapping.target], "delete" if mapping.deletes else "write")

    def access(self, tables: list[Table], mode: str) -> None:
        if not self.is_void:
            self.unit.accesses.update(
                ((self.key or self.statement.actor, table, mode, self.statement), None)
                for table in tables
                if table.key
            )

    def note_call(self, callee: Key, kind: str, deduced: bool = False) -> None:
        if not self.is_void:
            self.unit.calls[
                self.key or self.statement.actor, callee, kind, deduced, self.statement
            ] = None

    def note_reads(self) -> None:
        if self.reads and not self.is_void:
            self.unit.reads.append((self.statement, list(self.reads), list(self._written)))
        self.reads.clear()
        self._written.clear()
