"""From tables to facts and attributes, and from those to metrics, filters and groups."""

from collections.abc import Iterator

from dwlineage.model import Role
from dwlineage.records import Place, Value
from dwlineage.scanners.reports import report
from dwlineage.scanners.reports.microstrategy.project import Project, evaluated
from dwlineage.scanners.reports.microstrategy.references import Reference, reference_of
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.located import line_of
from dwlineage.scanners.shared.package import Package, Step


def read_objects(package: Package, project: Project) -> None:
    for used in project.references.values():
        if used.kind != "table":
            title = f"{used.kind.replace('_', ' ').capitalize()} {project.titles[used.id]}"
            with package.step(title, line_of(project.objects[used.id]) or 1) as step:
                _read_object(package, step, project, used)


def _read_object(package: Package, step: Step, project: Project, used: Reference) -> None:
    definition, title = project.objects[used.id], project.titles[used.id]
    if used.kind in ("metric", "formula"):
        project.model.formula(step, used.kind, title, project.metric(step, definition))
    elif used.kind in ("fact", "attribute", "transformation"):
        for suffix, formula, tables in _expressions(used.kind, definition):
            for table in tables:
                for rows, columns in _physical(package, step, project, reference_of(table)):
                    value = _over(step, formula, columns)
                    project.model.dataset(step, used.kind, {title + suffix: value}, [rows])
        if not step.stages:
            project.model.formula(step, used.kind, title, values.lost(title))
    else:
        tested = [values.as_role(each, Role.CONDITION) for each in project.tested(step, definition)]
        text = tested[0].text if used.kind == "filter" and tested else title
        value = values.combined(tested, text, 0, "case") if tested else values.constant(title)
        project.model.formula(step, used.kind, title, value)


def _expressions(kind: str, definition: Json) -> Iterator[tuple[str, str, list[Json]]]:
    """Each with the form that it gives, if any, and the tables that the engine may take it from."""
    if kind == "transformation":
        for attribute in members(definition, "attributes"):
            for form in members(attribute, "forms"):
                yield "", string(member(form, "expression"), "text"), [member(form, "lookupTable")]
        return
    for holder in members(definition, "forms") or [definition]:
        suffix = f"@{string(holder, 'name')}" if kind == "attribute" else ""
        for each in members(holder, "expressions"):
            yield suffix, string(member(each, "expression"), "text"), members(each, "tables")


def _over(step: Step, formula: str, columns: dict[str, str]) -> Value:
    return evaluated(step, formula, lambda name, _: report.column(columns.get(name.lower(), name)))


def _physical(
    package: Package, step: Step, project: Project, used: Reference
) -> Iterator[tuple[Place, dict[str, str]]]:
    """What a logical table reads, with the names that its columns have in the database."""
    table = project.objects.get(used.id, {})
    connection = project.connection(package, table)
    if partitions := members(table, "partitionTables"):
        step.doubt(f"the table {used.name} is split into partitions, which may not all be listed")
    for each in partitions or [table]:
        name = string(member(each, "information"), "name") or used.name
        physical = member(each, "physicalTable")
        columns = {
            string(member(column, "information"), "name").lower(): string(column, "columnName")
            for column in members(physical, "columns")
            if string(column, "columnName")
        }
        if sql := string(physical, "sqlStatement"):
            yield values.query(connection, sql, step.line, on_one_line=True), columns
            continue
        if not physical:
            step.doubt(f"the table {name} was not saved, so it is taken to have its logical name")
        prefix = string(physical, "tablePrefix").rstrip(".") or string(physical, "namespace")
        parts = [*values.name_parts(prefix), string(physical, "tableName") or name]
        yield values.table(connection, parts), columns
