"""A tabular model: its tables and their sources, its formulas, relationships and rules."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from dwlineage.records import Place, Value
from dwlineage.scanners.reports.powerbi.dax import Formula
from dwlineage.scanners.reports.powerbi.fields import Fields, is_calendar
from dwlineage.scanners.reports.powerbi.items import Code, Item
from dwlineage.scanners.reports.powerbi.names import model_named
from dwlineage.scanners.reports.powerbi.query import sources
from dwlineage.scanners.reports.powerbi.query.evaluator import Evaluator
from dwlineage.scanners.reports.powerbi.query.syntax import Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Database,
    Document,
    Frame,
    OtherModel,
    Thing,
    Unknown,
)
from dwlineage.scanners.reports.report import Report, column
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.package import Package, Step

_KPI_PARTS = {"Goal": "targetExpression", "Status": "statusExpression", "Trend": "trendExpression"}
_EXTERNAL = re.compile(r'EXTERNALMEASURE\s*\(\s*"([^"]+)"\s*,\s*\w+\s*,\s*"([^"]+)"', re.I)
_WHOLE_QUERY = re.compile(r"SELECT (?:\[.*\]\.)?\* FROM \[(.*)\]", re.I)
_PRODUCTS = {"tds": "sql server"}  # by protocol, where that is not the product's name
_TABLE = {
    **{parts: [{}] for parts in ("columns", "measures")},
    "partitions": [{"source": {}}],
    "hierarchies": [{"levels": [{}]}],
}
_SHAPE = {"tables": [_TABLE], "relationships": [{}], "roles": [{"tablePermissions": [{}]}]}


def _columns(table: Item) -> list[Item]:
    return [each for each in table.all("columns") if each.text("type") != "rowNumber"]


def _kpi(measure: Item) -> dict[str, Code]:
    """The hidden measures that a KPI adds."""
    codes = ((part, measure.one("kpi").code(key)) for part, key in _KPI_PARTS.items())
    return {f"_{measure.name} {part}": code for part, code in codes if code.text}


def _fields(model: Item, report: Report, tables: list[Item]) -> Fields:
    fields = Fields(report)
    for table in tables:
        fields.add_table(table.name, [each.name for each in _columns(table)])
    for table in tables:
        for measure in table.all("measures"):
            for name in (measure.name, *_kpi(measure)):
                fields.add_measure(table.name, name)
    for each in model.all("relationships"):
        if is_calendar(each.text("toTable")) and not is_calendar(each.text("fromTable")):
            fields.add_calendar(*map(each.text, ("toTable", "fromTable", "fromColumn")))
    fields.functions = {it.name.lower(): it.text("expression") for it in model.all("functions")}
    return fields


def _data_source(source: Item) -> Thing:
    details = source.one("connectionDetails")
    if not details:
        written = source.text("connectionString")
        return sources.from_string(written, source.name, source.text("provider"))
    protocol, address = details.text("protocol"), details.one("address")
    if path := address.text("path") or address.text("url"):
        return sources.document(path)
    product = _PRODUCTS.get(protocol, protocol)
    return Database(source.name, product, address.text("database") or None, is_named=True)


def _sources(table: Item) -> list[Item]:
    """Of its partitions. Those of an incremental refresh all run the query of its policy."""
    found = [each.one("source") for each in table.all("partitions")]
    policy = table.one("refreshPolicy")
    if policy.get("sourceExpression"):
        policy.update(type="m", expression=policy["sourceExpression"])
        return [policy]
    return found or [table.one("source")]


class Tabular:
    def __init__(
        self, package: Package, model: Item, report: Report, queries: Mapping[str, Code]
    ) -> None:
        """Older Power BI files keep their `queries` beside the model."""
        self._package, self._model, self._report, self._beside = package, model, report, queries
        self._tables = [each for each in model.all("tables") if not is_calendar(each.name)]
        self._fields = _fields(model, report, self._tables)
        self._queries = {
            table.name: source.code()
            for table in self._tables
            for source in _sources(table)[:1]
            if source.text("type") == "m"
        }
        shared = {each.name: each.code() for each in model.all("expressions")}
        data_sources = {each.name: _data_source(each) for each in model.all("dataSources")}
        self._evaluator = Evaluator(package, {**queries, **shared, **self._queries}, data_sources)
        self._data_sources = data_sources

    def read(self) -> None:
        self._package.check(self._model, _SHAPE, self._model.file)
        for table in self._tables:
            self._table(table)
        for each in self._model.all("relationships"):
            self._relationship(each)
        for role in self._model.all("roles"):
            for rule in role.all("tablePermissions"):
                self._rule(role, rule)

    def _step(self, title: str, item: Item) -> AbstractContextManager[Step]:
        return self._package.step(title, item.line, item.file)

    def _table(self, table: Item) -> None:
        for source in _sources(table):
            with self._step(f"Table {table.name}", source) as step:
                self._partition(step, table, source)
        for each in _columns(table):
            if each.text("type") == "calculated":
                self._formula("Column", table, each, {each.name: each.code()})
        for each in table.all("measures"):
            self._formula("Measure", table, each, {each.name: each.code(), **_kpi(each)})
        for hierarchy in table.all("hierarchies"):
            with self._step(f"Hierarchy {table.name}[{hierarchy.name}]", hierarchy) as step:
                for level in hierarchy.all("levels"):
                    value = self._report.field(table.name, level.text("column"), level.line)
                    self._report.formula(step, table.name, f"{hierarchy.name}.{level.name}", value)
        # The items of a calculation group are chosen by the column that holds their names.
        chooser = next((it for it in _columns(table) if it.text("sourceColumn") == "Name"), table)
        for each in table.one("calculationGroup").all("calculationItems"):
            self._formula("Calculation item", table, each, {chooser.name: each.code()})

    def _formula(self, kind: str, table: Item, item: Item, codes: Mapping[str, Code]) -> None:
        with self._step(f"{kind} {table.name}[{item.name}]", item) as step:
            for name, code in codes.items():
                formula = Formula(self._fields, table.name, code.text, is_per_row=kind == "Column")
                value = self._remote(table, code) or formula.value(code.line)
                self._report.formula(step, table.name, name, value)
                step.doubts += dict.fromkeys(formula.doubts)

    def _remote(self, table: Item, code: Code) -> Value | None:
        """A measure that a composite model takes from another model."""
        found = _EXTERNAL.match(code.text)
        source = self._evaluator.result(found[2]) if found else None
        if not (found and isinstance(source, OtherModel)):
            return values.lost(code.text, code.line) if found else None
        entities = (each.text("entityName") for each in _sources(table))
        return model_named(source.name).field(next(entities) or table.name, found[1], code.line)

    def _partition(self, step: Step, table: Item, source: Item) -> None:
        def fill(
            value: Callable[[str, int], Value],
            rows: Sequence[Place] = (),
            filters: Sequence[Value] = (),
        ) -> None:
            fields = {
                each.name: value(each.text("sourceColumn") or each.name, each.line)
                for each in _columns(table)
                if each.text("type") != "calculated"
            }
            if fields or rows:
                self._report.dataset(step, table.name, fields, rows, filters)

        kind = source.text("type") or "query"
        if "calculationGroup" in table:
            return fill(values.constant)
        if kind == "calculated":
            code = source.code()
            formula = Formula(self._fields, table.name, code.text)
            fill(lambda name, _: formula.column(name, code.line), (), formula.filters(code.line))
            step.doubts += dict.fromkeys(formula.doubts)
            return None
        if kind == "query" and source.text("query") and not self._query_beside(source):
            return fill(column, [self._sql(step, table, source)])
        result = self._result(table, source, kind)
        if kind == "entity" and isinstance(result, OtherModel):
            return fill(partial(model_named(result.name).field, source.text("entityName")))
        if isinstance(result, Unknown) and not result.inputs:
            step.doubt(result.reason)
            return fill(values.lost)
        frame = self._frame(result, table, source)
        place = self._evaluator.streams.place(frame)
        if place.kind == "sql":
            step.text = place.name[0]
        step.doubts += frame.doubts
        return fill(lambda name, line: _cell(frame, name, line), [place])

    def _frame(self, result: Thing, table: Item, source: Item) -> Frame:
        spot = Spot(source.file, source.line, table.name, table.name)
        return self._evaluator.streams.frame(result, spot)

    def _query_beside(self, source: Item) -> str | None:
        found = _WHOLE_QUERY.fullmatch(source.text("query").strip())
        return found[1] if found and found[1] in self._beside else None

    def _sql(self, step: Step, table: Item, source: Item) -> Place:
        name, code = source.text("dataSource"), source.code("query")
        database = self._data_sources.get(name)
        if not isinstance(database, Database):
            database = Database(name, "", is_named=True)
        step.text, step.line = code.text, code.line
        connection = sources.connection(self._package, database, usual_dialect="tsql")
        if table.name in self._beside:  # The SQL was made from that query, which names the server.
            origin = self._frame(self._evaluator.result(table.name), table, source).origin
            connection = (origin and origin.connection) or connection
        return values.query(connection, code.text, code.line, on_one_line=code.on_one_line)

    def _result(self, table: Item, source: Item, kind: str) -> Thing:
        if kind == "m":
            is_first = self._queries.get(table.name) == source.code()
            return self._evaluator.result(table.name, None if is_first else source.code())
        if name := self._query_beside(source):
            return self._evaluator.result(name)
        if kind != "entity":
            return Unknown(f"the table {table.name} has no source of a kind that is known")
        result = self._evaluator.result(
            source.text("expressionSource") or source.text("dataSource")
        )
        if isinstance(result, Document):  # Direct Lake on OneLake names the lakehouse by its id.
            result = Database(result.path.rstrip("/").rpartition("/")[2], "fabric")
        if isinstance(result, Database):
            schema = source.text("schemaName") or None
            return replace(result, schema=schema, path=(source.text("entityName"),))
        return result

    def _relationship(self, item: Item) -> None:
        ends = [(item.text(f"{it}Table"), item.text(f"{it}Column")) for it in ("from", "to")]
        if not any(is_calendar(table) for table, _ in ends):
            text = " = ".join(f"{table}[{name}]" for table, name in ends)
            with self._step(f"Relationship {text}", item) as step:
                keys = [self._report.field(*each)._replace(text=text) for each in ends]
                self._report.relate(step, keys)

    def _rule(self, role: Item, rule: Item) -> None:
        if (code := rule.code("filterExpression")).text:
            with self._step(f"Role {role.name} on {rule.name}", rule) as step:
                formula = Formula(self._fields, rule.name, code.text, is_per_row=True)
                if filters := formula.filters(code.line, is_rule=True):
                    self._report.restrict(step, filters)
                step.doubts += dict.fromkeys(formula.doubts)


def _cell(frame: Frame, name: str, line: int) -> Value:
    """A model keeps no nested table, only a word for it."""
    return values.constant(name, line) if name in frame.nested else column(name, line)
