"""The fields of a data source: the columns of its relations, and what is calculated from them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from dwlineage.errors import UnreadableError
from dwlineage.records import Value
from dwlineage.scanners.reports.report import Report
from dwlineage.scanners.reports.tableau.formulas import (
    Formulas,
    bare,
    derived,
    formula_of,
    parts_of,
    with_names,
)
from dwlineage.scanners.reports.tableau.relations import Relations
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package, Step

PUBLISHED_HOLDER = "field"
_PARAMETERS = "Parameters"
_ROW_COUNTS = "__tableau_internal_object_id__"
_GENERATED = re.compile(
    r":Measure Names|Multiple Values|Number of Records|Forecast Indicator|.* \(generated\)"
)
# A field as a sheet uses it, such as `sum:Sales:qk`.
_INSTANCE = re.compile(r"(?P<derivations>(?:[a-z]+:)+)(?P<name>.+):[noq][kc](?::\d+)?", re.S)


def published(name: str) -> Report:
    """A server drops blanks and most signs from a name to make its address, so we do too."""
    return Report("tableau_source", re.sub(r"[^\w/-]", "", name) or name)


def is_on_server(source: Element) -> bool:
    return source.one("connection[@class='sqlproxy']") is not None


class Physical(NamedTuple):
    relation: str
    column: str
    line: int


@dataclass
class Workbook:
    package: Package
    report: Report
    sources: dict[str, DataSource] = field(default_factory=dict)  # by the names that sheets use
    parameters: dict[str, str] = field(default_factory=dict)  # their captions
    holders: set[str] = field(default_factory=set)

    def add(self, element: Element, root: Element) -> None:
        name = element.get("name") or element.get("formatted-name", "")
        if name == _PARAMETERS:
            columns = element.all("column")
            self.parameters = {bare(it.get("name", "")): _caption(it) for it in columns}
            return
        source = DataSource(self, element, self.holder(element.get("caption") or name, "source"))
        for used in root.below("datasource-dependencies"):
            if used.get("datasource") == name:
                source.learn(used)
        self.sources[name] = source

    def holder(self, name: str, kind: str) -> str:
        """A sheet may have the name of a data source, and names may differ only in case."""
        while name.lower() in self.holders:
            name = f"{name} ({kind})"
        self.holders.add(name.lower())
        return name


def _caption(column: Element) -> str:
    return column.get("caption") or bare(column.get("name", ""))


class DataSource:
    """Its fields go by the names inside the file, which stay when a user changes a caption."""

    def __init__(
        self, workbook: Workbook, element: Element, holder: str, is_published: bool = False
    ) -> None:
        self._workbook, self._element, self.holder = workbook, element, holder
        self._package, self._report = workbook.package, workbook.report
        self._is_published = is_published
        connection = element.one("connection")
        self._connection = Element("connection") if connection is None else connection
        self._relations = Relations(self._package, self._connection)
        self._columns: dict[str, Element] = {}
        self._instances: dict[str, Element] = {}
        self._groups = {bare(each.get("name", "")): each for each in element.all("group")}
        self._physical = dict(self._mapped())
        self._server = self._on_server() if is_on_server(element) else None
        records = self._connection.all("metadata-records/metadata-record[caption]")
        self._captions_on_server = {
            bare(each.value("local-name")): each.value("caption") for each in records
        }
        self._titles: dict[str, str] = {}
        self._taken: Counter[str] = Counter()
        self.learn(element)
        if not (self._physical or self._server):
            self._physical = dict(self._unmapped())
        for name in (*self._physical, *self._columns):
            self.title(name)

    def learn(self, holder: Element) -> None:
        """A sheet repeats the fields that it uses, and may have calculations of its own."""
        for column in holder.all("column[@name]"):
            self._columns.setdefault(bare(column.get("name", "")), column)
        for instance in holder.all("column-instance"):
            self._instances.setdefault(bare(instance.get("name", "")), instance)

    def _mapped(self) -> Iterator[tuple[str, Physical]]:
        for each in self._connection.all("cols/map"):
            *holder, name = parts_of(each.get("value", ""))
            yield bare(each.get("key", "")), Physical("".join(holder), name, each.line)
        for record in self._connection.all("metadata-records/metadata-record"):
            if record.get("class") in ("column", "measure"):
                relation, column = record.value("parent-name"), record.findtext("remote-name")
                physical = Physical(bare(relation), column or "", record.line)
                yield bare(record.value("local-name")), physical

    def _unmapped(self) -> Iterator[tuple[str, Physical]]:
        """A file need not say where its columns are from, if it has one table."""
        whole = self._relations.whole()
        for name, column in self._columns.items():
            if not (self._is_generated(name) or self._is_made(name)):
                yield name, Physical(whole, name, column.line)

    def _on_server(self) -> Report:
        location = self._element.one("repository-location")
        name = self._connection.get("dbname") or ("" if location is None else location.get("id"))
        name = name or self.holder
        if other := self._package.surroundings.connections.get(name.lower()):
            self._package.script(
                self._package.connection(name), "", self._element.line
            )  # to list it
        return published(other or name)

    # Names

    def _calculation(self, name: str) -> Element | None:
        column = self._columns.get(name)
        return None if column is None else column.one("calculation")

    def _is_made(self, name: str) -> bool:
        return self._calculation(name) is not None or name in self._groups

    def _is_generated(self, name: str) -> bool:
        """Tableau adds fields of its own, such as the count of each table's rows."""
        column = self._columns.get(name)
        is_count = column is not None and column.get("datatype") == "table"
        return is_count or (bool(_GENERATED.fullmatch(name)) and name not in self._physical)

    def _is_from_server(self, name: str) -> bool:
        if self._server is None:
            return False
        element = self._columns.get(name, self._groups.get(name))
        is_layered = element is not None and element.get("layered") == "true"
        return is_layered or name in self._physical or not self._is_made(name)

    def title(self, name: str) -> str:
        """The caption, unless another field has that. In a published source only calculations go
        by their captions, since the workbooks that use it may give others to its columns."""
        if name not in self._titles:
            element = self._columns.get(name, self._groups.get(name))
            is_plain = self._is_published and name in self._physical
            title = (name if element is None or is_plain else element.get("caption", name)).strip()
            self._taken[title.lower()] += 1
            count = self._taken[title.lower()]
            self._titles[name] = title if count == 1 else f"{title} ({count})"
        return self._titles[name]

    def _title_on_server(self, name: str) -> str:
        if not self._is_made(name):
            return (self._physical[name].column if name in self._physical else name).strip()
        return self._captions_on_server.get(name) or self.title(name)

    def _shown(self, written: str) -> str:
        """A name as the user sees it in a formula."""
        *holder, name = parts_of(written)
        if holder == [_PARAMETERS]:
            return f"[{self._workbook.parameters.get(name, name)}]"
        if other := holder and self._workbook.sources.get(holder[0]):
            return f"[{other.holder}].{other._shown(f'[{name}]')}"
        return f"[{self._titles[name]}]" if name in self._titles and not holder else written

    # Values

    def used(self, step: Step, written: str) -> Value | None:
        """The value of a name in a formula or sheet. None for what is no data of any field."""
        *holder, name = parts_of(written)
        if _PARAMETERS in holder or _ROW_COUNTS in written:
            return None
        if holder and holder[0] not in self._workbook.sources:
            step.doubt(f"the workbook has no data source {holder[0]}")
            return values.lost(written)
        source = self._workbook.sources[holder[0]] if holder else self
        if not (written.startswith("[") or source._has(name)):
            return None
        return source._value(step, name)

    def _has(self, name: str) -> bool:
        """A file goes on listing the fields of tables and columns that are no longer there."""
        is_listed = self._server is not None and name in self._columns
        return is_listed or name in self._physical or self._is_made(name)

    def _value(self, step: Step, name: str) -> Value | None:
        if not self._has(name) and (instance := self._instance(name)):
            name, derivation = instance
            value = self._value(step, name)
            return value and derived(value, derivation)
        if self._is_generated(name):
            return None
        if name in self._groups and self._groups[name].get("auto-column"):
            # Tableau makes such a group for each action or exclusion.
            return values.combined(self.tested(step, self._groups[name]), self.title(name))
        if self._server and self._is_from_server(name):
            value = self._server.field(PUBLISHED_HOLDER, self._title_on_server(name))
            return value._replace(text=self.title(name))
        if not self._has(name):
            step.doubt(f"the data source {self._label} has no field {name}")
            return values.lost(name)
        return self._report.field(self.holder, self.title(name))

    def _instance(self, name: str) -> tuple[str, str] | None:
        """The field that an instance is made from, and the function that makes it."""
        if (element := self._instances.get(name)) is not None:
            column = bare(element.get("column", ""))
            calculations = (each.get("type", "") for each in element.all("table-calc"))
            functions = (*calculations, element.get("derivation", ""))
            return (column, " ".join(filter(None, functions))) if column != name else None
        found = _INSTANCE.fullmatch(name)
        return (found["name"], found["derivations"].replace(":", " ")) if found else None

    def formulas(self, step: Step) -> Formulas:
        return Formulas(partial(self.used, step), step.doubt)

    def tested(self, step: Step, test: Element) -> list[Value]:
        """The fields that a filter or set looks at."""
        tests = (each for each in test.below() if each.tag in ("filter", "groupfilter"))
        names = ("column", "level", "field", "expression")
        written = {
            each.get(name, ""): each.line for each in tests for name in names if each.get(name)
        }
        own = test.get("name")
        formulas = self.formulas(step)
        return [
            value._replace(text=with_names(text, self._shown))
            for text, line in written.items()
            if text != own
            for value in formulas.operands(text, line)
        ]

    # Steps

    @property
    def _label(self) -> str:
        return self._report.name if self._is_published else self.holder

    def read(self) -> None:
        with self._package.step(f"Data source {self._label}", self._element.line) as step:
            if self._server is None:
                self._relations.run_initial_sql()
                self._read_relations(step)
                self._relate(step)
            tests = self._element.all("filter") + self._element.all("extract/filter")
            if filters := [value for each in tests for value in self.tested(step, each)]:
                self._report.restrict(step, filters)
        for name, element in (self._columns | self._groups).items():
            is_hidden = element.get("auto-column") or self._is_generated(name)
            if self._is_made(name) and not is_hidden and not self._is_from_server(name):
                with self._package.step(f"Field {self.title(name)}", element.line) as step:
                    value = self._calculated(step, element)
                    self._report.formula(step, self.holder, self.title(name), value)

    def _calculated(self, step: Step, element: Element) -> Value:
        calculation = element.one("calculation")
        if calculation is None:
            tested = self.tested(step, element)
            return values.applied("set", *tested, line=element.line)
        kind = calculation.get("class", "tableau")
        formula = calculation.get("formula") or calculation.get("column", "")
        shown = with_names(formula, self._shown)
        value = self.formulas(step).value(formula, shown, calculation.line)
        if kind in ("bin", "categorical-bin"):
            return values.applied("bin" if kind == "bin" else "group", value, line=value.line)
        if kind != "tableau":
            step.doubt(f"a calculation of the class {kind} is not known")
        step.text = f"[{self.title(bare(element.get('name', '')))}] = {value.text}"
        return value

    def _read_relations(self, step: Step) -> None:
        given: defaultdict[Element, defaultdict[str, list[Value]]]
        given = defaultdict(lambda: defaultdict(list))
        lost = {}
        for name, physical in self._physical.items():
            origins = self._relations.origins(physical.relation, physical.column, step.doubt)
            for leaf, value in origins:
                given[leaf][self.title(name)].append(value._replace(line=physical.line))
            if not origins and self._calculation(name) is None:
                lost[self.title(name)] = values.lost(name, physical.line)
        if lost:
            self._report.dataset(step, self.holder, lost)
        for leaf in self._relations.leaves():
            fields = {title: _one_of(each) for title, each in given[leaf].items()}
            with self._package.step(f"Table {leaf.get('name', '')}", leaf.line) as own:
                try:
                    self._report.dataset(
                        own, self.holder, fields, [self._relations.rows(own, leaf)]
                    )
                except UnreadableError as error:  # The report still has these fields.
                    own.doubt(str(error))
                    self._report.dataset(own, self.holder, {it: values.lost(it) for it in fields})

    def _relate(self, step: Step) -> None:
        """A join names the columns of relations, and a relationship names fields."""
        fields = {(it.relation, it.column): name for name, it in self._physical.items()}

        def key(written: str) -> Value | None:
            parts = parts_of(written)
            if len(parts) != 2 or parts[0] == _PARAMETERS:
                return self.used(step, written)
            return self._value(step, fields.get((parts[0], parts[1]), parts[1]))

        conditions = [it for each in self._relations.all for it in each.all("clause/expression")]
        conditions += self._element.all("object-graph/relationships/relationship/expression")
        formulas = Formulas(key, step.doubt)
        keys = [it for each in conditions for it in formulas.operands(formula_of(each), each.line)]
        if keys:
            self._report.relate(step, keys)


def _one_of(alternatives: list[Value]) -> Value:
    """A pivot fills one column from several."""
    text = ", ".join(dict.fromkeys(each.text for each in alternatives))
    return values.combined(alternatives, text, alternatives[0].line)
