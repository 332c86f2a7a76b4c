"""Run the queries of a model on symbols. Both arms of a test count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from dwlineage.errors import UnreadableError
from dwlineage.model import Kind, Role
from dwlineage.scanners.reports.powerbi.items import Code
from dwlineage.scanners.reports.powerbi.query import (
    columns,
    joins,
    library,
    literals,
    rows,
    sources,
    syntax,
)
from dwlineage.scanners.reports.powerbi.query.step import Step, unknown
from dwlineage.scanners.reports.powerbi.query.streams import Streams
from dwlineage.scanners.reports.powerbi.query.syntax import Node, Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Database,
    Document,
    Frame,
    Function,
    Library,
    NotUnderstoodError,
    OtherModel,
    Record,
    Row,
    Scalar,
    Thing,
    Unknown,
    literal,
    merged,
    text_of,
    text_or_hole,
    value_of,
)
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.package import Package
from dwlineage.strings.built import hole

MAX_EVALUATIONS = 1_000_000  # for one table
_TABLES = (Frame, Database, Document)
_STEPS = {
    f"Table.{name}": step
    for names, step in (columns.STEPS | rows.STEPS | joins.STEPS).items()
    for name in names.split()
}


class Evaluator:
    def __init__(
        self, package: Package, queries: Mapping[str, Code], data_sources: Mapping[str, Thing]
    ) -> None:
        self.streams, self._package = Streams(package), package
        members: dict[str, Callable[[], Thing]] = {
            name: partial(self._query, name, code) for name, code in queries.items()
        }
        self.shared = Record(members, _record(data_sources))
        self._running: set[int] = set()
        self._left = MAX_EVALUATIONS

    def result(self, name: str, code: Code | None = None) -> Thing:
        """Of a query that others can name, or else of this code."""
        self._left = MAX_EVALUATIONS
        if code:
            return self._query(name, code)
        return self.shared.find(name) or Unknown(f"the model has no query {name}")

    def _query(self, name: str, code: Code) -> Thing:
        is_parameter = "IsParameterQuery" in code.text
        if is_parameter and name.lower() in self._package.variables:
            return literal(self._package.variables[name.lower()])
        try:
            result = self._evaluate(syntax.parse(code, name), self.shared)
        except UnreadableError as error:
            self._package.fail(f"Query {name}", error.line or code.line, error, code.file)
            return Unknown(f"the query {name} could not be read")
        if is_parameter and isinstance(result, Scalar) and result.text is None:
            return replace(result, text=hole(name))
        return result

    def _scope(self, members: Mapping[str, Node], outer: Record) -> Record:
        def member(node: Node) -> Thing:
            return self._evaluate(node, scope)

        scope = Record({name: partial(member, node) for name, node in members.items()}, outer)
        return scope

    def _evaluate(self, node: Node, scope: Record) -> Thing:
        self._left -= 1
        if self._left < 0:
            raise UnreadableError(f"the query takes more than {MAX_EVALUATIONS:,} steps")
        match node:
            case syntax.Literal(text):
                return literal(text)
            case syntax.Name(name):
                found = scope.find(name)
                if found is None and "." not in name and name[:1] != "#":
                    return Unknown(f"the model has no query {name}")
                return Library(name) if found is None else found
            case syntax.ListOf(items):
                return [self._evaluate(each, scope) for each in items]
            case syntax.RecordOf(members):
                return self._scope(members, scope)
            case syntax.Let(members, body):
                return self._evaluate(body, self._scope(members, scope))
            case syntax.Function():
                return Function(partial(self._run, node, scope), node.code)
            case syntax.Call(function, arguments, spot):
                given = [self._evaluate(each, scope) for each in arguments]
                return self._apply(spot, self._evaluate(function, scope), given)
            case syntax.Member(owner, name, spot):
                thing = self._evaluate(owner, scope)
                is_column = isinstance(thing, Database) and name != "Data"
                return library.member(self.streams.frame(thing, spot) if is_column else thing, name)
            case syntax.Index(owner, key, spot):
                return self._index(spot, self._evaluate(owner, scope), self._evaluate(key, scope))
            case syntax.Choice(test, arms, spot):
                tested = test and self._evaluate(test, scope)
                return self._choice(spot, tested, [self._evaluate(each, scope) for each in arms])
            case syntax.Operation(operators, operands, spot):
                given = [self._evaluate(each, scope) for each in operands]
                if set(operators) == {"&"} and all(isinstance(it, _TABLES) for it in given):
                    return self._appended(spot, "&", given)
                return library.operation(operators, given)

    def _run(self, function: syntax.Function, scope: Record, arguments: list[Thing]) -> Thing:
        if id(function) in self._running:  # It calls itself.
            return next(
                (it for it in arguments if isinstance(it, Frame)), Scalar(value_of(arguments))
            )
        given = dict.fromkeys(function.parameters, literal(None))
        named = {**given, **dict(zip(function.parameters, arguments, strict=False))}
        self._running.add(id(function))
        try:
            return self._evaluate(function.body, _record(named, scope))
        finally:
            self._running.discard(id(function))

    def _index(self, spot: Spot, owner: Thing, key: Thing) -> Thing:
        match owner, key:
            case Database(), Record() if sources.is_navigation(key):
                return sources.navigated(owner, key)
            case Database(), _:
                return self._index(spot, self.streams.frame(owner, spot), key)
            case Document(), Record():
                return sources.below(owner, key)
            case Frame(), Record() if owner.file and {"Name", "Item"} & set(key.members):
                return sources.below(Document(owner.file.name[0]), key)
            case Frame(), Record():  # the row that has these values
                keys = [*map(owner.column, key.members), value_of(key)]
                return Row(self._step(spot, "row", owner, []).changed(filters=keys))
            case Frame(), _:
                return Row(owner)
            case list(), Scalar(text=str(place)) if place.isdigit() and int(place) < len(owner):
                return owner[int(place)]
            case Scalar() | list(), _:
                chooser = values.as_role(value_of(key), Role.CONDITION)
                return Scalar(merged([value_of(owner), chooser], "item"))
        return owner

    def _choice(self, spot: Spot, test: Thing | None, arms: list[Thing]) -> Thing:
        tables = [each for each in arms if isinstance(each, (*_TABLES, Unknown))]
        if len(tables) > 1 and all(isinstance(each, (Frame, Unknown)) for each in tables):
            return tables[0] if tables[0] is tables[1] else self._appended(spot, "if", tables)
        taken = {"true": arms[0], "false": arms[-1]}.get(text_of(test) or "")
        if len(tables) > 1 and taken is None and tables[0] != tables[1]:
            are_tables = all(
                isinstance(it, Document) or (isinstance(it, Database) and it.path) for it in tables
            )
            return self._appended(spot, "if", tables) if are_tables else tables[0]
        if tables:
            return taken if taken in tables else tables[0]
        parts = [value_of(each) for each in arms]
        if taken is not None and not any(each.uses for each in parts):
            return taken
        if others := [each for each in arms if isinstance(each, (Record, Row, Function))]:
            return others[0] if len(others) == 1 else Scalar(merged(parts, "if", Kind.DERIVED))
        tests = [] if test is None else [values.as_role(value_of(test), Role.CONDITION)]
        text = text_of(arms[0]) if test is None else None
        return Scalar(merged(tests + parts, "if" if tests else "try", Kind.DERIVED), text)

    def _appended(self, spot: Spot, title: str, tables: Sequence[Thing]) -> Frame:
        frames = [self.streams.frame(each, spot) for each in tables]
        return joins.appended(self.streams, spot, title, frames)

    def _step(self, spot: Spot, name: str, table: Thing, arguments: list[Thing]) -> Step:
        frame = self.streams.frame(table, spot)
        return Step(self.streams, partial(self._apply, spot), spot, name, frame, arguments)

    def _apply(self, spot: Spot, function: Thing, arguments: list[Thing]) -> Thing:
        match function:
            case Function():
                return function.call(arguments)
            case Library(name):
                return self._library(spot, name, arguments)
            case Database(path=()) if arguments:  # Databricks.Query gives such a function.
                return self.streams.sql(function, text_or_hole(arguments[0]), spot)
            case Database() if place := sources.table(self._package, function):
                call = f"{'.'.join(place.name)}({', '.join('null' for _ in arguments)})"
                return self.streams.sql(
                    replace(function, path=function.path[:-2]), f"SELECT * FROM {call}", spot
                )
            case Scalar():  # such as a splitter
                return Scalar(merged([function.value, *map(value_of, arguments)], "", Kind.DERIVED))
        reason = function.reason if isinstance(function, Unknown) else "this is no function"
        return self._unknown(spot, reason, arguments)

    def _library(self, spot: Spot, name: str, arguments: list[Thing]) -> Thing:
        first, *rest = arguments or [literal(None)]
        if opened := sources.opened(name, arguments):
            source, query = opened
            is_sql = query is not None and isinstance(source, Database)
            return self._sql(spot, source, [literal(query)]) if is_sql else source
        if name == "Value.NativeQuery":
            return self._sql(spot, first, rest)
        if name == "Table.Combine" and isinstance(first, list) and first:
            return self._appended(spot, name, first)
        if name in literals.MAKERS or name == "Table.Combine" or name in library.READERS:
            return self._rows(spot, name, arguments)
        if name.startswith("Table."):
            return self._table(self._step(spot, name, first, rest))
        if not library.is_known(name):
            return self._unknown(spot, f"the function {name} is not known", arguments)
        return library.called(name, arguments, partial(self._apply, spot))

    def _unknown(self, spot: Spot, reason: str, arguments: list[Thing]) -> Unknown:
        """Scripts in Python and R are given their tables in a record."""
        records = [each for each in arguments if isinstance(each, Record)]
        given = [*arguments, *(each.get(name) for each in records for name in each.members)]
        tables = (
            it for it in given if isinstance(it, Frame) or (isinstance(it, Database) and it.path)
        )
        return Unknown(reason, tuple(self.streams.frame(each, spot) for each in tables))

    def _sql(self, spot: Spot, source: Thing, arguments: list[Thing]) -> Thing:
        text, parameters = [*arguments, None, None][:2]
        if not isinstance(source, Database):
            is_told = isinstance(source, (Unknown, OtherModel))
            return source if is_told else Unknown("it is not known where the query runs")
        names = list(parameters.members) if isinstance(parameters, Record) else []
        try:
            return self.streams.sql(source, text_or_hole(text), spot, names)
        except UnreadableError as error:
            return Unknown(str(error))

    def _rows(self, spot: Spot, name: str, arguments: list[Thing]) -> Thing:
        """What is read from a file stays that file. Rows that are made from values have them."""
        first, header = [*arguments, literal(None), literal(None)][:2]
        first, header = (header, first) if name == "#table" else (first, header)
        if isinstance(first, (Document, Unknown, Frame)):
            return first
        if isinstance(first, Row):
            return first.frame
        if name not in library.READERS:
            return literals.table_of(self.streams, spot, name, first, header)
        value = value_of(first)
        is_content = [use.field for use in value.uses] == ["Content"]
        if is_content and (file := self.streams.origin(value)):  # of each file in a folder
            return Document(file.name[0])
        return Scalar(merged([value], name))

    def _table(self, step: Step) -> Thing:
        if step.function not in _STEPS:
            return unknown(step, f"the step {step.function} is not known")
        try:
            return _STEPS[step.function](step)
        except (NotUnderstoodError, IndexError, ValueError):
            reason = f"the columns that {step.function} is given are worked out when it runs"
            return unknown(step, reason)


def _record(things: Mapping[str, Thing], outer: Record | None = None) -> Record:
    return Record({name: partial(things.__getitem__, name) for name in things}, outer)
