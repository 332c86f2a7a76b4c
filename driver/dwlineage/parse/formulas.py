"""How an expression puts a string together, for `resolve.folding` to work out."""

import re

from sqlglot import exp

from dwlineage.model import Expression, Formula, Inner, Operation, Variable
from dwlineage.parse.tree import Tree, children, function_name

_TESTS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Like, exp.ILike, exp.Is, exp.In)
_TESTS_AND_CLAUSES = (*_TESTS, exp.And, exp.Or, exp.Not, exp.Order, exp.Distinct)
_TRIMS = {"LEADING": "ltrim", "TRAILING": "rtrim"}
FIELD_OF_ELEMENT = "field"
ANY_ENTRY = Operation("any entry", ())  # the subscript of a loop over a list
_MAKING_LISTS = ("array", "array_construct")
_LIST_TOKEN = re.compile(r'[{}]|"[^"]*"|[^{},"\s](?:[^{},]*[^{},\s])?')


def list_in(literal: str) -> Operation:
    """That of PostgreSQL's `'{a, "b"}'` or `'{{a, b}, {c, d}}'`."""
    unclosed: list[list[Formula]] = [[]]
    for token in _LIST_TOKEN.findall(literal.strip()[1:-1]):
        if token == "{":
            unclosed.append([])
        elif token != "}":
            unclosed[-1].append(token.strip('"'))
        elif unclosed[1:]:
            entries = unclosed.pop()
            unclosed[-1].append(Operation("list", tuple(entries)))
    return Operation("list", tuple(unclosed[0]))


def each_entry(array: Expression) -> Expression:
    """What the variable of a loop over a list holds."""
    return array._replace(
        formula=array.formula and Operation("element", (array.formula, ANY_ENTRY))
    )


def _subscript(node: exp.Bracket, tree: Tree) -> Formula:
    """Counted from 1. sqlglot has made it count from 0, or says from where it does."""
    index = node.expressions[-1]
    if not index.is_int:
        return formula(index, tree)
    return str(index.to_py() + 1 - (node.args.get("offset") or 0))


def _is_field_of_element(node: exp.Expr) -> bool:
    """Oracle's `jobs(i).target`."""
    is_call = isinstance(node, exp.Dot) and isinstance(node.this, exp.Anonymous)
    return is_call and isinstance(node.expression, exp.Identifier)


def _is_text(node: exp.Expr) -> bool:
    """If so, `+` joins it to its neighbour even if both are digits."""
    to = node.to if isinstance(node, exp.Cast) else node.this
    is_converted = isinstance(node, (exp.Cast, exp.Convert)) and isinstance(to, exp.DataType)
    return node.is_string or (is_converted and to.is_type(*exp.DataType.TEXT_TYPES))


def formula(node: exp.Expr, tree: Tree) -> Formula:
    def each(*nodes: exp.Expr | None) -> tuple[Formula, ...]:
        return tuple(formula(part, tree) for part in nodes if part is not None)

    if isinstance(node, exp.Column):
        return Variable(tree.column_name(node))
    if isinstance(node, exp.Literal):
        return tree.literal(node)
    if id(node) in tree.lowered and isinstance(node, exp.Query):
        return Inner(tree.lowered[id(node)])
    if isinstance(node, exp.Cast) and isinstance(node.to, exp.ObjectIdentifier):
        return Operation("regclass", each(node.this))
    if isinstance(node, exp.Cast) and node.to.is_type("array") and node.this.is_string:
        return list_in(tree.literal(node.this))
    if isinstance(node, exp.Bracket) and node.expressions:
        return Operation("element", (formula(node.this, tree), _subscript(node, tree)))
    if _is_field_of_element(node):
        field = Variable((tree.call_name(node.this), tree.key(node.expression)))
        return Operation(FIELD_OF_ELEMENT, (field,))
    if isinstance(node, (exp.Unnest, exp.Explode)):
        inside = [part for part in children(node) if not isinstance(part, exp.TableAlias)]
        if len(inside) == 1:
            return Operation("element", (formula(inside[0], tree), ANY_ENTRY))
    if isinstance(node, exp.Ordered) and node.args.get("desc"):
        return Operation("desc", each(node.this))
    if isinstance(node, (exp.Paren, exp.Cast, exp.Alias, exp.Ordered, exp.Any, exp.Collate)):
        return formula(node.this, tree)
    if isinstance(node, exp.Subquery):
        return formula(node.this, tree)
    if isinstance(node, exp.Boolean):
        return "true" if node.this else "false"
    if isinstance(node, exp.Null):
        return Operation("either", ())
    if isinstance(node, exp.Add) and any(map(_is_text, children(node))):
        return Operation("||", each(*children(node)))
    if isinstance(node, (exp.DPipe, exp.Add, exp.Sub)):
        return Operation(function_name(node), each(*children(node)))
    if isinstance(node, exp.Case):
        result = formula(node.args.get("default") or exp.Null(), tree)
        for arm in reversed(node.args["ifs"]):
            test = (
                Operation("eq", each(node.this, arm.this)) if node.this else formula(arm.this, tree)
            )
            result = Operation("if", (test, formula(arm.args["true"], tree), result))
        return result
    if isinstance(node, exp.NEQ) and function_name(node.expression) == "all":
        return Operation("not", (Operation("in", each(node.this, *children(node.expression))),))
    if isinstance(node, _TESTS_AND_CLAUSES):
        test = Operation(node.key, each(*children(node)))
        return Operation("not", (test,)) if node.args.get("negate") else test
    if isinstance(node, exp.Func) and function_name(node) in _MAKING_LISTS:
        return Operation("array" if node.find(exp.Query) else "list", each(*children(node)))
    if isinstance(node, exp.Trim):
        return Operation(_TRIMS.get(node.args.get("position") or "", "trim"), each(*children(node)))
    if isinstance(node, exp.Dot) and isinstance(call := node.expression, exp.Anonymous):
        if tree.is_method(call):  # as in (SELECT … FOR XML PATH('')).value(…)
            return formula(node.this, tree)
        name = (*(tree.dotted_name(node.this) or ()), function_name(call))
        return Operation(".".join(name), each(*call.expressions))
    if isinstance(node, exp.Convert):
        value = formula(node.expression, tree)
        return Operation("convert", (value,)) if node.args.get("style") else value
    if isinstance(node, exp.Func):
        values = [part for part in children(node) if not isinstance(part, exp.Identifier)]
        return Operation(function_name(node), each(*values))
    return Operation(node.key, ())
