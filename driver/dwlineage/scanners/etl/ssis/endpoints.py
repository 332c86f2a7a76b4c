"""The components that reach a table, a file or a variable."""

import re
from collections.abc import Iterable

from dwlineage.records import Place, Value
from dwlineage.scanners.etl.ssis.component import (
    Component,
    columns,
    external_name,
    prop,
    referred,
)
from dwlineage.scanners.etl.ssis.variables import Assignment
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.values import combined, constant, field, file, query, table

_TABLE = ("OpenRowset", "TableOrViewName", "TableName", "BulkInsertTableName")
_FROM = re.compile(r"(?i)\bfrom\s+((?:\[[^\]]*\]|`[^`]*`|\"[^\"]*\"|[\w$#.])+)")


def _sql(component: Component, text: str, binds: Iterable[Value] = ()) -> Place:
    """SQL of the component, which is then also the text shown for it."""
    held = component.element.one("properties/property[@name='SqlCommand']")
    is_held = held is not None and (held.text or "").strip() == text
    line = component.element.line
    if held is not None and is_held:
        line, text = held.text_line, held.text or ""
    component.step.text, component.step.line = text.strip(), line
    connection = component.manager.connection
    text, spliced = component.flow.variables.spliced_into(text)
    return query(
        connection, text, line, binds=list(binds), spliced=spliced, on_one_line=not is_held
    )


def _table(component: Component, variable: str = "") -> Place:
    named = (name for name in _TABLE if prop(component.element, name))
    return table(component.manager.connection, component.text(next(named, _TABLE[0]), variable))


def _file(component: Component) -> Place:
    element, variables = component.element, component.flow.variables
    path = prop(element, "FileName", "XMLData")
    if holder := prop(element, "FileNameVariable", "XMLDataVariable"):
        path = variables.text(holder)
        path = path if path and not path.lstrip().startswith("<") else holder
    folder = prop(element, "FolderPath")
    path = (f"{folder}/{path}" if folder else path) or component.manager.path
    selected = _FROM.search(prop(element, "SqlCommand", "SqlCommandParam"))
    is_query = prop(element, "AccessMode") in ("", "2")
    sheet = selected[1] if selected and is_query else prop(element, "OpenRowset")
    return file(f"{path}#{sheet.strip('[]`$' + chr(39))}" if sheet else path)


def _buffer(component: Component, place: Place, names: Iterable[str], part: str = "") -> str:
    """Read a place once, into a stream that several outputs can share."""
    stream = component.flow.stream(f"{component.element.get('name')} rows {part}")
    fields = {name.lower(): field("in", name) for name in names}
    component.step.write(stream, fields, inputs={"in": place})
    return stream


def _fill_outputs(component: Component, place: Place, output: Element) -> None:
    names = {each: external_name(output, each) or each.get("name", "") for each in columns(output)}
    # Change data capture adds columns of its own.
    stored = [name for name in names.values() if not name.startswith("__$")]
    rows = _buffer(component, place, stored, output.get("name", ""))
    values = {
        each: field(rows, name) if name in stored else constant(name)
        for each, name in names.items()
    }
    if output in component.outputs:
        component.emit(output, values.items(), rows_of=[rows])
    by_name = {each.get("name"): value for each, value in values.items()}
    line = combined(list(values.values()), "the line that could not be read")
    for errors in component.outputs:
        if errors.get("isErrorOut") == "true":
            copied = [
                (each, by_name.get(each.get("name"), line))
                for each in columns(errors)
                if each.get("name") not in ("ErrorCode", "ErrorColumn")
            ]
            component.emit(errors, copied, rows_of=[rows])


def _read(component: Component, place: Place) -> None:
    found = [each for each in component.element.below("output") if each.get("isErrorOut") != "true"]
    for output in found:
        # An XML file has an output for each kind of element.
        part = file(f"{place.name[0]}#{output.get('name')}") if found[1:] else place
        if output in component.outputs or (component.outputs and not found[1:]):
            _fill_outputs(component, part, output)


def file_source(component: Component) -> None:
    _read(component, _file(component))


def source(component: Component) -> None:
    element = component.element
    mode = prop(element, "AccessMode")
    has_variables = element.one("properties/property[@name='OpenRowsetVariable']") is not None
    if not component.manager.connection:
        place = _file(component)
    elif mode == "1" and has_variables:
        place = _table(component, "OpenRowsetVariable")
    elif mode == "0" or (not mode and not prop(element, "SqlCommand")):
        place = _table(component)
    else:
        text = component.text("SqlCommand", "SqlCommandVariable" if mode == "3" else "")
        mapped = re.findall(r'"[^"]*",([^;]+)', prop(element, "ParameterMapping"))
        place = _sql(component, text, map(component.flow.variables.value, mapped))
    _read(component, place)


