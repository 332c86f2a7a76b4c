"""What each kind of transformation does to the rows between a source and a sink."""

from collections.abc import Callable
from itertools import product

from dwlineage.model import Kind, Role
from dwlineage.records import Value
from dwlineage.scanners.etl.adf.flows.node import Made, Node, Output, kept
from dwlineage.scanners.etl.adf.flows.script import Code
from dwlineage.scanners.etl.adf.flows.streams import Stream
from dwlineage.scanners.etl.adf.unknowns import as_text
from dwlineage.scanners.shared.values import as_role, combined, constant


def _formulas(node: Node) -> list[Code]:
    """Its arguments that make columns."""
    return [each for each in node.said.arguments if each.assignment() or each.call("each")]


def _conditions(node: Node) -> list[Code]:
    return [each for each in node.said.arguments if each.call("partitionBy") is None]


def _with(node: Node, added: list[Made]) -> Output:
    """The input's columns, of which those of the same names are replaced in their places."""
    output, new = kept(node.input), {each.column.name.lower(): each for each in added}
    columns = [new.pop(each.column.name.lower(), each) for each in output.columns]
    return Output([*columns, *new.values()], output.passes)


def _derive(node: Node) -> Stream:
    return node.emit(_with(node, node.mapped(_formulas(node)).columns))


def selected(node: Node) -> Output:
    if entries := node.said.listed("mapColumn"):
        output = node.mapped(entries)
    else:
        output = kept(node.input)
        output.columns = [node.made(it.name, value, it.type) for it, value in output.columns]
    return Output(output.distinct(), output.passes)


def _select(node: Node) -> Stream:
    return node.emit(selected(node))


def _unchanged(node: Node) -> Stream:
    return node.emit(kept(node.input), rows_of=[node.input])


def _filter(node: Node) -> Stream:
    return node.emit(kept(node.input), node.tested(_conditions(node)))


def _alter_row(node: Node) -> Stream:
    tests = node.said.listed("insertIf", "updateIf", "upsertIf", "deleteIf")
    return node.emit(kept(node.input), node.tested(tests))


def _split(node: Node) -> Stream:
    """A row goes to the first port whose condition holds, or with `disjoint` to each of them."""
    tests = _conditions(node)
    for place, port in enumerate(node.said.outputs):
        is_alone = node.said.is_set("disjoint") and place < len(tests)
        deciding = tests[place if is_alone else 0 : place + 1]
        node.ports[port] = node.emit(kept(node.input), node.tested(deciding), port=port)
    return node.input


def _keys(node: Node) -> list[Value]:
    tests = [each for each in _conditions(node) if each.call("asc", "desc") is None]
    return [key for each in tests for key in node.formulas.join_operands(each)]


def _join(node: Node) -> Stream:
    left, right = kept(node.inputs[0]), kept(node.inputs[1])
    output = Output(left.columns + right.columns, left.passes + right.passes)
    return node.emit(output, _keys(node) + _sort_keys(node))


def _exists(node: Node) -> Stream:
    return node.emit(kept(node.input), _keys(node))


def _union(node: Node) -> Stream:
    by_name = node.said.is_set("byName", usually=True)
    if not by_name and not all(each.is_listed for each in node.inputs):
        node.step.doubt("it joins columns by position, and the script does not list them")
    arms = [kept(each).distinct() for each in node.inputs]
    heads = [it.column for it in Output([it for arm in arms for it in arm]).distinct()]
    heads = heads if by_name else [it.column for it in max(arms, key=len)]
    heads[: len(arms[0])] = [each.column for each in arms[0]]
    heads = [each._replace(origin=node.said.name) for each in heads]
    streams = []
    for stream, arm in zip(node.inputs, arms, strict=True):
        values = {each.column.name.lower(): each.value for each in arm}
        if by_name:
            columns = [
                Made(it, values[it.name.lower()]) for it in heads if it.name.lower() in values
            ]
        else:
            columns = list(map(Made, heads, values.values()))
        # A source's columns that another input lists may be among those that drift in this one.
        shared = tuple(each.name for each in heads if each.type and not stream.is_listed)
        passes = [each._replace(saved=shared) for each in stream.drifting() if shared]
        streams.append(node.emit(Output(columns, passes + stream.drifting()), rows_of=[stream]))
    return Stream(
        streams[0].name,
        tuple(each._replace(key=each.name.lower()) for each in heads),
        any(each.drifts for each in streams),
        all(each.is_listed for each in streams),
    )


