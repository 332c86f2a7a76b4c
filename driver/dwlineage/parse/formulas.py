"""How an expression puts a string together, for `resolve.folding` to work out."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from sqlglot import exp

from dwlineage.model import Formula, Operation, Variable
from dwlineage.parse.expressions import children, function_name

if TYPE_CHECKING:
    from dwlineage.parse.queries import Lowering


def formula(node: exp.Expr, lowering: Lowering) -> Formula:
    def each(*nodes: exp.Expr | None) -> tuple[Formula, ...]:
        return tuple(formula(part, lowering) for part in nodes if part is not None)

    if isinstance(node, exp.Cast) and node.to.is_type("array") and node.this.is_string:
        return Operation("either", tuple(re.findall(r'[^{},"\s]+', lowering.literal(node.this))))
    if isinstance(node, exp.Bracket):
        return Operation("element", each(node.this, *node.expressions))
    if isinstance(node, (exp.Unnest, exp.Explode)) and len(inside := list(children(node))) == 1:
        return formula(inside[0], lowering)
    if isinstance(node, (exp.Paren, exp.Cast, exp.Alias)):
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
        result = formula(node.args.get("default") or exp.Null(), lowering)
        for arm in reversed(node.args["ifs"]):
            test = (
                Operation("eq", each(node.this, arm.this))
                if node.this
                else formula(arm.this, lowering)
            )
            result = Operation("if", (test, formula(arm.args["true"], lowering), result))
        return result
    if isinstance(node, (exp.EQ, exp.NEQ)):
        return Operation(node.key, each(node.this, node.expression))
    if isinstance(node, exp.Array):
        return Operation("either", each(*children(node)))
    if isinstance(node, exp.Convert):
        return formula(node.expression, lowering)
    if isinstance(node, exp.Func):
        values = [part for part in children(node) if not isinstance(part, exp.Identifier)]
        return Operation(function_name(node), each(*values))
    return Operation(node.key, ())
