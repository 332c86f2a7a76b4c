"""The pages of a Power BI report, as one layout or as a file for each page and visual."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from dwlineage.errors import UnreadableError
from dwlineage.model import Kind
from dwlineage.records import Value
from dwlineage.scanners.reports.powerbi.dax import Formula
from dwlineage.scanners.reports.powerbi.fields import Fields, is_calendar
from dwlineage.scanners.reports.powerbi.items import Item, as_item
from dwlineage.scanners.reports.report import Report
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.documents import Json
from dwlineage.scanners.shared.package import Package, Step

_AGGREGATES = ("sum", "average", "distinctcount", "min", "max", "count", "median", "stdev", "var")
# These may name fields that the visual has long lost.
_REMEMBERED = (
    "selector",
    "expansionStates",
    "cachedValueItems",
    "queryOptions",
    "columnProperties",
)
_LAYOUT = {"sections": [{"visualContainers": [{"config": str}]}]}
# A field may stand at any depth of an expression.
_EXPRESSION: Json = {}
_FIELD = {"Expression": _EXPRESSION, "Property": str, "Hierarchy": str, "Level": str}
_EXPRESSION |= {
    **dict.fromkeys(("Column", "Measure", "Hierarchy", "HierarchyLevel", "Aggregation"), _FIELD),
    **{key: [_EXPRESSION] for key in ("Select", "Where")},
    "SourceRef": {"Entity": str, "Source": str},
    "From": [{"Name": str, "Entity": str}],
    "*": (_EXPRESSION, [(_EXPRESSION, object)], object),
}
_FILTERS = [{"filter": _EXPRESSION, "field": _EXPRESSION, "expression": _EXPRESSION}]
_VISUAL = {
    "prototypeQuery": _EXPRESSION,
    "query": {"queryState": {"*": {"projections": [{"field": _EXPRESSION}]}}},
}
_PART = {"visual": _VISUAL, "filters": _FILTERS}
_FILE: Json = {"visual": {}, "filterConfig": {}}


class Reference(NamedTuple):
    table: str
    name: str
    function: str = ""  # that it goes through


def _table(source: Item, aliases: Mapping[str, str]) -> str:
    found = source.one("Expression", "SourceRef")
    return found.text("Entity") or aliases.get(found.text("Source"), "")


def _reference(item: Item, aliases: Mapping[str, str]) -> Reference | None:
    level, field = item.one("HierarchyLevel"), item.one("Column") or item.one("Measure")
    owner = level.one("Expression", "Hierarchy") if level else field
    name = f"{owner.text('Hierarchy')}.{level.text('Level')}" if level else field.text("Property")
    if date := owner.one("Expression", "PropertyVariationSource"):  # such as the year of a date
        return Reference(_table(date, aliases), date.text("Property"), name.rpartition(".")[2])
    table = _table(owner, aliases)
    return Reference(table, name) if table and name else None


def _references(found: object, aliases: Mapping[str, str]) -> Iterator[Reference]:
    if isinstance(found, list):
        for each in found:
            yield from _references(each, aliases)
    if not isinstance(found, Item):
        return
    if named := found.all("From"):
        aliases = {**aliases, **{each.text("Name"): each.text("Entity") for each in named}}
    if reference := _reference(found, aliases):
        yield from [] if is_calendar(reference.table) else [reference]
    elif total := found.one("Aggregation"):
        number = total.get("Function")
        function = next((it for at, it in enumerate(_AGGREGATES) if at == number), "sum")
        yield from (it._replace(function=function) for it in _references(total, aliases))
    else:
        yield from _references([it for key, it in found.items() if key not in _REMEMBERED], aliases)


def _set(filters: object) -> list[Item]:
    """A visual lists a filter for each of its fields, though most have no condition."""
    listed = filters if isinstance(filters, list) else []
    return [each for each in listed if isinstance(each, Item) and each.get("filter")]


class Pages:
    def __init__(self, package: Package, report: Report, model: Report) -> None:
        self._package, self._report = package, report
        self._fields = Fields(model, is_whole=False)

    def read_layout(self, layout: Item) -> None:
        """The older form, in which the settings of each part are JSON inside a string."""
        if "sections" not in layout:
            raise UnreadableError("this is no Power BI report: it has no sections")
        self._package.check(layout, _LAYOUT, layout.file)
        for extension in as_item(layout.embedded("config")).all("modelExtensions"):
            self._measures(extension)
        self._filters("the report", layout, lambda: layout.embedded("filters"))
        for page in layout.all("sections"):
            name = page.text("displayName") or page.name
            self._filters(f"the page {name}", page, partial(page.embedded, "filters"))
            for each in page.all("visualContainers"):
                with self._package.step(f"Visual on {name}", each.line, each.file) as step:
                    config = each.embedded("config")
                    step.check(config, {"singleVisual": {}})
                    visual = as_item(config).one("singleVisual")
                    self._visual(step, name, visual, each.embedded("filters"))

    def read_files(self, files: Iterable[str], read: Callable[[str], Item]) -> None:
        """`read` gives nothing for a file that is broken, and reports it."""
        named: defaultdict[str, list[str]] = defaultdict(list)
        for file in sorted(files):
            named[posixpath.basename(file).lower()].append(file)
        for file in named["reportextensions.json"]:
            self._measures(read(file))
        pages = {}
        for file in named["report.json"] + named["page.json"]:
            item, folder = read(file), posixpath.dirname(file)
            pages[folder] = item.text("displayName") or posixpath.basename(folder)
            title = f"the page {pages[folder]}" if file in named["page.json"] else "the report"
            self._package.check(item, _FILE, item.file)
            self._filters(title, item, partial(item.one("filterConfig").get, "filters"))
        for file in named["visual.json"]:
            item, folder = read(file), file.rsplit("/", 3)[0]
            name = pages.get(folder, posixpath.basename(folder))
            self._package.check(item, _FILE, item.file)
            if "visual" in item:
                with self._package.step(f"Visual on {name}", item.line, item.file) as step:
                    filters = item.one("filterConfig").get("filters")
                    self._visual(step, name, item.one("visual"), filters)

    def _value(self, reference: Reference) -> Value:
        table, name, function = reference
        use = self._fields.use(table.lower(), name.lower())
        value = Value(f"{table}[{name}]", 0, (use,))
        kind = Kind.AGGREGATE if function in _AGGREGATES else None
        return values.applied(function, value, kind=kind) if function else value

    def _tests(self, found: object) -> list[Value]:
        return [self._value(each) for each in dict.fromkeys(_references(found, {}))]

    def _filters(self, title: str, owner: Item, filters: Callable[[], object]) -> None:
        with self._package.step(f"Filters of {title}", owner.line, owner.file) as step:
            step.check({"filters": (found := filters())}, _PART)
            if tests := self._tests(found):
                self._report.restrict(step, tests)

    def _visual(self, step: Step, page: str, visual: Item, filters: object) -> None:
        kind = visual.text("visualType")
        step.text = f"Visual {kind} on {page}"
        step.check({"visual": visual, "filters": filters}, _PART)
        query = visual.get("prototypeQuery") or visual.one("query").get("queryState")
        tests = self._tests(_set(filters))
        tests += self._tests(query) if "slicer" in kind.lower() else []
        formats = [visual.get(key) for key in ("objects", "vcObjects", "visualContainerObjects")]
        shown: dict[str, Value] = {}
        for each in _references([query, formats], {}):
            shown.setdefault(f"{each.table}.{each.name}", self._value(each))
        if shown or tests:
            self._report.page(step, page, shown, tests)

    def _measures(self, extension: Item) -> None:
        """Those that the report adds to its model. Each lists the measures that it refers to."""
        own = [(it.name, each) for it in extension.all("entities") for each in it.all("measures")]
        for _, measure in own:
            for each in measure.one("references").all("measures"):
                self._fields.add_measure(each.text("entity"), each.name)
        for table, measure in own:
            self._fields.add_measure(table, measure.name, self._report)
        for table, measure in own:
            title, code = f"Measure {table}[{measure.name}]", measure.code()
            with self._package.step(title, measure.line, measure.file) as step:
                formula = Formula(self._fields, table, code.text)
                self._report.formula(step, table, measure.name, formula.value(code.line))
                step.doubts += dict.fromkeys(formula.doubts)
