"""The functions and operators that build a record or a JSON object, or take a field from one."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from sqlglot import exp

from dwlineage.functions import BUILD_OBJECTS, POPULATE_ROWS, SET_KEYS, TAKE_KEYS, TAKE_PATHS
from dwlineage.model import Expression, Member, Name, Nested, Reference, Reshape
from dwlineage.parse.span import Span
from dwlineage.parse.tree import Tree, function_name

Reshapes = tuple[Reshape, ...]
Part = TypeVar("Part", Reference, Nested)

BLUR = (Reshape("blur"),)
RESHAPING = BUILD_OBJECTS | SET_KEYS | TAKE_KEYS | TAKE_PATHS | POPULATE_ROWS | {"row"}

_PATH_START = re.compile(r"\s*(?:(?:lax|strict|append)\s+)*\$(?=[.\[]|\s*\Z)")
_PATH_STEP = re.compile(
    r"""\.?(?P<bare>\w+)|\.?"(?P<quoted>[^"\\]*)"|\[['"](?P<bracketed>[^'"\\]*)['"]\]"""
    r"|\[[\w\s*,-]*\]"  # An array has the fields of its elements.
)


def field_name(key: str) -> str:
    """Fields are told apart whatever their case and quotes."""
    return key.strip('"').lower()


def keys_of_path(path: str) -> tuple[str, ...] | None:
    """The keys in `$.a[0].b`, `a.b` or `{a,0,b}`. None if a wildcard or a filter chooses them."""
    if path.startswith("{"):
        steps = (step.strip(' "').lower() for step in path.strip("{}").split(","))
        return tuple(step for step in steps if step and not step.lstrip("-").isdigit())
    start = _PATH_START.match(path)
    position, keys = start.end() if start else 0, []
    while position < len(path):
        step = _PATH_STEP.match(path, position)
        if step is None:
            return None
        keys += [step[step.lastgroup].lower()] if step.lastgroup else []
        position = step.end()
    return tuple(keys)


def _keys(node: exp.Expr, tree: Tree, is_path: bool) -> tuple[str, ...] | None:
    """What an operand names: no key if it is an array's index, and None if it is not constant."""
    if isinstance(node, exp.Cast):  # as PostgreSQL dumps a literal
        node = node.this
    if node.is_int:
        return ()
    if not node.is_string or "${" in (text := tree.literal(node)):
        return None
    if is_path or text.startswith("{") or _PATH_START.match(text):
        return keys_of_path(text)
    return (text.lower(),)


def taking(keys: tuple[str, ...] | None) -> Reshapes:
    if keys is None:
        return BLUR
    return tuple(Reshape("take", Member(key, is_key=True)) for key in keys)


def _putting(keys: tuple[str, ...] | None) -> Reshapes:
    if keys is None:
        return BLUR
    return tuple(Reshape("put", Member(key), (key,)) for key in reversed(keys))


def of_extraction(node: exp.Expr, tree: Tree) -> Reshapes:
    """`doc -> 'a'`, `doc #> '{a,b}'`, `doc:a.b` or `doc['a']`."""
    if isinstance(node, exp.Bracket):
        index = node.expressions[0] if node.expressions else None
        if index is None or not isinstance(index, exp.Literal):
            return (Reshape("index"),)
        return taking(_keys(index, tree, is_path=False))
    path = node.expression
    if not isinstance(path, exp.JSONPath):
        return taking(_keys(path, tree, is_path=False) if path else None)
    keys = []
    for step in path.expressions:
        if isinstance(step, exp.JSONPathKey) and step.name.strip("_"):  # A string is masked.
            keys.append(step.name.lower())
        elif not isinstance(step, (exp.JSONPathRoot, exp.JSONPathSubscript)):
            return BLUR
    return taking(tuple(keys))


def of_row(values: list[exp.Expr]) -> list[Reshapes]:
    """`ROW(a, b)`, whose fields have places but no names."""
    if any(each.is_star for each in values):
        return [BLUR if values[1:] else ()] * len(values)
    names = ("",) * len(values)
    return [(Reshape("put", Member("", place), names),) for place in range(len(values))]


def naming_fields(row: exp.Expr) -> list[exp.Expr]:
    """What names the fields of a struct: a type before it, or the first of its array."""
    array = row.parent if isinstance(row.parent, exp.Array) else None
    cast, model = (array or row).parent, array.expressions[0] if array else None
    if isinstance(cast, exp.Cast):
        element = cast.to.expressions[0] if array and cast.to.expressions else cast.to
        model = element if element.this is exp.DType.STRUCT else model
    if not isinstance(model, (exp.Struct, exp.DataType)):
        return []
    return model.expressions if len(model.expressions) == len(row.expressions) else []


def of_pair(key: exp.Expr, tree: Tree) -> Reshapes:
    """Where the value goes that follows this key in an object's constructor."""
    name = key.this if isinstance(key, exp.Cast) else key
    return _putting((tree.literal(name).lower(),) if name.is_string else None)


def of_cast(node: exp.Expr, tree: Tree) -> Reshapes:
    """A cast to a user's type, or to an array of one, gives a record that type's fields."""
    data_type = node.args.get("to")
    while data_type and data_type.this is exp.DType.ARRAY and data_type.expressions:
        data_type = data_type.expressions[0]
    kind = data_type and data_type.args.get("kind")
    name: Name | None = tree.dotted_name(kind) if isinstance(kind, exp.Expr) else None
    return (Reshape("type", names=name),) if name else ()


def of_arguments(function: str, arguments: list[exp.Expr], tree: Tree) -> list[Reshapes]:
    """What one of the functions in RESHAPING does to each of its arguments."""
    reshapes: list[Reshapes] = [BLUR] * len(arguments)
    if function == "row":
        row = arguments[0].parent if arguments else None
        if row and (names := tree.keys(naming_fields(row))):  # CAST(ROW(a) AS ROW(x int))
            return [(Reshape("put", Member(it, place), names),) for place, it in enumerate(names)]
        return of_row(arguments)
    if len(arguments) < 2:
        return [() if each.is_star or function in POPULATE_ROWS else BLUR for each in arguments]
    if function in POPULATE_ROWS:
        reshapes[:2] = (), (Reshape("match"), *of_cast(arguments[0], tree))
    elif function in TAKE_KEYS:
        steps = [_keys(each, tree, is_path=False) for each in arguments[1:]]
        reshapes[0] = tuple(reshape for keys in steps for reshape in taking(keys))
    elif function in TAKE_PATHS:
        has_more_paths = function == "json_extract" and len(arguments) > 2
        reshapes[0] = taking(None if has_more_paths else _keys(arguments[1], tree, is_path=True))
    elif function in SET_KEYS:
        reshapes[0] = ()
        for place in range(2, len(arguments), 2):
            reshapes[place] = _putting(_keys(arguments[place - 1], tree, is_path=False))
    else:
        for place in range(1, len(arguments), 2):
            reshapes[place] = of_pair(arguments[place - 1], tree)
    return reshapes


def noted(parts: Iterable[Part], reshapes: Reshapes, depth: int = 0) -> list[Part]:
    """The parts with more done to them, inside the outermost `depth` of their functions."""

    def added(part: Part) -> Reshapes:
        return tuple(each._replace(inside=len(part.around.through) - depth) for each in reshapes)

    return [each._replace(reshapes=each.reshapes + added(each)) for each in parts]


def reshaped(expression: Expression, reshapes: Reshapes) -> Expression:
    """The expression with something done to its result."""
    references, nested = noted(expression.references, reshapes), noted(expression.nested, reshapes)
    return expression._replace(references=tuple(references), nested=tuple(nested))


def together(expressions: Sequence[Expression]) -> Expression:
    """The first, with the sources of the others too."""
    first, *others = expressions
    if not others:
        return first
    references = tuple(it for each in expressions for it in each.references)
    nested = tuple(it for each in expressions for it in each.nested)
    tally = first.tally._replace(columns=sum(each.tally.columns for each in expressions))
    return Expression(references, tally, nested, first.text, first.line)


def blanking(function: str, arguments: list[exp.Expr]) -> list[exp.Expr]:
    """The new value of `jsonb_set`, which blanks the whole object if it is NULL."""
    values = arguments[2:3] if function in ("jsonb_set", "jsonb_insert") else []
    return [each for each in values if function_name(each) not in BUILD_OBJECTS]


def of_open_json(node: exp.OpenJSON, tree: Tree) -> list[tuple[str, Reshapes]]:
    """The columns after WITH, each with the way to its value."""

    def way(owner: exp.Expr, otherwise: tuple[str, ...]) -> Reshapes:
        path = owner.args.get("path")
        return taking(_keys(path, tree, is_path=True) if path else otherwise)

    names = (tree.key(column.this) for column in node.expressions)
    return [
        (name, way(node, ()) + way(column, (field_name(name),)))
        for name, column in zip(names, node.expressions, strict=True)
    ]


def listed_columns(call: Span | None, above: Reshapes = ()) -> list[tuple[str, Reshapes]]:
    """The names after COLUMNS in JSON_TABLE or XMLTABLE, each with the way to its value."""
    if call is None:
        return []
    above += _path_in(call.until("columns"))
    call.skip()
    columns = []
    for entry in call.unwrapped().split():
        if entry.at("nested (?:path )?'_*'"):
            columns += listed_columns(entry, above)
        else:
            name = entry.name()[-1]
            has_path = entry.find("path|for ordinality")
            own = _path_in(entry.until("default")) if has_path else taking((field_name(name),))
            columns.append((name, above + own))
    return columns


def _path_in(span: Span) -> Reshapes:
    """The span's last string that starts with `$` is the path."""
    strings = (span.between(each.start(), span.end).string() for each in span.matches("'_*'"))
    paths = [text for text in strings if text and _PATH_START.match(text)]
    return taking(keys_of_path(paths[-1])) if paths else ()
