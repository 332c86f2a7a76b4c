"""How an expression of JavaScript puts a string together, in the terms of SQL's functions."""

import re
from collections.abc import Callable

from dwlineage.model import Formula, Operation
from dwlineage.scan.trees import Tree, parts_of, text_of

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_METHODS = {
    "toUpperCase": "upper",
    "toLowerCase": "lower",
    "trim": "trim",
    "toString": "trim",
    "concat": "concat",
    "join": "array_to_string",
    "replace": "replace",
    "replaceAll": "replace",
}
_OPERATORS = {"+": "+", "||": "either", "??": "coalesce"}
_OPERATORS |= {"==": "eq", "===": "eq", "!=": "neq", "!==": "neq"}


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text, flags=re.S)


def string_of(literal: Tree) -> str:
    return _unescaped(text_of(literal)[1:-1])


def formula_of(tree: Tree, special: Callable[[Tree], Formula | None]) -> Formula:
    """`special` gives the formula of a variable, and of any part that does something."""

    def each(*trees: Tree) -> tuple[Formula, ...]:
        return tuple(formula_of(part, special) for part in trees)

    if (found := special(tree)) is not None:
        return found
    kind, parts = tree.type, parts_of(tree)
    if kind == "string":
        return string_of(tree)
    if kind in ("string_fragment", "escape_sequence", "number"):
        return _unescaped(text_of(tree))
    if kind == "regex" and re.fullmatch(r"(?:[\w <>@#%:-]|\\\W|[{}])+", text_of(tree, "pattern")):
        return _unescaped(text_of(tree, "pattern"))
    if kind in ("parenthesized_expression", "template_substitution") and len(parts) == 1:
        return formula_of(parts[0], special)
    if kind == "template_string":
        return Operation("concat", each(*parts))
    if kind in ("array", "arguments"):
        return Operation("list", each(*parts))
    if kind == "ternary_expression":
        return Operation("if", each(*parts))
    if kind == "binary_expression":
        return Operation(_OPERATORS.get(text_of(tree, "operator"), "value"), each(*parts))
    if kind == "subscript_expression":
        array, index = each(parts[0], parts[-1])
        is_fixed = isinstance(index, str) and index.isdecimal()
        return Operation(
            "element", (array, str(int(text_of(parts[-1])) + 1) if is_fixed else index)
        )
    if kind == "call_expression" and (method := text_of(parts[0], "property")):
        operands = each(*parts_of(parts[0], "object"), *parts_of(parts[-1]))
        return Operation(_METHODS.get(method, method.lower()), operands)
    return Operation(text_of(tree, "property").lower() or "value", each(*parts))
