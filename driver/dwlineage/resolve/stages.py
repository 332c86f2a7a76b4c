"""The stages of a package or report become mappings, with its streams as locals."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from dwlineage.catalog.names import plain
from dwlineage.dialects import DIALECTS, Dialect
from dwlineage.model import Around, Expression, Kind, Predicate, Reference, Trait, Write
from dwlineage.records import ALL, NEVER_KNOWN, TARGET, Connection, Key, Passed, Place, Stage, Value
from dwlineage.resolve.columns import Columns
from dwlineage.resolve.context import Context
from dwlineage.resolve.embedded import EmbeddedSql
from dwlineage.resolve.engine import Engine
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.mappings import DIRECT, Column, Filters, Node, Table, decide
from dwlineage.resolve.mappings import Value as Sources
from dwlineage.resolve.names import Names
from dwlineage.resolve.relations import Field, Fields, Open, Relation, Rows, Stored, everything_in
from dwlineage.resolve.scope import Entry, Scope, without
from dwlineage.resolve.values import Values
from dwlineage.resolve.writes import Writer, layout_of


def _report_key(place: Place) -> Key:
    schema, name = place.name
    return Key("", schema.lower(), name.lower())


class Stages:
    def __init__(
        self,
        context: Context,
        names: Names,
        columns: Columns,
        recorder: Recorder,
        values: Values,
        writer: Writer,
        engine: Engine,
        sql: EmbeddedSql,
    ) -> None:
        self.context, self.names, self.columns, self.values = context, names, columns, values
        self.writer, self.recorder, self.engine, self.sql = writer, recorder, engine, sql
        self._streams: dict[str, Table] = {}
        self._twins: set[str] = set()
        # The dialect, database and search path that each connection was left with.
        self._sessions: dict[Connection | None, tuple[Dialect, str, tuple[str, ...]]] = {}
        self._resumed: Connection | None = None
        # Feeds each field whose sources were not found, so that it never passes for a constant.
        self._nowhere = Table(None, (), identity=context.origin.private("nowhere")).column("?")
        self._lost: set[Column] = {self._nowhere}
        self._rest_is_lost: set[Table] = set()  # streams whose unnamed columns are all lost

    def connect(self, connection: Connection | None) -> None:
        context = self.context
        context.connect(DIALECTS[connection.dialect] if connection else context.dialect)
        if connection:
            self.recorder.found.connections.setdefault(connection, context.statement)
            context.database = connection.database or context.database
            context.path = (connection.schema,) if connection.schema else ()

    def _resume(self, connection: Connection | None) -> None:
        context = self.context
        self._sessions[self._resumed] = context.dialect, context.database, context.path
        self._resumed = connection
        self.connect(connection)
        if connection in self._sessions:
            context.dialect, context.database, context.path = self._sessions[connection]

    @contextmanager
    def _on(self, connection: Connection | None) -> Iterator[None]:
        context = self.context
        outer = context.dialect, context.database, context.path
        self.connect(connection)
        try:
            yield
        finally:
            context.dialect, context.database, context.path = outer

    def run(self, stage: Stage) -> None:
        if not (stage.target or stage.inputs):
            (self._resume if stage.resumes else self.connect)(stage.connection)
            return
        scope = Scope(None)
        for alias, place in stage.inputs:
            relation = self._read(place, stage)
            scope.entries.append(Entry((alias,), relation, only_qualified=True))
            scope.filters |= relation.filters
        if stage.target is None:
            return
        table = self._table(stage.target)
        relations = {entry.name[0]: entry.relation for entry in scope.entries}
        relations[TARGET] = self.recorder.stored([table])
        fields: Fields = [self._field(name, value, relations) for name, value in stage.fields]
        given = tuple(name.lower() for name, _ in stage.fields)
        passed: Fields = []
        for whole in stage.passes:
            taken = [*given, *(each.name for each in passed if isinstance(each, Field))]
            offered = self._offered(relations[whole.alias], whole)
            passed += without(offered, tuple(taken))
            for each in offered if whole.numbers else ():
                if isinstance(each, Field) and each.name in taken:
                    names = (f"{each.name}_{number}" for number in count(1))
                    taken.append(next(name for name in names if name not in taken))
                    passed.append(each._replace(name=taken[-1]))
        if stage.target.kind == "stream" and ALL in given:  # It stands for any other column.
            rest = fields.pop(given.index(ALL))
            assert isinstance(rest, Field)
            named = (each.name for each in fields + passed if isinstance(each, Field))
            passed.append(Open((), NEVER_KNOWN, rest.value).hiding(tuple(named)))
        for value in stage.filters:
            predicate = Predicate("join" if stage.inputs[1:] else "where", value.text, value.line)
            decide(scope.filters, self._field("", value, relations).value, predicate)
        self._write(table, stage, fields, passed, scope.filters)

    # Reading

    def _table(self, place: Place) -> Table:
        namespace, statement = self.names.namespace, self.context.statement
        if place.kind == "stream":
            name = place.name[0]
            if name not in self._streams:
                self._streams[name] = Table(None, (), identity=self.context.origin.private(name))
            return self._streams[name]
        if place.kind in ("file", "whole_file"):
            return namespace.file(place.name[0], statement, place.kind == "file")
        if place.kind == "report":
            return namespace.report(_report_key(place), statement)
        with self._on(place.connection):
            table = self.names.table(tuple(part.lower() for part in place.name))
        for twin in place.twins:
            self._twins.add(twin)
            if twin not in table.named:
                table.lay_out(list(dict.fromkeys([twin, plain(twin), *table.layout])))
        return table

    def _key(self, name: str) -> str:
        return name if name in self._twins else name.lower()

    def _read(self, place: Place, stage: Stage) -> Relation:
        unknown = Rows([], rest={self._nowhere: DIRECT})
        columns = tuple(name.lower() for name in place.columns)
        if place.kind == "sql":
            return self._sql(place._replace(columns=columns), stage) or unknown
        if place.kind == "stream" and place.name[0] not in self._streams:
            return unknown  # The step that was to write it has failed, and says so.
        if place.kind == "report":
            return self._report(place, stage)
        table = self._table(place)
        return self.recorder.read([table]).renamed(columns)

    def _report(self, place: Place, stage: Stage) -> Relation:
        if place == stage.target:
            return self.recorder.stored([self._table(place)])
        tables = self.names.namespace.reports(_report_key(place), self.context.statement)
        if tables[1:]:
            titles = " or ".join(table.title for table in tables)
            columns = (table.column(name) for table in tables for name in table.named)
            self.recorder.note_candidates(columns, f"{place.name[1]} may be {titles}")
        elif tables[0].definition is None and not tables[0].in_catalog:
            self.context.doubt(f"{tables[0].title} is not defined in any source")
        return self.recorder.read(tables)

    def _offered(self, relation: Relation, whole: Passed) -> Fields:
        hidden = tuple(map(str.lower, whole.without))
        offered = without(relation.fields(), hidden)
        if not (whole.saved and relation.opens()):
            return offered
        known: Fields = [each for each in offered if isinstance(each, Field)]
        names = dict.fromkeys(map(str.lower, whole.saved))
        unknown = (name for name in names if name not in hidden and not relation.known(name))
        return known + [Field(name, self._source(relation, name)) for name in unknown]

    def _sql(self, sql: Place, stage: Stage) -> Relation | None:
        aliases = {use.alias for _, value in sql.binds for use in value.uses}
        streams = {alias: self._read(Place("stream", (alias,)), stage) for alias in aliases}
        # SQL that is run for each row of a stream has that stream's filters.
        rows_of = [
            place for _, place in stage.inputs if place.kind == "stream" and not stage.target
        ]
        filters = set().union(*(self._read(place, stage).filters for place in rows_of))
        fields = [self._field(name, value, streams) for name, value in sql.binds]
        if any(map(self._is_lost, fields)):
            self.context.doubt("the source of a parameter is not known")
        bound = [Rows([each], filters) for each in fields]
        with self._on(sql.connection):
            return self.sql.rows(sql, bound, is_read=stage.target is not None)

    def _field(self, name: str, value: Value, relations: dict[str, Relation]) -> Field:
        scope = Scope(None)
        references = []
        for number, use in enumerate(value.uses):
            source = self._source(relations[use.alias], self._key(use.field))
            if use.is_guessed:
                self.recorder.note_candidates(source, "the sources of some fields are guessed")
            scope.entries.append(Entry((str(number),), Rows([Field("", source)])))
            references.append(Reference((str(number), ""), use.role, use.kind, Around(use.through)))
        line = value.line or self.context.statement.line
        expression = Expression(tuple(references), value.tally, (), value.text, line)
        sources = self.values.value(expression, scope)
        if value.is_lost:
            sources = {**sources, self._nowhere: DIRECT}
        return Field(self._key(name), sources, expression)

    def _source(self, relation: Relation, name: str) -> Sources:
        if name == ALL:
            return everything_in(relation.fields())
        found = relation.known(name)
        is_stream = isinstance(relation, Stored) and not relation.tables[0].key
        is_offered = any(each.offers(name) for each in relation.opens())
        if not (found or is_offered) and (is_stream or isinstance(relation, Rows)):
            if relation.rest is None:
                self.context.doubt(f"no field {name} reaches this step")
            return {self._nowhere: DIRECT}
        value = self.columns.column_of(relation, name) or {}
        is_constant = found and found.expression and not found.expression.references
        if not value and not is_constant and self.context.statement.status != "parsed":
            return {self._nowhere: DIRECT}
        return value

    # Writing

    def _is_lost(self, field: Field) -> bool:
        return bool(field.value) and all(map(self._is_nowhere, field.value))

    def _is_nowhere(self, source: Node) -> bool:
        if isinstance(source, Column) and source.key not in source.table.named:
            return source in self._lost or source.table in self._rest_is_lost
        return source in self._lost

    def _write(
        self, table: Table, stage: Stage, fields: Fields, passed: Fields, filters: Filters
    ) -> None:
        assert stage.target
        lost = [
            each.name for each in fields + passed if isinstance(each, Field) and self._is_lost(each)
        ]
        is_new = not table.is_open
        if stage.target.kind in ("stream", "report"):
            names = (name.lower() for name, _ in stage.fields if name != ALL)
            table.widen([*layout_of(passed), *names])
        if stage.target.kind == "report":
            for name, value in stage.fields:
                column = table.column(name.lower())
                if column.statement is None:
                    column.statement, column.line = self.context.statement, value.line
        if not table.key:
            self._lost.update(table.column(plain(name)) for name in lost)
            rests = [each.everything() for each in passed if isinstance(each, Open)]
            if rests and all(self._is_lost(Field(ALL, each)) for each in rests):
                self._rest_is_lost.update([table] if is_new else [])
            elif rests:
                self._rest_is_lost.discard(table)
        elif lost:
            shown = ", ".join(lost[:8]) + (f" and {len(lost) - 8} more" if lost[8:] else "")
            self.context.doubt(f"the source of {shown} is not known")
            self.recorder.found.lost.setdefault(self.context.statement, []).extend(
                table.column(key) if key else table for key in map(table.spelled, lost)
            )
            fields, passed = (
                [each for each in part if not (isinstance(each, Field) and each.name in lost)]
                for part in (fields, passed)
            )
        uses = (use for _, value in stage.fields for use in value.uses)
        self.context.traits |= (
            Trait.GROUPS if any(use.kind == Kind.AGGREGATE for use in uses) else 0
        )
        self.context.traits |= Trait.MULTIPLIES if stage.inputs[1:] else 0
        self.context.traits |= Trait.MIXES if self.context.statement.status != "parsed" else 0
        if stage.empties:
            self.recorder.access([table], "delete")
        start = len(self.recorder.found.mappings)
        if stage.mode == "delete":
            self.writer.mapping(table, filters, deletes=True)
        elif stage.fields or stage.passes or not stage.empties:
            if table.is_whole:
                fields, passed = [], fields + passed
            write = Write(stage.mode, by_name=True)
            self.writer.put(table, write, Rows(passed), filters, fields)
        self.engine.follow(start)