def _groups(node: Node, word: str = "groupBy") -> Output:
    return node.mapped(node.said.listed(word))


def _aggregate(node: Node) -> Stream:
    groups, made = _groups(node), node.mapped(_formulas(node))
    columns = Output(groups.columns + made.columns).distinct()
    return node.emit(Output(columns, made.passes), [each.value for each in groups.columns])


def _sort_keys(node: Node) -> list[Value]:
    orders = (each.call("asc", "desc") for each in node.said.arguments)
    return [node.formulas.value(each[0]) for each in orders if each]


def _windowed(made: Made, keys: list[Value]) -> Made:
    parts = [made.value, *(as_role(each, Role.WINDOW_KEY) for each in keys)]
    return made._replace(value=combined(parts, made.value.text, made.value.line, kind=Kind.WINDOW))


def _window(node: Node) -> Stream:
    keys = [each.value for each in _groups(node, "over").columns] + _sort_keys(node)
    made = node.mapped(_formulas(node)).columns
    return node.emit(_with(node, [_windowed(each, keys) for each in made]))


def _rank(node: Node) -> Stream:
    rank = combined([], "rank()", function="rank")
    made = [_windowed(Made(each, rank), _sort_keys(node)) for each in node.declared("output")]
    return node.emit(_with(node, made))


def _key(node: Node) -> Stream:
    made = [Made(each, constant("keyGenerate()")) for each in node.declared("output")]
    return node.emit(_with(node, made))


def _cast(node: Node) -> Stream:
    made = [
        Made(each, combined([node.formulas.column(each.name)], f"cast({each.name})", 0, "cast"))
        for each in node.declared("output")
    ]
    return node.emit(_with(node, made))


def _converted(node: Node) -> Stream:
    """Parse and Stringify."""
    made = [
        Made(column, combined([value], value.text, value.line, node.said.kind))
        for column, value in node.mapped(_formulas(node)).columns
    ]
    return node.emit(_with(node, made))


def _pivot(node: Node) -> Stream:
    """With no list of the key's values, the names of its columns come from the data."""
    groups, (key, *listed) = _groups(node).columns, node.said.listed("pivotBy")
    given = node.formulas.constants.value(listed[0].text) if listed else None
    if not isinstance(given, list):
        node.step.doubt("the names of its columns come from the data")
    test, made = as_role(node.formulas.value(key), Role.CONDITION), []
    naming = as_text(node.option("columnNaming")) or "$N$V"
    measures = node.mapped(_formulas(node)).columns
    for (column, value), each in product(measures, given if isinstance(given, list) else []):
        name = naming.replace("$N", column.name).replace("$V", as_text(each))
        made.append(node.made(name, combined([value, test], value.text, value.line)))
    return node.emit(Output(groups + made), [each.value for each in groups])


def _unpivot(node: Node) -> Stream:
    groups = _groups(node, "ungroupBy").columns
    staying = {each.column.name.lower() for each in groups}
    folded = tuple(each for each in node.input.columns if each.name.lower() not in staying)
    if not node.input.is_listed:
        node.step.doubt("it folds columns that the script does not list")
    key, *values = node.declared("output")
    rows = node.formulas.whole([node.input._replace(columns=folded, drifts=False)])
    made = [Made(each, rows._replace(text="unpivot")) for each in values]
    return node.emit(Output([*groups, Made(key, constant("the name of a column")), *made]))


def _call(node: Node) -> Stream:
    """What a web service answers is taken to come from all that it is sent."""
    node.step.doubt("what the service does with the columns is not known")
    sent = combined([each.value for each in selected(node).columns], "call()", function="call")
    return node.emit(_with(node, [Made(each, sent) for each in node.declared("output")]))


READERS: dict[str, Callable[[Node], Stream]] = {
    "derive": _derive,
    "select": _select,
    "foldDown": _select,
    "output": _select,
    "filter": _filter,
    "alterRow": _alter_row,
    "split": _split,
    "join": _join,
    "lookup": _join,
    "exists": _exists,
    "union": _union,
    "aggregate": _aggregate,
    "window": _window,
    "rank": _rank,
    "keyGenerate": _key,
    "cast": _cast,
    "parse": _converted,
    "stringify": _converted,
    "pivot": _pivot,
    "unpivot": _unpivot,
    "sort": _unchanged,
    "assert": _unchanged,
    "call": _call,
}
