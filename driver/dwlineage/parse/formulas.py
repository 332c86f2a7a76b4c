"""How an expression puts a string together, for `resolve.folding` to work out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlglot import exp

from dwlineage.model import Formula, Operation, Variable
from dwlineage.parse.expressions import children, function_name

if TYPE_CHECKING:
    from dwlineage.parse.queries import Lowering


def formula(node: exp.Expr, lowering: Lowering) -> Formula:
    def each(*nodes: exp.Expr | None) -> tuple[Formula, ...]:
        return tuple(formula(part, lowering) for part in nodes if part is not None)

    if isinstance(node, (exp.Paren, exp.Cast, exp.Alias, exp.Bracket)):
        return formula(node.this, lowering)
    if isinstance(node, exp.Literal):
        return lowering.literal(node)
    if isinstance(node, exp.Null):
        return Operation("either", ())
    if isinstance(node, exp.Column):
        return Variable(lowering.column_name(node))
    if isinstance(node, (exp.DPipe, exp.Add, exp.Concat)):
        operator = "+" if isinstance(node, exp.Add) else "concat"
        return Operation(operator, each(*children(node)))
    if isinstance(node, exp.Case):
        arms = [arm.args["true"] for arm in node.args["ifs"]]
        return Operation("either", each(*arms, node.args.get("default")))
    if isinstance(node, (exp.Array, exp.Unnest, exp.Explode)):
        return Operation("either", each(*children(node)))
    if isinstance(node, exp.Convert):
        return formula(node.expression, lowering)
    if isinstance(node, exp.Func):
        values = [part for part in children(node) if not isinstance(part, exp.Identifier)]
        return Operation(function_name(node), each(*values))
    return Operation(node.key, ())
