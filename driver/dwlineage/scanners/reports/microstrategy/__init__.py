"""MicroStrategy's reports, cubes and dashboards, as `dwlineage fetch` saves them.

A project is a model whose columns are `<kind>.<object>`. A report's columns are `grid.<object>`,
which come from the model, and `sql.<alias>`, which come from the SQL that the engine wrote for it.
"""

import posixpath
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from dwlineage.errors import UnreadableError
from dwlineage.records import Value
from dwlineage.scan.decode import read_text
from dwlineage.scanners.reports import report as model
from dwlineage.scanners.reports.microstrategy.objects import read_objects
from dwlineage.scanners.reports.microstrategy.passes import read_passes
from dwlineage.scanners.reports.microstrategy.project import Project
from dwlineage.scanners.reports.microstrategy.references import (
    PROJECT_NAME,
    SUFFIX,
    free_form_table,
    reference_of,
    references_in,
)
from dwlineage.scanners.reports.report import Report, name_of
from dwlineage.scanners.shared import located, values
from dwlineage.scanners.shared.documents import Json, document, member, members, string
from dwlineage.scanners.shared.located import line_of
from dwlineage.scanners.shared.package import Package, Step

_GRID = "grid"
_EXPRESSIONS: list[Json] = [{"expression": {}, "tables": [{}]}]
_OBJECT = {"expression": {}, "expressions": _EXPRESSIONS, "forms": [{"expressions": _EXPRESSIONS}]}
_AXIS: object = ({"units": [{"elements": [{}]}]}, list)
_DEFINITION = {
    "dataSource": {"dataTemplate": {"units": [{"elements": [{}]}]}, "filter": {"tree": {}}},
    "grid": {"viewTemplate": {"rows": _AXIS, "columns": _AXIS}},
    "datasets": [{"availableObjects": [{}]}],
}
_SHAPE = {"objects": {"*": _OBJECT}, "definition": _DEFINITION, "sql": {"sqlStatement": str}}


def scan(package: Package) -> None:
    saved = member(located.parse(package.text()))
    package.check(saved, _SHAPE)
    if "project" in saved:
        read_objects(package, Project(saved))
        return
    if "report" not in saved:  # It is one SQL view, saved by hand.
        _read_views(package, Project({}), Report("microstrategy_report", name_of(package)), saved)
        return
    project, listed = _project_beside(package), member(saved, "report")
    report = project.report(string(listed, "id"))
    report = report or Report("microstrategy_report", string(listed, "name"))
    for part, reason in member(saved, "failures").items():
        error = UnreadableError(f"the server did not give this: {reason}")
        package.fail(f"The {part} of {report.name}", line_of(saved, "failures"), error)
    if definition := member(saved, "definition"):
        with package.step(f"Report {report.name}", line_of(saved, "definition")) as step:
            if "datasets" in definition:
                _read_dashboard(step, project, report, definition)
            elif table := free_form_table(definition):
                own = _read_free_form(package, step, project, report, table)
                _read_view_of(step, report, report, member(definition, "grid"), own)
            elif cube := member(definition, "dataSource", "cube"):
                source = project.report(string(cube, "objectId"))
                source = source or Report(report.schema, f"{project.name}/{string(cube, 'name')}")
                _read_view_of(step, report, source, member(definition, "grid"))
            else:
                _read_grid(step, project, report, definition)
    _read_views(package, project, report, member(saved, "sql"))


def _project_beside(package: Package) -> Project:
    file = posixpath.join(posixpath.dirname(package.file), PROJECT_NAME + SUFFIX)
    if file not in package.neighbours(PROJECT_NAME + SUFFIX):
        return Project({})
    path = package.surroundings.root / file
    try:
        return _project_at(path, path.stat().st_mtime_ns, path.stat().st_size)
    except UnreadableError:  # That file reports its own fault.
        return Project({})


@lru_cache(maxsize=2)
def _project_at(path: Path, _modified: int, _size: int) -> Project:
    """It is large, and each of the project's reports needs it."""
    return Project(document(read_text(path)))