def changes(component: Component) -> None:
    """A capture instance is named `schema_table` unless its maker chose another name."""
    name = component.text("CaptureInstance").split("_", 1)
    _read(component, table(component.manager.connection, name))


def _write(component: Component, place: Place) -> None:
    port = component.inputs[0]
    fields = []
    for column in columns(port):
        value = component.read(column)._replace(line=column.line)
        if port.one(".//externalMetadataColumn") is None:
            fields.append((prop(column, "CacheColumnName") or value.text, value))
        elif name := external_name(port, column):
            fields.append((name, value))
    component.step.write(place, fields, rows_of=[component.upstream()])
    for output in component.outputs:
        component.emit(output)


def file_destination(component: Component) -> None:
    _write(component, _file(component))


def destination(component: Component) -> None:
    mode = prop(component.element, "AccessMode")
    selected = _FROM.search(prop(component.element, "SqlCommand"))
    if not component.manager.connection:
        place = _file(component)
    elif mode == "2" and selected:
        place = table(component.manager.connection, selected[1])
    else:
        is_variable = mode in ("1", "4") and prop(component.element, "OpenRowsetVariable")
        place = _table(component, "OpenRowsetVariable" if is_variable else "")
    _write(component, place)


def recordset(component: Component) -> None:
    flow, stream = component.flow, f"{component.upstream()} recordset"
    values = [component.read(each) for each in columns(component.inputs[0])]
    fields = {f"column {place}": value for place, value in enumerate(values)}
    component.step.write(stream, fields)
    name = prop(component.element, "VariableName")
    flow.variables = flow.variables.assigned(name, Assignment(rows=(stream, tuple(fields))))


def _cache(component: Component) -> Place:
    """One that outlives the package stands as a file."""
    manager = component.manager
    if manager.is_shared or manager.path != manager.name:
        return file(manager.path)
    return Place("stream", (f"cache {manager.name}",))


def cache(component: Component) -> None:
    _write(component, _cache(component))


def command(component: Component) -> None:
    """Its SQL runs for each row. The parameters are the input's external columns, in order."""
    port = component.inputs[0]
    given = {external_name(port, each): component.read(each) for each in columns(port)}
    names = [each.get("name", "") for each in port.below("externalMetadataColumn")]
    text = component.text("SqlCommand")
    if "@RETURN_VALUE" in names and not re.search(r"\?\s*=", text):
        names.remove("@RETURN_VALUE")
    if all(re.fullmatch(r"Param_\d+", name) for name in names):
        names.sort(key=lambda name: int(name[6:]))
    sql = _sql(component, text, (given.get(name) or constant("NULL") for name in names))
    component.step.run(sql, [component.upstream()])
    for output in component.outputs:
        component.emit(output)


def _reference(component: Component) -> Place:
    element = component.element
    if name := prop(element, "ReferenceTableName"):
        decoded = re.sub(r"_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), name)
        return table(component.manager.connection, decoded)
    if prop(element, "ConnectionType") == "1" or component.manager.kind == "CACHE":
        return _cache(component)
    if not component.manager.connection:
        return _file(component)
    return _sql(component, component.text("SqlCommand"))


def _matched(component: Component, joined: dict[Element, str]) -> None:
    """Join the rows to a reference, by input columns and their names in it."""
    made = [each for output in component.results for each in columns(output)]
    copied = {each: prop(each, "CopyFromReferenceColumn") for each in made}
    replaced = {
        each: prop(each, "CopyFromReferenceColumn") for each in columns(component.inputs[0])
    }
    names = filter(None, [*joined.values(), *copied.values(), *replaced.values()])
    rows = _buffer(component, _reference(component), names)
    keys = [*map(component.read, joined), *(field(rows, name) for name in joined.values())]

    def value(column: Element) -> Value:
        if copied[column]:
            return field(rows, copied[column])
        passed = referred(column, "SourceInputColumnLineageID")
        if passed not in ("", "-1", "0"):
            return component.read(passed)
        return combined(keys, column.get("name", ""), function="similarity")

    for output in component.outputs:
        values = []
        if output in component.results and output is component.element.one("outputs/output"):
            values = [(each, field(rows, name)) for each, name in replaced.items() if name]
        values += [(each, value(each)) for each in columns(output) if each in copied]
        component.emit(output, values, keys, [rows])


def lookup(component: Component) -> None:
    names = ((each, prop(each, "JoinToReferenceColumn")) for each in columns(component.inputs[0]))
    _matched(component, {column: name for column, name in names if name})


def changing_dimension(component: Component) -> None:
    """It only routes rows, by their keys and attributes. The components after it write them."""
    port = component.inputs[0]
    compared = (each for each in columns(port) if prop(each, "ColumnType") not in ("", "0"))
    names = {each: external_name(port, each) or component.read(each).text for each in compared}
    _matched(component, names)