def _read_views(package: Package, project: Project, report: Report, sql: Json) -> None:
    views = members(sql, "datasets") or [sql]
    for place, view in enumerate(views, 1):
        if text := string(view, "sqlStatement"):
            connection = project.connection(package, {})
            holder = f"sql {place}" if views[1:] else "sql"
            with package.step(f"SQL of {report.name}", line_of(view, "sqlStatement")) as step:
                read_passes(step, report, holder, text, connection, package.dialect_on(connection))


def _units(part: object) -> Iterator[Json]:
    """The attributes, metrics and groups on the rows, columns and pages of a template."""
    if isinstance(part, list):
        for each in part:
            yield from _units(each)
    elif isinstance(part, dict) and "id" in part and "elements" not in part:
        yield part
    elif isinstance(part, dict):
        for key in ("rows", "columns", "pageBy", "units", "elements", "hiddenMetrics"):
            yield from _units(part.get(key))


def _shown(step: Step, project: Project, unit: Json) -> Value:
    used = reference_of(unit)
    if "expression" in unit:
        return project.metric(step, unit)
    displayed = members(member(project.objects.get(used.id), "displays"), "reportDisplays")
    forms = [string(each, "id", "name") for each in members(unit, "forms") or displayed]
    return project.field(step, used, forms)


def _read_grid(step: Step, project: Project, report: Report, definition: Json) -> None:
    source, grid = member(definition, "dataSource"), member(definition, "grid")
    templates = [definition.get("template"), source.get("dataTemplate"), grid.get("viewTemplate")]
    units = {reference_of(each).id: each for each in _units(templates)}
    conditions = [member(each, "filter") for each in (definition, source)]
    conditions += [member(grid, "viewFilter"), member(source, "dataTemplate", "limit")]
    if not units:
        step.doubt("the definition lists no attribute and no metric")
    filters = [value for each in conditions for value in project.tested(step, each)]
    for unit in units.values():  # An attribute and a metric may have one name.
        report.formula(step, _GRID, string(unit, "name"), _shown(step, project, unit))
    if filters:
        report.restrict(step, filters)


def _read_view_of(
    step: Step, report: Report, source: Report, grid: Json, known: Collection[str] | None = None
) -> None:
    """A grid over a cube, or over the `known` fields that the report's own SQL has filled."""
    names = [string(each, "name") for each in _units(grid.get("viewTemplate"))]
    shown = {
        name: source.field(_GRID, name) if known is None else values.lost(name)
        for name in names
        if name not in (known or ())
    }
    filters = [source.field(_GRID, each.name) for each in references_in(grid.get("viewFilter"))]
    if shown or filters:
        report.page(step, _GRID, shown, filters)


def _read_dashboard(step: Step, project: Project, report: Report, definition: Json) -> None:
    """A dataset is a report or cube, or else it is the dashboard's own."""
    for dataset in members(definition, "datasets"):
        source = project.report(string(dataset, "id"))
        shown = {
            string(each, "name"): source.field(_GRID, string(each, "name"))
            if source
            else _shown(step, project, each)
            for each in members(dataset, "availableObjects")
        }
        report.page(step, string(dataset, "name"), shown)


def _read_free_form(
    package: Package, step: Step, project: Project, report: Report, table: Json
) -> list[str]:
    """Its columns take those of the SQL by position. A prompt in the SQL counts as a constant."""
    physical = member(table, "physicalTable")
    tree = member(physical, "sqlExpression", "tree")
    parts = members(tree, "children") or [tree]
    step.text = "".join(string(member(each, "variant"), "value") or " (NULL) " for each in parts)
    columns = {string(each, "id"): string(each, "name") for each in members(physical, "columns")}
    fields = {}
    for unit in members(table, "attributes") + members(table, "metrics"):
        trees = [member(each, "expression", "tree") for each in members(unit, "forms") or [unit]]
        names = [columns.get(string(it, "objectId"), string(it, "name")) for it in trees]
        used = [model.column(name) for name in names]
        fields[string(unit, "name")] = values.combined(used, ", ".join(names))
    connection = project.connection(package, table)
    rows = values.query(
        connection, step.text, step.line, columns=columns.values(), on_one_line=True
    )
    report.dataset(step, _GRID, fields, [rows])
    return list(fields)
